/** Graphviz titles each node of its SVG with an id, and each edge with the ids of its ends. That gives the arrows. */
import { clipEnd } from '../../text/clip.ts';

/** A `g` element of class `node` or `edge`. */
export interface GraphPart {
  isEdge: boolean;
  title: string;
  labels: string[];
  /** The `d` of its line, and the `points` of each head. */
  path?: string;
  heads: string[];
}

const NAME_BYTES = 120;
const ENDS = /^(.+?)(?:->|--)(.+)$/;

/** A line for each edge, with its ends named by their first labels. */
export function graphArrows(parts: readonly GraphPart[]): string[] {
  const names = new Map(
    parts.filter(({ isEdge }) => !isEdge).map(({ title, labels }) => [title, clipEnd(labels[0] ?? title, NAME_BYTES)]),
  );
  // An end may name a port, as in `orders:id`.
  const nameOf = (end: string): string => names.get(end) ?? names.get(end.split(':')[0]) ?? end;
  return parts.flatMap((part) => {
    if (!part.isEdge) return [];
    const label = part.labels.join(' ');
    const [tail, head] = ENDS.exec(part.title)?.slice(1).map(nameOf) ?? [];
    if (!tail) return label;
    const [atTail, atHead] = headsOf(part);
    const arrow = atTail && !atHead ? `${head} → ${tail}` : `${tail} ${atTail ? '↔' : atHead ? '→' : '—'} ${head}`;
    return label ? `${arrow} [${label}]` : arrow;
  });
}

/** An edge may be drawn backwards, as inheritance often is, so each head goes to the end that it is nearer to. */
function headsOf({ path = '', heads }: GraphPart): [atTail: boolean, atHead: boolean] {
  const numbersIn = (text: string): number[] => text.match(/-?[\d.]+/g)?.map(Number) ?? [];
  const line = numbersIn(path);
  const isAtTail = heads.map(numbersIn).map(([x, y]) => {
    const distance = ([endX, endY]: number[]): number => Math.hypot(endX - x, endY - y);
    return distance(line) < distance(line.slice(-2));
  });
  return [isAtTail.includes(true), isAtTail.includes(false)];
}
