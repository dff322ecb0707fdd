/** Measures the points, boxes and lines of a drawing. */

import Flatbush from 'flatbush';

export interface Point {
  x: number;
  y: number;
}

/** An upright rectangle, from its top left corner. */
export interface Box extends Point {
  width: number;
  height: number;
}

export function centreOf({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function pointBox({ x, y }: Point): Box {
  return { x, y, width: 0, height: 0 };
}

export function boxAround(a: Point, b: Point): Box {
  return { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), width: Math.abs(a.x - b.x), height: Math.abs(a.y - b.y) };
}

/** The gap between two boxes, which is 0 if they touch. */
export function gapBetween(a: Box, b: Box): number {
  const across = Math.max(0, a.x - b.x - b.width, b.x - a.x - a.width);
  const down = Math.max(0, a.y - b.y - b.height, b.y - a.y - a.height);
  return Math.hypot(across, down);
}

/** The point of a polyline that is nearest to `point`. */
export function nearestOn(path: Point[], point: Point): Point {
  let nearest = path[0];
  for (let index = 1; index < path.length; index++) {
    const [from, to] = [path[index - 1], path[index]];
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const along = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy) || 0;
    const share = Math.min(1, Math.max(0, along));
    const candidate = { x: from.x + share * dx, y: from.y + share * dy };
    if (distance(candidate, point) < distance(nearest, point)) nearest = candidate;
  }
  return nearest;
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function boundsOf(path: readonly Point[]): Box {
  const [xs, ys] = [path.map(({ x }) => x), path.map(({ y }) => y)];
  return boxAround({ x: Math.min(...xs), y: Math.min(...ys) }, { x: Math.max(...xs), y: Math.max(...ys) });
}

/** The items that may lie within `gap` of a box, in their first order. */
export type FindNear<T> = (box: Box, gap?: number) => T[];

/** In points. It keeps rounding from losing a box that only just touches. */
const SLACK = 0.01;

/** Spares comparing each thing in a drawing with every other. An item that has no place is never found. */
export function indexByPlace<T>(items: readonly T[], boxOf: (item: T) => Box | undefined): FindNear<T> {
  const placed = items.flatMap((item) => {
    const box = boxOf(item);
    return box && edgesOf(box).every(Number.isFinite) ? { item, box } : [];
  });
  if (placed.length === 0) return () => [];
  const tree = new Flatbush(placed.length);
  for (const { box } of placed) tree.add(...edgesOf(box));
  tree.finish();
  return (box, gap = 0) =>
    tree
      .search(...edgesOf(box, gap + SLACK))
      .sort((a, b) => a - b)
      .map((at) => placed[at].item);
}

/** A file may give a negative width or height. */
function edgesOf({ x, y, width, height }: Box, margin = 0): [left: number, top: number, right: number, bottom: number] {
  return [
    x + Math.min(0, width) - margin,
    y + Math.min(0, height) - margin,
    x + Math.max(0, width) + margin,
    y + Math.max(0, height) + margin,
  ];
}
