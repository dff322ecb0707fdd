import type { RE2JS } from 're2js';

/** re2js's compiled program, which it exposes but does not export the types of. Its version is pinned for that. */
export interface Program {
  inst: Instruction[];
  start: number;
}

export interface Instruction {
  op: number;
  out: number;
  /** The second branch of an `alt`, or the conditions of an `emptyWidth`. */
  arg: number;
  runes: ArrayLike<number>;
  matchRune(rune: number): boolean;
}

/** `rune` and all above it consume a character. */
export const Op = { alt: 1, altMatch: 2, capture: 3, emptyWidth: 4, fail: 5, match: 6, nop: 7, rune: 8, rune1: 9 };

/** The bits of an `emptyWidth`. Each line is a text of its own, so its ends are both a line's and a text's. */
export const Condition = { start: 1 | 4, end: 2 | 8, wordBoundary: 16, noWordBoundary: 32 };

export function programOf(pattern: RE2JS): Program {
  return pattern.re2().prog;
}
