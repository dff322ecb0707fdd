/** One line of text with its colours, its marks, and its names ready to be clicked. */
import type { ComponentChild, VNode } from 'preact';
import type { Mark } from '../../views.ts';

/** A word in a run of one of these kinds is no name of anything. */
const NAMELESS = /^(keyword|comment|literal|number|doctag|regexp|string)$/;
const NAME = /(\b[A-Za-z_]\w+)/;

interface Paint {
  text: string;
  /** As the worker gives them. */
  colours?: string;
  marks?: readonly Mark[];
  /** If it is given, names can be clicked, and this one stands out. */
  name?: string;
}

export function Painted({ text, colours = '', marks = [], name }: Paint): VNode {
  const runs = colours.split(' ').map((run) => run.split(':'));
  const pieces: ComponentChild[] = [];
  let start = 0;
  for (const [length, kind] of runs) {
    // The last run is empty, and takes whatever has no colour.
    const end = length === '' ? text.length : start + Number(length);
    const hasNames = name !== undefined && colours !== '' && !NAMELESS.test(kind);
    const inner = hasNames ? withNames(text.slice(start, end), name) : withMarks(text, start, end, marks);
    pieces.push(kind ? <span class={`is-${kind}`}>{inner}</span> : inner);
    start = end;
  }
  return <>{name !== undefined && colours === '' && text.length < 1000 ? withNames(text, name) : pieces}</>;
}

function withNames(text: string, current: string): ComponentChild[] {
  return text.split(NAME).map((piece, at) =>
    at % 2 ? (
      <span key={at} class={piece === current ? 'name is-current' : 'name'}>
        {piece}
      </span>
    ) : (
      piece || null
    ),
  );
}

/** The text from `start` to `end`. */
export function withMarks(text: string, start: number, end: number, marks: readonly Mark[]): ComponentChild[] {
  const pieces: ComponentChild[] = [];
  let at = start;
  for (const mark of marks) {
    const [from, to] = [Math.max(mark[0], at), Math.min(mark[1], end)];
    if (from >= to) continue;
    pieces.push(text.slice(at, from), <mark>{text.slice(from, to)}</mark>);
    at = to;
  }
  return [...pieces, text.slice(at, end)];
}
