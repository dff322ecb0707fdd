import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, startServer } from '../freshness/support.ts';
import { CLI, sandbox } from '../support/sandbox.ts';

const SECRET = 'Xk9mQ2vLp7Zr';
const PREDATES = 'predates the current masks';

/** Passes an index off as an earlier release's. `edit` changes the rules that it claims to have been built with. */
function asEarlierRelease(manifest, edit) {
  const index = JSON.parse(readFileSync(manifest, 'utf8'));
  for (const project of index.projects) {
    project.analysis = 1;
    edit(project.rules);
  }
  writeFileSync(manifest, JSON.stringify(index));
}

/** An index whose stored text differs from what today's rules give: a word is masked, and a garbled secret is served. */
function oldIndex() {
  const box = sandbox({
    'p/a.md': 'the walrus\n',
    'p/b.txt': Buffer.concat([Buffer.from(`パスワード：${SECRET}\n`), Buffer.from([0xe9, 0x0a])]),
  });
  box.config({ p: { root: 'p', mask: ['walrus'], encoding: { 'b.txt': 'koi8-r' } } }).build();
  asEarlierRelease(box.path('index.json'), (rules) => Object.assign(rules, { mask: [], encoding: undefined }));
  expect(
    box
      .config({ p: { root: 'p' } })
      .indexBytes()
      .includes(SECRET),
  ).toBe(true);
  return box;
}

test('the next build reads unchanged files again, and until then status and doctor say why it is needed', () => {
  const box = oldIndex();
  const entry = { command: process.execPath, args: [CLI, 'serve', '--index', box.path('index.json')] };
  box.write({ 'home/.cursor/mcp.json': JSON.stringify({ mcpServers: { 'project-index': entry } }) });
  const reports = () => [box.ok('status'), box.ok('status', 'p/a.md'), box.ok('doctor', 'cursor')];
  for (const report of reports()) expect(report).toContain(PREDATES);

  expect(box.build().read('p/a.md').text).toBe('the walrus');
  expect(box.indexBytes().includes(SECRET)).toBe(false);
  for (const report of reports()) expect(report).not.toContain(PREDATES);
});

test('without its root, garbled text is dropped at once, and the rest is read when the root is back', () => {
  const box = oldIndex();
  // Shift_JIS, as it is stored after being read as Latin-1.
  box.write({ 'p/c.txt': `\uFFFDp\uFFFDX\uFFFD\uFFFD${SECRET}\n` }).config({ p: { root: 'p', mask: ['walrus'] } });
  asEarlierRelease(box.build().path('index.json'), (rules) => rules.mask.pop());
  renameSync(box.config({ p: { root: 'p' } }).path('p'), box.path('away'));
  expect(box.run('build').status).toBe(1);
  expect(box.served()).toEqual(['p/a.md']);
  renameSync(box.path('away'), box.path('p'));
  expect(box.build().read('p/a.md').text).toBe('the walrus');
});

test('a watching server builds it again as it starts', async () => {
  const box = oldIndex();
  const server = startServer(box, ['--watch', '--index', 'index.json']);
  await eventually(() => server.read('p/a.md')).toContain('the walrus');
  expect(await server.search(SECRET, { mode: 'exact' })).not.toContain('p/b.txt');
});

test('so does a server of folders, with its cached index', async () => {
  const box = oldIndex();
  const first = startServer(box, ['p']);
  await eventually(() => first.read('p/a.md')).toContain('the walrus');
  await first.stop();
  const cached = readdirSync(box.path('home'), { recursive: true }).find((path) => path.endsWith('index.json'));
  const folder = dirname(box.path('home', cached));
  for (const name of ['index.json', 'index.shards']) cpSync(box.path(name), join(folder, name), { recursive: true });

  const server = startServer(box, ['p']);
  await eventually(() => server.search(SECRET, { mode: 'exact' })).toMatch(/^\[No match/);
  expect(await server.read('p/a.md')).toContain('the walrus');
});
