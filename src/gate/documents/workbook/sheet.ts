/** Reads one sheet into the rows and cells that a person sees, with merges resolved and hidden cells dropped. */

import type { Fill } from '../office/fills.ts';
import type { Part } from '../office/office-file.ts';
import { child, children, type Element, isTrue } from '../office/xml.ts';
import type { CellValue, CellValues } from './cell-values.ts';
import {
  type CellComment,
  type CheckBox,
  type Floating,
  inReadingOrder,
  readComments,
  readFloating,
} from './floating.ts';
import { type Area, type Grid, parseArea, parseColumn, readGrid } from './sheet-grid.ts';

export interface SheetCell extends CellValue {
  column: number;
  /** The last column of its merge. */
  right?: number;
  /** The last row of its merge. */
  bottom?: number;
  /** It is merged with the cell above, whose text it repeats. */
  isRepeated?: boolean;
  /** A check box or an option button that lies over the cell. */
  isCheckBox?: boolean;
}

export function makeCell(column: number, text: string, look = '', isNumber = false): SheetCell {
  return { column, text, look, isNumber };
}

/** Each place that spreads a cell would give it another shape, and V8 would compile the layout anew for each. */
export function copyCell(cell: SheetCell, changes: Partial<SheetCell> = {}): SheetCell {
  const { column, text, look, isNumber, right, bottom, isRepeated, isCheckBox } = cell;
  return Object.assign({ column, text, look, isNumber, right, bottom, isRepeated, isCheckBox }, changes);
}

export const byColumn = (a: SheetCell, b: SheetCell) => a.column - b.column;

export interface SheetRow {
  number: number;
  /** Left to right, none of them empty. */
  cells: SheetCell[];
  /** How many blank rows a person sees above this one. */
  gap: number;
}

/** Neighbouring cells of one fill, with or without text. */
interface FilledRange {
  left: number;
  right: number;
  fill: Fill;
}

/** What a person sees of a sheet, from the top down. */
export interface Sheet {
  rows: SheetRow[];
  /** By row number, from left to right. */
  fills: Map<number, FilledRange[]>;
  grid: Grid;
  floating: Floating[];
  comments: CellComment[];
  /** The tables and filter ranges that the author declared, each from its header row. */
  declaredTables: Area[];
}

export function readSheet(part: Part, values: CellValues, people: string[]): Sheet {
  const rows: SheetRow[] = [];
  const heights = new Map<number, number>();
  const pictures: Floating[] = [];
  const fills: Sheet['fills'] = new Map();
  let number = 0;
  const root = part.read('worksheet', {
    parent: 'sheetData',
    each: (row) => {
      number = Number(row.attribute('r') ?? number + 1);
      const height = isTrue(row.attribute('hidden')) ? '0' : row.attribute('ht');
      if (height) heights.set(number, Number(height));
      const { cells, filled } = readCells(row, values, (column) =>
        pictures.push({ kind: 'left-out', row: number, column, leftOut: 'picture' }),
      );
      if (filled.length > 0) fills.set(number, filled);
      if (cells.length > 0) rows.push({ number, cells, gap: 0 });
    },
  });
  const grid = readGrid(root, heights);
  const { floating, checkBoxes } = readFloating(part, root, grid);
  const tables = part.related('table').map((table) => table.read('table'));
  const merges = areasOf(children(child(root, 'mergeCells'), 'mergeCell'));
  // A merge has the fill of its first cell, which some programs do not copy to the others.
  for (const { top, left, right } of merges) {
    const range = fills.get(top)?.find((each) => each.left <= left && left <= each.right);
    if (range) range.right = Math.max(range.right, right);
  }
  return {
    fills,
    grid,
    rows: visibleRows(withCheckBoxes(rows, checkBoxes), merges, grid),
    floating: [...floating, ...pictures.filter(({ row }) => !grid.rows.isHidden(row))].sort(inReadingOrder),
    comments: readComments(part, grid, people),
    declaredTables: areasOf([
      ...tables.filter((table) => table.attributes.headerRowCount !== '0'),
      ...children(root, 'autoFilter'),
    ]),
  };
}

function areasOf(elements: Element[]): Area[] {
  return elements.map((element) => parseArea(element.attribute('ref'))).filter((area) => area !== undefined);
}

function readCells(row: Element, values: CellValues, onPicture: (column: number) => void) {
  const cells: SheetCell[] = [];
  const filled: FilledRange[] = [];
  const all = row.children;
  let column = 0;
  let known = -1;
  for (let at = 0; at < all.length; at++) {
    const cell = all[at];
    if (cell.name !== 'c') continue;
    const isEmpty = cell.children.length === 0;
    const fill = values.fillOf(cell);
    // Many sheets are full of empty cells with borders.
    if (isEmpty && !fill) continue;
    column = columnAt(all, at, known, column);
    known = at;
    const last = filled.at(-1);
    if (last && last.fill === fill && last.right === column - 1) last.right = column;
    else if (fill) filled.push({ left: column, right: column, fill });
    if (isEmpty) continue;
    const { text, isNumber, look } = values.of(cell);
    // A picture in a cell is value metadata, with this error in its place for older programs.
    if (text === '#VALUE!' && cell.attribute('vm')) onPicture(column);
    else if (text) cells.push(makeCell(column, text, look, isNumber));
  }
  return { cells, filled };
}

/** A cell without an address follows the one before it. The cell `known` is in `knownColumn`. */
function columnAt(cells: readonly Element[], at: number, known: number, knownColumn: number): number {
  for (let before = at; before > known; before--) {
    const column = parseColumn(cells[before].attribute('r'));
    if (column) return column + at - before;
  }
  return knownColumn + at - known;
}

function withCheckBoxes(rows: SheetRow[], checkBoxes: CheckBox[]): SheetRow[] {
  if (checkBoxes.length === 0) return rows;
  const byNumber = new Map(rows.map((row) => [row.number, row]));
  // A box comes before the text of its cell, which is often its label.
  for (const { row: number, column, text } of checkBoxes.toReversed()) {
    const row = byNumber.get(number) ?? { number, cells: [], gap: 0 };
    row.cells.unshift(copyCell(makeCell(column, text), { isCheckBox: true }));
    byNumber.set(number, row);
  }
  return [...byNumber.values()].sort((a, b) => a.number - b.number);
}

/** Drops what is hidden or lies under a merge, and repeats a merged value on each row that has something of its own. */
function visibleRows(rows: SheetRow[], merges: Area[], grid: Grid): SheetRow[] {
  const waiting = merges.toSorted((a, b) => b.top - a.top);
  let open: { area: Area; cell: SheetCell | undefined }[] = [];
  let lastOccupied = 0;
  const visible: SheetRow[] = [];
  for (const { number, cells } of rows) {
    for (let area = waiting.at(-1); area && area.top <= number; area = waiting.at(-1)) {
      const { top, left, bottom, right } = area;
      const isShown = top === number && !grid.columns.allHidden(left, right);
      const first = cells.find(({ column, isCheckBox }) => column === left && !isCheckBox);
      // Programs write merges that overlap, and a cell is shown in only one.
      const cell = isShown && first?.right === undefined ? first : undefined;
      if (cell) Object.assign(cell, { right, bottom });
      open.push({ area, cell });
      waiting.pop();
    }
    open = open.filter(({ area }) => area.bottom >= number);
    if (grid.rows.isHidden(number)) continue;
    const isCovered = (column: number) =>
      grid.columns.isHidden(column) || open.some(({ area }) => area.left <= column && column <= area.right);
    const shown = cells.filter(({ column, isCheckBox }) => isCheckBox || !isCovered(column));
    const starting = open.filter(({ area, cell }) => cell && area.top === number);
    if (shown.length + starting.length === 0) continue;
    let gap = 0;
    for (let above = number - 1; above > lastOccupied && gap < 2; above--) if (!grid.rows.isHidden(above)) gap++;
    lastOccupied = starting.reduce((last, { area }) => Math.max(last, area.bottom), Math.max(lastOccupied, number));
    for (const { area, cell } of open)
      if (cell) shown.push(area.top < number ? copyCell(cell, { isRepeated: true }) : cell);
    visible.push({ number, cells: shown.sort(byColumn), gap });
  }
  return visible;
}
