import { truncateSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Problem } from '../../src/problem.ts';
import { IndexReader } from '../../src/store/index-reader.ts';
import { locateIndex } from '../../src/store/location.ts';
import { IndexAccess } from '../../src/tools/index-access.ts';
import { ServedIndex } from '../../src/tools/served-index.ts';
import { readTool, searchTool } from '../../src/tools/tools.ts';
import { parseSearch } from '../support/replies.ts';
import { sandbox } from '../support/sandbox.ts';
import { COSTLY_GLOBS, COSTLY_NAME, COSTLY_REGEXES, EXPLODING_REGEXES, MEMORY_CAP, MIB } from './hostile.ts';
import { hostileServer } from './hostile-server.ts';

const { call, search } = hostileServer();

test.each([
  ['search_files', 'query', {}],
  ['search_files', 'path', { query: 'needle' }],
  ['read_file', 'path', {}],
  ['read_file', 'section', { path: 'p/small.md' }],
])('%s takes a %s of 1,000 characters, and no more', async (tool, name, rest) => {
  expect(await call(tool, { ...rest, [name]: '😀'.repeat(1000) })).toMatch(/^\[No (match|such)/);
  for (const length of [1001, 1_000_000]) {
    expect(await call(tool, { ...rest, [name]: 'a'.repeat(length) })).toBe(
      `[${name} is longer than the limit of 1,000 characters; shorten it.]`,
    );
  }
});

test.each(['ranked', 'exact', 'regex'])('limit is clamped to 50 when %s', async (mode) => {
  const { hits, more } = parseSearch(await search('needle', { mode, limit: 1e9, path: 'p/kanji' }));
  expect([hits.length, more]).toEqual([50, { offset: 50 }]);
});

test('a reply is cut at 10,000 bytes, with the way to continue', async () => {
  expect(await call('read_file', { path: 'p/long/a.txt' })).toMatch(/\[more: start_line=1 start_column=\d+\]$/);
  expect(await call('read_file', { path: 'p/lines.txt', end_line: 1e15 })).toMatch(/\[more: start_line=\d+\]$/);
  expect(await call('read_file', { path: 'p/names/' })).toMatch(/\[more: start_line=\d+\]$/);
  expect(await call('read_file', { path: 'p/long/a.txt', start_column: 1e15 })).toContain('past the end');
  expect(await search('needle', { offset: 1e15 })).toContain('Try a lower offset');
});

test('a line that was given up is reported', async () => {
  expect(await search(COSTLY_REGEXES[0], { mode: 'regex', path: 'p/long/a.txt' })).toMatch(
    // Its block also has some lines of the file before, which a busy machine may not reach in time.
    /\[incomplete: \d+ lines? took too long/,
  );
});

test.each(EXPLODING_REGEXES)('a regex that expands without bound is refused (%#)', async (query) => {
  expect(await search(query, { mode: 'regex' })).toMatch(/expands to over 5000 steps|invalid repeat count/);
});

test.each(COSTLY_GLOBS)('a glob made to blow up is answered (%#)', async (path) => {
  expect(await search('needle', { path })).toMatch(/^\[(No indexed file matches|The glob's|incomplete)/);
});

test('a long wrong name gets its suggestions', async () => {
  expect(await call('read_file', { path: COSTLY_NAME })).toMatch(/^\[No such path.*Did you mean: p\/kanji/);
});

test('files over the size limits are skipped and listed', () => {
  const own = sandbox({
    'p/at.txt': 'a\n'.repeat(MIB),
    'p/over.txt': `${'a\n'.repeat(MIB)}a`,
    'p/over.pdf': '',
    'p/huge.log': '',
  });
  truncateSync(own.path('p/over.pdf'), 32 * MIB + 1);
  truncateSync(own.path('p/huge.log'), 600 * MIB);
  expect(own.spawn(['build', 'p'], { env: { ...own.env, NODE_OPTIONS: MEMORY_CAP } }).status).toBe(0);
  expect(own.served()).toEqual(['p/at.txt']);
  expect(own.skipped()).toEqual({ 'huge.log': 'too large', 'over.pdf': 'too large', 'over.txt': 'too large' });
});

test('any path gives what the whitelist has, or a refusal', async () => {
  const own = sandbox({
    'p/docs/ガイド.md': 'open',
    'p/[id]/a.ts': 'open',
    'p/hr/pay.md': 'closed',
    'p-private/a.md': 'closed',
  });
  const reader = new IndexReader(locateIndex(own.build('p', '--exclude', 'hr').path('index.json')));
  const access = new IndexAccess(new ServedIndex(reader));
  const names = [
    'p',
    'p/',
    'docs',
    'ガイド.md',
    'hr',
    'pay.md',
    '-private',
    'a.md',
    'constructor',
    '__proto__',
    own.dir,
    'C:',
  ];
  const marks = [...'//\\.*?[]{},-!^:1 "\0\n😀！', '..', '**', '\ud800', '[😀-！]', '[z-a]', '%2e', '\\\\?\\'];
  const path = fc.oneof(
    {
      weight: 9,
      arbitrary: fc.array(fc.constantFrom(...names, ...marks), { maxLength: 10 }).map((pieces) => pieces.join('')),
    },
    fc.string({ unit: 'binary' }),
  );
  let answers = 0;
  await fc.assert(
    fc.asyncProperty(path, async (path) => {
      for (const [tool, args] of [
        [readTool, { path }],
        [searchTool, { path, query: '.', mode: 'regex' }],
      ]) {
        const reply = await tool.run(access, args).catch((error) => error);
        if (reply instanceof Error) expect(reply).toBeInstanceOf(Problem);
        else answers++;
        // A listing repeats its own glob, and a part of a batch that fails its own path.
        const words = (data) =>
          data.error ?? (/[*?[{]/.test(data.path ?? '') ? data.text : JSON.stringify({ ...data, next: null }));
        const said = reply instanceof Error ? reply.message : (reply.data.parts ?? [reply.data]).map(words).join();
        expect(said).not.toMatch(/closed|pay\.md|private|project-index-/);
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
  expect(answers).toBeGreaterThan(200);
  reader.current().close();
});
