import type { Area } from './address.ts';
import { isNumberedHeading } from './headings.ts';
import type { Row } from './sheet.ts';

/** Indexes into a sheet's rows. */
export interface Table {
  /** The header's first tier. */
  first: number;
  /** Its last tier, which names the columns. */
  header: number;
  last: number;
}

export const MAX_HEADER_ROWS = 3;
const MAX_LABEL_LENGTH = 60;
/** The sign of a condition, or a bullet. */
const SIGN = /^[=≠<>≦≧≤≥＝＜＞・●■]+$/;
const LABEL_AND_VALUE = /：|: /;

/**
 * Finds the tables of a sheet. Few authors declare them, so a header is also known by its looks: a row of labels that
 * are all bold or filled or, failing that, plain labels that the next row lines up with.
 */
export function findTables(rows: Row[], declared: Area[]): Table[] {
  const declaredBottoms = new Map(declared.map(({ top, bottom }) => [top, bottom]));
  const emphasised = emphasisedHeaders(rows);
  const tables: Table[] = [];
  for (let first = 0; first < rows.length - 1; first++) {
    const bottom = declaredBottoms.get(rows[first].number);
    let header = bottom === undefined ? (emphasised.get(first) ?? first) : first;
    while (
      header - first + 1 < MAX_HEADER_ROWS &&
      header + 2 < rows.length &&
      subdivides(rows[header + 1], rows[header])
    ) {
      header++;
    }
    const certain = bottom !== undefined || emphasised.has(first);
    const columns = columnsOf(rows.slice(first, header + 1));
    if (!certain && !isPlainHeader(rows[first], rows[header + 1], columns)) continue;

    const left = Math.min(...columns);
    const continues = (index: number) => {
      const row = rows[index];
      if (declaredBottoms.has(row.number)) return false;
      if (bottom !== undefined && row.number <= bottom) return true;
      if (row.cells[0].column < left && isNumberedHeading(row)) return false;
      // A row in another colour that keeps to the columns is a highlighted item, not a new header.
      if (emphasised.has(index) && (!certain || row.gap > 0 || lookOf(row) === lookOf(rows[first]))) return false;
      if (emphasised.has(index) || (lookOf(row) && emphasised.has(index + 1))) return linesUp(row, columns);
      return row.gap === 0 || (row.gap === 1 && certain && linesUp(row, columns));
    };
    let last = header;
    while (last + 1 < rows.length && continues(last + 1)) last++;
    // A lone text at the left edge, below the last item, is a note or the next table's title.
    const isNote = ({ cells }: Row) => cells.length === 1 && cells[0].column <= left;
    while (last > header && isNote(rows[last]) && rows[last].number > (bottom ?? 0)) last--;
    if (last > header) tables.push({ first, header, last });
    first = last;
  }
  return tables;
}

/** The emphasis of a row whose every cell has some. */
function lookOf({ cells }: Row): string {
  return cells.length > 1 && cells.every(({ look }) => look) ? cells[0].look : '';
}

/** Numbers may head columns, as in a calendar, but a header starts with a word. */
export function hasLabels({ cells }: Row): boolean {
  return (
    !cells[0].isNumber &&
    cells.every(({ text, isCheckBox }) => text.length <= MAX_LABEL_LENGTH && !text.startsWith('~~') && !isCheckBox)
  );
}

/** From the first tier of each header to its last. A longer run of one look is just a coloured block. */
function emphasisedHeaders(rows: Row[]): Map<number, number> {
  const headers = new Map<number, number>();
  for (let first = 0, end = 1; first < rows.length; first = end++) {
    const look = lookOf(rows[first]);
    if (!look) continue;
    let widest = first;
    for (; end < rows.length && rows[end].gap === 0 && lookOf(rows[end]) === look; end++) {
      if (rows[end].cells.length >= rows[widest].cells.length) widest = end;
    }
    if (end - first <= MAX_HEADER_ROWS && hasLabels(rows[widest])) headers.set(first, widest);
  }
  return headers;
}

/** Whether `lower` is another tier of a header: it splits a heading of `upper`, and has nothing new under the others. */
function subdivides(lower: Row, upper: Row): boolean {
  const own = lower.cells.filter(({ isRepeated }) => !isRepeated);
  const isEmphasised = own.every(({ look }) => look) && lookOf(upper) !== '';
  if (lower.gap > 0 || !hasLabels(lower) || (!isEmphasised && own.length === lower.cells.length)) return false;
  // A heading that is not merged reaches as far as the next one.
  const counts = upper.cells.map(({ column, right = column }, index) => {
    const end = isEmphasised ? (upper.cells[index + 1]?.column ?? Number.POSITIVE_INFINITY) : right + 1;
    return own.filter((cell) => cell.column >= column && cell.column < end).length;
  });
  const isSplit = counts.some((count) => count > 1);
  if (isEmphasised)
    return isSplit || (own.length > 0 && own.length < lower.cells.length && lookOf(lower) === lookOf(upper));
  return isSplit && counts.reduce((sum, count) => sum + (count > 1 ? count : 0), 0) === own.length;
}

/** Emphasised labels beside plain values make a form, whose first row explains none of the others. */
function isPlainHeader(row: Row, next: Row, columns: Set<number>): boolean {
  const { cells } = row;
  const uniform = cells.every(({ look, isNumber }) => !isNumber && look === cells[0].look);
  const statements = cells.filter(({ text }) => LABEL_AND_VALUE.test(text));
  if (statements.length * 2 > cells.length || cells.some(({ text }) => SIGN.test(text))) return false;
  return uniform && hasLabels(row) && next.gap === 0 && linesUp(next, columns);
}

export function columnsOf(tiers: Row[]): Set<number> {
  return new Set(tiers.flatMap(({ cells }) => cells.map(({ column }) => column)));
}

function linesUp(row: Row, columns: Set<number>): boolean {
  const aligned = row.cells.filter(({ column }) => columns.has(column)).length;
  return aligned >= 2 && aligned * 3 > row.cells.length * 2;
}
