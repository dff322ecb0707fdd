import { TokenKind } from '../analysis/tokenizer.ts';
import { namesIn } from '../store/shard-format.ts';
import type { SearchContext } from './context.ts';
import { respellings } from './near-names.ts';
import type { Query } from './query/parse.ts';
import type { WeightedTerm } from './query/term.ts';
import type { Scope } from './scope.ts';

/** Suggestions are optional, so looking for them stops after this long. */
const TIME_MS = 300;
const FEW_WORDS = 3;

export interface Respelling {
  word: string;
  names: string[];
}

/** Suggests names for the first name in the query that no file has. In a sentence, an unknown word is just a word. */
export async function respell(
  { view, pacer }: SearchContext,
  scope: Scope,
  query: Query,
  terms: readonly WeightedTerm[],
): Promise<Respelling | undefined> {
  const isShort = query.text.split(/\s+/).length <= FEW_WORDS && !query.isJapanese;
  const unknown = terms
    .filter(
      ({ share, kind, text, symbolWeight, weight, isSynonym }) =>
        share === 0 &&
        !isSynonym &&
        kind <= TokenKind.identifier &&
        /^\D.{3,79}$/.test(text) &&
        (symbolWeight === 1 || (isShort && weight === 1)),
    )
    .at(0)?.text;
  if (unknown === undefined) return undefined;
  // Two edits can touch only two thirds of a word, so a near name contains at least one third unchanged.
  const third = Math.ceil(unknown.length / 3);
  const pieces = new RegExp(
    [0, 1, 2]
      .map((at) => unknown.slice(at * third, (at + 1) * third))
      .filter(Boolean)
      .join('|'),
    'i',
  );
  const names = new Set<string>();
  const deadline = performance.now() + TIME_MS;
  for (const index of scope.shards) {
    if (performance.now() > deadline || (pacer.due && !(await pacer.proceed()))) break;
    const shard = view.snapshot.shard(index);
    const [details, offsets] = [shard.read('details'), shard.column('fileDetails')];
    for (let slot = 0; slot + 1 < offsets.length; slot++) {
      if (!scope.files[view.snapshot.shardStarts[index] + slot]) continue;
      for (const word of namesIn(details.subarray(offsets[slot], offsets[slot + 1])).match(/[\p{L}\p{N}_]+/gu) ?? []) {
        if (Math.abs(word.length - unknown.length) <= 4 && pieces.test(word)) names.add(word);
      }
    }
  }
  const near = await respellings(unknown, [...names], 3);
  return near.length > 0 ? { word: unknown, names: near } : undefined;
}
