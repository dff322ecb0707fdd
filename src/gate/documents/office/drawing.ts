/** Reads DrawingML, the drawing format of Office: its shapes and connectors, and where they lie on the page. */

import type { LeftOutKind } from '../../../text/left-out.ts';
import type { Connector, Shape } from '../arrows.ts';
import { type Box, boxAround, centreOf, type Point } from '../geometry.ts';
import type { Part } from './office-file.ts';
import { bodyText, smartArtTexts } from './office-text.ts';
import { child, children, type Element, isTrue } from './xml.ts';

export interface DrawnShape extends Shape {
  element: Element;
  /** Each node's text, if it is SmartArt. */
  nodes?: string[];
  /** What it is, if its text does not show that. */
  leftOut?: LeftOutKind;
  /** What it points at, if it is a callout. */
  tip?: Point;
}

interface DrawnConnector extends Connector {
  shape: DrawnShape;
}

const GROUPS = ['grpSp', 'wgp', 'wpc', 'lockedCanvas'];
const SHAPES = ['sp', 'wsp', 'cxnSp', 'pic', 'graphicFrame', 'contentPart'];
const LINE = /^line(Inv)?$|^(straight|bent|curved)Connector|^arc$/;
const BLOCK_ARROW = /Arrow$/;

/** Collects the visible shapes and the connectors of DrawingML, which Excel, Word and PowerPoint share. */
export class Drawing {
  /** In drawing order, with groups opened. */
  readonly shapes: DrawnShape[] = [];
  readonly connectors: DrawnConnector[] = [];
  readonly #owner: Part;
  readonly #textOf: (shape: Element) => string;

  constructor(owner: Part, textOf = (shape: Element) => bodyText(child(shape, 'txBody'))) {
    this.#owner = owner;
    this.#textOf = textOf;
  }

  /** Adds what is under `parent`. `anchor` is where a sheet puts it, in points. */
  add(parent: Element | undefined, anchor?: Box, space: Space = PAGE): void {
    for (const element of parent?.children ?? []) {
      const isGroup = GROUPS.includes(element.name);
      if (!isGroup && !SHAPES.includes(element.name)) continue;
      // Word has these properties in the shape itself, and the others in an element such as `nvSpPr`.
      const properties = element.children.find(({ name }) => name.startsWith('nv')) ?? element;
      const { id, hidden } = child(properties, 'cNvPr')?.attributes ?? {};
      if (isTrue(hidden)) continue;
      const placement = readPlacement(element, anchor ? (point) => point : space, anchor);
      const box = placement && boxAround(placement({ x: 0, y: 0 }), placement({ x: 1, y: 1 }));
      if (isGroup) {
        this.shapes.push({ element, id, box, text: '', type: 'group' });
        this.add(element, undefined, spaceOfGroup(element, placement, space));
        continue;
      }
      const geometry = child(element, 'spPr', 'prstGeom');
      const preset = geometry?.attributes.prst ?? '';
      const nodes = smartArtTexts(element, this.#owner);
      const text = nodes?.join('\n') ?? this.#textOf(element);
      const leftOut = BLOCK_ARROW.test(preset) ? 'loose arrow' : leftOutKind(element);
      const type = leftOut && !BLOCK_ARROW.test(preset) ? leftOut : preset.replace(/Connector\d$/, ' line') || 'shape';
      const ownTip = tipOf(geometry);
      const tip = ownTip && placement?.(ownTip);
      const shape = { element, id, box, text, nodes, type, leftOut, tip, isBareText: !hasOutline(element) };
      this.shapes.push(shape);

      const ends = child(properties, 'cNvCxnSpPr') ?? child(properties, 'cNvCnPr');
      const hasHead = (name: string) => (child(element, 'spPr', 'ln', name)?.attributes.type ?? 'none') !== 'none';
      // A closed shape may carry arrowheads, which are not drawn.
      const isOpen = !geometry || LINE.test(preset);
      if (!ends && !(isOpen && (hasHead('headEnd') || hasHead('tailEnd')))) continue;
      this.connectors.push({
        shape,
        start: child(ends, 'stCxn')?.attributes.id,
        end: child(ends, 'endCxn')?.attributes.id,
        startHead: hasHead('headEnd'),
        endHead: hasHead('tailEnd'),
        label: text,
        looks: isDashed(element) ? ['dashed'] : [],
        path: placement && traceRoute(geometry, placement),
      });
    }
  }
}

function isDashed(shape: Element): boolean {
  const line = child(shape, 'spPr', 'ln');
  return child(line, 'custDash') !== undefined || (child(line, 'prstDash')?.attributes.val ?? 'solid') !== 'solid';
}

function hasOutline(shape: Element): boolean {
  const line = child(shape, 'spPr', 'ln');
  if (child(line, 'noFill')) return false;
  const isFilled = line?.children.some(({ name }) => name.endsWith('Fill'));
  return isFilled || Number(child(shape, 'style', 'lnRef')?.attributes.idx ?? 0) > 0;
}

/** For a picture, or for a frame that holds something other than text. */
export function leftOutKind(shape: Element): LeftOutKind | undefined {
  if (shape.name === 'pic' || shape.name === 'contentPart' || child(shape, 'spPr', 'blipFill')) return 'picture';
  const content = child(shape, 'graphic', 'graphicData')?.children[0]?.name;
  if (!content || [...GROUPS, ...SHAPES, 'tbl', 'relIds'].includes(content)) return undefined;
  return content === 'chart' ? 'chart' : 'embedded object';
}

export const EMU_PER_POINT = 12_700;
const ANGLE_UNITS_PER_DEGREE = 60_000;
const ADJUSTMENT_UNITS = 100_000;

/** Maps a point of a shape, from (0, 0) at its top left to (1, 1), to the page. */
type Placement = (point: Point) => Point;

/** Maps the coordinates that a group's members use to the page. */
type Space = (point: Point) => Point;

const PAGE: Space = ({ x, y }) => ({ x: x / EMU_PER_POINT, y: y / EMU_PER_POINT });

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
function readPlacement(shape: Element, space: Space, anchor?: Box): Placement | undefined {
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

function spaceOfGroup(group: Element, placement: Placement | undefined, outer: Space): Space {
  const inner = boxIn(transformOf(group), 'chOff', 'chExt');
  if (!inner || !placement) return outer;
  return ({ x, y }) => placement({ x: (x - inner.x) / (inner.width || 1), y: (y - inner.y) / (inner.height || 1) });
}

/** How the author has dragged one of a shape's handles, as a share of its width or height. */
function adjustmentOf(geometry: Element | undefined, number: number): number | undefined {
  const guide = children(child(geometry, 'avLst'), 'gd').find(({ attributes }) => attributes.name === `adj${number}`);
  return guide?.attributes.fmla ? Number(guide.attributes.fmla.replace('val', '')) / ADJUSTMENT_UNITS : undefined;
}

/**
 * A connector's route. One with N segments runs across and down in turn, and its adjustments place the inner ones. A
 * curved connector keeps close to the bent one of the same number.
 */
function traceRoute(geometry: Element | undefined, placement: Placement): Point[] {
  const segments = Number(/^(?:bent|curved)Connector([2-5])$/.exec(geometry?.attributes.prst ?? '')?.[1] ?? 1);
  const route = [{ x: 0, y: 0 }];
  for (let turn = 1; turn < segments; turn++) {
    const adjusted = adjustmentOf(geometry, turn) ?? 0.5;
    route.push({ ...route[turn - 1], [turn % 2 === 1 ? 'x' : 'y']: turn === segments - 1 ? 1 : adjusted });
  }
  return [...route, { x: 1, y: 1 }].map(placement);
}

/** Where a line callout of one, two or three segments ends unless it is adjusted. */
const LINE_TIPS = [
  { x: -0.38333, y: 1.125 },
  { x: -0.46667, y: 1.125 },
  { x: -0.08333, y: 1.12963 },
];

/** What a callout points at, with its own box from (0, 0) to (1, 1). Undefined for any other shape. */
function tipOf(geometry: Element | undefined): Point | undefined {
  const preset = geometry?.attributes.prst ?? '';
  const adjusted = (number: number) => adjustmentOf(geometry, number);
  if (/^(?:wedge\w+|cloud)Callout$/.test(preset)) {
    return { x: 0.5 + (adjusted(1) ?? -0.20833), y: 0.5 + (adjusted(2) ?? 0.625) };
  }
  const segments = Number(/callout([123])$/i.exec(preset)?.[1]);
  const usual = LINE_TIPS[segments - 1];
  return usual && { x: adjusted(2 * segments + 2) ?? usual.x, y: adjusted(2 * segments + 1) ?? usual.y };
}
