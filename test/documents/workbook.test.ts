import { describe, expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/gate/documents/extraction.ts';
import { readWorkbook } from '../../src/gate/documents/workbook/read-workbook.ts';
import { anchored, grid, merges, shape, CELL_STYLES as styles, xlsx } from './build-files.ts';
import { checked } from './extracting.ts';

function read(parts) {
  const { lines, outline } = checked(readWorkbook(xlsx(parts), DEFAULT_LIMITS));
  return { lines: lines.slice(1), tables: outline.slice(1) };
}

describe('values', () => {
  test('a cell with no address follows the empty cell before it', () => {
    const rows = '<row><c r="B1"/><c r="E1"/><c/><c><v>1</v></c><c r="H1"/><c r="J1"><v>2</v></c></row>';
    expect(read({ rows }).lines).toEqual(['G1:J1 | 1 | 2']);
  });

  test('furigana is left out, and escaped characters are restored', () => {
    const strings = '<si><t>請求書_x000D_\n番号_x005F_x0041_</t><rPh sb="0" eb="3"><t>セイキュウショ</t></rPh></si>';
    expect(read({ strings, rows: '<row r="3"><c r="AB3" t="s"><v>0</v></c></row>' }).lines).toEqual([
      'AB3 | 請求書 番号_x0041_',
    ]);
  });

  test("a run without a font of its own takes the cell's strike-through", () => {
    const strings = '<si><r><t>old</t></r><r><rPr><strike/></rPr><t>er </t></r><r><rPr/><t>new</t></r></si>';
    expect(read({ strings, styles, rows: '<row><c s="3" t="s"><v>0</v></c></row>' }).lines).toEqual([
      'A1 | ~~older~~ new',
    ]);
  });

  test('raised and lowered text is marked, and symbol fonts are read as they look', () => {
    const run = (text, font = '') => `<r><rPr>${font}</rPr><t>${text}</t></r>`;
    const [up, down] = ['superscript', 'subscript'].map((place) => `<vertAlign val="${place}"/>`);
    const items = [
      run('2') + run('3', up) + run('1', `<b/>${up}`) + run('-1'),
      run('H') + run('2', down) + run('O, 2') + run('n+1', up),
      run('1') + run('st', up) + run(' 料金') + run('※1', up),
      run('small print', up),
      run('£', '<rFont val="Symbol"/>') + run('5'),
    ];
    const cells = items.map((item) => `<c t="inlineStr"><is>${item}</is></c>`).join('');
    expect(read({ styles, rows: `<row>${cells}</row><row/>${grid('5#ü,5#þ¨')}` }).lines).toEqual([
      'A1:E1 | 2^31-1 | H_(2)O, 2^(n+1) | 1st 料金※1 | small print | ≤5',
      'A3:B3 | ✓ | ☑☐',
    ]);
  });

  test('booleans, errors, text results and formulas that were never calculated', () => {
    const cells = '<c t="b"><v>1</v></c><c t="e"><v>#N/A</v></c><c t="str"><f>X()</f><v>ok</v></c>';
    const rows = `<row>${cells}<c t="str"><f>""</f><v/></c><c><f>SUM(A1:A2)</f><v/></c></row>`;
    expect(read({ rows }).lines).toEqual(['A1:E1 | TRUE | #N/A | ok | =SUM(A1:A2)']);
  });

  function shown(format, value, { settings = '', type = 'n' } = {}) {
    const code = `<numFmts><numFmt numFmtId="176" formatCode="${String(format).replaceAll('"', '&quot;')}"/></numFmts>`;
    const styles = `${code}<cellXfs><xf numFmtId="${typeof format === 'number' ? format : 176}"/></cellXfs>`;
    return read({ styles, settings, rows: `<row><c t="${type}"><v>${value}</v></c></row>` }).lines[0]?.slice(5);
  }

  test.each([
    [0, 0.30000000000000004, '0.3'],
    [0, 4901234567894, '4901234567894'],
    [14, 45407, '2024/4/25'],
    [31, 45407, '2024年4月25日'],
    [32, 0.75, '18時00分'],
    [38, 1234567, '1,234,567'],
    [55, 45407, '2024年4月'],
    [56, 45407, '4月25日'],
    [57, 43585, 'H31.4.30'],
    [58, 43586, '令和1年5月1日'],
    ['[$-ja-JP-x-gannen]ggge"年"m"月"d"日";@', 43586, '令和元年5月1日'],
    ['[$-411]ggee"年"', 32515, '昭64年'],
    ['m/d\\(aaa\\)', 45407, '4/25(木)'],
    ['[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy', 45407, '2024/4/25'],
    ['"¥"#,##0;[Red]"¥"\\-#,##0', -1200, '¥-1,200'],
    ['G/標準', 12, '12'],
    [';;;', 12, undefined],
  ])('format %s shows %d as %s', (format, value, expected) => {
    expect(shown(format, value)).toBe(expected);
  });

  test.each([
    ['#,##0;[Red]#,##0', -1200, '-1,200'],
    ['#,##0;#,##0', -1200, '-1,200'],
    ['#,##0;[赤]#,##0', -1200, '-1,200'],
    ['#,##0_);[色10]#,##0_)', -1200, '-1,200'],
    ['#,##0;[Color 3]#,##0', -1200, '-1,200'],
    ['G/標準;[赤]G/標準', -1.5, '-1.5'],
    ['0.0%;[Red]0.0%', -0.125, '-12.5%'],
    ['[$¥-411]#,##0;[Red][$¥-411]#,##0', -1200, '-¥1,200'],
    ['[Red][&lt;0]0.0;0.0', -3, '-3.0'],
    ['[>=1000]0,"K";[&lt;=-1000][Red]0,"K";0', -2000, '-2K'],
    ['[>100]0;[Red]0', -3, '-3'],
    ['+0;0', -3, '-3'],
    ['0"(1台)";[Red]0"(1台)"', -3, '-3(1台)'],
    ['0.0E+00;[Red]0.0E+00', -0.001, '-1.0E-03'],
    [6, -1200, '-1,200'],
    [38, -1200, '-1,200'],
    [40, -1200, '-1,200.00'],
    ['#,##0;"▲"#,##0', -1200, '▲1,200'],
    ['#,##0;[赤]"△ "#,##0', -1200, '△ 1,200'],
    ['"△"0;"▲"0', -3, '▲3'],
    ['#,##0_);[Red]\\(#,##0\\)', -1200, '(1,200)'],
    ['0;0-', -3, '3-'],
    ['0"増";0"減"', -3, '3減'],
    ['0;[Red]0', -0.2, '0'],
    ['0;"1未満"', -3, '1未満'],
    ['0;;0', -3, undefined],
  ])('a negative number has one sign: %s shows %d as %s', (format, value, expected) => {
    expect(shown(format, value)).toBe(expected);
  });

  test('numbers on two lines of a cell stay apart', () => {
    expect(read({ rows: grid('10\n2,due\ndate') }).lines).toEqual(['A1:B1 | 10 ¶ 2 | due date']);
  });

  test("so do a text box's paragraphs", () => {
    const text = ['Max 10', '2 retries'].join('</a:t></a:r></a:p><a:p><a:r><a:t>');
    expect(read({ drawing: anchored('B2:C3', shape('xdr', text)) }).lines).toEqual(['B2 | Max 10 ¶ 2 retries']);
  });

  test('a format that shows nothing hides text too', () => {
    expect(shown(';;;', 'secret', { type: 'str' })).toBeUndefined();
  });

  test('the 1904 date system moves dates, but not durations or amounts', () => {
    const settings = '<workbookPr date1904="1"/>';
    expect(shown(14, 43945, { settings })).toBe('2024/4/25');
    expect(shown(46, 1.5, { settings })).toBe('36:00:00');
    expect(shown(3, 43945, { settings })).toBe('43,945');
  });

  test('an ISO date is shown in its format', () => {
    expect(shown(31, '2024-04-25T00:00:00', { type: 'd' })).toBe('2024年4月25日');
  });
});

describe('what a person cannot see', () => {
  test('columns of no width, and values under a merge', () => {
    const before = '<cols><col min="3" max="3" width="0"/></cols>';
    const after = '<mergeCells><mergeCell ref="A1:B1048576"/></mergeCells>';
    expect(read({ before, after, rows: grid('a,covered,narrow,b', 'covered') }).lines).toEqual(['A1:D1 | a | b']);
  });

  test('a merge that starts in a hidden row still labels the rows that show', () => {
    const rows = grid('group,gone', ',kept').replace('<row>', '<row hidden="1">');
    const after = '<mergeCells><mergeCell ref="A1:A2"/></mergeCells>';
    expect(read({ rows, after }).lines).toEqual(['A2:B2 | group | kept']);
  });

  test('hidden shapes, shapes in hidden rows, and the copy of a shape for older programs', () => {
    const corner = (name, row) => `<xdr:${name}><xdr:col>1</xdr:col><xdr:row>${row}</xdr:row></xdr:${name}>`;
    const at = (row, content) =>
      `<xdr:twoCellAnchor>${corner('from', row)}${corner('to', row + 1)}${content}</xdr:twoCellAnchor>`;
    const drawing = [
      at(0, shape('xdr', 'collapsed')),
      at(5, `<xdr:grpSp>${shape('xdr', 'grouped')}${shape('xdr', 'no', { attributes: 'hidden="1"' })}</xdr:grpSp>`),
      `<mc:AlternateContent><mc:Choice>${at(2, shape('xdr', 'new'))}</mc:Choice>`,
      `<mc:Fallback>${at(2, shape('xdr', 'old'))}</mc:Fallback></mc:AlternateContent>`,
    ].join('');
    expect(read({ drawing, rows: '<row hidden="1"/>' }).lines).toEqual(['B3 | new', 'B6 | grouped']);
  });
});

describe('tables', () => {
  test.each([
    ['plain labels under a title', ['Title,,2024', 'id,name,type', 'a,b,c', 'd,,f'], ['table 3-5']],
    ['a white fill is no emphasis', ['4#id,4#name', '4#a,4#b', '4#c,4#d', '4#e,4#f'], ['table 2-5']],
    ['a form is no table', ['1#system,billing', '1#screen,list'], []],
    ['conditions are no table', ['start,≦,today', 'end,≧,today'], []],
    ['nor are labels that have their values', ['作成者：A,更新者：B', '作成日：4/1,更新日：5/1'], []],
    ['a form right above a table', ['1#system,billing', '1#id,1#name', 'a,b'], ['table 3-4']],
    ['a header in two tiers', ['1#item,,1#size', '1#id,1#name,1#min,1#max', 'a,b,c,d'], ['table 3-4']],
    ['a highlighted row', ['1#id,1#name', 'a,b', '2#c,2#d', 'e,f'], ['table 2-5']],
    ['one blank row inside', ['1#id,1#name', 'a,b', '', 'c,d', '', '', 'e,f'], ['table 2-4']],
    ['two that touch', ['1#id,1#name', 'a,b', 'Next', '1#code,1#text', 'c,d'], ['table 2-3', 'table 5-6']],
  ])('%s', (_, rows, tables) => {
    expect(read({ styles, rows: grid(...rows) }).tables).toEqual(tables);
  });

  test('a filter range names its header, and empty cells keep their places', () => {
    const rows = grid('made,by,hand', 'id,name,type', '', '', ',,c');
    const { lines, tables } = read({ rows, after: '<autoFilter ref="A2:C5"/>' });
    expect(tables).toEqual(['table 3-4']);
    expect(lines.at(-1)).toBe('A5:C5 |  |  | c');
  });
});

describe('each value stands under its own heading', () => {
  const table = (rows, ...ranges) => {
    const { lines, tables } = read({ styles, rows: grid(...rows), after: merges(...ranges) });
    return lines.slice(Number(/\d+/.exec(tables[0])[0]) - 2);
  };

  test('in two tiers, only partly merged', () => {
    expect(table(['1#No,1#対象,1#操作,,1#備考', ',,1#C,1#R', '1,倉庫,-,○,参照のみ'], 'A1:A2', 'C1:D1')).toEqual([
      'A2:E2 | No | 対象 | C | R | 備考',
      'A3:E3 | 1 | 倉庫 | - | ○ | 参照のみ',
    ]);
  });

  test('in plain tiers whose lower names repeat', () => {
    expect(table(['id,width,,height', ',min,max,min,max', 'a,1,2,3,4'], 'A1:A2', 'B1:C1', 'D1:E1')[0]).toBe(
      'A2:E2 | id | width min | width max | height min | height max',
    );
  });

  test.each([
    [
      ['1#No,1#操作,,,1#備考', ',1#C,1#R,1#U', '1,-,○,-,x'],
      ['B1 | 操作 > C … U', 'A2:E2 | No | C | R | U | 備考'],
    ],
    [['1#No,1#INDEX,,,1#備考', ',1#a,1#a,1#a', '1,-,○,-,x'], ['A2:E2 | No | INDEX a | INDEX a | INDEX a | 備考']],
  ])('and an upper tier says only what the last does not: %s', (rows, header) => {
    const { lines } = read({ styles, rows: grid(...rows), after: merges('A1:A2', 'B1:D1', 'E1:E2') });
    expect(lines.slice(0, -1)).toEqual(header);
  });

  test('in a form, where a value is blank', () => {
    const { lines } = read({ styles, rows: grid('1#承認者,,,1#作成者,A'), after: merges('A1:B1') });
    expect(lines).toEqual(['A1:E1 | 承認者 |  | 作成者 | A']);
  });

  test('a merged item is no tier', () => {
    expect(table(['1#id,1#name,,1#type', 'a,b,c,d', ',e,f,g'], 'B1:C1', 'A2:A3')[0]).toBe(
      'A1:D1 | id | name |  | type',
    );
  });

  test('when a row has a cell to the left of the header, or two under one heading', () => {
    expect(table([',1#name,,1#type', ',a,,int', 'new,b,c,text'])).toEqual([
      'A1:D1 |  | name |  | type',
      'A2:D2 |  | a |  | int',
      'A3:D3 | new | b | c | text',
    ]);
  });
});

describe('numbered headings', () => {
  const outline = (...rows) => read({ styles, rows: grid(...rows) }).tables;

  test('nest, in any of the usual forms, and end a table', () => {
    const rows = ['第１章 概要', '1.1. 目的', ',,1#a,1#b', ',,c,d', '１．２　範囲', ',text', '1.3,用語', ',text'];
    expect(outline(...rows)).toEqual([
      '第１章 概要 2-9',
      '1.1. 目的 3-5',
      'table 4-5',
      '１．２　範囲 6-7',
      '1.3 用語 8-9',
    ]);
  });

  test.each([
    ['a table of contents', ['1. 概要', ',1.1. 目的', '2. 仕様', '', '以上']],
    ['versions, quantities and sentences', ['1.0版', 'x', '3 times', 'x', '1. 保存する。', 'x']],
  ])('%s has none', (_, rows) => {
    expect(outline(...rows)).toEqual([]);
  });

  test('steps within a section are not sections', () => {
    expect(outline('2.1. 手順', ',1. 開く', ',,text', ',2. 閉じる', ',,text')).toEqual(['2.1. 手順 2-6']);
  });
});

describe('a title block', () => {
  const block = (date, system = '請求') => ['1#PJ名,販売,1#作成,2024/4/1', `1#システム,${system},1#変更,${date}`, ''];
  const sheets = (first, others) => {
    const rest = Object.fromEntries(Object.entries(others).map(([name, rows]) => [name, grid(...rows)]));
    return checked(readWorkbook(xlsx({ styles, rows: grid(...first), others: rest }), DEFAULT_LIMITS));
  };

  test('is shown once, and after that only where it differs', () => {
    const { lines, leftOut } = sheets([...block('5/1'), 'a'], {
      Same: [...block('5/1'), 'b'],
      Changed: [...block('6/1'), 'c'],
      Emptied: [...block('5/1', ''), 'd'],
    });
    expect(lines.slice(4).join('/')).toBe(
      'Same/A4 | b/Changed/C2:D2 | 変更 | 6/1/A4 | c/Emptied/A2:B2 | システム | (empty)/A4 | d',
    );
    expect(leftOut).toEqual(['5: 1 title block', '7: 1 title block', '10: 1 title block']);
  });

  test.each([
    ["a table's header and like rows", ['1#id,1#name,1#type', 'a,b,c', 'd,e,f']],
    ['a sheet of settings', ['1#host,db', '1#port,5432', '1#user,app']],
  ])('is not %s', (_, rows) => {
    const { lines } = sheets(rows, { T: rows });
    expect(lines.slice(5)).toEqual(lines.slice(1, 4));
  });
});
