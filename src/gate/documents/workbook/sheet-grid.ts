/** Locates things on a sheet, by cell address and by distance in points. */

import { type Box, boxAround, type Point } from '../geometry.ts';
import { EMU_PER_POINT } from '../office/drawing.ts';
import { child, children, type Element, isTrue } from '../office/xml.ts';

/** A rectangle of cells, 1-based and inclusive. */
export interface Area {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

const AREA = /^[A-Z]{1,3}(\d+)(?::([A-Z]{1,3})(\d+))?$/;

/** Reads `B5` or `B5:F9`. */
export function parseArea(reference = ''): Area | undefined {
  const match = AREA.exec(reference);
  if (!match) return undefined;
  const [, top, right = reference, bottom = top] = match;
  return { top: Number(top), left: columnNumber(reference), bottom: Number(bottom), right: columnNumber(right) };
}

export function parseColumn(reference = ''): number | undefined {
  return AREA.test(reference) ? columnNumber(reference) : undefined;
}

/** From the letters that a reference starts with. */
function columnNumber(reference: string): number {
  let number = 0;
  for (let at = 0; at < reference.length && reference[at] >= 'A'; at++)
    number = number * 26 + reference.charCodeAt(at) - 64;
  return number;
}

export function cellAddress(row: number, column: number): string {
  let letters = '';
  for (let rest = column; rest > 0; rest = Math.floor((rest - 1) / 26)) {
    letters = String.fromCharCode(65 + ((rest - 1) % 26)) + letters;
  }
  return letters + row;
}

const MAX_ROWS = 1_048_576;
const MAX_COLUMNS = 16_384;
/** A column's width counts digits of the workbook's font, which are 6 to 8 pixels wide. */
const POINTS_PER_DIGIT = 5.5;

/** The rows or the columns of a sheet, numbered from 1 and measured in points. A hidden one has no size. */
class Axis {
  /** Where each one starts, as far as anyone has asked. */
  readonly #starts = [0, 0];

  constructor(
    private readonly sizeOf: (index: number) => number,
    private readonly count: number,
  ) {}

  isHidden(index: number): boolean {
    return this.sizeOf(index) === 0;
  }

  allHidden(first: number, last: number): boolean {
    for (let index = first; index <= last; index++) if (!this.isHidden(index)) return false;
    return true;
  }

  startOf(index: number): number {
    const starts = this.#starts;
    const wanted = Math.min(index, this.count + 1);
    while (starts.length <= wanted) starts.push(starts[starts.length - 1] + this.sizeOf(starts.length - 1));
    return starts[wanted] ?? 0;
  }

  indexAt(position: number): number {
    let [low, high] = [1, 2];
    while (high <= this.count && this.startOf(high) <= position) [low, high] = [high, high * 2];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (this.startOf(middle) <= position) low = middle;
      else high = middle;
    }
    return low;
  }
}

export interface Grid {
  rows: Axis;
  columns: Axis;
}

/** `heights` has the rows that state theirs. */
export function readGrid(sheet: Element, heights: Map<number, number>): Grid {
  const { defaultRowHeight, defaultColWidth } = child(sheet, 'sheetFormatPr')?.attributes ?? {};
  const height = Number(defaultRowHeight) || 15;
  const width = Number(defaultColWidth) || 9;
  const widths = new Float32Array(MAX_COLUMNS + 1).fill(width);
  for (const range of children(sheet, 'cols').flatMap((group) => group.children)) {
    const stated = isTrue(range.attribute('hidden')) ? 0 : Number(range.attribute('width') ?? width);
    widths.fill(stated, Number(range.attribute('min')), Number(range.attribute('max')) + 1);
  }
  return {
    rows: new Axis((row) => heights.get(row) ?? height, MAX_ROWS),
    columns: new Axis((column) => (widths[column] ?? width) * POINTS_PER_DIGIT, MAX_COLUMNS),
  };
}

/** A cell, counted from 0, and a distance into it in points. */
type Corner = [column: number, across: number, row: number, down: number];

/** The box between two corners. Undefined if its cells are hidden, since an object collapses with them. */
export function boxBetween({ rows, columns }: Grid, from: Corner, to: Corner): Box | undefined {
  // An object that ends at a cell's edge is not in that cell.
  const isCollapsed = (axis: Axis, at: number) =>
    axis.allHidden(from[at] + 1, Math.max(from[at] + 1, to[at] + (to[at + 1] > 0 ? 1 : 0)));
  if (isCollapsed(columns, 0) || isCollapsed(rows, 2)) return undefined;
  const along = (axis: Axis, index: number, offset: number) =>
    Math.max(axis.startOf(index + 1), Math.min(axis.startOf(index + 1) + offset, axis.startOf(index + 2) - 0.1));
  const pointOf = ([column, across, row, down]: Corner): Point => ({
    x: along(columns, column, across),
    y: along(rows, row, down),
  });
  return boxAround(pointOf(from), pointOf(to));
}

/** The box of a DrawingML anchor, which is between two cells, from one cell, or at a fixed place. */
export function anchoredBox(grid: Grid, anchor: Element): Box | undefined {
  const cornerOf = (element: Element | undefined): Corner => {
    const value = (name: string) => Number(child(element, name)?.text) || 0;
    return [value('col'), value('colOff') / EMU_PER_POINT, value('row'), value('rowOff') / EMU_PER_POINT];
  };
  const length = (name: string, key: string) => (Number(child(anchor, name)?.attributes[key]) || 0) / EMU_PER_POINT;
  const [from, to] = [child(anchor, 'from'), child(anchor, 'to')];
  if (to) return boxBetween(grid, cornerOf(from), cornerOf(to));
  const corner = from
    ? boxBetween(grid, cornerOf(from), cornerOf(from))
    : { x: length('pos', 'x'), y: length('pos', 'y') };
  return corner && { x: corner.x, y: corner.y, width: length('ext', 'cx'), height: length('ext', 'cy') };
}
