import type { Call } from '../tools/call.ts';
import { analyse, comparable, type Question } from './query/parse.ts';
import { TermFinder } from './query/term-finder.ts';
import { PassageReader } from './rerank/passage-reader.ts';
import { addTextSignals } from './rerank/text-signals.ts';
import { byScore, type Candidate, repeatFactor, repeatInFile } from './retrieve/candidate.ts';
import { findOccurrences } from './retrieve/postings.ts';
import { FilePriors, productOf } from './retrieve/priors.ts';
import { select } from './retrieve/retrieve.ts';
import type { Kind, Scope } from './scope.ts';
import { PRIORS, SIGNAL_WEIGHTS, type Signal } from './weights.ts';

/** This many are scored again with their text. It does not depend on the page, so pages never overlap. */
const LEADERS = 30;
/** And the best passages of this many projects. */
const CHAMPIONS = 8;
/** Bounds the memory of a deep page, or of a phrase of common words. */
export const MOST_CANDIDATES = 20_000;

export interface Ranking {
  /** Best first: at least the number wanted, if there are that many. */
  candidates: Candidate[];
  question: Question;
  finders: Record<Kind, TermFinder>;
  reader: PassageReader;
  /** No passage has the quoted words, so they were taken as ordinary ones. */
  relaxed: boolean;
  /** More passages may qualify than `MOST_CANDIDATES` let through. */
  capped: boolean;
}

export async function rank(
  call: Call,
  scope: Scope,
  query: string,
  wanted: number,
  leaderCount = LEADERS,
): Promise<Ranking> {
  const question = analyse(query, scope.projects);
  const found = await findOccurrences(call, scope, question.terms);
  const priors = new FilePriors(question);
  const size = Math.min(wanted + leaderCount, MOST_CANDIDATES);
  const strict = { question, priors, size: MOST_CANDIDATES, strict: true };
  const withWords = question.phrases.length > 0 ? (await select(call, found, strict)).best() : [];
  const quoting = await withPhrases(call, withWords, question.phrases, size);
  const pool = quoting.length > 0 ? undefined : await select(call, found, { question, priors, size, strict: false });
  const candidates = pool?.best() ?? quoting;
  const champions = [...(pool?.champions.values() ?? [])].sort(byScore).slice(0, CHAMPIONS);
  const leaders = new Set([...candidates.slice(0, leaderCount), ...champions]);

  const finders = { code: new TermFinder(found.terms[0]), docs: new TermFinder(found.terms[1]) };
  const reader = new PassageReader();
  for (const leader of leaders) {
    const content = reader.read(leader);
    leader.priors = priors.powersOf(leader);
    addTextSignals(leader, {
      ...content,
      path: call.view.snapshot.pathOf(leader.file),
      question,
      finder: finders[leader.kind],
    });
    leader.score = scoreOf(leader);
  }
  const ordered = [...leaders];
  discountRepeats(
    ordered,
    ({ file }) => file,
    ({ kind }) => repeatInFile(kind),
  );
  discountRepeats(
    ordered,
    ({ project }) => project,
    ({ project }) => (question.projects.includes(project) ? 1 : PRIORS.repeatInProject),
  );
  return {
    candidates: [...ordered.sort(byScore), ...candidates.filter((candidate) => !leaders.has(candidate))],
    question,
    finders,
    reader,
    relaxed: question.phrases.length > 0 && quoting.length === 0,
    capped:
      (pool ? [withWords, candidates] : [withWords]).some(({ length }) => length === MOST_CANDIDATES) &&
      quoting.length < wanted,
  };
}

/** The best of these passages that have every quoted phrase. The postings know its words, and only the text their order. */
async function withPhrases(
  call: Call,
  candidates: readonly Candidate[],
  phrases: readonly string[],
  most: number,
): Promise<Candidate[]> {
  const kept: Candidate[] = [];
  for (const candidate of candidates) {
    if (kept.length === most || (call.pacer.due && !(await call.pacer.proceed()))) break;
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
  leaders: Candidate[],
  groupOf: (leader: Candidate) => unknown,
  priorOf: (leader: Candidate) => number,
): void {
  const seen = new Map<unknown, number>();
  for (const leader of leaders.sort(byScore)) {
    const repeats = seen.get(groupOf(leader)) ?? 0;
    seen.set(groupOf(leader), repeats + 1);
    leader.score *= repeatFactor(priorOf(leader), repeats);
  }
}
