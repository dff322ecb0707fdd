import { arrowsOf, isRule } from '../diagram/arrows.ts';
import { Drawing, leftOutKind } from '../office/drawing.ts';
import { smartArtTexts } from '../office/drawing-text.ts';
import type { Part } from '../office/office-file.ts';
import { child, descendants, type Element } from '../office/xml.ts';
import type { Block } from './block.ts';

/** What a DrawingML frame has besides its text boxes, whose texts are given. */
export function graphicBlocks(frame: Element, document: Part, textBoxes: WeakMap<Element, string>): Block[] {
  const nodes = smartArtTexts(frame, document);
  if (nodes) return [{ text: nodes.join('\n') }];
  const kind = leftOutKind(frame);
  if (kind) return [{ leftOut: kind }];
  const drawing = new Drawing(document, (shape) => textBoxes.get(child(shape, 'txbx', 'txbxContent') ?? shape) ?? '');
  drawing.add(child(frame, 'graphic', 'graphicData'));
  const { arrows, loose } = arrowsOf(
    drawing.shapes,
    drawing.connectors.filter((line) => !isRule(line)),
  );
  return [
    ...arrows.map(({ text }) => ({ text })),
    ...drawing.shapes.flatMap(({ leftOut }) => (leftOut ? { leftOut } : [])),
    ...loose.map((): Block => ({ leftOut: 'loose arrow' })),
  ];
}

/** What an element of the older VML drawings is, if it is not text. */
export function legacyGraphicBlocks(element: Element): Block[] {
  const { name, attributes } = element;
  if (name === 'object') {
    return [{ leftOut: descendants(element, 'control').length > 0 ? 'form control' : 'embedded object' }];
  }
  if (name === 'imagedata') return [{ leftOut: 'picture' }];
  const hasHead = [attributes.startarrow, attributes.endarrow].some((head) => head && head !== 'none');
  return name === 'stroke' && hasHead ? [{ leftOut: 'loose arrow' }] : [];
}
