/** Finds the parts of a line that a query matches, by the rules of the search itself, so that a page can mark them. */

import type { Tokenizer } from '../analysis/tokenizer.ts';
import { escapeRegExp } from '../text/escapes.ts';
import { RegexMatcher } from './grep/regex-matcher.ts';
import { parseQuery } from './query/parse.ts';
import { TermFinder } from './query/terms.ts';
import { parseName } from './usages/name-pattern.ts';

export type MarkedSyntax = 'ranked' | 'usages' | 'exact' | 'regex';
type Mark = [start: number, end: number];
/** The marks are in order, and do not touch. */
export type Marker = (line: string) => Mark[];

/** What NFKC joins into one: a character with its accents, or a half-width kana with its voicing mark. */
const CHARACTER = /.[\p{M}\uFF9E\uFF9F]*/gsu;

export function markerFor(syntax: MarkedSyntax, query: string, tokenizer: Tokenizer): Marker {
  const find = finderFor(syntax, query, tokenizer);
  return (line) => joined(find(line));
}

function finderFor(syntax: MarkedSyntax, query: string, tokenizer: Tokenizer): Marker {
  switch (syntax) {
    case 'exact':
      return patternMarker(new RegExp(escapeRegExp(query), 'g'));
    case 'regex': {
      const matcher = new RegexMatcher(query);
      return (line) => matcher.rangesIn(line);
    }
    case 'usages':
      return usageMarker(query);
    case 'ranked': {
      const terms = parseQuery(query, [], tokenizer).terms.map((term) => ({ ...term, share: 0, fileShare: 0 }));
      const finder = new TermFinder(terms, tokenizer);
      return (line) => {
        const { text, matches } = finder.find(line);
        const marks = matches.map(({ start, end }): Mark => [start, end]);
        return text === line ? marks : beforeNormalizing(line, marks);
      };
    }
  }
}

function patternMarker(pattern: RegExp): Marker {
  return (line) => [...line.matchAll(pattern)].map(({ index, 0: text }) => [index, index + text.length]);
}

/** A line that lacks the name itself has an accessor of it, or some of a route's segments. */
function usageMarker(query: string): Marker {
  const { pattern, spelling } = parseName(query);
  const whole = patternMarker(new RegExp(pattern, `${pattern.flags}g`));
  const pieces = query.includes('/')
    ? query.split(/[\s/]+/).filter((segment) => /^[\w.-]+$/.test(segment))
    : [spelling, spelling.replace(/^(get|set|is)(?=[A-Z_])|_/g, '')];
  const partial = patternMarker(new RegExp(pieces.map(escapeRegExp).join('|'), 'gi'));
  return (line) => {
    const marks = whole(line);
    return marks.length > 0 ? marks : partial(line);
  };
}

/** Moves marks from a line's NFKC form onto the line. */
function beforeNormalizing(line: string, marks: readonly Mark[]): Mark[] {
  const sources = [...line.matchAll(CHARACTER)].flatMap(({ index, 0: text }) =>
    Array.from({ length: text.normalize('NFKC').length }, (): Mark => [index, index + text.length]),
  );
  return marks.flatMap(([start, end]): Mark[] => (sources[end - 1] ? [[sources[start][0], sources[end - 1][1]]] : []));
}

function joined(marks: readonly Mark[]): Mark[] {
  const all: Mark[] = [];
  for (const [start, end] of marks.toSorted((a, b) => a[0] - b[0])) {
    const last = all.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else if (start < end) all.push([start, end]);
  }
  return all;
}
