import { PostingList } from '../../store/postings.ts';
import type { Shard } from '../../store/shard.ts';
import { Trait } from '../../text/file-traits.ts';
import { Field } from '../../text/term-key.ts';
import type { Call } from '../call.ts';
import type { Scope } from '../scope.ts';
import type { Term } from './question.ts';
import { layoutOf } from './shard-layout.ts';
import { BM25 } from './weights.ts';

/** A stretch of `Occurrences.postings`: where one term stands in one field of one shard. */
export interface Run {
  field: number;
  start: number;
  end: number;
}

export interface ShardOccurrences {
  shard: Shard;
  firstFile: number;
  /** By term. */
  runs: Run[][];
}

export interface WeighedTerm extends Term {
  /** How many passages in scope have it. */
  passages: number;
  /** Its share of the query, by its weight and its rarity among passages. The shares add up to 1. */
  share: number;
  /** The same by its rarity among files. */
  fileShare: number;
}

/** Where a query's terms stand. The statistics come from the scope alone, so what is out of sight moves no score. */
export interface Occurrences {
  postings: PostingList;
  shards: ShardOccurrences[];
  terms: WeighedTerm[];
  /** Mean lengths in tokens: of code, then of docs. */
  passageLength: number[];
  fileLength: number[];
}

export async function findOccurrences(
  { view, pacer }: Call,
  scope: Scope,
  terms: readonly Term[],
): Promise<Occurrences> {
  const postings = new PostingList();
  const shards: ShardOccurrences[] = [];
  const tallies = terms.map(() => ({ passages: 0, files: 0, count: 0, elsewhere: 0 }));
  const sizes = [0, 1].map(() => ({ files: 0, passages: 0, tokens: 0 }));
  for (const index of scope.shards) {
    // The rest of the time is for scoring what was found.
    if (pacer.due && !(await pacer.proceed(0.6))) break;
    const shard = view.snapshot.shard(index);
    const firstFile = view.snapshot.shardStarts[index];
    const inScope = scope.files.subarray(firstFile, firstFile + shard.entry.files);
    const { slots, fileLengths } = layoutOf(shard);
    const [traits, starts] = [shard.column('fileTraits'), shard.column('filePassages')];
    for (let slot = 0; slot < inScope.length; slot++) {
      if (!inScope[slot]) continue;
      const size = sizes[traits[slot] & Trait.docs];
      size.files++;
      size.passages += starts[slot + 1] - starts[slot];
      size.tokens += fileLengths[slot];
    }
    const isPartial = inScope.includes(0);
    const runs = terms.map(({ keys }, term) => {
      const found: Run[] = [];
      for (const key of keys) {
        shard.findTerm(key, (field, entry) => {
          const start = postings.length;
          entry.appendTo(postings);
          if (isPartial) dropOutOfScope(postings, start, slots, inScope);
          if (field === Field.body) tally(postings, start, slots, tallies[term]);
          else tallies[term].elsewhere += postings.length - start;
          found.push({ field, start, end: postings.length });
        });
      }
      return found;
    });
    shards.push({ shard, firstFile, runs });
  }

  const [code, docs] = sizes;
  const weigh = (unit: 'passages' | 'files'): number[] => {
    const weights = tallies.map((tally, term) => {
      if (tally.passages + tally.elsewhere === 0) return 0;
      // A word that is repeated wherever it stands is a subject, where one that is merely rare is not.
      const burstiness = (Math.max(tally.count, 1) / Math.max(tally.passages, 1)) ** BM25.burstiness;
      return terms[term].weight * burstiness * rarity(tally[unit], code[unit] + docs[unit]);
    });
    const sum = weights.reduce((a, b) => a + b, 0) || 1;
    return weights.map((weight) => weight / sum);
  };
  const [shares, fileShares] = [weigh('passages'), weigh('files')];
  return {
    postings,
    shards,
    terms: terms.map((term, at) => ({
      ...term,
      passages: tallies[at].passages,
      share: shares[at],
      fileShare: fileShares[at],
    })),
    passageLength: sizes.map(({ tokens, passages }) => tokens / passages || 1),
    fileLength: sizes.map(({ tokens, files }) => tokens / files || 1),
  };
}

/** BM25's inverse document frequency. */
function rarity(having: number, total: number): number {
  return Math.log(1 + (Math.max(total - having, 0) + 0.5) / (having + 0.5));
}

function dropOutOfScope(postings: PostingList, start: number, slots: Uint32Array, inScope: Uint8Array): void {
  const { passages, counts, length } = postings;
  let kept = start;
  for (let at = start; at < length; at++) {
    if (!inScope[slots[passages[at]]]) continue;
    passages[kept] = passages[at];
    counts[kept++] = counts[at];
  }
  postings.length = kept;
}

function tally(
  { passages, counts, length }: PostingList,
  start: number,
  slots: Uint32Array,
  totals: { passages: number; files: number; count: number },
): void {
  let lastSlot = -1;
  for (let at = start; at < length; at++) {
    const slot = slots[passages[at]];
    if (slot !== lastSlot) totals.files++;
    lastSlot = slot;
    totals.count += counts[at];
  }
  totals.passages += length - start;
}
