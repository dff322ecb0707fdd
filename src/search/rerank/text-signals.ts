/**
 * The signals and priors that need a passage's text: where it has the query's words, what it is called, and its form.
 */
import { foldWord } from '../../analysis/character-classes.ts';
import { TokenKind } from '../../analysis/tokenizer.ts';
import type { Page } from '../../text/page.ts';
import { definedName, type Section, sectionsAround } from '../../text/section.ts';
import type { Query } from '../query/parse.ts';
import type { TermFinder, TermMatch } from '../query/terms.ts';
import type { PassageContent } from '../retrieve/candidate.ts';

/** What re-ranking knows of a passage. */
export interface PassageMatches {
  /** In NFKC. */
  text: string;
  matches: TermMatch[];
  /** The sections whose names are in it. */
  named: Section[];
  /** The sections that began above it and go on in it. */
  around: Section[];
  path: string;
  query: Query;
  finder: TermFinder;
}

/** A term that first comes this many characters into a passage counts half. */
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

/** Parameters, and no body. */
const SIGNATURE = /^[^({;=]*\([^{;]*;?$/;

/** Whether the query's names stand in it only as methods with no body, as in an interface. They are defined elsewhere. */
export function declaresOnly({ text, first, named, outline }: PassageContent, { terms }: TermFinder): boolean {
  const names = new Set(terms.filter(({ symbolWeight }) => symbolWeight > 0).map((term) => foldWord(term.text)));
  const members = named.filter((section) => names.has(foldWord(definedName(section) ?? '')));
  const lines = text.split('\n');
  const isSignature = ({ name, line, last }: Section): boolean => {
    if (last - first >= lines.length || sectionsAround(outline, line, last).length < 2) return false;
    const source = lines
      .slice(line - first, last - first + 1)
      .join(' ')
      .trim();
    // A language whose blocks have no braces puts a keyword before the name.
    return SIGNATURE.test(source) && (source.endsWith(';') || source.startsWith(name));
  };
  return members.length > 0 && members.every(isSignature);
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

/** The share of a name's characters that the spans cover. Punctuation does not count. */
function coveredShare(name: string, spans: readonly Omit<TermMatch, 'term'>[]): number {
  const covered = new Uint8Array(name.length);
  for (const { start, end } of spans) covered.fill(1, start, end);
  const letters = name.replace(/[\s!-/:-@[-`]/g, '').length || 1;
  return Math.min(1, covered.reduce((sum, bit) => sum + bit, 0) / letters);
}

/** A link in Markdown, HTML, reStructuredText or AsciiDoc. */
const LINK =
  /\[[^[\]\n]*\]\([^()\s]*\)|<a\s[^<>]*href[^<>]*>[\s\S]{0,300}?<\/a>|:(doc|ref):`[^`]*`|\b(xref|link):[^\s[]+\[[^\]\n]*\]/g;
const INVISIBLE = /\]\([^()\s]*\)|<[^<>]*>|\s+/g;

const visibleLength = (text: string): number => text.replace(INVISIBLE, '').length;

/** The share of its visible text that is in links. */
export function linkShare(text: string): number {
  const links = text.match(LINK);
  return links ? Math.min(1, visibleLength(links.join('')) / (visibleLength(text) || 1)) : 0;
}

/** The same for a passage of an HTML page, whose text has lost its links. */
export function linkShareInPage({ linked }: Page, { text, first }: PassageContent): number {
  const lines = text.split('\n').slice(0, -1);
  const inLinks = lines.reduce((sum, _, at) => sum + linked[first - 1 + at], 0);
  const all = lines.reduce((sum, line) => sum + line.replace(/^\s*(?:[-#]+ )?/, '').length, 0);
  return Math.min(1, inLinks / (all || 1));
}

/** A line that is one compound name, perhaps with a bullet, a list of parameters and a type. */
const NAME_LINE = /^[\s*+`-]*(?=[\w$]*(\w(\.|::|#|_)\w|[a-z][A-Z]))[\w$.:#<>]+(\([^()]*\))?( -> \S+)?[`,;\s]*$/;
const MOST_NAME_CHARS = 200;
const NAME_LIST = { fewestLines: 10, leastShare: 0.8 };

/** Whether it lists the names of an API and says nothing of them. */
export function isNameList(text: string): boolean {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  if (lines.length < NAME_LIST.fewestLines) return false;
  const names = lines.filter((line) => line.length < MOST_NAME_CHARS && NAME_LINE.test(line));
  return names.length >= NAME_LIST.leastShare * lines.length;
}

/** Whether it is a later part of a section that was too long for one passage. */
export function isContinuation({ first, named, outline }: PassageContent): boolean {
  return named.length === 0 && outline.some(({ line, last }) => line < first && first <= last);
}

/** How many times a passage's length must double to reach half of the mean. A stub matches well and says little. */
export function shortfall(tokens: number, meanTokens: number): number {
  return Math.max(0, Math.log2(meanTokens / 2 / (tokens + 10)));
}
