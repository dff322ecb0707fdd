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

/** Parts that hang from another, as `[type, content]`. They get the ids that follow the `own` links. */
function linkedParts(folder, name, own, linked) {
  const target = (at) => `linked/${name}${at}.${linked[at][0] === 'vmlDrawing' ? 'vml' : 'xml'}`;
  return {
    [`${folder}/_rels/${name}.xml.rels`]: relationships(...own, ...linked.map(([type], at) => [type, target(at)])),
    ...Object.fromEntries(linked.map(([, content], at) => [`${folder}/${target(at)}`, content])),
  };
}

/** A workbook of one sheet, `S`, and of any `others`, given by name with their rows. */
export function xlsx({
  rows = '',
  before = '',
  after = '',
  strings = '',
  styles = '',
  settings = '',
  drawing = '',
  linked = [],
  people = '',
  others = {},
}) {
  const worksheet = (rows) => `<worksheet>${before}<sheetData>${rows}</sheetData>${after}</worksheet>`;
  const entries = Object.keys(others).map((name, at) => `<sheet name="${name}" r:id="rId${at + 5}"/>`);
  return officeFile('xl/workbook.xml', {
    'xl/workbook.xml': `<workbook>${settings}<sheets><sheet name="S" sheetId="1" r:id="rId1"/><sheet name="Macros" state="veryHidden" r:id="rId1"/>${entries.join('')}</sheets></workbook>`,
    ...linkedParts(
      'xl',
      'workbook',
      [
        ['worksheet', '/xl/worksheets/sheet1.xml'],
        ['sharedStrings', 'sharedStrings.xml'],
        ['styles', 'styles.xml'],
      ],
      [
        ['person', `<personList>${people}</personList>`],
        ...Object.values(others).map((rows) => ['worksheet', worksheet(rows)]),
      ],
    ),
    'xl/worksheets/sheet1.xml': worksheet(rows),
    ...linkedParts('xl/worksheets', 'sheet1', [['drawing', '../drawings/drawing1.xml']], linked),
    'xl/drawings/drawing1.xml': `<xdr:wsDr>${drawing}</xdr:wsDr>`,
    'xl/sharedStrings.xml': `<sst>${strings}</sst>`,
    'xl/styles.xml': `<styleSheet>${styles}</styleSheet>`,
  });
}

const fill = (colour) => `<fill><patternFill patternType="solid"><fgColor ${colour}/></patternFill></fill>`;

/** Cell styles: 0 plain, 1 filled, 2 filled in another colour, 3 struck, 4 filled white, 5 Wingdings, 6 check box. */
export const CELL_STYLES = `<fonts><font/><font><strike/></font><font><name val="Wingdings"/></font></fonts>
  <fills><fill/>${fill('theme="4"')}${fill('rgb="FFFFFF00"')}${fill('theme="0"')}</fills>
  <cellXfs><xf/><xf fillId="1"/><xf fillId="2"/><xf fontId="1"/><xf fillId="3"/><xf fontId="2"/>
  <xf><extLst><ext><xfpb:xfComplement i="0"/></ext></extLst></xf></cellXfs>`;

/** Rows of inline strings with no addresses, which are optional. A cell such as `1#text` has style 1. */
export function grid(...rows) {
  const cell = (written) => {
    const [text, style = 0] = written.split('#').reverse();
    return `<c s="${style}" t="inlineStr"><is><t>${text}</t></is></c>`;
  };
  return rows.map((row) => `<row>${row.split(',').map(cell).join('')}</row>`).join('');
}

export function merges(...ranges) {
  return `<mergeCells>${ranges.map((range) => `<mergeCell ref="${range}"/>`).join('')}</mergeCells>`;
}

/** The corners of a range such as `B3:C4`, which end at the top left of its last cell. */
export function corners(range, prefix = 'xdr:') {
  return range
    .split(':')
    .map((cell, at) => {
      const name = prefix + ['from', 'to'][at];
      return `<${name}><xdr:col>${cell.charCodeAt(0) - 65}</xdr:col><xdr:colOff>0</xdr:colOff><xdr:row>${cell.slice(1) - 1}</xdr:row><xdr:rowOff>0</xdr:rowOff></${name}>`;
    })
    .join('');
}

export function anchored(range, content) {
  return `<xdr:twoCellAnchor>${corners(range)}${content}<xdr:clientData/></xdr:twoCellAnchor>`;
}

/** A legacy drawing, as Excel writes it. Each control is `[cell, type, label, client data, style]`. */
export function vml(...controls) {
  const shapes = controls.map(([cell, type, label, data = '', style = ''], at) => {
    const [column, row] = [cell.charCodeAt(0) - 65, cell.slice(1) - 1];
    // It starts at the foot of the row above, as boxes that are placed by hand often do.
    const anchor = `${column}, 2, ${row - 1}, 17, ${column + 1}, 0, ${row + 1}, 1`;
    return `<v:shape id="_x0000_s${1025 + at}" type="#_x0000_t201" style='position:absolute;\n ${style}'>
      <v:textbox o:singleclick="f"><div style='text-align:left'><font\n face="Meiryo UI">${label}</font></div></v:textbox>
      <x:ClientData ObjectType="${type}"><x:Anchor>\n ${anchor}</x:Anchor>${data}</x:ClientData></v:shape>`;
  });
  return ['vmlDrawing', `<xml><v:shapetype id="_x0000_t201"/>${shapes.join('')}</xml>`];
}

/** Excel's notes, each `[cell, text]`, by one author. */
export function notes(author, ...entries) {
  const comments = entries.map(
    ([cell, text]) =>
      `<comment ref="${cell}" authorId="0"><text><r><rPr><b/></rPr><t>${author}:</t></r><r><t>\n${text}</t></r></text></comment>`,
  );
  return [
    'comments',
    `<comments><authors><author>作成者</author></authors><commentList>${comments.join('')}</commentList></comments>`,
  ];
}

export function docx(body, { styles = '', numbering = '', comments = '' } = {}) {
  return officeFile('word/document.xml', {
    'word/document.xml': `<w:document><w:body>${body}</w:body></w:document>`,
    ...linkedParts(
      'word',
      'document',
      [],
      [
        ['styles', `<w:styles>${styles}</w:styles>`],
        ['numbering', `<w:numbering>${numbering}</w:numbering>`],
        ['comments', `<w:comments>${comments}</w:comments>`],
      ],
    ),
  });
}

/** A presentation of one slide. */
export function pptx(shapes, { linked = [], authors = '' } = {}) {
  return officeFile('ppt/presentation.xml', {
    'ppt/presentation.xml': '<p:presentation><p:sldIdLst><p:sldId id="256" r:id="rId1"/></p:sldIdLst></p:presentation>',
    ...linkedParts(
      'ppt',
      'presentation',
      [['slide', 'slides/slide1.xml']],
      [['authors', `<p188:authorLst>${authors}</p188:authorLst>`]],
    ),
    'ppt/slides/slide1.xml': `<p:sld><p:cSld><p:spTree>${shapes}</p:spTree></p:cSld></p:sld>`,
    ...linkedParts('ppt/slides', 'slide1', [], linked),
  });
}

/** A DrawingML shape, as in workbooks (`xdr`) and slides (`p`). */
export function shape(prefix, text, { id = 2, attributes = '', placeholder = '', look = '' } = {}) {
  const properties = `<${prefix}:cNvPr id="${id}" ${attributes}/><${prefix}:nvPr>${placeholder}</${prefix}:nvPr>`;
  const body = `<${prefix}:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></${prefix}:txBody>`;
  return `<${prefix}:sp><${prefix}:nvSpPr>${properties}</${prefix}:nvSpPr><${prefix}:spPr>${look}</${prefix}:spPr>${body}</${prefix}:sp>`;
}

export const attachments = (start, end) =>
  (start ? `<a:stCxn id="${start}" idx="3"/>` : '') + (end ? `<a:endCxn id="${end}" idx="1"/>` : '');

/** A connector between the shapes of two ids. `heads` names the ends that have one. */
export function connector(
  prefix,
  start,
  end,
  { heads = ['tailEnd'], look = '<a:prstGeom prst="straightConnector1"/>' } = {},
) {
  const properties = `<${prefix}:cNvPr id="99"/><${prefix}:cNvCxnSpPr>${attachments(start, end)}</${prefix}:cNvCxnSpPr>`;
  const line = `<a:ln>${heads.map((head) => `<a:${head} type="triangle"/>`).join('')}</a:ln>`;
  return `<${prefix}:cxnSp><${prefix}:nvCxnSpPr>${properties}</${prefix}:nvCxnSpPr><${prefix}:spPr>${look}${line}</${prefix}:spPr></${prefix}:cxnSp>`;
}

export const graphic = (content) => `<a:graphic><a:graphicData>${content}</a:graphicData></a:graphic>`;

const japaneseFont = (encoding, descriptor = '/FontDescriptor<</Type/FontDescriptor/FontName/MS-Mincho/Flags 6>>') =>
  `<</Type/Font/Subtype/Type0/BaseFont/MS-Mincho/Encoding/${encoding}/DescendantFonts[<</Type/Font/Subtype/CIDFontType2/BaseFont/MS-Mincho/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>${descriptor}>>]>>`;

/**
 * A PDF with a page for each content stream, or for each `[content, annotations]`. Fonts: /L Latin, /H and /V Japanese,
 * /S Shift_JIS with no descriptor. Layers: /On and /Off. A picture: /Im.
 */
export function pdf(...contents) {
  const fonts = `/L<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>/H${japaneseFont('UniJIS-UCS2-H')}/V${japaneseFont('UniJIS-UCS2-V')}/S${japaneseFont('90ms-RKSJ-H', '')}`;
  const objects = [
    '<</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[4 0 R 5 0 R]/D<</OFF[5 0 R]>>>>>>',
    `<</Type/Pages/Count ${contents.length}/Kids[${contents.map((_, at) => `${7 + at * 2} 0 R`).join(' ')}]>>`,
    `<</Font<<${fonts}>>/XObject<</Im 6 0 R>>/Properties<</On 4 0 R/Off 5 0 R>>>>`,
    '<</Type/OCG/Name(On)>>',
    '<</Type/OCG/Name(Off)>>',
    '<</Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8/Length 1>>\nstream\n0\nendstream',
    ...contents.flatMap((page, at) => {
      const [content, annotations = ''] = [page].flat();
      const data = deflateSync(content).toString('latin1');
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources 3 0 R/Annots[${annotations}]/Contents ${8 + at * 2} 0 R>>`,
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
