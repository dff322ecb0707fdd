import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  generationIn,
  isLocked,
  leftovers,
  seeded,
  servedGeneration,
  TWO_SHARDS_KIB,
  writeGeneration,
} from '../support/generations.ts';
import { start, until } from '../support/processes.ts';
import { sandbox } from '../support/sandbox.ts';
import { firstBuild, killAndMend } from './kill-build.ts';

const notOnWindows = test.skipIf(process.platform === 'win32');

async function lockedBuild(box, ...args) {
  const build = start(box, 'build', ...args);
  await until(() => isLocked(box));
  return build;
}

test('after a killed build the index answers, and the next build mends it', async () => {
  const box = sandbox();
  const buildMs = await firstBuild(box, TWO_SHARDS_KIB);
  const random = seeded(1);
  const rounds = [];
  for (const [at, moment] of [0, random() * buildMs, 'writing'].entries()) {
    rounds.push(await killAndMend(box, at + 1, TWO_SHARDS_KIB, moment));
  }
  expect(rounds[0]).toMatchObject({ wasKilled: true, hadPublished: false });
});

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
  const outcomes = await Promise.all(['a', 'missing', 'b', 'c'].map((folder) => start(box, 'build', folder).done));
  expect(outcomes.map(({ status }) => status)).toEqual([0, 1, 0, 0]);
  expect(box.search('^(alpha|beta|gamma)$', '--mode', 'regex').hits).toHaveLength(3);
  expect(leftovers(box)).toEqual([]);
  expect(readFileSync(box.path('index.shards/.gitignore'), 'utf8')).toBe('*\n');
});

notOnWindows('a build that stalls and is taken over publishes nothing and deletes nothing', async () => {
  const box = writeGeneration(sandbox(), 1).build('p');
  const stalled = await lockedBuild(writeGeneration(box, 2, TWO_SHARDS_KIB));
  stalled.child.kill('SIGSTOP');
  expect(writeGeneration(box, 3).run('build').status).toBe(0);
  stalled.child.kill('SIGCONT');
  expect(await stalled.done).toMatchObject({ status: 1, stderr: expect.stringContaining('Another build took') });
  expect(servedGeneration(box)).toBe(3);
  expect(leftovers(box.build())).toEqual([]);
});

test('while builds replace the index under load, no call fails and none mixes two snapshots', async () => {
  const box = writeGeneration(sandbox(), 0, TWO_SHARDS_KIB).build('p');
  expect(box.manifest().shards.length).toBeGreaterThan(1);
  const server = await box.connect();
  const seen = new Set();
  const last = 4;
  const load = [{ mode: 'exact' }, { mode: 'regex' }, { mode: 'ranked' }].map(async (args) => {
    for (let latest = 0; latest < last; ) {
      const generation = generationIn(await server.search('generation', args));
      expect(generation).toBeGreaterThanOrEqual(latest);
      latest = generation;
      seen.add(generation);
    }
  });
  const builds = (async () => {
    for (let generation = 1; generation <= last; generation++) {
      expect((await start(writeGeneration(box, generation, TWO_SHARDS_KIB), 'build').done).status).toBe(0);
    }
  })();
  await Promise.all([...load, builds]);
  expect(seen.size).toBeGreaterThan(2);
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

notOnWindows('nor is one that appears during the build', async () => {
  const box = writeGeneration(sandbox(), 1, TWO_SHARDS_KIB);
  const { child, done } = await lockedBuild(box, 'p');
  child.kill('SIGSTOP');
  box.write({ 'index.json': '[]' });
  child.kill('SIGCONT');
  expect((await done).stderr).toContain('not written by project-index');
  expect(readFileSync(box.path('index.json'), 'utf8')).toBe('[]');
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
