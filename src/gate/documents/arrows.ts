/** Puts the arrows of a drawing into words, such as `Input → Confirm [OK]`, and names the shapes that they join. */

import {
  type Box,
  boundsOf,
  centreOf,
  distance,
  type FindNear,
  gapBetween,
  indexByPlace,
  nearestOn,
  type Point,
  pointBox,
} from './geometry.ts';
import { joinParagraphs } from './inline-text.ts';
import { oneLine } from './text-builder.ts';

export interface Connector {
  /** The ids of the shapes that it is attached to. */
  start?: string;
  end?: string;
  startHead: boolean;
  endHead: boolean;
  label?: string;
  /** What sets it apart from a plain arrow, such as `dashed`. Legends and UML give these a meaning. */
  looks: string[];
  /** Its route, in formats where a label is a text box beside the line. */
  path?: Point[];
}

interface Arrow<S extends Shape, C extends Connector> {
  connector: C;
  from: S;
  /** Such as `Input → Confirm [OK]`. */
  text: string;
}

interface Arrows<S extends Shape, C extends Connector> {
  arrows: Arrow<S, C>[];
  /** The connectors that lack a shape at one end or both. */
  loose: C[];
  /** The text boxes that became labels of arrows. */
  labels: Set<S>;
}

const MAX_LABEL_GAP = 16;
const MAX_LABEL_LENGTH = 40;
/** A label belongs to no arrow unless the second nearest is this many times further away. */
const LABEL_MARGIN = 1.2;

/** Puts the attached connectors of a drawing into words. */
export function describeArrows<S extends Shape, C extends Connector>(shapes: S[], connectors: C[]): Arrows<S, C> {
  const byId = new Map(shapes.map((shape) => [shape.id, shape]));
  byId.delete(undefined);
  const texts = connectors.length > 0 ? shapes.filter(({ text }) => oneLine(text)) : [];
  const textsNear = indexByPlace(texts, ({ box }) => box);
  const names = new Map<S, string>();
  const sourcesOf = new Map<S, S[]>();
  const attached: { connector: C; start: S; end: S }[] = [];
  const loose: C[] = [];
  for (const connector of connectors) {
    const [start, end] = [byId.get(connector.start), byId.get(connector.end)];
    if (start && end) attached.push({ connector, start, end });
    else loose.push(connector);
    for (const shape of [start, end]) {
      if (!shape || names.has(shape)) continue;
      const { name, sources } = nameShape(shape, textsNear);
      sourcesOf.set(shape, sources);
      names.set(shape, name);
    }
  }
  // A shape that only a loose connector touches is never printed, so it must not take a number.
  const ends = new Set(attached.flatMap(({ start, end }) => [start, end]));
  for (const shape of names.keys()) if (!ends.has(shape)) names.delete(shape);
  numberAlike(names, sourcesOf);
  const naming = new Set([...sourcesOf.values()].flat());
  const free = texts.filter((shape) => shape.isBareText && !naming.has(shape));
  const labelOf =
    attached.length > 0
      ? labelsBeside([...attached.map(({ connector }) => connector), ...loose], free)
      : new Map<C, S>();
  const labels = new Set<S>();
  const arrows = attached.map(({ connector, start, end }) => {
    const { startHead, endHead } = connector;
    const [from, to] = startHead && !endHead ? [end, start] : [start, end];
    const sign = startHead && endHead ? '↔' : startHead || endHead ? '→' : '—';
    const beside = connector.label ? undefined : labelOf.get(connector);
    if (beside) labels.add(beside);
    const label = oneLine(connector.label || (beside?.text ?? ''));
    const crossed = crossedBy(connector, textsNear).filter((shape) => shape !== start && shape !== end);
    const notes = [...connector.looks, ...crossed.map((shape) => `through ${nameShape(shape, textsNear).name}`)].join(
      ', ',
    );
    const joined = `${names.get(from)} ${sign} ${names.get(to)}`;
    return { connector, from, text: `${joined}${notes && ` (${notes})`}${label && ` [${label}]`}` };
  });
  return { arrows, loose, labels };
}

/** Shapes of one name, such as two `Approved?` or two `(rhombus)`, are numbered, or their flows would seem to meet. */
function numberAlike<S extends Shape>(names: Map<S, string>, sourcesOf: Map<S, S[]>): void {
  // An icon and its caption are one thing, and so are a lifeline and its bars.
  const identityOf = (shape: S) =>
    (sourcesOf.get(shape) ?? []).map(({ id, partOf }) => partOf ?? id).join() || shape.id;
  const alike = new Map<string, Map<string | undefined, number>>();
  for (const [shape, name] of names) {
    const numbers = alike.get(name) ?? new Map<string | undefined, number>();
    if (!numbers.has(identityOf(shape))) numbers.set(identityOf(shape), numbers.size + 1);
    alike.set(name, numbers);
  }
  for (const [shape, name] of names) {
    const numbers = alike.get(name);
    if (!numbers || numbers.size === 1) continue;
    const mark = ` #${numbers.get(identityOf(shape))}`;
    names.set(shape, sourcesOf.get(shape)?.length ? name + mark : `${name.slice(0, -1)}${mark})`);
  }
}

/** A line with no head, attached to nothing, is most often a rule between texts. */
export function isRule({ start, end, startHead, endHead }: Connector): boolean {
  return !(start || end || startHead || endHead);
}

/** The shapes that a straight connector runs through. Authors often add a step by laying it on an existing arrow. */
function crossedBy<S extends Shape>({ path }: Connector, textsNear: FindNear<S>): S[] {
  if (path?.length !== 2) return [];
  return textsNear(boundsOf(path)).filter(({ box, isBareText }) => {
    if (!box || isBareText || path.some((end) => gapBetween(pointBox(end), box) === 0)) return false;
    const centre = centreOf(box);
    return distance(nearestOn(path, centre), centre) < Math.min(box.width, box.height) / 4;
  });
}

/** Gives each text to the line that is clearly nearest to it. A line that gets several keeps the nearest. */
function labelsBeside<S extends Shape, C extends Connector>(connectors: C[], texts: S[]): Map<C, S> {
  const matches: { connector: C; text: S; away: number }[] = [];
  const connectorsNear = indexByPlace(connectors, ({ path }) => path && boundsOf(path));
  for (const text of texts) {
    const { box } = text;
    if (!box || text.text.length > MAX_LABEL_LENGTH) continue;
    const centre = centreOf(box);
    const [best, second] = connectorsNear(box, MAX_LABEL_GAP)
      .flatMap((connector) => {
        const nearest = connector.path && nearestOn(connector.path, centre);
        if (!nearest || gapBetween(pointBox(nearest), box) > MAX_LABEL_GAP) return [];
        return { connector, text, away: distance(nearest, centre) };
      })
      .sort((a, b) => a.away - b.away);
    if (best && !(second && second.away <= best.away * LABEL_MARGIN)) matches.push(best);
  }
  return new Map(matches.sort((a, b) => b.away - a.away).map(({ connector, text }) => [connector, text]));
}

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

/** What an arrow calls a shape, and whose text that is. `textsNear` finds the drawing's shapes that have any. */
function nameShape<S extends Shape>(shape: S, textsNear: FindNear<S>): { name: string; sources: S[] } {
  const after = (sources: S[]) => ({ name: sources.map(({ text }) => leadingLines(text)).join(', '), sources });
  if (oneLine(shape.text)) return after([shape]);
  const { box, type } = shape;
  if (!box) return { name: `(${type})`, sources: [] };
  const placed = textsNear(box, MAX_CAPTION_GAP).filter((text): text is S & { box: Box } => text.box !== undefined);

  // A frame is named after the few texts in it, or else after the title at its top.
  const inside = placed.filter((text) => holds(box, text.box) && (text.isBareText || areaOf(text.box) <= areaOf(box)));
  const [host] = placed
    .filter((text) => !text.isBareText && holds(text.box, box) && areaOf(text.box) > areaOf(box))
    .sort((a, b) => areaOf(a.box) - areaOf(b.box));
  // Authors put a small rectangle at the edge of a shape to get another point to attach to.
  if (host && type.startsWith('rect') && inside.length === 0 && isAtEdge(box, host.box)) return after([host]);
  if (inside.length > 0 && inside.length <= MAX_MEMBERS) return after(inside);
  const captions = placed.filter((text) => {
    if (!text.isBareText) return false;
    if (inside.length > 0) return text.box.y - box.y <= MAX_CAPTION_GAP && holds(box, text.box);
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

/** Shortens a text to a name. It keeps whole lines, since masking might not recognise a secret that was cut short. */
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
