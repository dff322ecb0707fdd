/** Lists a host's repositories through its API, page by page. No request goes to any other address. */
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import type { Host } from '../config/config-file.ts';
import { errorMessage, Problem } from '../problem.ts';
import { shortDate } from '../text/phrases.ts';
import { HOST_KINDS, type RemoteRepository } from './host-kinds.ts';

const REQUEST_MS = 30_000;
const MAX_PAGES = 1000;
const MAX_REDIRECTS = 5;
const MAX_RETRIES = 2;
/** What GitHub asks for when it names no time. */
const DEFAULT_BACK_OFF_MS = 60_000;
const MAX_BACK_OFF_MS = 3_600_000;

export class RateLimited extends Problem {
  constructor(readonly until: number) {
    super(
      `its rate limit is used up until ${shortDate(new Date(until).toISOString())}. Build less often, or set tokenEnv if there is none.`,
    );
  }
}

interface ListOptions {
  token?: string;
  signal: AbortSignal;
  /** The longest that it waits for a rate limit to pass. */
  patienceMs: number;
  /** The ids that the last listing had. */
  expected: readonly number[];
}

/** All of them, oldest first, or else a `Problem`: part of a list would read as repositories that are gone. */
export async function listHost(host: Host, options: ListOptions): Promise<RemoteRepository[]> {
  const found = new Map<number, RemoteRepository>();
  const pages = await readPages(host, options, found);
  // A deletion between two pages shifts another repository onto the page that was read already.
  if (pages > 1 && options.expected.some((id) => !found.has(id))) await readPages(host, options, found);
  return [...found.values()].sort((a, b) => a.id - b.id);
}

/** Returns how many pages there were. */
async function readPages(host: Host, options: ListOptions, found: Map<number, RemoteRepository>): Promise<number> {
  const kind = HOST_KINDS[host.kind];
  const seen = new Set<string>();
  for (let url: URL | undefined = new URL(kind.firstPage(host)); url; ) {
    if (seen.has(url.href) || seen.size === MAX_PAGES) throw new Problem('its list of repositories never ends.');
    seen.add(url.href);
    const page: HostResponse = await readPage(url, host, options);
    try {
      for (const repository of kind.read(JSON.parse(page.body), host)) found.set(repository.id, repository);
    } catch (error) {
      if (!(error instanceof SyntaxError || error instanceof z.ZodError)) throw error;
      throw new Problem(`its answer is not ${kind.title}'s list of repositories. Check kind and url.`);
    }
    url = nextPage(page);
  }
  return seen.size;
}

function nextPage({ url, headers }: HostResponse): URL | undefined {
  const link = /<([^>]*)>[^<]*\brel="?next\b/.exec(headers.get('link') ?? '')?.[1];
  if (link !== undefined) return onSameHost(link, url, 'its next page is');
  // GitLab may give the number alone.
  const number = headers.get('x-next-page');
  if (!number) return undefined;
  const next = new URL(url);
  next.searchParams.set('page', number);
  return next;
}

function onSameHost(address: string, from: URL, what: string): URL {
  const url = URL.canParse(address, from.href) ? new URL(address, from) : undefined;
  if (url?.origin === from.origin) return url;
  throw new Problem(
    `${what} on another host (${url?.origin}), which is not followed. Set url to the address that the host calls its own.`,
  );
}

interface HostResponse {
  url: URL;
  status: number;
  headers: Headers;
  body: string;
}

async function readPage(first: URL, host: Host, { token, signal, patienceMs }: ListOptions): Promise<HostResponse> {
  const headers = { 'user-agent': 'project-index', ...HOST_KINDS[host.kind].headers(token) };
  let [url, redirects, retries] = [first, 0, 0];
  for (;;) {
    const answer = await request(url, headers, signal);
    if (answer.status === 200) return answer;
    const location = answer.status >= 300 && answer.status < 400 ? answer.headers.get('location') : null;
    const waitMs = backOffMs(answer);
    if (location !== null && redirects++ < MAX_REDIRECTS) url = onSameHost(location, url, 'it redirects to a page');
    else if (waitMs === undefined) throw new Problem(`it answered ${answer.status}. ${adviceOn(answer.status, host)}`);
    else if (waitMs <= patienceMs && retries++ < MAX_RETRIES) await sleep(waitMs, undefined, { signal });
    else throw new RateLimited(Date.now() + waitMs);
  }
}

async function request(url: URL, headers: Record<string, string>, stop: AbortSignal): Promise<HostResponse> {
  stop.throwIfAborted();
  const ended = new AbortController();
  const end = (): void => ended.abort();
  const timer = setTimeout(end, REQUEST_MS);
  stop.addEventListener('abort', end);
  try {
    const response = await fetch(url, { headers, redirect: 'manual', signal: ended.signal });
    return { url, status: response.status, headers: response.headers, body: await response.text() };
  } catch (error) {
    stop.throwIfAborted();
    const cause = ended.signal.aborted
      ? `it gave no answer for ${REQUEST_MS / 1000} s`
      : `it cannot be reached (${errorMessage((error instanceof Error && error.cause) || error) || 'no connection'})`;
    throw new Problem(`${cause}. Check url and the network.`);
  } finally {
    clearTimeout(timer);
    stop.removeEventListener('abort', end);
  }
}

/** How long the host wants to be left alone, if that is why it refused. GitLab's headers lack the `x-`. */
function backOffMs({ status, headers, body }: HostResponse): number | undefined {
  const limit = (name: string): string | null => headers.get(`x-ratelimit-${name}`) ?? headers.get(`ratelimit-${name}`);
  const retryAfter = headers.get('retry-after');
  const isUsedUp = limit('remaining') === '0';
  if (status !== 429 && !(status === 403 && (retryAfter || isUsedUp || /rate limit/i.test(body)))) return undefined;
  const reset = isUsedUp ? Number.parseInt(limit('reset') ?? '', 10) * 1000 - Date.now() : Number.NaN;
  const asked = retryAfter ? Number(retryAfter) * 1000 : reset;
  return Number.isNaN(asked) ? DEFAULT_BACK_OFF_MS : Math.min(Math.max(asked, 1000), MAX_BACK_OFF_MS);
}

/** The host's own words are not shown, since it may repeat the token. */
function adviceOn(status: number, { tokenEnv, owner }: Host): string {
  const onToken = tokenEnv
    ? `Check that the token in ${tokenEnv} is valid, and may read ${owner} and its repositories.`
    : 'If it needs a token, name its variable with tokenEnv.';
  if (status === 404) return `Check kind, url and owner, which must be an organisation or a group. ${onToken}`;
  return status === 401 || status === 403 ? onToken : 'Check url, or try again later.';
}
