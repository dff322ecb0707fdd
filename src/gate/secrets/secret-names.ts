/** Finds the names that may introduce a secret, and says how surely each does. */

import { endsWithWord, matchAt, textBefore, wordSet, wordsOf } from './rule-helpers.ts';
import type { Strength } from './values.ts';

/** A name that may introduce a secret, such as `DB_PASSWORD` or `パスワード`. */
export interface SecretName {
  start: number;
  end: number;
  text: string;
  strength: Strength;
}

const SUFFIX =
  '(?:[_.-]?(?:prod(?:uction)?|dev|stg|staging|test|local|live|base|data|value|plain|old|new))?(?:_?\\d{1,2})?';
export const NAME_WORDS = ['pass', 'pw', 'psk', 'secret', 'token', 'key', 'cred', 'auth'];
const LATIN_WORD = new RegExp(
  `(pass(?:word|wd|phrase|code)?|pwd?|psk|secret|token|key|credentials?|auth)${SUFFIX}(?![\\w./-]|\\)(?!\\s{0,40}values))`,
  'iy',
);
/** A password's word with more of the name after it, as in `DB_PASSWORD_READONLY`. */
const INNER_WORD = /(pass(?:word|wd|phrase)?|pwd?|secret|key(?<=api[_.-]?key))([\w.-]{1,60})(?![\w.)/-])/iy;
const NAME_SO_FAR = /(?<=([\w.-]{0,80}))/y;
const JAPANESE_WORD =
  /パス(?:ワード?|フレーズ|コード)|ﾊﾟｽﾜ[ｰ-]ﾄﾞ|暗証番号|合言葉|Ｐ[Ｗｗ]Ｄ?|ｐｗ|[Ｐｐ](?:ＡＳＳ(?:ＷＯＲＤ)?|ａｓｓ(?:ｗｏｒｄ)?)|(シークレット(?:キー)?|トークン|キー(?<=(?:API|ＡＰＩ|アクセス|ライセンス|認証|暗号化?) ?キー)|秘密鍵)/g;

/** Keys that are public or only identify something, and secrets that are only referred to. */
export const PUBLIC_KEY =
  /(?:public|pub|publishable|site|host|primary|foreign|unique|cache|idempotency|partition|sort|row|object|recv|authorized|gpg|apt|verif(?:y|ier)|websocket)[ _.-]?keys?(?:token)?$|(?:existing\w{0,20}|from|pull|tls)[_-]?secret(?:key)?$|page_?token$/i;
/** A name has the strength of the first row that it matches, ignoring a suffix such as `_PROD`. */
const STRENGTHS: readonly (readonly [RegExp, Strength | undefined])[] = [
  [PUBLIC_KEY, undefined],
  [/^p(?:ass|wd?)$|(?:pass(?:word|wd|phrase|code)|(?<![a-z])psk|secret|(?:api|secret)[_.-]?key)$/i, 'password'], // DB_PASSWORD, apiKey
  [
    /(?:db|sql|admin|user|root|login|smtp|mail|ftp|ssh|redis|proxy|auth|store|key|require)[_.-]?p(?:ass|wd?)$/i,
    'password',
  ],
  [/_P(?:ASS|WD?)$/, 'password'], // ORA_PWD
  [/(?:^|[_.-])p(?:ass|wd?)$|(?:token|credentials?)$/i, 'token'], // render_pass, accessToken
  [/[a-z]P(?:ass|wd?)$/, 'token'], // shadowPass
  [
    /(?:access|account|auth|app|client|consumer|encrypt(?:ion)?|aes|hmac|jwt|license|master|signing|subscription)[_.-]?key$/i,
    'token',
  ],
  [/(?:^|[a-z_.-])key$|(?:^|[_.-])auth$/i, 'key'], // any other key
];

/** The last words of names whose values identify, locate or describe something, and so are no secret. */
const DESCRIPTIVE_WORDS = wordSet(`id ids uid gid guid uuid uids uuids guids kid name username label title message msg
  description type kind class format pattern regex regexp chars alphabet charset algorithm alg method policy length len
  size count version rev revision ref commit sha md h hash hashed digest checksum integrity fingerprint thumbprint etag
  arn uri url href src endpoint host server file path dir image tag build header field param column prefix error code at
  date time expiry color icon public constraint index template realm`);

/** Whether a name ends in a word such as `id`, `file` or `length`. */
export const isDescriptive = (name: string) => endsWithWord(name.slice(-14), DESCRIPTIVE_WORDS);

/**
 * Before a secret's word, these make a name that only speaks about it. Its value is a mode, a route, a caption, an
 * error's code, or the name of the place where the secret is kept.
 */
const SPEAKING_WORDS = wordSet(`change forgot forget hide remember reset show update use ask save generate
  validate verify edit toggle button btn hint label lbl title placeholder screen route url path error err msg message
  invalid incorrect wrong missing empty expired weak col column field param header attr prop pref type`);
const SECRET_WORDS = wordSet('password passwd pass pwd pw secret token api key');

function speaksAbout(name: string): boolean {
  const words = wordsOf(name);
  return SPEAKING_WORDS.has(words.findLast((word) => !SECRET_WORDS.has(word)) ?? '');
}

const STARTS_SMALL = /^[a-z]/;
const ENDS_IN_CAPITAL = /[A-Z]$/;
const MORE_CAPITALS = /^[A-Z](?![a-z])/;

/** `tokenizer` and `PASSED` are other words, but `tokenForBatch` and `PASS_2` are not. */
function continuesWord(word: string, rest: string): boolean {
  return STARTS_SMALL.test(rest) || (ENDS_IN_CAPITAL.test(word) && MORE_CAPITALS.test(rest));
}

/** Every secret's name in the text, in order, given where each of `NAME_WORDS` starts. */
export function findSecretNames(text: string, starts: readonly number[], hasOtherScripts: boolean): SecretName[] {
  const latin: SecretName[] = [];
  for (const index of starts) {
    const name = nameEndingAt(text, index) ?? nameAround(text, index);
    if (name) latin.push(name);
  }
  if (!hasOtherScripts) return latin;
  const japanese = Array.from(text.matchAll(JAPANESE_WORD), ({ index, 0: match, 1: token }): SecretName => {
    return { start: index, end: index + match.length, text: match, strength: token ? 'token' : 'password' };
  });
  return latin.concat(japanese).sort((a, b) => a.start - b.start);
}

const nameBefore = (text: string, index: number) => matchAt(NAME_SO_FAR, text, index)?.[1] ?? '';

const SUBJECT_OF_VERB = /^\W*(?:[A-Za-z]+ )*(?:[A-Za-z]+s|first|second|should|must) $/;
const FAIL = /\bfail\b/;

/** Whether the `pass` at `index` is the one of "Tests pass", or the opposite of `fail`. */
function isVerbOrVerdict(text: string, index: number): boolean {
  return SUBJECT_OF_VERB.test(textBefore(text, index)) || FAIL.test(text.slice(Math.max(0, index - 40), index + 40));
}

/** The name whose last word, but for a suffix such as `_PROD`, starts at `index`. */
function nameEndingAt(text: string, index: number): SecretName | undefined {
  const [match, word] = matchAt(LATIN_WORD, text, index) ?? [];
  if (!match || !word) return undefined;
  const before = nameBefore(text, index);
  const stem = before + word;
  const [start, end] = [index - before.length, index + match.length];
  const strength = STRENGTHS.find(([pattern]) => pattern.test(stem))?.[1];
  if (!strength) return undefined;
  const name = { start, end, text: text.slice(start, end), strength };
  if (stem === 'pass' && isVerbOrVerdict(text, index)) return { ...name, strength: 'possible' };
  if (strength === 'key' || !speaksAbout(stem)) return name;
  return { ...name, strength: strength === 'password' ? 'mention' : 'possible' };
}

/** The name that has a password's word at `index`, and other words after it. */
function nameAround(text: string, index: number): SecretName | undefined {
  const [match, word, rest] = matchAt(INNER_WORD, text, index) ?? [];
  if (!match || !word || !rest || continuesWord(word, rest) || isDescriptive(rest)) return undefined;
  const [start, end] = [index - nameBefore(text, index).length, index + match.length];
  return { start, end, text: text.slice(start, end), strength: 'possible' };
}

const NAME_WORD = new RegExp(NAME_WORDS.join('|'), 'gi');

/** Whether any of the texts names a secret. The document readers ask, so as to keep such a name next to its value. */
export function namesSecret(texts: { text: string }[]): boolean {
  return texts.some(({ text }) => {
    const starts = Array.from(text.matchAll(NAME_WORD), ({ index }) => index);
    return findSecretNames(text, starts, true).length > 0;
  });
}
