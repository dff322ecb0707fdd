import { foldWord } from '../../text/characters.ts';
import { TokenKind } from '../../text/tokenizer.ts';
import type { Candidate } from './candidates.ts';
import type { Question } from './question.ts';
import type { Sighting, TermFinder } from './term-finder.ts';

/** About a sentence. */
const NEAR_CHARS = { english: 140, japanese: 50 };
const NEIGHBOUR_GAP = 12;
/** A passage of one enormous line is judged by its start. */
const MOST_CHARS = 8000;

/** Adds the signals that need a passage's text or its path, which only the leading candidates get. */
export function addTextSignals(candidate: Candidate, path: string, question: Question, finder: TermFinder): void {
  const { text, sightings } = finder.find(candidate.shard.passageText(candidate.passage).slice(0, MOST_CHARS));
  const { signals } = candidate;
  signals.nearness = finder.densest(sightings, question.isJapanese ? NEAR_CHARS.japanese : NEAR_CHARS.english).share;
  signals.neighbours = neighbours(sightings, finder);
  signals.nameCoverage = nameCoverage(path, finder);
  if (candidate.kind === 'docs') {
    candidate.priors.linkList = linkShare(text);
    signals.titleCoverage = titleCoverage(text, sightings);
  }
  const names = finder.terms.filter(({ nameness }) => nameness === 1);
  signals.exactName = names.filter((term) => text.includes(term.text)).length / Math.max(names.length, 1);
}

/** The share of the query whose terms stand side by side, as they do in the query. */
function neighbours(sightings: readonly Sighting[], { terms }: TermFinder): number {
  const paired = new Set<number>();
  for (let at = 1; at < sightings.length; at++) {
    const second = sightings[at];
    for (let back = at - 1; back >= 0 && back >= at - 4; back--) {
      const first = sightings[back];
      const [gap, gapInQuery] = [second.start - first.end, terms[second.term].start - terms[first.term].end];
      if (gap >= 0 && gap <= NEIGHBOUR_GAP && gapInQuery >= 0 && gapInQuery <= NEIGHBOUR_GAP)
        paired.add(first.term).add(second.term);
    }
  }
  return [...paired].reduce((sum, term) => sum + terms[term].share, 0);
}

/** The share of a file's name that the query's words, or their beginnings, spell: `routergroup`, `config`. */
function nameCoverage(path: string, { terms }: TermFinder): number {
  const steps = path.replace(/(?<=[^/])\.[^/]*$/, '').split('/');
  const leaf = /^(index|mod|main|__init__|readme)$/i.test(steps[steps.length - 1]) ? steps.at(-2) : steps.at(-1);
  const name = foldWord((leaf ?? '').replace(/[-. ]/g, ''));
  const covered = new Uint8Array(name.length);
  for (const { text, kind } of terms) {
    if (kind > TokenKind.identifier) continue;
    const word = foldWord(text);
    for (let length = word.length; length >= Math.min(4, Math.max(word.length, 3)); length--) {
      const at = name.indexOf(word.slice(0, length));
      if (at < 0) continue;
      covered.fill(1, at, at + length);
      break;
    }
  }
  return (covered.reduce((sum, bit) => sum + bit, 0) / Math.max(name.length, 1)) ** 2;
}

/** The share of the first line's letters that the query's terms cover. */
function titleCoverage(text: string, sightings: readonly Sighting[]): number {
  const { index, 0: line } = /^(?!\.\. _|<a |\[\[).*\p{L}.*/mu.exec(text) ?? { index: 0, 0: '' };
  const covered = new Uint8Array(line.length);
  for (const { start, end } of sightings) if (start >= index) covered.fill(1, start - index, end - index);
  const letters = [...line.replace(/\{#.*|\(.*/, '').matchAll(/[\p{L}\p{N}]/gu)];
  return letters.filter((letter) => covered[letter.index]).length / Math.max(letters.length, 1);
}

/** A table of contents has every word of a page and none of its answers. */
function linkShare(text: string): number {
  const links = text.match(/^\s*([-*+]|\d+\.) +\[.*\]\(.*\)\s*$/gm)?.length ?? 0;
  return links < 3 ? 0 : links / (text.match(/^.*\S/gm)?.length ?? 1);
}
