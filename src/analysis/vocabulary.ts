/** Gives each term of a shard a number while the shard is built. */
import { doubled, KeyTable } from './number-collections.ts';
import { type Field, HIGH_SEED, inField, LOW_SEED } from './term-key.ts';
import { countsInLength, type Tokenizer } from './tokenizer.ts';

const SPACE = 0x20;
const IS_WORD_BYTE = Uint8Array.from({ length: 256 }, (_, byte) => Number(/\w/.test(String.fromCharCode(byte))));
/** A slot holds the two halves of a word's hash, and one more than the word's number. */
const SLOT_SIZE = 3;
/** How many terms and words a full shard usually has, as powers of two. */
const USUAL = { terms: 1 << 17, words: 1 << 17 };

/**
 * Most words of ASCII text have been seen before, so this remembers each word's terms, and gives the tokenizer only the
 * new words. That relies on a word's terms not depending on the words around it.
 */
export class Vocabulary {
  readonly terms = new KeyTable(USUAL.terms);
  /** The term numbers of the text last given: the first `count` of them. */
  numbers = new Int32Array(1024);
  count = 0;

  private slots = new Int32Array(2 * USUAL.words * SLOT_SIZE);
  private wordCount = 0;
  /** By word: where its terms start in `wordTerms`, and how many of them count in a passage's length. */
  private termStarts = new Int32Array(USUAL.words);
  private wordLengths = new Int32Array(USUAL.words);
  private wordTerms = new Int32Array(4 * USUAL.words);

  /** The text in hand: its bytes, its words' numbers, and its new words, each followed by a space. */
  private bytes = Buffer.alloc(0);
  private words = new Int32Array(0);
  private newWords = Buffer.alloc(0);
  private newBytes = 0;

  constructor(private readonly tokenizer: Tokenizer) {}

  /** Fills `numbers`, and returns the text's length in tokens. */
  numberText(text: string, field: Field): number {
    if (this.bytes.length <= text.length + 4) {
      this.bytes = Buffer.alloc(2 * text.length + 8);
      this.newWords = Buffer.alloc(this.bytes.length);
      this.words = new Int32Array(text.length + 4);
    }
    const isAscii = this.bytes.write(text) === text.length;
    if (!isAscii) return this.numberTokens(text, field);
    while (this.termStarts.length <= this.wordCount + text.length / 2 + 1) this.grow();
    const firstNew = this.wordCount;
    const count = this.numberWords(text.length, field);
    if (this.wordCount > firstNew) this.learnWords(firstNew, field);
    return this.expandWords(count);
  }

  private numberTokens(text: string, field: Field): number {
    const { keys, kinds, count } = this.tokenizer.scan(text);
    while (this.numbers.length < count) this.numbers = doubled(this.numbers);
    this.terms.numberAll(keys, count, inField(0, field), this.numbers);
    this.count = count;
    let length = 0;
    for (let at = 0; at < count; at++) if (countsInLength(kinds[at])) length++;
    return length;
  }

  /** Fills `words` and `newWords`, and returns the number of words. */
  private numberWords(length: number, field: Field): number {
    const { bytes, slots, words, newWords } = this;
    const mask = slots.length / SLOT_SIZE - 1;
    let count = 0;
    let newBytes = 0;
    bytes[length] = SPACE;
    for (let at = 0; at < length; at++) {
      let byte = bytes[at];
      if (IS_WORD_BYTE[byte] === 0) continue;
      let start = at;
      let low = LOW_SEED ^ (field << 8);
      let high = HIGH_SEED;
      do {
        low = Math.imul(low ^ byte, 0x01000193);
        high = Math.imul(((high << 13) | (high >>> 19)) ^ byte, 0x9e3779b1);
        byte = bytes[++at];
      } while (IS_WORD_BYTE[byte] !== 0);
      let slot = (low ^ (low >>> 15)) & mask;
      let place = slot * SLOT_SIZE;
      while (slots[place + 2] !== 0 && (slots[place] !== low || slots[place + 1] !== high)) {
        slot = (slot + 1) & mask;
        place = slot * SLOT_SIZE;
      }
      if (slots[place + 2] === 0) {
        slots[place] = low;
        slots[place + 1] = high;
        slots[place + 2] = ++this.wordCount;
        while (start < at) newWords[newBytes++] = bytes[start++];
        newWords[newBytes++] = SPACE;
      }
      words[count++] = slots[place + 2] - 1;
    }
    this.newBytes = newBytes;
    return count;
  }

  /** Tokenizes the new words and remembers their terms. They share one scan, because each scan has a fixed cost. */
  private learnWords(first: number, field: Field): void {
    this.numberTokens(this.newWords.toString('latin1', 0, this.newBytes), field);
    const { starts, kinds, count } = this.tokenizer;
    const base = this.termStarts[first];
    while (this.wordTerms.length < base + count) this.wordTerms = doubled(this.wordTerms);
    const { newWords, numbers, termStarts, wordLengths, wordTerms } = this;
    for (let word = first, end = 0, token = 0; word < this.wordCount; word++, end++) {
      while (newWords[end] !== SPACE) end++;
      for (; token < count && starts[token] < end; token++) {
        wordTerms[base + token] = numbers[token];
        if (countsInLength(kinds[token])) wordLengths[word]++;
      }
      termStarts[word + 1] = base + token;
    }
  }

  private expandWords(wordCount: number): number {
    const { words, termStarts, wordLengths, wordTerms } = this;
    let { numbers } = this;
    let count = 0;
    let length = 0;
    for (let at = 0; at < wordCount; at++) {
      const word = words[at];
      const end = termStarts[word + 1];
      let term = termStarts[word];
      while (numbers.length < count + end - term) numbers = doubled(numbers);
      while (term < end) numbers[count++] = wordTerms[term++];
      length += wordLengths[word];
    }
    this.numbers = numbers;
    this.count = count;
    return length;
  }

  private grow(): void {
    const old = this.slots;
    this.termStarts = doubled(this.termStarts);
    this.wordLengths = doubled(this.wordLengths);
    this.slots = new Int32Array(2 * old.length);
    const { slots } = this;
    const mask = slots.length / SLOT_SIZE - 1;
    for (let from = 0; from < old.length; from += SLOT_SIZE) {
      if (old[from + 2] === 0) continue;
      let slot = (old[from] ^ (old[from] >>> 15)) & mask;
      while (slots[slot * SLOT_SIZE + 2] !== 0) slot = (slot + 1) & mask;
      for (let at = 0; at < SLOT_SIZE; at++) slots[slot * SLOT_SIZE + at] = old[from + at];
    }
  }
}
