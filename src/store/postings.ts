/**
 * Postings are a hash table on disk. A key's low bits choose its bucket, which is a series of entries: the key's upper
 * five bytes, the length of its list, and the list. A list has a varint for each passage (the gap from the one
 * before, doubled, plus 1 if a count follows), so one read finds a term and all its passages.
 */
import { doubled, KeyTable } from '../text/key-table.ts';

const KEY_BYTES = 5;
/** At least this many, so that the bucket stands for the key's lowest byte. */
const MIN_BUCKETS = 256;
const TERMS_PER_BUCKET = 32;

/** Ascending passages, and how often a term stands in each. It grows as lists are appended. */
export class PostingList {
  // Pages that are never touched cost nothing, where growing costs a copy.
  passages = new Int32Array(1 << 16);
  counts = new Int32Array(1 << 16);
  length = 0;

  push(passage: number, count: number): void {
    if (this.length === this.passages.length) {
      this.passages = doubled(this.passages);
      this.counts = doubled(this.counts);
    }
    this.passages[this.length] = passage;
    this.counts[this.length++] = count;
  }
}

export class PostingsWriter {
  private readonly terms = new KeyTable();
  /** For each term, one more than the place of its latest posting. */
  private latest = new Int32Array(1 << 12);
  private termAt = new Int32Array(1 << 16);
  private readonly all = new PostingList();
  private passage = -1;
  private passageStart = 0;

  startPassage(): void {
    this.passage++;
    this.passageStart = this.all.length;
  }

  add(key: number, count: number): void {
    const term = this.terms.numberOf(key);
    if (term === this.latest.length) this.latest = doubled(this.latest);
    const latest = this.latest[term];
    if (latest > this.passageStart) {
      this.all.counts[latest - 1] += count;
      return;
    }
    if (this.all.length === this.termAt.length) this.termAt = doubled(this.termAt);
    this.termAt[this.all.length] = term;
    this.all.push(this.passage, count);
    this.latest[term] = this.all.length;
  }

  finish(): { buckets: Uint32Array; postings: Buffer } {
    const { keys, size } = this.terms;
    const { passages, counts, length } = this.all;
    const listBytes = new Int32Array(size);
    const previous = new Int32Array(size);
    for (let at = 0; at < length; at++) {
      const term = this.termAt[at];
      listBytes[term] +=
        varintBytes((passages[at] - previous[term]) * 2) + (counts[at] > 1 ? varintBytes(counts[at]) : 0);
      previous[term] = passages[at];
    }

    const bucketCount = Math.max(MIN_BUCKETS, 2 ** Math.ceil(Math.log2(size / TERMS_PER_BUCKET)));
    const buckets = new Uint32Array(bucketCount + 1);
    for (let term = 0; term < size; term++) {
      buckets[bucketOf(keys[term], bucketCount) + 1] += KEY_BYTES + varintBytes(listBytes[term]) + listBytes[term];
    }
    for (let bucket = 0; bucket < bucketCount; bucket++) buckets[bucket + 1] += buckets[bucket];

    const postings = Buffer.alloc(buckets[bucketCount]);
    const bucketEnds = buckets.slice();
    const listEnds = new Int32Array(size);
    for (let term = 0; term < size; term++) {
      const bucket = bucketOf(keys[term], bucketCount);
      const afterKey = postings.writeUIntLE(Math.floor(keys[term] / MIN_BUCKETS), bucketEnds[bucket], KEY_BYTES);
      listEnds[term] = writeVarint(postings, afterKey, listBytes[term]);
      bucketEnds[bucket] = listEnds[term] + listBytes[term];
    }
    previous.fill(0);
    for (let at = 0; at < length; at++) {
      const term = this.termAt[at];
      const gap = (passages[at] - previous[term]) * 2;
      const end = writeVarint(postings, listEnds[term], counts[at] > 1 ? gap + 1 : gap);
      listEnds[term] = counts[at] > 1 ? writeVarint(postings, end, counts[at]) : end;
      previous[term] = passages[at];
    }
    return { buckets, postings };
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
