/** Turns a term into the number under which the index stores it. */

/**
 * A term is stored as a 48-bit key: a 45-bit hash of its folded text, under 3 bits that say where it stood. Hashing
 * as the tokenizer goes spares it a string for each word. Every constant here is part of the index format.
 */
export const Field = {
  body: 0,
  /** The passage's own heading, or the names of the symbols in it. */
  title: 1,
  /** The headings or symbols around it. */
  trail: 2,
  /** The whole name of a symbol that the passage defines. */
  definition: 3,
  /** The terms of a file's name, and those of its folders, are stored with the file's first passage. */
  fileName: 4,
  folder: 5,
} as const;
export type Field = (typeof Field)[keyof typeof Field];

export const LOW_SEED = 0x811c9dc5 | 0;
export const HIGH_SEED = 0x2545f491;

export function stepLow(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193);
}

export function stepHigh(hash: number, code: number): number {
  return Math.imul((hash ^ (hash >>> 15)) + code, 0x9e3779b1);
}

export function finishKey(low: number, high: number): number {
  return (high >>> 19) * 2 ** 32 + ((low ^ (low >>> 15) ^ (high << 13)) >>> 0);
}

export function keyOfFolded(folded: string): number {
  let low = LOW_SEED;
  let high = HIGH_SEED;
  for (let at = 0; at < folded.length; at++) {
    low = stepLow(low, folded.charCodeAt(at));
    high = stepHigh(high, folded.charCodeAt(at));
  }
  return finishKey(low, high);
}

export const FIELD_STEP = 2 ** 45;

export function inField(key: number, field: Field): number {
  return key + field * FIELD_STEP;
}
