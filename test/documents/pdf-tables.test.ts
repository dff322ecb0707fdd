import { expect, test } from 'vitest';
import { draw, pdf } from './build-files.ts';
import { checked, extractorWith } from './extracting.ts';
import { bar, line, table } from './pdf-files.ts';

const extractor = extractorWith();
const extract = async (...pages) => checked(await extractor.extract('a.pdf', pdf(...pages)));
const read = async (...pages) => (await extract(...pages)).lines.filter((text) => !text.startsWith('Page '));
const written = (rows) => rows.map((row) => row.replaceAll('/', '').replace(/,+$/, '').replaceAll(',', ' | '));

const RULED = { across: line, down: line };
const ROLES = ['機能,管理者,担当者,閲覧者', '承認,○,,', '削除,,,', '起票,,○,', ',○,,○', '参照,,,○'];
const STYLES = [
  ['ruled', RULED],
  ['ruled with thin bars', { across: bar, down: bar }],
  ['open at the sides', { ...RULED, openSides: true }],
  ['ruled across only', { across: line }],
  ['unruled', {}],
];

/** Reads pages from one file, which is quicker than a file each. A blank page keeps a table from running on. */
async function expectPages(cases) {
  const { lines } = await extract(...cases.flatMap(([page]) => [page, '']));
  const pages = lines.join('\n').split(/\n?^Page \d+\n?/m);
  expect(pages.filter(Boolean).map((page) => page.split('\n'))).toEqual(cases.map(([, expected]) => expected));
}

test.each(STYLES)('empty cells keep their place in a table that is %s', async (_, style) => {
  const layouts = [0, 0.5, 1].flatMap((align) =>
    [{}, { headerAlign: 0.5 }, { byColumns: true }, { width: 42 }].map((more) => ({ ...style, align, ...more })),
  );
  const turns = ['0 1 -1 0 842 0 cm\n', '0 -1 1 0 -400 800 cm\n', '-1 0 0 -1 595 842 cm\n'];
  const wrapped = [
    '機能,管理者,担当者,備考',
    '請求書をまとめて/発行する,,○,',
    '起票,○,,月末に限って行え/るものとする',
    '参照,,○,',
  ];
  const small = [
    [',管理者,担当者', '承認,○,', '起票,,○'],
    ['機能,管理者,担当者', '起票,,○'],
  ];
  const [before, after] = ['権限は次の表のとおりとする。', '以上'];
  await expectPages([
    ...layouts.map((layout) => [table(ROLES, layout), written(ROLES)]),
    ...turns.map((turn) => [turn + table(ROLES, style), written(ROLES)]),
    ...[false, true].map((middle) => [table(wrapped, { ...style, middle }), written(wrapped)]),
    ...small.map((rows) => [
      draw('H', 50, 800, before) + table(rows, style) + draw('H', 50, 600, after),
      [before, ...written(rows), after],
    ]),
  ]);
});

test('a line may divide only the labels from the rest', async () => {
  const page = table(ROLES, { across: line, onlyHeaderRule: true }) + line(140, 672, 140, 780);
  expect(await read(page)).toEqual(written(ROLES));
});

test('with no lines, a name may wrap or be missing, and a tall row may open a page', async () => {
  const rows = ['機能,管理者,請求担当/の責任者,閲覧者,', '承認,,○,,', '起票,○,,○,月末', '参照,,,,随時'];
  const rest = ['請求書をまとめて/取引先へ送付して/保管する,,,○,', '出力,,○,,'];
  expect(await read(table(rows, { middle: true }), table(rest, { middle: true }))).toEqual(written([...rows, ...rest]));
});

test('a frame keeps the lines of the text in it', async () => {
  const examples = ['Wrong', 'Right'].map(
    (label, at) => draw('L', 55, 740 - at * 20, label) + draw('L', 150, 740 - at * 20, 'x'),
  );
  const frame = `50 700 300 60 re 350 700 90 60 re 50 760 300 20 re 350 760 90 20 re S ${draw('L', 55, 766, 'Rule')}`;
  expect(await read(frame + draw('L', 355, 766, 'Tool') + examples.join(''))).toEqual([
    'Rule | Tool',
    'Wrong | x',
    'Right | x',
  ]);
});

test('check boxes next to a border do not divide their cell', async () => {
  const rows = ['区分,種別,備考', '請求,　週次,', '入金,,月次'];
  expect(await read(`${table(rows, RULED)}142 746 9 9 re S`)).toEqual([
    '区分 | 種別 | 備考',
    '請求 | 週次',
    '入金 |  | 月次',
  ]);
});

test.each(STYLES)('a table that is %s keeps its columns over pages, with or without its header', async (_, style) => {
  const rest = [['出力,,,○', '印刷,,○,'], ['検索,,,○'], [ROLES[0], '複写,,,○', '移動,,○,']];
  const pages = [ROLES, ...rest].map((rows) => table(rows, style));
  const { lines, outline } = await extract(...pages);
  expect(lines.filter((text) => !text.startsWith('Page '))).toEqual(written([...ROLES, ...rest.flat()]));
  expect(outline.filter((section) => section.startsWith('table'))).toEqual(['table 2-7', 'table 14-16']);
});

test('rows with no line between them stay apart', async () => {
  const rows = ROLES.filter((row) => !row.startsWith(','));
  expect(await read(table(rows, { ...RULED, onlyHeaderRule: true }))).toEqual(written(rows));
});

test('a merged cell counts in each of its rows and columns', async () => {
  const text = table(['区分,機能,管理者,担当者', '請求,承認,,○', ',参照,○,']);
  const across = [780, 762, 726].map((y) => line(50, y, 410, y)).join('') + line(140, 744, 410, 744);
  const down = [50, 140, 230, 410].map((x) => line(x, 726, x, 780)).join('') + line(320, 744, 320, 780);
  expect((await read(text + across + down)).slice(1)).toEqual(['請求 | 承認 |  | ○', '請求 | 参照 | ○ | ○']);
});

test('a mark on a layer that is off leaves its cell empty', async () => {
  const hidden = `/OC /Off BDC ${draw('H', 145, 677, '○')} EMC`;
  expect(await read(table(ROLES, RULED) + hidden)).toEqual(written(ROLES));
});

test('a table is found in one column of a page, and inside a frame', async () => {
  const prose = Array.from({ length: 20 }, (_, at) => draw('H', 50, 767 - at * 18, 'あ'.repeat(18))).join('');
  for (const style of [RULED, {}]) {
    const page = `${prose}${table(ROLES, { ...style, left: 300, width: 60 })}20 20 555 800 re S`;
    expect(await read(page)).toEqual(['あ'.repeat(360), ...written(ROLES)]);
  }
});

test('code, contents and the columns of a page get no empty cells', async () => {
  const at = (xs, rows) =>
    rows.flatMap((row, y) => row.map((text, x) => draw('L', xs[x], 780 - y * 13, text))).join('');
  const code = at(
    [50, 90, 160],
    [['int', 'total;', '// sum'], ['int', '', '// none'], ['', 'count++;', '// step'], ['}']],
  );
  const contents = at(
    [50, 80, 400],
    [
      ['1', 'Billing', '3'],
      ['', 'Rounding', '4'],
      ['2', 'Payments', '9'],
      ['', 'Index', '12'],
    ],
  );
  const words = (x, count) =>
    Array.from({ length: count }, (_, y) => draw('L', x, 780 - y * 13, `entry ${y}x`)).join('');
  for (const page of [`${code}40 700 300 100 re S`, contents, words(50, 20) + words(200, 12) + words(350, 20)]) {
    expect((await read(page)).join('\n')).not.toMatch(/^ \||\| {2}\|/m);
  }
});
