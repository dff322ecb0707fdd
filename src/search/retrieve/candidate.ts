import type { Shard } from '../../store/shard.ts';
import type { Project } from '../../store/snapshot.ts';
import { PRIORS, type Signal } from '../weights.ts';
import type { PriorPowers } from './priors.ts';

/** A passage that may be a hit. */
export interface Candidate {
  /** In the snapshot. */
  file: number;
  project: Project;
  shard: Shard;
  slot: number;
  passage: number;
  kind: 'docs' | 'code';
  signals: Partial<Record<Signal, number>>;
  /** Filled in only for candidates that are re-ranked. */
  priors: PriorPowers;
  score: number;
}

/** Ties go to the earlier path and line, so that the order does not depend on how the shards fell. */
export function byScore(a: Candidate, b: Candidate): number {
  return b.score - a.score || a.file - b.file || a.passage - b.passage;
}

/** Repeats past these cost no more, so that deep pages keep a sensible order. */
const MOST_REPEATS = 8;

export function repeatFactor(prior: number, repeats: number): number {
  return prior ** Math.min(repeats, MOST_REPEATS);
}

export function repeatInFile(kind: Candidate['kind']): number {
  return kind === 'docs' ? PRIORS.repeatInDocs : PRIORS.repeatInCode;
}

/** The best candidates offered so far, and each project's best, which a larger project's many might crowd out. */
export class Pool {
  /** A lower score cannot get in, except as a project's best. */
  floor = Number.MIN_VALUE;
  readonly bestByProject = new Map<Project, Candidate>();
  private candidates: Candidate[] = [];

  constructor(private readonly size: number) {}

  leastFor(project: Project): number {
    return Math.min(this.floor, this.bestByProject.get(project)?.score ?? 0);
  }

  add(candidate: Candidate): void {
    const { score, project } = candidate;
    if (score > (this.bestByProject.get(project)?.score ?? 0)) this.bestByProject.set(project, candidate);
    if (score >= this.floor && this.candidates.push(candidate) >= 2 * this.size)
      this.floor = this.best()[this.size - 1].score;
  }

  best(): Candidate[] {
    this.candidates = this.candidates.sort(byScore).slice(0, this.size);
    return this.candidates;
  }
}
