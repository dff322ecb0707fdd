import { hasPolicyShape, isHex, isRandom, isUuid, isWordAndNumber } from './randomness.ts';
import { MASK } from './span.ts';

/**
 * What a name says of its value. Under `password` any literal is a secret. A `token` is as often a lexer's, so its
 * value must mix letters with digits. A `key` is mostly a map's, so its value must be long and random. A name that
 * only contains a password's word makes one `possible`: its value must look like a password.
 */
export type Strength = 'password' | 'token' | 'key' | 'possible';

/** A value is judged by its start, which bounds the cost of every pattern here. */
export const JUDGED_LENGTH = 200;

const SECRET_WORD = /pass(?:word|wd|phrase)|pwd|secret|token|key|credential|(?:^|[_.-])p(?:w|ass)$/i;

const PLACEHOLDERS = [
  /^(?:<.*>|&lt;.*&gt;|\[[\w -]*\]|\([\w -]*\)|\{[\w .:!-]*\}|%[\w.:()]+%|\(\([\w./-]+\)\)|__\w+__|@[\w.]+@|#\w+#)$/,
  /^(?:\$[{(]|[#%@]\{|\{[{%$]|\{@[a-z]+(?:\s|$)|<[%?]|%\(|\$env:|\{[a-z_.]+[([][a-z\d]|[a-z]+::\$)/i,
  /^\$(?:[A-Z_][A-Z_\d]*|[A-Za-z_]+\d?|\d)(?:$|->|\[|\.[A-Z]?[a-z]{2})/,
  /^(?:%[-+#.\d]*[a-z]\W*|\\[nrt])+$|^:[a-z_]+$/,
  /^(?:your|enter|insert|replace|put)(?:[-_ ][a-z]+)+$|^your[a-z]+$|[-_ ]here$/i,
  /^(?:dummy|example|sample|placeholder|redacted|todo|tbd|fixme|fake)(?:[-_ ]?[a-z]+){0,1}$/i,
  /^(?:op|vault|secret|ssm):\/\/|^(?:arn:|ENC\()|^[\W_]{0,3}$|^[*.•●○×xX#?_=-]+$|\.\.\.$|…$|<your/,
];
/** A regular expression: a wildcard, a class with a range or a count, or a lookahead. */
const PATTERN = /\(\.[*+]\??\)|^\^?\.[*+]|\[\^.{1,4}\][*+]|\[\w-\w.*\][*+{]|^\^?\(?\\+[dwsS][*+{]|^\^?\(\?[=:!<P]/;
/** A version range, a CSS selector, a validation rule, a keyboard shortcut, or Markdown's emphasis. */
const OTHER_NOTATION =
  /^[\^~]\d+\.\d[\d.]*$|^[a-z]*\[[a-z-]+=.*\]$|^(?:min|max|between):\d[\d,]*(?:\||$)|^(?:ctrl|cmd|alt|shift)\+|^\*?\*[a-z]+\*\*?$|^[a-z]+\*\*$/;
const COMMAND = /^(?:\.{0,2}\/[a-z][\w./-]* |[a-z][\w-]*(?: [\w:./-]+)* --?[a-z])/;
const INTERPOLATION = /[$#]\{[^{}]*\}|\{\{[^{}]*\}\}|\{[a-z_][a-z_.]*\}/gi;

/** Types, switches and the other words that describe a password field rather than fill it. */
const DESCRIPTION =
  /^(?:&?str|string|bytes?|text|(?:n?var|n)?char(?:acter)?2?|u?int(?:eger|\d+)?|long|number|numeric|bool(?:ean)?|any|object|unknown|void|never|null|nil|none|undefined|empty|blank|true|false|yes|off|n\/a|required|optional|nullable|mandatory|hidden|masked|encrypted|hashed|hash|plain(?:text)?|enabled?|disabled?|always|auto|token|username|default|same|same-origin|include|omit|inherit|read|write|input|textbox|field|value|type|description|bcrypt|scrypt|argon2\w*|pbkdf2|sha-?\d+|md5|aes-?\d*|base64|utf-?8|ascii|bearer|basic|[x9]\(\d+\))(?:[?!]|\[\d*\]|\([\d, ]*\)|\|.*)?$/i;
const PATH_OR_URL =
  /^(?:[a-z][\w+]*:\/\/|~?\.{0,2}\/[a-z_.-]+(?:\/|$)|[A-Z]:\\)|^[\w./-]+\.(?:pem|key|txt|json|ya?ml|html?|php|jsp)$/;

/** Java's `.properties` files, and some JSON, spell all other scripts as `\uXXXX`. */
const decodeEscapes = (text: string) =>
  text.replace(/\\u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

const lettersOf = (text: string) => text.toLowerCase().replace(/[^a-z\d]/g, '');

/** Whether a token-shaped text is only a drawing of one, such as a prefix and a row of x. */
export function isFiller(value: string): boolean {
  return /([xX*0])\1{11}|EXAMPLE(?:KEY)?$/.test(value.slice(0, 48));
}

export function isPlaceholder(value: string): boolean {
  // ODBC and JDBC put braces around a value.
  if (/^\{.*\}$/.test(value) && isRandom(value.slice(1, -1)) && !isUuid(value.slice(1, -1))) return false;
  if (PLACEHOLDERS.some((pattern) => pattern.test(value))) return true;
  const literal = value.replace(INTERPOLATION, '').replaceAll(MASK, '');
  return literal === value ? false : !isMixed(literal);
}

/** Whether letters mix with digits or symbols, as in most passwords and in few words. */
export function isMixed(value: string): boolean {
  return value.length >= 5 && /[a-z]/i.test(value) && /\d|[!#$%&@^*+~](?!$)|[#$%&@]$/.test(value) && !/\s/.test(value);
}

/** Whether an unquoted value is code that fetches the secret: a call, a member or a variable named after it. */
export function isExpression(value: string): boolean {
  if (
    /^(?:[*&@!:]{0,2}|\[\])[A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_]+\d{0,2})*!?(?:[([<](?:$|["'A-Za-z_$:][A-Za-z_.]*(?:$|[^\w]))|[([][\d:]*[)\]])/.test(
      value,
    )
  )
    return true;
  if (/^[*&@!]?[A-Za-z_]+\d?(?:(?:\??\.|::|->)[A-Za-z_][A-Za-z_-]*\d?)*(?:\??\.|::|->)[A-Za-z_]+!?$/.test(value))
    return true;
  return /^[*&!][A-Za-z_-]+$|^[[{(]+(?:$|["'.]|[a-z_]+:?$)/.test(value);
}

/** Whether what reads as an expression is, in a settings file, more likely a password with punctuation in it. */
export function isPunctuatedWord(value: string): boolean {
  if (/^\w+[([<][^"']*[^"'()[\]>,]$/.test(value)) return true;
  return (
    /^(?!(?:var|local|data|env|self|this|config|settings)\.)[\w-]+\.[\w.-]+$/.test(value) && !SECRET_WORD.test(value)
  );
}

export function isNamedAfterSecret(value: string): boolean {
  return /^[@$]?[A-Za-z_]+$/.test(value) && SECRET_WORD.test(value);
}

/** Whether a literal that stands under `name` is a secret, and not a label, a type, a path or a placeholder. */
export function isSecret(literal: string, name: string, strength: Strength): boolean {
  const value = decodeEscapes(literal.slice(0, JUDGED_LENGTH)).normalize('NFKC');
  if (value.length < 3 || DESCRIPTION.test(value) || PATH_OR_URL.test(value) || isFiller(value)) return false;
  if (isPlaceholder(value) || PATTERN.test(value) || OTHER_NOTATION.test(value) || COMMAND.test(value)) return false;
  if (strength === 'possible') return isRandom(value) || hasPolicyShape(value) || isWordAndNumber(value);
  if (strength === 'key')
    return value.length >= (isHex(value) ? 16 : 12) && /^(?:base64:)?[\w+/=-]+$/.test(value) && isRandom(value);
  if (strength === 'token') {
    if (value.length < 8 || !/^[!-~]+$/.test(value) || value.includes('\\')) return false;
    if (/^[\w+/=.~-]+$/.test(value) && isRandom(value)) return true;
    // Dotted words are a highlighter's scope, or a member.
    return isMixed(value) && /\d/.test(value) && !/^[a-z]+\.[a-z]+[.,]/.test(value);
  }
  return !isLabel(value, name) && !isStandIn(value);
}

const STAND_IN =
  /^(?:foo|bar|baz|qux|foobar|([a-z])\1+|(?:[a-z]+[-_ ])?change[-_ ]me|an?(?: |%20)(?:secret|password))$/i;
const KEY_ROWS = ['abcde', 'qwert', 'asdfg', 'zxcvb'];

/** What people type where an example needs some password: `foo`, `aaaaaaaa`, `asdf`, `change_me`, `a secret`. */
export function isStandIn(value: string): boolean {
  return STAND_IN.test(value) || KEY_ROWS.some((row) => row.startsWith(value));
}

const TRANSLATED_CAPTION =
  /^(?:Passwort|Kennwort|Wachtwoord|Senha|Salasana|Adgangskode|Passord|Heslo|Parola|[Mm]ot de passe):?$/;

/** A field's own name, an environment variable's, a caption or a message. */
function isLabel(value: string, name: string): boolean {
  if (/[^ -~]/.test(value)) return !isMixed(value) || /パスワード|文字|[ぁ-ん、。]/.test(value);
  if (/^\d+$/.test(value)) return value.length < 4;
  if (/^[A-Za-z]+ \d{2,}\W?$/.test(value)) return false;
  const letters = lettersOf(value);
  if (TRANSLATED_CAPTION.test(value) || (letters !== '' && lettersOf(name).includes(letters))) return true;
  if (value.includes(' '))
    return /^[A-Z][a-z]*[ ,]|[.:?] ?$/.test(value) || /\b(?:pass(?:word|phrase)s?|the|must|is|of|to)\b/i.test(value);
  return (
    SECRET_WORD.test(value) &&
    /^(?:[A-Z]+(?:_[A-Z]+)+|[a-z]+(?:[./][a-zA-Z_-]+)+|[Xx](?:-[A-Za-z]+)+|#[a-z_-]+|(?:current|new)-password|[Pp]assword:?)$/.test(
      value,
    )
  );
}
