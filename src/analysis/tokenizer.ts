/** Splits text into terms: stemmed words, identifiers and their parts, and the characters and pairs of Japanese. */

import { stem } from 'porter2';
import { doubled } from '../collections.ts';
import {
  classOf,
  DIGIT,
  folded,
  foldWord,
  HIRAGANA,
  KANJI,
  KATAKANA,
  LONG_VOWEL,
  LOWER,
  SEPARATOR,
  UNDERSCORE,
  UPPER,
} from './character-classes.ts';
import { FoldedRun, PlainRun, type Run } from './runs.ts';
import { finishKey, HIGH_SEED, keyOfFolded, LOW_SEED, stepHigh, stepLow } from './term-key.ts';

export const TokenKind = {
  /** A word, or one part of an identifier, stemmed. */
  word: 0,
  /** An identifier of several parts, whole. It follows its parts. */
  identifier: 1,
  kanji: 2,
  kana: 3,
  kanjiPair: 4,
  katakanaPair: 5,
  hiraganaPair: 6,
  mixedPair: 7,
  /** Two or more katakana, whole. */
  katakanaWord: 8,
} as const;
export type TokenKind = (typeof TokenKind)[keyof typeof TokenKind];

/** Past this a "word" is encoded data, whose parts would only fill the dictionary. */
const LONGEST_SPLIT_WORD = 100;
/** Keeps the word ポート apart from the same pair inside インポート. */
const KATAKANA_WORD_SEED = stepLow(LOW_SEED, LONG_VOWEL);
const SPACE = 0x20;
const LOWER_A = 0x61;
const LOWER_S = 0x73;
const LOWER_Z = 0x7a;

const STEM_SLOTS = 1 << 16;

const EVERY_INITIAL = -1;

export function initialBit(foldedCode: number): number {
  return 1 << (foldedCode & 31);
}

const NOT_ASCII = /[^\0-\x7f]/;

/** `normalize` copies even ASCII to and from UTF-16. */
export function inNfkc(text: string): string {
  return NOT_ASCII.test(text) ? text.normalize('NFKC') : text;
}

/** Turns files and queries alike into terms. It reuses its arrays: read the tokens before the next `scan`. */
export class Tokenizer {
  /** What was scanned, in NFKC. `starts` and `ends` point into it. */
  text = '';
  count = 0;
  keys = new Float64Array(1024);
  starts = new Int32Array(1024);
  ends = new Int32Array(1024);
  kinds = new Uint8Array(1024);

  /** The text's code units and a separator after them. A typed array reads twice as fast as a string. */
  private units = new Uint16Array(1024);
  private unitBytes = Buffer.from(this.units.buffer);
  /** A cache: pairs of a word's key and its stem's. A word takes its slot from whichever word had it. */
  private readonly stems = new Float64Array(2 * STEM_SLOTS);

  constructor(private readonly run: Run = new FoldedRun()) {}

  /** A word is stemmed only if `initials` has the `initialBit` of its first character. */
  scan(source: string, initials = EVERY_INITIAL): this {
    const text = inNfkc(source);
    const { length } = text;
    if (this.units.length <= length) {
      this.units = new Uint16Array(2 * length);
      this.unitBytes = Buffer.from(this.units.buffer);
    }
    const { units } = this;
    this.unitBytes.write(text, 'utf16le');
    units[length] = SPACE;
    this.text = text;
    this.count = 0;
    for (let at = 0; at < length; ) {
      const type = classOf(units[at]);
      if (type === SEPARATOR) at++;
      else at = type < SEPARATOR ? this.scanWord(units, at) : this.scanRun(units, at);
    }
    this.stemWords(initials);
    return this;
  }

  /** The key of a word or an identifier as a whole, unstemmed. */
  keyOfWord(word: string): number {
    return keyOfFolded(foldWord(word));
  }

  /** The key that `scan` gives an English word. */
  keyOfStem(word: string): number {
    return keyOfFolded(stem(foldWord(word)));
  }

  private scanWord(units: Uint16Array, start: number): number {
    let low = LOW_SEED;
    let high = HIGH_SEED;
    let plain = true;
    let end = start;
    for (; ; end++) {
      let code = units[end];
      if (code < LOWER_A || code > LOWER_Z) {
        const type = classOf(code);
        if (type >= SEPARATOR) break;
        if (type !== LOWER && (type !== UPPER || end > start)) plain = false;
        if (type === UNDERSCORE) continue;
        code = folded[code];
      }
      low = stepLow(low, code);
      high = stepHigh(high, code);
    }
    const isWhole = plain || end - start > LONGEST_SPLIT_WORD || classOf(units[start]) === DIGIT;
    if (isWhole) this.add(low, high, start, end, TokenKind.word);
    else if (this.scanParts(units, start, end) > 1) this.add(low, high, start, end, TokenKind.identifier);
    return end;
  }

  private scanParts(units: Uint16Array, wordStart: number, wordEnd: number): number {
    const before = this.count;
    for (let start = wordStart; start < wordEnd; ) {
      const type = classOf(units[start]);
      if (type === UNDERSCORE) {
        start++;
        continue;
      }
      const end = partEnd(units, start, type);
      let low = LOW_SEED;
      let high = HIGH_SEED;
      for (let at = start; at < end; at++) {
        const code = folded[units[at]];
        low = stepLow(low, code);
        high = stepHigh(high, code);
      }
      this.add(low, high, start, end, TokenKind.word);
      start = end;
    }
    return this.count - before;
  }

  /** Japanese has no spaces: a run yields each character, each pair of neighbours and each katakana word. */
  private scanRun(units: Uint16Array, start: number): number {
    const end = this.run.read(units, start, this.text.length);
    const { codes, types, starts, ends, followsGap, okurigana, count } = this.run;
    let wordStart = 0;
    let partStart = 0;
    for (let at = 0; at < count; at++) {
      const code = codes[at];
      const type = types[at];
      if (at > 0) this.addPair(at - 1, at, pairKind(types[at - 1], type));
      // So that 申し込み has the term of 申込.
      if (okurigana[at] > 0) this.addPair(at - 1 - okurigana[at], at, TokenKind.kanjiPair);
      const kind = type === KANJI ? TokenKind.kanji : TokenKind.kana;
      this.add(stepLow(LOW_SEED, code), stepHigh(HIGH_SEED, code), starts[at], ends[at], kind);
      if (type !== KATAKANA) {
        wordStart = partStart = at + 1;
        continue;
      }
      // A dot or a space may part two words or stand inside one, so both readings are terms.
      const endsWord = at + 1 === count || types[at + 1] !== KATAKANA;
      if (endsWord || followsGap[at + 1]) this.addKatakana(partStart, at);
      if (endsWord && partStart > wordStart) this.addKatakana(wordStart, at);
      if (!endsWord && followsGap[at + 1]) partStart = at + 1;
    }
    return end;
  }

  private addPair(first: number, second: number, kind: TokenKind): void {
    const { codes, starts, ends } = this.run;
    const low = stepLow(stepLow(LOW_SEED, codes[first]), codes[second]);
    const high = stepHigh(stepHigh(HIGH_SEED, codes[first]), codes[second]);
    this.add(low, high, starts[first], ends[second], kind);
  }

  private addKatakana(first: number, last: number): void {
    const { codes, starts, ends } = this.run;
    if (first === last && (ends[last] - starts[first] === 1 || !this.run.hasShortWords)) return;
    let low = KATAKANA_WORD_SEED;
    let high = HIGH_SEED;
    for (let at = first; at <= last; at++) {
      low = stepLow(low, codes[at]);
      high = stepHigh(high, codes[at]);
    }
    this.add(low, high, starts[first], ends[last], TokenKind.katakanaWord);
  }

  /** Puts English stems in place of words. The stemmer is too slow to ask each time, so its answers are remembered. */
  private stemWords(initials: number): void {
    const { keys, kinds, starts, ends, units, count, stems } = this;
    for (let at = 0; at < count; at++) {
      const length = ends[at] - starts[at];
      if (
        length < 3 ||
        kinds[at] !== TokenKind.word ||
        length > LONGEST_SPLIT_WORD ||
        (initials & initialBit(folded[units[starts[at]]])) === 0 ||
        classOf(units[starts[at]]) === DIGIT
      )
        continue;
      const slot = 2 * (keys[at] & (STEM_SLOTS - 1));
      if (stems[slot] !== keys[at]) {
        stems[slot] = keys[at];
        stems[slot + 1] = this.keyOfStem(this.text.slice(starts[at], ends[at]));
      }
      keys[at] = stems[slot + 1];
    }
  }

  /** It takes the hash in two halves, because V8 would allocate a whole key on the heap to pass it. */
  private add(low: number, high: number, start: number, end: number, kind: TokenKind): void {
    if (this.count === this.keys.length) this.grow();
    const at = this.count++;
    this.keys[at] = finishKey(low, high);
    this.starts[at] = start;
    this.ends[at] = end;
    this.kinds[at] = kind;
  }

  private grow(): void {
    this.keys = doubled(this.keys);
    this.starts = doubled(this.starts);
    this.ends = doubled(this.ends);
    this.kinds = doubled(this.kinds);
  }
}

/**
 * Where the part of an identifier that begins at `start` ends. Parts are such as `parse`, `Http`, `2`, `URLs`, and the
 * `HTTP` of `HTTPServer`.
 */
function partEnd(units: Uint16Array, start: number, type: number): number {
  const end = endOfClass(units, start + 1, type);
  if (type !== UPPER) return end;
  const lowerEnd = endOfClass(units, end, LOWER);
  const isPlural = lowerEnd === end + 1 && units[end] === LOWER_S;
  return lowerEnd === end || end === start + 1 || isPlural ? lowerEnd : end - 1;
}

function endOfClass(units: Uint16Array, start: number, type: number): number {
  let end = start;
  while (classOf(units[end]) === type) end++;
  return end;
}

function pairKind(first: number, second: number): TokenKind {
  if (first !== second) return TokenKind.mixedPair;
  if (first === KANJI) return TokenKind.kanjiPair;
  return first === HIRAGANA ? TokenKind.hiraganaPair : TokenKind.katakanaPair;
}

/**
 * Whether a token adds to a passage's length. Single characters do not, or Japanese would count twice: once by its
 * characters and once by their pairs.
 */
export function countsInLength(kind: number): boolean {
  return kind === TokenKind.word || (kind >= TokenKind.kanjiPair && kind <= TokenKind.mixedPair);
}

/**
 * Every tokenizer that a release has built indexes with, by the name that their manifests give. The terms of a released
 * one never change: a tokenizer that gives other terms is added under a new name.
 */
export const TOKENIZERS = new Map<string, Tokenizer>([
  ['words-bigrams-1', new Tokenizer(new PlainRun())],
  ['words-bigrams-2', new Tokenizer()],
]);

/** The one that builds use. */
export const CURRENT_TOKENIZER = 'words-bigrams-2';

export function tokenizerNamed(name: string): Tokenizer {
  const tokenizer = TOKENIZERS.get(name);
  if (!tokenizer) throw new Error(`There is no tokenizer named ${name}.`);
  return tokenizer;
}
