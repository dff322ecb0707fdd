/** Reads the visible cells of a draw.io page as a tree, each with its place, style and label. */

import type { Shape } from '../arrows.ts';
import { joinRuns } from '../inline-text.ts';
import { child, type Element } from '../office/xml.ts';
import { htmlText } from './html-label.ts';

/** A layer, a shape or a connector. draw.io calls each a cell. */
export interface DiagramCell extends Shape {
  attributes: Record<string, string>;
  style: Map<string, string>;
  parent?: DiagramCell;
  /** For a connector's label: where it is, from -1 at the start to 1 at the end. */
  along?: number;
  /** For a connector that is routed by hand: how far down the page its first bend is. */
  bendY?: number;
  children: DiagramCell[];
}

const STRUCK_FONT_BIT = 8;
/** Real diagrams nest a few groups deep. */
const MAX_DEPTH = 100;

/** The visible cells of a page, each before its children. */
export function visibleCells(model: Element | undefined): DiagramCell[] {
  const byParent = new Map<string | undefined, Element[]>();
  for (const element of child(model, 'root')?.children ?? []) {
    // A cell with a link or data of its own is wrapped in an element that holds its id and label.
    const { parent } = (child(element, 'mxCell') ?? element).attributes;
    const siblings = byParent.get(parent) ?? [];
    siblings.push(element);
    byParent.set(parent, siblings);
  }
  const cells: DiagramCell[] = [];
  const visit = (parent: DiagramCell | undefined, depth: number) => {
    const elements = byParent.get(parent?.id) ?? [];
    byParent.delete(parent?.id);
    if (depth > MAX_DEPTH) throw new Error('The cells nest too deeply.');
    for (const element of elements) {
      const cell = readCell(element, parent);
      if (cell.attributes.visible === '0') continue;
      cells.push(cell);
      parent?.children.push(cell);
      visit(cell, depth + 1);
    }
  };
  visit(undefined, 0);
  return cells;
}

function readCell(element: Element, parent: DiagramCell | undefined): DiagramCell {
  const inner = child(element, 'mxCell') ?? element;
  const attributes = { ...element.attributes, ...inner.attributes };
  const entries = (attributes.style ?? '').split(';').map((entry): [string, string] => {
    const [key, ...value] = entry.split('=');
    return [key, value.join('=')];
  });
  const style = new Map(entries);
  const named = style.get('resIcon') ?? style.get('shape') ?? entries.find(([key, value]) => key && !value)?.[0];
  const cell: DiagramCell = {
    id: element.attributes.id,
    text: '',
    type: named?.replace(/^mxgraph\./, '').replace(/^stencil\(.*/, 'shape') ?? 'rectangle',
    isBareText: style.has('text'),
    attributes,
    style,
    parent,
    children: [],
  };
  const geometry = child(inner, 'mxGeometry')?.attributes;
  if (attributes.vertex === '1' && geometry) {
    const [x, y, width, height] = ['x', 'y', 'width', 'height'].map((key) => Number(geometry[key]) || 0);
    const outer = parent?.box ?? { x: 0, y: 0, width: 0, height: 0 };
    const [across, down] = geometry.relative === '1' ? [x * outer.width, y * outer.height] : [x, y];
    if (parent?.attributes.edge === '1') cell.along = x;
    cell.box = { x: outer.x + across, y: outer.y + down, width, height };
  }
  const bend = child(inner, 'mxGeometry', 'Array', 'mxPoint');
  if (bend) cell.bendY = (parent?.box?.y ?? 0) + (Number(bend.attributes.y) || 0);
  // A layer's name is not on the page.
  const isDrawn = attributes.vertex === '1' || attributes.edge === '1';
  if (isDrawn && style.get('noLabel') !== '1' && style.get('textOpacity') !== '0') cell.text = readLabel(cell);
  return cell;
}

function readLabel(cell: DiagramCell): string {
  const { attributes, style } = cell;
  let label = attributes.label ?? attributes.value ?? '';
  if (attributes.placeholders === '1')
    label = label.replace(/%([^%\s]+)%/g, (whole, name) => dataOf(cell, name) ?? whole);
  const struck = (Number(style.get('fontStyle')) & STRUCK_FONT_BIT) !== 0;
  return style.get('html') === '1' ? htmlText(label, struck) : joinRuns([{ text: label, struck }]);
}

function dataOf(cell: DiagramCell | undefined, name: string): string | undefined {
  return cell && (Object.hasOwn(cell.attributes, name) ? cell.attributes[name] : dataOf(cell.parent, name));
}
