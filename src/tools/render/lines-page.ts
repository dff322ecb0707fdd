/** Fits anything that is read by lines to the reply limit, and says how to go on. It loads no more lines than could fit. */
import { bytesOfLines, startWithin } from '../../text/clip.ts';
import type { ReadArguments } from '../arguments.ts';
import type { FileSpan } from '../reply/remark.ts';
import { leftOutRemarks } from '../reply/remark.ts';
import type { ReadReply } from '../reply/reply.ts';
import { wordContent } from './content-lines.ts';
import { leadingWithin, spanText, withTitle } from './labels.ts';
import { refuseUsage } from './refusal-words.ts';
import { bytesOfRemarks, type WordedRemark, wordRemark } from './remark-words.ts';

export interface LinesPage extends FileSpan {
  kind: 'lines';
  title: string;
  total: number;
  text: string;
  remarks: WordedRemark[];
  more?: WordedRemark;
  /** The arguments of the call that continues this one. */
  next: ReadArguments | null;
}

/** The share of a reply that the outline of a long file may take. */
const OUTLINE_SHARE_OF_REPLY = 0.12;

/** The room for the list of a closing remark, and for its other words. */
const CLOSING_BYTES = { most: 450, least: 100, words: 24 };

/** As much of the range as fits. Throws a refusal if the range is not within the text. */
export function fitLines(reply: ReadReply, maxBytes: number): LinesPage {
  const { path, content, section, ofLines, remarks: given = [], remarksIfCut = [] } = reply;
  const { start_line: first = 1, start_column: column = 1, end_line = Number.POSITIVE_INFINITY } = reply.range;
  const { title, lines } = wordContent(content);
  const total = lines.length;
  const leftOut =
    content.kind === 'file' ? content.leftOut.filter(({ line }) => first <= line && line <= end_line) : [];
  const remarks = given.map((remark) => wordRemark(remark));
  const leftOutUpTo = (last: number): WordedRemark[] =>
    leftOutRemarks(leftOut.filter(({ line }) => line <= last)).map((remark) => wordRemark(remark));
  const page = { kind: 'lines', path, title, total, first, next: null } as const;
  if (total === 0) {
    // A document with only pictures has no lines, and has the pictures at line 1.
    const empty = content.kind === 'routes' ? [] : [wordRemark({ kind: 'empty' })];
    const all = [...empty, ...remarks, ...leftOutUpTo(1)];
    return { ...page, first: 1, last: 0, text: '', remarks: all };
  }
  if (first > total) throw refuseUsage({ kind: 'start past the end', lineCount: total });
  const end = Math.min(end_line, total);
  if (end < first) throw refuseUsage({ kind: 'end before start' });
  const wanted = lines.slice(first - 1, Math.min(end, first + maxBytes));
  wanted[0] = fromColumn(wanted[0], column);

  // Where the page ends depends on its remarks, so room is kept for what is left out of the whole range.
  const room =
    maxBytes - bytesOfLines([heading({ ...page, last: end })]) - bytesOfRemarks([...remarks, ...leftOutUpTo(end_line)]);
  // The last line of a reply has no line end.
  if (leadingWithin(wanted, room + 1, '\n').length === wanted.length) {
    const closing = closingRemarks(reply, room - bytesOfLines(wanted));
    return {
      ...page,
      last: end,
      text: wanted.join('\n'),
      remarks: [...remarks, ...leftOutUpTo(end), ...closing],
    };
  }

  const stop = end < total ? end : undefined;
  const ifCut = remarksIfCut.map((remark) => wordRemark(remark, maxBytes * OUTLINE_SHARE_OF_REPLY));
  const farthest = { start_line: end, end_line: stop, start_column: column + maxBytes };
  const cutRoom = room - bytesOfRemarks([...ifCut, wordRemark({ kind: 'more', position: farthest })]);
  const count = leadingWithin(wanted, cutRoom, '\n').length;
  const last = first + Math.max(count - 1, 0);
  const text = count > 0 ? wanted.slice(0, count).join('\n') : startWithin(wanted[0], Math.max(cutRoom - 1, 4));
  const position = {
    start_line: first + count,
    ...(stop && { end_line: stop }),
    ...(count === 0 && { start_column: column + [...text].length }),
  };
  return {
    ...page,
    last,
    text,
    remarks: [...remarks, ...leftOutUpTo(last), ...ifCut],
    more: wordRemark({ kind: 'more', position }),
    next: { path: ofLines ? spanText({ path, ...ofLines }) : path, ...position, ...(section && { section }) },
  };
}

export function pageLines(page: LinesPage): string[] {
  return page.last < page.first ? [heading(page)] : [heading(page), page.text];
}

function heading(page: FileSpan & { total: number; title: string }): string {
  return withTitle(`${spanText(page)} of ${page.total}`, page.title);
}

function closingRemarks({ closingRemark }: ReadReply, room: number): WordedRemark[] {
  const bytes = Math.min(CLOSING_BYTES.most, room - CLOSING_BYTES.words);
  return closingRemark && bytes >= CLOSING_BYTES.least ? [wordRemark(closingRemark, bytes)] : [];
}

function fromColumn(line: string, column: number): string {
  let at = 0;
  for (let passed = 1; passed < column; passed++) {
    if (at >= line.length) throw refuseUsage({ kind: 'column past the end', characterCount: passed - 1 });
    at += (line.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
  }
  return line.slice(at);
}
