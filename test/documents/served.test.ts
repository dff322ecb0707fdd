import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseRead, parseSearch } from '../support/replies.ts';
import { FIXTURES, REPOSITORY, sandbox } from '../support/sandbox.ts';

const sample = (name) => readFileSync(join(REPOSITORY, 'test/data/documents', name));
const notebook = (...sources) =>
  JSON.stringify({
    nbformat: 4,
    metadata: {},
    cells: sources.map((source) => ({ cell_type: 'code', source, outputs: [] })),
  });
const WORKBOOK = '請求システム仕様書.xlsx';

function documents() {
  const box = sandbox({
    ...Object.fromEntries(['word.docx', 'slides.pptx', 'pages.pdf'].map((name) => [`p/${name}`, sample(name)])),
    'p/analysis.ipynb': notebook('import csv', 'churn = forecast(rows)'),
  });
  cpSync(join(FIXTURES[0], 'docs', WORKBOOK), box.path('p/spec.xlsm'));
  return box;
}

test('each format is searched in all three modes, as docs, and a hit says where a person will find it', async () => {
  const server = await documents().build('p').connect();
  const cases = [
    ['名義を照合', 'p/word.docx', '第1章 請求 > 1.1 入金'],
    ['新聞', 'p/slides.pptx', 'Slide 3: 税率'],
    ['nightly reconciliation', 'p/pages.pdf', 'Page 2: 第2章 Payments'],
    ['forecast', 'p/analysis.ipynb', 'Cell 2 (code)'],
    ['BL-1002', 'p/spec.xlsm', 'エラーコード'],
  ];
  for (const [query, path, place] of cases) {
    for (const mode of ['ranked', 'exact', 'regex']) {
      const { hits, remarks } = parseSearch(await server.search(query, { mode, path, kind: 'docs' }));
      expect(hits[0].title.split(';')[0], `${path} ${mode}`).toBe(place);
      expect(remarks[0]).toContain('extracted');
    }
    const { lines, remarks } = parseRead(await server.read(path, { section: place }));
    expect([lines.join('\n'), remarks]).toEqual([
      expect.stringContaining(query),
      [expect.stringContaining('extracted')],
    ]);
  }
});

test("a hit in a table shows its cells and the table's header row", async () => {
  const server = await documents().build('p').connect();
  const header = 'B4:E4 | コード | HTTP | メッセージ | 対処';
  const [ranked] = parseSearch(await server.search('BL-1002')).hits;
  expect(ranked.lines.map(({ text }) => text).join('\n')).toContain(`${header}\nB5:E5 | BL-100`);
  const [exact] = parseSearch(await server.search('BL-1002', { mode: 'exact' })).hits;
  expect(exact).toMatchObject({
    title: `エラーコード; header ${header}`,
    lines: [{ text: expect.stringMatching(/^B6:E6 \| BL-1002/) }],
  });
});

test('a file that cannot be read is listed with what to do, and costs only itself', () => {
  const box = documents().write({
    'p/secret.pdf': sample('encrypted.pdf'),
    'p/old.XLS': sample('workbook.xls'),
    'p/torn.docx': sample('word.docx').subarray(0, 900),
    'p/~$spec.xlsm': 'someone has it open',
  });
  box.build('p');
  expect(box.served()).toHaveLength(5);
  expect(box.skipped()).toEqual({
    'secret.pdf': 'encrypted',
    'old.XLS': 'old-format',
    'torn.docx': 'corrupt',
    '~$spec.xlsm': 'never indexed',
  });
  expect(box.ok('status', 'p/old.XLS')).toMatch(/old-format: .*xlsx/);
  expect(
    box
      .config({ p: { root: 'p', maxDocumentBytes: 1000 } })
      .build()
      .skipped()['word.docx'],
  ).toBe('too large');
});

test('a document is read again only when it changes, and is stale until then', () => {
  const box = documents().write({ 'p/torn.docx': 'not a zip' }).build('p');
  expect(box.ok('build')).toContain('read 0 new or changed files');
  box.write({ 'p/analysis.ipynb': notebook('retention = 1') });
  expect(box.search('forecast').remarks).toContainEqual(expect.stringMatching(/^\[stale: /));
  expect(box.ok('build')).toContain('read 1 new or changed file.');
  expect([box.search('retention').hits.length, box.search('新聞').hits[0].title]).toEqual([1, 'Slide 3: 税率']);
});
