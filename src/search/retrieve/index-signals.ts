/** Computes the signals that the postings alone give. This is the hot loop of a ranked search. */
import { Field } from '../../analysis/term-key.ts';
import { BM25 } from '../weights.ts';
import {
  KINDS,
  loadLayout,
  type PostingRun,
  type QueryPostings,
  type ShardLayout,
  type ShardPostings,
} from './query-postings.ts';

/** The signals of every passage and file of one shard. Instances share their memory, so making one spoils the last. */
export class IndexSignals {
  /** BM25F of the passage, for the terms in its text or title. 0 means that it does not match. */
  readonly passage: Float32Array;
  /** The rest of its BM25F: the terms that only the headings or symbols around it have. */
  readonly trail: Float32Array;
  /** The share of the query's names that it defines. */
  readonly definition: Float32Array;
  /** How many of the terms of quoted phrases it has. */
  readonly required: Float32Array;
  /** BM25 of the whole file. */
  readonly file: Float32Array;
  /** The share of the query in the file's name, and in its folders'. */
  readonly fileName: Float32Array;
  readonly folder: Float32Array;
  /** For each file, the most that any of its passages has. */
  readonly most: Record<'passage' | 'trail' | 'definition', Float32Array>;

  private readonly layout: ShardLayout;
  private readonly lengths: Uint16Array;
  /** One term's counts, which are put back to 0 as they are used. */
  private readonly counts: Float32Array;
  private readonly fileCounts: Float32Array;

  constructor(
    private readonly found: QueryPostings,
    { shard, runs }: ShardPostings,
  ) {
    this.layout = loadLayout(shard);
    this.lengths = shard.column('passageLengths');
    const [passages, files] = [this.lengths.length, shard.entry.files];
    const columns = scratchColumns([...Array<number>(5).fill(passages), ...Array<number>(7).fill(files)]);
    [this.passage, this.trail, this.definition, this.required, this.counts] = columns.splice(0, 5);
    [this.file, this.fileName, this.folder, this.fileCounts] = columns.splice(0, 4);
    this.most = { passage: columns[0], trail: columns[1], definition: columns[2] };

    const [inCode, inDocs] = found.terms;
    const names = Math.max(
      1,
      inCode.reduce((sum, { symbolWeight, share }) => sum + (share > 0 ? symbolWeight : 0), 0),
    );
    const titleCounts = KINDS.map((kind) => BM25.titleCount[kind]);
    const trailCounts = KINDS.map(() => BM25.trailCount);
    // A document's name counts as a title of its first passage.
    const nameCounts = KINDS.map((kind) => (kind === 'docs' ? BM25.titleCount.docs : 0));
    for (const [term, { symbolWeight, required }] of inCode.entries()) {
      const shares = [inCode[term].share, inDocs[term].share];
      const fileShares = [inCode[term].fileShare, inDocs[term].fileShare];
      for (const run of runs[term]) {
        if (run.field === Field.body) this.count(run);
        else if (run.field === Field.title) this.countField(run, titleCounts);
        else if (run.field === Field.trail) this.countField(run, trailCounts);
        else if (run.field === Field.folder) this.addToFiles(run, this.folder, shares);
        else if (run.field === Field.fileName) {
          this.addToFiles(run, this.fileName, shares);
          this.countField(run, nameCounts);
        } else if (symbolWeight > 0) this.addDefinitions(run, symbolWeight / names);
      }
      for (const run of runs[term]) {
        if (run.field <= Field.title) this.saturate(run, 'passage', shares, fileShares, required);
      }
      for (const run of runs[term]) {
        if (run.field === Field.fileName) this.saturate(run, 'passage', shares, fileShares, false);
      }
      for (const run of runs[term]) {
        if (run.field === Field.trail) this.saturate(run, 'trail', shares, fileShares, false);
      }
    }
  }

  private count({ start, end }: PostingRun): void {
    const { passages, counts } = this.found.postings;
    const { passageLength } = this.found;
    const { slots, kinds } = this.layout;
    const { b } = BM25;
    for (let at = start; at < end; at++) {
      const passage = passages[at];
      const slot = slots[passage];
      this.counts[passage] += counts[at] / (1 - b + (b * this.lengths[passage]) / passageLength[kinds[slot]]);
      this.fileCounts[slot] += counts[at];
    }
  }

  private countField({ start, end }: PostingRun, byKind: number[]): void {
    const { passages } = this.found.postings;
    const { slots, kinds } = this.layout;
    for (let at = start; at < end; at++) this.counts[passages[at]] += byKind[kinds[slots[passages[at]]]];
  }

  /** Saturates one term's counts into the scores of the passage and of its file. */
  private saturate(
    { start, end }: PostingRun,
    name: 'passage' | 'trail',
    shares: number[],
    fileShares: number[],
    required: boolean,
  ): void {
    const { passages } = this.found.postings;
    const { slots, kinds, fileLengths } = this.layout;
    const { k1, fileK1, fileB } = BM25;
    const [signal, most] = [this[name], this.most[name]];
    for (let at = start; at < end; at++) {
      const passage = passages[at];
      const count = this.counts[passage];
      if (count === 0) continue;
      const slot = slots[passage];
      const kind = kinds[slot];
      this.counts[passage] = 0;
      signal[passage] += (shares[kind] * count) / (count + k1);
      if (signal[passage] > most[slot]) most[slot] = signal[passage];
      if (required) this.required[passage]++;
      const fileCount = this.fileCounts[slot];
      if (fileCount === 0) continue;
      const relativeLength = fileLengths[slot] / this.found.fileLength[kind];
      this.fileCounts[slot] = 0;
      this.file[slot] += (fileShares[kind] * fileCount) / (fileCount + fileK1 * (1 - fileB + fileB * relativeLength));
    }
  }

  private addDefinitions({ start, end }: PostingRun, share: number): void {
    const { passages } = this.found.postings;
    const { slots } = this.layout;
    const [signal, most] = [this.definition, this.most.definition];
    for (let at = start; at < end; at++) {
      const passage = passages[at];
      const slot = slots[passage];
      signal[passage] += share;
      if (signal[passage] > most[slot]) most[slot] = signal[passage];
    }
  }

  private addToFiles({ start, end }: PostingRun, signal: Float32Array, byKind: number[]): void {
    const { passages } = this.found.postings;
    const { slots, kinds } = this.layout;
    for (let at = start; at < end; at++) signal[slots[passages[at]]] += byKind[kinds[slots[passages[at]]]];
  }
}

let memory = new Float32Array(0);

/**
 * Zeroed arrays that the next call overwrites. A search needs megabytes of them, and fresh ones cost a page fault for
 * every 4 KiB and bring on full collections.
 */
function scratchColumns(lengths: readonly number[]): Float32Array[] {
  const total = lengths.reduce((sum, length) => sum + length, 0);
  if (memory.length < total) memory = new Float32Array(2 * total);
  memory.fill(0, 0, total);
  let end = 0;
  return lengths.map((length) => {
    end += length;
    return memory.subarray(end - length, end);
  });
}
