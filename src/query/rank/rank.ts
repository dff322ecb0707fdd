import type { Project } from '../../store/snapshot.ts';
import type { Call } from '../call.ts';
import type { Scope } from '../scope.ts';
import { byScore, type Candidate, MOST_REPEATS, REPEAT_PRIOR, selectCandidates } from './candidates.ts';
import { findOccurrences } from './occurrences.ts';
import { factorOf } from './priors.ts';
import { analyse, comparable, type Question } from './question.ts';
import { TermFinder } from './term-finder.ts';
import { addTextSignals } from './text-signals.ts';
import { PRIORS, SIGNAL_WEIGHTS, type Signal, TERM_WEIGHTS } from './weights.ts';

/** This many are scored again with their text. It does not depend on the page, so pages never overlap. */
const LEADERS = 30;
const MOST_CHAMPIONS = 8;

export interface Ranking {
  /** Best first: at least the number wanted, if there are that many. */
  candidates: Candidate[];
  question: Question;
  finder: TermFinder;
  /** No passage has the quoted words, so they were taken as ordinary ones. */
  relaxed: boolean;
}

export async function rank(
  call: Call,
  scope: Scope,
  query: string,
  wanted: number,
  leaderCount = LEADERS,
): Promise<Ranking> {
  const question = analyse(query);
  const namedProjects = scope.projects.length > 1 ? takeProjectNames(question, scope.projects) : [];
  const found = await findOccurrences(call, scope, question.terms);
  const size = wanted + leaderCount;
  const select = (strict: boolean): Promise<Candidate[]> =>
    selectCandidates(call, found, { question, namedProjects, strict, size: strict ? Number.POSITIVE_INFINITY : size });
  const quoting =
    question.phrases.length > 0 ? await withPhrases(call, await select(true), question.phrases, size) : [];
  const relaxed = question.phrases.length > 0 && quoting.length === 0 && !call.pacer.timedOut;
  const candidates = quoting.length > 0 ? quoting : await select(false);

  const champions = [...new Map(candidates.toReversed().map((candidate) => [candidate.project, candidate])).values()];
  const leaders = new Set([
    ...candidates.slice(0, leaderCount),
    ...(quoting.length > 0 ? [] : champions.sort(byScore).slice(0, MOST_CHAMPIONS)),
  ]);
  const finder = new TermFinder(found.terms);
  for (const leader of leaders) addTextSignals(leader, call.view.snapshot.pathOf(leader.file), question, finder);
  const followers = candidates.slice(0, size).filter((candidate) => !leaders.has(candidate));
  return { candidates: [...order([...leaders], namedProjects), ...followers], question, finder, relaxed };
}

/** A project's name says where to look, and little about what to find there. */
function takeProjectNames(question: Question, projects: readonly Project[]): Project[] {
  const text = question.text.toLowerCase();
  return projects.filter((project) => {
    const name = project.name.normalize('NFKC').toLowerCase();
    for (let start = text.indexOf(name); start >= 0; start = text.indexOf(name, start + 1)) {
      const end = start + name.length;
      if (
        /\w\w/.test(text.slice(Math.max(start - 1, 0), start) + name[0]) ||
        /\w\w/.test(name.slice(-1) + text.charAt(end))
      )
        continue;
      for (const term of question.terms)
        if (term.start >= start && term.end <= end) term.weight *= TERM_WEIGHTS.projectName;
      return true;
    }
    return false;
  });
}

async function withPhrases(
  { pacer }: Call,
  candidates: readonly Candidate[],
  phrases: readonly string[],
  most: number,
): Promise<Candidate[]> {
  const kept: Candidate[] = [];
  for (const candidate of candidates) {
    if (kept.length === most || (pacer.due && !(await pacer.proceed()))) break;
    const text = comparable(candidate.shard.passageText(candidate.passage));
    if (phrases.every((phrase) => text.includes(phrase))) kept.push(candidate);
  }
  return kept;
}

/** The final order. Each further hit from a file, or from a project, has to be that much better. */
function order(leaders: Candidate[], namedProjects: readonly Project[]): Candidate[] {
  for (const leader of leaders) {
    let sum = 0;
    for (const [name, value] of Object.entries(leader.signals))
      sum += SIGNAL_WEIGHTS[name as Signal][leader.kind] * value;
    leader.score = sum * factorOf(leader.priors);
  }
  discountRepeats(
    leaders,
    ({ file }) => file,
    ({ kind }) => PRIORS[REPEAT_PRIOR[kind]],
  );
  discountRepeats(
    leaders,
    ({ project }) => project,
    ({ project }) => (namedProjects.includes(project) ? 1 : PRIORS.repeatInProject),
  );
  return leaders.sort(byScore);
}

function discountRepeats(
  leaders: Candidate[],
  groupOf: (leader: Candidate) => unknown,
  factorOf: (leader: Candidate) => number,
): void {
  const seen = new Map<unknown, number>();
  for (const leader of leaders.sort(byScore)) {
    const repeats = seen.get(groupOf(leader)) ?? 0;
    seen.set(groupOf(leader), repeats + 1);
    leader.score *= factorOf(leader) ** Math.min(repeats, MOST_REPEATS);
  }
}
