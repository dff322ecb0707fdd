import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { CLI } from '../support/sandbox.ts';
import { CODEX_STAND_IN, codexEntry, filesUnder, flagOf, home, installCommand, projectsOf } from './home.ts';

function withCodex(files) {
  const box = home(files);
  installCommand(box, 'codex', CODEX_STAND_IN);
  return box;
}

const configOf = (box, name) => flagOf(codexEntry(box, name), '--config');

test('one line builds, registers absolute paths and checks, writing only in the data folder', async () => {
  const box = withCodex();
  const before = filesUnder(box.dir);
  const output = box.ok('setup', 'codex', 'billing', '店=shop');
  expect(output).toMatch(/tool list in \d+ ms/);
  expect(output).toMatch(/answered in \d+ ms: billing\/README\.md/);
  const entry = codexEntry(box);
  expect([entry.command, ...entry.args.slice(0, 3)]).toEqual([process.execPath, CLI, 'serve', '--watch']);
  const folder = dirname(configOf(box));
  expect(folder).toContain(box.path('home'));
  const written = filesUnder(box.dir).filter((file) => !before.includes(file) && !file.startsWith(box.path('bin')));
  expect(written.filter((file) => !file.startsWith(folder))).toEqual([]);
  if (process.platform !== 'win32')
    for (const path of [folder, ...written]) expect(statSync(path).mode & 0o077).toBe(0);
  expect(existsSync(new URL(JSON.parse(readFileSync(configOf(box), 'utf8')).$schema))).toBe(true);
  expect(await projectsOf(box, entry)).toEqual(['billing', '店']);
});

test('running it twice changes nothing', () => {
  const box = withCodex();
  box.ok('setup', 'codex', 'billing', '--exclude', 'hr');
  const { mtimeMs } = statSync(configOf(box));
  expect(box.ok('setup', 'codex', 'billing', '--exclude', 'hr')).toContain('it is unchanged');
  expect(statSync(configOf(box)).mtimeMs).toBe(mtimeMs);
  expect(readFileSync(box.path('bin/added.txt'), 'utf8')).toBe('project-index\n');
});

test("a later setup keeps projects, exclusions and the user's own edits; --replace reports what left", async () => {
  const box = withCodex();
  box.ok('setup', 'codex', 'billing', '--exclude', 'hr');
  const config = configOf(box);
  writeFileSync(
    config,
    `\ufeff${readFileSync(config, 'utf8').replace('"root"', '// Mine.\n"mask": ["25日"],\n"root"')}`,
  );
  box.ok('setup', 'codex', 'shop');
  box.ok('setup', 'codex', 'billing', '--exclude', '*.sql');
  expect(readFileSync(config, 'utf8')).toContain('// Mine.');
  expect(await projectsOf(box, codexEntry(box))).toEqual(['billing', 'shop']);
  expect(box.ok('status', '--config', config)).toContain('exclude: hr, *.sql; mask: 1 pattern');

  expect(box.ok('setup', 'codex', 'shop', '--replace')).toContain('billing: removed from the index');
  expect(await projectsOf(box, codexEntry(box))).toEqual(['shop']);
});

test('a mistyped folder does not stay in the config', () => {
  const box = withCodex();
  box.ok('setup', 'codex', 'billing');
  expect(box.run('setup', 'codex', 'shpo')).toMatchObject({ status: 1, stderr: expect.stringContaining('shpo') });
  expect(readFileSync(configOf(box), 'utf8')).not.toContain('shpo');
});

test.each([
  ['codex', /^codex mcp add project-index -- .* serve --watch --config /],
  ['claude', /^claude mcp add --scope user project-index -- .* serve --watch --config /],
  ['cursor', /^\{\n {2}"mcpServers": \{\n {4}"project-index"/],
  ['vscode', /^\{\n {2}"servers": \{\n {4}"project-index": \{\n {6}"type": "stdio"/],
])('--print shows the registration for %s and does nothing', (client, shown) => {
  const box = withCodex();
  const before = filesUnder(box.dir);
  expect(box.ok('setup', client, 'billing', '--print')).toMatch(shown);
  expect(filesUnder(box.dir)).toEqual(before);
});

test('--project narrows a server, and a later setup does not widen it', async () => {
  const box = withCodex();
  box.ok('setup', 'codex', 'billing', 'shop', '--project', 'shop');
  expect(box.ok('setup', 'codex', 'work')).toContain('It serves only shop');
  expect(await projectsOf(box, codexEntry(box))).toEqual(['shop']);
  box.ok('setup', 'codex', '--replace');
  expect(await projectsOf(box, codexEntry(box))).toEqual(['billing', 'shop', 'work']);
});

test('a name with folders has its own index, and one without draws on the default', async () => {
  const box = withCodex();
  box.ok('setup', 'codex', 'shop', 'work');
  box.ok('setup', 'codex', 'billing', '--name', 'finance');
  box.ok('setup', 'codex', '--name', 'store', '--project', 'shop');
  expect(await projectsOf(box, codexEntry(box))).toEqual(['shop', 'work']);
  expect(await projectsOf(box, codexEntry(box, 'finance'))).toEqual(['billing']);
  expect(await projectsOf(box, codexEntry(box, 'store'))).toEqual(['shop']);
  expect(box.ok('doctor').match(/tool list/g)).toHaveLength(3);
});

test("the user's own config is pinned, not edited, and its index stays out of the repository", async () => {
  const box = withCodex({ 'work/team.json': '{ "projects": { "shop": { "root": "../shop" } } }' });
  const before = filesUnder(box.path('work'));
  box.ok('setup', 'codex', '--config', 'work/team.json');
  expect(configOf(box)).toBe(box.path('work/team.json'));
  expect(filesUnder(box.path('work'))).toEqual(before);
  expect(box.run('setup', 'codex', 'billing')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--replace'),
  });
  expect(await projectsOf(box, codexEntry(box))).toEqual(['shop']);
});

test('registering anew after a move keeps the audit log', () => {
  const box = withCodex();
  box.ok('setup', 'codex', 'shop');
  const { args } = codexEntry(box);
  const transport = { command: box.path('old/node'), args: [...args, '--log', box.path('calls.jsonl')] };
  box.write({ 'bin/project-index.json': JSON.stringify({ transport }) });
  expect(box.run('doctor').stdout).toMatch(/no longer exists.*\n.*project-index setup codex\n/);
  expect(box.ok('setup', 'codex')).toContain('That replaces this');
  expect(codexEntry(box)).toMatchObject({ command: process.execPath, args: transport.args });
});

test('without the client, the index is built and the entry is there to paste', () => {
  const { status, stdout, stderr } = home().run('setup', 'codex', 'shop');
  expect(status).toBe(1);
  expect(stdout).toContain('[mcp_servers.project-index]\ncommand = ');
  expect(stderr).toContain('"codex" is not on the PATH');
});

test("a client's own error is passed on", () => {
  const box = home();
  installCommand(box, 'claude', 'console.error("Blocked by policy"); process.exitCode = 1;');
  expect(box.run('setup', 'claude', 'shop')).toMatchObject({ status: 1, stderr: expect.stringContaining('by policy') });
});

test.each([
  ['cursor', [], 'mcpServers'],
  ['vscode', [], 'servers'],
  ['cursor', ['--here', '--name', 'mine'], 'mcpServers'],
  ['vscode', ['--here', '--name', 'mine'], 'servers'],
])('the snippet for %s %j works where setup says to paste it', (client, flags, key) => {
  const box = home();
  const output = box.ok('setup', client, 'shop', ...flags);
  const [snippet] = /^\{$.*^\}$/ms.exec(output);
  expect(Object.keys(JSON.parse(snippet))).toEqual([key]);
  const [, file] = /^Add this to (.*):$/m.exec(output);
  expect(file.startsWith(box.path('home'))).toBe(flags.length === 0);
  box.write({ [file.slice(box.dir.length)]: `// Servers\n${snippet}` });
  expect(box.ok('doctor')).toMatch(/answered in \d+ ms: shop\/README\.md/);
  expect(box.ok('setup', client, 'shop', ...flags)).toContain('it is unchanged');
});

test.each([
  [2, ['emacs', 'shop'], 'codex, claude, cursor, vscode'],
  [2, ['codex'], 'Name a folder'],
  [2, ['codex', 'shop', '--name', '../up'], 'ASCII letters'],
  [2, ['codex', 'shop', '--here'], 'add --name'],
  [2, ['codex', 'shop', '--config', 'a.json'], 'whole truth'],
  [1, ['codex', 'shop', '--project', 'shpo'], 'one of: shop'],
])('exit status %i for setup %j, and nothing is written', (status, args, advice) => {
  const box = withCodex();
  expect(box.run('setup', ...args)).toMatchObject({ status, stderr: expect.stringContaining(advice) });
  expect(existsSync(box.path('home'))).toBe(false);
});
