import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { leftovers, servedGeneration, writeGeneration } from '../support/generations.ts';
import { runAsync } from '../support/processes.ts';
import { sandbox } from '../support/sandbox.ts';

test('what a build leaves when it is killed while writing is swept away', () => {
  const box = writeGeneration(sandbox(), 1).build('p');
  box.write({
    [`index.shards/${'0'.repeat(32)}.shard`]: '',
    [`index.shards/${'1'.repeat(32)}.shard`]: 'PIXSHARD and half of its text',
    'index.shards/project-index-123.draft': '{"format": "project-',
  });
  expect(servedGeneration(box)).toBe(1);
  expect(leftovers(box.build())).toEqual([]);
});

test('builds at once take turns, and none loses the project of another', async () => {
  const box = sandbox({ 'a/a.md': 'alpha', 'b/b.md': 'beta', 'c/c.md': 'gamma' });
  const outcomes = await Promise.all(['a', 'missing', 'b', 'c'].map((folder) => runAsync(box, 'build', folder)));
  expect(outcomes.map(({ status }) => status)).toEqual([0, 1, 0, 0]);
  expect(box.search('^(alpha|beta|gamma)$', '--mode', 'regex').hits).toHaveLength(3);
  expect(leftovers(box)).toEqual([]);
  expect(readFileSync(box.path('index.shards/.gitignore'), 'utf8')).toBe('*\n');
});

test.each([
  ['gone', () => {}, 'does not exist'],
  ['an empty mount point', (box) => mkdirSync(box.path('p')), 'is empty'],
])('a root that is %s keeps its text, marked stale, while the others are updated', (_, leave, cause) => {
  const box = writeGeneration(sandbox({ 'q/a.md': 'old' }), 1).build('p', 'q');
  renameSync(box.path('p'), box.path('away'));
  leave(box);
  expect(box.write({ 'q/a.md': 'new' }).run('build')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(cause),
  });
  expect(servedGeneration(box)).toBe(1);
  expect(box.read('p/note-0.txt').remarks[0]).toMatch(/^\[stale: /);
  expect(box.read('q/a.md')).toMatchObject({ text: 'new', remarks: [] });

  rmSync(box.path('p'), { recursive: true, force: true });
  renameSync(box.path('away'), box.path('p'));
  expect(box.build().read('p/note-0.txt').remarks).toEqual([]);
});

test.each([
  ['a missing root', ['missing']],
  ['rules that leave no file', ['p', '--include', '*.go']],
  ['one good project and one with nothing to index', ['p', 'binary']],
  ['an index in folders that are new', ['missing', '--index', 'new/deeper/index.json']],
])('a first build that fails leaves nothing behind: %s', (_, args) => {
  const box = sandbox({ 'p/a.md': 'text', 'binary/a.dat': '\0' });
  expect(box.run('build', ...args).status).toBe(1);
  expect(readdirSync(box.dir).sort()).toEqual(['binary', 'p']);
});

const FOREIGN = {
  JSON: '{"name": "a web site", "format": "project-index"}',
  'a list': '[]',
  text: 'notes',
  nothing: '',
};

test.each(Object.entries(FOREIGN))('an index.json that is not ours is never overwritten: %s', (_, content) => {
  const box = sandbox({ 'p/a.md': 'text', 'index.json': content }).config({ p: { root: 'p' } });
  for (const args of [['build', 'p'], ['build', 'p', '--replace'], ['build'], ['search', 'text']]) {
    expect(box.run(...args)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/not written by project-index.*--index/),
    });
  }
  expect(readFileSync(box.path('index.json'), 'utf8')).toBe(content);
  expect(existsSync(box.path('index.shards'))).toBe(false);
});

test('files that we did not write stay in the shards folder, through failed and good builds', () => {
  const names = ['notes.txt', 'lock', 'lock-owner', '.gitignore', 'a.shard', `${'a'.repeat(32)}.shard`, 'folder/file'];
  const box = sandbox(Object.fromEntries(names.map((name) => [`index.shards/${name}`, `mine: ${name}`])));
  expect(box.run('build', 'missing').status).toBe(1);
  writeGeneration(box, 1).build('p');
  writeGeneration(box, 2).build('p', '--replace');
  for (const name of names) expect(readFileSync(box.path('index.shards', name), 'utf8')).toBe(`mine: ${name}`);
});

test('a file in the place of the shards folder is named as the cause', () => {
  const box = sandbox({ 'p/a.md': 'text', 'index.shards': 'mine' });
  expect(box.run('build', 'p')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('where a folder is needed'),
  });
  expect(readFileSync(box.path('index.shards'), 'utf8')).toBe('mine');
});
