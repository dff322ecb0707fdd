import { mkdirSync, readFileSync, utimesSync } from 'node:fs';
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

async function lockedBuild(box, ...args) {
  const build = start(box, ['build', ...args]);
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

test('a build that stalls and is taken over publishes nothing and deletes nothing', async () => {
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
      expect((await start(writeGeneration(box, generation, TWO_SHARDS_KIB), ['build']).done).status).toBe(0);
    }
  })();
  await Promise.all([...load, builds]);
  expect(seen.size).toBeGreaterThan(2);
});

test('an index.json of another program that appears during the build is not overwritten', async () => {
  const box = writeGeneration(sandbox(), 1, TWO_SHARDS_KIB);
  const { child, done } = await lockedBuild(box, 'p');
  child.kill('SIGSTOP');
  box.write({ 'index.json': '[]' });
  child.kill('SIGCONT');
  expect((await done).stderr).toContain('not written by project-index');
  expect(readFileSync(box.path('index.json'), 'utf8')).toBe('[]');
});

test("a watcher takes over a dead build's lock, even when it is dated ahead", async () => {
  const anHourAhead = new Date(Date.now() + 3_600_000);
  const box = sandbox({ 'app/a.md': 'walrus\n' }).build('app').write({ 'app/new.md': 'narwhal\n' });
  mkdirSync(box.path('index.shards/project-index.lock'));
  utimesSync(box.path('index.shards/project-index.lock'), anHourAhead, anHourAhead);
  await box.connect('--watch', '--index', 'index.json');
  await expect.poll(() => box.served(), { timeout: 60_000 }).toContain('app/new.md');
});
