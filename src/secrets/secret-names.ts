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
// Few and short alternatives keep these two scans fast: they are all that most text ever meets.
const LATIN_WORD = new RegExp(
  `(pass(?:word|wd|phrase|code)?|pwd?|secret|token|key|credentials?|auth)${SUFFIX}(?![\\w.)/-])`,
  'gi',
);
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
  [/^(?:PWD?|Pwd?)$|_P(?:ASS|WD?)$/, 'password'],
  [/(?:^|[_.-])p(?:ass|wd?)$|(?:token|credentials?)$/i, 'token'],
  [/[a-z]P(?:ass|wd?)$/, 'token'],
  [/(?:access|account|auth|app|client|consumer|encryption|license|master|signing|subscription)[_.-]?key$/i, 'token'],
  [/(?:private|shared)[_.-]?key$|(?:^|[_.-])(?:key|auth)$/i, 'key'],
];

/** Every secret's name in the text, in order. */
export function findSecretNames(text: string): SecretName[] {
  const latin: SecretName[] = [];
  for (const { index, 0: match, 1: word = '' } of text.matchAll(LATIN_WORD)) {
    let start = index;
    while (start > 0 && index - start < 80 && /[\w.-]/.test(text.charAt(start - 1))) start--;
    const stem = text.slice(start, index + word.length);
    const strength = STRENGTHS.find(([pattern]) => pattern.test(stem))?.[1];
    const end = index + match.length;
    if (strength) latin.push({ start, end, text: text.slice(start, end), strength });
  }
  const japanese = Array.from(text.matchAll(JAPANESE_WORD), ({ index, 0: match, 1: token }): SecretName => {
    return { start: index, end: index + match.length, text: match, strength: token ? 'token' : 'password' };
  });
  return latin.concat(japanese).sort((a, b) => a.start - b.start);
}
