/** What every build of the command line does around its plan: it contacts the hosts, and follows the config. */

import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Config, hasChanged } from '../config/config-file.ts';
import type { FetchedProjects, HostFetcher } from '../hosts/host-fetcher.ts';
import type { BuildOptions } from '../indexer/build-index.ts';
import { PreviousIndex } from '../indexer/previous-index.ts';
import { log } from '../log.ts';
import { Problem } from '../problem.ts';
import { HostedClones } from '../sources/git/hosted-clones.ts';
import type { IndexLocation } from '../store/location.ts';
import { policyFor } from './build-policy.ts';
import { clonesFolder, isKeptBySetup } from './options.ts';

const CONFIG_CHECK_MS = 100;

export type BuildRequest = Pick<BuildOptions, 'location' | 'wanted' | 'optionalRoots'>;

/** What `build --every` keeps from one round to the next. */
interface Rounds {
  fetcher: HostFetcher;
  stop: AbortSignal;
}

export const hostedClonesOf = (location: IndexLocation): HostedClones => new HostedClones(clonesFolder(), location);

/**
 * Gives `work` the options of a build. It stops as soon as the config changes, and gives undefined, since the build
 * may be about to serve what has just been excluded.
 */
export async function buildWhileCurrent<Result>(
  request: BuildRequest,
  work: (options: BuildOptions, hosts?: FetchedProjects) => Promise<Result>,
  rounds?: Rounds,
): Promise<Result | undefined> {
  const { location, wanted } = request;
  const config = wanted.kind === 'config' ? wanted.config : undefined;
  if (config) refuseInSavedConfig(config);
  const ended = new AbortController();
  const { signal } = ended;
  const end = (): void => ended.abort();
  const checkConfig = (): void => {
    if (config?.source && hasChanged(config.source)) end();
  };
  const timer = setInterval(checkConfig, CONFIG_CHECK_MS);
  rounds?.stop.addEventListener('abort', end);
  try {
    const hosts = config?.hosts && (await fetchHosts(request, config, signal, rounds));
    if (!hosts) await rounds?.fetcher.stop();
    const options: BuildOptions = {
      ...request,
      wanted: wanted.kind === 'config' ? { ...wanted, listed: hosts?.projects } : wanted,
      policy: policyFor(wanted, rounds !== undefined),
      clones: {
        folder: clonesFolder(),
        fetch: true,
        hosted: hosts?.states,
        onFetch: rounds ? undefined : (url) => log(`Fetching ${url}`),
      },
      signal,
      onWaitForLock: () => log('Waiting for another build of this index to finish.'),
    };
    const result = await work(options, hosts);
    checkConfig();
    if (signal.aborted) return undefined;
    // Without the config, the hosts' projects stay as they are recorded.
    if (wanted.kind === 'config' || wanted.replace) {
      const used = hosts?.projects.filter(({ host }) => host).map(({ root }) => root);
      for (const warning of await hostedClonesOf(location).keepOnly(used ?? [])) log(`warning: ${warning}`);
    }
    return result;
  } catch (error) {
    if (signal.aborted) return undefined;
    throw error;
  } finally {
    clearInterval(timer);
    rounds?.stop.removeEventListener('abort', end);
    // An editor empties a file before it writes it, so the caller must not read it at once.
    if (signal.aborted && !rounds?.stop.aborted) await sleep(CONFIG_CHECK_MS);
  }
}

async function fetchHosts(
  { location, wanted }: BuildRequest,
  config: Config,
  signal: AbortSignal,
  rounds?: Rounds,
): Promise<FetchedProjects> {
  const previous = new PreviousIndex(location, wanted);
  const fetcher =
    rounds?.fetcher ?? new (await import('../hosts/host-fetcher.ts')).HostFetcher(hostedClonesOf(location));
  try {
    if (!rounds) for (const { url, owner } of config.hosts ?? []) log(`Fetching the repositories of ${url}/${owner}`);
    const fetched = await fetcher.fetch(config, previous.projects, signal);
    const projects = fetched.projects.filter(({ host, root }) => !host || fetched.states.get(root)?.kind !== 'empty');
    if (projects.length > 0 || previous.manifest) return { ...fetched, projects };
    const advice =
      'Nothing to index: no repository with a commit is admitted. Check include and exclude, and whether private, archived or forks should be true.';
    throw new Problem(
      [...(fetched.failures.length > 0 ? fetched.failures : [advice]), ...fetched.summaries].join('\n'),
    );
  } finally {
    if (!rounds) await fetcher.stop();
  }
}

/** `setup` writes each project that it has built back into its config, with all of its rules. */
function refuseInSavedConfig({ hosts, defaults, source }: Config): void {
  if (!(hosts || defaults) || !source || !isKeptBySetup(resolve(source.file))) return;
  throw new Problem(
    `Setup keeps ${source.file}, so hosts and defaults cannot go in it. Put them in a config of your own, and give that with --config.`,
  );
}
