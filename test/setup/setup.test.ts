import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { CLI } from '../support/sandbox.ts';
import { codexEntry, filesUnder, home, installCommand, projectsOf, registeredConfig, withCodex } from './home.ts';

test('one line builds, registers absolute paths and checks, writing only in the data folder', async () => {
  const box = withCodex();
  const before = filesUnder(box.dir);
  const output = box.ok('setup', 'codex', 'billing', '店=shop');
  expect(output).toMatch(/tool list in \d+ ms/);
  expect(output).toMatch(/answered in \d+ ms: billing\/README\.md/);
  expect(output).toMatch(/To install the skill.*\n.* setup codex --instruct\n/);
  const entry = codexEntry(box);
  expect([entry.command, ...entry.args.slice(0, 3)]).toEqual([process.execPath, CLI, 'serve', '--watch']);
  const folder = dirname(registeredConfig(box));
  expect(folder).toContain(box.path('home'));
  const written = filesUnder(box.dir).filter((file) => !before.includes(file) && !file.startsWith(box.path('bin')));
  expect(written.filter((file) => !file.startsWith(folder))).toEqual([]);
  if (process.platform !== 'win32')
    for (const path of [folder, ...written]) expect(statSync(path).mode & 0o077).toBe(0);
  expect(existsSync(new URL(JSON.parse(readFileSync(registeredConfig(box), 'utf8')).$schema))).toBe(true);
  expect(await projectsOf(box, entry)).toEqual(['billing', '店']);
});

test('running it twice changes nothing, and nor does a mistyped folder', () => {
  const box = withCodex();
  box.ok('setup', 'codex', 'billing', '--exclude', 'hr');
  const { mtimeMs } = statSync(registeredConfig(box));
  expect(box.ok('setup', 'codex', 'billing', '--exclude', 'hr')).toContain('it is unchanged');
  expect(box.run('setup', 'codex', 'shpo')).toMatchObject({ status: 1, stderr: expect.stringContaining('shpo') });
  expect(statSync(registeredConfig(box)).mtimeMs).toBe(mtimeMs);
  expect(readFileSync(registeredConfig(box), 'utf8')).not.toContain('shpo');
  expect(readFileSync(box.path('bin/added.txt'), 'utf8')).toBe('project-index\n');
});

test.each([
  ['codex', /^codex mcp add project-index -- .* serve --watch --config /],
  ['claude', /^claude mcp add --scope user project-index -- .* serve --watch --config /],
  ['gemini', /^\{\n {2}"mcpServers"/],
  ['opencode', /^\{\n {2}"mcp": .*"type": "local",\s+"command": \[/s],
  ['cursor', /^\{\n {2}"mcpServers": \{\n {4}"project-index"/],
  ['vscode', /^\{\n {2}"servers": \{\n {4}"project-index": \{\n {6}"type": "stdio"/],
])('--print shows the registration for %s and does nothing', (client, shown) => {
  const box = withCodex();
  const before = filesUnder(box.dir);
  expect(box.ok('setup', client, 'billing', '--print')).toMatch(shown);
  expect(filesUnder(box.dir)).toEqual(before);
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
  [2, ['emacs', 'shop'], 'codex, claude, gemini, copilot, opencode, antigravity'],
  [2, ['windsurf', 'shop', '--here', '--name', 'mine'], 'Leave --here out'],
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

test('a later setup keeps the comments, the BOM and the line ends of its config', () => {
  const box = home();
  // With no codex on the PATH, setup stops once the config is saved.
  const [, file] = /^The config is (.*)\.$/m.exec(box.run('setup', 'codex', 'billing').stdout);
  const config = (exclude) =>
    `\uFEFF{"projects": {"${'ガス'.normalize('NFD')}": {\r\n  "root": ${JSON.stringify(box.path('billing'))},\r\n` +
    `  "exclude": [\r\n    // Ask legal first.\r\n    ${exclude}\r\n  ]\r\n}}}`;
  writeFileSync(file, config('"hr" // 給与'));
  box.run('setup', 'codex', 'billing', '--exclude', '*.sql');
  expect(readFileSync(file, 'utf8')).toBe(config('"hr", // 給与\r\n    "*.sql"'));
});
