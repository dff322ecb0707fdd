/** Reads the call that a literal is an argument of, and says what such a call does with it. */

import { hasWord, wordSet, wordsOf } from './rule-helpers.ts';

interface EnclosingCall {
  /** With its receivers, as in `bcrypt.hash` or `new PDO`. Empty if the call has no parentheses. */
  callee: string;
  /** The arguments before the literal, as they are written. */
  earlier: string[];
}

/** How far before a literal its call may open. */
const LONGEST_CALL = 300;
const CALLEE = /(?:new )?[\w.:>$\\-]{1,60}(?= ?$)/;

/** The innermost call that is open at `at`, where an argument starts. A list or a record is no call. */
export function callAround(text: string, at: number): EnclosingCall | undefined {
  const earlier: string[] = [];
  let end = at;
  let depth = 0;
  let quote = '';
  const closeArgument = (start: number) => {
    earlier.unshift(text.slice(start + 1, end).trim());
    end = start;
  };
  let place = at - 1;
  for (; place >= Math.max(0, at - LONGEST_CALL); place--) {
    const character = text.charAt(place);
    if (character === '\n' && depth === 0 && !',('.includes(text.charAt(place - 1))) break;
    if (quote) quote = character === quote ? '' : quote;
    else if ('"\'`'.includes(character)) quote = character;
    else if (')]}'.includes(character)) depth++;
    else if (character === ',' && depth === 0) closeArgument(place);
    else if ('([{'.includes(character) && depth-- === 0) {
      if (character !== '(') return undefined;
      closeArgument(place);
      const callee = CALLEE.exec(text.slice(Math.max(0, place - 64), place))?.[0];
      return callee && earlier.pop() === '' ? { callee, earlier } : undefined;
    }
  }
  // Ruby, SQL and VB need no parentheses: the first word of the statement is what is called.
  closeArgument(place);
  const [first = '', ...others] = earlier;
  if (earlier.pop() !== '' || others.length === 0 || !first.includes(' ')) return undefined;
  const blank = first.lastIndexOf(' ');
  return { callee: first.slice(0, blank), earlier: earlier.with(0, first.slice(blank + 1)) };
}

const LOOKUPS = wordSet(`get getenv env fetch read load lookup find query select resolve retrieve require input param
  params parameter field attr attribute property config setting option prompt ask getpass credentials t translate use
  file has is`);
const HASHERS = wordSet('hash hashpw bcrypt crypt encrypt encoder md sha password');
const CONVERSIONS = wordSet('byte string some _t text secretstr string::from buffer.from');
const SECRET_TAKERS = wordSet(
  'password bcrypt argon hashpw auth authenticate sign unlock store certificate encrypt decrypt',
);
const SESSION_OPENERS = wordSet(`connect connection pconnect login logon signin auth authenticate authentication
  credential credentials bind client source dialer sequelize pdo mysqli sql ftp sftp smtp wi superuser user manager drive
  addlogin addlinkedsrvlogin`);
/** Methods that say nothing themselves, so that their receiver says what they do: `Hash::make`, `FTP.open`. */
const PLAIN_METHODS = wordSet('make create new open of basic hash encode load instance begin');
/** Words that only close a method's name. */
const ENDINGS = wordSet('async sync s');

function methodOf(callee: string): string[] {
  const start = Math.max(...['.', ':', '>'].map((sign) => callee.lastIndexOf(sign))) + 1;
  return wordsOf(callee.slice(start)).filter((word) => !ENDINGS.has(word));
}

/** Whether the word that says what a call does, its method's last or else its receiver's, is one of `words`. */
function does(callee: string, words: ReadonlySet<string>): boolean {
  const method = methodOf(callee);
  if (words.has(method.at(-1) ?? '')) return true;
  return method.every((word) => PLAIN_METHODS.has(word)) && hasWord(callee, words);
}

/** Whether the call's first argument names what it fetches: `getenv`, `request.form.get`, `read_secret`. */
export const looksUp = (callee: string) => LOOKUPS.has(methodOf(callee)[0] ?? '');

/** Whether the call returns its first argument in another form: `Hash::make`, `encoder.encode`, `[]byte`. */
export function wraps(callee: string): boolean {
  // `password.encode` is given an encoding.
  if (looksUp(callee) || callee.toLowerCase().endsWith('password.encode')) return false;
  return CONVERSIONS.has(callee.toLowerCase()) || does(callee, HASHERS);
}

/** Whether the call is made to be given a secret: `bcrypt.hash`, `redis.auth`, `jwt.sign`. */
export const takesSecret = (callee: string) =>
  does(callee, SECRET_TAKERS) || ['password_hash', 'cookieParser'].includes(callee);

/** Whether the call connects, logs in or makes an account, and so takes a user and then a password. */
export const opensSession = (callee: string) => does(callee, SESSION_OPENERS) || methodOf(callee)[0] === 'login';
