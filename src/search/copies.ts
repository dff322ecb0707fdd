import { Field } from '../analysis/term-key.ts';
import type { SearchContext } from './context.ts';
import type { PassageRef } from './passage.ts';
import type { TermFinder } from './query/term-finder.ts';
import type { Candidate } from './retrieve/candidate.ts';
import type { QueryPostings } from './retrieve/postings.ts';
import { layoutOf } from './retrieve/shard-layout.ts';

/** Copies may differ by this many bytes of blank lines at their ends. */
const SLACK_BYTES = 8;

/** The first `most` candidates whose text no better one has in another file. */
export async function withoutCopies(
  { pacer }: SearchContext,
  candidates: readonly Candidate[],
  most: number,
): Promise<Candidate[]> {
  const fileWith = new Map<string, number>();
  const kept: Candidate[] = [];
  for (const candidate of candidates) {
    if (kept.length === most) break;
    if (pacer.due) await pacer.proceed();
    const text = textOf(candidate);
    // A file that matches by its name alone is a hit of its own, whatever its text.
    if ((fileWith.get(text) ?? candidate.file) !== candidate.file && candidate.signals.file) continue;
    if (!fileWith.has(text)) fileWith.set(text, candidate.file);
    kept.push(candidate);
  }
  return kept;
}

/**
 * The passages of other files in scope that have the same text, in the order of their paths. A copy has every term that
 * the hit has, so only the postings of the rarest need to be looked through. The time limit may cut the list.
 */
export async function copiesOf(
  { pacer }: SearchContext,
  hit: Candidate,
  finder: TermFinder,
  { shards, postings }: QueryPostings,
): Promise<PassageRef[]> {
  const text = textOf(hit);
  const terms = [...new Set(finder.find(text).matches.map(({ term }) => term))];
  const [rarest] = terms.sort((a, b) => finder.terms[b].share - finder.terms[a].share);
  const [tokens, bytes] = [hit.shard.column('passageLengths')[hit.passage], sizeOf(hit)];
  const copies = new Map<number, PassageRef>();
  const found = (): PassageRef[] => [...copies.values()].sort((a, b) => a.file - b.file);
  for (const { shard, firstFile, runs } of rarest === undefined ? [] : shards) {
    const lengths = shard.column('passageLengths');
    for (const { field, start, end } of runs[rarest]) {
      for (let at = start; field === Field.body && at < end; at++) {
        const passage = postings.passages[at];
        if (lengths[passage] !== tokens) continue;
        const slot = layoutOf(shard).slots[passage];
        const other = { file: firstFile + slot, shard, slot, passage };
        const isNew = other.file !== hit.file && !copies.has(other.file);
        if (!isNew || Math.abs(sizeOf(other) - bytes) > SLACK_BYTES) continue;
        if (pacer.due && !(await pacer.proceed())) return found();
        if (textOf(other) === text) copies.set(other.file, other);
      }
    }
  }
  return found();
}

function textOf({ shard, passage }: PassageRef): string {
  return shard.passageText(passage).trim();
}

function sizeOf({ shard, passage }: PassageRef): number {
  const offsets = shard.column('passageOffsets');
  return offsets[passage + 1] - offsets[passage];
}
