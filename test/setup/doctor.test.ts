import { existsSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CLI } from '../support/sandbox.ts';
import { CODEX_STAND_IN, filesUnder, home, installCommand } from './home.ts';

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
  ['a program that has moved', (box) => node(box.path('gone/cli.js')), /cli\.js no longer exists/],
  ['a crash', () => node('-e', 'console.error("Out of luck"); process.exit(3)'), /exit status 3.*\n +Out of luck/],
  ['a banner on stdout', () => node('-e', 'console.log("> start")'), /printed "> start" on stdout/],
  ['a broken config', (box) => serving(box, '--config', box.path('work/notes.md')), /notes\.md:1:1: not valid JSON/],
  ['no index', (box) => node(CLI, 'serve', '--index', box.path('none.json')), /no index yet/],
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
  box.ok(.../cure +Rebuild the index: project-index (build) (--index) ['"]?(.*?)['"]?\n/.exec(stdout).slice(1));
  expect(box.run('doctor').status).toBe(0);
});

test('a root that the last build could not read, and a relative path, are warnings', () => {
  const box = home().build('shop', 'billing');
  rmSync(box.path('shop'), { recursive: true });
  box.run('build');
  const { status, stdout } = doctorOf(box, node(CLI, 'serve', '--index', 'index.json'));
  expect(status).toBe(0);
  expect(stdout).toMatch(/warning +\[stale: .*shop/);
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
  box.write({ 'bin/project-index.json': JSON.stringify({ transport, enabled: false }) });
  expect(box.run('doctor', 'codex')).toMatchObject({ status: 1, stdout: expect.stringContaining('switched off') });
});

test("nothing registered, or a client's broken settings, is a failure", () => {
  const box = home();
  expect(box.run('doctor')).toMatchObject({ status: 1, stderr: expect.stringContaining('project-index setup CLIENT') });
  box.write({ 'home/.cursor/mcp.json': '{\n"a": "C:\\work" }' });
  expect(box.run('doctor')).toMatchObject({ status: 1, stdout: expect.stringContaining('mcp.json:2: not valid JSON') });
});
