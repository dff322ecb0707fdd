import { existsSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planShards } from '../../src/indexer/shard-plan.ts';
import { IndexReader } from '../../src/store/index-reader.ts';
import { locateIndex } from '../../src/store/location.ts';
import { IndexAccess } from '../../src/tools/index-access.ts';
import { ServedIndex } from '../../src/tools/served-index.ts';
import { readTool, searchTool } from '../../src/tools/tools.ts';
import { sandbox } from '../support/sandbox.ts';

const filesRead = (summary) => Number(/read (\d+) new or changed/.exec(summary)[1]);
/** Heavy enough to need several shards, and quick to index. */
const BALLAST = Object.fromEntries(
  ['a', 'b', 'c'].flatMap((folder) =>
    [1, 2, 3, 4].map((at) => [`p/${folder}/ballast${at}.log`, `${' '.repeat(999)}\n`.repeat(1900)]),
  ),
);

test('only what changed is read, and only its shard is written', () => {
  const box = sandbox({ ...BALLAST, 'p/a/x.md': 'one', 'p/c/y.md': 'two', 'p/blob.dat': '\0' }).build('p');
  const shards = () => box.manifest().shards.map(({ name }) => name);
  const before = shards();
  expect([filesRead(box.ok('build')), shards()]).toEqual([0, before]);

  box.write({ 'p/a/x.md': 'changed' });
  expect(filesRead(box.ok('build'))).toBe(1);
  expect(before.length).toBeGreaterThan(2);
  expect(shards().at(-1)).toBe(before.at(-1));
  expect(existsSync(box.path('index.shards', before[0]))).toBe(false);
});

test('an edit that keeps the size and the modification time is seen', () => {
  const box = sandbox({ 'p/a.md': 'before' });
  utimesSync(box.path('p/a.md'), 1e9, 1e9);
  box.build('p').write({ 'p/a.md': 'after!' });
  utimesSync(box.path('p/a.md'), 1e9, 1e9);
  expect(box.build().read('p/a.md').text).toBe('after!');
});

test('a file that only gets a new stamp answers as before, and is not read a third time', () => {
  const files = { 'p/a.md': '# Refund\n\nrefund rules\n', 'p/b.ini': 'refund\npassword = Xk9mQ2vLp7Zr\n' };
  const box = sandbox(files).build('p');
  const replies = () => [box.search('refund rules'), box.read('p/a.md'), box.read('p/b.ini')];
  const before = replies();
  expect(filesRead(box.write(files).ok('build'))).toBe(2);
  expect([filesRead(box.ok('build')), replies()]).toEqual([0, before]);
});

test('where times are whole seconds, a file is read only after its tick has passed', () => {
  const box = sandbox({ 'p/a.md': 'text' });
  const tick = Math.ceil(Date.now() / 1000);
  utimesSync(box.path('p/a.md'), tick, tick);
  box.build('p');
  expect(statSync(box.path('index.json')).mtimeMs).toBeGreaterThanOrEqual((tick + 1) * 1000);
});

/** Whole replies, and the scores behind them. */
async function answersOf(index) {
  const reader = new IndexReader(locateIndex(index));
  const access = new IndexAccess(new ServedIndex(reader));
  const answers = [];
  for (const query of ['refund', 'issueInvoice', 'how is the invoice refund approved', '請求書の発行']) {
    const { items } = await access.withCall(undefined, async ({ searcher }) =>
      searcher.rank(await searcher.scope(), query, { offset: 0, limit: 80 }),
    );
    answers.push(items.map(({ file, score }) => [file.path, score]));
    for (const mode of ['ranked', 'exact'])
      answers.push((await searchTool.run(access, { query, mode, limit: 50 })).text);
  }
  const snapshot = reader.current();
  for (const path of snapshot.projects.flatMap(({ name, files }) => files.map((file) => `${name}/${file}`))) {
    answers.push((await readTool.run(access, { path, end_line: 9 })).text);
  }
  snapshot.close();
  return answers;
}

test('after a fresh clone the shards keep their borders, and a change of the same size is seen', async () => {
  const files = {
    ...BALLAST,
    'p/a/crlf.md': '# Refund\r\n\r\nrefund rules',
    'p/a/blob.dat': '\0',
    'p/b/db.ini': 'refund\npassword = Xk9mQ2vLp7Zr\n',
    'p/c/y.md': 'refund now',
    'p/c/z.ini': 'refund\npassword = Xk9mQ2vL\n',
  };
  const box = sandbox(files).build('p');
  const borders = () => box.manifest().shards.map((shard) => shard.files);
  const before = borders();
  box.write({ ...files, 'p/c/y.md': 'refund fee', 'p/c/z.ini': 'refund\npassword = [MASKED]\n' });
  expect(filesRead(box.ok('build'))).toBe(Object.keys(files).length);
  expect([filesRead(box.ok('build')), borders()]).toEqual([0, before]);
  box.build('p', '--index', 'fresh.json');
  expect(await answersOf(box.path('index.json'))).toEqual(await answersOf(box.path('fresh.json')));
  expect(box.ok('status', 'p/c/z.ini')).toBe(box.ok('status', 'p/c/z.ini', '--index', 'fresh.json'));
});

test('after any series of changes the answers equal a fresh build, scores included', async () => {
  const path = fc
    .tuple(fc.constantFrom('p/a', 'p/b', 'p/c', 'q'), fc.constantFrom('a.md', 'refund.ts', 'z.md'))
    .map((steps) => steps.join('/'));
  const line = fc.constantFrom(
    '# Refund',
    'A refund is approved.',
    'export function issueInvoice() {}',
    '請求書を発行する。',
    'invoice invoice',
    '',
  );
  const text = fc.array(line, { maxLength: 12 }).map((lines) => lines.join('\n'));
  const change = fc.oneof(
    {
      weight: 5,
      arbitrary: fc.tuple(path, text).map(
        ([to, content]) =>
          (box) =>
            box.write({ [to]: content }),
      ),
    },
    fc
      .oneof(path, fc.constantFrom(...Object.keys(BALLAST)))
      .map((gone) => (box) => rmSync(box.path(gone), { force: true })),
    fc.tuple(path, path).map(
      ([from, to]) =>
        (box) =>
          existsSync(box.path(from)) && renameSync(box.path(from), box.path(to)),
    ),
    fc
      .constantFrom({}, { exclude: ['b'] }, { mask: ['approved'] }, { include: ['a', 'c'] })
      .map((rules) => (box) => box.config({ p: { root: 'p', ...rules }, q: { root: 'q' } })),
  );
  const box = sandbox({ ...BALLAST, 'p/a/keep.md': 'refund', 'q/keep.md': 'invoice' })
    .config({ p: { root: 'p' }, q: { root: 'q' } })
    .build();
  for (const [round, changes] of fc
    .sample(fc.array(change, { minLength: 6, maxLength: 12 }), { seed: 11, numRuns: 5 })
    .entries()) {
    for (const apply of changes) apply(box);
    box.build().build('--index', `fresh${round}.json`);
    expect(await answersOf(box.path('index.json')), `round ${round}`).toEqual(
      await answersOf(box.path(`fresh${round}.json`)),
    );
  }
});

test('many small updates leave at most a fifth more shards than a fresh build has', () => {
  const fresh = (path, bytes) => ({ path, bytes, from: { kind: 'source' } });
  const store = (files) =>
    planShards(files, 2).flatMap(({ kept, files }) => {
      const shard = kept ?? { files: files.length };
      return files.map((file, slot) => ({ ...file, from: { kind: 'shard', shard, slot } }));
    });
  const countOf = (files) => new Set(files.map(({ from }) => from.shard)).size;
  let files = store(Array.from({ length: 2000 }, (_, at) => fresh(`${at}`, 100_000)));
  for (const [at, removed, added] of fc.sample(fc.tuple(fc.nat(1900), fc.nat(6), fc.nat(6)), {
    seed: 3,
    numRuns: 1000,
  })) {
    files = store(files.toSpliced(at, removed, ...Array.from({ length: added }, () => fresh('new', 100_000))));
  }
  expect(countOf(files)).toBeLessThanOrEqual(1.2 * countOf(store(files.map(({ path, bytes }) => fresh(path, bytes)))));
});
