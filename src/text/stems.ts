import { stem } from 'porter2';
import { foldWord } from './characters.ts';
import { keyOfFolded } from './term-key.ts';

const SLOTS = 1 << 17;

/** Pairs of a word's key and its stem's. A word takes its slot from whichever word had it. */
const remembered = new Float64Array(2 * SLOTS);

/** The key of the English stem of `text[start..end)`, whose own key is `key`. The stemmer is too slow to ask each time. */
export function stemKey(key: number, text: string, start: number, end: number): number {
  const slot = 2 * (key & (SLOTS - 1));
  if (remembered[slot] !== key) {
    remembered[slot] = key;
    remembered[slot + 1] = keyOfFolded(stem(foldWord(text.slice(start, end))));
  }
  return remembered[slot + 1];
}
