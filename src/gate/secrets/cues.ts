/** Finds cues: words such as `password` or `login`, near which a secret may stand. Each has a kind, for its strength. */

import { anyOf, isAscii, matchAt, startsWithAny, wordSet } from './rule-helpers.ts';
import { isDescriptive, NAME_WORDS, PUBLIC_KEY, type SecretName } from './secret-names.ts';

/**
 * What a word suggests of the literals around it. Near a `password` they may be short, or chosen by a person. Near a
 * `key` they must look generated. A `hint` says least, so they must also be unlike an id. A `pair` is no word, but the
 * comma between two literals that may be a user and a password.
 */
export type CueKind = 'password' | 'key' | 'hint' | 'pair';

/** A word near which a secret may stand. */
export interface Cue {
  start: number;
  end: number;
  kind: CueKind;
}

const WORDS = {
  password: `password passwd passphrase passcode passwort pass passe chpasswd htpasswd passin passout pwd pw psk secret cred credential
    securestring kennwort contrase senha`,
  key: `key keystore token auth authenticate authentication authenticator authorization salt pepper otp crypt crypto
    cryption cipher hmac jwt fernet sign signing signature cookie sessid sessionid community recovery license licence
    bearer aes`,
  hint: `login logon signin user username useradd admin root account connect connection ssid wifi sudo protect unlock
    administrator tochararray smtp imap ftp ldap vpn wi-fi identity webhook sequelize datasource pdo btoa snmp`,
};
const KINDS = new Map(
  (['password', 'key', 'hint'] as const).flatMap((kind) => [...wordSet(WORDS[kind])].map((word) => [word, kind])),
);
/** A command's flags for a user or a password. */
const FLAGS = [' -p', ' -u', ' -w ', ' -a ', ' -k ', ' /p', ' /u', ' /rp'];
/** How the cues begin, apart from `NAME_WORDS`. */
export const CUE_WORDS = [...KINDS.keys()]
  .filter((word, _, all) => ![...all, ...NAME_WORDS].some((stem) => stem !== word && word.startsWith(stem)))
  .filter((word) => !NAME_WORDS.includes(word))
  .concat(FLAGS);
export const PAIR_SEPARATORS = ['", "', "', '", '","', "','", ' / '];

/** A word of a name in any style, and the rest of the name. */
const NAME_PART =
  /((?:[Pp]assword|PASSWORD)(?!less)|[Ss]ecureString|toCharArray|[Ss]ession_?[Ii]d|Wi-Fi|[A-Z]{2,}(?![a-z])|[A-Za-z][a-z]*)([\w.-]{0,60})/y;
/** Where a cue's letters are no cue. */
const IN_OTHER_WORD = anyOf(
  /(?<=\.[a-z]{2,3}\/[\w./-]{0,80})/y, // a URL, a package's path
  /(?<=[A-Za-z\d+/]{32})|(?=[A-Za-z\d+/]{32})/, // base64
  /(?=[Pp][WwSs]|[JjOo])(?:(?<=[A-Za-z\d+/]{20})|(?=[A-Za-z\d+/]{24}))/, // the shortest cues, in less of it
  /(?<=[A-Z])(?<!DB|ROOT|ADMIN)PW\b|(?<=\$)PWD/, // an opcode such as CMPW, the working directory
  /(?<=[a-z])sign|[Ss]ign(?:[ -]?[Ee]xt| bit)|(?<![\x22\x27])root|Root/, // assign, a number's sign, a tree's root
  /token\.[A-Z]|(?<=(?:[Kk]ey|[Pp]age|[Nn]ext)_?)[Tt]oken/, // a lexer's or a page's token
);
/** Beside the names that `findSecretNames` knows: passwords in other scripts, keys, and logins. */
const OTHER_SCRIPT =
  /(密[码碼]|비밀번호|[Пп]ароль|認証情報|資格情報|パス(?<![ァ-ヶー一-龠]..)[は:：]|ﾊﾟｽ[:：])|(接続情報|認証|コミュニティ名|鍵|キー(?![ァ-ヶ])|密钥)|ログイン|接続|ユーザ|ﾕｰｻﾞ|アカウント|管理者/g;
/** A second literal of a password's length, with a digit or with capitals inside, or such a word after a slash. */
const PAIR =
  /(?<=\w)["'], ?(?=["'](?=[^\s"']{0,31}?(?:\d|[A-Z][a-z]?[A-Z]))[^\s"']{8,64}["'](?:[,);\n]|$))|(?<=[\w`]) \/ (?=[!-~]{3,31}\d)/y;

const API_KEY = /api[ _.-]?key/i;
const COMPOUND_KEY = /[a-z_-]key$/i;

/** The cue whose word starts at `start`, if that is a word of its own in a name that does not describe a secret. */
function cueAt(text: string, start: number, isCode: boolean): Cue | undefined {
  if (text[start] === ' ')
    return startsWithAny(text.charAt(start + 1), '-/') ? { start, end: start + 3, kind: 'hint' } : undefined;
  const [name = '', part = '', rest = ''] = matchAt(NAME_PART, text, start) ?? [];
  const word = part.toLowerCase().replace('_', '');
  const kind = KINDS.get(word) ?? (word.endsWith('s') ? KINDS.get(word.slice(0, -1)) : undefined);
  // `password_hash` names a digest, but `password_hash(…)` is given the password.
  const isHashing = rest.endsWith('.hash') || (rest.endsWith('hash') && text[start + name.length] === '(');
  if (!kind || (rest && isDescriptive(rest) && !isHashing) || matchAt(IN_OTHER_WORD, text, start)) return;
  const cue = { start, end: start + name.length, kind };
  if (!['key', 'keys', 'cipher', 'signature', 'crypto'].includes(word)) return cue;
  // In code, these words alone far more often belong to a map or to test data than to a credential.
  const stem = text.slice(Math.max(0, start - 16), start) + word;
  if (PUBLIC_KEY.test(stem)) return undefined;
  if (API_KEY.test(stem)) return { ...cue, kind: 'password' };
  return isCode && !COMPOUND_KEY.test(stem) ? { ...cue, kind: 'hint' } : cue;
}

/** Every cue in the text, in order, given where its words and `PAIR_SEPARATORS` start, and the secrets' names. */
export function findCues(
  text: string,
  starts: { words: number[]; pairs: number[]; hasOtherScripts: boolean },
  names: readonly SecretName[],
  isCode: boolean,
): Cue[] {
  const cues: Cue[] = [];
  for (const start of starts.words) {
    const cue = cueAt(text, start, isCode);
    if (cue) cues.push(cue);
  }
  for (const start of starts.pairs) {
    if (matchAt(PAIR, text, start)) cues.push({ start, end: PAIR.lastIndex, kind: 'pair' });
  }
  for (const { start, end, strength, text: name } of names) {
    if (!isAscii(name)) cues.push({ start, end, kind: strength === 'password' ? 'password' : 'key' });
  }
  for (let found = starts.hasOtherScripts && matchAt(OTHER_SCRIPT, text, 0); found; found = OTHER_SCRIPT.exec(text)) {
    cues.push({
      start: found.index,
      end: OTHER_SCRIPT.lastIndex,
      kind: found[1] ? 'password' : found[2] ? 'key' : 'hint',
    });
  }
  return cues.sort((a, b) => a.start - b.start);
}
