/** Collects the terms of each passage in turn, and packs them as `postings.ts` describes. */
import { doubled } from '../analysis/number-collections.ts';
import type { Field } from '../analysis/term-key.ts';
import { CURRENT_TOKENIZER, tokenizerNamed } from '../analysis/tokenizer.ts';
import { Vocabulary } from '../analysis/vocabulary.ts';
import { bucketOf, KEY_BYTES, MIN_BUCKETS, PostingList } from './postings.ts';

const TERMS_PER_BUCKET = 32;
/** What a full shard usually has. */
const USUAL = { terms: 1 << 17, postings: 1 << 20 };

export class PostingsWriter {
  private readonly vocabulary = new Vocabulary(tokenizerNamed(CURRENT_TOKENIZER));
  private readonly terms = this.vocabulary.terms;
  /** For each term, one more than the place of its latest posting. */
  private latest = new Int32Array(USUAL.terms);
  private termAt = new Int32Array(USUAL.postings);
  private readonly all = new PostingList(USUAL.postings);
  private passage = 0;
  private passageStart = 0;

  endPassage(): void {
    this.passage++;
    this.passageStart = this.all.length;
  }

  /** The number by which `add` takes a term. */
  numberOf(key: number): number {
    return this.terms.numberOf(key);
  }

  add(term: number, count: number): void {
    this.makeRoom(1);
    this.post(term, count);
  }

  /** Adds a text's terms to a field, and returns its length in tokens. */
  addText(text: string, field: Field): number {
    if (text === '') return 0;
    const length = this.vocabulary.numberText(text, field);
    const { numbers, count } = this.vocabulary;
    this.makeRoom(count);
    for (let at = 0; at < count; at++) this.post(numbers[at], 1);
    return length;
  }

  private makeRoom(more: number): void {
    const { all } = this;
    while (this.latest.length < this.terms.size) this.latest = doubled(this.latest);
    while (this.termAt.length < all.length + more) {
      this.termAt = doubled(this.termAt);
      all.grow();
    }
  }

  private post(term: number, count: number): void {
    const { all, latest } = this;
    if (latest[term] > this.passageStart) {
      all.counts[latest[term] - 1] += count;
      return;
    }
    const at = all.length++;
    this.termAt[at] = term;
    all.passages[at] = this.passage;
    all.counts[at] = count;
    latest[term] = at + 1;
  }

  /** Each loop has a method of its own, since V8 compiles a method again for every long loop in it. */
  finish(): { buckets: Uint32Array; postings: Buffer } {
    const listBytes = this.measureLists();
    const buckets = this.measureBuckets(listBytes);
    const postings = Buffer.alloc(buckets[buckets.length - 1]);
    this.writeLists(postings, this.writeKeys(postings, buckets, listBytes));
    return { buckets, postings };
  }

  private measureLists(): Int32Array {
    const { passages, counts, length } = this.all;
    const listBytes = new Int32Array(this.terms.size);
    const previous = new Int32Array(this.terms.size);
    for (let at = 0; at < length; at++) {
      const term = this.termAt[at];
      listBytes[term] +=
        varintBytes((passages[at] - previous[term]) * 2) + (counts[at] > 1 ? varintBytes(counts[at]) : 0);
      previous[term] = passages[at];
    }
    return listBytes;
  }

  /** Where each bucket starts, and where the last one ends. */
  private measureBuckets(listBytes: Int32Array): Uint32Array {
    const { keys, size } = this.terms;
    const count = Math.max(MIN_BUCKETS, 2 ** Math.ceil(Math.log2(size / TERMS_PER_BUCKET)));
    const buckets = new Uint32Array(count + 1);
    for (let term = 0; term < size; term++) {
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
      const bucket = bucketOf(keys[term], buckets.length - 1);
      const afterKey = postings.writeUIntLE(Math.floor(keys[term] / MIN_BUCKETS), bucketEnds[bucket], KEY_BYTES);
      listStarts[term] = writeVarint(postings, afterKey, listBytes[term]);
      bucketEnds[bucket] = listStarts[term] + listBytes[term];
    }
    return listStarts;
  }

  private writeLists(postings: Buffer, listEnds: Int32Array): void {
    const { passages, counts, length } = this.all;
    const previous = new Int32Array(this.terms.size);
    for (let at = 0; at < length; at++) {
      const term = this.termAt[at];
      const gap = (passages[at] - previous[term]) * 2;
      const end = writeVarint(postings, listEnds[term], counts[at] > 1 ? gap + 1 : gap);
      listEnds[term] = counts[at] > 1 ? writeVarint(postings, end, counts[at]) : end;
      previous[term] = passages[at];
    }
  }
}

function varintBytes(value: number): number {
  return value < 0x80 ? 1 : (((31 - Math.clz32(value)) / 7) | 0) + 1;
}

function writeVarint(target: Buffer, start: number, value: number): number {
  let at = start;
  let rest = value;
  for (; rest >= 0x80; rest >>>= 7) target[at++] = rest | 0x80;
  target[at] = rest;
  return at + 1;
}
