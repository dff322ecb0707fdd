/** What a scan needs from a pattern, and the matchers for an exact text and for a few spellings of one. */
import { lineFinder } from '../../text/lines.ts';
import { type Prefilter, prefilterForAny } from './prefilter.ts';

const NEWLINE = 0x0a;

export interface LineMatch {
  /** Counted from 0 in its block. */
  line: number;
  /** The matching text, from a matcher that accepts several spellings. */
  spelling?: string;
}

export interface LineMatcher {
  prefilter: Prefilter;
  /** The lines of a block that match, in order. A block is whole lines. */
  matchesIn(block: Buffer): LineMatch[];
  /** Roughly where in a matching line the match is. */
  focusIn(line: string): number;
  /** Lines on which matching had to be given up. */
  abandonedLines: number;
}

export function exactMatcher(query: string): LineMatcher {
  const needle = Buffer.from(query);
  return {
    prefilter: prefilterForAny([query]),
    abandonedLines: 0,
    focusIn: (line) => Math.max(0, line.indexOf(query)),
    matchesIn(block) {
      const offsets: number[] = [];
      for (
        let at = block.indexOf(needle);
        at >= 0;
        at = block.indexOf(needle, block.indexOf(NEWLINE, at) + 1 || block.length)
      ) {
        offsets.push(at);
      }
      return linesAt(block, offsets);
    },
  };
}

/** Turns ascending byte offsets in a block into the lines that hold them. */
export function linesAt(block: Buffer, offsets: readonly number[]): LineMatch[] {
  if (offsets.length === 0) return [];
  // A string's search is native code, and so is quick from the first call on.
  const lineAt = lineFinder(block.toString('latin1', 0, offsets[offsets.length - 1]), 0);
  return offsets.map((offset) => ({ line: lineAt(offset) }));
}

/**
 * Finds any of a few `spellings` with `pattern`, a regex of ours that needs no backtracking to speak of. Where a line
 * has several, it reports `preferred` if that is among them.
 */
export function spellingsMatcher(spellings: readonly string[], pattern: RegExp, preferred?: string): LineMatcher {
  const everywhere = new RegExp(pattern, `${pattern.flags}g`);
  return {
    prefilter: prefilterForAny(spellings),
    abandonedLines: 0,
    focusIn: (line) => Math.max(0, line.search(pattern)),
    matchesIn(block) {
      const text = block.toString();
      const matches: LineMatch[] = [];
      const lineAt = lineFinder(text, 0);
      for (let found = everywhere.exec(text); found; found = everywhere.exec(text)) {
        const line = lineAt(found.index);
        const last = matches.at(-1);
        if (last?.line !== line) matches.push({ line, spelling: found[0] });
        else if (found[0] === preferred) last.spelling = preferred;
      }
      return matches;
    },
  };
}

/** A regex that cannot be run. */
export class PatternError extends Error {
  constructor(
    /** The parser's own words and the piece that it stopped at. Absent if the pattern is valid, but too large. */
    readonly syntax?: { description: string; piece: string },
  ) {
    super(syntax?.description);
  }
}
