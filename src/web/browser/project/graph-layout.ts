/** Lays projects out in columns, each to the left of those that it depends on. */

import { sum } from '../../../collections.ts';
import type { Edge } from '../../views.ts';

export const BOX_HEIGHT = 36;
const GAP = { column: 130, row: 22 };
const LANE_HEIGHT = 6;
const MARGIN = 16;
const SWEEPS = 4;

/** A project, or with no name the lane in which an arrow passes through a column. */
export interface Box {
  name?: string;
  x: number;
  y: number;
  width: number;
  neighbours: Box[];
}

interface Layout {
  width: number;
  height: number;
  boxes: Box[];
  /** Each with the boxes that it runs through, from its start to its end. */
  arrows: { edge: Edge; way: Box[] }[];
}

const widthOf = (name = ''): number => 32 + [...name].reduce((sum, letter) => sum + (letter > '\u2e7f' ? 14 : 7.6), 0);
const heightOf = ({ name }: Box): number => (name ? BOX_HEIGHT : LANE_HEIGHT) + GAP.row;

/** How long a chain of users leads to each project. An edge that would close a cycle does not count. */
function findDepths(edges: readonly Edge[]): Map<string, number> {
  const depths = new Map<string, number>();
  const entered = new Set<string>();
  const depthOf = (name: string): number => {
    if (entered.has(name)) return depths.get(name) ?? -1;
    entered.add(name);
    const depth = Math.max(-1, ...edges.filter(({ to }) => to === name).map(({ from }) => depthOf(from))) + 1;
    depths.set(name, depth);
    return depth;
  };
  for (const { from, to } of edges) for (const name of [from, to]) depthOf(name);
  return depths;
}

export function layOut(edges: readonly Edge[]): Layout {
  const depths = findDepths(edges);
  const columns: Box[][] = Array.from({ length: Math.max(...depths.values()) + 1 }, () => []);
  const add = (column: number, name?: string): Box => {
    const box = { name, x: 0, y: 0, width: 0, neighbours: [] };
    columns[column].push(box);
    return box;
  };
  const boxOf = (name: string): Box =>
    columns[depths.get(name) ?? 0].find((box) => box.name === name) ?? add(depths.get(name) ?? 0, name);
  const arrows = edges.map((edge) => {
    const [start = 0, end = 0] = [depths.get(edge.from), depths.get(edge.to)];
    const lanes = Array.from({ length: Math.abs(end - start) - 1 }, (_, at) =>
      add(start + (at + 1) * Math.sign(end - start)),
    );
    const way = [boxOf(edge.from), ...lanes, boxOf(edge.to)];
    for (const [at, box] of way.entries()) box.neighbours.push(...[way[at - 1], way[at + 1]].filter(Boolean));
    return { edge, way };
  });

  const height = Math.max(...columns.map((column) => sum(column.map(heightOf)))) + 2 * MARGIN;
  const stack = (column: Box[]): void => {
    let top = (height - sum(column.map(heightOf))) / 2;
    for (const box of column) {
      box.y = top + heightOf(box) / 2;
      top += heightOf(box);
    }
  };
  columns.forEach(stack);
  // Each box moves towards its neighbours, which uncrosses most arrows.
  const pullOf = ({ neighbours }: Box): number => sum(neighbours.map(({ y }) => y)) / neighbours.length;
  for (let sweep = 0; sweep < SWEEPS; sweep++)
    for (const column of columns) stack(column.sort((a, b) => pullOf(a) - pullOf(b)));
  let x = MARGIN;
  for (const column of columns) {
    const width = Math.max(...column.map(({ name }) => widthOf(name)));
    for (const box of column) Object.assign(box, { x, width });
    x += width + GAP.column;
  }
  return { width: x - GAP.column + MARGIN, height, boxes: columns.flat().filter(({ name }) => name), arrows };
}
