/** Judges one word near a cue: cuts off what is not part of its value, and decides by its shape and by what stands around it. */

import { isInCredentialPlace, type SecretCandidate, type ValueShape } from './credential-places.ts';
import type { Cue } from './cues.ts';
import { IN_STRING_OR_COMMENT, type TextRange, type ValueSyntax } from './literals.ts';
import {
  hasPolicyShape,
  isHex,
  isJoinedSymbol,
  isMostlyWords,
  isRandom,
  isUuid,
  isWordAndNumber,
  mayBeChosen,
} from './randomness.ts';
import { anyOf, endsWithAny, hasAny, hasDigit, MASK, textBefore } from './rule-helpers.ts';
import { isDescriptive, PUBLIC_KEY } from './secret-names.ts';
import { isExpression, isSecret, JUDGED_LENGTH } from './values.ts';

/** What may open a word without being part of its value. */
const PREFIX = anyOf(
  /^(?:[([]|\*\*|!\[CDATA\[|\{[a-z]+\})/, // brackets, bold, {noop}
  /^-[pP](?=[^=:]{7,}$)(?![a-z-]+$)/,
  /^(?:[-/$]{0,2}[A-Za-z_][\w.@-]*|[\d.]{2,15})?[=:]-?(?=[^=].{5})/, // name=, user@host:, 5432:
  /^[\w.$]+\((?=.*\)\.?$)/,
  /^[a-z_]{2,}\d{0,2}[a-z]?[/%](?=[^/]{8,32}$)/, // user/, user%
);
/** What may close it: Oracle's `@ORCL`, a host, bold, brackets, a full stop. */
const SUFFIX = /(?:@(?<=.{9})[A-Z]{2,}\d?|@(?<=:[^:]{9,40})[a-z\d]+[./][\w./-]+|(?:\*\*)?[)\]}]+|\*\*)[.:]?$|[.:]$/;
const NOT_A_SECRET = anyOf(
  /^\/\/|^[~.]{0,2}\/[a-z._-]+[/%?]|\.[a-z]{2,5}(?:[/:#?]|$)|^[a-z\d_-]+(?:\.[a-z\d_*-]+)+$|\]\(/, // paths, hosts, links
  /^[\^~v]?\d+\.\d|@[v^~]?\d+\.\d|@[\da-f]{40}$|^(?:sha\d+|GHSA)-|^AAAA[BCE]/, // versions, digests, SSH public keys
  /^0x[\dA-Fa-f_.px+-]+$|^[\d.]+[eE][+-]?\d+i?$|^\d{4}-\d\d-\d\d|[yY]{4}-?MM|HH:?mm/, // numbers, dates
  /^(?:\d+[hmsx]){2,}\d*$|^-X[ms][nsx]\d|^(?:[\da-f]{0,4}:){2,}[\da-f]{1,4}$/, // durations, sizes, IPv6 addresses
  /\$[{(]|\{\{|%s.*%|\{\w+\(\)|%[\w:~]+%|^[$@%][A-Za-z_]+\d*$/, // variables
  /&#|&[a-z]{2,4}$|(?:%[\dA-F]{2}){2}/, // escapes
  /[=!]=[^=]|:!|\.\.|\[\w-\w|\w-\w\w-\w\w-\w\]/, // operators, character classes
);
/** Brackets and signs, which only a whole quoted literal may have without being code. */
const CODE = /[()[\]{}]|=[^=]/;
const OWN_NAME =
  /((?<![\w.-])[\w.-]{1,60}|ユーザー?名?)(["'`\]*]{0,2} {0,8}(?:[:=：]=?>?|[>(,/%])?)[\s\u3000]{0,8}["'`([「]{0,2}$/;
const USER_LABEL = /^(?:user|account|ユーザー?名?)$/i;
const QUOTES = '"\'`';
const CLOSING_QUOTE = /^(?:\\[rn]?)?["'`]/;
const SIGN_AFTER_NAME = /^["']?(?: ?=|: ["'[{]|\()/;
const LIST_INDENT = /^[\s-]*$/;
const QUOTE_OPENS_WORD = /^["']\w/;

/** The part of a word near `cue` that is a secret, if any is. */
export function findSecretInWord(
  text: string,
  [wordStart, wordEnd]: TextRange,
  cue: Cue,
  syntax: ValueSyntax,
): TextRange | undefined {
  const word = text.slice(wordStart, Math.min(wordEnd, wordStart + JUDGED_LENGTH));
  if (text[wordStart - 1] === '\\' || word.includes('://') || word.includes(MASK)) return undefined;
  let value = word;
  for (let prefix = PREFIX.exec(value)?.[0]; prefix && !isRandom(prefix); prefix = PREFIX.exec(value)?.[0]) {
    value = value.slice(prefix.length);
  }
  const start = wordStart + word.length - value.length;
  const isQuoted = CLOSING_QUOTE.test(text.slice(wordEnd, wordEnd + 3));
  const suffix =
    isQuoted || word.length === JUDGED_LENGTH ? 0 : Math.min(value.length, SUFFIX.exec(word)?.[0].length ?? 0);
  const end = wordEnd - suffix;
  value = value.slice(0, value.length - suffix);

  const shape = classifyShape(value);
  if (!shape || !isSecret(value, '', 'password')) return undefined;
  // A password such as `taro.1985` looks like a host or a member, so it is judged by its place alone.
  const isDotted = shape === 'chosen' && value.includes('.');
  if (!isDotted && (NOT_A_SECRET.test(value) || isExpression(value))) return undefined;
  const before = textBefore(text, start);
  const after = text.slice(end, end + 40);
  if (CODE.test(value) && !(isQuoted && endsWithAny(before, QUOTES) && hasDigit(value))) return undefined;
  const isBareInCode = syntax === 'code' && !isQuoted;
  if (isBareInCode && !IN_STRING_OR_COMMENT.test(before)) return undefined;
  // A word before `=`, `:` or `(` is itself a name, and a word that contains the cue is an identifier.
  const hasCue = start <= cue.start && cue.start < end && shape === 'random';
  if (hasCue || SIGN_AFTER_NAME.test(after) || before.endsWith('base64,')) return undefined;
  if (LIST_INDENT.test(before) && after.startsWith(': ')) return undefined;
  if (endsWithAny(value, '=:') && isQuoted && !endsWithAny(before, `${QUOTES}=:`) && QUOTE_OPENS_WORD.test(after))
    return undefined;
  const [, name = '', separator = ''] = OWN_NAME.exec(before.slice(-80)) ?? [];
  const isNamed = hasAny(separator, ':=：>');
  if (
    (isNamed || separator.trim() === '') &&
    isNamedHarmless(text, start, name, before) &&
    !isTooShortForDigest(name, value)
  )
    return undefined;

  const candidate: SecretCandidate = {
    start,
    value,
    shape,
    before,
    after,
    name,
    separator,
    isNamed,
    isQuoted,
    distance: start - cue.start,
  };
  const suits = cue.kind === 'password' || cue.kind === 'key' ? suitsSecret : suitsHint;
  // A comment names the identifiers around it, and so does the rest of a line that only has a weak cue.
  const isSymbol = cue.kind !== 'password' && !isNamed && shape !== 'word' && isJoinedSymbol(value);
  const isWeak = shape === 'chosen' || isSymbol || (isBareInCode && isMostlyWords(value));
  if (!isWeak && suits(candidate, cue)) return [start, end];
  return mayBeChosen(value) && !isHex(value) && isInCredentialPlace(candidate, cue, text) ? [start, end] : undefined;
}

function classifyShape(value: string): ValueShape | undefined {
  if (hasPolicyShape(value)) return 'policy';
  if (isRandom(value)) return 'random';
  if (isWordAndNumber(value)) return 'word';
  return mayBeChosen(value) ? 'chosen' : undefined;
}

/** The name of the entry whose `value` this is, on its line or the one above. */
const ENTRY_NAME = /(?:name|key)["']? ?[:=] ?["']?([\w.-]+)["',]{0,2}\s+["']?value\W+$/i;
const SECRET_CODE_OR_KEY = /(?:recovery|backup|access).?code\W+$|primary.?key\W+$/i;
const TIGHT_COLON = /\w:$/;
const CHECKSUM_ANNOTATION = /checksum\/\S+ $/;

/** Whether a value's own name says that it is an id, a digest, a public key or a user's name. */
function isNamedHarmless(text: string, start: number, word: string, before: string): boolean {
  const name =
    (word.toLowerCase() === 'value' && ENTRY_NAME.exec(text.slice(Math.max(0, start - 120), start))?.[1]) || word;
  // A recovery code is a secret, and so is the primary key of a cloud account.
  if (SECRET_CODE_OR_KEY.test(before)) return false;
  if (USER_LABEL.test(name)) return !TIGHT_COLON.test(before);
  return isDescriptive(name) || PUBLIC_KEY.test(name) || CHECKSUM_ANNOTATION.test(before);
}

const DIGEST_NAME = /^(?:md5|sha\d*)$/i;

/** After `md5` or `SHA` may also come the password that it is to hash. */
const isTooShortForDigest = (name: string, value: string) =>
  DIGEST_NAME.test(name) && value.length < 20 && !isHex(value);

const AFTER_ARGUMENT = /(?:[\w"'], ?|^\s+)["']$/;
const ENDS_PHRASE = /^(?:$|\n| ?[|\t<,;)）」])/;
const QUOTED_VERSION = /[" ]\d+\.\d+[\d.]*"/;
const BEFORE_COMMIT = /(?:[([@#]|\b(?:in|of|by|since|see|from) ) ?$|commit|checkout|changeset|revert/i;
const ALL_CLASSES = /^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)[A-Za-z\d]+$/;

/** A short word may look random by chance, unless it has small letters, capitals and digits. */
const isLongEnough = (value: string) => value.length >= 10 || ALL_CLASSES.test(value);

/** Whether a word's shape is enough to mask it near a strong cue, such as `password` or `token`. */
function suitsSecret(candidate: SecretCandidate, { kind }: Cue): boolean {
  const { value, shape, before, after, name, separator, isQuoted, distance } = candidate;
  const followsCue = distance > 0;
  if (shape === 'word') {
    // In a sentence it could be a product and its year, so it must stand apart, as a literal or a cell does.
    const followsUser = separator === ':' || AFTER_ARGUMENT.test(before);
    return (followsUser || (kind === 'password' && followsCue)) && (isQuoted || ENDS_PHRASE.test(after));
  }
  if (isUuid(value)) {
    // On another line than its cue, under a name of its own, it is that name's id.
    const isCued = kind === 'password' || distance <= before.length || ['', 'value'].includes(name.toLowerCase());
    return followsCue && isCued && (kind === 'password' || isQuoted || ENDS_PHRASE.test(after));
  }
  if (isHex(value)) {
    // A lock file gives a package's digest after its version.
    if (kind === 'key' && value.length === 64 && QUOTED_VERSION.test(before)) return false;
    // Logs, lists of checksums and project files put an id at the start of a line.
    if (!followsCue && !isQuoted && !before.endsWith('echo ')) return false;
    if ([12, 40].includes(value.length) && (!followsCue || BEFORE_COMMIT.test(before))) return false;
  }
  return kind === 'password' || shape === 'policy' || isLongEnough(value);
}

const AFTER_FLAG = /[ "'](?:-[pwak][ :]?|\/r?p[ :])["']?$/i;
/** A literal that could be a user's name, among a call's arguments and not in an array or a table of tests. */
const AFTER_USER_ARGUMENT = /(?:\w\([^{[]*|^\s*(?!case)[\w.]+ [^{[(]*)["'][A-Za-z][\w.@\\-]+["'], ?["']$/;
/** Ids are hexadecimal, in capitals, or have a prefix such as `cus_`, `UK_` or `web-`. */
const ID = /^(?:[\da-f-]+|[a-z\d]+[_-][a-z]+\d?|[A-Z\d_-]+|[a-z]{2,}_\w{12,}|[A-Za-z]+[_-][a-z\d_-]+|.*-.*-.*)$/;
const LOGIN_COMMAND = /log[io]n$/i;
const CAPITAL_OR_123 = /^[A-Z]|123/;
const THREE_DIGITS = /\d{3}/;
const AFTER_SLASH = /\w ?[/／] ?$/;
const ENDS_ARGUMENT = /^$|^\n|^ [-/]/;

/** Near a weak cue, a secret must not look like an id. A word with a number counts only after a user's name or a flag. */
function suitsHint(
  { value, shape, before, after, name, separator, isQuoted, distance }: SecretCandidate,
  cue: Cue,
): boolean {
  // Two weak signs make a strong one, as in `login(key="…")`.
  if (name === 'key' && cue.start >= 0 && distance > 8 && distance <= before.length && isHex(value)) return true;
  if (LOGIN_COMMAND.test(name) && ['', ' ', '='].includes(separator)) return shape !== 'word' && !isUuid(value);
  if (AFTER_FLAG.test(before) && isHex(value)) return value.length >= 16 && value.length !== 40;
  if (value.length > 100 || (shape === 'word' && !CAPITAL_OR_123.test(value))) return false;
  if (AFTER_FLAG.test(before)) return shape === 'word' || !ID.test(value);
  if (ID.test(value)) return false;
  if (shape === 'random' && (!(isLongEnough(value) || isQuoted) || isMostlyWords(value) || before.endsWith('(')))
    return false;
  // Words and two digits name a test or a class as often as they are a password.
  const isName = shape === 'word' && !THREE_DIGITS.test(value);
  if (cue.kind === 'pair') return !isName && !value.startsWith('-') && AFTER_USER_ARGUMENT.test(before);
  if (shape === 'policy' || AFTER_SLASH.test(before) || AFTER_ARGUMENT.test(before)) return true;
  if (shape === 'word') {
    if (isName || cue.start < 0 || name === '') return false;
    return isQuoted ? !hasAny(separator, '=(') : !hasAny(separator, ':=(') && ENDS_ARGUMENT.test(after);
  }
  // What a call takes first is more often an id, unless it is a password's length.
  return !separator.includes('(') || value.length <= 16;
}
