import type { LeftOutKind } from '../../../text/left-out.ts';
import type { Connector } from '../diagram/arrows.ts';
import { type Box, boxAround, type Point } from '../diagram/geometry.ts';
import type { Shape } from '../diagram/names.ts';
import { tipOf } from './callouts.ts';
import { bodyText, smartArtTexts } from './drawing-text.ts';
import type { Part } from './office-file.ts';
import { PAGE, placementOf, routeOf, type Space, spaceOfGroup } from './placement.ts';
import { child, type Element, isTrue } from './xml.ts';

export interface DrawnShape extends Shape {
  element: Element;
  /** Each node's text, if it is SmartArt. */
  nodes?: string[];
  /** What it is, if its text does not show that. */
  leftOut?: LeftOutKind;
  /** What it points at, if it is a callout. */
  tip?: Point;
}

export interface DrawnConnector extends Connector {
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
      const placement = placementOf(element, anchor ? (point) => point : space, anchor);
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
        path: placement && routeOf(geometry, placement),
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
