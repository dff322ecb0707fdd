import { UsageProblem } from '../../problem.ts';
import { bytesOf, bytesOfLines, startWithin } from '../../text/clip.ts';
import type { Lines } from '../../text/lines.ts';
import { counted } from '../../text/phrases.ts';
import type { ReadArguments } from '../arguments.ts';
import { moreRemark, remark } from '../remarks.ts';
import { withTitle } from '../title.ts';

export interface ReadResult {
  path: string;
  first: number;
  last: number;
  total: number;
  text: string;
  remarks: string[];
  /** The arguments of the call that continues this one. */
  next: ReadArguments | null;
}

export interface Page extends ReadResult {
  title: string;
}

/** Anything that is read by lines: a file, a listing, the manual. */
export interface Readable {
  path: string;
  lines: Lines;
  title?: string;
  remarks?: string[];
  /** Added only if the reply limit cuts the text. */
  remarksIfCut?: string[];
}

export type Range = Pick<ReadArguments, 'start_line' | 'end_line' | 'start_column'>;

/** As much of a range as fits in one reply. */
export function pageOf(readable: Readable, range: Range, maxBytes: number): Page {
  const { path, lines, title = '', remarks = [], remarksIfCut = [] } = readable;
  const { start_line: first = 1, start_column: column = 1, end_line } = range;
  const total = lines.length;
  const page = { path, title, total, first, remarks, next: null };
  if (total === 0) return { ...page, first: 1, last: 0, text: '', remarks: [remark('It is empty.'), ...remarks] };
  if (first > total) throw new UsageProblem(`start_line is past the end: there are ${counted(total, 'line')}.`);
  const end = Math.min(end_line ?? total, total);
  if (end < first) throw new UsageProblem('end_line is before start_line. Swap them, or leave end_line out.');
  const wanted = lines.slice(first - 1, Math.min(end, first + maxBytes));
  wanted[0] = fromColumn(wanted[0], column);

  const room = maxBytes - bytesOfLines([withTitle(`${path}:${first}-${end} of ${total}`, title), ...remarks]);
  // The last line of a reply has no line end.
  if (linesWithin(wanted, room + 1) === wanted.length) return { ...page, last: end, text: wanted.join('\n') };

  const stop = end < total ? end : undefined;
  const longestMore = moreRemark({ start_line: end, end_line: stop, start_column: column + maxBytes });
  const cutRoom = room - bytesOfLines([...remarksIfCut, longestMore]);
  const count = linesWithin(wanted, cutRoom);
  const text = count > 0 ? wanted.slice(0, count).join('\n') : startWithin(wanted[0], Math.max(cutRoom - 1, 4));
  const position = {
    start_line: first + count,
    ...(stop && { end_line: stop }),
    ...(count === 0 && { start_column: column + [...text].length }),
  };
  return {
    ...page,
    last: first + Math.max(count - 1, 0),
    text,
    remarks: [...remarks, ...remarksIfCut, moreRemark(position)],
    next: { path, ...position },
  };
}

export function readText({ path, first, last, total, title, text, remarks }: Page): string {
  return [withTitle(`${path}:${first}-${last} of ${total}`, title), ...(last < first ? [] : [text]), ...remarks].join(
    '\n',
  );
}

function linesWithin(lines: readonly string[], bytes: number): number {
  let used = 0;
  const firstOver = lines.findIndex((line) => {
    used += bytesOf(line) + 1;
    return used > bytes;
  });
  return firstOver < 0 ? lines.length : firstOver;
}

function fromColumn(line: string, column: number): string {
  let at = 0;
  for (let passed = 1; passed < column; passed++) {
    if (at >= line.length)
      throw new UsageProblem(`start_column is past the end: the line has ${counted(passed - 1, 'character')}.`);
    at += (line.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
  }
  return line.slice(at);
}
