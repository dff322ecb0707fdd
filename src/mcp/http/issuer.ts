/** Follows the sign-in issuer's metadata and keys, which are the only things that a server ever fetches. */
import { setTimeout as sleep } from 'node:timers/promises';
import { createLocalJWKSet, type JSONWebKeySet, type JWTVerifyGetKey } from 'jose';
import * as z from 'zod';
import { signInUrlProblem } from '../../config/user-input.ts';
import { log } from '../../log.ts';
import { errorCode, errorMessage } from '../../problem.ts';
import { clipEnd } from '../../text/clip.ts';

/** A key that the issuer withdraws is trusted for this long at most, while the issuer can be reached. */
const REFRESH_MS = 5 * 60_000;
/** Anybody can send a token with an unknown key, and must not be able to flood the issuer by that. */
const PAUSE_MS = 2000;
const FETCH_MS = 5000;
const LOG_LINE_BYTES = 600;

const url = z.string().refine((given) => !signInUrlProblem(given), 'must be an https URL');
const metadataSchema = z.object({
  issuer: z.string(),
  jwks_uri: url,
  authorization_endpoint: url.optional(),
  token_endpoint: url.optional(),
});

type Metadata = z.infer<typeof metadataSchema>;

/** jose's own remote key set is not used, since it refuses every token once its copy is old and the issuer is down. */
export class Issuer {
  /** These two are from the last fetch that worked. Each such fetch makes new objects. */
  metadata?: Metadata;
  keys?: JWTVerifyGetKey;
  /** Why the last fetch failed, if it did. */
  private failure?: string;
  private fetching?: Promise<void>;
  private fetchedAt = Number.NEGATIVE_INFINITY;
  private readonly stopped = new AbortController();

  constructor(private readonly identifier: string) {}

  get isReachable(): boolean {
    return this.keys !== undefined && this.failure === undefined;
  }

  follow(): void {
    void this.refresh();
    const timer = setInterval(() => void this.refresh(), REFRESH_MS).unref();
    this.stopped.signal.addEventListener('abort', () => clearInterval(timer));
  }

  stop(): void {
    this.stopped.abort();
  }

  /** Settles when the fetch that is under way, or else the next one, has ended. A failure keeps what is known. */
  refresh(): Promise<void> {
    this.fetching ??= this.fetchAll()
      .then(
        () => this.report(undefined),
        (error) => this.report(errorMessage(error)),
      )
      .finally(() => {
        this.fetchedAt = performance.now();
        this.fetching = undefined;
      });
    return this.fetching;
  }

  private async fetchAll(): Promise<void> {
    const { signal } = this.stopped;
    await sleep(Math.max(0, this.fetchedAt + PAUSE_MS - performance.now()), undefined, { signal });
    const attempt = new AbortController();
    const giveUp = (): void => attempt.abort(new Error(`no answer in ${FETCH_MS / 1000} s`));
    const timer = setTimeout(giveUp, FETCH_MS);
    signal.addEventListener('abort', giveUp);
    try {
      const metadata = await discover(this.identifier, attempt.signal);
      // jose checks the shape.
      this.keys = createLocalJWKSet((await fetchJson(metadata.jwks_uri, attempt.signal)) as JSONWebKeySet);
      this.metadata = metadata;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', giveUp);
    }
  }

  /** Logs only a change, since an outage is met again by every call. */
  private report(failure: string | undefined): void {
    if (failure === this.failure || this.stopped.signal.aborted) return;
    this.failure = failure;
    if (failure === undefined) {
      log("The issuer's keys have been fetched.");
      return;
    }
    const effect = this.keys ? 'The keys that are known stay in use' : 'Nobody can sign in until they are';
    const cause = clipEnd(failure.replaceAll('\n', ' '), LOG_LINE_BYTES);
    log(`warning: the keys of http.oauth.issuer cannot be fetched: ${cause}. ${effect}.`);
  }
}

/** Tries the places of RFC 8414 and OpenID Connect, in the order that MCP gives. */
async function discover(identifier: string, signal: AbortSignal): Promise<Metadata> {
  const { origin, pathname } = new URL(identifier);
  const path = pathname.replace(/\/$/, '');
  const places = new Set([
    `${origin}/.well-known/oauth-authorization-server${path}`,
    `${origin}/.well-known/openid-configuration${path}`,
    `${origin}${path}/.well-known/openid-configuration`,
  ]);
  const failures: string[] = [];
  for (const place of places) {
    try {
      const { data, error } = metadataSchema.safeParse(await fetchJson(place, signal));
      if (error) failures.push(`${place}: ${[...error.issues[0].path, error.issues[0].message].join(': ')}`);
      else if (data.issuer === identifier) return data;
      else failures.push(`${place} spells the issuer "${data.issuer}", and the setting must be just the same`);
    } catch (error) {
      failures.push(errorMessage(error));
      if (signal.aborted) break;
    }
  }
  throw new Error([...new Set(failures)].join('; '));
}

async function fetchJson(place: string, signal: AbortSignal): Promise<unknown> {
  // A redirect could lead to a host that the administrator never named.
  const response = await fetch(place, { signal, redirect: 'manual' }).catch((error: Error) => {
    const cause = error.cause ?? error;
    throw new Error(`${new URL(place).host} cannot be reached (${errorCode(cause) ?? errorMessage(cause)})`);
  });
  const text = await response.text();
  if (response.status !== 200) throw new Error(`${place} answers ${response.status}`);
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`${place} is not JSON`);
  }
}
