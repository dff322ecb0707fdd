/** Reads the value that starts at a place: in quotes, through a wrapper, as a YAML block, or bare. */

import { wraps } from './calls.ts';
import { withoutTerms } from './randomness.ts';
import { indentOf, isAscii, isDigits, lineEnd, lineStart, matchAt, startsWithAny, textBefore } from './rule-helpers.ts';
import type { SecretName } from './secret-names.ts';
import { isExpression, isMixed, isNamedAfterSecret, isPunctuatedWord, isSecret, JUDGED_LENGTH } from './values.ts';

/** What an unquoted word is likely to be: a variable in code, a value in settings, either in prose. */
export type ValueSyntax = 'code' | 'settings' | 'prose';
export type TextRange = [start: number, end: number];

/** The opening of a call, which may be made on the result of another: `Hash::make(`, `encoder().encode(`. */
const CALL_OPENING = /(?:await |new |\[\]|\\)?((?:[\w$.:>-]|\(\)){1,80})\( ?/y;
const MOST_WRAPPERS = 2;
/** A quote, after a string prefix if there is one. */
const OPENING_QUOTE = /(?:[bruLN@]|u8)?("""|'''|\\?["']|&quot;|%[qQ]\(|[`「『“])/y;
const CLOSING_QUOTES: Readonly<Record<string, string>> = { '%q(': ')', '%Q(': ')', '「': '」', '『': '』', '“': '”' };
// In `"password=" + value + "&"` the quote after the name closes a string, and code follows.
const BETWEEN_STRINGS = /^(?:\s|[,;)\]}]+(?:\s|$)|,[\w. ]*,$|["']? ?(?:[+&.]|\|\|) ?[$\w].*(?:[+&.[(]|\|\|) ?["']?$)/;

/** Where the first argument starts, if calls that only hash or convert it open at `at`. */
function pastWrappers(text: string, at: number): number {
  let inside = at;
  for (let count = 0; count < MOST_WRAPPERS; count++) {
    const callee = matchAt(CALL_OPENING, text, inside)?.[1];
    if (!callee || !wraps(callee)) break;
    inside = CALL_OPENING.lastIndex;
  }
  return inside;
}

/** The inside of the string literal that opens at `at`, or that a wrapper which opens there is given. */
export function readQuoted(text: string, at: number): TextRange | undefined {
  const opening = matchAt(OPENING_QUOTE, text, pastWrappers(text, at));
  const quote = opening?.[1];
  if (!quote) return undefined;
  const start = OPENING_QUOTE.lastIndex;
  const closing = CLOSING_QUOTES[quote] ?? quote;
  const limit = closing === quote ? text.length : Math.min(text.length, start + JUDGED_LENGTH);
  let escaped: number | undefined;
  let end = start;
  for (; end < limit && (text[end] !== '\n' || closing.length === 3); end++) {
    if (text.startsWith(closing, end)) {
      // SQL, YAML and VB write a quote inside a string by doubling it.
      if (quote.length > 1 || end === start || text[end + 1] !== closing) break;
      end++;
    } else if (text[end] === '\\' && text[end + 1] !== '\n') {
      if (text[++end] === closing) escaped = end;
    }
  }
  // In a raw string, a backslash before the last quote escapes nothing.
  if (!text.startsWith(closing, end)) {
    if (escaped === undefined) return undefined;
    end = escaped;
  }
  const head = text.slice(start, Math.min(end, start + JUDGED_LENGTH));
  const before = BETWEEN_STRINGS.test(head) ? textBefore(text, at) : '';
  const isInString = [quote, '"'].some((mark) => before.split(mark).length % 2 === 0);
  return closing.length !== 3 && isInString ? [start, start] : [start, end];
}

const BLOCK_HEADER = /[|>][-+\d]{0,2} {0,8}\n/y;
const PAST_LIST_MARKS = /[^ -]/;

/** The lines of the YAML block scalar whose `|` or `>` is at `at`. */
export function readBlock(text: string, at: number, name: SecretName): TextRange | undefined {
  const header = matchAt(BLOCK_HEADER, text, at);
  if (!header) return undefined;
  const start = at + header[0].length;
  const firstLine = text.slice(start, lineEnd(text, start)).trim();
  // A PEM block has a rule of its own, which keeps its first and last lines.
  if (firstLine.startsWith('-----BEGIN') || !isSecret(firstLine, name.text, name.strength)) return [start, start];
  const depth = text.slice(lineStart(text, at), at).search(PAST_LIST_MARKS);
  let end = start;
  while (end < text.length) {
    const next = lineEnd(text, end);
    const indent = indentOf(text.slice(end, next));
    if (indent >= 0 && indent <= depth) break;
    end = next + 1;
  }
  return [start, Math.min(end, text.length)];
}

/** What a sticky pattern matches at `at`. A long value is matched in full only once its start has passed. */
export function readByPattern(
  text: string,
  at: number,
  pattern: RegExp,
  accepts: (head: string) => boolean,
): TextRange | undefined {
  const head = matchAt(pattern, text.slice(at, at + JUDGED_LENGTH), 0)?.[0];
  if (!head || !accepts(head)) return undefined;
  const whole = head.length < JUDGED_LENGTH / 2 ? head : (matchAt(pattern, text, at)?.[0] ?? head);
  return [at, at + whole.length];
}

const STARTS_LINE = /^[\s#;*>・■●-]*(?:(?:export|set|env|arg) +)?["'$]?$/i;
export const IN_STRING_OR_COMMENT =
  /^(?:[^"]*"[^"]*")*[^"]*"[^"]*$|^(?:[^']*'[^']*')*[^']*'[^']*$|`|\/\/|\/\*|^\s*(?:\*|--)\s|(?:^|\s)#\s/;
const TO_SEMICOLON = /\{[^}\n]*\}|[^\s;"'`<\\]+(?: [^\s;"'`<=]+){1,4}(?=;)|[^\s;"'`<\\]+/y;
// People leave a `#` in a password unescaped, so it does not end the value as it would end the query.
const TO_AMPERSAND = /[^\s&"'`<)\\]+/y;
const TO_BLANK = /\S+/y;
const TO_COMMENT = /\S+(?: [^\s#;]\S*)*/y;
// Up to a quote, a blank or Japanese text, less the punctuation that the sentence or the code around it owns.
export const IN_SENTENCE =
  /(?![（(,;]|<[\w -]{1,40}>)(?:[!#-&(-_a-~！-＇＊＋－-～]|(?<=\w)'(?=\w))*[!#-&(*+\-/-9=?-\\^_a-z~！-＇＊＋－-～](?:\)(?<=\([^\s()]{1,80}\)))?/y;

const IN_QUERY = /(?:[?&]|&amp;)$/;
const AFTER_PAIR = /=[^;]*; ?$/;
const BEFORE_PAIR = /[^\s;]{1,80}; ?[\w ]{1,30}=/y;
const UPPER_CASE_NAME = /^[A-Z\d_]+$/;
const TAG_OR_SUBSTITUTION = /^(?:[!&][\w-]+ |\$\(|\{[{%]? )/;
const ANGLE_PLACEHOLDER = /<[A-Za-z -]{1,80}>/y;
const TRAILING_SEPARATOR = /[,;]$/;
const CALL_OR_MEMBER_FOLLOWS = /^[(.[]\w|^\(/;
const PLAIN_WORD = /^[A-Za-z][a-z]+$/;
const TIGHT_SEPARATOR = /^[:=] ?$/;
const MINIFIED_MEMBERS = /,\w+:|[)}\]][,;)}]/;
const ENDS_VALUE = /^(?:$|\n|です|[（\u3000]| [(/|])/;
const PASSWORD_CAPTION = /^[\s>*-]*\w+ password$/i;

/** The value without quotes at `at`, unless it is more likely a variable or a word of a sentence. */
export function readUnquoted(text: string, at: number, name: SecretName, syntax: ValueSyntax): TextRange | undefined {
  const before = textBefore(text, name.start);
  const separator = text.slice(name.end, at);
  const japanese = !isAscii(name.text + separator);
  const startsLine = STARTS_LINE.test(before) || separator.toLowerCase().includes('value');
  const after = (head: string) => text.slice(at + head.length, at + head.length + 4);
  const endsLine = (head: string) => ['', '\n'].includes(after(head).charAt(0));

  const isCode = (head: string) =>
    isExpression(head) &&
    (syntax !== 'settings' || !(isPunctuatedWord(head) || (separator === '=' && startsWithAny(head, '*&!'))));
  const read = (pattern: RegExp, accepts: (head: string) => boolean) =>
    readByPattern(
      text,
      at,
      pattern,
      (head) => !isCode(head) && accepts(head) && isSecret(head, name.text, name.strength),
    );
  const isText = syntax !== 'code' || IN_STRING_OR_COMMENT.test(before);

  if (separator === '=' && isText) {
    const isValue = (head: string) => syntax === 'settings' || !isNamedAfterSecret(head);
    if (IN_QUERY.test(before)) return read(TO_AMPERSAND, isValue);
    if (AFTER_PAIR.test(before)) return read(TO_SEMICOLON, isValue);
    if (!startsLine && matchAt(BEFORE_PAIR, text, at)) return read(TO_SEMICOLON, isValue);
  }
  if (syntax === 'settings' && startsLine && !japanese) {
    // After a shell's NAME=value comes the command; in YAML and INI files the value runs on.
    const isShell = separator === '=' && UPPER_CASE_NAME.test(name.text);
    const isAlias = (head: string) => TAG_OR_SUBSTITUTION.test(head);
    if (matchAt(ANGLE_PLACEHOLDER, text, at)) return undefined;
    return read(isShell ? TO_BLANK : TO_COMMENT, (head) => {
      const value = head.replace(TRAILING_SEPARATOR, '');
      return !isAlias(head) && !isCode(value) && isSecret(value, name.text, name.strength);
    });
  }
  return read(IN_SENTENCE, (head) => {
    if (CALL_OR_MEMBER_FOLLOWS.test(after(head)) && !japanese) return false;
    if (!isText && !japanese)
      return (
        startsLine &&
        endsLine(head) &&
        TIGHT_SEPARATOR.test(separator) &&
        isMixed(head) &&
        (isSecret(head, '', 'possible') || UPPER_CASE_NAME.test(name.text))
      );
    // In minified code, the next members follow without a blank.
    if (separator === ':' && MINIFIED_MEMBERS.test(head) && head.length > 24) return false;
    if (isNamedAfterSecret(head) && !japanese && separator !== '=') return false;
    if (isPasswordLike(head, after(head))) return true;
    // A line of prose that is only a name and a plain word is a quoted setting, where a variable would have two words.
    const isQuotedSetting = startsLine && endsLine(head) && separator.trim() === '=' && PLAIN_WORD.test(head);
    if (syntax === 'prose' && isQuotedSetting && !isNamedAfterSecret(head)) return true;
    if (separator === '=') return name.text.startsWith('-') || UPPER_CASE_NAME.test(name.text);
    const standsAlone = ENDS_VALUE.test(after(head));
    return (
      standsAlone &&
      (japanese ||
        (syntax === 'prose' &&
          (startsLine || PASSWORD_CAPTION.test(before + name.text) || name.text === 'PW') &&
          !separator.includes('=')))
    );
  });
}

const UNIT_FOLLOWS = /^ ?(?:文字|桁|バイト|ビット|回|年|日)/;

/** Whether a word in running text is unlike a word: letters mixed with digits or symbols, or a PIN. */
export function isPasswordLike(word: string, after: string): boolean {
  const plain = word.normalize('NFKC');
  return (isMixed(withoutTerms(plain)) || (isDigits(plain) && plain.length >= 4)) && !UNIT_FOLLOWS.test(after);
}
