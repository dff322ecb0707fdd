import { Trait } from '../../text/file-traits.ts';
import { Field } from '../../text/term-key.ts';
import type { Occurrences, Run, ShardOccurrences, WeighedTerm } from './occurrences.ts';
import { layoutOf } from './shard-layout.ts';
import { BM25 } from './weights.ts';

export const PASSAGE_SIGNALS = ['passage', 'coverage', 'title', 'trail', 'definition'] as const;
export const FILE_SIGNALS = ['file', 'fileName', 'folder', 'fileTitles'] as const;

type Columns<Names extends readonly string[]> = Record<Names[number], Float32Array>;

/** The signals that the postings alone give, for every passage and file of one shard. */
export class IndexSignals {
  readonly ofPassage: Columns<typeof PASSAGE_SIGNALS>;
  readonly ofFile: Columns<typeof FILE_SIGNALS>;
  /** How many of the terms of quoted phrases each passage has. */
  readonly required: Uint16Array;
  private readonly slots: Uint32Array;
  private readonly fileLengths: Float32Array;
  private readonly lengths: Uint16Array;
  private readonly traits: Uint16Array;
  /** One term's counts, which are put back to 0 as they are used. */
  private readonly counts: Float32Array;
  private readonly fileCounts: Float32Array;

  constructor(
    private readonly found: Occurrences,
    { shard, runs }: ShardOccurrences,
  ) {
    ({ slots: this.slots, fileLengths: this.fileLengths } = layoutOf(shard));
    this.lengths = shard.column('passageLengths');
    this.traits = shard.column('fileTraits');
    const perPassage = (): Float32Array => new Float32Array(this.slots.length);
    const perFile = (): Float32Array => new Float32Array(this.traits.length);
    this.ofPassage = {
      passage: perPassage(),
      coverage: perPassage(),
      title: perPassage(),
      trail: perPassage(),
      definition: perPassage(),
    };
    this.ofFile = { file: perFile(), fileName: perFile(), folder: perFile(), fileTitles: perFile() };
    this.required = new Uint16Array(this.slots.length);
    this.counts = perPassage();
    this.fileCounts = perFile();
    const names = Math.max(
      1,
      found.terms.reduce((sum, { nameness, passages }) => sum + (passages > 0 ? nameness : 0), 0),
    );
    found.terms.forEach((term, at) => {
      const inField = (field: Field): Run[] => runs[at].filter((run) => run.field === field);
      const [body, title] = [inField(Field.body), inField(Field.title)];
      for (const run of body) this.countBody(run);
      for (const run of title) this.countTitle(run, term);
      for (const run of [...body, ...title]) this.saturate(run, term);
      for (const run of inField(Field.trail).slice(0, 1)) this.addToPassages(run, this.ofPassage.trail, term.share);
      for (const run of inField(Field.definition))
        this.addToPassages(run, this.ofPassage.definition, term.nameness / names);
      for (const run of inField(Field.fileName)) this.addToFiles(run, this.ofFile.fileName, term.share);
      for (const run of inField(Field.folder)) this.addToFiles(run, this.ofFile.folder, term.share);
      for (const run of title) this.addToFiles(run, this.ofFile.fileTitles, term.fileShare);
    });
  }

  private countBody({ start, end }: Run): void {
    const { passages, counts } = this.found.postings;
    const { passageLength } = this.found;
    const { b } = BM25;
    for (let at = start; at < end; at++) {
      const passage = passages[at];
      const slot = this.slots[passage];
      this.counts[passage] +=
        counts[at] / (1 - b + (b * this.lengths[passage]) / passageLength[this.traits[slot] & Trait.docs]);
      this.fileCounts[slot] += counts[at];
    }
  }

  private countTitle(run: Run, { share }: WeighedTerm): void {
    this.addToPassages(run, this.counts, BM25.titleBoost);
    this.addToPassages(run, this.ofPassage.title, share);
  }

  /** BM25's diminishing return on one term's counts, for the passage and for its file. */
  private saturate({ start, end }: Run, { share, fileShare, required }: WeighedTerm): void {
    const { passages } = this.found.postings;
    const { k1, fileK1, fileB } = BM25;
    const { passage: scores, coverage } = this.ofPassage;
    for (let at = start; at < end; at++) {
      const passage = passages[at];
      const count = this.counts[passage];
      if (count === 0) continue;
      this.counts[passage] = 0;
      scores[passage] += (share * count) / (count + k1);
      coverage[passage] += share;
      if (required) this.required[passage]++;
      const slot = this.slots[passage];
      const fileCount = this.fileCounts[slot];
      if (fileCount === 0) continue;
      this.fileCounts[slot] = 0;
      const relativeLength = this.fileLengths[slot] / this.found.fileLength[this.traits[slot] & Trait.docs];
      this.ofFile.file[slot] += (fileShare * fileCount) / (fileCount + fileK1 * (1 - fileB + fileB * relativeLength));
    }
  }

  private addToPassages({ start, end }: Run, signal: Float32Array, amount: number): void {
    const { passages } = this.found.postings;
    for (let at = start; at < end; at++) signal[passages[at]] += amount;
  }

  private addToFiles({ start, end }: Run, signal: Float32Array, amount: number): void {
    const { passages } = this.found.postings;
    let lastSlot = -1;
    for (let at = start; at < end; at++) {
      const slot = this.slots[passages[at]];
      if (slot !== lastSlot) signal[slot] += amount;
      lastSlot = slot;
    }
  }
}
