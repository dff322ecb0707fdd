import { matchAt } from './span.ts';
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
export const NAME_WORDS = ['pass', 'pw', 'secret', 'token', 'key', 'credential', 'auth'];
const LATIN_WORD = new RegExp(
  `(pass(?:word|wd|phrase|code)?|pwd?|secret|token|key|credentials?|auth)${SUFFIX}(?![\\w.)/-])`,
  'iy',
);
const NAME_SO_FAR = /(?<=([\w.-]{0,80}))/y;
const JAPANESE_WORD =
  /パス(?:ワード?|フレーズ|コード)|ﾊﾟｽﾜ[ｰ-]ﾄﾞ|暗証番号|合言葉|Ｐ[Ｗｗ]Ｄ?|ｐｗ|[Ｐｐ](?:ＡＳＳ(?:ＷＯＲＤ)?|ａｓｓ(?:ｗｏｒｄ)?)|(シークレット(?:キー)?|トークン|キー(?<=(?:API|ＡＰＩ|アクセス|ライセンス|認証|暗号化?) ?キー)|秘密鍵)/g;

/** The first row that a name, up to the end of its last secret word, matches. */
const STRENGTHS: readonly (readonly [RegExp, Strength | undefined])[] = [
  [/(?:public|pub|site|host|primary|foreign|cache)[_.-]?key$|(?:existing|pull|tls)[_-]?secret$/i, undefined],
  [/(?:pass(?:word|wd|phrase|code)|secret|(?:api|secret)[_.-]?key)$/i, 'password'],
  [
    /(?:db|sql|admin|user|root|login|smtp|mail|ftp|ssh|redis|proxy|auth|store|key|require)[_.-]?p(?:ass|wd?)$/i,
    'password',
  ],
  [/^p(?:ass|wd?)$/i, 'password'],
  [/_P(?:ASS|WD?)$/, 'password'],
  [/(?:^|[_.-])p(?:ass|wd?)$|(?:token|credentials?)$/i, 'token'],
  [/[a-z]P(?:ass|wd?)$/, 'token'],
  [/(?:access|account|auth|app|client|consumer|encryption|license|master|signing|subscription)[_.-]?key$/i, 'token'],
  [/(?:private|shared)[_.-]?key$|(?:^|[_.-])(?:key|auth)$/i, 'key'],
];

/** Every secret's name in the text, in order, given where each of `NAME_WORDS` starts. */
export function findSecretNames(text: string, starts: readonly number[]): SecretName[] {
  const latin: SecretName[] = [];
  for (const index of starts) {
    const [match, word] = matchAt(LATIN_WORD, text, index) ?? [];
    if (!match || !word) continue;
    const stem = (matchAt(NAME_SO_FAR, text, index)?.[1] ?? '') + word;
    const start = index + word.length - stem.length;
    const strength = STRENGTHS.find(([pattern]) => pattern.test(stem))?.[1];
    const end = index + match.length;
    if (strength) latin.push({ start, end, text: text.slice(start, end), strength });
  }
  if (!matchAt(JAPANESE_WORD, text, 0)) return latin;
  JAPANESE_WORD.lastIndex = 0;
  const japanese = Array.from(text.matchAll(JAPANESE_WORD), ({ index, 0: match, 1: token }): SecretName => {
    return { start: index, end: index + match.length, text: match, strength: token ? 'token' : 'password' };
  });
  return latin.concat(japanese).sort((a, b) => a.start - b.start);
}
