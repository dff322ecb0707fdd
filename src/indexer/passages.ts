/** Cuts a file into passages, the runs of lines that are ranked as one, along the borders of its sections. */

import { MAX_PASSAGE_LINES } from '../limits.ts';
import type { LineRange } from '../text/lines.ts';
import { fileRangeOf, type Page } from '../text/page.ts';
import type { Section } from '../text/section.ts';

/** Lines that are ranked as one. `start` and `end` index the text. */
export interface Passage extends LineRange {
  start: number;
  end: number;
  /** The sections that are named in it. */
  named: Section[];
  /** The sections that began before it and go on into it. */
  around: Section[];
}

/** Longer ranges are split. Characters count too, since a line of prose may be a whole paragraph. */
const LONGEST = { lines: 60, chars: 4000 };
/** Short definitions that follow each other share a passage up to this size. */
const MERGED = { lines: 24, chars: 1500 };
/** What a line of a page's markup counts for. One line of its text may take many, and a passage may run over by that one. */
const MARKUP_LINE = 1.25;
/** A type or a key up to this many lines is not cut at its members. */
const WHOLE_PARENT_LINES = 40;

/**
 * Cuts a file into passages that cover it with no gap, along its outline. The last `linesApart` share none with the
 * rest. If the text is that of a `page`, the lines of its markup count too, since a hit names those.
 */
export function cutPassages(text: string, outline: readonly Section[], linesApart = 0, page?: Page): Passage[] {
  const lines = new LineTable(text, page);
  const sections = outline.filter(({ kind }) => kind !== 'table');
  const parts = mergeShort(boundaries(sections, lines.count), lines);
  if (linesApart > 0) parts.push(lines.count - linesApart + 1);
  const starts = parts.flatMap((first, index, all) => split(first, all[index + 1] ?? lines.count + 1, lines));
  let open: Section[] = [];
  let next = 0;
  return starts.map((first, index) => {
    const last = (starts[index + 1] ?? lines.count + 1) - 1;
    open = open.filter((section) => section.last >= first);
    while (next < sections.length && sections[next].first <= last) open.push(sections[next++]);
    return {
      first,
      last,
      start: lines.startOf(first),
      end: lines.startOf(last + 1),
      named: open.filter(({ line }) => line >= first && line <= last),
      around: open.filter(({ line }) => line < first),
    };
  });
}

/** Where each line of a text starts, and how large a run of lines is. */
export class LineTable {
  private readonly starts = [0];

  constructor(
    private readonly text: string,
    readonly page?: Page,
  ) {
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) this.starts.push(end + 1);
  }

  get count(): number {
    return this.starts.length - 1;
  }

  startOf(line: number): number {
    return this.starts[line - 1];
  }

  isBlank(line: number): boolean {
    const length = this.starts[line] - this.starts[line - 1];
    return length === 1 || (length < 12 && this.text.slice(this.starts[line - 1], this.starts[line]).trim() === '');
  }

  /** The size of the lines from `first` up to `end`, as a multiple of `size`. */
  relativeSize(first: number, end: number, size: typeof LONGEST): number {
    const inFile = this.page && fileRangeOf(this.page, { first, last: end - 1 });
    const count = Math.max(end - first, inFile ? (inFile.last - inFile.first + 1) * MARKUP_LINE : 0);
    return Math.max(count / size.lines, (this.startOf(end) - this.startOf(first)) / size.chars);
  }

  nonBlankLines(first: number, end: number): number {
    let count = 0;
    for (let line = first; line < end; line++) if (!this.isBlank(line)) count++;
    return count;
  }
}

interface Boundary {
  line: number;
  heading?: Section;
}

function boundaries(sections: readonly Section[], lineCount: number): Boundary[] {
  const found: Boundary[] = lineCount > 0 ? [{ line: 1 }] : [];
  let wholeUntil = 0;
  for (const section of sections) {
    if (section.first <= wholeUntil || section.first > lineCount) continue;
    if (section.kind !== 'heading' && section.last - section.first < WHOLE_PARENT_LINES) wholeUntil = section.last;
    if (found[found.length - 1].line >= section.first) found.pop();
    found.push({
      line: found.length > 0 ? section.first : 1,
      heading: section.kind === 'heading' ? section : undefined,
    });
  }
  return found;
}

/** The boundaries that start a passage. */
function mergeShort(found: readonly Boundary[], lines: LineTable): number[] {
  const starts: number[] = [];
  found.forEach(({ line, heading }, index) => {
    const start = starts[starts.length - 1];
    const before = found[index - 1]?.heading;
    const end = found[index + 1]?.line ?? lines.count + 1;
    const joins = heading
      ? // A heading with nothing under it but the next one would be a hit with nothing to show.
        index > 0 && lines.nonBlankLines(before ? before.line + 1 : start, line) === 0
      : index > 0 && lines.relativeSize(start, end, MERGED) <= 1;
    if (!joins) starts.push(line);
  });
  return starts;
}

/** Splits the lines from `first` up to `end` into even pieces, each after a blank line if one is near. */
function split(first: number, end: number, lines: LineTable): number[] {
  const starts = [first];
  for (let start = first; end - start > 1 && lines.relativeSize(start, end, LONGEST) > 1; starts.push(start)) {
    const whole = lines.relativeSize(start, end, LONGEST);
    const share = whole / Math.ceil(whole);
    let even = start + 1;
    while (even < end - 1 && lines.relativeSize(start, even, LONGEST) < share) even++;
    // A page's only blank lines are within samples of code.
    start = lines.page
      ? even
      : afterBlankNear(even, (even - start) >> 2, Math.min(end - 1, start + MAX_PASSAGE_LINES), lines);
  }
  return starts;
}

function afterBlankNear(line: number, reach: number, latest: number, lines: LineTable): number {
  for (let distance = 0; distance <= reach; distance++) {
    if (lines.isBlank(line - distance - 1)) return line - distance;
    if (line + distance <= latest && lines.isBlank(line + distance - 1)) return line + distance;
  }
  return line;
}
