import { continuesWord, isDescriptive, type SecretName } from './secret-names.ts';
import { matchAt } from './span.ts';

/**
 * What a word suggests of the literals around it. Near a `password` they may be short, or chosen by a person. Near a
 * `key` they must look generated. A `login` says least: a password may follow the user's name.
 */
export type CueKind = 'password' | 'key' | 'login';

/** A word near which a secret may stand. */
export interface Cue {
  start: number;
  end: number;
  kind: CueKind;
  /** Whether it is a secret's name, whose value may be on a line below. */
  isName: boolean;
  /** Whether it is no word, but the comma between two literals that may be a user and a password. */
  isPair: boolean;
}

/** How the cues begin, apart from `NAME_WORDS`. */
export const CUE_WORDS = [
  ...'psk securestring kennwort contrase senha salt otp crypt hmac jwt fernet sign( sess cookie community'.split(' '),
  ...'login logon signin user admin connect ssid wifi sudo openssl'.split(' '),
  ...['"root', "'root", ' -p', ' -u', ' -w', ' -a', ' /p', ' /u', ' /rp'],
];
export const PAIR_SEPARATORS = ['", "', "', '", '","', "','"];

const PASSWORD_NAME =
  /pass(?:words?(?!less)|wd|phrases?|codes?|wort)|passe(?<=de passe)|pass(?:in|out)?(?<!(?:by|com|sur)pass)|pwd(?<!\$pwd)|pw|psk|secrets?|securestring|cred(?:ential)?s?|keys?(?<=api[ _.-]?keys?)|kennwort|contraseña|senha/;
const KEY_NAME =
  /keys?(?<=(?:access|account|auth|app|client|consumer|crypt(?:ion|o)?|aes|hmac|jwt|licen[cs]e|master|private|shared|sign(?:ing)?|subscription|service|product)[ _.-]?keys?)|tokens?(?<!(?:publickey|page|next)_?tokens?)|salt|otp(?<![a-gi-su-z]otp)/;
/** What takes a key as an argument. */
const KEY_USE =
  /auth(?<!oauth)(?:enticat(?:e|ion|or)|orization)?|crypt(?<=(?:en|de|b|s)crypt)|keystore|hmac|jwt|fernet|sign(?<![a-z]sign)(?=\()|sess(?:ion)?_?id(?==)|cookie|community/;
const LOGIN_WORD =
  /log[io]n|signin|user(?:s|name|add)?|admin|["']root(?=["'])|connect(?:ion)?|ssid|wifi|key(?<=\skey)(?= )|sudo(?= -S)|openssl(?= enc)/;
/** A command's flag for a user or a password. */
const LOGIN_FLAG = / -[pu]| -[wa] | \/r?[pu][ :]/;
const CUE = new RegExp(
  [PASSWORD_NAME, KEY_NAME, KEY_USE, LOGIN_WORD, LOGIN_FLAG].map(({ source }) => `(${source})`).join('|'),
  'iy',
);
const REST_OF_NAME = /[\w.-]{0,60}/y;
/** In a URL or a package's path, in base64 or in an opcode such as `CMPW`, the letters are no cue. */
const IN_OTHER_WORD =
  /(?<=\.[a-z]{2,3}\/[\w./-]{0,80})|(?=[Pp][WwSs]|[JjOo])(?:(?<=[A-Za-z\d+/]{20})|(?=[A-Za-z\d+/]{24}))|(?<=[A-Z])(?<!DB|ROOT|ADMIN)PW\b|token\.[A-Z]/y;
/** Beside the names that `findSecretNames` knows: passwords in other scripts, keys, and logins. */
const OTHER_SCRIPT =
  /(密[码碼]|비밀번호|[Пп]ароль|認証情報|資格情報)|(接続情報|鍵|キー(?![ァ-ヶ])|密钥)|ログイン|ユーザ|アカウント/g;
/** A second literal of a password's length, with a digit or with capitals inside. */
const PAIR = /(?<=\w)["'], ?(?=["'](?=[^\s"']{0,31}?(?:\d|[A-Z][a-z]?[A-Z]))[^\s"']{8,32}["'](?:[,);\n]|$))/y;

/** Every cue in the text, in order, given where its words and `PAIR_SEPARATORS` start, and the secrets' names. */
export function findCues(text: string, words: number[], pairs: number[], names: readonly SecretName[]): Cue[] {
  const cues: Cue[] = [];
  for (const start of words) {
    const found = matchAt(CUE, text, start);
    if (!found) continue;
    const { 0: word, 1: password, 2: key, 3: use, 5: flag } = found;
    const end = start + word.length;
    const rest = flag ? '' : (matchAt(REST_OF_NAME, text, end)?.[0] ?? '');
    if (rest && (continuesWord(word, rest) || (isDescriptive(rest) && !rest.endsWith('.hash')))) continue;
    if (!flag && matchAt(IN_OTHER_WORD, text, start)) continue;
    const kind = password ? 'password' : key || use ? 'key' : 'login';
    cues.push({ start, end: end + rest.length, kind, isName: Boolean(password || key), isPair: false });
  }
  for (const start of pairs) {
    if (matchAt(PAIR, text, start))
      cues.push({ start, end: PAIR.lastIndex, kind: 'login', isName: false, isPair: true });
  }
  for (const { start, end, strength, text: name } of names) {
    if (name > '~')
      cues.push({ start, end, kind: strength === 'password' ? 'password' : 'key', isName: true, isPair: false });
  }
  for (let found = matchAt(OTHER_SCRIPT, text, 0); found; found = OTHER_SCRIPT.exec(text)) {
    const kind = found[1] ? 'password' : found[2] ? 'key' : 'login';
    cues.push({ start: found.index, end: OTHER_SCRIPT.lastIndex, kind, isName: kind !== 'login', isPair: false });
  }
  return cues.sort((a, b) => a.start - b.start);
}
