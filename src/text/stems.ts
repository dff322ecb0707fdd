import { stem } from 'porter2';
import { foldWord } from './characters.ts';
import { KeyTable } from './key-table.ts';
import { keyOfFolded } from './term-key.ts';

const REMEMBERED_WORDS = 1 << 18;

let words = new KeyTable();
const stemKeys = new Float64Array(REMEMBERED_WORDS);

/** The key of the English stem of `text[start..end)`, whose own key is `key`. Stems each distinct word once. */
export function stemKey(key: number, text: string, start: number, end: number): number {
  if (words.size === REMEMBERED_WORDS) words = new KeyTable();
  const known = words.size;
  const number = words.numberOf(key);
  if (number === known) stemKeys[number] = keyOfFolded(stem(foldWord(text.slice(start, end))));
  return stemKeys[number];
}
