import { matchAt, type Span } from './span.ts';
import { isExpression, isSecret, type Strength } from './values.ts';

const ARGUMENT = String.raw`(?:'([^'\n]{1,200})'|"([^"\n]{1,200})"|([^\s'"\x60;]{1,200}))`;

/** Statements, headers and commands that carry a secret under no name: what opens them, and what follows. */
const COMMANDS: readonly (readonly [rule: string, opening: RegExp, rest: string, strength: Strength])[] = [
  [
    'sql-password',
    /identified /,
    String.raw`(?:with \w{1,40} )?(?:by|as)\s{1,20}(?:password |values )?(?:'((?:[^'\n]|''){1,200})'|"([^"\n]{1,200})"|(?<=(?:create|alter|grant) [^\n]{1,200})([\w$#]{1,200}))`,
    'password',
  ],
  ['authorization', /bearer /, String.raw`([\w.~+/=|-]+)`, 'token'],
  [
    'authorization',
    /authorization/,
    String.raw`[\]"'\\]{0,3} ?(?:=>|[:=,]|(?= ")) {0,8}\\?["']?(?:(?:basic|token|apikey|bot|ssws) )?([\w.~+/=-]+)`,
    'token',
  ],
  [
    'command-password',
    /curl /,
    String.raw`[^\n]{0,200}?(?<=\s)(?:-u|--user)[ =]?["']?[^\s:"']{1,80}:([^\s"'\x60]{1,200})`,
    'password',
  ],
  ['command-password', /mysql/, String.raw`(?:dump|admin)?(?= )[^\n|;&]{0,200}? -p${ARGUMENT}`, 'password'],
  ['command-password', /sshpass |docker login|sqlcmd /, String.raw`[^\n|;&]{0,200}?(?<= )-p ${ARGUMENT}`, 'password'],
  ['command-password', /sqlplus |oracle:thin:/, String.raw`(?:-\w )?\w{1,40}/([^\s@"']{1,200})`, 'password'],
  ['command-password', /securestring /, String.raw`(?:-string )?(?:'([^'\n]{1,200})'|"([^"\n]{1,200})")`, 'password'],
];

const OPENING = new RegExp(COMMANDS.map(([, opening]) => opening.source).join('|'), 'gi');
const RULES = COMMANDS.map(([rule, opening, rest, strength]) => ({
  rule,
  strength,
  pattern: new RegExp(`(?:${opening.source})${rest}`, 'diy'),
}));

export function findCommandSecrets(text: string): Span[] {
  const spans: Span[] = [];
  for (const opening of text.matchAll(OPENING)) {
    for (const { rule, pattern, strength } of RULES) {
      const range = matchAt(pattern, text, opening.index)?.indices?.slice(1).find(Boolean);
      if (!range) continue;
      const [start, end] = range;
      const value = text.slice(start, end);
      if (isSecret(value, 'password', strength) && !isExpression(value.slice(0, 80))) spans.push({ start, end, rule });
    }
  }
  return spans;
}
