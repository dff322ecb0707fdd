/**
 * Postings are a hash table on disk. A key's low bits choose its bucket, which is a series of entries: the key's upper
 * five bytes, the length of its list, and the list. A list has a varint for each passage (the gap from the one
 * before, doubled, plus 1 if a count follows), so one read finds a term and all its passages.
 */
import { doubled } from '../collections.ts';

export const KEY_BYTES = 5;
/** At least this many, so that the bucket stands for the key's lowest byte. */
export const MIN_BUCKETS = 256;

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
    if (this.length === this.passages.length) {
      this.passages = doubled(this.passages);
      this.counts = doubled(this.counts);
    }
    this.passages[this.length] = passage;
    this.counts[this.length++] = count;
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
