import { matchAt, type Span } from './span.ts';
import { isFiller } from './values.ts';

/** How the tokens that secretlint's rules know begin. Only text that begins so is given to them. */
const SECRETLINT_PREFIX =
  /(?:AKIA|ASIA|A3T[A-Z\d])[A-Z\d]{16}|gh[pousr]_|github_pat_|glpat-|gl(?:c|sa)_|npm_|xox[abopr]-|xapp-|sk-|gsk_|hf_|lin_api_|ntn_|SG\.|shp(?:pa|ca|at|ss)_|ops_ey|hv[sbr]\.|vc[piark]_|dapi|dckr_pat_/;

/** The tokens that those rules miss: the rule, how the token begins, and the rest of it. */
const TOKENS: readonly (readonly [rule: string, prefix: RegExp, rest: RegExp])[] = [
  ['jwt', /eyJ/, /(?<![-_]eyJ)[\w-]{10,}\.[\w-]{10,}(?:\.[\w-]*){1,3}/],
  ['google', /AIza/, /[\w-]{35}/],
  ['google', /GOCSPX-|ya29\.|1\/\/0/, /[\w.-]{28,}/],
  ['stripe', /[sr]k_(?:live|test)_|whsec_/, /[A-Za-z\d]{16,}/],
  ['openai', /sk-(?:proj|svcacct|admin|or-v1)-/, /[\w-]{40,}/],
  ['anthropic', /sk-ant-/, /[\w-]{40,}/],
  ['api-key', /sk-/, /[A-Za-z\d]{32,}/],
  ['sendgrid', /SG\./, /[\w-]{22}\.[\w-]{43}/],
  ['gitlab', /gl(?:dt|rt|ptt|cbt|oas)-/, /[\w-]{20,}/],
  ['pypi', /pypi-AgE/, /[\w-]{50,}/],
  ['rubygems', /rubygems_/, /[a-f\d]{48}/],
  ['nuget', /oy2/, /[a-z\d]{43}\b/],
  ['digitalocean', /do[opr]_v1_/, /[a-f\d]{64}/],
  ['twilio', /SK/, /[a-f\d]{32}\b/],
  ['mailgun', /key-/, /[a-f\d]{32}\b/],
  ['square', /sq0(?:atp|csp)-/, /[\w-]{22,}/],
  ['atlassian', /ATATT3/, /[\w=-]{40,}/],
  ['postman', /PMAK-/, /[a-f\d]{24}-[a-f\d]{34}/],
  ['new-relic', /NRAK-/, /[A-Z\d]{27}/],
  ['sentry', /sntry[su]_/, /[\w+/=]{40,}/],
  ['doppler', /dp\.(?:pt|st|sa|ct)\./, /[\w.-]{40,}/],
  ['pulumi', /pul-/, /[a-f\d]{40}/],
  ['tailscale', /tskey-/, /[\w-]{24,}/],
  ['supabase', /sbp_|sb_secret_/, /[\w-]{30,}/],
  ['age', /AGE-SECRET-KEY-1/, /[A-Z\d]{58}/],
  // A PEM private key encoded once more, as in a kubeconfig.
  ['private-key', /LS0tLS1CRUdJTiB/, /(?:QUklW|SU0EgUFJJ|FQyBQUklW|PUEVOU1NI)[A-Za-z\d+/=]{40,}/],
];

const RULES = TOKENS.map(([rule, prefix, rest]) => ({
  rule,
  pattern: new RegExp(`(?:${prefix.source})${rest.source}`, 'y'),
}));
const PREFIXES = [SECRETLINT_PREFIX, ...TOKENS.map(([, prefix]) => prefix)].map(({ source }) => source);
// A token starts a word, or follows an escape such as \n or %20.
const PREFIX = new RegExp(String.raw`(?:\b|(?<=\\[nrt]|%[\dA-F]{2}|_))(?:${PREFIXES.join('|')})`, 'g');

const SHORTEST_TOKEN = 20;
const LONGEST_SECRETLINT_TOKEN = 1400;
const IN_TOKEN = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w.+/=-]/.test(String.fromCharCode(code))));

/** Finds the tokens that give themselves away by their shape, whatever name they stand under. */
export async function findVendorTokens(text: string): Promise<Span[]> {
  const spans: Span[] = [];
  for (const [start, end] of prefixedRuns(text)) {
    const from = Math.max(0, start - 1);
    const run = text.slice(from, end);
    let linted = 0;
    for (let prefix = matchAt(PREFIX, run, 0); prefix; ) {
      const at = prefix.index;
      const own = ownToken(run, at, from);
      let found = own ? [own] : [];
      // Each window overlaps the next by the longest token, so that a long run is linted twice at most.
      if (!own && at >= linted && SECRETLINT_PREFIX.test(run.slice(at, at + SHORTEST_TOKEN))) {
        const { lint } = await import('./secretlint.ts');
        linted = at + LONGEST_SECRETLINT_TOKEN;
        found = await lint(run.slice(at, linted + LONGEST_SECRETLINT_TOKEN), from + at);
      }
      for (const span of found) if (!isFiller(text.slice(span.start, span.end))) spans.push(span);
      prefix = matchAt(PREFIX, run, own ? own.end - from : at + 1);
    }
  }
  return spans;
}

function ownToken(run: string, at: number, offset: number): Span | undefined {
  for (const { rule, pattern } of RULES) {
    if (matchAt(pattern, run, at)) return { start: offset + at, end: offset + pattern.lastIndex, rule };
  }
  return undefined;
}

/** The runs of token characters that are long enough and hold a prefix. Stepping by that length skips most text. */
function prefixedRuns(text: string): [start: number, end: number][] {
  const runs: [number, number][] = [];
  for (let start = 0; start + SHORTEST_TOKEN <= text.length; ) {
    let at = start + SHORTEST_TOKEN - 1;
    while (at >= start && inToken(text, at)) at--;
    if (at < start) {
      at = start + SHORTEST_TOKEN;
      while (at < text.length && inToken(text, at)) at++;
      if (matchAt(PREFIX, text.slice(Math.max(0, start - 1), at), 0)) runs.push([start, at]);
    }
    start = at + 1;
  }
  return runs;
}

function inToken(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  return code < 128 && IN_TOKEN[code] === 1;
}
