/** Finds a text in all of its spellings, and names the ones that an exact search or a regex passes over. */
import { escapeRegExp } from '../../text/escapes.ts';
import type { SearchContext } from '../context.ts';
import { spellingPattern } from '../query/spelling-pattern.ts';
import type { Scope } from '../scope.ts';
import type { Pattern } from './grep.ts';
import { type LineMatcher, spellingsMatcher } from './line-matcher.ts';
import { MATCHED, type Prefilter, START, stepRequiring } from './prefilter.ts';
import { scan } from './scan.ts';

const MOST_SPELLINGS = 3;
const MOST_LINES = 200;
/** Each costs a few reads in every shard. */
const MOST_FILTERED_LETTERS = 12;
const MOST_REGEX_LITERALS = 4;
const MOST_WORDS = 20;
/** A look that only adds to an answer stops after this long. */
const EXTRA_LOOK_MS = 300;
/** In other text, only case and width could differ. */
const HAS_SPELLINGS = /[\u2010-\u2225\u3001-\u9fff\ud840-\ud8bf\uf900-\uffef]|\d~/;

/** `before` and `after` are regexes for what must stand around the text. */
export function anySpelling(
  text: string,
  { before = '', after = '', flags = '' } = {},
): { pattern: RegExp; matcher: LineMatcher } {
  const { source, literals } = spellingPattern(text);
  const pattern = new RegExp(before + source + after, flags);
  // The prefilter ignores the case of ASCII only.
  const inAnyCase = (form: string): string[] => (flags ? [form, form.toLowerCase(), form.toUpperCase()] : [form]);
  const lists = literals.slice(0, MOST_FILTERED_LETTERS).map((forms) => [...new Set(forms.flatMap(inAnyCase))]);
  return { pattern, matcher: { ...spellingsMatcher([], pattern, text), prefilter: prefilterFor(text, lists) } };
}

/** Lets a block through that has the text, or a literal of each list. */
function prefilterFor(text: string, lists: readonly string[][]): Prefilter {
  const prefilter: Prefilter = new Map();
  const add = (literal: string, next: number[]): number =>
    prefilter.set(prefilter.size + 1, stepRequiring([literal], next)).size;
  const firsts = lists.reduceRight((next, literals) => literals.map((literal) => add(literal, next)), [MATCHED]);
  const start = stepRequiring([], [...firsts, add(text, [MATCHED])]);
  return prefilter.set(START, start);
}

/** A scope's shards, one at a time and for a short while, so that a look through them never takes a call to its limit. */
function* shardsWithinTime<T>(scope: Scope, sought: readonly T[]): Generator<[Scope, T]> {
  const deadline = performance.now() + EXTRA_LOOK_MS;
  for (const shard of scope.shards) {
    for (const one of sought) if (performance.now() < deadline) yield [{ ...scope, shards: [shard] }, one];
  }
}

/** Those of the words that a short look finds in any spelling. */
export async function writtenWords(
  context: SearchContext,
  scope: Scope,
  words: readonly string[],
): Promise<Set<string>> {
  const found = new Set<string>();
  const sought = [...new Set(words)].slice(0, MOST_WORDS).map((word) => ({ word, ...anySpelling(word) }));
  for (const [part, { word, matcher }] of shardsWithinTime(scope, sought)) {
    if (!found.has(word)) await scan(context, part, matcher, () => !found.add(word));
  }
  return found;
}

/**
 * How else the files write an exact text, or the Japanese words of a regex. Where the search found nothing, another
 * case counts too.
 */
export async function otherSpellings(
  context: SearchContext,
  scope: Scope,
  { syntax, text }: Pattern,
  hasHits: boolean,
): Promise<string[]> {
  const isThorough = syntax === 'exact' && !hasHits;
  const own = (syntax === 'exact' ? [text] : literalsOf(text))
    .filter((one) => HAS_SPELLINGS.test(one))
    .map((one) => one.trim());
  const spellings = new Set<string>();
  let lines = 0;
  const wantsMore = (): boolean => spellings.size < MOST_SPELLINGS && lines < MOST_LINES;
  const visit = (_file: number, _line: number, spelling = text): boolean => {
    const isMatched = isThorough ? spelling === text : own.some((one) => spelling.includes(one));
    if (!isMatched) spellings.add(spelling);
    lines++;
    return wantsMore();
  };
  if (isThorough) await scan(context, scope, anySpelling(text, { flags: 'i' }).matcher, visit);
  else {
    const before = `(?!${own.map(escapeRegExp).join('|')})`;
    const matchers = own.slice(0, MOST_REGEX_LITERALS).map((one) => anySpelling(one, { before }).matcher);
    for (const [part, matcher] of shardsWithinTime(scope, matchers))
      if (wantsMore()) await scan(context, part, matcher, visit);
  }
  return [...spellings];
}

/** What a regex has between its classes, groups, escapes and repeated characters. */
function literalsOf(regex: string): string[] {
  return regex
    .split(/\[(?:\\.|[^\]\\])*\]|\(\?[^:)>]*[:)>]|\\[pPx]\{[^}]*\}|(?:\\.|[^\\])(?:[?*+]|\{[\d,]*\})|\\.|[.^$|()?*+]/u)
    .filter((literal) => literal.trim().length > 1);
}
