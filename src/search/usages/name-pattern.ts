/** Turns the name in a usages query into patterns that find it in any naming style, but not inside a longer name. */
import { escapeRegExp } from '../../text/escapes.ts';
import { type LineMatcher, spellingsMatcher } from '../grep/line-matcher.ts';
import { anySpelling } from '../grep/spellings.ts';

/** What a usages search looks for. */
export interface NamePattern {
  /** As the query spells it, without its owner. */
  spelling: string;
  /** Finds the name in a line, or in the name of a section. */
  pattern: RegExp;
  matcher: LineMatcher;
  /** What stands before the name, outermost first. Absent if the name is no identifier. */
  qualifiers?: string[];
  /** For `Owner.name`: `pattern` finds the owner even inside a longer name, `whole` as a name in any style, and `exact` as it is spelled. */
  owner?: { pattern: RegExp; whole: RegExp; exact: RegExp; matcher: LineMatcher };
}

const IDENTIFIER = /^_*[A-Za-z]\w*(-\w+)*$/;
const QUALIFIER = /\.|::|#|->/;
/** The folders or the PHP namespace before an owner, as in `service/message.Manager.Get` and `App\Cart::save`. */
const PLACE =
  /^\\?(?:[\w-]+\\)+(?=\w+(?:::|->))|^(?:[\w-]+\/)+(?=(?:[\w-]+\.)?[A-Z]\w*\.[A-Z]\w*[a-z]|[\w-]+\.[A-Z]\w*\.)/;
/** The words of `parseHTTPServerURLs`, each with the digits after it. */
const WORD = /[A-Z]{2,}s(?![a-z])\d*|[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g;
/** Underscores at its ends, as in `_startDate`, do not make a name another one. */
const [NAME_START, NAME_END] = ['(?<![A-Za-z0-9]_{0,4})', '(?!_{0,4}[A-Za-z0-9])'];
const [WIDE_START, WIDE_END] = ['(?<![ａ-ｚ０-９][_＿]{0,4})', '(?![_＿]{0,4}[ａ-ｚ０-９])'];
const FULL_WIDTH_OFFSET = 0xfee0;

export function parseName(query: string): NamePattern {
  const text = query.trim().replace(/^(["'`])(.+)\1$/, '$2');
  const place = PLACE.exec(text)?.[0] ?? '';
  const steps = text
    .slice(place.length)
    .replace(/\(\)?$/, '')
    .split(QUALIFIER);
  if (!steps.every((step) => IDENTIFIER.test(step))) return literalName(text);
  const [spelling, owner] = steps.toReversed();
  const qualifiers = [...(place.match(/[\w-]+/g) ?? []), ...steps.slice(0, -1)];
  return { spelling, qualifiers, ...compileNames(spelling, []), owner: owner ? compileOwner(owner) : undefined };
}

/** The same search, which also finds these names in any style. */
export function withNames(name: NamePattern, others: readonly string[]): NamePattern {
  return { ...name, ...compileNames(name.spelling, others) };
}

function compileNames(spelling: string, others: readonly string[]): Pick<NamePattern, 'pattern' | 'matcher'> {
  const styles = [...new Set([spelling, ...others].flatMap(namingStyles))];
  // A hyphen may join the words of a longer name, or subtract one name from another. Only the first kind is left out.
  const choices = styles.map((style) =>
    style.includes('-') && style !== spelling.toLowerCase() ? `(?<![A-Za-z0-9]-)${style}(?!-[A-Za-z0-9])` : style,
  );
  const wide = styles.map((style) => inFullWidth(style).replaceAll('_', '[_＿]').replaceAll('-', '[-－−‐]'));
  choices.push(`${WIDE_START}(?:${wide.join('|')})${WIDE_END}`);
  const pattern = new RegExp(`${NAME_START}(?:${choices.join('|')})${NAME_END}`, 'i');
  const literals = new Set([...styles, ...styles.flatMap(wideLiterals)]);
  return { pattern, matcher: spellingsMatcher([...literals], pattern, spelling) };
}

/** As Japanese documents often write letters and digits. */
function inFullWidth(text: string): string {
  return text.replace(/[a-z\d]/gi, (letter) => String.fromCharCode(letter.charCodeAt(0) + FULL_WIDTH_OFFSET));
}

/**
 * The prefilter ignores the case of ASCII only, so it gets three of the letters in full width in every mix of cases.
 * They are the last, which a name's styles and accessors share.
 */
function wideLiterals(style: string): string[] {
  const letters = style.match(/[a-z\d]{3}(?![a-z\d])/g)?.at(-1) ?? /[a-z\d]+/.exec(style)?.[0] ?? '';
  return [...inFullWidth(letters)].reduce(
    (starts, letter) => starts.flatMap((start) => [start + letter, start + letter.toUpperCase()]),
    [''],
  );
}

/** For a name that is no identifier: a route, a key with punctuation, or Japanese. */
function literalName(text: string): NamePattern {
  const start = /^[A-Za-z0-9]/.test(text) ? '(?<![A-Za-z0-9])' : '';
  const end = /[A-Za-z0-9]$/.test(text) ? '(?![A-Za-z0-9])' : '';
  // A route has one spelling.
  if (!text.startsWith('/')) return { spelling: text, ...anySpelling(text, { before: start, after: end }) };
  const pattern = new RegExp(start + escapeRegExp(text) + end);
  return { spelling: text, pattern, matcher: spellingsMatcher([text], pattern) };
}

function compileOwner(name: string): NamePattern['owner'] {
  const styles = namingStyles(name);
  const pattern = new RegExp(styles.join('|'), 'i');
  return {
    pattern,
    whole: compileNames(name, []).pattern,
    exact: new RegExp(`\\b${name}\\b`),
    matcher: spellingsMatcher(styles, pattern),
  };
}

/** An identifier in lower case: as it is, and with its words run together or joined by `_` or `-`. */
function namingStyles(identifier: string): string[] {
  const [, before, after] = /^(_*).*?(_*)$/.exec(identifier) ?? [];
  const words = identifier.match(WORD) ?? [];
  const withDigitsApart = words.flatMap((word) => word.match(/\d+|\D+/g) ?? []);
  const joined = [words, withDigitsApart].flatMap((parts) =>
    ['', '_', '-'].map((separator) => before + parts.join(separator) + after),
  );
  return [...new Set([identifier, ...joined].map((style) => style.toLowerCase()))];
}
