import { brotliCompressSync, deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { draw, pdf } from './build-files.ts';
import { checked, extractorWith } from './extracting.ts';
import { pdfWith, stream } from './pdf-files.ts';

const extractor = extractorWith();
const extract = (file) => extractor.extract('a.pdf', file, { comments: true });
const read = async (...drawn) => checked(await extract(pdf(drawn.join('')))).lines.slice(1);

const FEES = draw('L', 50, 700, 'Fees');

test('text that is drawn again is read once, and true doubles stay', async () => {
  const offsets = [
    [0, 0],
    [0.3, 0],
    [0, 0.3],
    [1, -1],
    [-1, 0],
  ];
  for (const [x, y] of offsets) {
    const twice = (font, left, text) => draw(font, left, 700, text) + draw(font, left + x, 700 + y, text);
    expect(await read(...[...'返品は１１４日日'].map((one, at) => twice('H', 50 + at * 10, one)))).toEqual([
      '返品は１１４日日',
    ]);
    expect(await read(twice('L', 50, 'll 11 will fill'))).toEqual(['ll 11 will fill']);
    const narrow = [50, 52.22, 54.44].map((left) => twice('L', left, 'l'));
    expect(await read(...narrow, twice('L', 56.66, '1'), twice('L', 62.22, '1'))).toEqual(['lll11']);
  }
  const lines = draw('L', 50, 700, 'Title') + draw('L', 50, 688, 'Title');
  expect(await read(lines, '1 Tr\n', lines, '1 0 0 1 .4 0 cm\n', lines)).toEqual(['Title', 'Title']);
  expect(await read('BT /L 10 Tf 50 700 Td [(1)530(1)26(1)530(1)26(4)530(4)] TJ ET')).toEqual(['114']);
  expect(await read('BT /L 10 Tf -1 Tc 50 700 Td (will11) Tj ET')).toEqual(['will11']);
});

test('different texts that overlap keep all their characters', async () => {
  expect((await read(draw('L', 50, 700, '1000'), draw('L', 50, 700, '1200'))).join()).toMatch(/1000.*1200/);
});

test('Brotli streams are read', async () => {
  const file = pdfWith({ pages: [stream(brotliCompressSync(FEES), '/Filter/BrotliDecode')] });
  expect(checked(await extract(file))).toMatchObject({ lines: ['Page 1', 'Fees'], leftOut: [] });
});

const UNMAPPED = `/U<</Type/Font/Subtype/Type0/BaseFont/AAAAAA+Custom/Encoding/Identity-H/DescendantFonts[<</Type/Font
  /Subtype/CIDFontType2/BaseFont/AAAAAA+Custom/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>
  /FontDescriptor<</Type/FontDescriptor/FontName/AAAAAA+Custom/Flags 4>>>>]>>/X<</Type/Font/Subtype/Type0>>`;
const packed = deflateSync(`${'q Q 1 0 0 1 0 0 cm\n'.repeat(9)}${FEES}`);

test.each([
  ['an unknown filter', stream(packed, '/Filter/FutureDecode'), 'not supported'],
  ['a wrong header', stream('not deflated', '/Filter/FlateDecode'), 'damaged'],
  ['a stream cut short', stream(packed.subarray(0, 20), '/Filter/FlateDecode'), 'damaged'],
  ['damaged Brotli', stream(brotliCompressSync(FEES).subarray(0, 9), '/Filter/BrotliDecode'), 'damaged'],
  ['a missing form', stream('/Gone Do'), 'damaged'],
  ['a font with no characters', stream('BT /U 10 Tf 50 700 Td <002b0048004f004f0052> Tj ET'), 'fonts'],
  ['a broken font', stream('BT /X 10 Tf 50 700 Td <0001> Tj ET'), 'fonts'],
])('%s is named as the cause, or counted at its page', async (_, page, cause) => {
  const alone = await extract(pdfWith({ pages: [page], fonts: UNMAPPED }));
  expect(alone).toEqual({ kind: 'unreadable', problem: 'corrupt', advice: expect.stringContaining(cause) });
  const { lines, leftOut } = checked(await extract(pdfWith({ pages: [stream(FEES), page], fonts: UNMAPPED })));
  expect(lines.filter((text) => text !== '\ufffd')).toEqual(['Page 1', 'Fees', 'Page 2']);
  expect(leftOut).toEqual(['3: 1 unreadable part']);
});

test('a font whose codes are Unicode needs no table of characters', async () => {
  expect(
    checked(await extract(pdfWith({ pages: [stream(draw('U', 50, 700, '請求書を送る'))], fonts: UNMAPPED }))),
  ).toMatchObject({
    lines: ['Page 1', '請求書を送る'],
    leftOut: [],
  });
});

const HIDDEN = [
  '5 0 R',
  '<</Type/OCMD/OCGs 5 0 R>>',
  '<</Type/OCMD/OCGs[4 0 R 5 0 R]/P/AllOn>>',
  '<</Type/OCMD/OCGs[4 0 R]/P/AllOff>>',
  '<</Type/OCMD/VE[/And 4 0 R[/Not 4 0 R]]>>',
];
const SHOWN = ['4 0 R', '<</Type/OCMD/OCGs[4 0 R 5 0 R]>>', '<</Type/OCMD/VE[/Not 5 0 R]>>'];

/** A page with a note, its pop-up, replies to it, a form field and an attachment. `entries` go on all but the replies. */
function annotated(entries) {
  const annotation = (rest) => `<</Rect[0 0 9 9]/Subtype${rest}>>`;
  const objects = [
    annotation('/Text/Contents(second reply)/IRT 8 0 R'),
    annotation(`/FreeText/Contents(note)/Popup 10 0 R${entries}`),
    annotation('/Text/Contents(reply)/IRT 7 0 R'),
    annotation('/Caret/IRT 7 0 R/RT/Group'),
    annotation('/Popup/Parent 7 0 R'),
    annotation(`/Widget/FT/Tx/V(value)${entries}`),
    annotation(`/FileAttachment/FS<</F(a.txt)>>${entries}`),
  ];
  const page = `/Annots[${objects.map((_, at) => `${at + 6} 0 R`).join(' ')}]`;
  return pdfWith({ pages: [stream(FEES)], objects, page });
}

test('an annotation that is hidden, by a layer or a flag, is neither read nor counted, and nor is its thread', async () => {
  for (const entries of [...HIDDEN.map((layer) => `/OC ${layer}`), '/F 2', '/F 32']) {
    expect(checked(await extract(annotated(entries))), entries).toMatchObject({
      lines: ['Page 1', 'Fees'],
      leftOut: [],
    });
  }
  for (const layer of SHOWN) {
    const { lines, leftOut } = checked(await extract(annotated(`/OC ${layer}`)));
    expect(lines.slice(2)).toEqual(
      ['second reply', 'note', 'reply', 'note'].map((text) => `Comment on line 1: ${text}`),
    );
    expect(leftOut.sort()).toEqual(['1: 1 embedded object', '1: 1 form control']);
  }
});

test('text, forms and pictures follow their layer, even where the same words are shown elsewhere', async () => {
  for (const layer of [...HIDDEN, ...SHOWN]) {
    const objects = [
      stream(`EMC ${draw('L', 50, 500, 'ees')}`, `/Subtype/Form/BBox[0 0 595 842]/OC ${layer}`),
      stream('0', `/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8/OC ${layer}`),
    ];
    const pages = [stream(`/OC /It BDC ${draw('L', 50, 800, 'Fee')} EMC ${FEES} /Form Do /Im Do`)];
    const resources = '/XObject<</Form 6 0 R/Im 7 0 R>>';
    expect(checked(await extract(pdfWith({ pages, objects, resources, properties: `/It ${layer}` })))).toMatchObject(
      SHOWN.includes(layer)
        ? { lines: ['Page 1', 'Fee', 'Fees', 'ees'], leftOut: ['1: 1 picture'] }
        : { lines: ['Page 1', 'Fees'], leftOut: [] },
    );
  }
});

test('a bookmark does not give away a hidden heading', async () => {
  const hidden = `/OC /Off BDC ${draw('L', 50, 800, 'Cost price')} EMC\n`;
  const objects = ['<</Title(Cost price)/Dest[3 0 R/Fit]/Next 7 0 R>>', '<</Title(Prices)/Dest[3 0 R/Fit]>>'];
  const file = pdfWith({ pages: [stream(hidden + FEES)], objects, catalog: '/Outlines<</First 6 0 R>>' });
  expect(checked(await extract(file)).lines).toEqual(['Page 1: Prices', 'Fees']);
  expect(await extract(pdf(hidden))).toMatchObject({ advice: expect.stringContaining('switched off') });
});
