/** Defines the blocks that a Word file is read into, and turns its drawings into such blocks. */

import { describeArrows, isRule } from '../arrows.ts';
import { PARAGRAPH_BREAK } from '../inline-text.ts';
import { Drawing, type DrawnShape, leftOutKind } from '../office/drawing.ts';
import type { Part } from '../office/office-file.ts';
import { smartArtTexts } from '../office/office-text.ts';
import { child, descendants, type Element } from '../office/xml.ts';
import { type Aside, CELL_SEPARATOR, type Table } from '../text-builder.ts';

export type WordBlock =
  { kind: 'text'; text: string; heading?: { level: number; name: string } } | { kind: 'table'; table: Table } | Aside;

/** The blocks as one text, for a place that cannot hold paragraphs or tables of its own. */
export function flattenText(blocks: WordBlock[]): string {
  return blocks
    .flatMap((block) => {
      if (block.kind === 'table') return tableLines(block.table);
      return block.kind === 'text' ? block.text : [];
    })
    .join(PARAGRAPH_BREAK);
}

function tableLines({ rows }: Table): string[] {
  return rows.flatMap(({ cells, nested = [] }) => [
    cells.join(CELL_SEPARATOR),
    ...nested.map((table) => `${table.name}: ${tableLines(table).join(PARAGRAPH_BREAK)}`),
  ]);
}

export function collectAsides(blocks: WordBlock[]): Aside[] {
  return blocks.flatMap((block) => {
    if (block.kind === 'table') return tableAsides(block.table);
    return block.kind === 'text' ? [] : block;
  });
}

function tableAsides({ rows }: Table): Aside[] {
  return rows.flatMap(({ asides = [], nested = [] }) => [...asides, ...nested.flatMap(tableAsides)]);
}

/** Text boxes this close in height, in points, are read from left to right. */
const LINE_TOLERANCE = 4;

/** What a DrawingML frame shows. `texts` are the blocks of its text boxes, which `textBoxes` has by element. */
export function graphicBlocks(
  frame: Element,
  document: Part,
  texts: WordBlock[],
  textBoxes: WeakMap<Element, WordBlock[]>,
): WordBlock[] {
  const nodes = smartArtTexts(frame, document);
  if (nodes) return [{ kind: 'text', text: nodes.join('\n') }];
  const kind = leftOutKind(frame);
  if (kind) return [...texts, { kind: 'left-out', leftOut: kind }];
  const blocksOf = (shape: Element) => textBoxes.get(child(shape, 'txbx', 'txbxContent') ?? shape) ?? [];
  const drawing = new Drawing(document, (shape) => flattenText(blocksOf(shape)));
  drawing.add(child(frame, 'graphic', 'graphicData'));
  const { arrows, loose } = describeArrows(
    drawing.shapes,
    drawing.connectors.filter((line) => !isRule(line)),
  );
  // The file lists text boxes from back to front, which is seldom the order that they are read in.
  const ordered = fromTopLeft(drawing.shapes).flatMap(({ element }) => blocksOf(element));
  return [
    ...new Set([...ordered, ...texts]),
    ...arrows.map(({ text }): WordBlock => ({ kind: 'text', text })),
    ...drawing.shapes.flatMap(({ leftOut }): WordBlock[] => (leftOut ? [{ kind: 'left-out', leftOut }] : [])),
    ...loose.map((): WordBlock => ({ kind: 'left-out', leftOut: 'loose arrow' })),
  ];
}

function fromTopLeft(shapes: DrawnShape[]): DrawnShape[] {
  let top = Number.NEGATIVE_INFINITY;
  return shapes
    .filter(({ text }) => text)
    .map((shape) => ({ shape, x: shape.box?.x ?? 0, y: shape.box?.y ?? 0 }))
    .sort((a, b) => a.y - b.y)
    .map((placed) => {
      if (placed.y > top + LINE_TOLERANCE) top = placed.y;
      return { ...placed, y: top };
    })
    .sort((a, b) => a.y - b.y || a.x - b.x)
    .map(({ shape }) => shape);
}

/** What an element of the older VML drawings is, if it is not text. */
export function legacyGraphicBlocks(element: Element): WordBlock[] {
  const { name } = element;
  if (name === 'object') {
    return [
      { kind: 'left-out', leftOut: descendants(element, 'control').length > 0 ? 'form control' : 'embedded object' },
    ];
  }
  if (name === 'imagedata') return [{ kind: 'left-out', leftOut: 'picture' }];
  const hasHead = (end: string) => (element.attribute(end) || 'none') !== 'none';
  const isArrow = name === 'stroke' && (hasHead('startarrow') || hasHead('endarrow'));
  return isArrow ? [{ kind: 'left-out', leftOut: 'loose arrow' }] : [];
}
