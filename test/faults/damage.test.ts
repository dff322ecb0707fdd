import { copyFileSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { IndexReader } from '../../src/store/index-reader.ts';
import { locateIndex } from '../../src/store/location.ts';
import { IndexDamage } from '../../src/store/paged-file.ts';
import { IndexAccess } from '../../src/tools/index-access.ts';
import { ServedIndex } from '../../src/tools/served-index.ts';
import { readTool, searchTool } from '../../src/tools/tools.ts';
import { leftovers, servedGeneration, shardNames, writeGeneration } from '../support/generations.ts';
import { until } from '../support/processes.ts';
import { FIXTURES, sandbox } from '../support/sandbox.ts';

const shardPath = (box) => box.path('index.shards', shardNames(box)[0]);
const editManifest = (box, edit) => box.write({ 'index.json': edit(readFileSync(box.path('index.json'), 'utf8')) });

function flip(path, needle) {
  const bytes = readFileSync(path);
  bytes[bytes.lastIndexOf(needle)] ^= 1;
  writeFileSync(path, bytes);
}

test.each([
  ['a shard cut short', (box) => truncateSync(shardPath(box), statSync(shardPath(box)).size - 1), 'is cut short'],
  ['an emptied shard', (box) => truncateSync(shardPath(box)), 'is cut short'],
  ['a flipped byte', (box) => flip(shardPath(box), 'generation 1'), 'fails its checksum'],
  ['a deleted shard', (box) => rmSync(shardPath(box)), 'is missing'],
  [
    'index.json without its shards',
    (box) => rmSync(box.path('index.shards'), { recursive: true }),
    'needs its .shards folder',
  ],
  ['an edited list of paths', (box) => editManifest(box, (json) => json.replace('note-0', 'note-')), 'does not agree'],
])('%s is named with its cure, and a build mends it under a running server', async (_, damage, cause) => {
  const box = writeGeneration(sandbox(), 1).build('p');
  damage(box);
  const server = await box.connect();
  const refusal = await server.refusal('search_files', { query: 'generation', mode: 'exact' });
  expect(refusal).toContain(cause);
  expect(refusal).toContain('project-index build');
  expect(refusal).not.toContain(box.path('p'));
  expect(box.run('status').stderr).toMatch(/damaged/);

  expect(box.run('build')).toMatchObject({ status: 0, stderr: expect.stringContaining('damaged or missing') });
  expect(await server.read('p/note-6.txt:1-1')).toContain('generation 1');
  expect(leftovers(box)).toEqual([]);
});

test.each([
  ['a newer format', (json) => json.replace(/"version": \d+/, '"version": 999'), /format version 999.*Upgrade/],
  ['an index.json cut short', (json) => json.slice(0, 200), /cut short or broken/],
  ['a shard named outside its folder', (json) => json.replace(/\w+\.shard/, '../p/note-0.txt'), /damaged: shards/],
])('%s is refused until a build is given the rules anew', (_, edit, cause) => {
  const box = editManifest(writeGeneration(sandbox(), 1).build('p'), edit);
  const before = box.indexBytes();
  // Its exclusions cannot be read, so a plain build might serve what they kept back.
  for (const args of [['search', 'generation'], ['build'], ['build', 'p']]) {
    const { status, stderr } = box.run(...args);
    expect(status).toBe(1);
    expect(stderr).toMatch(cause);
    expect(stderr).toContain('--replace');
  }
  expect(box.run('build', 'missing', '--replace').status).toBe(1);
  expect(box.indexBytes().equals(before)).toBe(true);
  expect(servedGeneration(box.build('p', '--replace'))).toBe(1);
  expect(leftovers(box)).toEqual([]);
});

test('a watching server mends damage that it meets while updating a shard', async () => {
  const box = writeGeneration(sandbox(), 1).build('p');
  const server = await box.connect('--watch', '--index', 'index.json');
  const publish = (name) => {
    const before = shardNames(box)[0];
    box.write({ [`p/${name}`]: 'new' });
    return until(() => shardNames(box)[0] !== before);
  };
  await publish('first.txt');
  flip(shardPath(box), 'generation 1');
  await publish('second.txt');
  expect(await server.read('p/note-6.txt:1-1')).toContain('generation 1');
});

test('a shard swapped for another good one is noticed', () => {
  const box = writeGeneration(sandbox(), 1).build('p');
  copyFileSync(shardPath(box), box.path('old'));
  copyFileSync(box.path('old'), shardPath(writeGeneration(box, 2).build()));
  expect(box.run('read', 'p/note-0.txt').stderr).toContain('fails its checksum');
});

test('whatever bytes a shard has, each answer is the right one or a report of damage', async () => {
  const box = sandbox().build(...FIXTURES);
  const [path, location] = [shardPath(box), locateIndex(box.path('index.json'))];
  const good = readFileSync(path);
  const calls = [
    ...['invoice', '請求書'].flatMap((query) =>
      ['ranked', 'exact', 'regex'].map((mode) => [searchTool, { query, mode }]),
    ),
    ...box.served().map((path) => [readTool, { path }]),
  ];
  async function answers(bytes) {
    writeFileSync(path, bytes);
    const reader = new IndexReader(location);
    const texts = [];
    for (const [tool, args] of calls)
      texts.push(
        await tool.run(new IndexAccess(new ServedIndex(reader)), args).then(
          ({ text }) => text,
          (error) => error,
        ),
      );
    reader.current().close();
    return texts;
  }
  const right = await answers(good);
  expect(right.every((text) => typeof text === 'string')).toBe(true);

  const place = fc.noBias(fc.nat(good.length - 1));
  const noise = fc.uint8Array({ minLength: 1, maxLength: 64 });
  const damaged = fc.oneof(
    fc.tuple(place, fc.nat(7)).map(([at, bit]) => Uint8Array.from(good).with(at, good[at] ^ (1 << bit))),
    fc
      .tuple(place, noise)
      .map(([at, bytes]) => Buffer.concat([good.subarray(0, at), bytes, good.subarray(at + bytes.length)])),
    fc.tuple(place, noise).map(([at, bytes]) => Buffer.concat([good.subarray(0, at), bytes, good.subarray(at)])),
    place.map((at) => good.subarray(0, at)),
    noise,
  );
  let reports = 0;
  await fc.assert(
    fc.asyncProperty(damaged, async (bytes) => {
      for (const [at, answer] of (await answers(bytes)).entries()) {
        if (answer instanceof IndexDamage) reports++;
        else expect(answer).toBe(right[at]);
      }
    }),
    { seed: 1, numRuns: 150 },
  );
  expect(reports).toBeGreaterThan(0);
});

test('a call is answered even if a build ends during each attempt at it', async () => {
  const box = writeGeneration(sandbox(), 0).build('p');
  const reader = new IndexReader(locateIndex(box.path('index.json')));
  let generation = 0;
  const text = await reader.use(async (snapshot) => {
    writeGeneration(box, ++generation).build();
    return snapshot.file(0).shard.text(0);
  });
  expect(text).toMatch(/^generation 1\n/);
});
