// Series of setups, each of which builds an index and starts a watching server.
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { codexEntry, filesUnder, home, projectsOf, registeredConfig, withCodex } from '../setup/home.ts';

test("a later setup keeps projects, exclusions and the user's own edits; --replace reports what left", async () => {
  const box = withCodex();
  box.ok('setup', 'codex', 'billing', '--exclude', 'hr');
  const config = registeredConfig(box);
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
  expect(registeredConfig(box)).toBe(box.path('work/team.json'));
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
  expect(box.run('doctor').stdout).toMatch(/does not exist.*\n.* setup codex\n/);
  expect(box.ok('setup', 'codex')).toContain('That replaces this');
  expect(codexEntry(box)).toMatchObject({ command: process.execPath, args: transport.args });
});

test.each([
  ['cursor', [], 'mcpServers'],
  ['vscode', [], 'servers'],
  ['windsurf', [], 'mcpServers'],
  ['kiro', [], 'mcpServers'],
  ['zed', [], 'context_servers'],
  ['kiro', ['--here', '--name', 'mine'], 'mcpServers'],
  ['zed', ['--here', '--name', 'mine'], 'context_servers'],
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
