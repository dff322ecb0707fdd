import { joinParagraphs } from '../paragraph-breaks.ts';
import { oneLine } from '../text-builder.ts';
import { type Box, centreOf, gapBetween, pointBox } from './geometry.ts';

/** Anything that a connector may be attached to. Lengths are in points. */
export interface Shape {
  id?: string;
  text: string;
  /** What to call it if no text names it, such as `ellipse`. */
  type: string;
  box?: Box;
  /** It has no outline, so it may be the caption of a shape or the label of an arrow. */
  isBareText?: boolean;
  /** The id of the shape whose text it has taken. */
  partOf?: string;
}

const NAME_LENGTH = 60;
const MAX_MEMBERS = 4;
const MAX_CAPTION_GAP = 12;
const EDGE_TOLERANCE = 4;

const areaOf = ({ width, height }: Box) => width * height;
const holds = (outer: Box, inner: Box) => gapBetween(pointBox(centreOf(inner)), outer) === 0;

/** What an arrow calls a shape, and whose text that is. `texts` are the drawing's shapes that have any. */
export function nameOf<S extends Shape>(shape: S, texts: S[]): { name: string; sources: S[] } {
  const after = (sources: S[]) => ({ name: sources.map(({ text }) => leadingLines(text)).join(', '), sources });
  if (oneLine(shape.text)) return after([shape]);
  const { box, type } = shape;
  if (!box) return { name: `(${type})`, sources: [] };
  const placed = texts.filter((text): text is S & { box: Box } => text.box !== undefined);

  // A frame goes by the few texts in it, or else by the title at its top.
  const inside = placed.filter((text) => holds(box, text.box) && (text.isBareText || areaOf(text.box) <= areaOf(box)));
  const [host] = placed
    .filter((text) => !text.isBareText && holds(text.box, box) && areaOf(text.box) > areaOf(box))
    .sort((a, b) => areaOf(a.box) - areaOf(b.box));
  // Authors put a small rectangle at the edge of a shape to get another point to attach to.
  if (host && type.startsWith('rect') && inside.length === 0 && isAtEdge(box, host.box)) return after([host]);
  if (inside.length > 0 && inside.length <= MAX_MEMBERS) return after(inside);
  const captions = placed.filter((text) => {
    if (!text.isBareText) return false;
    if (inside.length > 0) return inside.includes(text) && text.box.y - box.y <= MAX_CAPTION_GAP;
    const { x, y } = centreOf(text.box);
    return gapBetween(text.box, box) <= MAX_CAPTION_GAP && x >= box.x && x <= box.x + box.width && y > box.y;
  });
  if (captions.length === 1) return after(captions);
  return { name: host ? `(${type} in ${leadingLines(host.text)})` : `(${type})`, sources: [] };
}

function isAtEdge(inner: Box, outer: Box): boolean {
  const [left, top] = [inner.x - outer.x, inner.y - outer.y];
  return Math.min(left, top, outer.width - inner.width - left, outer.height - inner.height - top) <= EDGE_TOLERANCE;
}

/** Whole lines only: a secret that was cut short might not be recognised and masked. */
function leadingLines(text: string): string {
  const lines = text.split('\n').map(oneLine);
  let length = 0;
  for (const [at, line] of lines.entries()) {
    if (!line) continue;
    if (length > 0 && length + line.length > NAME_LENGTH) return `${joinParagraphs(lines.slice(0, at).join('\n'))} …`;
    length += line.length + (length > 0 ? 1 : 0);
  }
  return joinParagraphs(text);
}
