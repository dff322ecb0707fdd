/**
 * Opens an Excel 97-2003 workbook (BIFF8) as the parts that it would have as `.xlsx`. So one reader decides for both
 * what is hidden, how a value is shown and how a sheet is laid out.
 */

import { listZip, unpack } from '../../../../sources/zip.ts';
import { asBuffer, CORRUPT, ENCRYPTED, MEBIBYTE, Unreadable } from '../../extraction.ts';
import { isCompoundFile, type Part } from '../../office/office-file.ts';
import type { Element } from '../../office/xml.ts';
import { parseXml } from '../../office/xml-parser.ts';
import { openCompoundFile } from './compound-file.ts';
import { element, type Link, linkTo, part, referenceAt } from './parts.ts';
import { type BiffRecord, FieldReader, RECORD, recordAt, substream } from './records.ts';
import { XlsStyles } from './styles.ts';
import { worksheetPart } from './worksheet.ts';

const BIFF8 = 0x600;
const [WORKSHEET, CHART_SHEET] = [0, 2];

export function openXls(bytes: Uint8Array): Part {
  const stream = workbookStream(asBuffer(bytes));
  const styles = new XlsStyles();
  const sheets: BiffRecord[] = [];
  const filters = new Map<number, string>();
  const links: Link[] = [];
  let theme: Element | undefined;
  let date1904 = false;
  for (const record of substream(stream, 0)) {
    const { type, data } = record;
    if (type === RECORD.FilePass) throw new Unreadable(ENCRYPTED);
    if (type === RECORD.BoundSheet8) sheets.push(record);
    else if (type === RECORD.Date1904) date1904 = data[0] === 1;
    else if (type === RECORD.Lbl) noteFilterRange(data, filters);
    else if (type === RECORD.Theme) theme = themeOf(record);
    else if (type === RECORD.SST) {
      links.push({ type: 'sharedStrings', part: () => part(element('sst'), [], () => sharedStrings(record, styles)) });
    } else styles.add(record);
  }
  if (sheets.length === 0) throw new Error('The workbook has no sheet.');
  links.push(linkTo('styles', styles.styleSheet(theme !== undefined)));
  if (theme) links.push(linkTo('theme', theme));

  const entries = sheets.map((record, index) => {
    const { data } = record;
    const id = String(index);
    if (data[5] === CHART_SHEET) links.push(linkTo('chartsheet', element('chartsheet'), id));
    else if (data[5] === WORKSHEET) {
      const records = substream(stream, data.readUInt32LE(0));
      links.push({ type: 'worksheet', id, part: () => worksheetPart(stream, records, styles, filters.get(index)) });
    }
    const name = new FieldReader(record, 7).string(data[6]).text;
    return element('sheet', { name, state: data[4] & 3 ? 'hidden' : 'visible', 'r:id': id });
  });
  return part(element('workbook', {}, [element('workbookPr', { date1904 }), element('sheets', {}, entries)]), links);
}

function workbookStream(file: Buffer): Buffer {
  let stream = file;
  if (isCompoundFile(file)) {
    const streams = openCompoundFile(file);
    // Under rights management, the workbook's own stream holds only a notice.
    if (streams.has('encryptedpackage') || streams.has('\tdrmcontent')) throw new Unreadable(ENCRYPTED);
    const read = streams.get('workbook') ?? streams.get('book');
    if (!read) throw new Error('The file has no workbook.');
    stream = read();
  }
  // The first record's type is 0x0009, 0x0209, 0x0409 or 0x0809, by the version of Excel.
  if (stream[0] !== 9 || ![0, 2, 4, 8].includes(stream[1])) throw otherContent(file);
  const { type, data } = recordAt(stream, 0);
  if (type === RECORD.BOF && data.readUInt16LE(0) === BIFF8) return stream;
  const advice = 'It is in the format of Excel 95 or earlier. Open it and save it as .xlsx.';
  throw new Unreadable({ kind: 'unreadable', problem: 'old-format', advice });
}

/** What web systems export under an Excel name, since Excel opens it. */
const EXPORTS: [RegExp, string][] = [
  [/urn:schemas-microsoft-com:office:spreadsheet/, 'an XML Spreadsheet 2003 file'],
  [/^MIME-Version:|<(?:!doctype html|html|meta|style|table)\b/i, 'a web page (HTML)'],
  [/^\s*</, 'XML'],
  [/^(?:[\t\n\r]|[ -\xff])*[\t,]/, 'text with tabs or commas'],
];

function otherContent(file: Buffer): Unreadable {
  // Without its zero bytes, the ASCII of UTF-16 reads as that of any other encoding.
  const start = file.toString('latin1', 0, 2048).replace(/^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)|\0/g, '');
  const content = isCompoundFile(file) ? undefined : EXPORTS.find(([pattern]) => pattern.test(start))?.[1];
  const advice = `It is ${content}, in spite of its extension. Open it in Excel and save it as .xlsx.`;
  return new Unreadable(content ? { ...CORRUPT, advice } : CORRUPT);
}

function* sharedStrings(record: BiffRecord, styles: XlsStyles): Generator<Element> {
  const fields = new FieldReader(record, 4);
  // Some programs state more strings than they write.
  for (let left = fields.uint32(); left > 0 && !fields.isAtEnd; left--) yield styles.richText('si', fields.string());
}

const IS_BUILT_IN = 0x20;
const FILTER_DATABASE = 0x0d;
const AREA_3D = 0x3b;

/** A sheet's filter range is a built-in name, of one character, whose formula is that range. */
function noteFilterRange(data: Buffer, filters: Map<number, string>): void {
  if (!(data[0] & IS_BUILT_IN) || data[3] !== 1 || data[15] !== FILTER_DATABASE) return;
  const formula = 16 + (data[14] & 1);
  if (data[formula] === AREA_3D) filters.set(data.readUInt16LE(8) - 1, referenceAt(data, formula + 3));
}

/** The theme of Office 2007 is only named, by its version. */
const THEME_2007 = {
  version: 124_226,
  colours: {
    lt2: 'EEECE1',
    dk2: '1F497D',
    accent1: '4F81BD',
    accent2: 'C0504D',
    accent3: '9BBB59',
    accent4: '8064A2',
    accent5: '4BACC6',
    accent6: 'F79646',
    hlink: '0000FF',
    folHlink: '800080',
  },
};

/** Any other theme is kept as a small zip. */
function themeOf({ data }: BiffRecord): Element | undefined {
  if (data.length === 16 && data.readUInt32LE(12) === THEME_2007.version) {
    const colours = Object.entries(THEME_2007.colours).map(([name, val]) =>
      element(name, {}, [element('srgbClr', { val })]),
    );
    return element('theme', {}, [element('themeElements', {}, [element('clrScheme', {}, colours)])]);
  }
  const zip = data.subarray(16);
  // A larger one, with pictures, goes on in other records, and the palette then stands in for it.
  if (!zip.includes('PK\x05\x06')) return undefined;
  const theme = listZip(zip).find(({ name, size }) => /\/theme\d+\.xml$/.test(name) && size < MEBIBYTE);
  return theme && parseXml(unpack(zip, theme));
}
