import type { Shard } from '../../store/shard.ts';
import type { Project, Snapshot } from '../../store/snapshot.ts';
import { Trait } from '../../text/file-traits.ts';
import type { Call } from '../call.ts';
import { FILE_SIGNALS, IndexSignals, PASSAGE_SIGNALS } from './index-signals.ts';
import type { Occurrences, ShardOccurrences } from './occurrences.ts';
import { factorOf, type PriorPowers, traitPriors } from './priors.ts';
import type { Question } from './question.ts';
import { layoutOf } from './shard-layout.ts';
import { PRIORS, SIGNAL_WEIGHTS, type Signal } from './weights.ts';

export interface Candidate {
  /** In the snapshot. */
  file: number;
  project: Project;
  shard: Shard;
  slot: number;
  passage: number;
  kind: 'docs' | 'code';
  signals: Partial<Record<Signal, number>>;
  priors: PriorPowers;
  score: number;
}

/** Ties go to the earlier path and line, so that the order does not depend on how the shards fell. */
export function byScore(a: Candidate, b: Candidate): number {
  return b.score - a.score || a.file - b.file || a.passage - b.passage;
}

export const REPEAT_PRIOR = { docs: 'repeatInDocs', code: 'repeatInCode' } as const;
/** Repeats past these cost no more, so that deep pages keep a sensible order. */
export const MOST_REPEATS = 8;
/** The size, in tokens, at which a code file's size neither helps nor hurts. */
const USUAL_FILE_TOKENS = 1000;

/** The best passages seen so far. */
class Pool {
  private candidates: Candidate[] = [];
  /** A lower score cannot get in. */
  floor = Number.MIN_VALUE;

  constructor(private readonly size: number) {}

  add(candidate: Candidate): void {
    if (this.candidates.push(candidate) >= 2 * this.size) this.floor = this.best()[this.size - 1].score;
  }

  best(): Candidate[] {
    this.candidates = this.candidates.sort(byScore).slice(0, this.size);
    return this.candidates;
  }
}

export interface Selection {
  question: Question;
  namedProjects: readonly Project[];
  size: number;
  /** Only passages with every term of the quoted phrases. */
  strict: boolean;
}

/** The best passages by what the postings tell, best first. */
export async function selectCandidates(
  { view, pacer }: Call,
  found: Occurrences,
  selection: Selection,
): Promise<Candidate[]> {
  const selector = new Selector(view.snapshot, found, selection);
  for (const occurrences of found.shards) {
    if (pacer.due && !(await pacer.proceed())) break;
    if (occurrences.runs.some((runs) => runs.length > 0)) selector.offerShard(occurrences);
  }
  return selector.best();
}

class Selector {
  private readonly pool: Pool;
  /** Each project's best passage, which the pool might lose to a larger project's many. */
  private readonly champions = new Map<Project, Candidate>();
  private readonly priorsOf: (traits: number) => PriorPowers;
  private readonly factors = new Map<number, number>();
  private readonly requiredTerms: number;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly found: Occurrences,
    private readonly selection: Selection,
  ) {
    this.pool = new Pool(selection.size);
    this.priorsOf = traitPriors(selection.question);
    this.requiredTerms = selection.strict ? found.terms.filter(({ required }) => required).length : 0;
  }

  best(): Candidate[] {
    return [...new Set([...this.pool.best(), ...this.champions.values()])].sort(byScore);
  }

  offerShard(occurrences: ShardOccurrences): void {
    const { shard, firstFile } = occurrences;
    const signals = new IndexSignals(this.found, occurrences);
    const { ofFile, ofPassage } = signals;
    const [traits, starts] = [shard.column('fileTraits'), shard.column('filePassages')];
    const { fileLengths } = layoutOf(shard);
    const scores = new Float64Array(ofPassage.passage.length);
    for (let slot = 0; slot < traits.length; slot++) {
      if (ofFile.file[slot] + ofFile.fileName[slot] === 0 && this.requiredTerms === 0) continue;
      const project = this.snapshot.projectOf(firstFile + slot);
      const kind = traits[slot] & Trait.docs ? 'docs' : 'code';
      const largeFile = kind === 'code' ? Math.log10((fileLengths[slot] + 1) / USUAL_FILE_TOKENS) : 0;
      const namedProject = Number(this.selection.namedProjects.includes(project));
      const factor =
        this.factorOf(traits[slot]) * PRIORS.largeFile ** largeFile * (namedProject ? PRIORS.namedProject : 1);
      const best = factor * this.scorePassages(signals, slot, starts[slot], starts[slot + 1], kind, scores);
      const toBeat = this.champions.get(project)?.score ?? 0;
      if (best < this.pool.floor && best <= toBeat) continue;

      const passages: number[] = [];
      const least = Math.min(this.pool.floor, best);
      for (let passage = starts[slot]; passage < starts[slot + 1]; passage++) {
        if (factor * scores[passage] >= least) passages.push(passage);
      }
      passages.sort((a, b) => scores[b] - scores[a] || a - b);
      for (const [repeats, passage] of passages.entries()) {
        const score = factor * scores[passage] * PRIORS[REPEAT_PRIOR[kind]] ** Math.min(repeats, MOST_REPEATS);
        if (repeats > 0 && score < this.pool.floor) break;
        const priors = { ...this.priorsOf(traits[slot]), largeFile, namedProject };
        const candidate = {
          file: firstFile + slot,
          project,
          shard,
          slot,
          passage,
          kind,
          signals: {},
          priors,
          score,
        } as Candidate;
        for (const name of PASSAGE_SIGNALS) candidate.signals[name] = ofPassage[name][passage];
        for (const name of FILE_SIGNALS) candidate.signals[name] = ofFile[name][slot];
        if (repeats === 0 && score > toBeat) this.champions.set(project, candidate);
        if (score >= this.pool.floor) this.pool.add(candidate);
      }
    }
  }

  /** Scores one file's passages, before priors, and returns the best score. */
  private scorePassages(
    signals: IndexSignals,
    slot: number,
    start: number,
    end: number,
    kind: Candidate['kind'],
    scores: Float64Array,
  ): number {
    const { passage, coverage, title, trail, definition } = signals.ofPassage;
    const { file, fileName, folder, fileTitles } = signals.ofFile;
    const w = this.weights[kind];
    const ofFile =
      w.file * file[slot] + w.fileName * fileName[slot] + w.folder * folder[slot] + w.fileTitles * fileTitles[slot];
    let best = 0;
    for (let at = start; at < end; at++) {
      // A file that matches by its name alone is shown by its first passage.
      if ((coverage[at] === 0 && (at > start || file[slot] > 0)) || signals.required[at] < this.requiredTerms) continue;
      scores[at] =
        ofFile +
        w.passage * passage[at] +
        w.coverage * coverage[at] +
        w.title * title[at] +
        w.trail * trail[at] +
        w.definition * definition[at];
      best = Math.max(best, scores[at]);
    }
    return best;
  }

  private readonly weights = { docs: weightsFor('docs'), code: weightsFor('code') };

  private factorOf(traits: number): number {
    const factor = this.factors.get(traits) ?? factorOf(this.priorsOf(traits));
    this.factors.set(traits, factor);
    return factor;
  }
}

function weightsFor(kind: Candidate['kind']): Record<Signal, number> {
  return Object.fromEntries(Object.entries(SIGNAL_WEIGHTS).map(([name, weights]) => [name, weights[kind]])) as Record<
    Signal,
    number
  >;
}
