/** Signals from where, and how, a passage has the query's words. */

import type { TermMatch } from '../query/term-finder.ts';
import type { PassageMatches } from './passage-matches.ts';

/** A term this far in counts half. */
const HALFWAY_CHARS = { english: 200, japanese: 80 };
/** Room for a stop word between two terms. */
const ADJACENT_GAP = 12;
const NEAR_CHARS = 30;

/** The share of the query in the passage, each term counting less the later it first comes. */
export function earliness({ matches, finder, query }: PassageMatches): number {
  const halfway = query.isJapanese ? HALFWAY_CHARS.japanese : HALFWAY_CHARS.english;
  const seen = new Set<number>();
  let sum = 0;
  for (const { term, start } of matches) {
    if (!seen.has(term)) sum += finder.terms[term].share / (1 + start / halfway);
    seen.add(term);
  }
  return sum;
}

/** The share of the query in it or in the headings above it. Squared, so that having all counts for much more than most. */
export function coverage({ matches, around, finder }: PassageMatches): number {
  const inHeadings = finder.find(around.map(({ name }) => name).join('\n')).matches;
  return Math.min(1, finder.shareOf([...matches, ...inHeadings])) ** 2;
}

/** The share of the query that it has in the query's own form: `reserved`, not `reservation`. */
export function exactForms({ text, matches, finder }: PassageMatches): number {
  const isExact = ({ term, start, end }: TermMatch): boolean => {
    const word = finder.terms[term].text;
    return end - start === word.length && text.slice(start, end).toLowerCase() === word.toLowerCase();
  };
  return finder.shareOf(matches.filter(isExact));
}

/** Calls back for each two matches that do not overlap and have at most `gap` characters between them. */
function eachPair(
  matches: readonly TermMatch[],
  gap: number,
  visit: (first: TermMatch, second: TermMatch) => void,
): void {
  for (let at = 1; at < matches.length; at++) {
    const second = matches[at];
    for (let back = at - 1; back >= 0 && second.start - matches[back].end <= gap; back--) {
      if (second.start >= matches[back].end) visit(matches[back], second);
    }
  }
}

/** The share of the query whose terms are side by side, as they are in the query. */
export function adjacency({ matches, finder }: PassageMatches): number {
  const paired: TermMatch[] = [];
  eachPair(matches, ADJACENT_GAP, (first, second) => {
    const gapInQuery = finder.terms[second.term].start - finder.terms[first.term].end;
    if (gapInQuery >= 0 && gapInQuery <= ADJACENT_GAP) paired.push(first, second);
  });
  return finder.shareOf(paired);
}

/** How much of the query comes together in pairs, in any order, and how often. */
export function proximity({ matches, finder: { terms } }: PassageMatches): number {
  const counts = new Map<number, number>();
  eachPair(matches, NEAR_CHARS, ({ term: first }, { term: second }) => {
    if (terms[first].start === terms[second].start) return;
    const pair = Math.min(first, second) * terms.length + Math.max(first, second);
    counts.set(pair, (counts.get(pair) ?? 0) + 1);
  });
  let sum = 0;
  for (const [pair, count] of counts) {
    sum += (terms[Math.floor(pair / terms.length)].share * terms[pair % terms.length].share * count) / (count + 1);
  }
  return Math.sqrt(2 * sum);
}
