/** Finds the secrets that are known by their own format: vendors' tokens and private keys. */

import { isRandom } from './randomness.ts';
import { matchAt, type SecretSpan, wordSet } from './rule-helpers.ts';
import { isFiller } from './values.ts';

/** How the tokens that secretlint's rules know begin. Only text that begins so is given to them. */
const SECRETLINT_PREFIXES = [
  ...wordSet(`AKIA ASIA A3T AGPA AIDA AROA AIPA ANPA ANVA figd_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glc_ glsa_ npm_ xox xapp- sk- gsk_
  hf_ lin_api_ ntn_ SG. shppa_ shpca_ shpat_ shpss_ ops_ey hvs. hvb. hvr. vcp_ vci_ vca_ vcr_ vck_ dapi dckr_pat_`),
];

/** The tokens that those rules miss: the rule, the ways in which the token begins, and the rest of it. */
const TOKENS: readonly (readonly [rule: string, prefixes: string, rest: RegExp])[] = [
  ['jwt', 'eyJ', /(?<![-_]eyJ)[\w-]{10,}\.[\w-]{10,}(?:\.[\w-]*){1,3}/y],
  ['google', 'AIza', /[\w-]{35}/y],
  ['google', 'GOCSPX- ya29. 1//0', /[\w.-]{27,}[\w-]/y],
  ['stripe', 'sk_live_ sk_test_ rk_live_ rk_test_ whsec_', /[A-Za-z\d]{16,}/y],
  ['openai', 'sk-proj- sk-svcacct- sk-admin-', /[\w-]{40,}/y],
  ['anthropic', 'sk-ant-', /[\w-]{40,}/y],
  ['api-key', 'sk- sk-or-v1-', /[A-Za-z\d]{32,}/y],
  ['sendgrid', 'SG.', /[\w-]{22}\.[\w-]{43}/y],
  ['gitlab', 'gldt- glrt- glptt- glcbt- gloas-', /[\w-]{20,}/y],
  ['pypi', 'pypi-AgE', /[\w-]{50,}/y],
  ['rubygems', 'rubygems_', /[a-f\d]{48}/y],
  ['nuget', 'oy2', /[a-z\d]{43}\b/y],
  ['digitalocean', 'dop_v1_ doo_v1_ dor_v1_', /[a-f\d]{64}/y],
  ['twilio', Array.from('0123456789abcdef', (digit) => `SK${digit}`).join(' '), /[a-f\d]{31}\b/y],
  ['mailgun', 'key-', /[a-f\d]{32}\b/y],
  ['square', 'sq0atp- sq0csp-', /[\w-]{22,}/y],
  ['atlassian', 'ATATT3', /[\w=-]{40,}/y],
  ['postman', 'PMAK-', /[a-f\d]{24}-[a-f\d]{34}/y],
  ['new-relic', 'NRAK-', /[A-Z\d]{27}/y],
  ['sentry', 'sntrys_ sntryu_', /[\w+/=]{40,}/y],
  ['doppler', 'dp.pt. dp.st. dp.sa. dp.ct.', /[\w.-]{39,}\w/y],
  ['pulumi', 'pul-', /[a-f\d]{40}/y],
  ['tailscale', 'tskey-', /[\w-]{24,}/y],
  ['supabase', 'sbp_', /[a-f\d]{40}/y],
  ['supabase', 'sb_secret_', /[\w-]{30,}/y],
  ['age', 'AGE-SECRET-KEY-1', /[A-Z\d]{58}/y],
  // A PEM private key encoded once more, as in a kubeconfig.
  ['private-key', 'LS0tLS1CRUdJTiB', /(?:QUklW|SU0EgUFJJ|FQyBQUklW|PUEVOU1NI)[A-Za-z\d+/=]{40,}/y],
];

const RULES = TOKENS.flatMap(([rule, prefixes, rest]) => prefixes.split(' ').map((prefix) => ({ rule, prefix, rest })));
export const TOKEN_PREFIXES = [...SECRETLINT_PREFIXES, ...RULES.map(({ prefix }) => prefix)];

// A token starts a word, or follows an escape such as \n or %20.
const TOKEN_START = /(?:(?<![A-Za-z\d])|(?<=\\[nrt]|%[\dA-F]{2}))[\w.+/=-]{20}/y;
const LONGEST_SECRETLINT_TOKEN = 1400;
const TOKEN_CHARACTERS = new RegExp(`[\\w.+/=-]{1,${2 * LONGEST_SECRETLINT_TOKEN}}`, 'y');

/** Finds the tokens that give themselves away by their shape, given where each of `TOKEN_PREFIXES` may start. */
export async function findVendorTokens(text: string, starts: readonly number[]): Promise<SecretSpan[]> {
  const spans: SecretSpan[] = [];
  const pieces: LintedPiece[] = [];
  let matched = 0;
  let linted = 0;
  for (const at of starts) {
    if (at < matched || !matchAt(TOKEN_START, text, at)) continue;
    const own = RULES.find(
      ({ prefix, rest }) => text.startsWith(prefix, at) && matchAt(rest, text, at + prefix.length),
    );
    if (own) {
      matched = own.rest.lastIndex;
      spans.push({ start: at, end: matched, rule: own.rule });
    } else if (at >= linted && SECRETLINT_PREFIXES.some((prefix) => text.startsWith(prefix, at))) {
      const piece = matchAt(TOKEN_CHARACTERS, text, at)?.[0] ?? '';
      // Pieces overlap by the longest token, so that no token is cut and no text is linted more than twice.
      linted = at + Math.min(piece.length, LONGEST_SECRETLINT_TOKEN);
      pieces.push({ at, text: piece });
    }
  }
  const found = pieces.length > 0 ? spans.concat(await lintPieces(pieces)) : spans;
  return found.filter(({ start, end }) => !isFiller(text.slice(start, end)));
}

interface LintedPiece {
  at: number;
  text: string;
}

/** Lints the pieces as one line, since most of secretlint's cost is for each call. */
async function lintPieces(pieces: LintedPiece[]): Promise<SecretSpan[]> {
  const { lint } = await import('./secretlint.ts');
  const found = (await lint(pieces.map(({ text }) => text).join(','))).sort((a, b) => b.start - a.start);
  const spans: SecretSpan[] = [];
  let offset = 0;
  for (const { at, text } of pieces) {
    for (let span = found.at(-1); span && span.start < offset + text.length; span = found.at(-1)) {
      spans.push({
        start: at + span.start - offset,
        end: at + Math.min(span.end - offset, text.length),
        rule: span.rule,
      });
      found.pop();
    }
    offset += text.length + 1;
  }
  return spans;
}

export const KEY_OPENINGS = ['PRIVATE KEY', 'Private-Lines'];
const KEY_OPENING = /PRIVATE KEY(?<=BEGIN [A-Z\d ]{0,24}PRIVATE KEY)(?: BLOCK)? ?-{4,5}|Private-Lines: \d+/y;
// The pieces of a block, however it is quoted: its end, a header, an escaped line break, or a run of base64.
const KEY_PIECE =
  /(-{4,5} ?(?:END|BEGIN)|Private-MAC)|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100}|\\{1,4}[nrt]|&#x?[\dAD]{1,2};|((?:\\\/|[A-Za-z\d+/=])[A-Za-z\d+/=]*(?:\\\/[A-Za-z\d+/=]*){0,200})/g;
const BREAK = /^(?:\s|\\+[nrt]|&#x?[\dAD]{1,2};|\\)*$/;
const ENDS_A_PIECE = /[\\"'`&<\n]| *(?:-{4}|\n|$)/y;
/** How much other text (quotes, calls, indentation) may stand between two pieces of one key. */
const LONGEST_GAP = 200;

/** Finds the body of each private key: on plain lines, in one string, in joined literals, or cut off. */
export function findPrivateKeys(text: string, starts: readonly number[]): SecretSpan[] {
  const spans: SecretSpan[] = [];
  let done = 0;
  for (const at of starts) {
    if (at >= done && matchAt(KEY_OPENING, text, at)) done = readBody(text, KEY_OPENING.lastIndex, spans);
  }
  return spans;
}

const MORE_THAN_SIGNS = /[^+/]/;
const ONE_LINE_BREAK = /^(?:\n[ \t]*|\\+[nr]?)$/;

/** Adds the pieces of the body that starts at `start`, and returns where they end. */
function readBody(text: string, start: number, spans: SecretSpan[]): number {
  let end = start;
  let last: SecretSpan | undefined;
  const add = (piece: SecretSpan) => {
    if (last && BREAK.test(text.slice(last.end, piece.start))) last.end = piece.end;
    else {
      last = piece;
      spans.push(piece);
    }
    end = piece.end;
  };
  // The last line of a key can be as short as a word, so it is known only by where it stands.
  let tail: SecretSpan | undefined;
  for (
    let piece = matchAt(KEY_PIECE, text, start);
    piece && piece.index - end <= LONGEST_GAP;
    piece = KEY_PIECE.exec(text)
  ) {
    const [, closing, run] = piece;
    if (closing) {
      if (tail) add(tail);
      return end;
    }
    const span = { start: piece.index, end: KEY_PIECE.lastIndex, rule: 'private-key' };
    if (run === undefined) {
      if (piece[0].includes(': ') && !last) end = span.end;
    } else if (run.length >= 40 || (run.length >= 16 && isRandom(run))) {
      if (tail && BREAK.test(text.slice(tail.end, span.start))) add(tail);
      add(span);
      tail = undefined;
    } else if (last && !tail && MORE_THAN_SIGNS.test(run) && run !== '=' && matchAt(ENDS_A_PIECE, text, span.end)) {
      // Padding or a PGP checksum is surely the key's.
      if (run.includes('=') && run.length % 4 <= 1) add(span);
      else tail = span;
    }
  }
  if (tail && ONE_LINE_BREAK.test(text.slice(end, tail.start))) add(tail);
  return end;
}
