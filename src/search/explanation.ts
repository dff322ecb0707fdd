import { signalScores } from './rerank/rerank.ts';
import type { Candidate } from './retrieve/candidate.ts';
import { PRIORS, type Prior } from './weights.ts';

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
