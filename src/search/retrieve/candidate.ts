/** A passage that may be a hit, the pool that keeps the best of them, and the reading of a passage's text. */
import type { Shard } from '../../store/shard.ts';
import type { Tree } from '../../store/snapshot.ts';
import type { LineRange } from '../../text/lines.ts';
import type { Section } from '../../text/section.ts';
import type { FileReader } from '../context.ts';
import type { Prior, Signal } from '../weights.ts';
import type { PriorPowers } from './priors.ts';

/** A passage that may be a hit. */
export interface Candidate {
  /** The file's number in the snapshot. */
  file: number;
  project: Tree;
  shard: Shard;
  slot: number;
  passage: number;
  kind: 'docs' | 'code';
  signals: Partial<Record<Signal, number>>;
  score: number;
  /** Re-ranking fills in this and the rest. `terms` are the query's terms that the passage's text has. */
  priors: PriorPowers;
  terms?: Set<number>;
  promoted?: 'project' | 'language' | 'file name' | 'kind';
}

/** Ties go to the earlier path and line, so that the order does not depend on how files were split into shards. */
export function byScore(a: Candidate, b: Candidate): number {
  return b.score - a.score || a.file - b.file || a.passage - b.passage;
}

/** Repeats past these cost no more, so that deep pages keep a sensible order. */
export const MOST_REPEATS = 8;

export function repeatPriorOf(kind: Candidate['kind']): Prior {
  return kind === 'docs' ? 'repeatInDocs' : 'repeatInCode';
}

/** Whether a `fileName` signal means that the name has all of the query, apart from minor words. */
export function isNamedAfterQuery(fileName = 0): boolean {
  return fileName > 0.9;
}

/** Keeps the best candidates so far. It also keeps a few that better ones must not crowd out. */
export class Pool {
  /** A candidate with a lower score is kept only as `bestByProject` or `bestByName`. */
  floor = Number.MIN_VALUE;
  readonly bestByProject = new Map<Tree, Candidate>();
  /** The best from a file that is named after the query. */
  bestByName?: Candidate;
  private candidates: Candidate[] = [];

  constructor(private readonly size: number) {}

  thresholdFor(project: Tree): number {
    return Math.min(this.floor, this.bestByProject.get(project)?.score ?? 0);
  }

  add(candidate: Candidate): void {
    const { score, project } = candidate;
    if (score > (this.bestByProject.get(project)?.score ?? 0)) this.bestByProject.set(project, candidate);
    if (isNamedAfterQuery(candidate.signals.fileName) && score > (this.bestByName?.score ?? 0))
      this.bestByName = candidate;
    if (score >= this.floor && this.candidates.push(candidate) >= 2 * this.size)
      this.floor = this.best()[this.size - 1].score;
  }

  best(): Candidate[] {
    this.candidates = this.candidates.sort(byScore).slice(0, this.size);
    return this.candidates;
  }
}

export type PassageRef = Pick<Candidate, 'file' | 'shard' | 'slot' | 'passage'>;

export interface PassageContent {
  text: string;
  /** Its first line in its file or, for an HTML page, in the page's text. The outline counts the same lines. */
  first: number;
  /** The outline of its whole file. */
  outline: Section[];
  /** The sections whose names stand in it. */
  named: Section[];
}

export function readPassage(files: FileReader, { shard, slot, passage, file }: PassageRef): PassageContent {
  const details = files.details(file);
  const { outline } = details.page ?? details;
  const { first, last } = shard.passageRange(slot, passage);
  const named = outline.filter(({ line, kind }) => line >= first && line <= last && kind !== 'table');
  return { text: shard.passageText(passage), first, outline, named };
}

/** Its first and last lines that are not blank. */
export function filledRange({ text, first }: PassageContent): LineRange {
  const lines = text.split('\n');
  const isFilled = (line: string): boolean => line.trim() !== '';
  return {
    first: first + Math.max(0, lines.findIndex(isFilled)),
    last: first + Math.max(0, lines.findLastIndex(isFilled)),
  };
}
