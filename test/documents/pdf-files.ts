/** Builds PDFs with objects of a test's own choosing, and draws tables on their pages. */
import { draw } from './build-files.ts';

const LATIN = '/L<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>';

export const stream = (data, entries = '') =>
  `<<${entries}/Length ${data.length}>>\nstream\n${data.toString('latin1')}\nendstream`;

/**
 * A PDF with a page for each stream. Object 4 is the layer /On, 5 the layer /Off, and `objects` are numbered from 6. The
 * first page is object 3. Font: /L.
 */
export function pdfWith({ pages, objects = [], fonts = '', resources = '', properties = '', page = '', catalog = '' }) {
  const first = 6 + objects.length;
  const pageOf = (at) => `<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents ${first + at} 0 R${page}>>`;
  const later = pages.slice(1).map((_, at) => pageOf(at + 1));
  const kids = [3, ...later.map((_, at) => first + pages.length + at)].map((number) => `${number} 0 R`).join(' ');
  const shared = `/Font<<${LATIN}${fonts}>>/Properties<</On 4 0 R/Off 5 0 R${properties}>>${resources}`;
  const all = [
    `<</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[4 0 R 5 0 R]/D<</OFF[5 0 R]>>>>${catalog}>>`,
    `<</Type/Pages/Count ${pages.length}/Kids[${kids}]/Resources<<${shared}>>>>`,
    pageOf(0),
    '<</Type/OCG/Name(On)>>',
    '<</Type/OCG/Name(Off)>>',
    ...objects,
    ...pages,
    ...later,
  ];
  let file = '%PDF-1.7\n';
  let table = `xref\n0 ${all.length + 1}\n0000000000 65535 f \n`;
  for (const [at, object] of all.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<</Size ${all.length + 1}/Root 1 0 R>>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + trailer, 'latin1');
}

export const line = (x1, y1, x2, y2) => `${x1} ${y1} m ${x2} ${y2} l S\n`;
export const bar = (x1, y1, x2, y2) => `${x1} ${y1} ${x2 - x1 || 0.5} ${y2 - y1 || 0.5} re f\n`;

/**
 * Draws rows such as `承認,,○` in full-width characters, where `/` wraps a cell. `align` and `headerAlign` run from 0 for
 * left to 1 for right. `across` and `down` draw a line, or are left out for none.
 */
export function table(rows, options = {}) {
  const { left = 50, top = 780, width = 90, align = 0, headerAlign = align, across, down, byColumns, middle } = options;
  const cells = rows.map((row) => row.split(',').map((cell) => cell.split('/')));
  const columns = Math.max(...cells.map((row) => row.length));
  const texts = [];
  let [y, rules] = [top, ''];
  for (const [index, row] of cells.entries()) {
    const height = Math.max(...row.map((lines) => lines.length));
    for (const [column, lines] of row.entries()) {
      const drop = middle ? (height - lines.length) * 6 : 0;
      for (const [at, text] of lines.entries()) {
        const x = left + column * width + 5 + (width - 10 - text.length * 10) * (index ? align : headerAlign);
        texts.push({ column, drawn: draw('H', x, y - 13 - at * 12 - drop, text) });
      }
    }
    if (index < 2 || !options.onlyHeaderRule) rules += across?.(left, y, left + columns * width, y) ?? '';
    y -= height * 12 + 6;
  }
  rules += across?.(left, y, left + columns * width, y) ?? '';
  for (let column = 0; column <= columns; column++) {
    const isSide = column === 0 || column === columns;
    if (!isSide || !options.openSides) rules += down?.(left + column * width, y, left + column * width, top) ?? '';
  }
  if (byColumns) texts.sort((a, b) => a.column - b.column);
  return texts.map(({ drawn }) => drawn).join('') + rules;
}
