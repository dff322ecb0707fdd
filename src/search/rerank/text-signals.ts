import type { Candidate } from '../retrieve/candidate.ts';
import { SIGNAL_WEIGHTS, type Signal } from '../weights.ts';
import { exactDefinition, nameCoverage, namedTitle, titleMatch } from './name-signals.ts';
import type { PassageMatches } from './passage-matches.ts';
import { closeness, earliness, neighbours, prose, verbatim } from './wording-signals.ts';

/** A passage of one enormous line is judged by its start. */
const MOST_CHARS = 6000;

/** The signals that need a passage's text, its titles or its path. A new one is a row here and a row of weights. */
const TEXT_SIGNALS = {
  nameCoverage,
  titleMatch,
  namedTitle,
  exactDefinition,
  verbatim,
  neighbours,
  closeness,
  earliness,
  prose,
} satisfies Partial<Record<Signal, (passage: PassageMatches) => number>>;

/** Re-ranking, which only the leading candidates get. */
export function addTextSignals({ signals, priors, kind }: Candidate, given: Omit<PassageMatches, 'matches'>): void {
  const passage = { ...given, ...given.finder.find(given.text.slice(0, MOST_CHARS)) };
  for (const signal of Object.keys(TEXT_SIGNALS) as (keyof typeof TEXT_SIGNALS)[]) {
    if (SIGNAL_WEIGHTS[signal][kind] > 0) signals[signal] = TEXT_SIGNALS[signal](passage);
  }
  const { path, first, named, outline } = passage;
  priors.depth = Math.log2(path.split('/').length - 1);
  if (kind !== 'docs') return;
  priors.continuation = Number(named.length === 0 && outline.some(({ line, last }) => line < first && first <= last));
}
