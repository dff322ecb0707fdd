/** The first round of ranking, which finds the best passages by the postings alone. */
import type { Snapshot } from '../../store/snapshot.ts';
import type { SearchContext } from '../context.ts';
import type { Query } from '../query/parse.ts';
import { PRIORS, SIGNAL_WEIGHTS, type Signal } from '../weights.ts';
import { type Candidate, isNamedAfterQuery, MOST_REPEATS, Pool, repeatPriorOf } from './candidate.ts';
import { IndexSignals } from './index-signals.ts';
import { type FilePriors, isFileList } from './priors.ts';
import { KINDS, loadLayout, type QueryPostings, type ShardPostings } from './query-postings.ts';

/** Retrieval discounts repeats only this much, so that re-ranking can still choose among a file's passages. */
const REPEAT_SOFTNESS = 0.2;
/** Leeway for sums that are added up in another order. */
const ROUNDING = 1e-9;

export interface Retrieval {
  query: Query;
  priors: FilePriors;
  size: number;
  /** Only passages with every term of the quoted phrases. */
  strict: boolean;
}

export async function retrieve(
  { view, pacer }: SearchContext,
  found: QueryPostings,
  { query, priors, size, strict }: Retrieval,
): Promise<Pool> {
  const pool = new Pool(size);
  const weights = { docs: weightsFor('docs'), code: weightsFor('code') };
  const requiredTerms = strict ? query.terms.filter(({ required }) => required).length : 0;
  for (const postings of found.shards) {
    if (pacer.due && !(await pacer.proceed())) break;
    if (postings.runs.every((runs) => runs.length === 0)) continue;
    offerShard(
      view.snapshot,
      postings,
      new ShardScores(new IndexSignals(found, postings), weights, requiredTerms),
      priors,
      pool,
    );
  }
  return pool;
}

type Weights = Record<Candidate['kind'], Record<Signal, number>>;

function weightsFor(kind: Candidate['kind']): Record<Signal, number> {
  const entries = Object.entries(SIGNAL_WEIGHTS).map(([signal, weights]) => [signal, weights[kind]]);
  return Object.fromEntries(entries);
}

function offerShard(
  snapshot: Snapshot,
  { shard, firstFile }: ShardPostings,
  scores: ShardScores,
  priors: FilePriors,
  pool: Pool,
): void {
  const [traits, starts] = [shard.column('fileTraits'), shard.column('filePassages')];
  const { kinds, fileLengths } = loadLayout(shard);
  let project = snapshot.projectOf(firstFile);
  let threshold = pool.thresholdFor(project);
  for (let slot = 0; slot < traits.length; slot++) {
    const kind = KINDS[kinds[slot]];
    const ceiling = scores.ceilingOf(slot, kind);
    if (ceiling === 0) continue;
    const file = firstFile + slot;
    if (file >= project.firstFile + project.files.length) {
      project = snapshot.projectOf(file);
      threshold = pool.thresholdFor(project);
    }
    const isNamed = isNamedAfterQuery(scores.signals.fileName[slot]);
    const least = isNamed ? Math.min(threshold, pool.bestByName?.score ?? 0) : threshold;
    let factor = priors.computeFactor(project, traits[slot], fileLengths[slot]);
    if (factor * ceiling < least) continue;
    const start = starts[slot];
    const end = starts[slot + 1];
    const best = scores.scoreFile(slot, start, end, kind);
    if (best === 0 || factor * best < least) continue;
    factor *= priors.computePurposeFactor(project, file);
    const repeat = PRIORS[repeatPriorOf(kind)] ** REPEAT_SOFTNESS;
    for (const [repeats, passage] of scores.bestFirst(start, end, Math.min(best, pool.floor / factor)).entries()) {
      let score = factor * scores.sums[passage - start] * repeat ** Math.min(repeats, MOST_REPEATS);
      if (score < least) break;
      if (isFileList(project, shard, slot, passage)) {
        // A commit whose message matches is not found a second time by its files.
        if (scores.sums[0] > 0) continue;
        score *= PRIORS.fileList;
      }
      const signals = scores.signalsOf(slot, passage, start, end);
      pool.add({ file, project, shard, slot, passage, kind, signals, priors: {}, score });
    }
    threshold = pool.thresholdFor(project);
  }
}

/** The weighted sum of retrieval's signals. It is written out term by term, since it runs for every passage that matches. */
class ShardScores {
  /** The scores of the passages of the file that was scored last. */
  readonly sums: number[] = [];
  /** The `runnerUp` signal of that file. It is kept because finding it takes a pass over all the file's passages. */
  private lastRunnerUp = 0;

  constructor(
    readonly signals: IndexSignals,
    private readonly weights: Weights,
    private readonly requiredTerms: number,
  ) {}

  /**
   * An upper bound on the scores of a file's passages, so that most files need not be scored. It is 0 if none of them
   * matches.
   */
  ceilingOf(slot: number, kind: Candidate['kind']): number {
    const { most, file, fileName, folder } = this.signals;
    if (file[slot] + fileName[slot] === 0 && this.requiredTerms === 0) return 0;
    const w = this.weights[kind];
    const ofFile = w.file * file[slot] + w.fileName * fileName[slot] + w.folder * folder[slot];
    const ofPassage = (w.passage + w.surroundings + w.runnerUp) * most.passage[slot];
    return ofFile + ofPassage + w.passage * most.trail[slot] + w.definition * most.definition[slot] + ROUNDING;
  }

  /** Scores the passages of one file, and returns the best score. `ceilingOf` must count every signal that this does. */
  scoreFile(slot: number, start: number, end: number, kind: Candidate['kind']): number {
    const { passage, trail, definition, required, file, fileName, folder } = this.signals;
    const w = this.weights[kind];
    this.lastRunnerUp = this.runnerUp(start, end);
    const ofFile =
      w.file * file[slot] + w.runnerUp * this.lastRunnerUp + w.fileName * fileName[slot] + w.folder * folder[slot];
    let best = 0;
    for (let at = start; at < end; at++) {
      // A file that matches by its name alone is shown by its first passage.
      const matches = passage[at] > 0 || (at === start && file[slot] === 0);
      this.sums[at - start] = 0;
      if (this.requiredTerms > 0 ? required[at] < this.requiredTerms : !matches) continue;
      const own = w.passage * (passage[at] + trail[at]) + w.definition * definition[at];
      const sum = Math.max(ofFile + own + w.surroundings * this.surroundings(at, start, end), Number.EPSILON);
      this.sums[at - start] = sum;
      best = Math.max(best, sum);
    }
    return best;
  }

  bestFirst(start: number, end: number, least: number): number[] {
    const passages: number[] = [];
    for (let at = start; at < end; at++) {
      const sum = this.sums[at - start];
      if (sum > 0 && sum >= least * (1 - ROUNDING)) passages.push(at);
    }
    return passages.sort((a, b) => this.sums[b - start] - this.sums[a - start] || a - b);
  }

  /** For a passage of the file last scored. */
  signalsOf(slot: number, at: number, start: number, end: number): Candidate['signals'] {
    const { passage, trail, definition, file, fileName, folder } = this.signals;
    return {
      passage: passage[at] + trail[at],
      surroundings: this.surroundings(at, start, end),
      definition: definition[at],
      file: file[slot],
      runnerUp: this.lastRunnerUp,
      fileName: fileName[slot],
      folder: folder[slot],
    };
  }

  /** BM25 of a file's second-best passage: a file that answers tends to return to the subject. A lone passage counts half. */
  private runnerUp(start: number, end: number): number {
    const { passage } = this.signals;
    if (end - start === 1) return passage[start] / 2;
    let best = 0;
    let second = 0;
    for (let at = start; at < end; at++) {
      if (passage[at] <= second) continue;
      second = Math.min(best, passage[at]);
      best = Math.max(best, passage[at]);
    }
    return second;
  }

  /** BM25 of the better of the passages before and after. */
  private surroundings(at: number, start: number, end: number): number {
    const { passage } = this.signals;
    return Math.max(at > start ? passage[at - 1] : 0, at + 1 < end ? passage[at + 1] : 0);
  }
}
