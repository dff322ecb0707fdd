import { type Box, centreOf, type Point } from '../diagram/geometry.ts';
import { child, children, type Element, isTrue } from './xml.ts';

export const EMU_PER_POINT = 12_700;
const ANGLE_UNITS_PER_DEGREE = 60_000;
const ADJUSTMENT_UNITS = 100_000;

/** Maps a point of a shape, from (0, 0) at its top left to (1, 1), to the page. */
export type Placement = (point: Point) => Point;

/** Maps the coordinates that a group's members use to the page. */
export type Space = (point: Point) => Point;

export const PAGE: Space = ({ x, y }) => ({ x: x / EMU_PER_POINT, y: y / EMU_PER_POINT });

function transformOf(shape: Element): Element | undefined {
  return child(shape, 'spPr', 'xfrm') ?? child(shape, 'grpSpPr', 'xfrm') ?? child(shape, 'xfrm');
}

function boxIn(transform: Element | undefined, offset: string, extent: string): Box | undefined {
  const [corner, size] = [child(transform, offset)?.attributes, child(transform, extent)?.attributes];
  return (
    corner && size && { x: Number(corner.x), y: Number(corner.y), width: Number(size.cx), height: Number(size.cy) }
  );
}

/**
 * Where a shape lies, with its flips and rotation. `anchor`, in the same space, outranks the shape's own position; it
 * holds a shape that is turned on its side with width and height swapped.
 */
export function placementOf(shape: Element, space: Space, anchor?: Box): Placement | undefined {
  const transform = transformOf(shape);
  const box = anchor ?? boxIn(transform, 'off', 'ext');
  if (!box) return undefined;
  const { rot = 0, flipH, flipV } = transform?.attributes ?? {};
  const angle = ((Number(rot) / ANGLE_UNITS_PER_DEGREE) * Math.PI) / 180;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const [width, height] = anchor && Math.abs(sin) > Math.abs(cos) ? [box.height, box.width] : [box.width, box.height];
  const centre = centreOf(box);
  return (point) => {
    const x = (point.x - 0.5) * (isTrue(flipH) ? -width : width);
    const y = (point.y - 0.5) * (isTrue(flipV) ? -height : height);
    return space({ x: centre.x + x * cos - y * sin, y: centre.y + x * sin + y * cos });
  };
}

export function spaceOfGroup(group: Element, placement: Placement | undefined, outer: Space): Space {
  const inner = boxIn(transformOf(group), 'chOff', 'chExt');
  if (!inner || !placement) return outer;
  return ({ x, y }) => placement({ x: (x - inner.x) / (inner.width || 1), y: (y - inner.y) / (inner.height || 1) });
}

/** How the author has dragged one of a shape's handles, as a share of its width or height. */
export function adjustmentOf(geometry: Element | undefined, number: number): number | undefined {
  const guide = children(child(geometry, 'avLst'), 'gd').find(({ attributes }) => attributes.name === `adj${number}`);
  return guide?.attributes.fmla ? Number(guide.attributes.fmla.replace('val', '')) / ADJUSTMENT_UNITS : undefined;
}

/**
 * A connector's route. One with N segments runs across and down in turn, and its adjustments place the inner ones. A
 * curved connector keeps close to the bent one of the same number.
 */
export function routeOf(geometry: Element | undefined, placement: Placement): Point[] {
  const segments = Number(/^(?:bent|curved)Connector([2-5])$/.exec(geometry?.attributes.prst ?? '')?.[1] ?? 1);
  const route = [{ x: 0, y: 0 }];
  for (let turn = 1; turn < segments; turn++) {
    const adjusted = adjustmentOf(geometry, turn) ?? 0.5;
    route.push({ ...route[turn - 1], [turn % 2 === 1 ? 'x' : 'y']: turn === segments - 1 ? 1 : adjusted });
  }
  return [...route, { x: 1, y: 1 }].map(placement);
}
