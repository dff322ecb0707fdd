import { expect, test } from 'vitest';
import { classifyIntent } from '../../src/search/query/parse.ts';
import { parseSearch, pathsOf } from '../support/replies.ts';
import { sandbox } from '../support/sandbox.ts';

const serve = (files, ...projects) =>
  sandbox(files)
    .build(...projects)
    .connect();
const many = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, at) => entry(at)));

test.each([
  ['parseToken', 'name'],
  ['How do I implement a parser?', 'question'],
  ['トークンを解析するには', 'question'],
  ['How long is a token valid?', 'question'],
  ['Where is the token parsed?', 'mechanism'],
  ['I/O buffer implementation', 'implementation'],
  ['where is my token parsed in the source code', 'implementation'],
  ['my token parser', 'keywords'],
])('the intent of "%s" is %s', (query, intent) => {
  expect(classifyIntent(query)).toBe(intent);
});

test('with the same words, a question finds the docs first and a request for the implementation the code', async () => {
  const sentence = 'The token is parsed into an I/O buffer.';
  const server = await serve({ 'p/a.md': `${sentence}\n`, 'p/b.js': `// ${sentence}\nrun();\n` }, 'p');
  const expected = {
    'how do I get a token parsed?': 'p/a.md',
    'What is an I/O buffer?': 'p/a.md',
    'I/O buffer implementation': 'p/b.js',
    'where is my token parsed in the source code': 'p/b.js',
  };
  for (const [query, path] of Object.entries(expected))
    expect(pathsOf(await server.search(query))[0], query).toBe(path);
});

test("a phrase that is only in a document's name finds it among the first two", async () => {
  const server = await serve(
    {
      ...many(45, (at) => [
        `p/議事録/${at}.md`,
        `# 第${at}回\n\n障害対応手順を見直した。障害対応手順は${at}月に配る。\n`,
      ]),
      ...many(45, (at) => [`p/notes/${at}.md`, `# Week ${at}\n\nWe read the disaster recovery plan, part ${at}.\n`]),
      'p/運用/障害対応手順.md': '# 初動\n\nまず担当者に電話し、ログを保存する。\n',
      'p/ops/disaster-recovery-plan.md': '# First steps\n\nCall whoever is on duty, and save the logs.\n',
    },
    'p',
  );
  expect(pathsOf(await server.search('障害対応手順')).slice(0, 2)).toContain('p/運用/障害対応手順.md');
  expect(pathsOf(await server.search('disaster recovery plan')).slice(0, 2)).toContain(
    'p/ops/disaster-recovery-plan.md',
  );
});

test('a project that the query names comes first, though its words suit another better', async () => {
  const entry = (at) => `## 1.${at}.0\n\nBreaking change: the default timeout of web-shop upgrade step ${at}.\n\n`;
  const server = await serve(
    {
      'gateway/CHANGELOG.md': Array.from({ length: 60 }, (_, at) => entry(at)).join(''),
      'web-shop/src/client.js': `${'step();\n'.repeat(30)}connect({ timeout: 5 });\n`,
      'web-shop/README.md': '# web-shop\n\nSells things.\n',
    },
    'gateway',
    'web-shop',
  );
  for (const name of ['web-shop', 'Web Shop']) {
    const reply = await server.search(`${name} changelog breaking change default timeout upgrade`);
    expect(pathsOf(reply)[0], name).toBe('web-shop/src/client.js');
  }
  expect(pathsOf(await server.search('breaking change default timeout'))[0]).toBe('gateway/CHANGELOG.md');
});

test('quoted words match whichever apostrophes and dashes the text has', async () => {
  const server = await serve(
    { 'p/a.md': 'Don’t restart nodes 3–5.', 'p/b.md': "It's down. Restart, don't wait." },
    'p',
  );
  const expected = { '"don\'t restart"': 'p/a.md', '"nodes 3-5"': 'p/a.md', '“it’s down”': 'p/b.md' };
  for (const [query, path] of Object.entries(expected)) {
    const { hits, remarks } = parseSearch(await server.search(query));
    expect([hits.map((hit) => hit.path), remarks], query).toEqual([[path], []]);
  }
});

test('a page beats the contents that link to it, and a word beats another with its stem', async () => {
  const server = await serve(
    {
      'p/a-contents.md': '[Rotate the signing keys](keys.md) once a year.\n',
      'p/keys.md': 'Rotate the signing keys once a year.\n',
      'p/b.md': 'These reservations are listed.\n',
      'p/c.md': 'These reserved are listed.\n',
    },
    'p',
  );
  expect(pathsOf(await server.search('rotate signing once a year'))).toEqual(['p/keys.md', 'p/a-contents.md']);
  expect(pathsOf(await server.search('reserved listed'))).toEqual(['p/c.md', 'p/b.md']);
});

test("a product's name in every heading does not outweigh the subject", async () => {
  const page = (at) =>
    `# Acme Relay\n\n## Acme Relay part ${at}\n\nAcme Relay has a part ${at}, which Acme Relay starts.\n`;
  const server = await serve(
    {
      ...many(12, (at) => [`p/relay/${at}.md`, page(at)]),
      ...many(60, (at) => [`p/other/${at}.md`, `# Topic ${at}\n\nNothing of note in topic ${at}.\n`]),
      'p/relay/limits.md': '# Limits\n\nIn Acme Relay, the maximum payload is 6 MB.\n',
    },
    'p',
  );
  expect(pathsOf(await server.search('What is the maximum payload in Acme Relay?'))[0]).toBe('p/relay/limits.md');
});

test('a long list with absent synonyms ranks as its present words do, with no remark', async () => {
  const server = await serve(
    {
      'p/a.md': '# Sessions\n\nAn idle session ends after a timeout of 30 minutes.\n',
      'p/b.md': '# Uploads\n\nAn upload has a timeout too.\n',
      'p/c.js': 'export const session = open();\n',
    },
    'p',
  );
  const present = 'session idle timeout ends after 30 minutes upload open';
  const list = `${present} logout inactivity lapse signout maxAge TTL`;
  const { hits, remarks } = parseSearch(await server.search(list));
  expect([hits.map(({ path }) => path), remarks]).toEqual([pathsOf(await server.search(present)), []]);
});

test('a query in both languages finds the Japanese docs and the English code', async () => {
  const server = await serve(
    {
      ...many(40, (at) => [`p/docs/${at}.md`, `# 請求書の発行 ${at}\n\n請求書を発行する。締め日は${at}日。\n`]),
      ...many(200, (at) => [`p/other/${at}.md`, `# その他 ${at}\n\n何もない。\n`]),
      ...many(40, (at) => [`p/src/${at}.js`, `// Draws a voucher in the layout ${at}.\nexport const n = ${at};\n`]),
    },
    'p',
  );
  const folders = async (query) =>
    new Set(pathsOf(await server.search(query, { limit: 3 })).map((path) => path.split('/')[1]));
  expect(await folders('請求書 発行 締め日 voucher layout')).toEqual(new Set(['docs', 'src']));
  expect(await folders('請求書 発行 締め日 voucher')).toEqual(new Set(['docs']));
});

test('--explain gives the parts of each score, which make it up', () => {
  const box = sandbox({ 'p/guide.md': '# Refunds\n\nA refund takes a day.\n', 'p/test/a.js': 'refund(day);\n' }).build(
    'p',
  );
  const { hits } = box.search('how do I refund in a day?', '--explain');
  expect(hits.map(({ explanation }) => Object.keys(explanation.priors)[0])).toEqual(['docsForQuestion', 'test']);
  for (const { score, signals, priors } of hits.map(({ explanation }) => explanation)) {
    const sum = Object.values(signals).reduce((sum, part) => sum + part);
    expect(Object.values(priors).reduce((product, factor) => product * factor, sum)).toBeCloseTo(score);
  }
  expect(box.ok('search', 'refund day', '--explain')).toMatch(
    /^\[score: [\d.]+ = \(.*passage [\d.]+.*\) × docsForKeywords [\d.]+/m,
  );
  expect(box.ok('search', 'refund day')).not.toContain('[score');
  expect(box.run('search', 'refund', '--explain', '--mode', 'exact').stderr).toContain('ranked hits');
});

test('the instructions, the project list and the overview say whose docs are Japanese', async () => {
  const files = {
    'ja/README.md': '# 請求\n\n請求書を発行するためのシステムです。\n'.repeat(5),
    'en/README.md': '# Shop\n\nIt sells.\n',
  };
  const box = sandbox(files).build('ja', 'en');
  expect((await box.connect()).client.getInstructions()).toMatch(/ Docs in Japanese: ja\.$/);
  expect((await box.connect('--project', 'en')).client.getInstructions()).not.toContain('Japanese');
  expect(box.ok('read').match(/^\w+(?= .*docs in Japanese)/gm)).toEqual(['ja']);
  expect(['ja', 'en'].map((name) => box.ok('read', name).includes('docs in Japanese'))).toEqual([true, false]);
});
