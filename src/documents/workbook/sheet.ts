import { shapeTexts, visibleShapes } from '../office/drawing.ts';
import type { Part } from '../office/office-file.ts';
import { child, children, type Element, isTrue } from '../office/xml.ts';
import { oneLine } from '../text-builder.ts';
import { type Area, parseArea } from './address.ts';
import type { CellValue, CellValues } from './cell-values.ts';

export interface Cell extends CellValue {
  column: number;
}

export interface Row {
  number: number;
  /** Left to right, none of them empty. */
  cells: Cell[];
  /** How many blank rows a person sees above this one. */
  gap: number;
}

export interface Shape {
  row: number;
  column: number;
  text: string;
}

/** What a person sees of a sheet, from the top down. */
export interface Sheet {
  rows: Row[];
  shapes: Shape[];
  /** The tables and filter ranges that the author declared, each from its header row. */
  declaredTables: Area[];
}

type IsHidden = (index: number) => boolean;

export function readSheet(part: Part, values: CellValues): Sheet {
  const rows: Row[] = [];
  const hiddenRows = new Set<number>();
  let number = 0;
  const root = part.read('worksheet', {
    parent: 'sheetData',
    each: (row) => {
      number = Number(row.attributes.r ?? number + 1);
      if (isTrue(row.attributes.hidden) || Number(row.attributes.ht) === 0) hiddenRows.add(number);
      const cells = cellsOf(row, values);
      if (cells.length > 0) rows.push({ number, cells, gap: 0 });
    },
  });
  const rowHidden: IsHidden = (row) => hiddenRows.has(row);
  const columnHidden = hiddenColumns(root);
  const tables = part.related('table').map((table) => table.read('table'));
  return {
    rows: visibleRows(rows, areasOf(children(child(root, 'mergeCells'), 'mergeCell')), rowHidden, columnHidden),
    shapes: readShapes(part, rowHidden, columnHidden),
    declaredTables: areasOf([
      ...tables.filter((table) => table.attributes.headerRowCount !== '0'),
      ...children(root, 'autoFilter'),
    ]),
  };
}

function areasOf(elements: Element[]): Area[] {
  return elements.flatMap(({ attributes }) => parseArea(attributes.ref) ?? []);
}

function cellsOf(row: Element, values: CellValues): Cell[] {
  const cells: Cell[] = [];
  let column = 0;
  for (const cell of children(row, 'c')) {
    column = parseArea(cell.attributes.r)?.left ?? column + 1;
    if (cell.children.length === 0) continue;
    const { text, isNumber, look } = values.of(cell);
    if (text) cells.push({ text, isNumber, look, column });
  }
  return cells;
}

function hiddenColumns(root: Element): IsHidden {
  const hidden = new Uint8Array(16_385);
  for (const { attributes } of children(root, 'cols').flatMap((group) => group.children)) {
    if (isTrue(attributes.hidden) || Number(attributes.width) === 0) {
      hidden.fill(1, Number(attributes.min), Number(attributes.max) + 1);
    }
  }
  return (column) => hidden[column] === 1;
}

function allHidden(first: number, last: number, hidden: IsHidden): boolean {
  for (let index = first; index <= last; index++) if (!hidden(index)) return false;
  return true;
}

/** Drops what is hidden or lies under a merge, and repeats a merged value on each row that has something of its own. */
function visibleRows(rows: Row[], merges: Area[], rowHidden: IsHidden, columnHidden: IsHidden): Row[] {
  const waiting = merges.toSorted((a, b) => b.top - a.top);
  let open: { area: Area; cell: Cell | undefined }[] = [];
  let lastOccupied = 0;
  const visible: Row[] = [];
  for (const { number, cells } of rows) {
    for (let area = waiting.at(-1); area && area.top <= number; area = waiting.at(-1)) {
      const { top, left, right } = area;
      const shown = top === number && !allHidden(left, right, columnHidden);
      open.push({ area, cell: shown ? cells.find(({ column }) => column === left) : undefined });
      waiting.pop();
    }
    open = open.filter(({ area }) => area.bottom >= number);
    if (rowHidden(number)) continue;
    const unmerged = cells.filter(
      ({ column }) => !columnHidden(column) && !open.some(({ area }) => area.left <= column && column <= area.right),
    );
    const starting = open.filter(({ area, cell }) => cell && area.top === number);
    if (unmerged.length + starting.length === 0) continue;
    let gap = 0;
    for (let above = number - 1; above > lastOccupied && gap < 2; above--) if (!rowHidden(above)) gap++;
    lastOccupied = starting.reduce((last, { area }) => Math.max(last, area.bottom), Math.max(lastOccupied, number));
    const merged = open.flatMap(({ cell }) => cell ?? []);
    visible.push({ number, gap, cells: [...unmerged, ...merged].sort((a, b) => a.column - b.column) });
  }
  return visible;
}

function readShapes(sheet: Part, rowHidden: IsHidden, columnHidden: IsHidden): Shape[] {
  const shapes: Shape[] = [];
  for (const drawing of sheet.related('drawing')) {
    for (const anchor of drawing.read('wsDr').children) {
      const position = (corner: string, axis: string) => Number(child(anchor, corner, axis)?.text ?? 0) + 1;
      const [row, column] = [position('from', 'row'), position('from', 'col')];
      // A shape that is sized with its cells collapses when they are hidden, and then ends at the next cell's edge.
      const collapsed = (axis: string, first: number, hidden: IsHidden) => {
        const last = position('to', axis) - (position('to', `${axis}Off`) === 1 ? 1 : 0);
        return allHidden(first, Math.max(first, last), hidden);
      };
      if (collapsed('row', row, rowHidden) || collapsed('col', column, columnHidden)) continue;
      const texts = visibleShapes(anchor).flatMap((shape) => shapeTexts(shape, drawing));
      for (const text of texts.map(oneLine)) if (text) shapes.push({ row, column, text });
    }
  }
  return shapes.sort((a, b) => a.row - b.row || a.column - b.column);
}
