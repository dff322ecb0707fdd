// Finds the vendors' tokens that give themselves away by their shape.
import { matchAt, type Span } from './span.ts';
import { isFiller } from './values.ts';
import { wordSet } from './words.ts';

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
export async function findVendorTokens(text: string, starts: readonly number[]): Promise<Span[]> {
  const spans: Span[] = [];
  const pieces: Piece[] = [];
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

interface Piece {
  at: number;
  text: string;
}

/** Lints the pieces as one line, since most of secretlint's cost is for each call. */
async function lintPieces(pieces: Piece[]): Promise<Span[]> {
  const { lint } = await import('./secretlint.ts');
  const found = (await lint(pieces.map(({ text }) => text).join(','))).sort((a, b) => b.start - a.start);
  const spans: Span[] = [];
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
