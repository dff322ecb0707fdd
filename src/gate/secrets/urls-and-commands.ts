/** Finds the secrets that are known by their position in a URL, or in a well-known statement, header or command. */

import { isRandom } from './randomness.ts';
import { matchAt, type SecretSpan } from './rule-helpers.ts';
import { isExpression, isPlaceholder, isSecret, isStandIn, JUDGED_LENGTH, type Strength } from './values.ts';

/** Each pattern starts right after `://` and ends with the secret, its one group. */
const URL_RULES: readonly (readonly [rule: string, pattern: RegExp])[] = [
  // The password runs to the last @, since people leave one unescaped. Digits and a slash are a port and a path.
  ['url-password', /[^\s/:"'<>[]{0,128}:(?!\d+[/?#,;])([^\s"'`<>/]{1,256}|[\w+/=]{1,256})(?=@[\w[${<%])/y],
  ['url-token', /([A-Za-z\d]{32,256})(?=(?::x-oauth-basic|:)?@)/y],
  ['slack', /hooks\.slack\.com\/(?:services|workflows|triggers)\/T\w{1,40}\/([\w/]{20,200})/y],
  ['discord', /discord(?:app)?\.com\/api\/webhooks\/\d{1,30}\/([\w-]{30,200})/y],
  ['teams', /[\w-]{1,63}\.webhook\.office\.com\/webhookb2\/([\w@/-]{60,400})/y],
  ['telegram', /api\.telegram\.org\/bot\d{1,20}:([\w-]{30,60})/y],
];

/** These are secrets only if they look random: a user's name, a webhook's last part, and a signature or a code. */
const RANDOM_PARTS: readonly (readonly [rule: string, pattern: RegExp])[] = [
  ['url-token', /([\w+/=-]{20,256})(?=(?::x-oauth-basic|:)?@)/y],
  [
    'webhook',
    /[^\s"'<>?]{0,200}?(?:\b|web)hooks?[./](?:[^\s"'<>?]{0,200}?\/)??(?![\da-f]{40}\b)((?=[\w+=-]{0,60}[A-Z\d])[\w+=-]{20,200}[\w/+=-]{0,200})/y,
  ],
  [
    'signed-url',
    /[^\s"'<>?]{1,400}\?(?:[^\s"'<>&]{1,200}&){0,12}?(?:amp;)?(?:[\w-]{0,20}sig(?:nature)?|code|app_?id)=([\w%+/=-]{20,400})/iy,
  ],
];

const STANDS_FOR_A_PASSWORD = /^(?:my|db)?[_-]?(?:pass(?:word|wd)?|pwd?|token|secret)$/i;

/** Finds passwords in URLs, and the URLs that are a secret themselves, given where each `://` starts. */
export function findUrlSecrets(text: string, starts: readonly number[]): SecretSpan[] {
  const spans: SecretSpan[] = [];
  for (const at of starts) {
    for (const [rule, pattern] of URL_RULES) {
      const value = matchAt(pattern, text, at + 3)?.[1];
      if (value === undefined || isPlaceholder(value) || isStandIn(value) || STANDS_FOR_A_PASSWORD.test(value))
        continue;
      spans.push({ start: pattern.lastIndex - value.length, end: pattern.lastIndex, rule });
    }
    for (const [rule, pattern] of RANDOM_PARTS) {
      const value = matchAt(pattern, text, at + 3)?.[1];
      if (value && isRandom(value))
        spans.push({ start: pattern.lastIndex - value.length, end: pattern.lastIndex, rule });
    }
  }
  return spans;
}

const QUOTED = String.raw`(?:'([^'\n]{1,200})'|"([^"\n]{1,200})")`;
const EARLIER_ARGUMENT = String.raw`[^,()\n]{1,200},\s{0,40}`;
const USER = String.raw`(?:["'][\w.@\\-]{1,80}["']|[\w.$]{0,40}(?:user|name|mail))`;
const ARGUMENT = String.raw`(?:'([^'\n]{1,200})'|"([^"\n]{1,200})"|([^\s'"\x60;]{1,200}))`;

/** Statements, headers and commands that carry a secret under no name: what opens them, and what follows. */
const COMMANDS: readonly (readonly [rule: string, openings: string, rest: string, strength: Strength])[] = [
  [
    'sql-password',
    'identified ',
    String.raw`(?<=(?:create|alter|grant|connect|administer)\s[^;]{1,300})(?:with \w{1,40} )?(?:by|as)\s{1,20}(?:password |values )?(?:'((?:[^'\n]|''){1,200})'|"([^"\n]{1,200})"|(?<=(?:user|to) \S{1,80}\s{1,20}identified by )([\w$#-]{1,200}))`,
    'password',
  ],
  ['authorization', 'bearer ', String.raw`([\w.~+/=|-]{1,200})`, 'token'],
  [
    'authorization',
    'authorization',
    String.raw`[\]"'\\]{0,3} ?(?:=>|[:=,]|(?= ")) {0,8}\\?["']?(?<! = )(?:(?:basic|token|apikey|bot|ssws) )?([\w.~+/=-]{1,200})`,
    'token',
  ],
  [
    'command-password',
    'curl ',
    String.raw`[^\n]{0,200}?(?<=\s)(?:-u|--user)[ =]?["']?[^\s:"']{1,80}:([^\s"'\x60]{1,200})`,
    'password',
  ],
  ['command-password', 'mysql', String.raw`(?:dump|admin)?(?= )[^\n|;&]{0,200}? -p${ARGUMENT}`, 'password'],
  ['command-password', 'sshpass |docker login|sqlcmd ', String.raw`[^\n|;&]{0,200}?(?<= )-p ${ARGUMENT}`, 'password'],
  [
    'command-password',
    'sqlplus |oracle:thin:|expdp |impdp |sqlldr |rman |userid=',
    String.raw`(?:-\w{1,8} |target )?["']?\w{1,40}/([^\s"']{1,200}(?=@\w)|[^\s@"']{1,200})`,
    'password',
  ],
  [
    'command-password',
    'connect|conn |exp |imp ',
    String.raw`(?:(?<= )| |\(["'])\w{1,40}/"?(?!\[MASKED)([^\s"'/;]{1,200})(?="?@\w|(?<!@\S{0,200})"? as sys|(?<!@\S{0,200})(?<=(?:^|\n)(?:SQL> )?conn\S{0,3} \S{1,240})"?;?(?:\n|$))`,
    'password',
  ],
  ['command-password', 'securestring ', `(?:-string )?${QUOTED}`, 'password'],
  [
    'password-argument',
    'credential|auth|login',
    // A user, then a password: NetworkCredential(…), HTTPBasicAuth(…), auth=(…), login(…).
    String.raw`(?:(?<=networkcredential|basicauth)\(${EARLIER_ARGUMENT}|(?:s|entication)?(?: ?= ?)?\(\s{0,40}${USER},\s{0,40})${QUOTED}`,
    'password',
  ],
  [
    'password-argument',
    'getconnection|mysql_connect|mysqli_connect|new mysqli|new pdo|new \\pdo|new sequelize',
    String.raw`\((?:${EARLIER_ARGUMENT}){2}${QUOTED}`,
    'password',
  ],
  ['key-argument', 'client(', `(?:${EARLIER_ARGUMENT})?${QUOTED}`, 'key'],
  ['url-password', '@tcp', String.raw`(?<=\w:([^\s:"'\x60]{1,200})@tcp)\(`, 'password'],
];

// A value is judged by its start, so a long one is read to its end only once it has passed.
const REST_OF_TOKEN = /[\w.~+/=|-]*/y;

export const COMMAND_WORDS = COMMANDS.flatMap(([, openings]) => openings.split('|'));
const COMMAND_RULES = COMMANDS.map(([rule, openings, rest, strength]) => ({
  rule,
  strength,
  initials: openings.split('|').map((word) => word.charAt(0)),
  pattern: new RegExp(`(?:${openings.replaceAll('\\', '\\\\').replace('(', '\\(')})${rest}`, 'diy'),
}));

/** Finds their secrets, given where each of `COMMAND_WORDS` starts. */
export function findCommandSecrets(text: string, starts: readonly number[]): SecretSpan[] {
  const spans: SecretSpan[] = [];
  for (const at of starts) {
    if (at < (spans.at(-1)?.end ?? 0)) continue;
    const initial = text.charAt(at).toLowerCase();
    for (const { rule, initials, pattern, strength } of COMMAND_RULES) {
      if (!initials.includes(initial)) continue;
      const range = matchAt(pattern, text, at)?.indices?.slice(1).find(Boolean);
      if (!range) continue;
      const [start, end] = range;
      const value = text.slice(start, end);
      if (!isSecret(value, 'password', strength) || isExpression(value)) continue;
      const rest = value.length < JUDGED_LENGTH ? '' : (matchAt(REST_OF_TOKEN, text, end)?.[0] ?? '');
      spans.push({ start, end: end + rest.length, rule });
    }
  }
  return spans;
}
