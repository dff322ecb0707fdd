/** Reads the tables that have lines between their columns, giving each glyph to the cell that it is drawn in. */

import { findAlignedTables } from './aligned-tables.ts';
import { type Fragment, joinGlyphs, joinPieces, type PageTable } from './fragments.ts';
import { alongText, type Glyph, type Segment } from './page-drawing.ts';
import { type CellBox, findGrids, TOLERANCE_POINTS } from './ruled-cells.ts';

/** The columns of a table, which it may go on with on the next page, or after a frame. */
export interface RuledColumns {
  /** The left edge of each column that is written. */
  starts: number[];
  edges: number[];
  firstRow: string;
}

interface RuledCell extends CellBox {
  glyphs: Glyph[];
  lines: Fragment[];
}

/** A box with more lines than this frames a part of the page, and its text keeps its paragraphs. */
const MAX_CELL_LINES = 30;
/** A merged cell with more characters than this is written once, and not in each row or column that it covers. */
const MAX_REPEATED_DOWN = 100;
const MAX_REPEATED_ACROSS = 10;

const isNear = (a: number, b: number) => Math.abs(a - b) <= TOLERANCE_POINTS;
const sorted = (numbers: number[]) => [...new Set(numbers)].sort((a, b) => a - b);
const textOf = (lines: Fragment[]) => lines.map(({ text }) => text).join('');
const hasText = ({ lines }: RuledCell) => lines.length > 0;

export function findRuledTables(glyphs: Glyph[], rules: Segment[], pageBefore: RuledColumns[]) {
  const angle = mainAngle(glyphs);
  const grids = findGrids(rules.map(([from, to]) => [alongText(from, angle), alongText(to, angle)]))
    .filter((boxes) => boxes.length > 1)
    .map((boxes) =>
      boxes.map(({ left, right, top, bottom }): RuledCell => ({ left, right, top, bottom, glyphs: [], lines: [] })),
    );
  fillCells(grids.flat(), glyphs, angle);

  const tables: PageTable[] = [];
  const taken = new Set<Glyph>();
  const columns: RuledColumns[] = [];
  for (const cells of grids.flatMap(tablesIn).sort((a, b) => a[0].top - b[0].top)) {
    const edges = sorted(cells.flatMap(({ left, right }) => [left, right]));
    const before = [...pageBefore, ...columns].findLast((other) => hasSameWalls(other.edges, edges));
    const inherited = before?.starts.map((x) => x + edges[0] - before.edges[0]);
    const written = cells.filter(hasText);
    const own = sorted(written.map(({ left }) => left));
    const starts = sorted([...own, ...(inherited ?? []).filter((x) => !own.some((left) => isNear(left, x)))]);
    const rows = arrangeRows(cells, starts);
    // A lone row of tall boxes is a page's layout.
    const isGrid = rows.length > 1 || written.every(({ lines }) => lines.length <= 2);
    const isTable = isGrid && rows.some((row) => new Set(row.filter((lines) => lines.length)).size > 1);
    if (!isTable && !(inherited && rows.length > 0)) continue;

    const inside = written.flatMap((cell) => cell.glyphs);
    if (hasUnruledColumns(rows[0], inside)) continue;
    for (const glyph of inside) taken.add(glyph);
    const firstRow = textOf(rows[0].flat());
    const isContinued = before !== undefined && firstRow !== before.firstRow;
    tables.push({ rows, isContinued, order: inside.reduce((least, { order }) => Math.min(least, order), Infinity) });
    columns.push({ starts, edges, firstRow: before?.firstRow ?? firstRow });
  }
  return { tables, rest: glyphs.filter((glyph) => !taken.has(glyph)), columns };
}

/** Whether lines divide only some of a table's columns, such as the labels from the rest. Alignment then tells them all. */
function hasUnruledColumns(header: Fragment[][], glyphs: Glyph[]): boolean {
  // The characters of a label may be spaced out across its cell, and so may the words of a justified line.
  const hasTwoNames = ([first, ...others]: Fragment[]) =>
    others.length > 0 && first.text.length > 1 && others.every(({ baseline }) => isNear(baseline, first.baseline));
  if (!header.some(hasTwoNames)) return false;
  const { lastColumns = [] } = findAlignedTables(joinGlyphs(glyphs.toSorted((a, b) => a.order - b.order)));
  return lastColumns.length > header.length;
}

/** The quarter turn that most of the page's glyphs stand at. */
function mainAngle(glyphs: Glyph[]): number {
  const counts = [0, 0, 0, 0];
  for (const { angle, font } of glyphs) counts[(Math.round(angle / (Math.PI / 2)) + (font.vertical ? 5 : 4)) % 4]++;
  return (counts.indexOf(Math.max(...counts)) * Math.PI) / 2;
}

function fillCells(cells: RuledCell[], glyphs: Glyph[], angle: number): void {
  if (cells.length === 0) return;
  // A table inside a cell takes its text before that cell does.
  const area = ({ left, right, top, bottom }: CellBox) => (right - left) * (bottom - top);
  const smallestFirst = cells.toSorted((a, b) => area(a) - area(b));
  const cellsAtHeight = new Map<number, RuledCell[]>();
  let cell: RuledCell | undefined;
  for (const [index, glyph] of glyphs.entries()) {
    const last = glyphs[index - 1];
    // Text that overflows its cell stays whole.
    const reach = glyph.size * (last?.order === glyph.order ? 0.15 : 0.03);
    const goesOn = last && Math.hypot(glyph.left - last.right, glyph.baseline - last.baseline) < reach;
    if (!goesOn || (!last.text.trim() && glyphs[index - 2]?.text.trim() === '')) {
      const [x, y] = alongText(glyph.centre, angle);
      const height = Math.round(y);
      const level =
        cellsAtHeight.get(height) ?? smallestFirst.filter(({ top, bottom }) => height >= top && height < bottom);
      cellsAtHeight.set(height, level);
      cell = level.find(({ left, right }) => x >= left && x < right);
    }
    cell?.glyphs.push(glyph);
  }
  for (const each of cells) {
    each.lines = joinPieces(joinGlyphs(each.glyphs)).map((line) => ({ ...line, cellWidth: each.right - each.left }));
  }
}

/** Whether a row of boxes is a frame around laid-out text. Writing it as one table row would lose that layout. */
function isFrame(row: RuledCell[]): boolean {
  // One line across a table is a heading within it.
  if (row.length === 1) return row[0].lines.length > 1;
  const hasColumns = ({ lines }: RuledCell) => {
    const starts = lines
      .filter((line, at) => at > 0 && line.left > lines[at - 1].right)
      .map(({ left }) => Math.round(left));
    return new Set(starts).size < starts.length;
  };
  const isLaidOut = (cell: RuledCell) => cell.lines.length > MAX_CELL_LINES || hasColumns(cell);
  return row.length === 2 && hasText(row[0]) && row.some(isLaidOut);
}

/** Divides a grid where no wall runs on from one row to the next, and at its frames. */
function tablesIn(grid: RuledCell[]): RuledCell[][] {
  const tables: RuledCell[][] = [];

  let bottom = Number.NEGATIVE_INFINITY;
  for (const top of sorted(grid.map((cell) => cell.top))) {
    const row = grid.filter((cell) => cell.top === top);
    const above = tables.at(-1) ?? [];
    if (top >= bottom && isFrame(row)) continue;
    const walls = row.slice(1).map(({ left }) => left);
    const isNew = top === bottom && walls.length > 0 && !above.some(({ left }) => walls.includes(left));
    if (top > bottom || isNew) tables.push(row);
    else above.push(...row);
    bottom = Math.max(bottom, ...row.map((cell) => cell.bottom));
  }
  return tables;
}

/** Facing pages may be shifted, and a few walls may be missing from a page where cells are merged. */
function hasSameWalls(before: number[], edges: number[]): boolean {
  const shift = edges[0] - before[0];
  return (
    edges.length > Math.max(2, before.length * 0.8) &&
    isNear(edges[edges.length - 1], before[before.length - 1] + shift) &&
    edges.every((x) => before.some((edge) => isNear(x, edge + shift)))
  );
}

function arrangeRows(cells: RuledCell[], starts: number[]): Fragment[][][] {
  const written = cells.filter(hasText);
  const tops = sorted(written.map(({ top }) => top));
  // The columns that have a name of their own. Other edges come from indents, or from a form built on a fine grid.
  const names = written.filter(({ top }) => top === tops[0]).map(({ left }) => left);
  return tops.flatMap((top) => {
    const level = written.filter((cell) => cell.top <= top && cell.bottom > top);
    const row = starts.map((x) => {
      const cell = level.find(({ left, right }) => left <= x && right - TOLERANCE_POINTS > x);
      if (!cell) return [];
      const { length } = textOf(cell.lines);
      if (cell.top < top && length > MAX_REPEATED_DOWN) return [];
      const isValue = cell.left > starts[0] && names.includes(cell.left) && length <= MAX_REPEATED_ACROSS;
      return cell.left === x || (isValue && names.includes(x)) ? cell.lines : [];
    });
    return splitUnruled(row, tops.length);
  });
}

/** Some tables have lines only around the header and at the end. What lies between them is then many rows. */
function splitUnruled(row: Fragment[][], ruledRows: number): Fragment[][][] {
  const [labels = [], ...others] = row.filter((lines) => lines.length > 0);
  const startsRow = ({ baseline, size }: Fragment) =>
    labels.findIndex((label) => Math.abs(label.baseline - baseline) < size * 0.3);
  const filled = new Set(others.flat().map(startsRow));
  filled.delete(-1);
  const isStaggered = others.some(([first]) => startsRow(first) > 0);
  const isMany = labels.length >= ruledRows && (labels.length > 2 || isStaggered) && filled.size > labels.length / 2;
  // The lines of one wrapped row all start at its top, and fill their cells but for the last.
  const isWrapped = (lines: Fragment[]) =>
    lines
      .slice(1)
      .every((line, at) => lines[at].right - lines[at].left >= Math.max(line.size * 5, line.right - line.left));
  if (!isMany || others.some(([first]) => startsRow(first) < 0) || (!isStaggered && row.every(isWrapped))) return [row];
  const tops = labels.filter((label, at) => startsRow(label) === at).map(({ baseline, size }) => baseline - size * 0.3);
  return tops.map((top, at) =>
    row.map((lines) => lines.filter(({ baseline }) => (at === 0 || baseline >= top) && !(baseline >= tops[at + 1]))),
  );
}
