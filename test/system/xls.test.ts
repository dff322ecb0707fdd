// Needs Debian's libreoffice-calc.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, parse } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { checked, extractorWith } from '../documents/extracting.ts';
import { dataPath } from '../documents/libreoffice.ts';

const extractor = extractorWith();
const folder = mkdtempSync(join(tmpdir(), 'xls-'));
afterAll(() => rmSync(folder, { recursive: true }));

const NAMESPACES = Object.entries({
  office: 'office',
  table: 'table',
  text: 'text',
  style: 'style',
  number: 'datastyle',
  fo: 'xsl-fo-compatible',
}).map(([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`);
const cellStyle = (name, content, format = '') =>
  `<style:style style:name="${name}" style:family="table-cell" ${format && `style:data-style-name="${format}"`}>${content}</style:style>`;
const STRUCK = '<style:text-properties style:text-line-through-style="solid"/>';
const STYLES = `
  <number:date-style style:name="D"><number:year number:style="long"/><number:text>年</number:text><number:month/><number:text>月</number:text></number:date-style>
  <number:number-style style:name="N"><number:number number:decimal-places="2" number:min-decimal-places="2" number:min-integer-digits="1" number:grouping="true"/></number:number-style>
  ${cellStyle('date', '', 'D')}${cellStyle('amount', '', 'N')}${cellStyle('struck', STRUCK)}
  ${cellStyle('head', '<style:table-cell-properties fo:background-color="#ffff00"/><style:text-properties fo:font-weight="bold"/>')}
  ${cellStyle('bar', '<style:table-cell-properties fo:background-color="#0000ff"/>')}
  <style:style style:name="part" style:family="text">${STRUCK}</style:style>
  <style:style style:name="hidden" style:family="table"><style:table-properties table:display="false"/></style:style>`;

const cell = (attributes, content = '') => `<table:table-cell ${attributes}>${content}</table:table-cell>`;
const text = (content, attributes = '') =>
  cell(`office:value-type="string" ${attributes}`, `<text:p>${content}</text:p>`);
const float = (value, attributes = '') => cell(`office:value-type="float" office:value="${value}" ${attributes}`);
const words = fc.string({
  unit: fc.constantFrom(...'請求書を発行するabc12é𠮷'),
  minLength: 1,
  maxLength: 60,
  size: 'max',
});
const anyCell = fc.oneof(
  words.map((each) => text(each)),
  words.map((each) => text(each, 'table:style-name="struck"')),
  fc.tuple(words, words).map(([kept, gone]) => text(`${kept}<text:span text:style-name="part">${gone}</text:span>`)),
  words.map((each) => cell(`table:formula="of:=&quot;${each}&quot;&amp;1" office:value-type="string"`)),
  words.map((each) => cell('', `<office:annotation><text:p>${each}</text:p></office:annotation><text:p>注</text:p>`)),
  fc.integer().map((value) => float(value)),
  fc.integer().map((value) => float(value / 100, 'table:style-name="amount"')),
  fc.integer({ min: 100, max: 50_000 }).map((value) => float(value, 'table:style-name="date"')),
  fc.constantFrom(cell(''), cell('table:style-name="bar"'), cell('table:formula="of:=1/0"')),
);
const row = (cells, attributes = '') => `<table:table-row ${attributes}>${cells}</table:table-row>`;
const threeCells = fc.tuple(anyCell, anyCell, anyCell).map((cells) => cells.join(''));
const PRIVATE = text('private');
const anyRows = fc.oneof(
  { weight: 6, arbitrary: fc.tuple(anyCell, threeCells).map(([first, rest]) => row(first + PRIVATE + rest)) },
  fc.constantFrom('collapse', 'filter').map((how) => row(PRIVATE, `table:visibility="${how}"`)),
  fc.constant(
    row(['工程', 'private', '4月', '5月', '6月'].map((each) => text(each, 'table:style-name="head"')).join('')),
  ),
  fc
    .tuple(words, threeCells, threeCells)
    .map(
      ([merged, upper, lower]) =>
        row(text(merged, 'table:number-rows-spanned="2" table:number-columns-spanned="1"') + PRIVATE + upper) +
        row(`<table:covered-table-cell/>${PRIVATE}${lower}`),
    ),
);
/** Each has enough text for its shared strings to fill several records, and half count their dates from 1904. */
const workbooks = fc.sample(fc.array(anyRows, { minLength: 150, maxLength: 200 }), { seed: 1, numRuns: 8 }).map(
  (rows, index) => `<?xml version="1.0" encoding="UTF-8"?>
  <office:document ${NAMESPACES.join(' ')} xmlns:of="urn:oasis:names:tc:opendocument:xmlns:of:1.2" office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.spreadsheet">
    <office:automatic-styles>${STYLES}</office:automatic-styles>
    <office:body><office:spreadsheet>
      ${index % 2 ? '<table:calculation-settings><table:null-date table:date-value="1904-01-01"/></table:calculation-settings>' : ''}
      <table:table table:name="仕様"><table:table-column/><table:table-column table:visibility="collapse"/>${rows.join('')}</table:table>
      <table:table table:name="private" table:style-name="hidden">${row(PRIVATE)}</table:table>
    </office:spreadsheet></office:body>
  </office:document>`,
);

const sources = [
  ...workbooks.map((_, index) => join(folder, `generated-${index}.fods`)),
  dataPath('workbook.fods'),
  dataPath('billing-specification.fods'),
];
const names = sources.map((source) => parse(source).name);

beforeAll(() => {
  for (const [index, workbook] of workbooks.entries()) writeFileSync(sources[index], workbook);
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, 'profile'))}`;
  const convert = (format, files) =>
    execFileSync('soffice', [profile, '--headless', '--convert-to', format, '--outdir', folder, ...files], {
      stdio: 'pipe',
    });
  convert('xls', sources);
  convert(
    'xlsx',
    names.map((name) => join(folder, `${name}.xls`)),
  );
}, 300_000);

test.each(names)('%s.xls reads as its conversion to .xlsx', async (name) => {
  const read = async (file) =>
    checked(await extractor.extract(file, readFileSync(join(folder, file)), { comments: true }));
  const own = await read(`${name}.xls`);
  expect(own).toEqual(await read(`${name}.xlsx`));
  expect(own.lines.length).toBeGreaterThan(name.startsWith('generated') ? 100 : 10);
  expect(own.lines.join()).not.toContain('private');
});
