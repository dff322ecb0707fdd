/** Sorts characters into the classes that the tokenizer goes by, and folds their case and accents. */

/**
 * The class of a UTF-16 code unit. The order matters: those below `SEPARATOR` make up words, and those above it make up
 * runs of text without spaces.
 */
export const LOWER = 1;
export const UPPER = 2;
export const DIGIT = 3;
export const UNDERSCORE = 4;
export const SEPARATOR = 5;
export const KANJI = 6;
export const HIRAGANA = 7;
export const KATAKANA = 8;

export const LONG_VOWEL = 0x30fc;

const CLASS_PATTERNS: [number, RegExp][] = [
  [UNDERSCORE, /_/],
  [KATAKANA, /[\p{sc=Katakana}ー]/u],
  [HIRAGANA, /\p{sc=Hiragana}/u],
  // Other scripts that need pairs of characters rather than words, and the lead surrogates of rare kanji.
  [KANJI, /[\p{sc=Han}\p{sc=Hangul}\p{sc=Thai}〆\uD840-\uD8BF]/u],
  [DIGIT, /\p{Nd}/u],
  [UPPER, /\p{Lu}/u],
  // Variation selectors are marks too, but they would cut a run of kanji from the word after it.
  [LOWER, /(?![\uFE00-\uFE0F])[\p{L}\p{M}]/u],
];

/** Such a word folds as `toLowerCase` does, which is much quicker. */
const PLAIN_WORD = /^[A-Za-z\d.]*$/;

const classes = new Uint8Array(0x10000);
/** Each classified letter in lower case and without its accent. */
export const folded = new Uint16Array(0x10000);

export function classOf(code: number): number {
  return classes[code] || classify(code);
}

function classify(code: number): number {
  const character = String.fromCharCode(code);
  const found = CLASS_PATTERNS.find(([, pattern]) => pattern.test(character))?.[0] ?? SEPARATOR;
  classes[code] = found;
  folded[code] = found <= UPPER ? character.toLowerCase().normalize('NFD').charCodeAt(0) : code;
  return found;
}

/** Lower case with no accents or underscores, so that `issue_invoice` is `issueInvoice`. */
export function foldWord(word: string): string {
  if (PLAIN_WORD.test(word)) return word.toLowerCase();
  let result = '';
  for (let at = 0; at < word.length; at++) {
    const code = word.charCodeAt(at);
    if (classOf(code) !== UNDERSCORE) result += String.fromCharCode(folded[code]);
  }
  return result;
}
