/**
 * What the masking rules share: the span that a rule reports, and helpers for lines, characters and the words of a
 * name.
 */

export const MASK = '[MASKED]';

/** A stretch of text to hide, and the rule that found it. */
export interface SecretSpan {
  start: number;
  end: number;
  rule: string;
}

/** A text in another form, such as a page without its tags. A secret that is found there is masked in the text itself. */
export interface TextView {
  /** Whether it is read as prose, although the file is code. */
  isProse?: boolean;
  text: string;
  toSource(spans: SecretSpan[]): SecretSpan[];
}

export function lineStart(text: string, at: number): number {
  return at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1;
}

export function lineEnd(text: string, at: number): number {
  const end = text.indexOf('\n', at);
  return end < 0 ? text.length : end;
}

/** Joins patterns into one, so that each can have a line and a comment of its own. The first one's flags apply. */
export function anyOf(first: RegExp, ...others: RegExp[]): RegExp {
  return new RegExp([first, ...others].map(({ source }) => source).join('|'), first.flags);
}

/** Matches a sticky or global pattern from `at`. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The start of the line up to `at`, capped so that many finds on one long line stay cheap. */
export function textBefore(text: string, at: number): string {
  const before = text.slice(Math.max(0, at - 160), at);
  return before.slice(before.lastIndexOf('\n') + 1);
}

const NOT_ASCII = /[^\0-~]/;
const ONE_ASCII_WORD = /^[!-~]+$/;
const DIGIT = /\d/;
const DIGITS = /^\d+$/;
const NOT_BLANK = /\S/;

export const isAscii = (text: string) => !NOT_ASCII.test(text);
/** Whether a text is printable ASCII with no blank. */
export const isAsciiWord = (text: string) => ONE_ASCII_WORD.test(text);
export const hasDigit = (text: string) => DIGIT.test(text);
export const isDigits = (text: string) => DIGITS.test(text);
/** -1 for a blank line. */
export const indentOf = (line: string) => line.search(NOT_BLANK);

export const hasAny = (text: string, signs: string) => [...signs].some((sign) => text.includes(sign));
export const startsWithAny = (text: string, signs: string) => text !== '' && signs.includes(text.charAt(0));
export const endsWithAny = (text: string, signs: string) => text !== '' && signs.includes(text.slice(-1));

const WORD_OF_NAME = /[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+|[A-Z]/g;

/** Splits a name in any style: `DB_PASSWORD`, `dbPassword2` and `db-password` all give `db` and `password`. */
export function wordsOf(name: string): string[] {
  return (name.match(WORD_OF_NAME) ?? []).map((word) => word.toLowerCase());
}

/** The words of a list that blanks and line breaks separate. */
export function wordSet(list: string): ReadonlySet<string> {
  return new Set(list.replaceAll('\n', ' ').split(' ').filter(Boolean));
}

export const hasWord = (name: string, words: ReadonlySet<string>) => wordsOf(name).some((word) => words.has(word));
export const endsWithWord = (name: string, words: ReadonlySet<string>) => words.has(wordsOf(name).at(-1) ?? '');
