/**
 * Recognises the places where only a credential would stand, such as after a user's name in a login call. A password
 * that a person chose is masked only there, since elsewhere it could be the name of a host, a table or a user.
 */

import { callAround, looksUp, opensSession, takesSecret } from './calls.ts';
import type { Cue } from './cues.ts';
import { isChosen } from './randomness.ts';
import { anyOf, endsWithAny, endsWithWord, hasAny, hasDigit, hasWord, wordSet, wordsOf } from './rule-helpers.ts';

/** From the surest to the weakest. `word` is a word and a number, and `chosen` whatever else people make up. */
export type ValueShape = 'policy' | 'random' | 'word' | 'chosen';

/** A word near a cue that has the shape of a secret, and what stands around it. */
export interface SecretCandidate {
  start: number;
  value: string;
  shape: ValueShape;
  before: string;
  after: string;
  /** The word before the value, and the signs between the two. */
  name: string;
  separator: string;
  /** Whether the separator assigns the value to that name. */
  isNamed: boolean;
  isQuoted: boolean;
  /** How far after the cue's start it starts. */
  distance: number;
}

type PlaceTest = (candidate: SecretCandidate, cue: Cue, text: string) => boolean;

const PASSWORD_WORDS = wordSet('password passwords passwd passphrase pass pwd pw');
/** `masked` is what an earlier pass has left of a password. */
const SECRET_WORDS = new Set([...PASSWORD_WORDS, 'secret', 'credentials', 'masked']);
const KEEPING_WORDS = wordSet('secret secrets cred creds credential credentials passwd htpasswd chpasswd key keys');
const USER_WORDS = wordSet('user users username login account accounts admin administrator root sa mail email sender');
const SUPERUSERS = wordSet('admin administrator root sa');
/** The names under which an entry, a test or a schema gives the value of what it has just named. */
const VALUE_WORDS = wordSet('value default example with text current next new old confirm confirmation');

/** Calls that report on a password, and are given a message or its code. */
const REPORTING_WORDS = wordSet('exception error errors reject log logger message label click');

const ADDRESS =
  /^["'](?:localhost|(?:db|host|server)\d+|(?:jdbc|dbi|mysql|pgsql):.*|DSN=.*|\w+:\/\/.*|[\w-]+(?:\.[\w-]+){2,})["']$/;
const USER_LITERAL = /^["']([A-Za-z][\w.@\\=,+-]*)["']$/;

/** An argument that a password follows is its user. */
const isBeforePassword = (after: string) => after[1] === ',' && hasWord(after.slice(2).split(',')[0], SECRET_WORDS);

/** `new Sequelize('shop', 'shop_user', '…')`, `bcrypt.hash('…', 10)`, `"…".toCharArray()` */
const isArgument: PlaceTest = ({ start, after, isQuoted }, _cue, text) => {
  if (!isQuoted) return false;
  if (after.startsWith('.toCharArray', 1) || (after.startsWith('.equals', 1) && hasWord(after, PASSWORD_WORDS)))
    return true;
  const call = callAround(text, start - 1);
  if (!call) return false;
  const { callee, earlier } = call;
  const previous = earlier.at(-1);
  if (previous === undefined) return takesSecret(callee) && !looksUp(callee);
  if (isBeforePassword(after)) return false;
  const user = USER_LITERAL.exec(previous)?.[1];
  if (!user) return takesSecret(callee) || (opensSession(callee) && endsWithWord(previous, USER_WORDS));
  // A host comes first, and is followed by a user or a database.
  if (ADDRESS.test(previous)) return false;
  if (earlier.some((argument) => ADDRESS.test(argument)) || user.includes('@') || SUPERUSERS.has(user)) return true;
  return takesSecret(callee) || opensSession(callee);
};

const AFTER_USER_AND_SIGN = /([\w.@\\-]{2,60})[`"'」*]{0,2}( ?[/／] ?|[:%,]|(?<=@\S+) (?:and|with) )[`"'「*]{0,2}$/;
const CAPITALISED = /^[A-Z][a-z]+\d*$/;
const SPEAKS_OF_LOGIN =
  /\b(?:log(?:ged)?|sign) ?[io]n|cred(?:s|ential)|account|passw|pwd|\bpw\b|auth\b|basic|btoa| -u |ログ[イオ]ン|アカウント|認証|パスワード|接続(?!先)/i;

/** `admin / … でログイン`, `echo deploy:… | chpasswd`, `smbclient -U backup%…` */
const followsUser: PlaceTest = ({ start, value, before, after }, _cue, text) => {
  const [pair, user = '', sign = ''] = AFTER_USER_AND_SIGN.exec(before) ?? [];
  if (!pair) return false;
  const lead = before.slice(0, -pair.length);
  // `web01 / web02` is a list, and a path has more slashes.
  const isSameSeries = hasDigit(user) && wordsOf(user).join() === wordsOf(value).join();
  if (isSameSeries || endsWithAny(lead, '/:') || after.startsWith('/')) return false;
  const isSpaced = sign.length > 1 || sign === '／';
  if (sign === ',') return lead.endsWith('-u ');
  if (!isSpaced) return (SUPERUSERS.has(user) && lead.endsWith('(')) || SPEAKS_OF_LOGIN.test(`${lead} ${after}`);
  // `Chrome / Firefox115` are products.
  if (CAPITALISED.test(user) && !hasWord(user, USER_WORDS)) return false;
  // The heading of a list of accounts may be some lines above.
  const around = text.slice(Math.max(0, start - 200), start) + after;
  return user.includes('@') || hasWord(user, USER_WORDS) || SPEAKS_OF_LOGIN.test(around);
};

/** Each ends where a command's password starts. */
const BEFORE_COMMAND_PASSWORD = anyOf(
  // A flag for the password, after one for the user. A blank after mysql's -p makes the next word a database.
  /(?:[ "'](?:-[uUD](?! -)|--user|\/r?u)|\blogin |\b(?:un)?(?:zip|rar) |\b7za?\b).*(?<=[ "'])(?:-P ?|\/r?p[ :]|-p:?|(?<!(?:mysql|maria|docker|mkdir|cp ).*)-p )["']?$/,
  /(?:\bredis-cli .*-a| -D .*-w|\bopenssl .*-k|\bsnmp\w+ .*-c|\bvault login| \/p) ["']?$/, // flags that other commands use otherwise
);
/** A user's name as an argument of its own: `net user batch …`, `add_user worker …`, `net use \\nas\share …`. */
const BEFORE_POSITIONAL_PASSWORD =
  /(?:(?:^|net |add_?)user \S+|\buser \S+ using|(?:change_password|htpasswd -\w*b\w* \S+) \S+|net use .*(?:\\\\\S+|\/user:\S+)|(?:enable|username \S+ .*) ?secret(?: 0)?|\.(?:un)?protect) ["']?$/i;
const PIPED_TO_LOGIN = /^["']? ?\|.*(?:passw|sudo -S|login |kinit)/;

const isCommandArgument: PlaceTest = ({ before, after }) =>
  BEFORE_COMMAND_PASSWORD.test(before) || BEFORE_POSITIONAL_PASSWORD.test(before) || PIPED_TO_LOGIN.test(after);

/** Only signs and particles stand between a password's word and its value. */
const SHORT_GAP = /^[^\w\u3041-\u30fa\u4e00-\u9fff\n]{0,4}(?:欄?[にはを、]{1,2})?[ :`"'「（(*]{0,3}$/;
/** The sentence says that what comes next is the value. */
const LEADS_TO_VALUE = /(?:\bis|\b(?:set|changed?) .*to|は[^!-~。]{0,6}|たら)[ :`"'「（(*]{0,3}$/i;
const GOES_ON_ABOUT_IT =
  /^[`"'」）)* ]{0,3}(?:を(?:参照|開|確認)|[のか]|に(?:保|記|格)|で(?:管理|対応|保)|[ァ-ヶ一-龠])/;
const ENDS_LINE = /^(?:\\[rn])?["'`]?(?:\n|$)/;

/** Whether the cue is a password's own word. After `secret`, `credentials` and `passwd` may come a name. */
function isPasswordWord(cue: Cue, text: string): boolean {
  return cue.kind === 'password' && !hasWord(text.slice(cue.start, cue.end), KEEPING_WORDS);
}

/** `rootpw …`, `パスワードに … を入力`, `The password for ops is …` */
const isSaidToBePassword: PlaceTest = ({ start, before, after }, cue, text) => {
  if (start < cue.end || start - cue.start > before.length || !isPasswordWord(cue, text)) return false;
  const word = text.slice(cue.start, cue.end);
  const gap = text.slice(cue.end, start);
  // `password_mode` goes on to name something else, and a bare `pass` is a verb.
  const isVerb = word === 'pass' && !endsWithAny(text.charAt(cue.start - 1), '_-');
  const isJoined = wordsOf(word).length <= 1 && !isVerb && SHORT_GAP.test(gap) && !hasAny(gap, '/,[');
  return (isJoined || LEADS_TO_VALUE.test(before)) && !GOES_ON_ABOUT_IT.test(after);
};

/** `page.fill('#password', '…')`, `password = decode("…")`, the children of `passwords:` */
const followsPasswordWord: PlaceTest = ({ start, before, after, name, separator, isNamed, isQuoted }, cue, text) => {
  if (cue.kind !== 'password' || start < cue.end) return false;
  const isOnLine = start - cue.start <= before.length;
  if (isNamed) {
    if (endsWithWord(name, VALUE_WORDS) || endsWithWord(name, PASSWORD_WORDS)) return true;
    return !isOnLine && text.slice(cue.start, cue.end).toLowerCase() === 'passwords';
  }
  if (!isOnLine) return isPasswordWord(cue, text) && ENDS_LINE.test(after) && wordsOf(before).length <= 2;
  if (!isQuoted || before.endsWith('`') || separator.includes('[')) return false;
  // Any other literal of the statement counts, but for a key to look up, an item of a list and a message.
  const call = callAround(text, start - 1);
  if (!call) return !separator.includes(',') && endsWithAny(before, '"\'');
  if (hasWord(call.callee, REPORTING_WORDS)) return false;
  if (call.earlier.length === 0) return !looksUp(call.callee);
  return call.earlier.some((argument) => hasWord(argument, SECRET_WORDS));
};

const KEY_WORDS = wordSet('salt pepper community');

/** `SALT = "…"`, `key: …` under `jwt:`, `USERS = { admin: "…" }` */
const isUnderTellingName: PlaceTest = ({ start, name, isNamed, isQuoted }, cue, text) => {
  if (endsWithWord(name, KEY_WORDS)) return isNamed || isQuoted || name === 'community';
  if (name === 'key') return isNamed && text.slice(cue.start, cue.end).toLowerCase() === 'jwt';
  return (
    isNamed && isQuoted && SUPERUSERS.has(name) && wordsOf(text.slice(Math.max(0, start - 80), start)).includes('users')
  );
};

const SURE_PLACES = [isArgument, followsUser, isCommandArgument, isSaidToBePassword];
const LIKELY_PLACES = [followsPasswordWord, isUnderTellingName];

export function isInCredentialPlace(candidate: SecretCandidate, cue: Cue, text: string): boolean {
  const isIn = (place: PlaceTest) => place(candidate, cue, text);
  return SURE_PLACES.some(isIn) || (isChosen(candidate.value) && LIKELY_PLACES.some(isIn));
}
