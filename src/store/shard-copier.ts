import { doubled } from '../analysis/key-table.ts';
import { BucketCursor, PostingList } from './postings.ts';
import type { Shard } from './shard.ts';
import type { ShardWriter } from './shard-writer.ts';

/** Carries unchanged files from an old shard into a new one, terms and all, so that they are not indexed again. */
export class ShardCopier {
  private readonly text: Buffer;
  private readonly details: Buffer;
  private readonly postings = new PostingList();
  private keyAt = new Float64Array(1024);
  /** The places of the postings, sorted by passage, and where each passage's begin. */
  private readonly byPassage: Int32Array;
  private readonly passageStarts: Int32Array;

  constructor(readonly shard: Shard) {
    this.text = shard.read('text');
    this.details = shard.read('details');
    this.readPostings();
    const { passages, length } = this.postings;
    const starts = new Int32Array(shard.column('passageLengths').length + 1);
    for (let at = 0; at < length; at++) starts[passages[at] + 1]++;
    for (let passage = 1; passage < starts.length; passage++) starts[passage] += starts[passage - 1];
    this.passageStarts = starts.slice();
    this.byPassage = new Int32Array(length);
    for (let at = 0; at < length; at++) this.byPassage[starts[passages[at]]++] = at;
  }

  copy(file: number, path: string, writer: ShardWriter): void {
    const { shard } = this;
    const slice = (bytes: Buffer, offsets: Uint32Array): Buffer => bytes.subarray(offsets[file], offsets[file + 1]);
    writer.addFile({
      path,
      stamp: shard.stamp(file),
      traits: shard.traits(file),
      text: slice(this.text, shard.column('fileOffsets')),
      details: slice(this.details, shard.column('fileDetails')),
    });
    const passages = shard.column('filePassages');
    const offsets = shard.column('passageOffsets');
    const lines = shard.column('passageLines');
    const lengths = shard.column('passageLengths');
    for (let passage = passages[file]; passage < passages[file + 1]; passage++) {
      writer.addPassage(offsets[passage + 1] - offsets[passage], lines[passage + 1] - lines[passage], lengths[passage]);
      for (let place = this.passageStarts[passage]; place < this.passageStarts[passage + 1]; place++) {
        const at = this.byPassage[place];
        writer.terms.add(this.keyAt[at], this.postings.counts[at]);
      }
    }
  }

  private readPostings(): void {
    const bytes = this.shard.read('postings');
    const buckets = this.shard.column('buckets');
    for (let bucket = 0; bucket + 1 < buckets.length; bucket++) {
      const cursor = new BucketCursor(bytes.subarray(buckets[bucket], buckets[bucket + 1]), bucket);
      while (cursor.next()) {
        const start = this.postings.length;
        cursor.appendTo(this.postings);
        while (this.keyAt.length < this.postings.length) this.keyAt = doubled(this.keyAt);
        for (let at = start; at < this.postings.length; at++) this.keyAt[at] = cursor.key;
      }
    }
  }
}
