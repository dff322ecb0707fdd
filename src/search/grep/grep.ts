import { EXCERPT_LINE_BYTES } from '../../limits.ts';
import { bytesOf } from '../../text/clip.ts';
import type { PageRequest, SearchContext } from '../context.ts';
import type { FileInfo } from '../file-reader.ts';
import type { Scope } from '../scope.ts';
import { exactMatcher, type LineMatcher } from './line-matcher.ts';
import { scan } from './scan.ts';
import { LineCounts, type Total } from './total.ts';

export interface Pattern {
  syntax: 'exact' | 'regex';
  text: string;
}

export interface MatchingLine {
  number: number;
  text: string;
  /** Roughly where in the line the match is. */
  focus: number;
  /** The lines around it up to the file's other matches, on whatever page those are. Context stays within them. */
  alone: { first: number; last: number };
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

/** Exact and regex search: a page of matching lines, in the order of their paths. */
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
  await scan(context, scope, matcher, (file, line) => {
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
  await scan(context, scope, matcher, (file) => {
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

/** Those from `start` up to `end` of a file's matches, which `numbers` must have with their neighbours. */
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
