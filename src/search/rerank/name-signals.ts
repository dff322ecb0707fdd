/** Signals from what a passage and its file are called. */
import { foldWord } from '../../analysis/characters.ts';
import { TokenKind } from '../../analysis/tokenizer.ts';
import { definedName } from '../../text/section.ts';
import type { TermMatch } from '../query/term-finder.ts';
import type { PassageMatches } from './passage-matches.ts';

/** A file with such a name is known by its folder's. */
const GENERIC_NAME = /^(index|mod|main|__init__|readme)$/i;
const SHORTEST_PREFIX = 4;

/** For the best title: the share of the query in it, times the share of it that is in the query. */
export function titleMatch({ named, finder }: PassageMatches): number {
  const scores = named.map(({ name }) => {
    const { text, matches } = finder.find(name.replace(/(?<=\w)\(.*/, ''));
    return matches.length > 0 ? finder.shareOf(matches) * coveredShare(text, matches) : 0;
  });
  return Math.max(0, ...scores);
}

/** Whether it defines a name just as the query spells it: `Router`, not `router`. */
export function exactDefinition({ named, finder }: PassageMatches): number {
  const names = new Set(named.map(definedName));
  return Math.max(0, ...finder.terms.map(({ text, symbolWeight }) => (names.has(text) ? symbolWeight : 0)));
}

/** The share of a file's name that the query's words, or prefixes of them, spell: `routergroup`, `config`. */
export function nameCoverage({ path, finder }: PassageMatches): number {
  const steps = path.replace(/(?<=[^/])\.[^/]*$/, '').split('/');
  const { text, matches } = finder.find(steps.at(GENERIC_NAME.test(steps[steps.length - 1]) ? -2 : -1) ?? '');
  const name = text.toLowerCase();
  const spans: Omit<TermMatch, 'term'>[] = matches;
  for (const term of finder.terms) {
    if (term.kind > TokenKind.identifier || term.isSynonym) continue;
    const word = foldWord(term.text);
    for (let length = word.length; length >= (word.length === 3 ? 3 : SHORTEST_PREFIX); length--) {
      const start = name.indexOf(word.slice(0, length));
      if (start < 0) continue;
      spans.push({ start, end: start + length });
      break;
    }
  }
  return coveredShare(text, spans) ** 2;
}

/** Punctuation does not count. */
function coveredShare(name: string, spans: readonly Omit<TermMatch, 'term'>[]): number {
  const covered = new Uint8Array(name.length);
  for (const { start, end } of spans) covered.fill(1, start, end);
  const letters = name.replace(/[\s!-/:-@[-`]/g, '').length || 1;
  return Math.min(1, covered.reduce((sum, bit) => sum + bit, 0) / letters);
}
