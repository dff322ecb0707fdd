/** Turns the records of a sheet into a worksheet: its rows and cells, the sizes of its grid, merges and tables. */

import type { Part } from '../../office/office-file.ts';
import type { Element } from '../../office/xml.ts';
import { cellAddress, readGrid } from '../sheet-grid.ts';
import { SheetObjects } from './objects.ts';
import { element, escaped, type Link, linkTo, part, referenceAt } from './parts.ts';
import { type BiffRecord, FieldReader, RECORD, recordAt } from './records.ts';
import { drawnParts } from './shapes.ts';
import type { XlsStyles } from './styles.ts';

const { Blank, BoolErr, Formula, Label, LabelSst, MulBlank, MulRk, RK, RString } = RECORD;
const CELLS = new Set<number>([Blank, BoolErr, Formula, Label, LabelSst, MulBlank, MulRk, RECORD.Number, RK, RString]);
const [ROWS, COLUMNS] = [65_536, 256];
const TWIPS_PER_POINT = 20;
const WIDTH_UNITS = 256;

/** `filterRange` is the range that the sheet's filter has, or last had. */
export function worksheetPart(
  stream: Buffer,
  records: Iterable<BiffRecord>,
  styles: XlsStyles,
  filterRange?: string,
): Part {
  /** For each row, where the records of its cells start. They may come in any order, and are decoded a row at a time. */
  const cellRecords = new Map<number, number[]>();
  const heights = new Map<number, number>();
  const columns: Element[] = [];
  const merges: Element[] = [];
  const links: Link[] = [];
  const objects = new SheetObjects();
  let filter: Element | undefined;
  let defaultRowHeight: number | undefined;
  let defaultColWidth: number | undefined;
  for (const record of records) {
    const { type, data } = record;
    const field = (offset: number) => data.readUInt16LE(offset);
    if (CELLS.has(type)) {
      const row = field(0) + 1;
      if (!cellRecords.get(row)?.push(record.start)) cellRecords.set(row, [record.start]);
    } else if (type === RECORD.Row) {
      heights.set(field(0) + 1, field(12) & 0x20 ? 0 : (field(6) & 0x7fff) / TWIPS_PER_POINT);
    } else if (type === RECORD.ColInfo) {
      const width = field(8) & 1 ? 0 : field(4) / WIDTH_UNITS;
      columns.push(element('col', { min: field(0) + 1, max: field(2) + 1, width }));
    } else if (type === RECORD.MergeCells) {
      for (let at = 0; at < field(0); at++) merges.push(element('mergeCell', { ref: referenceAt(data, 2 + 8 * at) }));
    } else if (type === RECORD.Feature11 || type === RECORD.Feature12) {
      const headerRowCount = field(35 + 8 * field(19));
      links.push(linkTo('table', element('table', { ref: referenceAt(data, 4), headerRowCount })));
    } else if (type === RECORD.DefaultRowHeight) defaultRowHeight = field(0) & 2 ? 0 : field(2) / TWIPS_PER_POINT;
    else if (type === RECORD.DefColWidth) defaultColWidth ??= field(0) + 1;
    else if (type === RECORD.DxGCol) defaultColWidth = field(0) / WIDTH_UNITS;
    else if (type === RECORD.AutoFilterInfo) filter = element('autoFilter', { ref: filterRange });
    else objects.add(record);
  }

  // A default size of zero hides whatever states no size of its own.
  if (defaultColWidth === 0) columns.unshift(element('col', { min: 1, max: COLUMNS, width: 0 }));
  if (defaultRowHeight === 0) for (let row = 1; row <= ROWS; row++) if (!heights.has(row)) heights.set(row, 0);
  const root = element('worksheet', {}, [
    element('sheetFormatPr', { defaultRowHeight, defaultColWidth }),
    element('cols', {}, columns),
    element('mergeCells', {}, merges),
    filter,
  ]);
  const drawn = drawnParts(objects, styles, readGrid(root, heights));
  root.children.push(drawn.controls, drawn.oleObjects);

  return part(root, [...links, ...drawn.links, linkTo('comments', objects.comments(styles))], function* () {
    for (const row of [...new Set([...heights.keys(), ...cellRecords.keys()])].sort((a, b) => a - b)) {
      // A cell that is written twice has its last value. The holes of the array are left off.
      const cells: Element[] = [];
      for (const start of cellRecords.get(row) ?? []) {
        for (const { column, style, type, content } of cellsOf(stream, recordAt(stream, start), styles)) {
          cells[column] = element('c', { r: cellAddress(row, column + 1), s: style, t: type }, [content]);
        }
      }
      yield element('row', { r: row, ht: heights.get(row) }, cells);
    }
  });
}

/** A cell's `t` attribute and its child. */
interface Value {
  type?: 's' | 'str' | 'inlineStr' | 'b' | 'e';
  content?: Element;
}

function cellsOf(stream: Buffer, record: BiffRecord, styles: XlsStyles): (Value & { column: number; style: number })[] {
  const { type, data } = record;
  const column = data.readUInt16LE(2);
  if (type !== MulRk && type !== MulBlank) {
    return [{ column, style: data.readUInt16LE(4), ...cellValue(stream, record, styles) }];
  }
  const size = type === MulRk ? 6 : 2;
  return Array.from({ length: Math.floor((data.length - 6) / size) }, (_, index) => {
    const at = 4 + index * size;
    const content = type === MulRk ? stored(rkNumber(data.readInt32LE(at + 2))) : undefined;
    return { column: column + index, style: data.readUInt16LE(at), content };
  });
}

function cellValue(stream: Buffer, record: BiffRecord, styles: XlsStyles): Value {
  const { type, data } = record;
  if (type === Blank) return {};
  if (type === LabelSst) return { type: 's', content: stored(data.readUInt32LE(6)) };
  if (type === RK) return { content: stored(rkNumber(data.readInt32LE(6))) };
  if (type === BoolErr) return booleanOrError(data[6], data[7] !== 0);
  if (type === Label || type === RString) {
    const fields = new FieldReader(record, 6);
    const string = fields.string();
    if (type === RString) string.runs = fields.runs(fields.uint16());
    return { type: 'inlineStr', content: styles.richText('is', string) };
  }
  // A formula's result that is no number is stored as a NaN, whose first byte says what it is.
  if (type !== Formula || data.readUInt16LE(12) !== 0xffff) return { content: stored(data.readDoubleLE(6)) };
  if (data[6] === 1 || data[6] === 2) return booleanOrError(data[8], data[6] === 2);
  return data[6] === 0 ? stringResult(stream, record) : {};
}

/** A formula's text is in a record after it, and after any formula that it shares. */
function stringResult(stream: Buffer, formula: BiffRecord): Value {
  let next = recordAt(stream, formula.end);
  if (next.type === RECORD.ShrFmla || next.type === RECORD.Array || next.type === RECORD.Table) {
    next = recordAt(stream, next.end);
  }
  return next.type === RECORD.String
    ? { type: 'str', content: stored(escaped(new FieldReader(next).string().text)) }
    : {};
}

const ERRORS: Record<number, string> = {
  0: '#NULL!',
  7: '#DIV/0!',
  15: '#VALUE!',
  23: '#REF!',
  29: '#NAME?',
  36: '#NUM!',
};

function booleanOrError(value: number, isError: boolean): Value {
  return isError ? { type: 'e', content: stored(ERRORS[value] ?? '#N/A') } : { type: 'b', content: stored(value && 1) };
}

function stored(value: number | string): Element {
  return element('v', {}, String(value));
}

const DOUBLE = Buffer.alloc(8);

/** A number in 30 bits: an integer or the top of a double, which may count hundredths. */
function rkNumber(bits: number): number {
  DOUBLE.writeInt32LE(bits & ~3, 4);
  const number = bits & 2 ? bits >> 2 : DOUBLE.readDoubleLE(0);
  return bits & 1 ? number / 100 : number;
}
