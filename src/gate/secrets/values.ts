/** Judges the literal that stands under a secret's name: a secret, or a placeholder, a notation, a label or code. */

import { hasPolicyShape, isChosen, isHex, isRandom, isUuid, isWordAndNumber } from './randomness.ts';
import {
  endsWithWord,
  hasDigit,
  hasWord,
  isAscii,
  isAsciiWord,
  isDigits,
  MASK,
  wordSet,
  wordsOf,
} from './rule-helpers.ts';

/**
 * What a name says of its value. Under `password` any literal is a secret. A `token` may be a lexer's token, so its
 * value must mix letters with digits. A `key` is usually a map's key, so its value must be long and random. A name that
 * only contains a password's word makes one `possible`: its value must look like a password. A `mention`
 * only speaks about a password, as `INVALID_PASSWORD` does: its value is a secret unless it is a code or a name.
 */
export type Strength = 'password' | 'token' | 'key' | 'possible' | 'mention';

/** A value is judged by its start, which bounds the cost of every pattern here. */
export const JUDGED_LENGTH = 200;

const SECRET_WORD = /pass(?:word|wd|phrase)|pwd|secret|token|key|credential|(?:^|[_.-])p(?:w|ass)$/i;

const BRACKETED =
  /^(?:<.*>|&lt;.*&gt;|\[[\w -]*\]|\([\w -]*\)|\{[\w .:!-]*\}|%[\w.:()]+%|\(\([\w./-]+\)\)|__\w+__|@[\w.]+@|#\w+#)$/;
const TEMPLATE_OPENING =
  /^(?:\$[{(]|[#%@]\{|\{[{%$]|\{@[a-z]+(?:\s|$)|<[%?]|%\(|\$env:|\{[a-z_.]+[([][a-z\d]|[a-z]+::\$)/i;
const SHELL_VARIABLE = /^\$\$?(?:[A-Z_][A-Z_\d]*|[A-Za-z_]+\d?|\d)(?:$|->|\[|\.[A-Z]?[a-z]{2})/;
const FORMAT_OR_SYMBOL = /^(?:%[-+#.\d]*[a-z]\W*|\\[nrt])+$|^:[a-z_]+$/;
const INSTRUCTION = /^(?:your|enter|insert|replace|put)(?:[-_ ][a-z]+)+(?:[-_ ]123)?$|^your[a-z]+$|[-_ ]here$/i;
const DUMMY =
  /^(?:dummy|example|sample|placeholder|redacted|todo|tbd|fixme|fake)(?:[-_ ]?[a-z]+)?$|^[a-z]+@(?:example\.[a-z]+|domain)$/i;
const REFERENCE_OR_BLANKS =
  /^(?:op|vault|secret|ssm):\/\/|^(?:arn:|secretsmanager:|ENC\()|^[\W_]{0,3}$|^[*.•●○×xX#?_=-]+$|\.\.\.$|…$|<your|<%=/;
const PLACEHOLDERS = [
  BRACKETED,
  TEMPLATE_OPENING,
  SHELL_VARIABLE,
  FORMAT_OR_SYMBOL,
  INSTRUCTION,
  DUMMY,
  REFERENCE_OR_BLANKS,
];
/** A regular expression: a wildcard, a class with a range or a count, or a lookahead. */
const PATTERN = /\(\.[*+]\??\)|^\^?\.[*+]|\[\^.{1,4}\][*+]|\[\w-\w.*\][*+{]|^\^?\(?\\+[dwsS][*+{]|^\^?\(\?[=:!<P]/;
/** `1.7.1`, `^2.0`, `>=3.1.0 <5`, `6.2.1.RELEASE` */
const VERSION = /^(?:[\^~<>=]{1,2} ?\d+\.\d|v?\d{1,3}\.\d{1,3}\.(?:\d{1,3}|[x*])(?:$|[-+.][a-zA-Z]))[\w .<>=|^~*+-]*$/;
/** Words that slashes join: a route, a view or a resource. A user and a password may be joined so too. */
const ROUTE =
  /^(?!(?:admin|root|user|test|guest|scott|sa)\/[^/]*$)(?:(?:\/|^)(?:[:{]?[A-Za-z][a-z_-]+(?:[A-Z][a-z]+)*(?:-\d+)?\}?|v\d)){2,}(?<=\/.*)\/?$/;
/** A scheme that is named by its algorithms: `AWS4-HMAC-SHA256`, `SCRAM-SHA-256`. */
const SCHEME = /^(?:[a-z\d]+-)?(?:hmac|scram|rsa|ecdsa)-(?:p256-)?(?:sha-?\d+|md5) ?$/i;
/** A CSS selector, a validation rule, a keyboard shortcut, or Markdown's emphasis. */
const OTHER_NOTATION =
  /^[a-z]*\[[a-z-]+=.*\]$|^(?:min|max|between):\d[\d,]*(?:\||$)|^(?:ctrl|cmd|alt|shift)\+|^\*?\*[a-z]+\*\*?$|^[a-z]+\*\*$/;
const COMMAND = /^(?:\.{0,2}\/[a-z][\w./-]* |[a-z][\w-]*(?: [\w:./-]+)* --?[a-z])/;
const NOTATIONS = [PATTERN, VERSION, SCHEME, OTHER_NOTATION, COMMAND];
const INTERPOLATION = /[$#]\{[^{}]*\}|\{\{[^{}]*\}\}|\{[a-z_][a-z_.]*\}/gi;

/** Types, switches and the other words that describe a password field rather than fill it. */
const DESCRIPTION =
  /^(?:&?str|string|bytes?|text|(?:n?var|n)?char(?:acter)?2?|u?int(?:eger|\d+)?|long|number|numeric|bool(?:ean)?|any|object|unknown|void|null|nil|none|undefined|empty|blank|true|false|yes|off|n\/a|required|optional|nullable|mandatory|hidden|masked|encrypted|hashed|hash|plain(?:text)?|enabled?|disabled?|always|never|latest|1password|auto|token|username|default|same|same-origin|include|omit|inherit|read|write|input|textbox|field|value|type|description|bcrypt|scrypt|argon2\w*|pbkdf2|sha-?\d+|md5|aes-?\d*|base64|utf-?8|ascii|bearer|basic|[x9]\(\d+\))(?:[?!]|\[\d*\]|\([\d, ]*\)|\|.*)?$/i;
const PATH_OR_URL =
  /^(?:[a-z][\w+]*:\/\/|~?\.{0,2}\/[a-z_.-]+(?:\/|$)|[A-Z]:\\)|^[\w./-]+\.(?:pem|key|txt|json|ya?ml|html?|php|jsp)$/;

const UNICODE_ESCAPE = /\\u([\da-f]{4})/gi;

/** Java's `.properties` files, and some JSON, spell all other scripts as `\uXXXX`. */
const decodeEscapes = (text: string) =>
  text.replace(UNICODE_ESCAPE, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

const NOT_ALPHANUMERIC = /[^a-z\d]/g;

const lettersOf = (text: string) => text.toLowerCase().replace(NOT_ALPHANUMERIC, '');

const FILLER = /([xX*0])\1{11}|EXAMPLE(?:KEY)?$/;

/** Whether a token-shaped text is only a placeholder, such as a prefix and a row of x. */
export function isFiller(value: string): boolean {
  return FILLER.test(value.slice(0, 48));
}

export function isPlaceholder(value: string): boolean {
  // ODBC and JDBC put braces around a value.
  if (value.startsWith('{') && value.endsWith('}') && isRandom(value.slice(1, -1)) && !isUuid(value.slice(1, -1)))
    return false;
  if (PLACEHOLDERS.some((pattern) => pattern.test(value))) return true;
  const literal = value.replace(INTERPOLATION, '').replaceAll(MASK, '');
  return literal !== value && !isMixed(literal);
}

const LETTER = /[a-z]/i;
const DIGIT_OR_SIGN = /\d|[!#$%&@^*+~](?!$)|[#$%&@]$/;
const BLANK = /\s/;

/** Whether letters mix with digits or symbols, as in most passwords and in few words. */
export function isMixed(value: string): boolean {
  return value.length >= 5 && LETTER.test(value) && DIGIT_OR_SIGN.test(value) && !BLANK.test(value);
}

const CALL_OR_INDEX =
  /^(?:[*&@!:]{0,2}|\[\])[A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_]+\d{0,2})*!?(?:[([<](?:$|["'A-Za-z_$:][A-Za-z_.]*(?:$|[^\w]))|[([][\d:]*[)\]])/;
const MEMBER = /^[*&@!]?[A-Za-z_]+\d?(?:(?:\??\.|::|->)[A-Za-z_][A-Za-z_-]*\d?)*(?:\??\.|::|->)[A-Za-z_]+!?$/;
const POINTER_OR_OPENING = /^[*&!][A-Za-z_-]+$|^[[{(]+(?:$|["'.]|[a-z_]+:?$)/;

/** Whether an unquoted value is code that fetches the secret: a call, a member or a variable named after it. */
export function isExpression(value: string): boolean {
  return CALL_OR_INDEX.test(value) || MEMBER.test(value) || POINTER_OR_OPENING.test(value);
}

const UNCLOSED_BRACKET = /^\w+[([<][^"']*[^"'()[\]>,]$/;
const DOTTED_WORDS = /^(?!(?:var|local|data|env|self|this|config|settings)\.)[\w-]+\.[\w.-]+$/;

/** Whether what reads as an expression is, in a settings file, more likely a password with punctuation in it. */
export function isPunctuatedWord(value: string): boolean {
  return UNCLOSED_BRACKET.test(value) || (DOTTED_WORDS.test(value) && !SECRET_WORD.test(value));
}

const VARIABLE = /^[@$]?[A-Za-z_]+$/;

export function isNamedAfterSecret(value: string): boolean {
  return VARIABLE.test(value) && SECRET_WORD.test(value);
}

/** A name that ends in one of these is a setting about a secret. Its value, such as `vault-backend01`, is not one. */
const SETTING_WORDS = wordSet(`store engine backend provider encoder rotation strength level mode rule queue topic
  subject table schema region namespace project scope page view event selector`);

const ENCODED_KEY = /^(?:base64:)?[\w+/=-]+$/;
const TOKEN_CHARACTERS = /^[\w+/=.~-]+$/;
const SCOPE_OR_MEMBER = /^[a-z]+\.[a-z]+[.,]/;

/** Whether a literal that stands under `name` is a secret, and not a label, a type, a path or a placeholder. */
export function isSecret(literal: string, name: string, strength: Strength): boolean {
  const value = decodeEscapes(literal.slice(0, JUDGED_LENGTH)).normalize('NFKC');
  if (value.length < 3 || DESCRIPTION.test(value) || PATH_OR_URL.test(value) || isFiller(value)) return false;
  if (isPlaceholder(value) || NOTATIONS.some((notation) => notation.test(value))) return false;
  if (ROUTE.test(value) && !isRandom(value)) return false;
  if (strength === 'possible') {
    if (isRandom(value) || hasPolicyShape(value) || isWordAndNumber(value)) return true;
    return isChosen(value) && !endsWithWord(name, SETTING_WORDS);
  }
  if (strength === 'key') return value.length >= (isHex(value) ? 16 : 12) && ENCODED_KEY.test(value) && isRandom(value);
  if (strength === 'token') {
    if (value.length < 8 || !isAsciiWord(value) || value.includes('\\')) return false;
    if (TOKEN_CHARACTERS.test(value) && isRandom(value)) return true;
    // Dotted words are a highlighter's scope, or a member.
    return isMixed(value) && hasDigit(value) && !SCOPE_OR_MEMBER.test(value);
  }
  if (strength === 'mention' && CODE_OR_NAME.test(value) && !isRandom(value)) return false;
  if (ERROR_CODE.test(value) && hasWord(name, ERROR_WORDS)) return false;
  return !isLabel(value, name) && !isStandIn(value);
}

/** `E10023`, `AUTH_40102`, `account/edit`, `txtPass`, `reset_clicked_v2` */
const CODE_OR_NAME = /^(?:[A-Z\d_.-]+|[A-Za-z_:./#@ -]+\d?)$/;
const ERROR_CODE = /^[A-Z][A-Z_.-]{0,11}\d{3,6}$/;
const ERROR_WORDS = wordSet('err error errors msg message code invalid');
const STAND_IN =
  /^(?:foo|bar|baz|qux|foobar|([a-z])\1+|(?:[a-z]+[-_ ])?change[-_ ]me|an?(?: |%20)(?:secret|password))$/i;
const KEY_ROWS = ['abcde', 'qwert', 'asdfg', 'zxcvb'];

/** What people type where an example needs some password: `foo`, `aaaaaaaa`, `asdf`, `change_me`, `a secret`. */
export function isStandIn(value: string): boolean {
  return STAND_IN.test(value) || KEY_ROWS.some((row) => row.startsWith(value));
}

const TRANSLATED_CAPTION =
  /^(?:Passwort|Kennwort|Wachtwoord|Senha|Salasana|Adgangskode|Passord|Heslo|Parola|[Mm]ot de passe):?$/;

/** One of each list makes the name of a field, a resource or a screen: `PasswordField`, `app-tls-cert`. */
const SUBJECT_WORDS = wordSet('password passwords secret tls');
const NAME_ENDINGS = wordSet('field input label icon form page screen step grant edit id name ref cert tls');
const JAPANESE_CAPTION = /パスワード|文字|[ぁ-ん、。]/;
const WORD_AND_YEAR = /^[A-Za-z]+ \d{2,}\W?$/;
const SENTENCE_SHAPE = /^[A-Z][a-z]*[ ,]|[.:?] ?$/;
const MESSAGE_WORD = /\b(?:pass(?:word|phrase)s?|the|must|is|of|to)\b|^(?:too|not|invalid) [a-z]+$/i;
const NAME_OF_A_SETTING =
  /^(?:[A-Z]+(?:_[A-Z]+)+|[a-z]+(?:[./][a-zA-Z_-]+)+|[Xx](?:-[A-Za-z]+)+|#[a-z_-]+|(?:current|new)-password|[Pp]assword:?)$/;

/** A field's own name, an environment variable's, a caption or a message. */
function isLabel(value: string, name: string): boolean {
  if (!isAscii(value)) return !isMixed(value) || JAPANESE_CAPTION.test(value);
  if (isDigits(value)) return value.length < 4;
  if (WORD_AND_YEAR.test(value)) return false;
  const letters = lettersOf(value);
  if (TRANSLATED_CAPTION.test(value) || letters === 'passwd' || (letters !== '' && lettersOf(name).includes(letters)))
    return true;
  const isWords = CODE_OR_NAME.test(value) && !isMixed(value) && wordsOf(value).length > 1;
  if (isWords && hasWord(value, SUBJECT_WORDS) && endsWithWord(value, NAME_ENDINGS)) return true;
  if (value.includes(' ')) return SENTENCE_SHAPE.test(value) || MESSAGE_WORD.test(value);
  return SECRET_WORD.test(value) && NAME_OF_A_SETTING.test(value);
}
