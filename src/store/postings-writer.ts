/** Collects the terms of each passage in turn, and packs them as `postings.ts` describes. */

import type { Field } from '../analysis/term-key.ts';
import { CURRENT_TOKENIZER, tokenizerNamed } from '../analysis/tokenizer.ts';
import { Vocabulary } from '../analysis/vocabulary.ts';
import { doubled } from '../collections.ts';
import { bucketOf, KEY_BYTES, MIN_BUCKETS } from './postings.ts';

const TERMS_PER_BUCKET = 32;
/** What a full shard usually has. */
const USUAL = { terms: 1 << 17, postings: 1 << 21 };

export class PostingsWriter {
  private readonly vocabulary = new Vocabulary(tokenizerNamed(CURRENT_TOKENIZER));
  private readonly terms = this.vocabulary.terms;
  /** Pairs of a term and its count, passage by passage. The first pair is not used, so that 0 is no place. */
  private pairs = new Int32Array(2 * USUAL.postings);
  private end = 2;
  /** Where each passage's pairs start. The last is that of the passage in hand. */
  private readonly passageStarts = [this.end];
  /** For each term, the place of its latest pair. */
  private latest = new Int32Array(USUAL.terms);

  endPassage(): void {
    this.passageStarts.push(this.end);
  }

  /** The number by which `add` takes a term. */
  numberOf(key: number): number {
    return this.terms.numberOf(key);
  }

  add(term: number, count: number): void {
    this.makeRoom(1);
    const { pairs, latest, passageStarts } = this;
    if (latest[term] < passageStarts[passageStarts.length - 1]) {
      latest[term] = this.end;
      pairs[this.end] = term;
      this.end += 2;
    }
    pairs[latest[term] + 1] += count;
  }

  /** Adds a text's terms to a field, and returns its length in tokens. A buffer is UTF-8. */
  addText(text: string | Uint8Array, field: Field): number {
    if (text.length === 0) return 0;
    const length = this.vocabulary.numberText(text, field);
    this.makeRoom(this.vocabulary.count);
    this.addEach(this.vocabulary.numbers, this.vocabulary.count);
    return length;
  }

  /** As `add`, but with no branch: about half of the terms are repeats, and the processor cannot foresee which. */
  private addEach(terms: Int32Array, count: number): void {
    const { pairs, latest, passageStarts } = this;
    const start = passageStarts[passageStarts.length - 1];
    let { end } = this;
    for (let at = 0; at < count; at++) {
      const term = terms[at];
      const ifNew = (latest[term] - start) >> 31;
      const place = (end & ifNew) | (latest[term] & ~ifNew);
      latest[term] = place;
      pairs[place] = term;
      pairs[place + 1]++;
      end += 2 & ifNew;
    }
    this.end = end;
  }

  private makeRoom(more: number): void {
    while (this.latest.length < this.terms.size) this.latest = doubled(this.latest);
    while (this.pairs.length < this.end + 2 * more) this.pairs = doubled(this.pairs);
  }

  finish(): { buckets: Uint32Array; postings: Buffer } {
    const { passageStarts, pairs } = this;
    const listBytes = new Int32Array(this.terms.size);
    const previous = new Int32Array(this.terms.size);
    // A function for each passage is compiled once, where one long loop would be compiled anew while it runs.
    for (let passage = 0; passage + 1 < passageStarts.length; passage++) {
      measurePairs(pairs, passageStarts[passage], passageStarts[passage + 1], passage, previous, listBytes);
    }
    const buckets = this.measureBuckets(listBytes);
    const postings = Buffer.alloc(buckets[buckets.length - 1]);
    const listEnds = this.writeKeys(postings, buckets, listBytes);
    previous.fill(0);
    for (let passage = 0; passage + 1 < passageStarts.length; passage++) {
      writePairs(pairs, passageStarts[passage], passageStarts[passage + 1], passage, previous, listEnds, postings);
    }
    return { buckets, postings };
  }

  /** Where each bucket starts, and where the last one ends. */
  private measureBuckets(listBytes: Int32Array): Uint32Array {
    const { keys, size } = this.terms;
    const count = Math.max(MIN_BUCKETS, 2 ** Math.ceil(Math.log2(countAbove0(listBytes) / TERMS_PER_BUCKET)));
    const buckets = new Uint32Array(count + 1);
    for (let term = 0; term < size; term++) {
      if (listBytes[term] === 0) continue;
      buckets[bucketOf(keys[term], count) + 1] += KEY_BYTES + varintBytes(listBytes[term]) + listBytes[term];
    }
    for (let bucket = 0; bucket < count; bucket++) buckets[bucket + 1] += buckets[bucket];
    return buckets;
  }

  /** Returns where each term's list goes. */
  private writeKeys(postings: Buffer, buckets: Uint32Array, listBytes: Int32Array): Int32Array {
    const { keys, size } = this.terms;
    const bucketEnds = buckets.slice();
    const listStarts = new Int32Array(size);
    for (let term = 0; term < size; term++) {
      if (listBytes[term] === 0) continue;
      const bucket = bucketOf(keys[term], buckets.length - 1);
      const afterKey = postings.writeUIntLE(Math.floor(keys[term] / MIN_BUCKETS), bucketEnds[bucket], KEY_BYTES);
      listStarts[term] = writeVarint(postings, afterKey, listBytes[term]);
      bucketEnds[bucket] = listStarts[term] + listBytes[term];
    }
    return listStarts;
  }
}

/** Adds one passage's postings to the sizes of their lists. `previous` has each term's passage before this one. */
function measurePairs(
  pairs: Int32Array,
  start: number,
  end: number,
  passage: number,
  previous: Int32Array,
  listBytes: Int32Array,
): void {
  for (let at = start; at < end; at += 2) {
    const term = pairs[at];
    const count = pairs[at + 1];
    listBytes[term] += varintBytes((passage - previous[term]) * 2) + (varintBytes(count) & ((1 - count) >> 31));
    previous[term] = passage;
  }
}

function writePairs(
  pairs: Int32Array,
  start: number,
  end: number,
  passage: number,
  previous: Int32Array,
  listEnds: Int32Array,
  postings: Buffer,
): void {
  for (let at = start; at < end; at += 2) {
    const term = pairs[at];
    const count = pairs[at + 1];
    const gap = (passage - previous[term]) * 2;
    listEnds[term] =
      count > 1
        ? writeVarint(postings, writeVarint(postings, listEnds[term], gap + 1), count)
        : writeVarint(postings, listEnds[term], gap);
    previous[term] = passage;
  }
}

function countAbove0(numbers: Int32Array): number {
  let count = 0;
  for (let at = 0; at < numbers.length; at++) if (numbers[at] > 0) count++;
  return count;
}

function varintBytes(value: number): number {
  return (((31 - Math.clz32(value | 1)) / 7) | 0) + 1;
}

function writeVarint(target: Buffer, start: number, value: number): number {
  let at = start;
  let rest = value;
  for (; rest >= 0x80; rest >>>= 7) target[at++] = rest | 0x80;
  target[at] = rest;
  return at + 1;
}
