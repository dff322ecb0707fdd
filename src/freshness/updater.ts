import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { readConfig } from '../config/config-file.ts';
import { listProject } from '../gate/list-project.ts';
import type { Listing } from '../gate/listing.ts';
import { type BuildOptions, buildIndex } from '../indexer/build-index.ts';
import { planBuild } from '../indexer/build-plan.ts';
import { type BuildPolicy, emptyProjectProblem, isNewAndEmpty } from '../indexer/outcomes.ts';
import { PreviousIndex } from '../indexer/previous-index.ts';
import { type ProjectRequest, requestedProjects } from '../indexer/project-request.ts';
import { WorkerPool } from '../indexer/worker-pool.ts';
import { log } from '../log.ts';
import { errorMessage, PathProblem } from '../problem.ts';
import type { IndexLocation } from '../store/location.ts';
import type { ProjectSpec } from '../store/rules.ts';
import { isGitUrl } from '../store/tree-facts.ts';
import type { WatchReport } from '../tools/project-states.ts';
import { isUpToDate, stampOfFile } from './up-to-date.ts';
import { WatchedProject } from './watched-project.ts';
import type { Assignment } from './watcher.ts';

/** After the rules are read, a build waits this long for every project's listing, so as to take them all at once. */
const GATHER_MS = 1000;
const RETRY_MS = 5000;
const OVERTAKEN = new Error('Another build came first.');
/** A worker that has run before is quicker, but holds memory. */
const WORKERS_LINGER_MS = 300_000;

/** Follows the rules, and runs one build at a time, with the listings that the projects have made outside the lock. */
export class Updater {
  readonly location: IndexLocation;
  projects = new Map<string, WatchedProject>();
  /** The projects of the running build, and how far it has come. */
  build?: { projects: WatchedProject[]; abort: AbortController; progress?: WatchReport['progress'] };
  /** Why the last build failed. */
  failure?: unknown;
  isDamaged = false;
  /** Absent while the config or the manifest cannot be used. */
  rules?: { wanted: ProjectRequest; previous: PreviousIndex; specs: ProjectSpec[]; key: string; readAt: number };
  readonly stop = new AbortController();
  private readonly pool = new WorkerPool(this.stop.signal, WORKERS_LINGER_MS);
  private stamps = { config: '', manifest: 'unread' };
  private queue: Promise<unknown> = Promise.resolve();
  private next?: { projects: WatchedProject[]; done: Promise<void> };
  private readonly logged = new Set<string>();

  constructor(
    private readonly assignment: Assignment,
    readonly wake: (inMs: number) => void,
  ) {
    this.location = assignment.location;
    setMaxListeners(0, this.stop.signal);
  }

  /** Reads the config and the manifest again, if they have changed. Without a config, the manifest has the rules. */
  reload(): void {
    const { wanted: given, location } = this.assignment;
    const before = this.rules;
    try {
      const config = 'configFile' in given ? stampOfFile(given.configFile) : '';
      const stamps = { config, manifest: stampOfFile(location.manifest) };
      if (stamps.config === this.stamps.config && stamps.manifest === this.stamps.manifest) return;
      this.stamps = stamps;
      const wanted = 'configFile' in given ? { config: readConfig(given.configFile) } : given;
      const previous = new PreviousIndex(location, wanted);
      const specs = requestedProjects(wanted, previous.projects);
      const key = JSON.stringify([specs.map(settingsOf), 'config' in wanted && wanted.config.maxReplyBytes]);
      this.rules = { wanted, previous, specs, key, readAt: key === before?.key ? before.readAt : Date.now() };
      if (key !== before?.key) this.follow(specs, previous);
    } catch (error) {
      this.rules = undefined;
      this.fail(error);
    }
  }

  list(spec: ProjectSpec): Promise<Listing | Error | undefined> {
    return listProject(spec, this.rules?.previous.recordOf(spec), this).catch(
      (error) => new Error(errorMessage(error)),
    );
  }

  /** Resolves once the index agrees with the project's listing. Projects that are ready together share a build. */
  update(project?: WatchedProject): Promise<void> {
    this.next ??= { projects: [], done: this.enqueue(() => this.gatherAndBuild()) };
    const { projects, done } = this.next;
    if (project) projects.push(project);
    return done.catch((error) => {
      // Unless the index cannot be written at all, another project may be to blame.
      if (!project || projects.length === 1 || error instanceof PathProblem) throw error;
      return this.enqueue(() => this.run([project]));
    });
  }

  private fail(error: unknown): void {
    this.failure = error;
    this.logOnce(`error: ${errorMessage(error)}`);
  }

  logOnce(line: string): void {
    if (!this.logged.has(line)) log(line);
    this.logged.add(line);
  }

  private follow(specs: readonly ProjectSpec[], previous: PreviousIndex): void {
    const old = this.projects;
    this.projects = new Map();
    for (const spec of specs.filter(({ root }) => !isGitUrl(root))) {
      const kept = old.get(spec.name);
      const isSame = kept && kept.state !== 'failed' && settingsOf(kept.spec) === settingsOf(spec);
      this.projects.set(spec.name, isSame ? kept : new WatchedProject({ ...spec }, this));
    }
    for (const [name, project] of old) if (this.projects.get(name) !== project) project.close();
    // A project that is dropped, or stricter rules, must not wait for a root that hangs.
    const apply = (): void => void this.update().catch(() => setTimeout(apply, RETRY_MS));
    if (previous.manifest || this.projects.size === 0) apply();
  }

  private enqueue(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(work);
    this.queue = done.catch((error) => this.fail(error));
    return done;
  }

  private async gatherAndBuild(): Promise<void> {
    const isEarly = (): boolean => Date.now() < (this.rules?.readAt ?? 0) + GATHER_MS;
    while (isEarly() && [...this.projects.values()].some(({ listing }) => !listing)) await sleep(10);
    const projects = this.next?.projects ?? [];
    this.next = undefined;
    await this.run(projects);
  }

  private async run(projects: WatchedProject[]): Promise<void> {
    this.reload();
    if (!this.rules) throw this.failure;
    const { wanted, previous } = this.rules;
    const [seen, trustShards] = [this.stamps.manifest, !this.isDamaged];
    const build: NonNullable<Updater['build']> = { projects, abort: new AbortController() };
    const list = async ({ name }: ProjectSpec): Promise<Listing | undefined> => {
      // Another process has built since, perhaps this very change, or with other rules.
      if (stampOfFile(this.location.manifest) !== seen) build.abort.abort(OVERTAKEN);
      build.abort.signal.throwIfAborted();
      const project = this.projects.get(name);
      const listing = project && projects.includes(project) ? project.listing : undefined;
      if (listing instanceof Error) throw listing;
      return listing && { ...listing, skipped: [...listing.skipped] };
    };
    const options: BuildOptions = {
      location: this.location,
      wanted,
      list,
      pool: this.pool,
      trustShards,
      policy: watcherPolicy(),
      signal: build.abort.signal,
      onProgress: (filesRead, filesToRead) => Object.assign(build, { progress: { filesRead, filesToRead } }),
      onWaitForLock: () => Object.assign(build, { progress: 'waiting for another build' }),
    };
    this.build = build;
    try {
      const plan = await planBuild(options);
      const report = (await isUpToDate(plan, options)) ? undefined : await buildIndex(options, plan);
      this.isDamaged &&= trustShards;
      if (this.failure) this.logged.clear();
      this.failure = undefined;
      if (!report) return;
      const { manifest, removals, warnings, failures } = report;
      for (const removal of removals) log(removal);
      for (const warning of warnings) this.logOnce(`warning: ${warning}`);
      for (const failure of failures) this.logOnce(`error: ${failure}`);
      // A project that was carried over loses its files if the index was deleted, or its shard damaged.
      for (const record of manifest.projects) {
        const project = this.projects.get(record.name);
        const hasLost = record.files.length !== previous.recordOf(record)?.files.length;
        if (project && !projects.includes(project) && hasLost) project.notice();
      }
    } catch (error) {
      if (build.abort.signal.reason !== OVERTAKEN) throw error;
      await this.run(projects);
    } finally {
      this.build = undefined;
    }
  }
}

/**
 * Nobody would see a watcher's build fail, while the index went on serving what the new rules exclude. So a project
 * that is unreadable or empty stops no other. Only a first build with nothing at all to serve is refused.
 */
function watcherPolicy(): BuildPolicy {
  return {
    checkFailure() {},
    checkProjects(outcomes, hasIndex) {
      if (!hasIndex && outcomes.every(isNewAndEmpty)) throw emptyProjectProblem(outcomes[0].record);
    },
    // Trying a document again can take minutes, so it is done only in the first build of the day.
    retryBuiltBefore: new Date().toISOString().slice(0, 10),
  };
}

/** The same for the same settings, in whatever order they were given. */
function settingsOf({ name, root, description, rules }: ProjectSpec): string {
  const settings = Object.entries(rules).filter(([, value]) => value !== undefined);
  return JSON.stringify([name, root, description, settings.sort()]);
}
