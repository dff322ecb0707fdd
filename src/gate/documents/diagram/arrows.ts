import { oneLine } from '../text-builder.ts';
import { centreOf, distance, gapBetween, nearestOn, type Point, pointBox } from './geometry.ts';
import { nameOf, type Shape } from './names.ts';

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

export interface Arrow<S extends Shape, C extends Connector> {
  connector: C;
  from: S;
  /** Such as `Input → Confirm [OK]`. */
  text: string;
}

export interface Arrows<S extends Shape, C extends Connector> {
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
export function arrowsOf<S extends Shape, C extends Connector>(shapes: S[], connectors: C[]): Arrows<S, C> {
  const byId = new Map(shapes.map((shape) => [shape.id, shape]));
  byId.delete(undefined);
  const texts = connectors.length > 0 ? shapes.filter(({ text }) => oneLine(text)) : [];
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
      const { name, sources } = nameOf(shape, texts);
      sourcesOf.set(shape, sources);
      names.set(shape, name);
    }
  }
  // An end of a loose connector is in no line, and would leave a gap in the numbers.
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
    const crossed = crossedBy(connector, texts).filter((shape) => shape !== start && shape !== end);
    const notes = [...connector.looks, ...crossed.map((shape) => `through ${nameOf(shape, texts).name}`)].join(', ');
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

/** A step is often added to a flow by laying it on an existing arrow. */
function crossedBy<S extends Shape>({ path }: Connector, shapes: S[]): S[] {
  if (path?.length !== 2) return [];
  return shapes.filter(({ box, isBareText }) => {
    if (!box || isBareText || path.some((end) => gapBetween(pointBox(end), box) === 0)) return false;
    const centre = centreOf(box);
    return distance(nearestOn(path, centre), centre) < Math.min(box.width, box.height) / 4;
  });
}

/** Gives each text to the line that is clearly nearest to it. A line that gets several keeps the nearest. */
function labelsBeside<S extends Shape, C extends Connector>(connectors: C[], texts: S[]): Map<C, S> {
  const matches: { connector: C; text: S; away: number }[] = [];
  for (const text of texts) {
    const { box } = text;
    if (!box || text.text.length > MAX_LABEL_LENGTH) continue;
    const centre = centreOf(box);
    const [best, second] = connectors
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
