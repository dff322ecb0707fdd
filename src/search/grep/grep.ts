/** Exact and regex search: pages of matching lines or files, and their totals. */

import { EXCERPT_LINE_BYTES, MAX_TOTAL_LINES } from '../../limits.ts';
import { bytesOf } from '../../text/clip.ts';
import type { LineRange } from '../../text/lines.ts';
import type { FileInfo, PageRequest, SearchContext } from '../context.ts';
import type { Scope } from '../scope.ts';
import { exactMatcher, type LineMatcher } from './line-matcher.ts';
import { scanInOrder } from './scan.ts';

export interface Pattern {
  syntax: 'exact' | 'regex';
  text: string;
}

export interface MatchingLine {
  number: number;
  text: string;
  /** Roughly where in the line the match is. */
  focus: number;
  /** The stretch around this line that holds no other match, on any page. Context is taken only from there. */
  alone: LineRange;
}

/** One page of a search that matches lines. */
export interface MatchPage<Item> {
  items: Item[];
  hasMore: boolean;
  /** Only on the first page. */
  total?: Total;
  /** Lines on which matching had to be given up. */
  abandonedLines: number;
}

export interface FileMatches {
  file: FileInfo;
  lines: MatchingLine[];
}

export interface FileCount {
  file: FileInfo;
  count: number;
}

/** A page of matching lines, in the order of their paths, or of a history's commits. */
export async function grep(
  context: SearchContext,
  scope: Scope,
  pattern: Pattern,
  { offset, limit }: PageRequest,
): Promise<MatchPage<FileMatches>> {
  const matcher = await matcherFor(pattern);
  const counts = new LineCounts();
  // The page's lines, with the one before and the one after them.
  const seen = new Map<number, { numbers: number[]; start: number; end: number }>();
  const isWanted = (): boolean => counts.lines <= offset + limit || (offset === 0 && counts.isUnderLimit);
  await scanInOrder(context, scope, matcher, (file, line) => {
    counts.add(file);
    if (counts.lines >= offset && counts.lines <= offset + limit + 1) {
      const lines = seen.get(file) ?? { numbers: [], start: counts.lines === offset ? 1 : 0, end: 0 };
      seen.set(file, lines);
      lines.numbers.push(line);
      if (counts.lines <= offset + limit) lines.end++;
    }
    return isWanted();
  });
  const page = [...seen].filter(([, { start, end }]) => start < end);
  return {
    items: page.map(([file, { numbers, start, end }]) => ({
      file: context.files.info(file),
      lines: matchingLines(context, matcher, file, numbers, start, end),
    })),
    hasMore: counts.lines > offset + limit,
    total: offset === 0 ? counts.total(context, scope, !isWanted()) : undefined,
    abandonedLines: matcher.abandonedLines,
  };
}

/** The same search, as a page of files. */
export async function grepFiles(
  context: SearchContext,
  scope: Scope,
  pattern: Pattern,
  { offset, limit }: PageRequest,
): Promise<MatchPage<FileCount>> {
  const matcher = await matcherFor(pattern);
  const counts = new LineCounts();
  const isWanted = (): boolean => counts.byFile.length <= offset + limit || (offset === 0 && counts.isUnderLimit);
  await scanInOrder(context, scope, matcher, (file) => {
    counts.add(file);
    return isWanted();
  });
  return {
    items: counts.byFile
      .slice(offset, offset + limit)
      .map(({ file, count }) => ({ file: context.files.info(file), count })),
    hasMore: counts.byFile.length > offset + limit,
    total: offset === 0 ? counts.total(context, scope, !isWanted()) : undefined,
    abandonedLines: matcher.abandonedLines,
  };
}

/**
 * Reads the matching lines from index `start` up to `end` in `numbers`. That list must also have the file's matches
 * just before and after them, where there are any.
 */
export function matchingLines(
  { files, pacer }: SearchContext,
  matcher: LineMatcher,
  file: number,
  numbers: ArrayLike<number>,
  start: number,
  end: number,
): MatchingLine[] {
  return Array.from({ length: end - start }, (_, at) => {
    const [previous = 0, number, next] = [-1, 0, 1].map((step) => numbers[start + at + step]);
    const [text] = files.lines(file, number, number);
    // A scan that ran out of time may have stopped just short of the next match.
    const last = next ? next - 1 : pacer.timedOut ? number : files.lineCount(file);
    const focus = bytesOf(text) > EXCERPT_LINE_BYTES.least ? matcher.focusIn(text) : 0;
    return { number, text, focus, alone: { first: previous + 1, last } };
  });
}

async function matcherFor({ syntax, text }: Pattern): Promise<LineMatcher> {
  return syntax === 'exact' ? exactMatcher(text) : new (await import('./regex-matcher.ts')).RegexMatcher(text);
}

export interface Total {
  lines: number;
  files: number;
  /** Counting stopped early, so the numbers are lower bounds. */
  isPartial: boolean;
  /** Files by project, or by top folder where the scope is one project. The largest group comes first. */
  groups: { name: string; files: number }[];
}

/** The files with matching lines, in the order in which they were met, and how many each has. */
export class LineCounts {
  readonly byFile: { file: number; count: number }[] = [];
  lines = 0;

  add(file: number, count = 1): void {
    const last = this.byFile.at(-1);
    if (last?.file === file) last.count += count;
    else this.byFile.push({ file, count });
    this.lines += count;
  }

  /** Whether a total is worth counting further. */
  get isUnderLimit(): boolean {
    return this.lines <= MAX_TOTAL_LINES;
  }

  total({ view: { snapshot }, pacer }: SearchContext, scope: Scope, wasStopped: boolean): Total {
    const counts = new Map<string, number>();
    for (const { file } of this.byFile) {
      const { name, files, firstFile } = snapshot.projectOf(file);
      const group = scope.projects.length > 1 ? name : (/^[^/]+(?=\/)/.exec(files[file - firstFile])?.[0] ?? '.');
      counts.set(group, (counts.get(group) ?? 0) + 1);
    }
    return {
      lines: this.lines,
      files: this.byFile.length,
      isPartial: wasStopped || pacer.timedOut,
      groups: [...counts].map(([name, files]) => ({ name, files })).sort((a, b) => b.files - a.files),
    };
  }
}
