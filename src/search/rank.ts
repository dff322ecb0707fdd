import { MAX_CANDIDATES } from '../limits.ts';
import type { SearchContext } from './context.ts';
import { readPassage } from './passage.ts';
import { comparable, parseQuery, type Query } from './query/parse.ts';
import { TermFinder } from './query/term-finder.ts';
import { addTextSignals } from './rerank/text-signals.ts';
import { byScore, type Candidate, repeatFactor, repeatInFile } from './retrieve/candidate.ts';
import { type QueryPostings, readPostings } from './retrieve/postings.ts';
import { FilePriors, productOf } from './retrieve/priors.ts';
import { retrieve } from './retrieve/retrieve.ts';
import type { Kind, Scope } from './scope.ts';
import { PRIORS, SIGNAL_WEIGHTS, type Signal } from './weights.ts';

/** This many candidates are re-ranked with their text. It does not depend on the page, so pages never overlap. */
const RERANK_DEPTH = 30;
/** And the best passages of this many projects. */
const PROJECTS_RERANKED = 8;

export interface Ranking {
  /** Best first: at least the number wanted, if there are that many. */
  candidates: Candidate[];
  query: Query;
  postings: QueryPostings;
  finders: Record<Kind, TermFinder>;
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
  const { tokenizer } = context.view.snapshot;
  const query = parseQuery(text, scope.projects, tokenizer);
  const found = await readPostings(context, scope, query.terms);
  const priors = new FilePriors(query);
  const size = Math.min(wanted + rerankDepth, MAX_CANDIDATES);
  const strict = { query, priors, size: MAX_CANDIDATES, strict: true };
  const withWords = query.phrases.length > 0 ? (await retrieve(context, found, strict)).best() : [];
  const quoting = await withPhrases(context, withWords, query.phrases, size);
  const pool = quoting.length > 0 ? undefined : await retrieve(context, found, { query, priors, size, strict: false });
  const candidates = pool?.best() ?? quoting;
  const bestByProject = [...(pool?.bestByProject.values() ?? [])].sort(byScore).slice(0, PROJECTS_RERANKED);
  const shortlist = new Set([...candidates.slice(0, rerankDepth), ...bestByProject]);

  const finders = { code: new TermFinder(found.terms[0], tokenizer), docs: new TermFinder(found.terms[1], tokenizer) };
  for (const candidate of shortlist) {
    const content = readPassage(context.files, candidate);
    candidate.priors = priors.powersOf(candidate);
    addTextSignals(candidate, {
      ...content,
      path: context.view.snapshot.pathOf(candidate.file),
      query,
      finder: finders[candidate.kind],
    });
    candidate.score = scoreOf(candidate);
  }
  const ordered = [...shortlist];
  discountRepeats(
    ordered,
    ({ file }) => file,
    ({ kind }) => repeatInFile(kind),
  );
  discountRepeats(
    ordered,
    ({ project }) => project,
    ({ project }) => (query.projects.includes(project) ? 1 : PRIORS.repeatInProject),
  );
  return {
    candidates: [...ordered.sort(byScore), ...candidates.filter((candidate) => !shortlist.has(candidate))],
    query,
    postings: found,
    finders,
    relaxed: query.phrases.length > 0 && quoting.length === 0,
    capped:
      (pool ? [withWords, candidates] : [withWords]).some(({ length }) => length === MAX_CANDIDATES) &&
      quoting.length < wanted,
  };
}

/** The best of these passages that have every quoted phrase. The postings know its words, and only the text their order. */
async function withPhrases(
  context: SearchContext,
  candidates: readonly Candidate[],
  phrases: readonly string[],
  most: number,
): Promise<Candidate[]> {
  const kept: Candidate[] = [];
  for (const candidate of candidates) {
    if (kept.length === most || (context.pacer.due && !(await context.pacer.proceed()))) break;
    const text = comparable(candidate.shard.passageText(candidate.passage));
    if (phrases.every((phrase) => text.includes(phrase))) kept.push(candidate);
  }
  return kept;
}

function scoreOf({ signals, priors, kind }: Candidate): number {
  const sum = Object.entries(signals).reduce(
    (sum, [name, value]) => sum + SIGNAL_WEIGHTS[name as Signal][kind] * value,
    0,
  );
  return sum * productOf(priors);
}

/** Each further hit from one group has to be that much better. */
function discountRepeats(
  shortlist: Candidate[],
  groupOf: (candidate: Candidate) => unknown,
  priorOf: (candidate: Candidate) => number,
): void {
  const seen = new Map<unknown, number>();
  for (const candidate of shortlist.sort(byScore)) {
    const repeats = seen.get(groupOf(candidate)) ?? 0;
    seen.set(groupOf(candidate), repeats + 1);
    candidate.score *= repeatFactor(priorOf(candidate), repeats);
  }
}
