import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { CORRUPT, DEFAULT_LIMITS } from '../../src/gate/documents/extraction.ts';
import { readExcelFile } from '../../src/gate/documents/workbook/read-workbook.ts';
import { sandbox } from '../support/sandbox.ts';
import { checked, extractorWith } from './extracting.ts';
import { dataPath } from './libreoffice.ts';
import {
  area,
  bof,
  cell,
  column,
  compoundFile,
  continued,
  double,
  drawing,
  EOF,
  font,
  format,
  join,
  label,
  labels,
  merges,
  note,
  number,
  record,
  row,
  string,
  u8,
  u16,
  u32,
  wide,
  workbookStream,
  xf,
  xls,
} from './xls-files.ts';

const data = (name) => readFileSync(dataPath(name));
const read = async (parts, options = {}) => checked(await readExcelFile(xls(parts), DEFAULT_LIMITS, options));
const linesOf = async (parts, options = {}) => (await read(parts, options)).lines.slice(1);
const valuesOf = async (parts) => (await linesOf(parts)).map((line) => line.replace(/^\S+ \| /, ''));
const extractor = extractorWith();

test('a workbook reads the same in both formats, under either extension', async () => {
  const expected = await extractor.extract('a.xlsx', data('workbook.xlsx'));
  expect(checked(expected).lines).toContain('B10:E10 | 送付 | ~~FAX番号~~ |  | ~~必須~~任意');
  expect(await extractor.extract('a.xls', data('workbook.xls'))).toEqual(expected);
  expect(await extractor.extract('a.xlsx', data('workbook.xls'))).toEqual(expected);
  expect(await extractor.extract('a.xls', data('workbook.xlsx'))).toEqual(expected);
});

describe('cells', () => {
  test('numbers are read in each of their forms, in any order, and the last of a cell wins', async () => {
    const packed = [(-7 << 2) | 2, (1234 << 2) | 3, 0x3ff80000, 0x3ff80001].map((bits) => join(u16(0), u32(bits)));
    const cells = [
      number('A3', 1),
      record(0xbd, u16(0, 0), packed, u16(3)),
      cell(0x27e, 'B3', 0, u32((5 << 2) | 2)),
      number('A3', 0.1),
      cell(0x205, 'C3', 0, u8(1, 0)),
      cell(0x205, 'D3', 0, u8(7, 1)),
    ];
    expect(await valuesOf({ cells })).toEqual(['-7 | 12.34 | 1.5 | 0.015', '0.1 | 5 | TRUE | #DIV/0!']);
  });

  test('a formula is its saved result', async () => {
    const formula = (at, result) => cell(0x06, at, 0, result, Buffer.alloc(8));
    const special = (kind, value = 0) => u8(kind, 0, value, 0, 0, 0, 255, 255);
    const cells = [
      formula('A1', double(2.5)),
      [formula('B1', special(0)), record(0x4bc, Buffer.alloc(10)), record(0x207, u16(4), u8(0), 'ab')],
      continued(u8(1), wide('合計')),
      formula('C1', special(1)),
      formula('D1', special(2, 42)),
      formula('E1', special(3)),
    ];
    expect(await linesOf({ cells })).toEqual(['A1:D1 | 2.5 | ab合計 | FALSE | #N/A']);
  });

  test('formats are those of Japan, and dates may count from 1904', async () => {
    const formats = [14, 58, 56, 164, 165].map((id) => xf({ format: id }));
    const globals = [record(0x8c, u16(81, 81)), format(164, '"\\"#,##0'), format(165, '0;[Red]0'), formats];
    const cells = [45_407, 45_407, 45_407, 1200, -3].map((value, at) => number(`A${at + 1}`, value, at + 1));
    expect(await valuesOf({ globals, cells })).toEqual(['2024/4/25', '令和6年4月25日', '4月25日', '¥1,200', '-3']);
    expect((await valuesOf({ globals: [globals, record(0x22, u16(1))], cells }))[0]).toBe('2028/4/26');
  });

  test('shared strings go on across records, with their runs and without their furigana', async () => {
    const fonts = [font(), font(), font({ script: 1 }), font({ struck: true })];
    const strings = [
      record(0xfc, u32(9, 9), u16(7), u8(0x0c), u16(2), u32(6), 'FAX'),
      continued(u8(1), wide('は必須だ'), u16(4, 5)),
      continued(u16(6, 0), wide('ヒ')),
      continued(wide('ッス'), u16(2), u8(8), u16(1), 'm2', u16(1, 3), u16(3), u8(1)),
      continued(u8(1), wide('𠮷').subarray(0, 2)),
      continued(u8(1), wide('𠮷田').subarray(2)),
      continued(string('a_x0041_é')),
    ];
    const cells = [0, 1, 2, 3].map((index) => cell(0xfd, `A${index + 1}`, 0, u32(index)));
    cells.push(cell(0xd6, 'A5', 0, string('旧新'), u16(2, 0, 5, 1, 0)));
    expect(await valuesOf({ globals: [fonts, strings], cells })).toEqual([
      'FAXは~~必須~~だ',
      'm^2',
      '𠮷田',
      'a_x0041_é',
      '~~旧~~新',
    ]);
  });

  test('a merge is repeated on its rows, once even if merges overlap, and covers the values under it', async () => {
    const cells = [labels(1, ['区分', '1']), labels(2, ['under', '2']), merges('A1:A1', 'A1:A2')];
    expect(await valuesOf({ cells })).toEqual(['区分 | 1', '区分 | 2']);
  });

  test('a filter or a table declares its header', async () => {
    const cells = [number('A1', 2023), number('B1', 2024), number('A2', 1), number('B2', 2)];
    const name = record(0x18, u16(0x21), u8(0, 1), u16(11, 0, 1), u32(0), u8(0, 0x0d, 0x3b), u16(0), area('A1:B2'));
    const table = record(
      0x872,
      u16(0x872, 0),
      area('A1:B2'),
      Buffer.alloc(7),
      u16(1),
      Buffer.alloc(6),
      area('A1:B2'),
      u32(0, 1, 1),
    );
    const outlineOf = async (globals, ...more) => (await read({ globals, cells: [cells, more] })).outline;
    expect(await outlineOf([name])).toEqual(['S 1-3']);
    expect(await outlineOf([name], record(0x9d, u16(2)))).toEqual(['S 1-3', 'table 2-3']);
    expect(await outlineOf([], table)).toEqual(['S 1-3', 'table 2-3']);
  });

  test("a chart's bars have the colour of the palette, or the true one that later versions keep beside it", async () => {
    const extension = (index, kind, value) =>
      record(0x87d, Buffer.alloc(14), u16(index, 0, 1, 4, 20, kind, 0), value, u32(0, 0));
    const extended = xf({ fill: 10, extended: true });
    const styles = [font({ bold: true }), xf({ font: 1 }), xf({ fill: 8 }), extended, extended];
    const colours = [
      record(0x92, u16(1), u8(0, 160, 0, 0)),
      extension(3, 2, u8(255, 255, 0, 0)),
      extension(4, 3, u32(4)),
    ];
    const cells = [
      labels(1, ['工程', '4月', '5月', '6月', '7月'], 1),
      label('A2', '設計'),
      record(0xbe, u16(1, 1, 2, 3, 4, 3)),
    ];
    const barsWith = async (...theme) => (await valuesOf({ globals: [styles, colours, theme], cells }))[1];
    const theme = (version, ...zip) => record(0x896, Buffer.alloc(12), u32(version), zip);
    const scheme =
      '<theme><themeElements><clrScheme><accent1><srgbClr val="FF8800"/></accent1></clrScheme></themeElements></theme>';
    expect(await barsWith()).toBe('設計 | ■green | ■yellow | ■red');
    expect(await barsWith(theme(124_226))).toBe('設計 | ■green | ■yellow | ■blue');
    expect(await barsWith(theme(0, zipSync({ 'theme/theme/theme1.xml': Buffer.from(scheme) })))).toMatch(/■orange$/);
  });

  test("a fill in the window's own colour emphasises nothing", async () => {
    const cells = [number('A2', 1), number('B2', 2), label('A1', 'a', 1), number('B1', 2024, 1)];
    const outlineOf = async (fill) => (await read({ globals: [xf({ fill })], cells })).outline;
    expect(await outlineOf(13)).toEqual(['S 1-3', 'table 2-3']);
    expect(await outlineOf(65)).toEqual(['S 1-3']);
  });
});

describe('what is hidden', () => {
  test('sheets, rows, columns and values are left out, and so are the cells of a chart', async () => {
    const secret = [label('A1', 'private')];
    const { lines, leftOut } = await read({
      globals: [format(164, ';;;'), xf({ format: 164 })],
      cells: [
        [column(1, { hidden: true }), column(2, { width: 0 }), row(2, { hidden: true }), row(3, { twips: 0 })],
        [labels(1, ['shown', 'private', 'private']), label('A2', 'private'), label('A3', 'private')],
        [label('A4', 'private', 1), number('D4', 7, 1), bof(0x20), label('A5', 'private'), EOF, label('A6', 'last')],
      ],
      others: [
        { name: 'Hidden', state: 1, cells: secret },
        { name: 'Very', state: 2, cells: secret },
        { name: 'Macro', kind: 1, cells: secret },
        { name: 'Graph', kind: 2, cells: secret },
      ],
    });
    expect(lines).toEqual(['S', 'A1 | shown', 'A6 | last', 'Graph']);
    expect(leftOut).toEqual(['4: 1 chart']);
  });

  test('a default size of zero hides what has no size of its own', async () => {
    const sizes = [record(0x225, u16(2, 300)), record(0x99, u16(0)), row(1), column(0)];
    const cells = [sizes, labels(1, ['shown', 'private']), label('A2', 'private')];
    expect(await linesOf({ cells })).toEqual(['A1 | shown']);
  });

  test('a shape is left out with its group or its rows, and when it has no size', async () => {
    const hidden = { 959: 0x20002 };
    const shapes = drawing([
      { id: 1, cells: 'A1:C3', text: 'shown', properties: { 959: 0x20000 } },
      { id: 2, cells: 'A1:C3', text: 'private', properties: hidden },
      { id: 3, cells: 'A1:C3', properties: hidden, members: [{ id: 4, box: [0, 0, 9, 9], text: 'private' }] },
      { id: 5, cells: 'A5:C6', text: 'private' },
      { id: 6, cells: 'A2:C2', text: 'private' },
      { id: 7, cells: 'A1:C3', text: 'private', flags: 8 },
      { id: 8, cells: 'A1:C3', text: 'private', kind: 11, properties: hidden },
    ]);
    expect(await linesOf({ cells: [row(5, { hidden: true }), shapes] })).toEqual(['A1 | shown']);
  });

  test('notes are counted, or else served without their author, unless their cell is hidden', async () => {
    const boxes = drawing([
      { id: 1, kind: 25, cells: 'C1:E4', text: '山田:\n税抜き', runs: [0, 1, 3, 0] },
      { id: 2, kind: 25, cells: 'C1:E4', text: 'private' },
    ]);
    const notes = [note('A1', 1, 'Author'), note('A2', 2, 'Author')];
    const parts = {
      globals: [font({ bold: true })],
      cells: [row(2, { hidden: true }), label('A1', '単価'), boxes, notes],
    };
    expect(await read(parts)).toMatchObject({ lines: ['S', 'A1 | 単価'], leftOut: ['2: 1 comment'] });
    expect(await linesOf(parts, { comments: true })).toEqual(['A1 | 単価', 'A1 | Comment on 単価: 税抜き']);
  });
});

describe('what lies over the cells', () => {
  test('shapes, groups, arrows and callouts are read', async () => {
    const members = [
      { id: 3, box: [0, 0, 100, 50], text: '確認 旧', runs: [0, 0, 3, 1] },
      { id: 4, type: 110, box: [0, 75, 100, 100] },
    ];
    const arrow = (id, cells, properties) => ({ id, type: 32, flags: 0x100, cells, properties });
    const shapes = [
      { id: 1, cells: 'A1:B3', text: '入力' },
      { id: 2, cells: 'E1:F9', members },
      arrow(5, 'B2:E2', { 465: 1 }),
      arrow(6, 'B3:E8', { 464: 1, 462: 6 }),
      { id: 7, type: 61, cells: 'C12:D13', text: '必須', properties: { 327: -32_400, 328: 54_000 } },
    ];
    const cells = drawing(shapes, [
      [1, 3, 5],
      [1, 4, 6],
    ]);
    expect(await linesOf({ globals: [font({ struck: true })], cells })).toEqual([
      'A1 | 入力',
      'A1 | 入力 → 確認 ~~旧~~',
      'E1 | 確認 ~~旧~~',
      'E7 | (flowChartDecision at E7) → 入力 (dashed)',
      'A14 | Callout: 必須',
    ]);
  });

  test('check boxes are in their rows, also those of a group', async () => {
    const box = (id, text, state, place) => ({ id, kind: 11, text, data: u16(0x12, 8, state, 0, 0, 0), ...place });
    const members = [box(3, '月次', 0, { box: [0, 0, 50, 100] }), box(4, '年次', 2, { box: [50, 0, 100, 100] })];
    const cells = [
      label('A2', '周期'),
      drawing([box(1, '週次', 1, { cells: 'B2:C3' }), { id: 2, cells: 'C2:E3', members }]),
    ];
    expect(await valuesOf({ cells })).toEqual(['周期 | ☑週次 ☐月次 ☐年次 (greyed)']);
  });

  test('an object that the drawing does not place is counted', async () => {
    const cells = [record(0x5d, u16(0x15, 18, 6, 1, 0), Buffer.alloc(16))];
    expect((await read({ cells })).leftOut).toEqual(['1: 1 embedded object']);
  });

  test('what has no text is counted, but not the arrows of a filter', async () => {
    const objects = [
      { kind: 8 },
      { kind: 5 },
      { kind: 8, data: u16(8, 2, 0, 9, 2, 0) },
      { kind: 8, data: u16(8, 2, 0x30, 9, 2, 0) },
      { kind: 20 },
      { kind: 20, objectFlags: 0x100 },
      { type: 13 },
    ];
    const { leftOut } = await read({
      cells: drawing(objects.map((each, at) => ({ id: at + 1, cells: 'A1:B2', ...each }))),
    });
    expect(leftOut.sort()).toEqual([
      '1: 1 chart',
      '1: 1 embedded object',
      '1: 1 loose arrow',
      '1: 1 picture',
      '1: 2 form control',
    ]);
  });
});

describe('the container', () => {
  const stream = (text) => workbookStream({ cells: [label('A1', text)] });

  test("an embedded workbook's stream is not taken for the file's own", async () => {
    const file = compoundFile({ WORKBOOK: stream('own'), 'MBD00000001/Workbook': stream('embedded') });
    expect((await readExcelFile(file, DEFAULT_LIMITS)).text).toBe('S\nA1 | own\n');
  });

  test('a file of more than 7 MB lists its sectors in several places', async () => {
    const file = compoundFile({ Pad: Buffer.alloc(8 << 20), Workbook: join(stream('far'), Buffer.alloc(5000)) });
    expect((await readExcelFile(file, DEFAULT_LIMITS)).text).toBe('S\nA1 | far\n');
  });
});

describe('a file that cannot be read', () => {
  const whole = workbookStream({ cells: [label('A1', 'a')] });
  const looping = data('workbook.xls');
  const directory = looping.readUInt32LE(48);
  looping.writeUInt32LE(directory, 512 * (looping.readUInt32LE(76) + 1) + 4 * directory);

  test.each([
    ['a password', 'encrypted', /password/, xls({ globals: [record(0x2f, u16(1))] })],
    ['an encrypted .xlsx', 'encrypted', /password/, compoundFile({ EncryptedPackage: whole })],
    ['rights management', 'encrypted', /rights/, compoundFile({ '\tDRMContent': whole, Workbook: whole })],
    ['Excel 95', 'old-format', /Excel 95 or earlier/, compoundFile({ Book: join(bof(5, 0x500), EOF) })],
    ['Excel 4', 'old-format', /Excel 95 or earlier/, join(record(0x409, u16(0, 0x10, 0)), EOF)],
    ['HTML', 'corrupt', /a web page/, Buffer.from('\ufeff\r\n<TABLE><tr><td>a</td></tr></TABLE>')],
    ['HTML in UTF-16', 'corrupt', /a web page/, wide('\ufeff<html><body>')],
    [
      'XML',
      'corrupt',
      /XML Spreadsheet/,
      Buffer.from('<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">'),
    ],
    ['text with tabs', 'corrupt', /text with tabs/, Buffer.from('品名\t単価\r\n')],
    ['a Word file', 'corrupt', /damaged/, compoundFile({ WordDocument: whole })],
    ['nothing', 'corrupt', /damaged/, Buffer.alloc(0)],
    ['half a file', 'corrupt', /damaged/, data('workbook.xls').subarray(0, 5000)],
    ['a sheet with no end', 'corrupt', /damaged/, compoundFile({ Workbook: whole.subarray(0, -4) })],
    ['sectors in a loop', 'corrupt', /damaged/, looping],
  ])('%s is %s', async (_, problem, advice, bytes) => {
    // As the worker reports an error. It is not used here, since it starts anew after each corrupt file.
    const extraction = await readExcelFile(bytes, DEFAULT_LIMITS).catch((error) => error.reason ?? CORRUPT);
    expect(extraction).toEqual({ kind: 'unreadable', problem, advice: expect.stringMatching(advice) });
  });

  test('one long string in many cells is too costly', async () => {
    const globals = [record(0xfc, u32(1, 1), string('a'.repeat(4000)))];
    const cells = Array.from({ length: 30 }, (_, at) => cell(0xfd, `A${at + 1}`, 0, u32(0)));
    const reading = readExcelFile(xls({ globals, cells }), { ...DEFAULT_LIMITS, textCharacters: 100_000 });
    await expect(reading).rejects.toThrow('holds more than 100,000 characters');
  });

  test('damage anywhere ends in an error or in well-formed text', async () => {
    const original = data('workbook.xls');
    const damage = fc.array(fc.tuple(fc.nat(original.length - 1), fc.nat(255)), { minLength: 1, maxLength: 8 });
    const property = fc.asyncProperty(damage, async (changes) => {
      const bytes = Buffer.from(original);
      for (const [at, value] of changes) bytes[at] = value;
      const text = await readExcelFile(bytes, DEFAULT_LIMITS).catch(() => undefined);
      if (text) checked(text);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

test('an .xls is searched, masked and compared like any workbook', async () => {
  const version = (rate) =>
    xls({ cells: [labels(1, ['パスワード', 'Zq8-example-only']), labels(3, ['消費税率', rate])] });
  const box = sandbox({ 'p/spec.xls': version('8%') });
  box.commit('p').git('p', 'tag', 'v1');
  box.write({ 'p/spec.xls': version('10%') }).commit('p');
  const server = await box
    .config({ p: { root: 'p', history: 'all' } })
    .build()
    .connect();
  expect(await server.search('消費税率')).toContain('A3:B3 | 消費税率 | 10%');
  expect(await server.read('p/spec.xls')).toContain('パスワード | [MASKED]');
  const diff = await server.read('p@v1../spec.xls');
  expect(diff).toMatch(/-A3:B3 \| 消費税率 \| 8%\n.*\+A3:B3 \| 消費税率 \| 10%/);
  expect(diff).not.toContain('Zq8');
  expect(await server.search('| 8%', { mode: 'exact', path: 'p@changes/spec.xls' })).toContain('消費税率 | 8%');
});
