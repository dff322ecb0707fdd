/** Follows the config and the manifest, and turns the projects' listings into builds, one at a time. */
import { setMaxListeners } from 'node:events';
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { readConfig } from '../config/config-file.ts';
import { listProject } from '../gate/list-project.ts';
import type { Listing } from '../gate/listing.ts';
import { type BuildOptions, type BuildReport, buildIndex } from '../indexer/build-index.ts';
import { planBuild } from '../indexer/build-plan.ts';
import { PreviousIndex } from '../indexer/previous-index.ts';
import { type ProjectRequest, requestedProjects } from '../indexer/project-request.ts';
import { isTextReusable } from '../indexer/tree-plan.ts';
import { WorkerPool } from '../indexer/worker-pool.ts';
import { log } from '../log.ts';
import { errorMessage, PathProblem } from '../problem.ts';
import type { IndexLocation } from '../store/location.ts';
import type { ProjectSpec } from '../store/rules.ts';
import { stampOf } from '../store/shard-format.ts';
import { isGitUrl } from '../store/tree-facts.ts';
import type { WatchReport } from '../tools/project-states.ts';
import { WatchedProject } from './watched-project.ts';
import type { Assignment } from './watcher.ts';
import { isUpToDate, watcherPolicy } from './watcher-policy.ts';

/** After the rules are read, a build waits this long for every project's listing, so as to take them all at once. */
const GATHER_MS = 1000;
const RETRY_MS = 5000;
/** Why a build is given up and started again. */
const OVERTAKEN = new Error('Another build, or a change of the rules, came first.');
/** A worker that has run before is quicker, but holds memory. */
const WORKERS_LINGER_MS = 300_000;

interface RunningBuild {
  /** The projects whose listings it takes. */
  projects: WatchedProject[];
  abort: AbortController;
  progress?: WatchReport['progress'];
}

/** What is to be indexed, as last read from the config or the manifest. */
interface CurrentRules {
  wanted: ProjectRequest;
  previous: PreviousIndex;
  specs: ProjectSpec[];
  /** Differs whenever the settings do. */
  key: string;
  /** When these settings were first seen. */
  readAt: number;
}

/** The projects list their roots before they ask for a build, so that no root is listed while the lock is held. */
export class Updater {
  readonly location: IndexLocation;
  projects = new Map<string, WatchedProject>();
  build?: RunningBuild;
  /** Why the last build failed. */
  failure?: unknown;
  /** The server has met a damaged shard, so the next build verifies them all. */
  isDamaged = false;
  /** Absent while the config or the manifest cannot be used. */
  rules?: CurrentRules;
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
    const { rules: source, location } = this.assignment;
    const before = this.rules;
    try {
      const config = source.kind === 'config file' ? readFileStamp(source.path) : '';
      const stamps = { config, manifest: readFileStamp(location.manifest) };
      if (stamps.config === this.stamps.config && stamps.manifest === this.stamps.manifest) return;
      this.stamps = stamps;
      const wanted =
        source.kind === 'config file' ? ({ kind: 'config', config: readConfig(source.path) } as const) : source.request;
      const previous = new PreviousIndex(location, wanted);
      const specs = requestedProjects(wanted, previous.projects);
      const key = JSON.stringify([specs.map(settingsOf), wanted.kind === 'config' && wanted.config.maxReplyBytes]);
      this.rules = { wanted, previous, specs, key, readAt: key === before?.key ? before.readAt : Date.now() };
      if (key !== before?.key) this.follow(this.rules);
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
      // Unless the index cannot be written at all, another project may be to blame, so this one is tried alone.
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

  /** Starts watching the projects that are new or have new settings, and stops watching the others. */
  private follow(rules: CurrentRules): void {
    const { specs, previous } = rules;
    const old = this.projects;
    this.projects = new Map();
    for (const spec of specs.filter(({ root }) => !isGitUrl(root))) {
      const kept = old.get(spec.name);
      const isSame = kept && kept.state !== 'failed' && settingsOf(kept.spec) === settingsOf(spec);
      this.projects.set(spec.name, isSame ? kept : new WatchedProject({ ...spec }, this));
    }
    for (const [name, project] of old) if (this.projects.get(name) !== project) project.close();
    // A plan that is waiting for the lock was made under the old rules, and may have a file that the new ones exclude.
    if (this.build?.progress === 'waiting for another build') this.build.abort.abort(OVERTAKEN);
    // At the start, each project asks for an update once it is listed. If no rule has changed, that is soon enough.
    if (old.size === 0 && this.projects.size > 0 && !this.build && isBuiltUnder(rules)) return;
    // The index must lose a dropped project or a newly excluded file at once, even if some root hangs.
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

  /** Plans the change once. That plan is compared with the index, and is built only if it makes a difference. */
  private async run(projects: WatchedProject[]): Promise<void> {
    this.reload();
    if (!this.rules) throw this.failure;
    const { wanted, previous } = this.rules;
    const build: RunningBuild = { projects, abort: new AbortController() };
    const options = this.optionsFor(build, wanted);
    this.build = build;
    try {
      const plan = await planBuild(options);
      const report = (await isUpToDate(plan, options)) ? undefined : await buildIndex(options, plan);
      if (!options.trustShards) this.isDamaged = false;
      if (this.failure) this.logged.clear();
      this.failure = undefined;
      if (report) this.afterBuild(report, projects, previous);
    } catch (error) {
      if (build.abort.signal.reason !== OVERTAKEN) throw error;
      await this.run(projects);
    } finally {
      this.build = undefined;
    }
  }

  /** The build looks at no root. It takes the listings of its own projects, and carries every other project over. */
  private optionsFor(build: RunningBuild, wanted: ProjectRequest): BuildOptions {
    const manifestStamp = this.stamps.manifest;
    const list = async ({ name }: ProjectSpec): Promise<Listing | undefined> => {
      // Another process has built since, perhaps this very change, or with other rules.
      if (readFileStamp(this.location.manifest) !== manifestStamp) build.abort.abort(OVERTAKEN);
      build.abort.signal.throwIfAborted();
      const project = this.projects.get(name);
      const listing = project && build.projects.includes(project) ? project.listing : undefined;
      if (listing instanceof Error) throw listing;
      return listing;
    };
    return {
      location: this.location,
      wanted,
      list,
      pool: this.pool,
      trustShards: !this.isDamaged,
      policy: watcherPolicy(),
      signal: build.abort.signal,
      onProgress: (filesRead, filesToRead) => Object.assign(build, { progress: { filesRead, filesToRead } }),
      onWaitForLock: () => Object.assign(build, { progress: 'waiting for another build' }),
    };
  }

  private afterBuild(report: BuildReport, listed: readonly WatchedProject[], previous: PreviousIndex): void {
    for (const removal of report.removals) log(removal);
    for (const warning of report.warnings) this.logOnce(`warning: ${warning}`);
    for (const failure of report.failures) this.logOnce(`error: ${failure}`);
    // A project that was carried over loses its files if the index was deleted, or its shard damaged.
    for (const record of report.manifest.projects) {
      const project = this.projects.get(record.name);
      const hasLost = record.files.length !== previous.recordOf(record)?.files.length;
      if (project && !listed.includes(project) && hasLost) project.notice();
    }
  }
}

/** Changes whenever the file does. */
function readFileStamp(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? stampOf(stats).join() : '';
}

/** Whether the index has just these projects, with these settings and today's masks. */
function isBuiltUnder({ wanted, previous, specs }: CurrentRules): boolean {
  const { projects, pastTrees, manifest } = previous;
  return (
    (wanted.kind !== 'config' || wanted.config.maxReplyBytes === manifest?.maxReplyBytes) &&
    `${specs.map(settingsOf)}` === `${projects.map(settingsOf)}` &&
    [...projects, ...pastTrees].every((tree) => isTextReusable(tree, tree.rules))
  );
}

/** The same for the same settings, in whatever order they were given. */
function settingsOf({ name, root, description, rules }: ProjectSpec): string {
  const settings = Object.entries(rules).filter(([, value]) => value !== undefined);
  return JSON.stringify([name, root, description, settings.sort()]);
}
