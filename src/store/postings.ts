/**
 * Postings are a hash table on disk. A key's low bits choose its bucket, which is a series of entries: the key's upper
 * five bytes, the length of its list, and the list. A list has a varint for each passage (the gap from the one
 * before, doubled, plus 1 if a count follows), so one read finds a term and all its passages.
 */
import { doubled, KeyTable } from '../analysis/key-table.ts';
import { type Field, inField } from '../analysis/term-key.ts';

const KEY_BYTES = 5;
/** At least this many, so that the bucket stands for the key's lowest byte. */
const MIN_BUCKETS = 256;
const TERMS_PER_BUCKET = 32;

/** Ascending passages, and how often a term stands in each. It grows as lists are appended. */
export class PostingList {
  passages: Int32Array;
  counts: Int32Array;
  length = 0;

  /** Pages that are never touched cost nothing, where growing costs a copy. */
  constructor(room = 1 << 16) {
    this.passages = new Int32Array(room);
    this.counts = new Int32Array(room);
  }

  push(passage: number, count: number): void {
    if (this.length === this.passages.length) this.grow();
    this.passages[this.length] = passage;
    this.counts[this.length++] = count;
  }

  grow(): void {
    this.passages = doubled(this.passages);
    this.counts = doubled(this.counts);
  }
}

/** What a full shard usually has. */
const USUAL = { terms: 1 << 17, postings: 1 << 20 };

export class PostingsWriter {
  private readonly terms = new KeyTable(USUAL.terms);
  /** For each term, one more than the place of its latest posting. */
  private latest = new Int32Array(USUAL.terms);
  private termAt = new Int32Array(USUAL.postings);
  private readonly all = new PostingList(USUAL.postings);
  private numbers = new Int32Array(1024);
  private passage = -1;
  private passageStart = 0;

  startPassage(): void {
    this.passage++;
    this.passageStart = this.all.length;
  }

  add(key: number, count: number): void {
    this.makeRoom(1);
    this.post(this.terms.numberOf(key), count);
  }

  /** Adds each of the first `length` keys once, in a field. */
  addAll(keys: Float64Array, length: number, field: Field): void {
    this.makeRoom(length);
    while (this.numbers.length < length) this.numbers = doubled(this.numbers);
    const { numbers } = this;
    this.terms.numberAll(keys, length, inField(0, field), numbers);
    for (let at = 0; at < length; at++) this.post(numbers[at], 1);
  }

  private makeRoom(more: number): void {
    const { all } = this;
    while (this.latest.length < this.terms.size + more) this.latest = doubled(this.latest);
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

export function bucketOf(key: number, bucketCount: number): number {
  return key & (bucketCount - 1);
}

/** Steps through the entries of one bucket. */
export class BucketCursor {
  key = 0;
  private at = 0;
  private listEnd = 0;

  constructor(
    private readonly bytes: Buffer,
    private readonly bucket: number,
  ) {}

  next(): boolean {
    if (this.listEnd + KEY_BYTES >= this.bytes.length) return false;
    this.key = this.bytes.readUIntLE(this.listEnd, KEY_BYTES) * MIN_BUCKETS + (this.bucket % MIN_BUCKETS);
    this.at = this.listEnd + KEY_BYTES;
    const length = this.varint();
    this.listEnd = Math.min(this.at + length, this.bytes.length);
    return true;
  }

  /** Appends the current entry's passages. */
  appendTo(list: PostingList): void {
    for (let passage = 0; this.at < this.listEnd; ) {
      const gap = this.varint();
      passage += gap >>> 1;
      list.push(passage, gap & 1 ? this.varint() : 1);
    }
  }

  private varint(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.bytes[this.at++];
      value |= (byte & 0x7f) << shift;
      if (!(byte & 0x80)) return value >>> 0;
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
