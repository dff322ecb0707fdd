/** Carries unchanged files from an old shard into new ones, terms and all, so that they are not indexed again. */
import { doubled } from '../collections.ts';
import { BucketCursor, PostingList } from './postings.ts';
import type { PostingsWriter } from './postings-writer.ts';
import type { Shard } from './shard.ts';
import type { Stamp } from './shard-format.ts';
import type { ShardWriter } from './shard-writer.ts';

/** A term that the new shard has not met yet. */
const UNNUMBERED = -1;

export class ShardCopier {
  private readonly text: Buffer;
  private readonly readings: Buffer;
  private readonly details: Buffer;
  /** The old shard's terms, and where each one's postings end. */
  private keys = new Float64Array(1 << 17);
  private listEnds = new Int32Array(1 << 17);
  private termCount = 0;
  /** The postings in the order of their passages, and where each passage's begin. */
  private readonly terms: Int32Array;
  private readonly counts: Int32Array;
  private readonly passageStarts: Int32Array;
  /** Each old term's number in the shard that is being written. */
  private readonly numbers: Int32Array;
  private numberedFor?: PostingsWriter;

  constructor(readonly shard: Shard) {
    this.text = shard.read('text');
    this.readings = shard.read('readings');
    this.details = shard.read('details');
    const postings = this.readPostings();
    this.terms = new Int32Array(postings.length);
    this.counts = new Int32Array(postings.length);
    this.numbers = new Int32Array(this.termCount);
    this.passageStarts = startsOfPassages(postings, shard.column('passageLengths').length);
    this.sortByPassage(postings);
  }

  copy(file: number, path: string, writer: ShardWriter, stamp: Stamp): void {
    const { shard } = this;
    const slice = (bytes: Buffer, offsets: Uint32Array): Buffer => bytes.subarray(offsets[file], offsets[file + 1]);
    const passages = shard.column('filePassages');
    const [readingOffsets, readingLines] = [shard.column('readingOffsets'), shard.column('readingLines')];
    writer.addFile({
      path,
      stamp,
      traits: shard.traits(file),
      text: slice(this.text, shard.column('fileOffsets')),
      reading: this.readings.subarray(readingOffsets[passages[file]], readingOffsets[passages[file + 1]]),
      details: slice(this.details, shard.column('fileDetails')),
    });
    if (this.numberedFor !== writer.terms) this.numbers.fill(UNNUMBERED);
    this.numberedFor = writer.terms;
    const offsets = shard.column('passageOffsets');
    const lines = shard.column('passageLines');
    const lengths = shard.column('passageLengths');
    for (let passage = passages[file]; passage < passages[file + 1]; passage++) {
      this.copyTerms(passage, writer.terms);
      const size = (column: Uint32Array): number => (column.length > 0 ? column[passage + 1] - column[passage] : 0);
      writer.addPassage(size(offsets), size(lines), lengths[passage], size(readingOffsets), size(readingLines));
    }
  }

  private copyTerms(passage: number, writer: PostingsWriter): void {
    const { terms, counts, numbers, passageStarts } = this;
    for (let at = passageStarts[passage]; at < passageStarts[passage + 1]; at++) {
      const term = terms[at];
      if (numbers[term] === UNNUMBERED) numbers[term] = writer.numberOf(this.keys[term]);
      writer.add(numbers[term], counts[at]);
    }
  }

  private readPostings(): PostingList {
    const bytes = this.shard.read('postings');
    const buckets = this.shard.column('buckets');
    // A posting takes at least a byte.
    const postings = new PostingList(bytes.length);
    for (let bucket = 0; bucket + 1 < buckets.length; bucket++) {
      const cursor = new BucketCursor(bytes.subarray(buckets[bucket], buckets[bucket + 1]), bucket);
      while (cursor.next()) {
        if (this.termCount === this.keys.length)
          [this.keys, this.listEnds] = [doubled(this.keys), doubled(this.listEnds)];
        cursor.appendTo(postings);
        this.keys[this.termCount] = cursor.key;
        this.listEnds[this.termCount++] = postings.length;
      }
    }
    return postings;
  }

  private sortByPassage({ passages, counts }: PostingList): void {
    const ends = this.passageStarts.slice();
    for (let term = 0, at = 0; term < this.termCount; term++) {
      for (; at < this.listEnds[term]; at++) {
        const place = ends[passages[at]]++;
        this.terms[place] = term;
        this.counts[place] = counts[at];
      }
    }
  }
}

function startsOfPassages({ passages, length }: PostingList, passageCount: number): Int32Array {
  const starts = new Int32Array(passageCount + 1);
  for (let at = 0; at < length; at++) starts[passages[at] + 1]++;
  for (let passage = 1; passage <= passageCount; passage++) starts[passage] += starts[passage - 1];
  return starts;
}
