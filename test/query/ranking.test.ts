import { join } from 'node:path';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { ndcg, readQueries } from '../../bench/quality/sets.ts';
import { mean, median } from '../../bench/support/statistics.ts';
import { parseSearch, pathsOf, searchPages } from '../support/replies.ts';
import { FIXTURES, REPOSITORY, sandbox } from '../support/sandbox.ts';

const serve = (files, ...projects) =>
  sandbox(files)
    .build(...projects)
    .connect();

test('the model-labelled questions on the fixtures keep their score, in few tokens', async () => {
  const server = await serve({}, ...FIXTURES);
  const [scores, tokens] = [[], []];
  for (const { query, relevant } of readQueries(join(REPOSITORY, 'test/data/fixtures-questions.jsonl'))) {
    const reply = await server.search(query);
    const { hits } = parseSearch(reply);
    expect(
      hits.every(({ lines }) => lines.length > 0),
      query,
    ).toBe(true);
    scores.push(ndcg(hits, relevant));
    tokens.push(encode(reply).length);
  }
  expect(Math.min(...scores)).toBeGreaterThan(0);
  expect(mean(scores)).toBeGreaterThanOrEqual(0.9);
  expect(median(tokens)).toBeLessThanOrEqual(600);
});

test('identifiers match whole and in parts, and words by their stems', async () => {
  const server = await serve(
    { 'p/a.ts': 'parseHTTPResponse(x);', 'p/b.py': 'max_retry_count = 1', 'p/c.md': 'It was connecting.' },
    'p',
  );
  const expected = {
    'http response': 'a.ts',
    parsehttpresponse: 'a.ts',
    maxRetryCount: 'b.py',
    retries: 'b.py',
    connections: 'c.md',
  };
  for (const [query, file] of Object.entries(expected))
    expect(pathsOf(await server.search(query)), query).toEqual([`p/${file}`]);
});

test("a symbol's name finds its definition before its uses", async () => {
  const uses = 'const a = settleOrder(1);\nconst b = settleOrder(2);\nsettleOrder(3);\n';
  const filler = 'export function other() {\n  return 1;\n}\n\n'.repeat(20);
  const files = {
    'p/src/uses.ts': uses,
    'p/README.md': '# Orders\n\nCall `settleOrder` once. `settleOrder` is safe to repeat.\n',
    'p/test/settle-order.test.ts': uses,
    'p/src/ledger.ts': `${filler}/** Closes the books. */\nexport function settleOrder(id: number) {\n  return id;\n}\n`,
  };
  const [first] = parseSearch(await (await serve(files, 'p')).search('settleOrder')).hits;
  expect(first).toMatchObject({ path: 'p/src/ledger.ts', title: 'settleOrder' });
  expect(first.lines.map(({ text }) => text)).toContain('export function settleOrder(id: number) {');
});

test('a how-to question finds the guide before tests, changelogs, translations, and generated or vendored files', async () => {
  const prose = (more) => `# Uploads\n\nTo resume an upload, send its token again. ${more}\n`;
  const code = (more) => `// To resume an upload, send its token again.\nresume(upload, ${more});\n`;
  const files = {
    'p/CHANGELOG.md': prose('Added.'),
    'p/docs/fr/guide.md': '# Envois\n\nPour reprendre un upload (resume), renvoyez son token à nouveau.\n',
    'p/docs/guide.md': prose('The rest of the file is then sent as usual.'),
    'p/dist/client.js': code(1),
    'p/test/client.test.js': code(2),
    'p/vendor/lib/README.md': prose('Theirs.'),
  };
  const server = await serve(files, 'p');
  expect(pathsOf(await server.search('how do I resume an upload?'))[0]).toBe('p/docs/guide.md');
  expect(pathsOf(await server.search('resume an upload', { kind: 'code' })).sort()).toEqual([
    'p/dist/client.js',
    'p/test/client.test.js',
  ]);
  expect(
    pathsOf(await server.search('resume', { kind: 'docs', mode: 'exact' })).every((path) => path.endsWith('.md')),
  ).toBe(true);
});

test('a synonym finds what the word itself does not, in either language', async () => {
  const server = await serve(
    { 'p/a.md': 'Remove the folder.', 'p/b.md': 'Something else.', 'p/c.md': '記録を削除する。' },
    'p',
  );
  expect(pathsOf(await server.search('delete directory'))).toEqual(['p/a.md']);
  expect(pathsOf(await server.search('消去したい'))).toContain('p/c.md');
});

test('quoted words must appear, and are relaxed with a remark if nothing has them', async () => {
  const server = await serve(
    {
      'p/a.md': 'The rate\nlimit of the API is fixed.',
      'p/b.md': 'Limit the rate, limit the rate.',
      'p/c.md': '発行済みの請求書',
    },
    'p',
  );
  expect(pathsOf(await server.search('"Rate limit" fixed'))).toEqual(['p/a.md']);
  expect(pathsOf(await server.search('rate "済みの請求"'))).toEqual(['p/c.md']);
  expect(pathsOf(await server.search('"of the"'))).toEqual(['p/a.md']);
  const relaxed = parseSearch(await server.search('"fixed rate"'));
  expect([relaxed.hits.length, relaxed.remarks]).toEqual([2, [expect.stringContaining('relaxed')]]);
});

test('a misspelt name gets a suggestion, and an empty result says what to try', async () => {
  const server = await serve({}, ...FIXTURES);
  expect(await server.search('calcualteTax')).toContain('Did you mean: calculateTax');
  expect(await server.search('Inventroy')).toContain('Did you mean: Inventory');
  expect(await server.search('calculateTax')).not.toContain('Did you mean');
  expect(await server.search('zebra', { kind: 'docs' })).toMatch(/^\[No match\. Try .*drop kind\.\]$/m);
});

test('a large project does not bury a small one, and naming a project favours it', async () => {
  const page = (at) => [
    `large/docs/page${at}.md`,
    `# Part ${at}\n\nThe retry policy of part ${at}. Each retry waits.\n`,
  ];
  const small = { 'small/notes.md': '# Notes\n\nOur retry policy gives up after three attempts in all.\n' };
  const server = await serve(
    { ...Object.fromEntries(Array.from({ length: 200 }, (_, at) => page(at))), ...small },
    'large',
    'small',
  );
  expect(pathsOf(await server.search('retry policy'))).toContain('small/notes.md');
  expect(pathsOf(await server.search('retry policy in small'))[0]).toBe('small/notes.md');

  const paged = (await searchPages(server, 'retry policy', { limit: 7 })).flatMap(({ hits }) =>
    hits.map(({ path }) => path),
  );
  expect([paged.length, new Set(paged).size]).toEqual([201, 201]);
});

test('an excerpt is the line that answers, and a hit spans at most 80 lines', async () => {
  const lines = Array.from({ length: 500 }, (_, at) =>
    at === 333 ? 'The timeout is nine seconds.' : `Filler sentence ${at}.`,
  );
  const [hit] = parseSearch(
    await (await serve({ 'p/a.md': `# Long\n${lines.join('\n')}` }, 'p')).search('timeout'),
  ).hits;
  expect(hit).toMatchObject({
    title: 'Long',
    lines: expect.arrayContaining([{ number: 335, text: 'The timeout is nine seconds.' }]),
  });
  expect(hit.last - hit.first).toBeLessThan(80);
});
