import type { Area } from './address.ts';
import type { Row } from './sheet.ts';

/** Indexes into a sheet's rows. */
export interface Table {
  header: number;
  last: number;
}

const MAX_HEADER_ROWS = 3;
const MAX_LABEL_LENGTH = 60;

/**
 * Finds the tables of a sheet. Few authors declare them, so a header is also known by its looks: a row of labels that
 * are all bold or filled or, failing that, plain labels that the next row lines up with.
 */
export function findTables(rows: Row[], declared: Area[]): Table[] {
  const declaredBottoms = new Map(declared.map(({ top, bottom }) => [top, bottom]));
  const emphasised = emphasisedHeaders(rows);
  const tables: Table[] = [];
  for (let header = 0; header < rows.length - 1; header++) {
    const bottom = declaredBottoms.get(rows[header].number);
    const certain = bottom !== undefined || emphasised.has(header);
    if (!certain && !isPlainHeader(rows[header], rows[header + 1])) continue;

    const continues = (index: number) => {
      const row = rows[index];
      if (declaredBottoms.has(row.number)) return false;
      if (bottom !== undefined && row.number <= bottom) return true;
      // A row in another colour that keeps to the columns is a highlighted item, not a new header.
      if (emphasised.has(index) && (!certain || row.gap > 0 || lookOf(row) === lookOf(rows[header]))) return false;
      if (emphasised.has(index) || (lookOf(row) && emphasised.has(index + 1))) return linesUp(row, rows[header]);
      return row.gap === 0 || (row.gap === 1 && certain && linesUp(row, rows[header]));
    };
    let last = header;
    while (last + 1 < rows.length && continues(last + 1)) last++;
    // A lone text at the left edge, below the last item, is a note or the next table's title.
    const isNote = ({ cells }: Row) => cells.length === 1 && cells[0].column <= rows[header].cells[0].column;
    while (last > header && isNote(rows[last]) && rows[last].number > (bottom ?? 0)) last--;
    if (last > header) tables.push({ header, last });
    header = last;
  }
  return tables;
}

/** The emphasis of a row whose every cell has some. */
function lookOf({ cells }: Row): string {
  return cells.length > 1 && cells.every(({ look }) => look) ? cells[0].look : '';
}

/** Numbers may head columns, as in a calendar, but a header starts with a word. */
function hasLabels({ cells }: Row): boolean {
  return !cells[0].isNumber && cells.every(({ text }) => text.length <= MAX_LABEL_LENGTH && !text.startsWith('~~'));
}

/** Of a header in tiers, the one that names the most columns. A longer run of one look is just a coloured block. */
function emphasisedHeaders(rows: Row[]): Set<number> {
  const headers = new Set<number>();
  for (let first = 0, end = 1; first < rows.length; first = end++) {
    const look = lookOf(rows[first]);
    if (!look) continue;
    let widest = first;
    for (; end < rows.length && rows[end].gap === 0 && lookOf(rows[end]) === look; end++) {
      if (rows[end].cells.length >= rows[widest].cells.length) widest = end;
    }
    if (end - first <= MAX_HEADER_ROWS && hasLabels(rows[widest])) headers.add(widest);
  }
  return headers;
}

/** Emphasised labels beside plain values make a form, whose first row explains none of the others. */
function isPlainHeader(row: Row, next: Row): boolean {
  const { cells } = row;
  const uniform = cells.every(({ look, isNumber }) => !isNumber && look === cells[0].look);
  return uniform && hasLabels(row) && next.gap === 0 && linesUp(next, row);
}

function linesUp(row: Row, header: Row): boolean {
  const columns = new Set(header.cells.map(({ column }) => column));
  const aligned = row.cells.filter(({ column }) => columns.has(column)).length;
  return aligned >= 2 && aligned * 3 > row.cells.length * 2;
}
