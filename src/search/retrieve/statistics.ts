import type { Term, WeightedTerm } from '../query/term.ts';
import { BM25 } from '../weights.ts';
import { KINDS } from './shard-layout.ts';

/** Counts of everything in scope, or of where one term occurs. Each is by kind. */
export class Tally {
  readonly files = [0, 0];
  readonly passages = [0, 0];
  readonly tokens = [0, 0];
  isFound = false;
}

/** Each is by kind: a word that fills the tests may be rare in the docs. */
export interface Statistics {
  terms: WeightedTerm[][];
  /** Means, in tokens. */
  passageLength: number[];
  fileLength: number[];
}

/** As if every term also occurred once in this many passages, so that a rare one does not seem bursty by chance. */
const SMOOTHING = 3;

const total = (counts: readonly number[]): number => counts[0] + counts[1];

export function statisticsOf(terms: readonly Term[], tallies: readonly Tally[], whole: Tally): Statistics {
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
