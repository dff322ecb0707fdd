/** `build --every`: one round after another until a signal comes, with a line in the log for each. */
import { setTimeout as sleep } from 'node:timers/promises';
import { hasChanged, readConfigSource } from '../config/config-file.ts';
import { isUpToDate } from '../freshness/watcher-policy.ts';
import { type FetchedProjects, HostFetcher } from '../hosts/host-fetcher.ts';
import { type BuildOptions, buildIndex } from '../indexer/build-index.ts';
import { planBuild } from '../indexer/build-plan.ts';
import { log } from '../log.ts';
import { errorMessage, UsageProblem } from '../problem.ts';
import type { IndexLocation } from '../store/location.ts';
import type { ProjectSpec } from '../store/rules.ts';
import { counted } from '../text/phrases.ts';
import { type BuildRequest, buildWhileCurrent, hostedClonesOf } from './run-build.ts';

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000 };
const MAX_INTERVAL_MS = 24 * UNIT_MS.h;
/** An index in which nothing moves is still verified and dated anew this often. */
const FULL_ROUND_MS = UNIT_MS.h;
const FETCH_PATIENCE_MS = 10_000;
const WAKE_CHECK_MS = 250;
/** Less than the 10 s that container engines allow. To exit in the midst of a build is safe, if untidy. */
const STOP_LIMIT_MS = 5000;

interface RepeatedBuild {
  location: IndexLocation;
  config?: string;
  /** Reads the config anew. */
  request(): Promise<BuildRequest>;
  afterFirstBuild(): Promise<void>;
}

interface RoundReport {
  summary: string;
  notes: string[];
  warnings: string[];
  failures: string[];
}

export async function buildEvery(interval: string, job: RepeatedBuild): Promise<void> {
  const intervalMs = parseInterval(interval);
  // A mistake that is there from the start ends the command, while someone is still looking.
  await job.request();
  const stop = new AbortController();
  const onSignal = (): void => {
    stop.abort();
    setTimeout(() => process.exit(), STOP_LIMIT_MS).unref();
  };
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, onSignal);
  await new Builder(job, stop.signal).run(intervalMs);
  log(`${new Date().toISOString()} stopped`);
}

function parseInterval(given: string): number {
  const [, count, unit] = /^(\d+)([smh])$/.exec(given) ?? [];
  const ms = Number(count) * UNIT_MS[unit];
  if (ms > 0 && ms <= MAX_INTERVAL_MS) return ms;
  throw new UsageProblem('--every takes a whole number and a unit, from 1s to 24h, as in 30s, 10m or 1h.');
}

class Builder {
  private readonly fetcher: HostFetcher;
  private hasLateClone = false;
  private lastFullRound?: number;
  /** Warnings and failures as of the last build, which a round that builds nothing would not find again. */
  private standing: Pick<RoundReport, 'warnings' | 'failures'> = { warnings: [], failures: [] };
  private warned = new Set<string>();
  /** The hosts' repositories that had no file to serve, each as it was then. The index has no record of them. */
  private withoutFiles = new Set<string>();

  constructor(
    private readonly job: RepeatedBuild,
    private readonly stop: AbortSignal,
  ) {
    this.fetcher = new HostFetcher(hostedClonesOf(job.location), {
      ms: FETCH_PATIENCE_MS,
      onLateEnd: (url, state) => {
        if (state.kind === 'failed') log(`error: ${url}: ${state.cause}`);
        else this.hasLateClone = true;
      },
    });
  }

  /** The interval runs from start to start. An edit of the config, or the end of a slow fetch, cuts it short. */
  async run(intervalMs: number): Promise<void> {
    for (let round = 1; !this.stop.aborted; round++) {
      const started = performance.now();
      const config = this.job.config === undefined ? undefined : readConfigSource(this.job.config);
      this.hasLateClone = false;
      const report = await this.buildOnce().catch((error): RoundReport => {
        if (round === 1 && error instanceof UsageProblem) throw error;
        return { summary: 'failed', notes: [], warnings: [], failures: [errorMessage(error)] };
      });
      if (report) this.logRound(round, report, performance.now() - started);
      const isDue = (): boolean =>
        performance.now() >= started + intervalMs || this.hasLateClone || Boolean(config && hasChanged(config));
      while (!this.stop.aborted && !isDue()) await sleep(WAKE_CHECK_MS);
    }
    await this.fetcher.stop();
  }

  private async buildOnce(): Promise<RoundReport | undefined> {
    const work = async (options: BuildOptions, hosts?: FetchedProjects): Promise<RoundReport> => {
      const { summary, notes } = await this.update(options, hosts);
      const { warnings, failures } = this.standing;
      return {
        summary,
        notes,
        warnings: [...(hosts?.warnings ?? []), ...warnings],
        failures: [...(hosts?.failures ?? []), ...failures],
      };
    };
    return buildWhileCurrent(await this.job.request(), work, { fetcher: this.fetcher, stop: this.stop });
  }

  private async update(given: BuildOptions, hosts?: FetchedProjects): Promise<Pick<RoundReport, 'summary' | 'notes'>> {
    const isFull = performance.now() - (this.lastFullRound ?? Number.NEGATIVE_INFINITY) >= FULL_ROUND_MS;
    if (isFull) this.withoutFiles.clear();
    const stateOf = ({ name, root, rules }: ProjectSpec): string =>
      JSON.stringify([name, hosts?.states.get(root), rules]);
    const listed = hosts?.projects.filter((project) => !this.withoutFiles.has(stateOf(project)));
    const wanted = given.wanted.kind === 'config' ? { ...given.wanted, listed } : given.wanted;
    const options = { ...given, wanted, trustShards: !isFull };
    const plan = isFull ? undefined : await planBuild(options);
    if (plan && (await isUpToDate(plan, options))) {
      return { summary: `${counted(plan.projects.length, 'project')}, no change`, notes: [] };
    }
    const { manifest, outcomes, filesRead, removals, warnings, failures } = await buildIndex(options, plan);
    for (const outcome of outcomes) {
      if (outcome.kind === 'left out' && outcome.record.host) this.withoutFiles.add(stateOf(outcome.record));
    }
    this.standing = { warnings, failures };
    if (this.lastFullRound === undefined) await this.job.afterFirstBuild();
    if (isFull) this.lastFullRound = performance.now();
    const summary = `${counted(manifest.projects.length, 'project')}, read ${counted(filesRead, 'new or changed file')}`;
    return { summary, notes: [...(isFull ? (hosts?.summaries ?? []) : []), ...removals] };
  }

  /** An error is told in every round that has it, and a warning only when it is new. */
  private logRound(round: number, { summary, notes, warnings, failures }: RoundReport, ms: number): void {
    for (const note of notes) log(note);
    for (const warning of warnings) if (!this.warned.has(warning)) log(`warning: ${warning}`);
    this.warned = new Set(warnings);
    for (const failure of failures) log(`error: ${failure}`);
    const errors = failures.length > 0 ? `, ${counted(failures.length, 'error')}` : '';
    log(`${new Date().toISOString()} round ${round}: ${summary}${errors}, in ${(ms / 1000).toFixed(1)} s`);
  }
}
