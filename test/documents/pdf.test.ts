import { expect, test } from 'vitest';
import { draw, pdf } from './build-files.ts';
import { checked, extractorWith } from './extracting.ts';

const extractor = extractorWith();
const read = async (...drawn) => checked(await extractor.extract('a.pdf', pdf(drawn.join('')))).lines.slice(1);
const column = (font, x, lines) => lines.map((line, at) => draw(font, x, 800 - at * 14, line)).join('');

const WRAPPED = ['請求書は毎月末に発行し、入金の消', '込は翌営業日に行う。'];

test('a Japanese font that is not embedded is read through its CMap, and a broken word is joined', async () => {
  expect(await read(column('H', 50, WRAPPED))).toEqual([WRAPPED.join('')]);
});

test('vertical writing is joined from right to left, in a vertical font or a glyph at a time', async () => {
  expect(await read(...WRAPPED.map((line, at) => draw('V', 500 - at * 15, 800, line)))).toEqual([WRAPPED.join('')]);
  const glyphs = WRAPPED.flatMap((line, at) => [...line].map((one, y) => draw('H', 500 - at * 15, 800 - y * 10, one)));
  expect(await read(...glyphs)).toEqual([WRAPPED.join('')]);
});

test('text turned on its side is joined too', async () => {
  expect(await read('0 1 -1 0 842 0 cm\n', column('H', 50, WRAPPED))).toEqual([WRAPPED.join('')]);
});

test.each([
  ['recon-', 'ciliation', 'reconciliation'],
  ['read-', 'only and read-only', 'read-only and read-only'],
  ['UTF-', '8', 'UTF-8'],
  ['two', 'words', 'two words'],
])('%s then %s is %s', async (head, tail, joined) => {
  const start = 'The line runs to the margin and ends in ';
  expect(await read(column('L', 50, [start + head, tail]))).toEqual([start + joined]);
});

test('two columns are read one after the other', async () => {
  const filler = Array(14).fill('あ'.repeat(16));
  const lines = await read(column('H', 50, filler), column('H', 300, WRAPPED));
  expect(lines).toEqual([filler.join(''), WRAPPED.join('')]);
});

test('short lines, list items and code stay apart', async () => {
  const list = ['請求', '入金', '・請求書を発行して取引先へ送付する', '・入金を消し込む'];
  expect(await read(column('H', 50, list))).toEqual(list);
  const prose =
    'Run these commands in the folder that holds the invoices, one after another, and read what they print.';
  const code = ['billing issue --month 2024-04 --all', 'billing send'];
  expect(await read(draw('L', 50, 830, prose), column('L', 50, code))).toEqual([prose, ...code]);
});

test('a layer that is switched off is left out', async () => {
  const layer = (name, y, text) => `/OC /${name} BDC ${draw('L', 50, y, text)} EMC\n`;
  expect(await read(layer('On', 800, 'price'), layer('Off', 700, 'cost price'))).toEqual(['price']);
});

test('a page without text keeps its number, but a file without any is taken for a scan', async () => {
  const picture = 'BI /W 1 /H 1 /BPC 8 /CS /G ID x EI';
  const { outline } = checked(await extractor.extract('a.pdf', pdf(picture, draw('L', 50, 800, 'text'))));
  expect(outline).toEqual(['Page 1 1-1', 'Page 2 2-3']);
  expect(await extractor.extract('a.pdf', pdf(picture))).toMatchObject({
    problem: 'scanned',
    advice: expect.stringContaining('. Run OCR on it'),
  });
});

test('a Japanese font with no descriptor is read', async () => {
  expect(await read('BT /S 10 Tf 50 700 Td <90BF8B818F91> Tj ET')).toEqual(['請求書']);
});

test('raised and lowered text is marked', async () => {
  const raised = [draw('L', 50, 700, '2'), draw('L', 55.6, 704, '31', 6), draw('L', 66, 700, 'rows of CO')];
  expect(await read(...raised, draw('L', 116.2, 698, '2', 6))).toEqual(['2^31 rows of CO_2']);
});

test('pictures and form fields are counted at their page', async () => {
  const annotations = ['Widget/FT/Tx', 'Link'].map((type) => `<</Subtype/${type}/Rect[0 0 9 9]>>`).join('');
  const file = pdf(draw('L', 50, 700, 'One'), [`/Im Do ${draw('L', 50, 700, 'Two')}`, annotations]);
  expect(checked(await extractor.extract('a.pdf', file)).leftOut).toEqual(['3: 1 picture', '3: 1 form control']);
});
