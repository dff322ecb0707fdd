import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseRead, pathsOf } from '../support/replies.ts';
import { sandbox } from '../support/sandbox.ts';

const numbered = (word, count) => Array.from({ length: count }, (_, at) => `${word} line ${at + 1}\n`).join('');
const FILES = {
  'p/short.txt': 'one\ntwo\n',
  'p/long a.txt': numbered('first', 2000),
  'p/long.txt': numbered('二番目', 2000),
  'p/guide.md': '# Guide\n\n## Getting started!\n\nRun it.\n\n## C# API\n\nCall it.\n',
  'p/guide.md#Guide': 'a file of that very name\n',
  'p/a,b.txt': 'comma\n',
  'p/C#/notes.md': '# Notes\n\n## Setup\n\nSharp.\n',
  'p/src/tax.ts': 'export function tax() {\n  return 1;\n}\nexport function total() {\n  return 2;\n}\n',
  'p/src/tax.test.ts': 'function tax() {\n  return 0;\n}\n',
  'p/src/api.pb.go': 'package api\n\nvar tax = 1\n',
  'p/vendor/tax.js': 'use(tax);\n',
  'p/src/calls.ts': `import { tax, total } from './tax';\n${'tax(); total();\n'.repeat(40)}`,
  'q/sum.py': 'def total():\n    return 3\n',
  'q/README.md': 'The tax is due.\n',
};
const remarksOf = (text) => text.split('\n').filter((line) => /^\[.*\]$/.test(line));

test('several paths are read in turn, and share the limit', async () => {
  const box = sandbox(FILES).build('p', 'q');
  const server = await box.connect('--log', 'calls.log');
  const singles = [await server.read('short.txt'), await server.read('long.txt:5-6')].join('\n');
  for (const path of [
    'short.txt\nlong.txt:5-6',
    ' short.txt\r\n\r\nlong.txt:5-6\r\n',
    ['short.txt', 'long.txt:5-6'],
    '["short.txt", "long.txt:5-6"]',
    'short.txt, long.txt:5-6',
  ])
    expect(await server.read(path), String(path)).toBe(singles);
  expect(box.ok('read', 'short.txt', 'long.txt:5-6')).toBe(`${singles}\n`);
  expect(await server.read('long.txt:1-2,5-6')).toBe(await server.read('long.txt:1-2\nlong.txt:5-6'));
  expect(await server.read('p/a,b.txt')).toContain('comma');
  expect(await server.read('short.txt\nlong.txt:5-6', { end_line: 1 })).toMatch(/short.txt:1-1 .*long.txt:5-6 /s);

  const paths = ['long a.txt', 'p/nope/x', 'short.txt', 'long.txt', 'short.txt:7-9'];
  const text = await server.read(paths);
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(10_000);
  expect(Buffer.byteLength(text)).toBeGreaterThan(9800);
  const { parts } = box.read(...paths);
  expect(parts[2].text).toBe('one\ntwo');
  expect(Math.abs(Buffer.byteLength(parts[0].text) - Buffer.byteLength(parts[3].text))).toBeLessThan(200);
  expect(remarksOf(text)).toEqual([
    `[more: path="p/long a.txt" start_line=${parts[0].last + 1}]`,
    expect.stringMatching(/^\[failed: p\/nope\/x: No such path/),
    `[more: path=p/long.txt start_line=${parts[3].last + 1}]`,
    '[failed: short.txt:7-9: start_line is past the end: there are 2 lines.]',
  ]);
  expect(parts[1]).toMatchObject({ path: 'p/nope/x', error: expect.stringContaining('No such path') });
  expect(parts[3].next).toEqual({ path: 'p/long.txt', start_line: parts[3].last + 1 });
  const logged = JSON.parse(readFileSync(box.path('calls.log'), 'utf8').trim().split('\n').at(-1));
  expect(logged.served.map(({ path }) => path)).toEqual(['p/long a.txt', 'p/short.txt', 'p/long.txt']);
  expect(logged.failed.map(({ path }) => path)).toEqual(['p/nope/x', 'short.txt:7-9']);

  const refusal = (path) => server.refusal('read_file', { path });
  expect(await refusal(['p/x/y', box.path('p', 'gone.txt')])).toMatch(
    /^\[failed: p\/x\/y: .*\n\[failed: …\/gone.txt: /,
  );
  expect(box.run('read', 'p/x/y', 'p/x/z').status).toBe(1);
  expect(await refusal(Array(11).fill('short.txt'))).toBe(
    '[One call takes up to 10 paths, and this has 11. Send the rest in another call.]',
  );
  expect(await server.read(['x'.repeat(1000), 'short.txt'])).toContain('one\ntwo');
  expect(await refusal(['x'.repeat(1001), 'short.txt'])).toContain('limit of 1,000 characters');

  // A section: in the path, or looked for in many files.
  const title = async (path, section) => parseRead(await server.read(path, { section })).title;
  expect(await title('guide.md#C# API')).toBe('Guide > C# API');
  expect(await title('p/guide.md#getting-started')).toBe('Guide > Getting started!');
  expect(await title('p/C#/notes.md#Setup')).toBe('Notes > Setup');
  expect(await title('tax.ts#:outline')).toBe('outline');
  expect(await server.read('p/guide.md#Guide')).toContain('that very name');
  expect(await refusal('p/guide.md#zebra')).toContain('No such section');
  expect(await refusal('p/giude.md#Guide!')).toContain('Did you mean: p/guide.md');
  expect(await server.read('tax.ts', { section: ['tax', 'total'] })).toBe(
    await server.read('tax.ts#tax\ntax.ts#total'),
  );
  for (const path of ['p', 'p/src', 'p/**/*.ts'])
    expect(await server.read(path, { section: 'total' })).toBe(await server.read('tax.ts#total'));
  expect(await title(undefined, 'setup')).toBe('Notes > Setup');
  expect(parseRead(await server.read(undefined, { section: 'total' })).lines).toEqual([
    'p/src/tax.ts:4-6  total',
    'q/sum.py:1-2  total',
  ]);
  expect(parseRead(await server.read('p#tax'))).toMatchObject({
    path: 'p/src/tax.ts',
    remarks: [expect.stringMatching(/^\[Also by that name: .*p\/src\/tax.test.ts:1-3/)],
  });
  expect(await server.refusal('read_file', { path: 'q', section: 'tax' })).toContain('No file there has');
  expect(parseRead(box.ok('read', '--project', 'q', '--section', 'total')).path).toBe('q/sum.py');

  // Several names.
  const usages = (query, rest) => server.search(query, { mode: 'usages', ...rest });
  const named = async (name) => `[query: ${name}]\n${(await usages(name)).replace('[more: ', `[more: query=${name} `)}`;
  const both = `${await named('tax')}\n${await named('total')}`;
  expect(both).toContain('[more: query=total offset=');
  expect(await usages('tax\ntotal')).toBe(both);
  expect(await usages(['tax', 'total'])).toBe(both);
  expect(box.search('--mode', 'usages', 'tax', 'total').parts).toMatchObject([
    { query: 'tax', next: { query: 'tax', mode: 'usages' } },
    { query: 'total' },
  ]);
  expect(await server.refusal('search_files', { query: 'a\n'.repeat(11), mode: 'usages' })).toContain('10 names');
  expect(await server.refusal('search_files', { query: 'word\n'.repeat(300) })).toContain('limit of 1,000');

  const files = async (rest) => pathsOf(await server.search('tax(', { mode: 'exact', limit: 50, ...rest }));
  expect(pathsOf(await server.search('tax', { mode: 'exact', limit: 50, kind: 'source' }))).toEqual([
    'p/src/calls.ts',
    'p/src/tax.ts',
  ]);
  expect(await files({ path: ['p/src/tax.ts', '*.test.ts'] })).toEqual(['p/src/tax.test.ts', 'p/src/tax.ts']);

  // Several searches, each in its own path.
  const pairs = await server.search(' total()\ntax', { mode: 'exact', path: 'q\np/src/calls.ts', limit: 1 });
  expect(pairs.split('\n').filter((line) => !line.startsWith('[total'))).toEqual([
    '[query:  total()]',
    'q/sum.py:1-1  total',
    '1: def total():',
    '[query: tax]',
    'p/src/calls.ts:1-1',
    "1: import { tax, total } from './tax';",
    '[more: query=tax path=p/src/calls.ts offset=1]',
  ]);
});

test('a batch takes paths of the past, and keeps to the lowest limit', async () => {
  const box = sandbox(FILES).commit('p');
  box.git('p', 'tag', 'v1');
  box.write({ 'p/src/tax.ts': FILES['p/src/tax.ts'].replace('return 1', 'return 8') }).commit('p');
  const server = await box
    .config({ p: { root: 'p', history: 'all' } }, { maxReplyBytes: 1000 })
    .build()
    .connect();
  const past = await server.read(['p@v1/src/tax.ts#tax', 'p@v1../src/tax.ts', 'tax.ts#:history', 'p@v1/C#/notes.md']);
  expect(past).toMatch(/^p@v1\/src\/tax.ts:1-3 .*return 1.* diff\n.*\+ {2}return 8.* commits\n.*Sharp\.$/s);
  expect(await server.read('tax.ts#tax', { section: ':history' })).toContain('history of lines 1-3');
  expect(pathsOf(await server.search('return', { mode: 'exact', path: ['p@v1/src/tax.ts', 'p/src/tax.ts'] }))).toEqual([
    'p/src/tax.ts',
    'p@v1/src/tax.ts',
  ]);

  const crowded = await server.read(Array(10).fill('long.txt'));
  expect(Buffer.byteLength(crowded)).toBeLessThanOrEqual(1000);
  const shown = crowded.match(/^\[more: path=p\/long.txt start_line=\d\d\]$/gm).length;
  expect(remarksOf(crowded).at(-1)).toContain(`[incomplete: the reply limit left out the last ${10 - shown} parts`);
});
