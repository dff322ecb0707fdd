/**
 * Keeps one project up to date: collects its changes, decides when to act on them, and hands its listing to the
 * updater. Changes are found by events, by probes of a few of git's files, and by sweeps of the whole tree.
 */
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { resolveLinks } from '../config/user-input.ts';
import type { Listing } from '../gate/listing.ts';
import { errorCode } from '../problem.ts';
import { GitFiles, listRefFiles, trackingFiles } from '../sources/git/git-files.ts';
import { foldersFromTop } from '../sources/git/rule-files.ts';
import type { IndexLocation } from '../store/location.ts';
import type { ProjectSpec } from '../store/rules.ts';
import { stampOf } from '../store/shard-format.ts';
import { isUnread, sourceKindOf } from '../store/tree-facts.ts';
import type { SourceState } from '../tools/project-states.ts';
import { Disk, TIMEOUT_MS } from './disk.ts';
import { ANYWHERE, WatchedTree } from './watched-tree.ts';

/** The wait between a change and its update, which lets a save or a checkout finish. It grows while changes keep coming. */
const DELAY_MS = { first: 20, most: 4000 };
const RETRY_MS = { first: 5000, most: 300_000 };
/** A file that has changed without a pause for a while, such as a log, is read at its next pause or after `everyMs`. */
const BUSY = { afterMs: 2000, pauseMs: 1000, everyMs: 20_000 };
/**
 * Sweeps take about 0.3% of a core, and at most a tenth of a slow disk's time. Every tenth is a listing, which sees what
 * a sweep cannot.
 */
const SWEEP = { leastMs: 2000, msPerFile: 12, timeShare: 0.1, perListing: 10 };

interface ProjectUpdater {
  location: IndexLocation;
  list(spec: ProjectSpec): Promise<Listing | Error | undefined>;
  update(project: WatchedProject): Promise<void>;
  logOnce(line: string): void;
  /** Has `tick` called no later than this. */
  wake(inMs: number): void;
}

/** One project's state, and the checks that change it. Nothing here waits for another project's root. */
export class WatchedProject {
  /** The last listing, or why there is none. */
  listing?: Listing | Error;
  /** Since when it has had a change that the index may lack. */
  behindSince?: number = Date.now();
  /** The root and git's files, each with its last stamp. */
  probed: Map<string, string | undefined>;
  private tree?: WatchedTree;
  private changed = new Set([ANYWHERE]);
  private readonly activity = new Map<string, { since: number; at: number }>();
  private dueAt = { update: 0, pause: Infinity, sweep: Infinity };
  private delayMs = DELAY_MS.first;
  private failures = 0;
  private sweeps = 0;
  private checking?: Promise<void>;
  private probing?: { done: Promise<void>; idleBefore: number };

  constructor(
    readonly spec: ProjectSpec,
    private readonly updater: ProjectUpdater,
  ) {
    this.probed = new Map([[spec.root, undefined]]);
  }

  get state(): SourceState {
    if (this.hungMs > TIMEOUT_MS || this.listing instanceof Error) return 'unreachable';
    return this.failures > 0 ? 'failed' : this.behindSince === undefined ? 'current' : 'updating';
  }

  get fileCount(): number {
    return this.tree?.files.size ?? 0;
  }

  /** How long the root has kept a probe waiting, less the time that this process was busy. */
  get hungMs(): number {
    return this.probing ? performance.nodeTiming.idleTime - this.probing.idleBefore : 0;
  }

  /** Brings the next check forward. */
  notice(path = ANYWHERE): void {
    const now = Date.now();
    const last = this.activity.get(path);
    const since = path !== ANYWHERE && last && now - last.at < BUSY.pauseMs ? last.since : now;
    const isBusy = now - since > BUSY.afterMs;
    this.activity.set(path, { since, at: now });
    this.changed.add(path);
    this.behindSince ??= now;
    this.dueAt.update = Math.min(this.dueAt.update, now + (isBusy ? BUSY.everyMs : this.delayMs));
    if (isBusy) this.dueAt.pause = now + BUSY.pauseMs;
    else this.updater.wake(this.delayMs);
  }

  /** Sees a replaced root and whatever git does, neither of which need cause an event. */
  probe(): Promise<void> {
    const compare = async (): Promise<void> => {
      for (const [path, before] of this.probed) {
        // Events tell of the entries of a root that is watched, and an empty root has no watch.
        const isWatched = path === this.spec.root && !(this.listing instanceof Error);
        const stamp = await stat(path).then(
          (stats) => (isWatched ? [stats.dev, stats.ino] : stampOf(stats)).join(),
          (error) => errorCode(error) ?? '',
        );
        if (before !== undefined && stamp !== before) this.notice();
        this.probed.set(path, stamp);
      }
      this.probing = undefined;
    };
    this.probing ??= { idleBefore: performance.nodeTiming.idleTime, done: compare() };
    return this.probing.done;
  }

  /** Starts a check if one is due, and says whether it did. Sweeps are spaced by the number of files in all projects. */
  tick(allFiles: () => number): boolean {
    const started = Date.now();
    const isUpdate = started >= Math.min(this.dueAt.update, this.dueAt.pause);
    if (this.checking || (!isUpdate && started < this.dueAt.sweep)) return false;
    this.checking = (isUpdate ? this.update() : this.sweep()).then(() => {
      const now = Date.now();
      const restMs = Math.max(
        SWEEP.leastMs,
        allFiles() * SWEEP.msPerFile,
        isUpdate ? 0 : (now - started) / SWEEP.timeShare,
      );
      if (!isUpdate || this.dueAt.sweep === Infinity) this.dueAt.sweep = now + restMs;
      this.checking = undefined;
      this.updater.wake(0);
    });
    return true;
  }

  async close(): Promise<void> {
    await this.checking;
    this.tree?.close();
  }

  private async update(): Promise<void> {
    const [paths, now] = [this.changed, Date.now()];
    this.changed = new Set();
    Object.assign(this.dueAt, { update: Infinity, pause: Infinity });
    for (const [path, { at }] of this.activity) if (now - at > BUSY.pauseMs) this.activity.delete(path);
    try {
      let isEdit = true;
      for (const path of paths) isEdit &&= (await this.tree?.restamp(path)) ?? false;
      if (!isEdit) await this.list();
      await this.updater.update(this);
      this.failures = 0;
      const keepsChanging = this.dueAt.update <= Date.now() + this.delayMs;
      this.delayMs = keepsChanging ? Math.min(3 * this.delayMs, DELAY_MS.most) : DELAY_MS.first;
      this.behindSince = this.changed.size > 0 ? (this.behindSince ?? now) : undefined;
    } catch {
      // The updater has logged the cause.
      this.changed.add(ANYWHERE);
      this.behindSince = undefined;
      const retryMs = Math.min(RETRY_MS.first * 2 ** this.failures++, RETRY_MS.most);
      this.dueAt.update = Math.min(this.dueAt.update, Date.now() + retryMs);
    }
  }

  /** Looks for a change that nothing has told of. */
  private async sweep(): Promise<void> {
    const before = this.listing;
    await this.probe();
    if (++this.sweeps % SWEEP.perListing > 0 && !(before instanceof Error)) return this.tree?.sweep();
    await this.list();
    if (!isDeepStrictEqual(servedPart(this.listing), servedPart(before))) this.notice();
  }

  /** Every watch is made anew with each listing, so that a replaced folder cannot leave one dead. */
  private async list(): Promise<void> {
    const { spec, updater, tree: oldTree } = this;
    // A listing makes synchronous calls, so the root must first answer one that is not.
    await this.probe();
    const paths = [spec.root, ...(await findGitFiles(resolveLinks(spec.root)))];
    this.probed = new Map(paths.map((path) => [path, this.probed.get(path)]));
    await this.probe();
    const listing = await updater.list(spec);
    const isTree =
      listing && !(listing instanceof Error) && sourceKindOf({ ...spec, ...listing.facts }) === 'working tree';
    this.tree = isTree ? new WatchedTree(listing, updater, (path) => this.notice(path)) : undefined;
    await this.tree?.sweep();
    oldTree?.close();
    this.listing = listing;
  }
}

/** What replies can tell of. */
function servedPart(listing: Listing | Error | undefined): unknown {
  if (!listing || listing instanceof Error) return listing;
  const unread = listing.skipped.filter(isUnread).map(({ path }) => path);
  return [listing.files, listing.facts, unread.sort()];
}

/** The files that say what is checked out, tracked and ignored in a tree and its submodules, and cause no event in it. */
async function findGitFiles(root: string): Promise<string[]> {
  const gitFiles = new GitFiles(new Disk());
  // A failure is ignored here, since the listing that follows names its cause.
  const [repository, checkout] = await Promise.all(
    [gitFiles.findRepository(root), gitFiles.findCheckout(root)].map((search) => search.catch(() => undefined)),
  );
  const refFiles = repository ? listRefFiles(repository) : [];
  if (!checkout) return refFiles;
  const submodules = await gitFiles.findSubmodules(checkout, root).catch(() => ({ checkouts: [], uninitialised: [] }));
  return [
    ...[checkout, ...submodules.checkouts].flatMap(trackingFiles),
    ...submodules.uninitialised.map((folder) => join(folder, '.git')),
    ...refFiles,
    ...foldersFromTop(checkout.top, root).map(({ folder }) => join(folder, '.gitignore')),
  ];
}
