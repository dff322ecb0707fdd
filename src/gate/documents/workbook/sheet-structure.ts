/** Finds the tables and the numbered headings among the rows of a sheet. */

import type { Sheet, SheetRow } from './sheet.ts';
import type { Area } from './sheet-grid.ts';

/** Indexes into a sheet's rows. */
export interface SheetTable {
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
export function findTables(rows: SheetRow[], declared: Area[]): SheetTable[] {
  const declaredBottoms = new Map(declared.map(({ top, bottom }) => [top, bottom]));
  const emphasised = emphasisedHeaders(rows);
  const tables: SheetTable[] = [];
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
    const isNote = ({ cells }: SheetRow) => cells.length === 1 && cells[0].column <= left;
    while (last > header && isNote(rows[last]) && rows[last].number > (bottom ?? 0)) last--;
    if (last > header) tables.push({ first, header, last });
    first = last;
  }
  return tables;
}

/** The emphasis of a row whose every cell has some. */
function lookOf({ cells }: SheetRow): string {
  return cells.length > 1 && cells.every(({ look }) => look) ? cells[0].look : '';
}

/** Numbers may head columns, as in a calendar, but a header starts with a word. */
export function hasLabels({ cells }: SheetRow): boolean {
  return (
    !cells[0].isNumber &&
    cells.every(({ text, isCheckBox }) => text.length <= MAX_LABEL_LENGTH && !text.startsWith('~~') && !isCheckBox)
  );
}

/** From the first tier of each header to its last. A longer run of one look is just a coloured block. */
function emphasisedHeaders(rows: SheetRow[]): Map<number, number> {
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
function subdivides(lower: SheetRow, upper: SheetRow): boolean {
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
function isPlainHeader(row: SheetRow, next: SheetRow, columns: Set<number>): boolean {
  const { cells } = row;
  const uniform = cells.every(({ look, isNumber }) => !isNumber && look === cells[0].look);
  const statements = cells.filter(({ text }) => LABEL_AND_VALUE.test(text));
  if (statements.length * 2 > cells.length || cells.some(({ text }) => SIGN.test(text))) return false;
  return uniform && hasLabels(row) && next.gap === 0 && linesUp(next, columns);
}

export function columnsOf(tiers: SheetRow[]): Set<number> {
  const columns = new Set<number>();
  for (const { cells } of tiers) for (const { column } of cells) columns.add(column);
  return columns;
}

function linesUp(row: SheetRow, columns: Set<number>): boolean {
  const aligned = row.cells.filter(({ column }) => columns.has(column)).length;
  return aligned >= 2 && aligned * 3 > row.cells.length * 2;
}

interface SheetHeading {
  name: string;
  /** From 1. */
  depth: number;
}

const MAX_HEADING_LENGTH = 60;
/** `2.1. Title`, `2.1 Title`, `2-1 Title`, `2.Title`; but not `1.0版`, which has neither a last dot nor a space. */
const DOTTED = /^([1-9]\d?(?:[.-]\d{1,2})*)(?:\.\s*|\s+)(?=[^\d\s.])/;
const CHAPTER = /^第\s*[\d一二三四五六七八九十]+\s*([章節])/;

function parseHeading({ cells }: SheetRow): SheetHeading | undefined {
  if (cells.length > 2 || cells[0].text.length > MAX_HEADING_LENGTH) return undefined;
  // The number may have a cell of its own, unless it is a bare one as in any list of items.
  if (cells.length === 2 && !/^(?:\d+\.[\d.]*|第.{1,3}[章節])$/.test(cells[0].text.normalize('NFKC'))) return undefined;
  const name = cells.map(({ text }) => text).join(' ');
  const plain = name.normalize('NFKC');
  if (name.length > MAX_HEADING_LENGTH || /[。.、,]$/.test(plain)) return undefined;
  const unit = CHAPTER.exec(plain)?.[1];
  if (unit) return { name, depth: unit === '章' ? 1 : 2 };
  const [opening, number] = DOTTED.exec(plain) ?? [];
  // `3 times` is a quantity, unless it stands out.
  if (!opening || (!/[.-]/.test(opening) && !cells[0].look)) return undefined;
  return { name, depth: number.split(/[.-]/).length };
}

function isNumberedHeading(row: SheetRow): boolean {
  return parseHeading(row) !== undefined;
}

/** The rows outside tables that open a section. A numbered row with nothing under it is an item of a list. */
export function findHeadings(
  { rows, floating }: Sheet,
  isInTable: (index: number) => boolean,
): Map<SheetRow, SheetHeading> {
  const candidates: (SheetHeading & { row: SheetRow; hasContent: boolean })[] = [];
  let open: typeof candidates = [];
  let nextFloating = 0;
  const passFloatingAbove = (number: number) => {
    for (; floating[nextFloating]?.row < number; nextFloating++) for (const heading of open) heading.hasContent = true;
  };
  for (const [index, row] of rows.entries()) {
    passFloatingAbove(row.number);
    const heading = isInTable(index) ? undefined : parseHeading(row);
    const { column } = row.cells[0];
    // Steps that are numbered within a section are indented under its heading.
    if (heading && !open.some((outer) => outer.depth >= heading.depth && outer.row.cells[0].column < column)) {
      const candidate = { ...heading, row, hasContent: false };
      open = [...open.filter(({ depth }) => depth < heading.depth), candidate];
      candidates.push(candidate);
    } else for (const outer of open) outer.hasContent = true;
  }
  passFloatingAbove(Number.POSITIVE_INFINITY);
  // A list or a table of contents has text only after its last entry, if at all.
  const filled = candidates.filter(({ hasContent }) => hasContent);
  const isList = candidates.length > open.length && filled.every((heading) => open.includes(heading));
  return new Map(isList ? [] : filled.map((heading) => [heading.row, heading]));
}
