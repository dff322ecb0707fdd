/** Gives each term of a shard a number while the shard is built. Not every term with a number is in the shard. */

import { isAscii } from 'node:buffer';
import { doubled } from '../collections.ts';
import { KeyTable } from './number-collections.ts';
import { Field, inField } from './term-key.ts';
import { countsInLength, type Tokenizer } from './tokenizer.ts';

const SPACE = 0x20;
const NEWLINE = 0x0a;
const IS_WORD_BYTE = Uint8Array.from({ length: 256 }, (_, byte) => Number(/\w/.test(String.fromCharCode(byte))));

/** A word of up to this many bytes is its own name in the table. A longer one is named by a hash. */
const SHORT_WORD = 8;
/** By a word's length: the bits that it has of its first four bytes, and of the next four. */
const FIRST_FOUR = Int32Array.from([0, 0xff, 0xffff, 0xffffff, -1, -1, -1, -1, -1]);
const NEXT_FOUR = Int32Array.from([0, 0, 0, 0, 0, 0xff, 0xffff, 0xffffff, -1]);

/** A slot of the table has the two halves of a word's name, where its terms start in `wordTerms`, and its sizes. */
const SLOT = 4;
const TERMS_START = 2;
/** How many terms it has, and above those bits, how many of them count in a passage's length. */
const SIZES = 3;
const LENGTH_SHIFT = 16;
/** What a full shard usually has, as powers of two. */
const USUAL = { terms: 1 << 17, slots: 1 << 17 };

/**
 * Most words have been seen before, so this looks ASCII words up by their bytes, and gives the tokenizer only the new
 * ones. That relies on a word's terms not depending on the words around it.
 */
export class Vocabulary {
  readonly terms = new KeyTable(USUAL.terms);
  /** The term numbers of the text last given, in no set order: the first `count` of them. */
  numbers = new Int32Array(1024);
  count = 0;

  private slots = new Int32Array(USUAL.slots * SLOT);
  private wordCount = 0;
  private wordTerms = new Int32Array(2 * USUAL.slots);
  private wordTermCount = 0;

  /** The text in hand, with room to read past its end. */
  private bytes = Buffer.alloc(0);
  private view = new DataView(this.bytes.buffer);
  /** Where each of its words starts and ends, and each word's slot. */
  private edges = new Int32Array(0);
  private words = new Int32Array(0);
  /** What the tokenizer is to read: the new words, or the lines that are not ASCII. */
  private unknown = Buffer.alloc(0);
  private newWords = new Int32Array(0);
  private keys = new Float64Array(256);

  constructor(private readonly tokenizer: Tokenizer) {}

  /** Fills `numbers`, and returns the text's length in tokens. A buffer is UTF-8. */
  numberText(text: string | Uint8Array, field: Field): number {
    let size = this.take(text);
    let length = 0;
    this.count = 0;
    if (typeof text === 'string' ? size > text.length : !isAscii(text)) {
      const { ascii, others } = this.sortLines(size);
      length = this.numberTokens(this.unknown.toString('utf8', 0, others), field);
      size = ascii;
    }
    this.bytes[size] = SPACE;
    const wordCount = findEdges(this.bytes, size + 1, this.edges) >> 1;
    while (2 * (this.wordCount + wordCount) * SLOT > this.slots.length) this.grow();
    const newCount = this.findWords(wordCount);
    if (newCount > 0) this.learnWords(newCount);
    const first = this.count;
    length += this.addTermsOfWords(wordCount);
    if (field !== Field.body) this.moveToField(first, field);
    return length;
  }

  /** A word is remembered with its terms in the body. This puts those of `numbers`, from `first` on, in another field. */
  private moveToField(first: number, field: Field): void {
    const { numbers, count, terms } = this;
    while (this.keys.length < count) this.keys = doubled(this.keys);
    for (let at = first; at < count; at++) this.keys[at - first] = terms.keys[numbers[at]];
    terms.numberAll(this.keys, count - first, inField(0, field), numbers, first);
  }

  /** Copies a text into `bytes`, and returns its size. */
  private take(text: string | Uint8Array): number {
    const isString = typeof text === 'string';
    const size = isString ? Buffer.byteLength(text) : text.length;
    if (this.bytes.length < size + SHORT_WORD) {
      const room = 2 * (size + SHORT_WORD);
      this.bytes = Buffer.alloc(room);
      this.view = new DataView(this.bytes.buffer);
      this.unknown = Buffer.alloc(room);
      this.edges = new Int32Array(room);
      this.words = new Int32Array(room >> 1);
      this.newWords = new Int32Array(room >> 1);
    }
    if (isString) this.bytes.write(text);
    else this.bytes.set(text);
    return size;
  }

  /**
   * Keeps the ASCII lines in `bytes`, moves the others to `unknown`, and returns the sizes of both. A Japanese word may
   * be wrapped onto the next line, so each line leaves its line end in both.
   */
  private sortLines(size: number): { ascii: number; others: number } {
    const { bytes, unknown } = this;
    let ascii = 0;
    let others = 0;
    bytes[size] = NEWLINE;
    for (let at = 0; at < size; at++) {
      let length = 0;
      let bits = 0;
      for (let byte = bytes[at]; byte !== NEWLINE; byte = bytes[++at]) {
        bytes[ascii + length] = unknown[others + length++] = byte;
        bits |= byte;
      }
      if (bits > 0x7f) others += length;
      else ascii += length;
      bytes[ascii++] = unknown[others++] = NEWLINE;
    }
    return { ascii, others };
  }

  /** Adds the terms that the tokenizer finds to `numbers`, and returns the text's length in tokens. */
  private numberTokens(text: string, field: Field): number {
    const { keys, kinds, count } = this.tokenizer.scan(text);
    while (this.numbers.length < count) this.numbers = doubled(this.numbers);
    this.terms.numberAll(keys, count, inField(0, field), this.numbers, 0);
    this.count = count;
    let length = 0;
    for (let at = 0; at < count; at++) if (countsInLength(kinds[at])) length++;
    return length;
  }

  /** Fills `words`. The new ones get slots, and are listed in `newWords`. Returns how many are new. */
  private findWords(count: number): number {
    const { view, edges, slots, words, newWords } = this;
    const last = slots.length - SLOT;
    let newCount = 0;
    for (let word = 0; word < count; word++) {
      const start = edges[2 * word];
      const end = edges[2 * word + 1];
      let low = view.getInt32(start, true);
      let high = end - start;
      if (high <= SHORT_WORD) {
        low &= FIRST_FOUR[high];
        high = view.getInt32(start + 4, true) & NEXT_FOUR[high];
      } else {
        for (let at = start + 4; at < end; at += 4) {
          const four = view.getInt32(Math.min(at, end - 4), true);
          high = Math.imul(high ^ (high >>> 15) ^ low, 0x85ebca6b) ^ four;
          low = Math.imul(low ^ (low >>> 13), 0xc2b2ae35) ^ high;
        }
        // ASCII leaves this bit free, so no short word has such a name.
        low |= 1 << 31;
      }
      let slot = homeOf(low, high) & last;
      while (slots[slot] !== low || slots[slot + 1] !== high) {
        if (slots[slot] !== 0) slot = (slot + SLOT) & last;
        else {
          slots[slot] = low;
          slots[slot + 1] = high;
          newWords[newCount++] = word;
        }
      }
      words[word] = slot;
    }
    this.wordCount += newCount;
    return newCount;
  }

  /** Tokenizes the new words and remembers their terms. They share one scan, because each scan has a fixed cost. */
  private learnWords(newCount: number): void {
    const { bytes, edges, slots, words, newWords, unknown } = this;
    let size = 0;
    for (let index = 0; index < newCount; index++) {
      const end = edges[2 * newWords[index] + 1];
      for (let at = edges[2 * newWords[index]]; at < end; at++) unknown[size++] = bytes[at];
      unknown[size++] = SPACE;
    }
    const { keys, kinds, starts, count } = this.tokenizer.scan(unknown.toString('latin1', 0, size));
    const base = this.wordTermCount;
    this.wordTermCount += count;
    while (this.wordTerms.length <= this.wordTermCount) this.wordTerms = doubled(this.wordTerms);
    this.terms.numberAll(keys, count, 0, this.wordTerms, base);
    for (let index = 0, end = 0, token = 0; index < newCount; index++) {
      const word = newWords[index];
      const slot = words[word];
      end += edges[2 * word + 1] - edges[2 * word] + 1;
      slots[slot + TERMS_START] = base + token;
      for (; token < count && starts[token] < end; token++) {
        slots[slot + SIZES] += 1 + (Number(countsInLength(kinds[token])) << LENGTH_SHIFT);
      }
    }
  }

  /** Adds the terms of `words` to `numbers`, and returns their length in tokens. */
  private addTermsOfWords(wordCount: number): number {
    const { slots, words, wordTerms } = this;
    let { numbers, count } = this;
    let length = 0;
    for (let word = 0; word < wordCount; word++) {
      const start = slots[words[word] + TERMS_START];
      const sizes = slots[words[word] + SIZES];
      const termCount = sizes & ((1 << LENGTH_SHIFT) - 1);
      while (numbers.length <= count + termCount) numbers = doubled(numbers);
      numbers[count] = wordTerms[start];
      for (let term = 1; term < termCount; term++) numbers[count + term] = wordTerms[start + term];
      count += termCount;
      length += sizes >> LENGTH_SHIFT;
    }
    this.numbers = numbers;
    this.count = count;
    return length;
  }

  private grow(): void {
    const old = this.slots;
    const slots = new Int32Array(2 * old.length);
    const last = slots.length - SLOT;
    for (let from = 0; from < old.length; from += SLOT) {
      if (old[from] === 0) continue;
      let slot = homeOf(old[from], old[from + 1]) & last;
      while (slots[slot] !== 0) slot = (slot + SLOT) & last;
      for (let at = 0; at < SLOT; at++) slots[slot + at] = old[from + at];
    }
    this.slots = slots;
  }
}

function homeOf(low: number, high: number): number {
  const mixed = Math.imul(low ^ Math.imul(high, 0x85ebca6b), 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

/**
 * Writes where each word starts and ends, and returns how many numbers that is. The loop has no branch, since the
 * processor could not foresee one at the end of each word.
 */
function findEdges(bytes: Uint8Array, size: number, edges: Int32Array): number {
  let count = 0;
  let wasInWord = 0;
  for (let at = 0; at < size; at++) {
    const isInWord = IS_WORD_BYTE[bytes[at]];
    edges[count] = at;
    count = (count + (isInWord ^ wasInWord)) | 0;
    wasInWord = isInWord;
  }
  return count;
}
