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
}

/** How the words below begin, apart from `NAME_WORDS`. */
export const CUE_WORDS = [
  ...'psk securestring salt crypt hmac jwt fernet sess cookie community'.split(' '),
  ...'login logon signin user admin connect ssid wifi'.split(' '),
  ...[' -p', ' -u', ' -w', ' -a', ' /p', ' /u', ' /rp', '", "', "', '", '","', "','"],
];

const PASSWORD_NAME =
  /pass(?:words?|wd|phrases?|codes?)|pass(?:in|out)?(?<!(?:by|com|sur)pass)|pwd(?<!\$pwd)|pw|psk|secrets?|securestring|cred(?:ential)?s?|keys?(?<=api[ _.-]?keys?)/;
const KEY_NAME =
  /keys?(?<=(?:access|account|auth|app|client|consumer|crypt(?:ion|o)?|aes|hmac|jwt|licen[cs]e|master|private|shared|sign(?:ing)?|subscription|service|product)[ _.-]?keys?)|tokens?(?<!(?:publickey|page|next)_?tokens?)|salt/;
const KEY_USE =
  /auth(?<!oauth)(?:enticat(?:e|ion|or)|orization)?|crypt(?<=(?:en|de)crypt)|keystore|hmac|jwt|fernet|sess(?:ion)?_?id(?==)|cookie|community/;
const LOGIN_WORD = /log[io]n|signin|user(?:name|add)?|admin|connect(?:ion)?|ssid|wifi|key(?<=\skey)(?= )/;
/** A command's flag for a user or a password, or two literals side by side. */
const LOGIN_SYNTAX = / -[pu]| -[wa] | \/r?[pu][ :]|["'], ?["'](?=[^\s"']{8,32}["'][,)])/;
const CUE = new RegExp(
  [PASSWORD_NAME, KEY_NAME, KEY_USE, LOGIN_WORD, LOGIN_SYNTAX].map(({ source }) => `(${source})`).join('|'),
  'iy',
);
const REST_OF_NAME = /[\w.-]{0,60}/y;
/** In a URL or a package's path, in base64 or in an opcode such as `CMPW`, the letters are no cue. */
const IN_OTHER_WORD =
  /(?<=\.[a-z]{2,3}\/[\w./-]{0,80})|(?=[Pp][WwSs]|[Jj])(?:(?<=[A-Za-z\d+/]{20})|(?=[A-Za-z\d+/]{24}))|(?<=[A-Z])(?<!DB|ROOT|ADMIN)PW\b|token\.[A-Z]/y;
const JAPANESE_CUE = /(認証情報|資格情報|接続情報|鍵)|ログイン|ユーザ|アカウント/g;

/** Every cue in the text, in order, given where each of `NAME_WORDS` and `CUE_WORDS` starts, and the secrets' names. */
export function findCues(text: string, starts: readonly number[], names: readonly SecretName[]): Cue[] {
  const cues: Cue[] = [];
  for (const start of starts) {
    const [match, password, key, use, , syntax] = matchAt(CUE, text, start) ?? [];
    if (!match) continue;
    const end = start + match.length;
    const rest = syntax ? '' : (matchAt(REST_OF_NAME, text, end)?.[0] ?? '');
    if (rest && (continuesWord(match, rest) || isDescriptive(rest))) continue;
    if (!syntax && matchAt(IN_OTHER_WORD, text, start)) continue;
    const kind = password ? 'password' : key || use ? 'key' : 'login';
    cues.push({ start, end: end + rest.length, kind, isName: Boolean(password || key) });
  }
  for (const { start, end, strength, text: name } of names) {
    if (name > '~') cues.push({ start, end, kind: strength === 'password' ? 'password' : 'key', isName: true });
  }
  for (const { index, 0: match, 1: name } of text.matchAll(JAPANESE_CUE)) {
    cues.push({ start: index, end: index + match.length, kind: name ? 'key' : 'login', isName: Boolean(name) });
  }
  return cues.sort((a, b) => a.start - b.start);
}
