import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { filesUnder, home } from './home.ts';

function withCache(env = () => ({})) {
  const box = home();
  Object.assign(box.env, env(box));
  const [, cache] = /^Deleted 0 cached indexes .* in (.*)\.$/m.exec(box.ok('clean'));
  const folder = (digit) => relative(box.dir, join(cache, digit.repeat(32)));
  const indexIn = (folder) => box.build('shop', '--index', join(folder, 'index.json'));
  return { box, cache, folder, indexIn };
}

test('it deletes what serve DIR cached, which is then built again', async () => {
  const { box, cache } = withCache();
  const ask = async () => {
    const server = await box.connect('shop');
    await expect
      .poll(async () => (await server.call('search_files', { query: 'refunds' })).text, { timeout: 60_000 })
      .toContain('five days');
    await server.client.close();
  };
  await ask();
  expect(box.ok('clean')).toContain('Deleted 1 cached index ');
  expect(readdirSync(cache)).toEqual([]);
  await ask();
});

test('it deletes what a killed first build left', () => {
  const { box, cache, folder, indexIn } = withCache();
  indexIn(folder('a'));
  rmSync(box.path(folder('a'), 'index.json'));
  mkdirSync(box.path(folder('a'), 'index.shards', 'watch-lock'));
  box.ok('clean');
  expect(readdirSync(cache)).toEqual([]);
});

test('it leaves all that it did not write, and follows no link', () => {
  const { box, cache, folder, indexIn } = withCache();
  indexIn(folder('a')).write({
    [`${folder('a')}/notes.txt`]: 'mine',
    [`${folder('a')}/index.shards/notes.txt`]: 'mine',
  });
  box.write({ [`${folder('b')}/index.json`]: '{}', [`${folder('b')}/index.shards/.gitignore`]: '*' });
  indexIn(join(cache, 'my-index'));
  indexIn('elsewhere');
  symlinkSync(box.path('elsewhere'), box.path(folder('c')), 'junction');
  const kept = filesUnder(box.dir).filter((file) => !file.includes(folder('a')) || file.endsWith('notes.txt'));
  const { status, stdout, stderr } = box.run('clean');
  expect([status, stdout, stderr]).toEqual([
    0,
    expect.stringContaining('Deleted 1 '),
    expect.stringContaining('left the'),
  ]);
  expect(filesUnder(box.dir)).toEqual(kept);
});

test("it leaves setup's index, even where the data folder is the cache folder", () => {
  const { box } = withCache((box) => ({ XDG_CACHE_HOME: box.path('both'), XDG_DATA_HOME: box.path('both') }));
  const [, index] = /^Wrote (.*) in /m.exec(box.ok('setup', 'cursor', 'shop', '--name', 'a'.repeat(32)));
  expect(box.ok('clean')).toContain('Deleted 0 ');
  expect(existsSync(index)).toBe(true);
});
