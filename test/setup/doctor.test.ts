import { existsSync, rmSync, symlinkSync, truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CLI } from '../support/sandbox.ts';
import { advisedIn, CODEX_STAND_IN, filesUnder, home, installCommand } from './home.ts';

const node = (...args) => ({ command: process.execPath, args });
const serving = (box, ...args) => node(CLI, 'serve', '--index', box.path('index.json'), ...args);

function doctorOf(box, entry, file = 'home/.cursor/mcp.json') {
  return box.write({ [file]: JSON.stringify({ mcpServers: { 'project-index': entry } }) }).run('doctor');
}

test('it reports the time to the tool list, the age of the index and an answer', () => {
  const box = home().build('billing');
  const { status, stdout } = doctorOf(box, serving(box));
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /ok +tool list in \d+ ms\n +ok +billing {2}2 files, .*indexed .*\n +ok +"What is billing\?" answered/,
  );
});

test('a project that never mentions its name is healthy', () => {
  const box = home().build('店=shop');
  expect(doctorOf(box, serving(box)).status).toBe(0);
});

test.each([
  ['a command that is not on the PATH', () => ({ command: 'no-such-node' }), /could not be started \(ENOENT\)/],
  ['a program that has moved', (box) => node(box.path('gone/cli.js')), /cli\.js does not exist/],
  ['a crash', () => node('-e', 'console.error("Out of luck"); process.exit(3)'), /exit status 3.*\n +Out of luck/],
  ['a banner on stdout', () => node('-e', 'console.log("> start")'), /printed "> start" on stdout/],
  ['a broken config', (box) => serving(box, '--config', box.path('work/notes.md')), /notes\.md:1:1: not valid JSON/],
  ['no index', (box) => node(CLI, 'serve', '--index', box.path('none.json')), /no index yet/],
  [
    'no project that exists',
    (box) => serving(box, '--project', 'bill'),
    /--project bill is not in.*\n.*correct --project/,
  ],
  ['a misspelt project', (box) => serving(box, '--project', 'shop', '--project', 'bill'), /--project bill is not in/],
])('%s fails, with a cure', (_, entry, cause) => {
  const box = home().build('shop');
  const { status, stdout } = doctorOf(box, entry(box));
  expect(status).toBe(1);
  expect(stdout).toMatch(cause);
  expect(stdout).toMatch(/FAILED.*\n {2}cure {5}\S/s);
});

test('a damaged index fails, and the cure mends it', () => {
  const box = home().build('shop');
  for (const file of filesUnder(box.path('index.shards'))) rmSync(file);
  const { status, stdout } = doctorOf(box, serving(box));
  expect(status).toBe(1);
  box.ok(...advisedIn(stdout));
  expect(box.run('doctor').status).toBe(0);
});

test('a root that the last build could not read, and a relative path, are warnings', () => {
  const box = home().build('shop', 'billing');
  rmSync(box.path('shop'), { recursive: true });
  box.run('build');
  const { status, stdout } = doctorOf(box, node(CLI, 'serve', '--index', 'index.json'));
  expect(status).toBe(0);
  expect(stdout).toMatch(/warning +\[stale: .*shop.*\n.*does not exist.*\n +cure +Mend that/);
  expect(stdout).toMatch(/warning +index\.json is relative/);
});

test("the server does not get the shell's environment", () => {
  const box = home();
  box.env.ONLY_IN_SHELL = 'leaked';
  const entry = { ...node('-p', '[process.env.ONLY_IN_SHELL, process.env.GIVEN].join()'), env: { GIVEN: 'given' } };
  expect(doctorOf(box, entry).stdout).toContain('printed ",given"');
});

test('a command that came with the repository is not run', () => {
  const box = home();
  const { stdout } = doctorOf(box, node('-e', 'fs.writeFileSync("ran", "")'), '.cursor/mcp.json');
  expect(stdout).toContain('It was not started');
  expect(existsSync(box.path('ran'))).toBe(false);
});

test('a server that Codex would miss, or has switched off, is named', () => {
  const box = home({ 'slow.cjs': 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000);' }).build('shop');
  installCommand(box, 'codex', CODEX_STAND_IN);
  const transport = node('--require', box.path('slow.cjs'), ...serving(box).args);
  box.write({ 'bin/project-index.json': JSON.stringify({ transport }) });
  expect(box.ok('doctor', 'codex')).toMatch(/too late .*\n +cure +Add "required = true"/);
  box.write({ 'home/.codex/config.toml': '[mcp_servers.project-index]\nrequired = true\n' });
  expect(box.ok('doctor', 'codex')).not.toContain('too late');
  box.write({ 'bin/project-index.json': JSON.stringify({ transport, enabled: false }) });
  expect(box.run('doctor', 'codex')).toMatchObject({ status: 1, stdout: expect.stringContaining('switched off') });
});

test("nothing registered, or a client's broken settings, is a failure", () => {
  const box = home();
  expect(box.run('doctor')).toMatchObject({ status: 1, stderr: expect.stringContaining(' setup CLIENT DIR...') });
  box.write({ 'home/.cursor/mcp.json': '{\n"a": "C:\\work" }' });
  expect(box.run('doctor')).toMatchObject({ status: 1, stdout: expect.stringContaining('mcp.json:2: not valid JSON') });
});

test('the PATH, or a folder that is not trusted, is blamed only where it hides a server of Codex', () => {
  const box = home();
  const table = '[mcp_servers.project-index]\ncommand = "node"\n';
  const errors = () => [box.run('doctor').stderr, box.run('setup', 'codex', '--remove').stderr];
  for (const error of errors()) expect(error).toMatch(/no server named(?!.*PATH)/i);
  box.write({ 'home/.codex/config.toml': table });
  for (const error of errors()) expect(error).toMatch(/is in .*config\.toml, but .* not on the PATH/);

  rmSync(box.path('home/.codex/config.toml'));
  installCommand(box, 'codex', CODEX_STAND_IN);
  for (const error of errors()) expect(error).toMatch(/no server named(?!.*PATH)/i);
  expect(box.write({ '.codex/config.toml': table }).run('doctor').stderr).toContain('trusted this folder');
  expect(box.run('doctor', 'zed', '--name', 'hr').stderr).toContain(' setup zed --name hr DIR...');
});

test.skipIf(process.platform === 'win32')('advice names the command as it can be run on this machine', () => {
  const box = home({ 'bin/.keep': '' });
  expect(box.run('doctor').stderr).toMatch(/Run "node .*cli\.js'? setup/);
  symlinkSync(CLI, box.path('bin/project-index'));
  expect(box.run('doctor').stderr).toContain('Run "project-index setup');
});

test('a server that has no config is mended without losing its arguments', () => {
  const box = home().build('shop');
  const { stdout } = doctorOf(box, node(box.path('gone/cli.js'), 'serve', '--index=index.json', '--project', 'shop'));
  const words = /change its command to: (.*)/.exec(stdout)[1].match(/'[^']*'|"[^"]*"|\S+/g);
  const [command, ...args] = words.map((word) => word.replace(/^["']|["']$/g, ''));
  expect({ command, args }).toEqual(serving(box, '--project', 'shop'));
});

test('the cure for an index that is missing or cut short builds one', () => {
  const box = home().build('shop');
  for (const damage of [() => truncateSync(box.path('index.json'), 200), () => rmSync(box.path('index.json'))]) {
    damage();
    const [, cure] = doctorOf(box, serving(box)).stdout.split('  cure');
    expect(box.build(...advisedIn(cure.replace('DIR...', 'shop')).slice(1)).served()).toEqual(['shop/README.md']);
  }
});

test('no advice for a clashing or broken registration drops the exclusions that other clients rely on', () => {
  const box = home();
  box.run('setup', 'codex', 'billing', '--exclude', 'hr');
  // Setup would prefer this config to its own.
  box.config({ work: { root: 'work' } });
  const { stdout } = doctorOf(box, { command: 'no-such-node' }, 'home/.gemini/settings.json');
  const advice = advisedIn(box.run('setup', 'gemini', 'shop').stderr);
  expect(advisedIn(stdout)).toEqual(advice);
  box.ok(...advice);
  expect(box.ok('setup', 'gemini', 'shop')).toMatch(/exclude: hr.*it is unchanged.*\(billing, shop\)/s);
});
