/**
 * Runs the two rounds of ranking: retrieves candidates from the postings, and re-ranks the best of them by their text.
 */
import { MAX_CANDIDATES } from '../limits.ts';
import type { SearchContext } from './context.ts';
import { comparable, parseQuery, type Query } from './query/parse.ts';
import { type Term, TermFinder } from './query/terms.ts';
import { promoteCode, promoteLanguages, promoteNamedFile, promoteNamedProjects } from './rerank/promotions.ts';
import { rerank } from './rerank/rerank.ts';
import { byScore, type Candidate } from './retrieve/candidate.ts';
import { FilePriors } from './retrieve/priors.ts';
import { KINDS, type QueryPostings, readPostings, restrictedTo } from './retrieve/query-postings.ts';
import { retrieve } from './retrieve/retrieve.ts';
import type { ContentKind, Scope } from './scope.ts';

/** This many candidates are re-ranked with their text. It does not depend on the page, so pages never overlap. */
const RERANK_DEPTH = 30;
/** The best passage of each of this many projects is re-ranked too, and that of each project that the query names. */
const PROJECTS_RERANKED = 8;

export interface Ranking {
  /** Best first: at least the number wanted, if there are that many. */
  candidates: Candidate[];
  query: Query;
  postings: QueryPostings;
  finders: Record<ContentKind, TermFinder>;
  /** No passage has the quoted words, so they were taken as ordinary ones. */
  relaxed: boolean;
  /** More passages may qualify than `MAX_CANDIDATES` let through. */
  capped: boolean;
}

export async function rank(
  context: SearchContext,
  scope: Scope,
  text: string,
  wanted: number,
  rerankDepth = RERANK_DEPTH,
): Promise<Ranking> {
  const tokenizer = context.view.snapshot.tokenizerOf(scope.shards);
  const query = parseQuery(text, scope.projects, tokenizer);
  const found = await readPostings(context, scope, query.terms);
  const priors = new FilePriors(query);
  const size = Math.min(wanted + rerankDepth, MAX_CANDIDATES);
  const strict = { query, priors, size: MAX_CANDIDATES, strict: true };
  const withWords = query.phrases.length > 0 ? (await retrieve(context, found, strict)).best() : [];
  const quoting = await withPhrases(context, withWords, query.phrases, size);
  const pool = quoting.length > 0 ? undefined : await retrieve(context, found, { query, priors, size, strict: false });
  const candidates = pool?.best() ?? quoting;
  const bestByProject = [...(pool?.bestByProject.values() ?? [])]
    .sort(byScore)
    .filter(({ project }, place) => place < PROJECTS_RERANKED || query.projects.includes(project));
  const bestByName = pool?.bestByName ? [pool.bestByName] : [];
  const shortlist = [...new Set([...candidates.slice(0, rerankDepth), ...bestByProject, ...bestByName])];

  const [inCode, inDocs] = found.terms;
  const finders = { code: new TermFinder(inCode, tokenizer), docs: new TermFinder(inDocs, tokenizer) };
  const reranking = { query, finders, priors, docsLength: found.passageLength[KINDS.indexOf('docs')] };
  const bestFor = async (isWanted: (term: Term) => boolean): Promise<Candidate | undefined> => {
    const retrieval = { query, priors, size: 1, strict: false };
    const best = (await retrieve(context, restrictedTo(found, isWanted), retrieval)).best();
    return (
      shortlist.find(({ file, passage }) => file === best[0]?.file && passage === best[0].passage) ??
      rerank(context, best, reranking)[0]
    );
  };
  const scored = rerank(context, shortlist, reranking);
  const reranked = promoteNamedProjects(promoteCode(promoteNamedFile(scored, query)), query);
  const leading = pool ? await promoteLanguages(reranked, reranking, bestFor) : reranked;
  const placeOf = ({ file, passage }: Candidate): string => `${file} ${passage}`;
  const taken = new Set(leading.map(placeOf));
  return {
    candidates: [...leading, ...candidates.filter((candidate) => !taken.has(placeOf(candidate)))],
    query,
    postings: found,
    finders,
    relaxed: query.phrases.length > 0 && quoting.length === 0,
    capped:
      (pool ? [withWords, candidates] : [withWords]).some(({ length }) => length === MAX_CANDIDATES) &&
      quoting.length < wanted,
  };
}

/** The best of these passages that have every quoted phrase. Postings have no positions, so their text is read. */
async function withPhrases(
  context: SearchContext,
  candidates: readonly Candidate[],
  phrases: readonly RegExp[],
  most: number,
): Promise<Candidate[]> {
  const kept: Candidate[] = [];
  for (const candidate of candidates) {
    if (kept.length === most || (context.pacer.due && !(await context.pacer.proceed()))) break;
    const text = comparable(candidate.shard.passageText(candidate.passage));
    if (phrases.every((phrase) => phrase.test(text))) kept.push(candidate);
  }
  return kept;
}
