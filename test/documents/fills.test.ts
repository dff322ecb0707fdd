import { describe, expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/gate/documents/extraction.ts';
import { readSlides } from '../../src/gate/documents/read-slides.ts';
import { readWord } from '../../src/gate/documents/word/read-word.ts';
import { readWorkbook } from '../../src/gate/documents/workbook/read-workbook.ts';
import { CELL_STYLES, docx, graphic, grid, merges, pptx, xlsx } from './build-files.ts';
import { checked } from './extracting.ts';

/** In a row, `1#` is an empty blue cell, `2#` a yellow one and `4#` a white one. */
const read = (rows, rest = {}) =>
  checked(readWorkbook(xlsx({ styles: CELL_STYLES, rows: grid(...rows), ...rest }), DEFAULT_LIMITS));
const lines = (rows, rest) => read(rows, rest).lines.slice(1);
const MONTHS = '工程,4月,5月,6月';
const filled = (row, style = 1) => row.replace(/^|,/g, `$&${style}#`);

describe('a filled cell of a sheet has a mark under its heading', () => {
  test.each([MONTHS, filled(MONTHS), filled(MONTHS, 2)])('in a Gantt chart under %s', (header) => {
    const { lines, outline } = read([header, '設計,1#', '製造,,1#,1#', '管理,1#,1#,1#']);
    expect(lines.slice(2)).toEqual([
      'A2:B2 | 設計 | ■blue',
      'A3:D3 | 製造 |  | ■blue | ■blue',
      'A4:D4 | 管理 | ■blue | ■blue | ■blue',
    ]);
    expect(outline).toContain('table 2-5');
  });

  test('with a row of only fills under a merged label, and a legend', () => {
    const rows = [MONTHS, '設計,1#,1#', ',,2#,2#', '製造,,,1#', '', '', ',1#,予定,,2#,実績'];
    expect(lines(rows, { after: merges('A2:A3') }).slice(1)).toEqual([
      'A2:C2 | 設計 | ■blue | ■blue',
      'A3:D3 | 設計 |  | ■yellow | ■yellow',
      'A4:D4 | 製造 |  |  | ■blue',
      'B7:F7 | ■blue | 予定 | ■yellow | 実績',
    ]);
  });

  test("under days in a second tier, beside each task's own dates", () => {
    const rows = ['task,from,to,days,Apr,,May', ',,,,29,30,1,2', 'plan,4/29,4/30,2,1#,1#', 'make,5/2,5/2,1,,,,1#'];
    expect(lines(rows).slice(-3)).toEqual([
      'A2:H2 | task | from | to | days | 29 | 30 | 1 | 2',
      'A3:F3 | plan | 4/29 | 4/30 | 2 | ■blue | ■blue',
      'A4:H4 | make | 5/2 | 5/2 | 1 |  |  |  | ■blue',
    ]);
  });

  test('under months that have a row to themselves, or right under a title', () => {
    const chart = ['工程,29,30,1,2', '設計,,1#,1#'];
    expect(lines([',4月,,5月', ...chart]).slice(-2)).toEqual([
      'A2:E2 | 工程 | 29 | 30 | 1 | 2',
      'A3:D3 | 設計 |  | ■blue | ■blue',
    ]);
    const { lines: titled, outline } = read(['案件,請求,担当,佐藤', ...chart, '製造,,,,1#']);
    expect(titled.slice(3)).toEqual(['A3:D3 | 設計 |  | ■blue | ■blue', 'A4:E4 | 製造 |  |  |  | ■blue']);
    expect(outline).toEqual(['S 1-5', 'table 3-5']);
  });

  test('where a month spans several columns', () => {
    expect(lines(['工程,4月,,5月,,6月', '設計,,1#,1#', '製造,,,,,1#,1#'])).toEqual([
      'A1:F1 | 工程 | 4月 | 4月 | 5月 | 5月 | 6月',
      'A2:D2 | 設計 |  | ■blue | ■blue',
      'A3:F3 | 製造 |  |  |  |  | ■blue',
    ]);
  });

  test('in a bar that has a label or is merged, but not in a hidden row or column', () => {
    const rows = grid(`${MONTHS},7月`, '設計,1#佐藤,1#', '製造,,1#', '隠し,1#', '試験,,,,1#');
    const before = '<cols><col min="5" max="5" hidden="1"/></cols>';
    const hidden = rows.replace(/<row>(?=<c[^>]*><is><t>隠し)/, '<row hidden="1">');
    expect(lines([], { rows: hidden, before, after: merges('C3:D3') }).slice(1)).toEqual([
      'A2:C2 | 設計 | 佐藤 | ■blue',
      'A3:D3 | 製造 |  | ■blue | ■blue',
      'A5 | 試験',
    ]);
  });

  test('in a matrix, also in a column that is filled throughout', () => {
    expect(lines(['機能,管理者,一般', '参照,1#,1#', '更新,1#', '削除,1#']).slice(1)).toEqual([
      'A2:C2 | 参照 | ■blue | ■blue',
      'A3:B3 | 更新 | ■blue',
      'A4:B4 | 削除 | ■blue',
    ]);
  });

  test('under a single heading', () => {
    expect(lines(['task,done', 'a,1#', 'b']).slice(1)).toEqual(['A2:B2 | a | ■blue', 'A3 | b']);
  });

  test('named by its colour, however the file states it', () => {
    const colours = ['indexed="10"', 'theme="0" tint="-0.25"', 'theme="9"', 'rgb="FF0000FF"', 'theme="4" tint="0.8"'];
    const fills = colours.map(
      (colour) => `<fill><patternFill patternType="solid"><fgColor ${colour}/></patternFill></fill>`,
    );
    const formats = [0, 1, 2, 3, 4, 5, 6].map((id) => `<xf fillId="${id}"/>`);
    const styles = `<fills><fill/>${fills.join('')}<fill><patternFill patternType="lightUp"/></fill></fills><cellXfs>${formats.join('')}</cellXfs>`;
    expect(lines(['task,1,2,3,4,5,6', 'a,1#,2#,3#,4#,5#,6#'], { styles })[1]).toBe(
      'A2:G2 | a | ■red | ■grey | ■green | ■blue | ■blue2 | ■hatched',
    );
  });
});

test.each([
  ['a white background', [MONTHS, '設計,4#,4#', '製造,,4#']],
  ['a coloured background', [MONTHS, '設計,,,', ',,,', '製造,,,'].map((row) => filled(row, 2))],
  ['banded rows', [filled(MONTHS), '2#設計,2#,2#,2#', '製造,1,2,3', '2#,2#,2#,2#', '試験,1,2,3']],
  ['bands beside a column of labels', [filled('No,名前,型,備考'), '1#1,2#id,2#int,2#', '1#2,x,y', '1#3,2#,2#,2#']],
  ["a header's band and margins", ['2#,1#id,1#name,1#,2#', '2#,a,b,,2#', '2#,c,,,2#', '2#,2#,2#,2#,2#']],
  ['a column to fill in', [filled('項目,値,備考'), 'host,2#,x', 'port,2#', 'name,2#']],
  ['weekends', ['task,Fri,Sat,Sun,Mon', 'a,1,2#,2#,3', 'b,2,2#,2#', 'c,,2#,2#,1']],
  ['a group that goes on below its name', [filled('区分,項目,型'), '2#入力,id,int', '2#,name,text', '出力,x,y']],
  ['a form', ['1#PJ名,販売,1#作成,A', '1#機能,請求,1#,']],
  ["the cell between a password's label and its value", ['項目,開発,本番', 'パスワード,1#,sakura99', 'ホスト,a,b']],
])('there is no mark for %s', (_, rows) => {
  const text = lines(rows).join('\n');
  expect(text).toContain(' | ');
  expect(text).not.toContain('■');
});

describe('a shaded cell has a mark', () => {
  const ROWS = [filled(MONTHS), '設計,1#,4#,', '製造,,1#,1#', '2#備考,2#,2#,2#'];
  const SHOWN = ['工程 | 4月 | 5月 | 6月', '設計 | ■blue', '製造 |  | ■blue | ■blue', '備考'];
  const table = (prefix, cell) => {
    const cells = (row) => row.split(',').map((written) => cell(...written.split('#').reverse()));
    return `<${prefix}:tbl>${ROWS.map((row) => `<${prefix}:tr>${cells(row).join('')}</${prefix}:tr>`).join('')}</${prefix}:tbl>`;
  };

  test('in Word', () => {
    const colours = { 0: 'auto', 1: '4472C4', 2: 'FFFF00', 4: 'FFFFFF' };
    const cell = (text, style = 0) =>
      `<w:tc><w:tcPr><w:shd w:val="clear" w:fill="${colours[style]}"/></w:tcPr><w:p><w:r><w:t>${text}</w:t></w:r></w:p></w:tc>`;
    expect(checked(readWord(docx(table('w', cell)), DEFAULT_LIMITS)).lines).toEqual(SHOWN);
  });

  test('in PowerPoint', () => {
    const colours = { 1: 'schemeClr val="accent1"', 2: 'srgbClr val="FFFF00"', 4: 'schemeClr val="bg1"' };
    const cell = (text, style) =>
      `<a:tc><a:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></a:txBody><a:tcPr>${style ? `<a:solidFill><a:${colours[style]}/></a:solidFill>` : ''}</a:tcPr></a:tc>`;
    const file = pptx(`<p:graphicFrame>${graphic(table('a', cell))}</p:graphicFrame>`);
    expect(checked(readSlides(file, DEFAULT_LIMITS)).lines.slice(1)).toEqual(SHOWN);
  });
});
