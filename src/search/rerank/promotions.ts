/** Moves a hit near the top whatever its score, where the query asks for its file, its project or its language, or where one document would crowd out code. */
import { TokenKind } from '../../analysis/tokenizer.ts';
import type { Query } from '../query/parse.ts';
import type { Term, WeightedTerm } from '../query/terms.ts';
import { type Candidate, isNamedAfterQuery } from '../retrieve/candidate.ts';
import type { ContentKind } from '../scope.ts';
import type { Prior } from '../weights.ts';
import type { Reranking } from './rerank.ts';

/** Each language of a mixed query has a hit among this many, and so has code that answers as one document does. */
const MIXED_PLACES = 3;
/** With the very same text, a small source file may have only a third of a document's score. */
const LEAST_CODE_SHARE = 0.25;
const NOT_SOURCE: Prior[] = ['test', 'example', 'generated', 'vendored', 'hidden', 'data', 'declarations', 'nameList'];
/** A query is mixed only if it has this many words of each language. `Vite の設定` is only Japanese. */
const FEWEST_WORDS = 2;
const WORDS = {
  English: /(?<!\S)[!-~]*[a-z][!-~]*(?!\S)/gi,
  Japanese: /[\p{sc=Han}\p{sc=Katakana}ー]{2,}/gu,
};

/** A file whose name is the query's phrase comes second at worst, though its text may never repeat that name. */
export function promoteNamedFile(hits: Candidate[], { terms }: Query): Candidate[] {
  const isPhrase = terms.filter(({ isSynonym }) => !isSynonym).length > 1;
  const place = hits.findIndex(({ signals }) => isNamedAfterQuery(signals.fileName));
  if (!isPhrase || place < 2) return hits;
  hits[place].promoted = 'file name';
  return hits.toSpliced(place, 1).toSpliced(1, 0, hits[place]);
}

/** One document does not fill the first places when source code has every term that its last hit there has. */
export function promoteCode(hits: Candidate[]): Candidate[] {
  const last = hits.at(MIXED_PLACES - 1);
  if (last?.kind !== 'docs' || hits.slice(0, MIXED_PLACES).some(({ file }) => file !== last.file)) return hits;
  const place = hits.findIndex(({ kind, priors }) => kind === 'code' && !NOT_SOURCE.some((prior) => priors[prior]));
  if (place < 0 || hits[place].score < LEAST_CODE_SHARE * last.score) return hits;
  if (![...(last.terms ?? [])].every((term) => hits[place].terms?.has(term))) return hits;
  hits[place].promoted = 'kind';
  return hits.toSpliced(place, 1).toSpliced(MIXED_PLACES - 1, 0, hits[place]);
}

/** Moves each named project's best hit to the front, unless it has nothing of the query but that name. */
export function promoteNamedProjects(hits: Candidate[], { terms, projects }: Query): Candidate[] {
  const isOnlyName = terms.every(({ namesProject, isSynonym }) => namesProject || isSynonym);
  const isRelevant = (hit: Candidate): boolean =>
    isOnlyName || [...(hit.terms ?? [])].some((term) => !terms[term].namesProject);
  const best = new Set(projects.map((project) => hits.find((hit) => hit.project === project && isRelevant(hit))));
  const leading = hits.filter((hit) => best.has(hit));
  for (const [place, hit] of leading.entries()) if (hits[place] !== hit) hit.promoted = 'project';
  return [...leading, ...hits.filter((hit) => !best.has(hit))];
}

/**
 * In a query that mixes Japanese and English, one language usually outweighs the other. `bestFor` finds the best passage
 * for one language's terms alone, which is promoted if it has over twice as much of them as any of the first hits.
 */
export async function promoteLanguages(
  hits: Candidate[],
  { query, finders }: Reranking,
  bestFor: (isWanted: (term: Term) => boolean) => Promise<Candidate | undefined>,
): Promise<Candidate[]> {
  if (Object.values(WORDS).some((word) => (query.text.match(word)?.length ?? 0) < FEWEST_WORDS)) return hits;
  for (const isJapanese of [false, true]) {
    const isWanted = ({ kind, isSynonym }: Term): boolean => !isSynonym && kind >= TokenKind.kanji === isJapanese;
    const shareOf = (kind: ContentKind, has: (term: number) => boolean | undefined): number =>
      finders[kind].terms.reduce(
        (sum, term: WeightedTerm, at) => sum + (isWanted(term) && has(at) ? term.share : 0),
        0,
      );
    const coverage = ({ kind, terms }: Candidate): number =>
      shareOf(kind, (term) => terms?.has(term)) / (shareOf(kind, () => true) || 1);
    const served = Math.max(0, ...hits.slice(0, MIXED_PLACES).map(coverage));
    const best = 2 * served < 1 ? await bestFor(isWanted) : undefined;
    if (!best || coverage(best) <= 2 * served) continue;
    best.promoted = 'language';
    return hits.filter((hit) => hit !== best).toSpliced(MIXED_PLACES - 1, 0, best);
  }
  return hits;
}
