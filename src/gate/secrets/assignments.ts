/** Finds the value that a secret's name introduces, in each of the ways in which the two are joined. */

import {
  IN_SENTENCE,
  isPasswordLike,
  readBlock,
  readByPattern,
  readQuoted,
  readUnquoted,
  type ValueSyntax,
} from './literals.ts';
import { isRandom } from './randomness.ts';
import { anyOf, matchAt, type SecretSpan, textBefore } from './rule-helpers.ts';
import type { SecretName } from './secret-names.ts';
import { isExpression, isSecret } from './values.ts';

/** One way in which a name is joined to its value. */
interface Form {
  rule: string;
  /** From the end of the name to the start of the value. */
  separator: RegExp;
  /** What the line must be, up to the end of the name. */
  before?: RegExp;
  /** The value without quotes: its own pattern, whatever the file's syntax allows, or never. */
  unquoted: RegExp | 'by-syntax' | 'never';
  /** Set where the form is so loose that an unquoted plain word is more likely prose. */
  loose?: true;
}

const separator = (...parts: RegExp[]) => new RegExp(parts.map(({ source }) => source).join(''), 'iy');

/** What closes a name: a remark in brackets, quotes, brackets or Markdown's bold. */
const CLOSE = /(?: ?[(（][^\n()（）]{1,20}[)）])?(?:\\?["'`]|&quot;)?(?:\]|】|」|\*\*|__|<\/\w{1,8}>)?/;
const GAP = /[ \t\u3000]{0,60}/;
const NEXT_LINE = /(?:\n[ \t]{0,80}(?=["']))?/;
const TYPE =
  /(?:\??: ?[\w&'.<>[\] |?]{1,40}?| +as +\w{1,20}| +(?:string|n?varchar2?\(\w{1,4}\))|\[\w{0,20}\]|["']?\}| \{ ?get;[ a-z;]{0,20}\})/;
const TO_TAG = /[^<\n]+(?=<\/|$)/y;
const WORD = /[^\s"'`]+/y;

const FORMS: readonly Form[] = [
  // ${DB_PASSWORD:-value}
  { rule: 'default-value', separator: /:[-=]?/y, before: /\$\{[\w.-]+$/, unquoted: /(?![?+])[^\s{}]+(?=\})/y },
  // password: string = "value", Password As String = "value", char password[] = "value", $conf{password} = "value"
  {
    rule: 'assignment',
    separator: separator(TYPE, / {0,8}:?= {0,8}/, NEXT_LINE),
    unquoted: 'never',
  },
  // password == "value", env.PASSWORD || "value"
  {
    rule: 'assignment',
    separator: separator(/(?:\\?["'](?=[\])]))?[\])]{0,2} ?(?:[=!]==?|\|\||\?\?|\?:|or|<-) ?(?!`\w+`)/),
    unquoted: 'never',
  },
  // password: &anchor value, password: !!str value
  { rule: 'assignment', separator: /: (?:&[\w-]{1,40}|!!str) /y, unquoted: WORD },
  // ID/パスワード：admin / value
  {
    rule: 'assignment',
    separator: / ?[:：] ?[!-.0-~]{1,80} ?[/／] ?/y,
    before: /[/／・] ?(?:パスワード|pw|pass(?:word)?)$/i,
    unquoted: IN_SENTENCE,
  },
  // password = value, "password": "value", 'password' => 'value', **パスワード**：value
  {
    rule: 'assignment',
    separator: separator(
      CLOSE,
      GAP,
      /(?:[:?]=|=>|=(?![=~])|:(?!:)|[：＝→⇒]|(?<=】))(?:\*\*(?= )|\*\*(?<=：..)|<\/\w{1,8}>)?/,
      GAP,
      NEXT_LINE,
    ),
    unquoted: 'by-syntax',
  },
  // <password>value</password>, <property name="password">value</property>
  {
    rule: 'xml',
    separator: /(?: [^<>\n]{0,80}|["'])?>/y,
    before: /<[\w:.-]+$|(?:name|key)=["'][\w.:-]+$/i,
    unquoted: TO_TAG,
  },
  { rule: 'xml', separator: /><!\[CDATA\[/y, unquoted: /[^\n\]]+(?=\]\]>)/y },
  // <key>Password</key><string>value</string>, <th>パスワード</th><td>value</td>
  { rule: 'xml', separator: /<\/[\w-]{1,20}>\s{0,80}<(?:string|td|dd|(?:param-)?value)>/y, unquoted: TO_TAG },
  // <add key="Password" value="value"/>
  {
    rule: 'name-value',
    separator: /["']?,?\s{0,80}["']?(?:parameter)?value["']? ?[:=] ?/iy,
    before: /(?:name|key)["']? ?[:=] ?["']?[^\s"']+$/i,
    unquoted: 'by-syntax',
  },
  // A value or a default among the attributes that follow: <setting name="Password"> … <value>, Password: … Default:
  {
    rule: 'name-value',
    separator: separator(
      /(?:["'][^<>\n]{0,80})?>/,
      /(?:\s{0,80}<(?!name|key)(\w{1,20})>[^<]{0,200}<\/\1>){0,3}?\s{0,80}<value>/,
    ),
    unquoted: TO_TAG,
  },
  {
    rule: 'name-value',
    separator: /["']?:? ?\{(?:[^{}]{0,300}?[\s,])??["']?(?:default(?:value)?|value)["']? {0,20}[:=] {0,2}/iy,
    unquoted: 'never',
  },
  {
    rule: 'name-value',
    separator: /:\n( {1,40})(?:\w[^\n]{0,200}\n\1){0,8}?(?:default|value): /iy,
    unquoted: WORD,
  },
  // define('DB_PASSWORD', 'value'), getenv("PASSWORD", "value")
  {
    rule: 'argument',
    separator: /["'], ?(?:default ?= ?)?/y,
    before: /(?:define|env|set|put|add|get|fetch|header)\w{0,20}\( ?["'][\w.:-]+$/i,
    unquoted: 'never',
  },
  // setPassword("value")
  {
    rule: 'argument',
    separator: /\( ?/y,
    before: /(?:\b(?:set|with)\w{0,30}|\.(?:password|secret|apikey)|[ =]password)$/i,
    unquoted: 'never',
  },
  // --password value, ENV DB_PASSWORD value, requirepass value
  {
    rule: 'argument',
    separator: /[ \t]{1,8}(?![-=])/y,
    before: /(?:\s(?!-ppass)--?[A-Za-z][\w-]*[a-z]|^\s*(?:ENV|setenv|setx|SetEnv) +\w+|^requirepass)$/,
    unquoted: WORD,
    loose: true,
  },
  { rule: 'argument', separator: /["'], ?/y, before: /["']--[\w-]+$/, unquoted: 'never' },
  // PASSWORD 'value' in SQL, #define PASSWORD "value"
  {
    rule: 'argument',
    separator: /[ \t]{1,40}/y,
    before: /#\s*define +\w+$|(?:^|\s):?[\w-]*password$|^\s*\w+$/i,
    unquoted: 'never',
  },
  // パスワードは value です, パスワードを value に変更, the password is value
  {
    rule: 'sentence',
    separator: separator(CLOSE, /(?: ?は、? ?| (?:is|was):? | ?を ?(?=[!-~]{1,80} ?[にへ]))/),
    unquoted: IN_SENTENCE,
    loose: true,
  },
  // A name, blanks or a line break, and a value that ends its line.
  {
    rule: 'label',
    separator: separator(
      CLOSE,
      /(?:[:：]?\n{1,2}(?:```\n)?[ \t\u3000]{0,20}|[ \t\u3000]{1,40})(?=[!-~]{1,80}(?:\n|$))/,
    ),
    before: /(?:^[\s#*■●・【-]*[\w.]*password|login \S+ password|パスワード|暗証番号)$/i,
    unquoted: /(?!\*)[^\s=:(<|]+(?=\n|$)/y,
    loose: true,
  },
];

const NOT_A_NAME = anyOf(
  /(?<=--- |["[])PASS(?::|\]) /y, // a test's verdict
  /(?<=\? ["'])\w+["'] :/, // a branch of `a ? "password" : "b"`
  /(?<=(?:[ \t]|v-\w{1,8}|@\w{1,12}):)[\w-]+="[A-Za-z]+"/, // a binding in a Vue template
  /\w+\??: ["'][\w-]+["'] \| ["']/, // a union of types
  /secretKey: [\w.-]{1,80}\s{1,40}remoteRef:/, // where an ExternalSecret puts what it fetches
  /(?<=checksum\/|\/[Pp] \x22?)/, // a Helm checksum, a prompt
  /passwd: +(?:files|compat)\b|(?<=[a-z] )PWD=[a-z%]+[ \\]/, // the system's passwd and PWD
);

/** What follows the name of a method or a place, in `パスワードは PBKDF2 で…` or `… Base64 形式`. */
const DESCRIBES = /^[`」"]? ?(?:で(?!す|あ|ログ|OK|、|。|お願|入)|形式|方式|によ|を(?:使|用|利用|参照)|クラス)/;

/** The secret that `name` introduces, if it does. */
export function findAssignedValue(text: string, name: SecretName, syntax: ValueSyntax): SecretSpan | undefined {
  if (matchAt(NOT_A_NAME, text, name.start)) return undefined;
  for (const form of FORMS) {
    if (!matchAt(form.separator, text, name.end)) continue;
    const at = form.separator.lastIndex;
    if (form.before && !form.before.test(textBefore(text, name.end))) continue;
    const range = readQuoted(text, at) ?? readWithoutQuotes(text, at, name, form, syntax);
    if (!range) continue;
    const [start, end] = range;
    const firstLine = text.slice(start, end).trim().split('\n', 1)[0];
    if (form.rule === 'sentence' && DESCRIBES.test(text.slice(end, end + 6)) && !isRandom(firstLine)) continue;
    if (isSecret(firstLine, name.text, name.strength)) return { start, end, rule: `${name.strength}-${form.rule}` };
  }
  return findValueBeforeName(text, name);
}

const KEY_ATTRIBUTE = /(?:key|name)="$/;
const EARLIER_VALUE_ATTRIBUTE = / value="([^"]+)("\s+\w+=")$/;

/** `<add value="value" key="Password"/>` */
function findValueBeforeName(text: string, name: SecretName): SecretSpan | undefined {
  if (text[name.end] !== '"' || !KEY_ATTRIBUTE.test(text.slice(Math.max(0, name.start - 6), name.start)))
    return undefined;
  const [, value, rest] = EARLIER_VALUE_ATTRIBUTE.exec(textBefore(text, name.start)) ?? [];
  if (!value || !rest || !isSecret(value, name.text, name.strength)) return undefined;
  const end = name.start - rest.length;
  return { start: end - value.length, end, rule: `${name.strength}-name-value` };
}

const COMMENT_LINE = /^\s*#/;

function readWithoutQuotes(text: string, at: number, name: SecretName, form: Form, syntax: ValueSyntax) {
  if (form.unquoted === 'never') return undefined;
  if (form.unquoted === 'by-syntax') return readBlock(text, at, name) ?? readUnquoted(text, at, name, syntax);
  const isLoose =
    form.loose && (syntax !== 'settings' || form.rule !== 'argument' || COMMENT_LINE.test(textBefore(text, at)));
  return readByPattern(text, at, form.unquoted, (head) => {
    const after = text.slice(at + head.length, at + head.length + 4);
    if (isLoose && (!isPasswordLike(head, after) || isExpression(head))) return false;
    return isSecret(head, name.text, name.strength);
  });
}
