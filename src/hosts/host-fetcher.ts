/** The part of a build that contacts the hosts: it lists them, and brings a clone of each repository up to date. */
import type { Config, Host } from '../config/config-file.ts';
import { type ConfiguredProjects, configuredProjects, isOnHost } from '../indexer/hosted-projects.ts';
import { HOST_NOT_LISTED } from '../indexer/outcomes.ts';
import { errorMessage, Problem } from '../problem.ts';
import { type CloneState, type HostedClones, syncClone } from '../sources/git/hosted-clones.ts';
import type { ProjectSpec } from '../store/rules.ts';
import { Turns, untilAborted } from '../turns.ts';
import { HOST_KINDS, type RemoteRepository } from './host-kinds.ts';
import { listHost, RateLimited } from './list-host.ts';

/** A fetch that is slow gives its place among the quick ones to the next, so that a few that hang stop no other. */
const AT_ONCE = { quick: 6, all: 24 };
const QUICK_MS = 3000;
const RATE_LIMIT_PATIENCE_MS = 60_000;

const STILL_FETCHING: CloneState = { kind: 'failed', cause: 'its fetch is slow, and goes on for a later round.' };

/** For `build --every`. */
interface Patience {
  /** Fetches that are left when none has ended for this long are not waited for. */
  ms: number;
  onLateEnd(url: string, state: CloneState): void;
}

interface Fetch {
  stop: AbortController;
  done: Promise<CloneState>;
}

export interface FetchedProjects extends ConfiguredProjects {
  /** By root. */
  states: Map<string, CloneState>;
}

/** It may serve one build after another, and then remembers rate limits and the fetches that are still running. */
export class HostFetcher {
  private readonly limits = new Map<string, RateLimited>();
  private readonly running = new Map<string, Fetch>();
  private readonly turns = { quick: new Turns(AT_ONCE.quick), all: new Turns(AT_ONCE.all) };

  constructor(
    private readonly clones: HostedClones,
    private readonly patience?: Patience,
  ) {}

  async fetch(config: Config, recorded: readonly ProjectSpec[], signal: AbortSignal): Promise<FetchedProjects> {
    const listings = new Map<Host, RemoteRepository[]>();
    const failures = await Promise.all(
      (config.hosts ?? []).map(async (host) => {
        try {
          listings.set(host, await this.list(host, recorded, signal));
          return [];
        } catch (error) {
          if (!(error instanceof Problem)) throw error;
          return `${host.place} (${host.url}/${host.owner}) could not be listed: ${withoutToken(error.message, host)}\nAny projects that it had keep their last text.`;
        }
      }),
    );
    const configured = configuredProjects(config, recorded, listings);

    const states = new Map<string, CloneState>();
    const wanted = new Map<string, [Host, RemoteRepository]>();
    for (const { name, root, host: facts } of configured.projects.filter(({ host }) => host)) {
      const host = configured.hostOf.get(name);
      const repository = host && listings.get(host)?.find(({ id }) => id === facts?.id);
      // With no listing, nobody knows whether a repository has turned private, so nothing is fetched.
      const cause = host && repository ? addressProblem(host, repository.cloneUrl) : HOST_NOT_LISTED;
      if (cause) states.set(root, { kind: 'failed', cause });
      else if (host && repository) wanted.set(root, [host, repository]);
    }
    await this.stop((url) => !wanted.has(url));
    const fetched = await untilAborted(signal, this.fetchAll(wanted));
    return {
      ...configured,
      failures: [...failures.flat(), ...configured.failures],
      states: new Map([...states, ...fetched]),
    };
  }

  /** Ends the fetches that are running. */
  async stop(isChosen: (url: string) => boolean = () => true): Promise<void> {
    const chosen = [...this.running].filter(([url]) => isChosen(url)).map(([, fetch]) => fetch);
    for (const { stop } of chosen) stop.abort();
    await Promise.all(chosen.map(({ done }) => done));
  }

  private async list(host: Host, recorded: readonly ProjectSpec[], signal: AbortSignal): Promise<RemoteRepository[]> {
    const key = `${host.url} ${host.tokenEnv}`;
    const limit = this.limits.get(key);
    if (limit && Date.now() < limit.until) throw limit;
    const expected = recorded.flatMap(({ host: old }) =>
      old?.url === host.url && old.owner === host.owner ? old.id : [],
    );
    const patienceMs = this.patience?.ms ?? RATE_LIMIT_PATIENCE_MS;
    return listHost(host, { token: readToken(host), signal, patienceMs, expected }).catch((error) => {
      if (error instanceof RateLimited) this.limits.set(key, error);
      throw error;
    });
  }

  private async fetchAll(wanted: ReadonlyMap<string, [Host, RemoteRepository]>): Promise<Map<string, CloneState>> {
    const states = new Map([...wanted.keys()].map((url): [string, CloneState] => [url, STILL_FETCHING]));
    let timer: NodeJS.Timeout | undefined;
    let isOver = false;
    await new Promise<unknown>((resolve) => {
      timer = this.patience && setTimeout(resolve, this.patience.ms);
      const fetches = [...wanted].filter(([url]) => !this.running.has(url));
      const ends = fetches.map(async ([url, [host, repository]]) => {
        const stop = new AbortController();
        const done = this.sync(host, repository, stop.signal).finally(() => this.running.delete(url));
        this.running.set(url, { stop, done });
        const state = await done;
        if (!isOver) {
          states.set(url, state);
          timer?.refresh();
        } else if (!stop.signal.aborted) this.patience?.onLateEnd(url, state);
      });
      Promise.all(ends).then(resolve);
    });
    isOver = true;
    clearTimeout(timer);
    return states;
  }

  /** It never rejects. */
  private async sync(
    host: Host,
    { cloneUrl, defaultBranch }: RemoteRepository,
    signal: AbortSignal,
  ): Promise<CloneState> {
    try {
      return await this.turns.all.run(signal, async () => {
        const endTurn = await this.turns.quick.take(signal);
        const access = { url: cloneUrl, authorization: gitAuthorization(host) };
        const syncing = syncClone(this.clones.pathOf(cloneUrl), defaultBranch, { access, signal });
        untilAborted(AbortSignal.timeout(QUICK_MS), syncing).then(endTurn, endTurn);
        return syncing;
      });
    } catch (error) {
      return { kind: 'failed', cause: withoutToken(errorMessage(error), host) };
    }
  }
}

function addressProblem(host: Host, address: string): string | undefined {
  if (isOnHost(host, address)) return undefined;
  return 'its address is not on the host that listed it, and is refused. Set url to the address that the host calls its own.';
}

function readToken({ tokenEnv }: Host): string | undefined {
  if (tokenEnv === undefined) return undefined;
  const token = process.env[tokenEnv]?.trim();
  // Without its token, a host would list fewer repositories, and the rest would seem to be gone.
  if (!token) throw new Problem(`${tokenEnv}, which tokenEnv names, is not set. Put the token in it.`);
  if (!/^[!-~]+$/.test(token))
    throw new Problem(`${tokenEnv} has a space or a character outside ASCII. Put the token alone in it.`);
  return token;
}

function basicCredentials({ kind }: Host, token: string): string {
  return Buffer.from(`${HOST_KINDS[kind].gitUser}:${token}`).toString('base64');
}

function gitAuthorization(host: Host): string | undefined {
  const token = readToken(host);
  return token && `Basic ${basicCredentials(host, token)}`;
}

/** Git prints what the remote says, and a remote may repeat what it was sent. */
function withoutToken(message: string, host: Host): string {
  const token = host.tokenEnv && process.env[host.tokenEnv]?.trim();
  return token ? message.replaceAll(basicCredentials(host, token), '[token]').replaceAll(token, '[token]') : message;
}
