import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseRead, parseSearch } from '../support/replies.ts';
import { FIXTURES, REPOSITORY, sandbox } from '../support/sandbox.ts';
import { anchored, CELL_STYLES, docx, graphic, grid, merges, xlsx } from './build-files.ts';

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
    expect([lines.join('\n'), remarks[0]]).toEqual([
      expect.stringContaining(query),
      expect.stringContaining('extracted'),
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
    'p/old.DOC': sample('workbook.xls'),
    'p/torn.docx': sample('word.docx').subarray(0, 900),
    'p/~$spec.xlsm': 'someone has it open',
  });
  box.build('p');
  expect(box.served()).toHaveLength(5);
  expect(box.skipped()).toEqual({
    'secret.pdf': 'encrypted',
    'old.DOC': 'old-format',
    'torn.docx': 'corrupt',
    '~$spec.xlsm': 'never indexed',
  });
  expect(box.ok('status', 'p/old.DOC')).toMatch(/old-format: .*docx/);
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

test('a read counts what its own lines leave out, and a hit under a header in tiers shows the last', async () => {
  const items = Array.from(
    { length: 400 },
    (_, at) => `item${at},-,${at === 300 ? 'marked' : '○'},a remark that takes some room`,
  );
  const rows = grid('1. 画面', 'text', '2. 一覧', '1#対象,1#操作,,1#備考', ',1#C,1#R', ...items);
  const drawing = ['B2:C3', 'C2:D3', 'B400:C401'].map((range) => anchored(range, '<xdr:pic/>')).join('');
  const server = await sandbox({
    'p/a.xlsx': xlsx({ styles: CELL_STYLES, rows, drawing, after: merges('A4:A5', 'B4:C4') }),
    'p/b.docx': docx(`<w:p><w:r><w:drawing><wp:inline>${graphic('<c:chart/>')}</wp:inline></w:drawing></w:r></w:p>`),
  })
    .build('p')
    .connect();
  const leftOut = async (...args) => (await server.read(...args)).match(/^\[Left out of these lines: (.*)\.\]$/m)?.[1];
  expect(await leftOut('p/a.xlsx', { section: '画面' })).toBe('2 pictures');
  expect(await leftOut('p/a.xlsx', { start_line: 390 })).toBe('1 picture');
  expect(await leftOut('p/a.xlsx', { section: '一覧' })).toBeUndefined();
  expect(await server.read('p/a.xlsx')).toMatch(/\[Left out of these lines: 2 pictures\.\]\n(.*\n)?\[more: .*$/);
  expect(await leftOut('p/b.docx')).toBe('1 chart');

  const header = 'A5:D5 | 対象 | C | R | 備考';
  expect(parseSearch(await server.search('marked', { mode: 'exact' })).hits[0].title).toBe(
    `S > 2. 一覧; header ${header}`,
  );
  expect(parseSearch(await server.search('marked')).hits[0].lines[0].text).toBe(header);
});
