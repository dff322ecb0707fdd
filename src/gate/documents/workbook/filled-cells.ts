/** Puts a mark in the empty cells of a sheet whose fill says something, under the headings that give it its meaning. */

import { namesSecret } from '../../secrets/secret-names.ts';
import { FillMarks, findMeaningfulFills, isTime, type Slot } from '../office/fills.ts';
import { byColumn, copyCell, makeCell, type Sheet, type SheetCell, type SheetRow } from './sheet.ts';
import { columnsOf, hasLabels, MAX_HEADER_ROWS, type SheetTable } from './sheet-structure.ts';

/** A heading, over the columns from `column` to `right`. */
type ChartHeading = SheetCell & { right: number };

const MIN_TIMELINE = 3;

/** The sheet's rows and tables with marks added. A chart of fills has too little text to have been found as a table. */
export function withFillMarks(sheet: Sheet, found: SheetTable[]): { rows: SheetRow[]; tables: SheetTable[] } {
  if (sheet.fills.size === 0) return { rows: sheet.rows, tables: found };
  const marks = new FillMarks();
  const startingAt = new Map(found.map((table) => [table.first, endedAboveChart(sheet, table)]));
  const rows: SheetRow[] = [];
  const tables: SheetTable[] = [];
  for (let first = 0; first < sheet.rows.length; ) {
    const table = startingAt.get(first);
    const chart = chartAt(sheet, first, startingAt, marks);
    const header = chart?.header ?? (table && table.last > table.header ? table.header : undefined);
    const end = chart?.end ?? (table?.last ?? first) + 1;
    const block = chart?.rows ?? sheet.rows.slice(first, end);
    if (header !== undefined) {
      tables.push({ first: rows.length, header: rows.length + header - first, last: rows.length + block.length - 1 });
    }
    for (const row of block) rows.push(row);
    first = end;
  }
  const inTables = new Set(tables.flatMap(({ first, last }) => rows.slice(first, last + 1)));
  return { rows: rows.map((row) => (inTables.has(row) ? row : withLegend(sheet, row, marks))), tables };
}

/** A title or a form right above a chart may have been taken for its header. */
function endedAboveChart(sheet: Sheet, table: SheetTable): SheetTable {
  const { rows } = sheet;
  const header = rows[table.header];
  if (isTimeline(header) || dividesTime(rows[table.header + 1], [header])) return table;
  const width = columnsOf(rows.slice(table.first, table.header + 1)).size;
  const at = rows
    .slice(table.header + 1, table.last + 1)
    .findIndex((row) => row.cells.length > width && isTimeline(row));
  const isChart = at >= 0 && chartAt(sheet, table.header + 1 + at, new Map(), new FillMarks());
  return isChart ? { ...table, last: table.header + at } : table;
}

function isTimeline(row: SheetRow | undefined): boolean {
  const last = row?.cells.slice(-MIN_TIMELINE) ?? [];
  return last.length === MIN_TIMELINE && last.every(({ text }) => isTime(text));
}

/** Whether a row splits the timeline above it, as days split months. A row of data would fill other columns too. */
function dividesTime(lower: SheetRow | undefined, tiers: SheetRow[]): boolean {
  const above = tiers.flatMap(({ cells }) => cells);
  if (lower?.gap !== 0 || !isTimeline(lower) || !isTime(above[above.length - 1].text)) return false;
  const labels = new Set(above.filter(({ text }) => !isTime(text)).map(({ column }) => column));
  const reaches = lower.cells[lower.cells.length - 1].column >= above[above.length - 1].column;
  return reaches && lower.cells.every(({ column, isRepeated }) => isRepeated || !labels.has(column));
}

/** The table that starts at a row, up to the row `end`, if any of its cells gets a mark. */
function chartAt(sheet: Sheet, first: number, startingAt: Map<number, SheetTable>, marks: FillMarks) {
  const { rows } = sheet;
  const table = startingAt.get(first);
  const { cells } = rows[first];
  const isMonths = cells.every(({ text }) => isTime(text)) && isTimeline(rows[first + 1]);
  if (!table && !isMonths && !isTimeline(rows[first]) && !(cells.length > 1 && hasLabels(rows[first])))
    return undefined;
  let header = table?.header ?? first;
  while (header - first + 1 < MAX_HEADER_ROWS && dividesTime(rows[header + 1], rows.slice(first, header + 1))) header++;
  const tiers = rows.slice(first, header + 1);
  const isChart = isTimeline(rows[header]);

  // Emphasised labels beside plain values make a form, whose first row explains none of the others.
  if (!isChart && cells.some(({ look }) => !look) && cells.slice(1).some(({ look }) => look)) return undefined;

  const opensAnother = (index: number, isAfterBlank: boolean) => {
    const row = rows[index];
    if (!isChart) {
      const isAligned = row.cells.every(({ column }) => cells.some((cell) => cell.column === column));
      return isAfterBlank || !isAligned || startingAt.has(index) || row.cells.length >= cells.length;
    }
    // A task's own dates end before the timeline, and a few tasks may have been taken for a table.
    const reaches = row.cells[row.cells.length - 1].column >= (rows[header].cells.at(-MIN_TIMELINE)?.column ?? 0);
    return (
      (reaches && isTimeline(row)) || (isAfterBlank && startingAt.has(index) && row.cells.every(({ look }) => look))
    );
  };
  const body = bodyUnder(sheet, header, Math.max(table?.last ?? header, header), opensAnother);
  if (!body.some(({ number }) => sheet.fills.has(number))) return undefined;

  const headings = findChartHeadings(sheet, tiers, body);
  const fills = findMeaningfulFills(
    ['', ...headings.map(({ text }) => text)],
    body.map((row) => fillSlots(sheet, row, headings)),
  );
  if (!fills.some((row) => row.slice(1).some(Boolean))) return undefined;
  const added = body.flatMap((row, index) => {
    const marked = headings.flatMap(({ column }, at) => {
      const fill = fills[index][at + 1];
      return fill ? makeCell(column, marks.of(fill)) : [];
    });
    return marked.length > 0 ? withCells(row, marked) : [];
  });
  const lastMarked = added[added.length - 1];

  let end = header + 1;
  // It takes in the whole of any table that it reaches into.
  for (let last = table?.last ?? header; end <= last || rows[end]?.number <= lastMarked.number; end++) {
    last = Math.max(last, startingAt.get(end)?.last ?? last);
  }
  const numbers = new Set(added.map(({ number }) => number));
  const unmarked = rows.slice(header + 1, end).filter(({ number }) => !numbers.has(number));
  const named = new Set(tiers.flatMap((tier) => tier.cells.map(({ column }) => column)));
  const names = withCells(
    rows[header],
    headings.filter(({ column }) => !named.has(column)),
  );
  return {
    header,
    end,
    rows: [...tiers.slice(0, -1), names, ...[...unmarked, ...added].sort((a, b) => a.number - b.number)],
  };
}

/** The rows under a header, also those that have only fills: as far as the row `last`, and then to a wide gap. */
function bodyUnder(
  { rows, fills, grid }: Sheet,
  header: number,
  last: number,
  opensAnother: (index: number, isAfterBlank: boolean) => boolean,
): SheetRow[] {
  const body: SheetRow[] = [];
  let next = header + 1;
  let blanks = 0;
  for (let number = rows[header].number + 1; next <= last || blanks < 2; number++) {
    if (rows[next]?.number === number) {
      if (next > last && opensAnother(next, blanks > 0)) break;
      body.push(rows[next++]);
      blanks = 0;
    } else if (grid.rows.isHidden(number)) continue;
    else if (fills.has(number)) {
      const merged = rows[next - 1].cells.filter(({ bottom = 0 }) => bottom >= number);
      body.push({ number, cells: merged.map((cell) => copyCell(cell, { isRepeated: true })), gap: 0 });
    } else blanks++;
  }
  return body;
}

/** A heading reaches to the next one. A month over several columns is repeated for each if a bar ends within it. */
function findChartHeadings({ fills, grid }: Sheet, tiers: SheetRow[], body: SheetRow[]): ChartHeading[] {
  const lowest = new Map(tiers.flatMap(({ cells }) => cells.map((cell) => [cell.column, cell])));
  const cells = [...lowest.values()].sort(byColumn);
  const edges = new Set<number>();
  for (const { number } of body) for (const { left, right } of fills.get(number) ?? []) edges.add(left).add(right + 1);
  return cells.flatMap((cell, at) => {
    const { column, text } = cell;
    const over = (column: number, right: number) => Object.assign(copyCell(cell), { column, right });
    const step = at > 0 && isTime(text) && isTime(cells[at - 1].text) ? column - cells[at - 1].column : 1;
    const end = cells[at + 1]?.column ?? (cell.right ? cell.right + 1 : column + step);
    const columns = isTime(text) ? Array.from({ length: end - column }, (_, offset) => column + offset) : [];
    if (!columns.slice(1).some((each) => edges.has(each))) return over(column, end - 1);
    return columns.filter((each) => !grid.columns.isHidden(each)).map((each) => over(each, each));
  });
}

/** The first slot is for a label to the left of the headings. */
function fillSlots({ fills }: Sheet, { number, cells }: SheetRow, headings: ChartHeading[]): Slot[] {
  const ranges = fills.get(number) ?? [];
  let nextRange = 0;
  let nextCell = 0;
  const slotAt = (column: number, right: number): Slot => {
    while (ranges[nextRange]?.right < column) nextRange++;
    while ((cells[nextCell]?.right ?? cells[nextCell]?.column) < column) nextCell++;
    const range = ranges[nextRange];
    const cell = cells[nextCell];
    return { text: cell?.column <= right ? cell.text : '', fill: range?.left <= column ? range.fill : undefined };
  };
  const outside = cells.findLast(({ column }) => column < headings[0].column);
  const label = outside && slotAt(outside.column, outside.column);
  const slots = headings.map(({ column, right }) => slotAt(column, right));
  return [label ?? { text: '', fill: slots[0].fill }, ...slots];
}

/** A legend has a small patch of a chart's colour, and right after it what that means. */
function withLegend({ fills, grid }: Sheet, row: SheetRow, marks: FillMarks): SheetRow {
  const patches = (fills.get(row.number) ?? []).filter(
    ({ left, right, fill }) =>
      marks.has(fill) &&
      !grid.columns.isHidden(left) &&
      row.cells.some(({ column }) => column > right && column <= right + 2) &&
      !row.cells.some((cell) => cell.column <= right && (cell.right ?? cell.column) >= left),
  );
  if (patches.length === 0 || namesSecret(row.cells)) return row;
  return withCells(
    row,
    patches.map(({ left, fill }) => makeCell(left, marks.of(fill))),
  );
}

function withCells(row: SheetRow, cells: SheetCell[]): SheetRow {
  return { number: row.number, cells: [...row.cells, ...cells].sort(byColumn), gap: row.gap };
}
