import { Field } from '../../analysis/term-key.ts';
import { PostingList } from '../../store/postings.ts';
import type { Shard } from '../../store/shard.ts';
import type { SearchContext } from '../context.ts';
import type { Term } from '../query/term.ts';
import type { Scope } from '../scope.ts';
import { layoutOf, type ShardLayout } from './shard-layout.ts';
import { type Statistics, statisticsOf, Tally } from './statistics.ts';

/** The rest of a search's time is for scoring what was found. */
const SHARE_OF_TIME = 0.6;

/** A stretch of `QueryPostings.postings`: the postings of one term in one field of one shard. */
export interface Run {
  field: number;
  start: number;
  end: number;
}

export interface ShardPostings {
  shard: Shard;
  firstFile: number;
  /** By term. */
  runs: Run[][];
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
    const layout = layoutOf(shard);
    tallyFiles(shard, inScope, whole);
    const runs = terms.map(({ keys }, term) => {
      const found: Run[] = [];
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
  return { postings, shards, ...statisticsOf(terms, tallies, whole) };
}

/** The same, as if the query had only some of its terms. */
export function restrictedTo(found: QueryPostings, isWanted: (term: Term) => boolean): QueryPostings {
  const wanted = found.terms[0].map(isWanted);
  const shards = found.shards.map((shard) => ({
    ...shard,
    runs: shard.runs.map((runs, at) => (wanted[at] ? runs : [])),
  }));
  return { ...found, shards };
}

function tallyFiles(shard: Shard, inScope: Uint8Array, { files, passages, tokens }: Tally): void {
  const { kinds, fileLengths } = layoutOf(shard);
  const starts = shard.column('filePassages');
  for (let slot = 0; slot < inScope.length; slot++) {
    if (!inScope[slot]) continue;
    files[kinds[slot]]++;
    passages[kinds[slot]] += starts[slot + 1] - starts[slot];
    tokens[kinds[slot]] += fileLengths[slot];
  }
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
