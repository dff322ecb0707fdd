/** Finds the closed cells that a page's horizontal and vertical lines make. `y` runs down the page. */

import type { Segment } from './page-drawing.ts';

export interface CellBox {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

/** A line at `at` on one axis, which runs `from` and `to` on the other. */
interface Rule {
  at: number;
  from: number;
  to: number;
}

/** Lines this close are one, such as the halves of a double border, and ends this close meet. */
export const TOLERANCE_POINTS = 3;
/** More lines in one direction, or more cells, make a drawing and not a table, and would be slow to sort out. */
const MAX_RULES = 2000;
const MAX_CELLS = 50_000;

/** The cells of each set of lines that touch one another, from the top down and from left to right. */
export function findGrids(segments: Segment[]): CellBox[][] {
  const [across, down] = [rulesAlong(segments, 0), rulesAlong(segments, 1)];
  if (Math.max(across.length, down.length) > MAX_RULES) return [];
  const reaches = (rule: Rule, { at }: Rule) => at >= rule.from - TOLERANCE_POINTS && at <= rule.to + TOLERANCE_POINTS;
  const [freeAcross, freeDown] = [new Set(across), new Set(down)];
  const grids: CellBox[][] = [];
  for (const seed of freeAcross) {
    freeAcross.delete(seed);
    const [rows, columns]: Rule[][] = [[seed], []];
    const takeCrossing = (rule: Rule, free: Set<Rule>) =>
      [...free].filter((other) => reaches(rule, other) && reaches(other, rule) && free.delete(other));
    for (const row of rows) {
      for (const column of takeCrossing(row, freeDown)) {
        columns.push(column);
        rows.push(...takeCrossing(column, freeAcross));
      }
    }
    if (columns.length > 0 && rows.length * columns.length <= MAX_CELLS) grids.push(findClosedCells(rows, columns));
  }
  return grids;
}

/** Joins the segments that run along an axis into whole lines, since a border is often drawn a cell or a dash at a time. */
function rulesAlong(segments: Segment[], axis: 0 | 1): Rule[] {
  const pieces = segments
    .map(([a, b]) => ({
      at: a[1 - axis],
      from: Math.min(a[axis], b[axis]),
      to: Math.max(a[axis], b[axis]),
      slant: Math.abs(a[1 - axis] - b[1 - axis]),
    }))
    .filter(({ from, to, slant }) => slant < 0.5 && to - from > slant)
    .sort((a, b) => a.at - b.at);
  let level = Number.NEGATIVE_INFINITY;
  for (const piece of pieces) {
    if (piece.at - level > TOLERANCE_POINTS) level = piece.at;
    piece.at = level;
  }
  const rules: Rule[] = [];
  for (const piece of pieces.sort((a, b) => a.at - b.at || a.from - b.from)) {
    const last = rules.at(-1);
    if (last?.at === piece.at && piece.from <= last.to + TOLERANCE_POINTS) last.to = Math.max(last.to, piece.to);
    else rules.push(piece);
  }
  return rules.filter(({ from, to }) => to - from > TOLERANCE_POINTS * 2);
}

/** Where the lines of one direction are, and where the others end if no line closes them, as in a table with open sides. */
function findEdges(rules: Rule[], others: Rule[]): number[] {
  const edges = [...new Set(rules.map(({ at }) => at))].sort((a, b) => a - b);
  const [first, last] = [Math.min(...others.map(({ from }) => from)), Math.max(...others.map(({ to }) => to))];
  if (first < edges[0] - TOLERANCE_POINTS * 2) edges.unshift(first);
  if (last > edges[edges.length - 1] + TOLERANCE_POINTS * 2) edges.push(last);
  return edges;
}

function findClosedCells(rows: Rule[], columns: Rule[]): CellBox[] {
  const [xs, ys] = [findEdges(columns, rows), findEdges(rows, columns)];
  const rulesAt = new Map(ys.map((y) => [y, rows.filter(({ at }) => at === y)]));
  const isRuled = (y: number, { left, right }: CellBox) => {
    const lengths =
      rulesAt.get(y)?.map(({ from, to }) => Math.max(0, Math.min(to, right) - Math.max(from, left))) ?? [];
    // No line at all lies where a page cuts through a row.
    return lengths.length === 0 || lengths.reduce((sum, length) => sum + length) > (right - left) / 2;
  };

  const cells: CellBox[] = [];
  const walled = new Set<CellBox>();
  let above = new Map<number, CellBox>();
  for (let index = 1; index < ys.length; index++) {
    const [top, bottom] = [ys[index - 1], ys[index]];
    const middle = (top + bottom) / 2;
    const walls = new Set(columns.filter(({ from, to }) => from < middle && to > middle).map(({ at }) => at));
    const edges = walls.size ? xs.filter((x, at) => walls.has(x) || at === 0 || at === xs.length - 1) : [];
    const band = new Map<number, CellBox>();
    for (let at = 1; at < edges.length; at++) {
      let cell: CellBox = { left: edges[at - 1], right: edges[at], top, bottom };
      const upper = above.get(cell.left);
      if (upper?.right === cell.right && !isRuled(top, cell)) cell = Object.assign(upper, { bottom });
      else cells.push(cell);
      band.set(cell.left, cell);
      if (walls.has(cell.left) && walls.has(cell.right)) walled.add(cell);
    }
    above = band;
  }
  // A box that is not a rectangle, such as one with a label in its corner, is in parts that are each open on one side.
  return cells.filter((cell) => {
    const closed = [cell.top, cell.bottom].filter((y) => isRuled(y, cell)).length;
    return closed === 2 || (closed === 1 && walled.has(cell));
  });
}
