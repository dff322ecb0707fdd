import type { Cue, CueKind } from './cues.ts';
import { linesBelow } from './lines-below.ts';
import { IN_STRING_OR_COMMENT, type Range, type Syntax } from './literals.ts';
import { hasPolicyShape, isHex, isMostlyWords, isRandom, isUuid, isWordAndNumber } from './randomness.ts';
import { isDescriptive } from './secret-names.ts';
import { MASK, matchAt, type Span, textBefore } from './span.ts';
import { isExpression, isSecret, JUDGED_LENGTH } from './values.ts';

/** How far along its line a cue reaches. */
const REACH = 240;
const WORD_CHARACTER = String.raw`[!#-&(-+\--:=?-[\]-_a-{}~]`;
const WORD = new RegExp(`${WORD_CHARACTER}{7,}`, 'g');
const REST_OF_WORD = new RegExp(`${WORD_CHARACTER}*`, 'y');
/** Passes every word that the tests below could accept, and few others. */
const MAY_BE_SECRET =
  /[A-Za-z][!-/:-@_]?\d|\d[!-/:-@_]?[A-Za-z]|[a-z][A-Z]{2}|[A-Z][a-z]{1,2}[A-Z]|[b-df-hj-np-tv-xz]{5}/;
/** What may open a word without being part of its value: brackets, `name=`, `user:`, `user/`, `{noop}`, `-p`. */
const PREFIX =
  /^(?:[([]|\*\*|!\[CDATA\[|\{[a-z]+\}|-p(?=[^-=]{8,}$)|[-/$]{0,2}[A-Za-z_][\w.-]*(?:[=:](?=[^=]{6})|\((?=.*\)\.?$))|[a-z_]{2,}\d{0,2}[/%](?=[^/]{8,24}$))/;
const SUFFIX = /(?:\*\*|[)\]}]+)?[.:]?$/;
/** Brackets and signs, which only a whole quoted literal may have without being code. */
const CODE = /[()[\]{}]|=[^=]/;
const NOT_A_LITERAL =
  /:\/\/|^\/\/|^[~.]{0,2}\/[a-z._-]+\/|\.[a-z]{2,5}(?:[/:#?]|$)|^[a-z\d_-]+(?:\.[a-z\d_*-]+)+$|^[\^~v]?\d+\.\d|@[v^~]?\d+\.\d|^0x[\dA-Fa-f_.p+-]+$|^[\d.]+[eE][+-]?\d+i?$|&#|&[a-z]{2,4}$|[=!]=[^=]|\.\.|\w-\w\w-\w\w-\w\]|^(?:sha\d+|GHSA)-|\$[{(]|\{\{|%[\w:~]+%|^[$@%][A-Za-z_]+\d*$|(?:%[\dA-F]{2}){2}|\[\w-\w|^\d{4}-\d\d-\d\d|\]\(|@[\da-f]{40}$/;
/** The word before a value, and what joins them. */
const OWN_NAME =
  /([\w.-]{1,60}|ユーザー?名?)(["'`\]*]{0,2} {0,8}(?:[:=：]=?>?|[>(,/%])?)[\s\u3000]{0,8}["'`([「]{0,2}$/;

/** A literal that could be a user's name, among a call's arguments and not in an array or a table of tests. */
const USER_ARGUMENT = /(?:\w\([^{[]*|^\s*(?!case)[\w.]+ [^{[(]*)["'][A-Za-z][\w.@\\-]+["'], ?["']$/;

/** Finds the literals that look like secrets on the line of each cue, and on the lines below a secret's name. */
export function findNearbySecrets(text: string, cues: readonly Cue[], syntax: Syntax): Span[] {
  const spans: Span[] = [];
  // No text is searched twice for one kind of cue.
  const searched: Record<CueKind, number> = { password: 0, key: 0, login: 0 };
  const search = (cue: Cue, [from, to]: Range) => {
    const start = Math.max(from, searched[cue.kind]);
    if (start >= to) return;
    searched[cue.kind] = to;
    const part = text.slice(start, to);
    if ((syntax === 'code' && !/["'`#]|\/[/*]|^\s*\*/.test(part)) || !MAY_BE_SECRET.test(part)) return;
    for (const { index, 0: word } of part.matchAll(WORD)) {
      const at = start + index;
      if (index === 0 && at > 0 && matchAt(REST_OF_WORD, text.charAt(at - 1), 0)?.[0]) continue;
      const isCut = at + word.length === to;
      const end = at + word.length + (isCut ? (matchAt(REST_OF_WORD, text, to)?.[0].length ?? 0) : 0);
      searched[cue.kind] = Math.max(to, end);
      const range = MAY_BE_SECRET.test(word) && secretIn(text, [at, end], cue, syntax);
      if (range) spans.push({ start: range[0], end: range[1], rule: `${cue.kind}-nearby` });
    }
  };
  for (const cue of cues) {
    const after = text.slice(cue.end, cue.end + REACH);
    const length = after.indexOf('\n');
    const line: Range = [
      cue.start - textBefore(text, cue.start).length,
      cue.end + (length < 0 ? after.length : length),
    ];
    search(cue, line);
    if (cue.isName && length >= 0 && searched[cue.kind] <= line[1]) {
      for (const below of linesBelow(text, line, cue.end, syntax)) search(cue, below);
    }
  }
  return spans;
}

/** The part of a word that is a secret, if any is. */
function secretIn(text: string, [wordStart, wordEnd]: Range, cue: Cue, syntax: Syntax): Range | undefined {
  const word = text.slice(wordStart, Math.min(wordEnd, wordStart + JUDGED_LENGTH));
  if (text[wordStart - 1] === '\\' || word.includes('://') || word.includes(MASK)) return undefined;
  let value = word;
  for (let prefix = PREFIX.exec(value)?.[0]; prefix && !isRandom(prefix); prefix = PREFIX.exec(value)?.[0]) {
    value = value.slice(prefix.length);
  }
  const start = wordStart + word.length - value.length;
  const isQuoted = /["'`]/.test(text.charAt(wordEnd));
  const suffix = isQuoted || word.length === JUDGED_LENGTH ? 0 : (SUFFIX.exec(value)?.[0].length ?? 0);
  value = value.slice(0, value.length - suffix);

  const isGenerated = isRandom(value) || hasPolicyShape(value);
  if (!isGenerated && !isWordAndNumber(value)) return undefined;
  if (NOT_A_LITERAL.test(value) || isExpression(value) || !isSecret(value, '', 'password')) return undefined;
  const before = textBefore(text, start);
  if (CODE.test(value) && !(isQuoted && /["'`]$/.test(before) && /\d/.test(value))) return undefined;
  if (syntax === 'code' && !isQuoted && (isMostlyWords(value) || !IN_STRING_OR_COMMENT.test(before))) return undefined;
  const [, name = '', joint = ''] = OWN_NAME.exec(before) ?? [];
  const after = text.slice(wordEnd - suffix, wordEnd + 12);
  // A word that is followed by a sign is a name itself, and one with the cue in it is an identifier.
  if (/^["']?(?: ?=|: ["'[{]|\()/.test(after) || (start <= cue.start && cue.start < wordEnd)) return undefined;
  if (isDescriptive(name) && (/[:=：>]/.test(joint) || joint.trim() === '')) return undefined;
  const place = { before, after, name, joint, isQuoted, followsCue: start > cue.start };
  const fits = cue.kind === 'login' ? followsUser(value, place) : suitsCue(value, isGenerated, cue, place);
  return fits ? [start, wordEnd - suffix] : undefined;
}

interface Place {
  before: string;
  after: string;
  /** The word before the value, and what is between them. */
  name: string;
  joint: string;
  isQuoted: boolean;
  followsCue: boolean;
}

function suitsCue(value: string, isGenerated: boolean, cue: Cue, place: Place): boolean {
  if (/^(?:user|login|account|ユーザー?名?)$/i.test(place.name) && /[:=：] ?$/.test(place.joint)) return false;
  // A word and a number could be anything in a sentence, so it must stand apart, as a literal or a cell does.
  if (!isGenerated)
    return (
      (cue.kind === 'password' || /["'], ?["']$|\w:$/.test(place.before)) &&
      (place.followsCue || place.joint === ':') &&
      (place.isQuoted || /^(?:$|\n| ?[|\t<,;」])/.test(place.after))
    );
  if (isUuid(value)) return cue.kind === 'password' && place.followsCue;
  const isCommit = isHex(value) && [12, 40].includes(value.length);
  if (isCommit && (!place.followsCue || /(?:[([@#]|\b(?:in|of|by|since|see|from) )$|commit|revert/i.test(place.before)))
    return false;
  return cue.kind === 'password' || value.length >= 10;
}

/** Whether a value stands where a login's password does: after a user's name or a flag, with no name of its own. */
function followsUser(value: string, { before, after, name, joint, isQuoted }: Place): boolean {
  if (/log[io]n$/i.test(name) && /^[ =]?$/.test(joint)) return isRandom(value) && !isUuid(value);
  const afterFlag = / (?:-[pwa] ?|\/r?p[ :])["']?$/i.test(before);
  // Ids are hexadecimal, or have a prefix such as `cus_` or `web-`.
  const isId = isHex(value) || isUuid(value) || /^[a-z]+[_-][\w-]+$|^[A-Z\d_-]+$/.test(value);
  if (isId || (!afterFlag && (value.length > 32 || /[/=:]/.test(value)))) return false;
  if (!isRandom(value) && !hasPolicyShape(value) && !/^[A-Z]|123/.test(value)) return false;
  if (afterFlag) return true;
  if (/[=(]|^>/.test(joint) || /: |["']:/.test(joint + before.slice(-1)) || /^user$|ユーザ/i.test(name)) return false;
  if (isQuoted && /["'], ?["']$/.test(before)) {
    const isName =
      isRandom(value) &&
      !hasPolicyShape(value) &&
      (isMostlyWords(value) || /-.*-/.test(value) || !/\d|log[io]n|connect|user|admin/i.test(value + before));
    return !isName && USER_ARGUMENT.test(before);
  }
  if (/\w ?[/／] ?$/.test(before)) return true;
  return name !== '' && (!isWordAndNumber(value) || /^$|^\n|^ [-/]/.test(after));
}
