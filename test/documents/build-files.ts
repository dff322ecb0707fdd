// Writes the forms that Microsoft Office and other producers use and LibreOffice does not.
import { deflateSync } from 'node:zlib';
import { strToU8, zipSync } from 'fflate';

const TYPES = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

/** Links are `[type, target]`, and get the ids rId1, rId2 and so on. */
export function relationships(...links) {
  const entries = links.map(
    ([type, to], at) => `<Relationship Id="rId${at + 1}" Type="${TYPES}/${type}" Target="${to}"/>`,
  );
  return `<Relationships>${entries.join('')}</Relationships>`;
}

export function officeFile(main, parts) {
  const all = { '_rels/.rels': relationships(['officeDocument', main]), ...parts };
  return zipSync(
    Object.fromEntries(
      Object.entries(all).map(([name, data]) => [name, typeof data === 'string' ? strToU8(data) : data]),
    ),
  );
}

export function xlsx({ rows = '', before = '', after = '', strings = '', styles = '', settings = '', drawing = '' }) {
  return officeFile('xl/workbook.xml', {
    'xl/workbook.xml': `<workbook>${settings}<sheets><sheet name="S" sheetId="1" r:id="rId1"/><sheet name="Macros" state="veryHidden" r:id="rId1"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relationships(
      ['worksheet', '/xl/worksheets/sheet1.xml'],
      ['sharedStrings', 'sharedStrings.xml'],
      ['styles', 'styles.xml'],
    ),
    'xl/worksheets/sheet1.xml': `<worksheet>${before}<sheetData>${rows}</sheetData>${after}</worksheet>`,
    'xl/worksheets/_rels/sheet1.xml.rels': relationships(['drawing', '../drawings/drawing1.xml']),
    'xl/drawings/drawing1.xml': `<xdr:wsDr>${drawing}</xdr:wsDr>`,
    'xl/sharedStrings.xml': `<sst>${strings}</sst>`,
    'xl/styles.xml': `<styleSheet>${styles}</styleSheet>`,
  });
}

export function docx(body, { styles = '', numbering = '' } = {}) {
  return officeFile('word/document.xml', {
    'word/document.xml': `<w:document><w:body>${body}</w:body></w:document>`,
    'word/_rels/document.xml.rels': relationships(['styles', 'styles.xml'], ['numbering', 'numbering.xml']),
    'word/styles.xml': `<w:styles>${styles}</w:styles>`,
    'word/numbering.xml': `<w:numbering>${numbering}</w:numbering>`,
  });
}

/** A DrawingML shape, as in workbooks (`xdr`) and slides (`p`). */
export function shape(prefix, text, { attributes = '', placeholder = '' } = {}) {
  const properties = `<${prefix}:cNvPr id="2" ${attributes}/><${prefix}:nvPr>${placeholder}</${prefix}:nvPr>`;
  const body = `<${prefix}:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></${prefix}:txBody>`;
  return `<${prefix}:sp><${prefix}:nvSpPr>${properties}</${prefix}:nvSpPr>${body}</${prefix}:sp>`;
}

const japaneseFont = (encoding) =>
  `<</Type/Font/Subtype/Type0/BaseFont/MS-Mincho/Encoding/${encoding}/DescendantFonts[<</Type/Font/Subtype/CIDFontType2/BaseFont/MS-Mincho/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>/FontDescriptor<</Type/FontDescriptor/FontName/MS-Mincho/Flags 6>>>>]>>`;

/** A PDF with a page for each content stream. Fonts: /L Latin, /H and /V Japanese. Layers: /On and /Off. */
export function pdf(...contents) {
  const fonts = `/L<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>/H${japaneseFont('UniJIS-UCS2-H')}/V${japaneseFont('UniJIS-UCS2-V')}`;
  const objects = [
    '<</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[4 0 R 5 0 R]/D<</OFF[5 0 R]>>>>>>',
    `<</Type/Pages/Count ${contents.length}/Kids[${contents.map((_, at) => `${6 + at * 2} 0 R`).join(' ')}]>>`,
    `<</Font<<${fonts}>>/Properties<</On 4 0 R/Off 5 0 R>>>>`,
    '<</Type/OCG/Name(On)>>',
    '<</Type/OCG/Name(Off)>>',
    ...contents.flatMap((content, at) => {
      const data = deflateSync(content).toString('latin1');
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources 3 0 R/Contents ${7 + at * 2} 0 R>>`,
        `<</Filter/FlateDecode/Length ${data.length}>>\nstream\n${data}\nendstream`,
      ];
    }),
  ];
  let file = '%PDF-1.5\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [at, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + trailer, 'latin1');
}

/** Draws a line of text at a point. */
export function draw(font, x, y, text, size = 10) {
  const bytes = font === 'L' ? Buffer.from(text, 'latin1') : Buffer.from(text, 'utf16le').swap16();
  return `BT /${font} ${size} Tf ${x} ${y} Td <${bytes.toString('hex')}> Tj ET\n`;
}
