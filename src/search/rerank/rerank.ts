/** The second round of ranking, which reads the text of the best candidates. */
import { sectionsAround } from '../../text/section.ts';
import type { SearchContext } from '../context.ts';
import type { Query } from '../query/parse.ts';
import type { TermFinder } from '../query/terms.ts';
import { byScore, type Candidate, MOST_REPEATS, readPassage, repeatPriorOf } from '../retrieve/candidate.ts';
import { type FilePriors, isFileList, productOf } from '../retrieve/priors.ts';
import type { ContentKind } from '../scope.ts';
import { PRIORS, type Prior, SIGNAL_WEIGHTS, type Signal } from '../weights.ts';
import {
  adjacency,
  coverage,
  declaresOnly,
  earliness,
  exactDefinition,
  exactForms,
  isContinuation,
  isNameList,
  linkShare,
  linkShareInPage,
  nameCoverage,
  type PassageMatches,
  proximity,
  shortfall,
  titleMatch,
} from './text-signals.ts';

/** A passage of one enormous line is judged by its start. */
const MOST_CHARS = 6000;

/** The signals that need a passage's text, its titles or its path. A new one is a row here and a row of weights. */
const TEXT_SIGNALS: [Signal, (passage: PassageMatches) => number][] = [
  ['nameCoverage', nameCoverage],
  ['titleMatch', titleMatch],
  ['exactDefinition', exactDefinition],
  ['exactForms', exactForms],
  ['adjacency', adjacency],
  ['proximity', proximity],
  ['earliness', earliness],
  ['coverage', coverage],
];

export interface Reranking {
  query: Query;
  finders: Record<ContentKind, TermFinder>;
  priors: FilePriors;
  /** The mean length of a docs passage, in tokens. */
  docsLength: number;
}

/** Scores the candidates anew, and returns them best first. */
export function rerank(context: SearchContext, candidates: readonly Candidate[], reranking: Reranking): Candidate[] {
  for (const candidate of candidates) {
    addTextSignals(context, candidate, reranking);
    candidate.score = signalScores(candidate).reduce((sum, [, score]) => sum + score, 0) * productOf(candidate.priors);
  }
  const ordered = [...candidates];
  discountRepeats(ordered, 'file', ({ kind }) => repeatPriorOf(kind));
  // If all are from one project, this discount would not change their order.
  if (ordered.some(({ project }) => project !== ordered[0].project)) {
    const named = reranking.query.projects;
    discountRepeats(ordered, 'project', ({ project }) => (named.includes(project) ? undefined : 'repeatInProject'));
  }
  return ordered.sort(byScore);
}

/** Each signal times its weight. */
function signalScores({ signals, kind }: Candidate): [Signal, number][] {
  return (Object.entries(signals) as [Signal, number][]).map(([name, value]) => [
    name,
    SIGNAL_WEIGHTS[name][kind] * value,
  ]);
}

function addTextSignals({ files, view }: SearchContext, candidate: Candidate, reranking: Reranking): void {
  const { signals, kind, shard } = candidate;
  const { query, finders, docsLength } = reranking;
  const content = readPassage(files, candidate);
  const path = view.snapshot.pathOf(candidate.file);
  const body = content.text.slice(0, MOST_CHARS);
  // A document's name may be the only title that it has.
  const title = kind === 'docs' && content.first === 1 ? `${/([^/]+?)(\.[^./]*)?$/.exec(path)?.[1]}\n` : '';
  const { text, matches } = finders[kind].find(title + body);
  const around = sectionsAround(content.outline, content.first).filter(({ line }) => line < content.first);
  const passage = { text, matches, named: content.named, around, path, query, finder: finders[kind] };
  for (const [signal, measure] of TEXT_SIGNALS)
    if (SIGNAL_WEIGHTS[signal][kind] > 0) signals[signal] = measure(passage);
  if (query.intent === 'name') signals.namedTitle = signals.titleMatch;
  if (signals.definition && declaresOnly(content, finders[kind]))
    Object.assign(signals, { definition: 0, exactDefinition: 0, titleMatch: 0 });
  candidate.terms = new Set(matches.map(({ term }) => term));

  const priors = reranking.priors.computePowers(candidate);
  priors.depth = Math.log2(path.split('/').length - 1);
  if (kind === 'docs') {
    priors.continuation = Number(isContinuation(content));
    priors.fileList = Number(isFileList(candidate.project, shard, candidate.slot, candidate.passage));
    const { page } = files.details(candidate.file);
    priors.contents = page ? linkShareInPage(page, content) : linkShare(body);
    priors.stub = shortfall(shard.column('passageLengths')[candidate.passage], docsLength);
    if (isNameList(body) && !reranking.priors.isAskedFor('nameList')) priors.nameList = 1;
  }
  candidate.priors = priors;
}

/** Lowers a candidate's score once for each better one from the same file, or project. */
function discountRepeats(
  candidates: Candidate[],
  group: 'file' | 'project',
  priorOf: (candidate: Candidate) => Prior | undefined,
): void {
  const seen = new Map<unknown, number>();
  for (const candidate of candidates.sort(byScore)) {
    const [prior, repeats] = [priorOf(candidate), seen.get(candidate[group]) ?? 0];
    if (!prior) continue;
    seen.set(candidate[group], Math.min(repeats + 1, MOST_REPEATS));
    candidate.priors[prior] = repeats;
    candidate.score *= PRIORS[prior] ** repeats;
  }
}

/** How a score was made: the sum of `signals`, times all of `priors`. Whatever had no effect is left out. */
export interface Explanation {
  score: number;
  /** Each times its weight, the largest first. */
  signals: Record<string, number>;
  priors: Record<string, number>;
  /** Why it stands higher than its score would put it. */
  promoted?: Candidate['promoted'];
}

export function explain(candidate: Candidate): Explanation {
  const { score, promoted } = candidate;
  const signals = signalScores(candidate).filter(([, part]) => part > 0);
  const priors = Object.entries(candidate.priors).map(([name, power]): [string, number] => [
    name,
    PRIORS[name as Prior] ** power,
  ]);
  // Retrieval keeps only the product of its priors.
  const sum = signals.reduce((sum, [, part]) => sum + part, 0);
  if (!candidate.terms && sum > 0) priors.push(['notReranked', score / sum]);
  return {
    score,
    signals: Object.fromEntries(signals.sort((a, b) => b[1] - a[1])),
    priors: Object.fromEntries(priors.filter(([, factor]) => factor !== 1)),
    promoted,
  };
}
