/** Reads the postings of a query's terms, and weighs the terms by how rare they are within the scope. */
import { Field } from '../../analysis/term-key.ts';
import { PostingList } from '../../store/postings.ts';
import type { Shard } from '../../store/shard.ts';
import { Trait } from '../../text/file-traits.ts';
import type { SearchContext } from '../context.ts';
import type { Term, WeightedTerm } from '../query/terms.ts';
import type { Scope } from '../scope.ts';
import { BM25 } from '../weights.ts';

/** Reading postings may take this share of a search's time. The rest is for scoring what was found. */
const SHARE_OF_TIME = 0.6;

/** A stretch of `QueryPostings.postings`: the postings of one term in one field of one shard. */
export interface PostingRun {
  field: number;
  start: number;
  end: number;
}

export interface ShardPostings {
  shard: Shard;
  firstFile: number;
  /** For each of the query's terms, its runs in this shard. */
  runs: PostingRun[][];
}

/** The postings of a query's terms. Everything is counted within the scope, so files outside it move no score. */
export interface QueryPostings extends Statistics {
  postings: PostingList;
  shards: ShardPostings[];
}

export async function readPostings(
  { view, pacer }: SearchContext,
  scope: Scope,
  terms: readonly Term[],
): Promise<QueryPostings> {
  const postings = new PostingList();
  const shards: ShardPostings[] = [];
  const whole = new Tally();
  const tallies = terms.map(() => new Tally());
  for (const index of scope.shards) {
    if (pacer.due && !(await pacer.proceed(SHARE_OF_TIME))) break;
    const shard = view.snapshot.shard(index);
    const firstFile = view.snapshot.shardStarts[index];
    const inScope = scope.files.subarray(firstFile, firstFile + shard.entry.files);
    const isPartial = inScope.includes(0);
    const layout = loadLayout(shard);
    whole.add(isPartial ? tallyFiles(shard, layout.kinds, inScope) : layout.tally);
    const runs = terms.map(({ keys }, term) => {
      const found: PostingRun[] = [];
      for (const key of keys) {
        shard.findTerm(key, (field, entry) => {
          const start = postings.length;
          entry.appendTo(postings);
          if (isPartial) dropOutOfScope(postings, start, layout, inScope);
          if (postings.length === start) return;
          if (field === Field.body) tallyPostings(postings, start, layout, tallies[term]);
          tallies[term].isFound = true;
          found.push({ field, start, end: postings.length });
        });
      }
      return found;
    });
    shards.push({ shard, firstFile, runs });
  }
  return { postings, shards, ...computeStatistics(terms, tallies, whole) };
}

/** The postings as they would be if the query had only some of its terms. */
export function restrictedTo(found: QueryPostings, isWanted: (term: Term) => boolean): QueryPostings {
  const [terms] = found.terms;
  const wanted = terms.map(isWanted);
  const shards = found.shards.map((shard) => ({
    ...shard,
    runs: shard.runs.map((runs, at) => (wanted[at] ? runs : [])),
  }));
  return { ...found, shards };
}

function tallyFiles(shard: Shard, kinds: Uint8Array, inScope?: Uint8Array): Tally {
  const tally = new Tally();
  const { files, passages, tokens } = tally;
  const [starts, fileLengths] = [shard.column('filePassages'), shard.column('fileLengths')];
  for (let slot = 0; slot < kinds.length; slot++) {
    if (inScope?.[slot] === 0) continue;
    files[kinds[slot]]++;
    passages[kinds[slot]] += starts[slot + 1] - starts[slot];
    tokens[kinds[slot]] += fileLengths[slot];
  }
  return tally;
}

function dropOutOfScope(postings: PostingList, start: number, { slots }: ShardLayout, inScope: Uint8Array): void {
  const { passages, counts, length } = postings;
  let kept = start;
  for (let at = start; at < length; at++) {
    if (!inScope[slots[passages[at]]]) continue;
    passages[kept] = passages[at];
    counts[kept++] = counts[at];
  }
  postings.length = kept;
}

function tallyPostings(postings: PostingList, start: number, { slots, kinds }: ShardLayout, tally: Tally): void {
  const { files, passages, tokens } = tally;
  let lastSlot = -1;
  for (let at = start; at < postings.length; at++) {
    const slot = slots[postings.passages[at]];
    const kind = kinds[slot];
    if (slot !== lastSlot) files[kind]++;
    lastSlot = slot;
    passages[kind]++;
    tokens[kind] += postings.counts[at];
  }
}

/** A kind's number is its place here. */
export const KINDS = ['code', 'docs'] as const;

/** What ranking needs to know of a shard beyond its columns. */
export interface ShardLayout {
  /** For each passage, its file's slot. */
  slots: Uint32Array;
  /** For each file, the number of its kind, and its length in tokens. */
  kinds: Uint8Array;
  fileLengths: Uint32Array;
  /** Of all its files. */
  tally: Tally;
}

const layouts = new WeakMap<Shard, ShardLayout>();

export function loadLayout(shard: Shard): ShardLayout {
  const known = layouts.get(shard);
  if (known) return known;
  const [starts, traits] = [shard.column('filePassages'), shard.column('fileTraits')];
  const slots = new Uint32Array(starts[traits.length]);
  const kinds = new Uint8Array(traits.length);
  for (let slot = 0; slot < traits.length; slot++) {
    slots.fill(slot, starts[slot], starts[slot + 1]);
    kinds[slot] = traits[slot] & Trait.docs ? 1 : 0;
  }
  const layout = { slots, kinds, fileLengths: shard.column('fileLengths'), tally: tallyFiles(shard, kinds) };
  layouts.set(shard, layout);
  return layout;
}

/** Counts of everything in scope, or of where one term occurs. Each is a pair in the order of `KINDS`. */
class Tally {
  readonly files = [0, 0];
  readonly passages = [0, 0];
  readonly tokens = [0, 0];
  isFound = false;

  add(other: Tally): void {
    for (const kind of KINDS.keys()) {
      this.files[kind] += other.files[kind];
      this.passages[kind] += other.passages[kind];
      this.tokens[kind] += other.tokens[kind];
    }
  }
}

/**
 * Each list is in the order of `KINDS`. Code and docs are counted apart, since a word that fills the tests may be rare
 * in the docs.
 */
interface Statistics {
  terms: WeightedTerm[][];
  /** The mean lengths, in tokens. */
  passageLength: number[];
  fileLength: number[];
}

/** As if every term also occurred once in this many passages, so that a rare one does not seem bursty by chance. */
const SMOOTHING = 3;

const total = (counts: readonly number[]): number => counts[0] + counts[1];

function computeStatistics(terms: readonly Term[], tallies: readonly Tally[], whole: Tally): Statistics {
  const sharesBy = (unit: 'passages' | 'files', kind: number): number[] => {
    const size = whole[unit][kind] + BM25.blend;
    const frequency = tallies.map(
      (tally) => tally[unit][kind] + (BM25.blend * total(tally[unit])) / total(whole[unit]),
    );
    const weights = terms.map((term, at) => {
      if (!tallies[at].isFound) return 0;
      // A synonym is no rarer than the word that it stands for.
      const source = term.isSynonym
        ? terms.findIndex(({ start, end }) => start === term.start && end === term.end)
        : at;
      return term.weight * burstiness(tallies[at], kind) * idf(Math.max(frequency[at], frequency[source]), size);
    });
    const own = weights.reduce((sum, weight, at) => sum + (terms[at].isSynonym ? 0 : weight), 0);
    return weights.map((weight) => weight / (own || 1));
  };
  return {
    terms: KINDS.map((_, kind) => {
      const [shares, fileShares] = [sharesBy('passages', kind), sharesBy('files', kind)];
      return terms.map((term, at) => ({ ...term, share: shares[at], fileShare: fileShares[at] }));
    }),
    passageLength: KINDS.map((_, kind) => whole.tokens[kind] / whole.passages[kind] || 1),
    fileLength: KINDS.map((_, kind) => whole.tokens[kind] / whole.files[kind] || 1),
  };
}

/** BM25's inverse document frequency. */
function idf(frequency: number, size: number): number {
  return Math.log(1 + (Math.max(size - frequency, 0) + 0.5) / (frequency + 0.5));
}

/** A word that is repeated wherever it occurs is a subject, where one that is merely rare is not. */
function burstiness({ tokens, passages }: Tally, kind: number): number {
  return ((total(tokens) + SMOOTHING) / (total(passages) + SMOOTHING)) ** BM25.burstiness[KINDS[kind]];
}
