import { EXCERPT_LINE_BYTES } from '../../limits.ts';
import { bytesOf } from '../../text/clip.ts';
import type { PageRequest, SearchContext } from '../context.ts';
import type { FileInfo } from '../file-reader.ts';
import type { Scope } from '../scope.ts';
import { exactMatcher } from './line-matcher.ts';
import { scan } from './scan.ts';

export interface Pattern {
  syntax: 'exact' | 'regex';
  text: string;
}

export interface MatchingLine {
  file: FileInfo;
  number: number;
  text: string;
  /** Roughly where in the line the match is. */
  focus: number;
}

export interface GrepResult {
  lines: MatchingLine[];
  hasMore: boolean;
  /** Lines on which matching had to be given up. */
  abandonedLines: number;
}

/** Exact and regex search: matching lines in the order of their paths. It stops once the page is full. */
export async function grep(
  context: SearchContext,
  scope: Scope,
  pattern: Pattern,
  { offset, limit }: PageRequest,
): Promise<GrepResult> {
  const matcher =
    pattern.syntax === 'exact'
      ? exactMatcher(pattern.text)
      : new (await import('./regex-matcher.ts')).RegexMatcher(pattern.text);
  const found = await scan(context, scope, matcher, offset, limit + 1);
  const lines = found.slice(0, limit).map(({ file, number, text }) => ({
    file: context.files.info(file),
    number,
    text,
    focus: bytesOf(text) > EXCERPT_LINE_BYTES.least ? matcher.focusIn(text) : 0,
  }));
  return { lines, hasMore: found.length > limit, abandonedLines: matcher.abandonedLines };
}
