import { MATCHED, type Prefilter, START, stepRequiring } from './prefilter.ts';

export const NEWLINE = 0x0a;

export interface LineMatcher {
  prefilter: Prefilter;
  /** The places, counted from 0, of the lines of a block that match. A block is whole lines. */
  matchesIn(block: Buffer): number[];
  /** Roughly where in a matching line the match is. */
  focusIn(line: string): number;
  /** Lines on which matching had to be given up. */
  abandonedLines: number;
}

export function exactMatcher(query: string): LineMatcher {
  const needle = Buffer.from(query);
  return {
    prefilter: new Map([[START, stepRequiring([query], [MATCHED])]]),
    abandonedLines: 0,
    focusIn: (line) => Math.max(0, line.indexOf(query)),
    matchesIn(block) {
      const lines: number[] = [];
      let line = 0;
      let at = 0;
      for (let match = block.indexOf(needle); match >= 0; match = block.indexOf(needle, at)) {
        for (; at < match; at++) if (block[at] === NEWLINE) line++;
        lines.push(line++);
        at = block.indexOf(NEWLINE, match) + 1 || block.length;
      }
      return lines;
    },
  };
}
