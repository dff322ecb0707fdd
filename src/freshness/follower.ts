import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { readConfig } from '../config/config-file.ts';
import type { Wanted } from '../indexer/project-specs.ts';
import { log } from '../log.ts';
import { errorMessage, Problem } from '../problem.ts';
import { readManifest } from '../store/manifest.ts';
import { ChangeEvents } from './change-events.ts';
import { type Assignment, HEARTBEAT_MS, type KeeperRequest, type KeeperState } from './keeper-messages.ts';
import { Poller } from './poller.ts';
import { type Update, updateIndex } from './update.ts';
import { markOf, WatchedTree } from './watched-tree.ts';

const GLANCE_MS = 500;
/** A glance that comes this late means that the machine has slept. */
const SLEPT_MS = 5000;
/** Lets a save or a checkout finish. It grows while changes keep coming, so that a busy log cannot take a whole core. */
const SETTLE_MS = { first: 30, most: 4000 };
const RETRY_MS = { first: 5000, most: 300_000 };

/** Keeps an index in step with the disk, until the signal ends it. */
export class Follower {
  private readonly state: KeeperState = { answers: 0, agreedAt: 0, behindSince: Date.now() };
  private readonly events = new ChangeEvents((path) => {
    this.suspect = path ?? this.suspect;
    this.noteChange();
  });
  private readonly poller: Poller;
  /** When the oldest change came that no scan has begun to look at. */
  private changedAt?: number = Date.now();
  /** The file of the latest event. */
  private suspect?: string;
  private isDamaged = false;
  private glancedAt = Date.now();
  private manifestMark = '';
  private recordedRules = '';
  private failures = 0;
  private retryAt = Infinity;
  private logged = new Set<string>();
  private wake = (): void => {};
  /** One for each scan, because a build leaves its listeners on the signal. */
  private scan = new AbortController();

  constructor(
    private readonly assignment: Assignment,
    private readonly signal: AbortSignal,
    private readonly publish: (state: KeeperState) => void,
  ) {
    const { wanted } = assignment;
    this.poller = new Poller('configFile' in wanted ? [wanted.configFile] : [], signal);
    signal.addEventListener('abort', () => {
      this.scan.abort();
      this.wake();
    });
  }

  take({ number, task }: KeeperRequest): void {
    this.isDamaged ||= task === 'mend';
    if (task === 'report') this.glance();
    else this.noteChange();
    this.tell({ answers: number });
  }

  async run(): Promise<void> {
    setInterval(() => this.tell({}), HEARTBEAT_MS);
    setInterval(() => this.glance(), GLANCE_MS);
    this.glance();
    try {
      await this.follow(this.recordedProjects());
      for (let settleMs = SETTLE_MS.first; ; ) {
        await this.untilChange();
        await sleep(settleMs, undefined, { signal: this.signal });
        await this.catchUp();
        settleMs = this.changedAt === undefined ? SETTLE_MS.first : Math.min(3 * settleMs, SETTLE_MS.most);
      }
    } catch (error) {
      if (!this.signal.aborted) throw error;
    }
  }

  private async untilChange(): Promise<void> {
    while (this.changedAt === undefined) {
      this.signal.throwIfAborted();
      if (!this.poller.isSweepDue) {
        await new Promise<void>((resolve) => {
          this.wake = resolve;
        });
      } else if ((await this.poller.sweepFindsChange()) && this.changedAt === undefined) {
        this.events.distrust();
        this.noteChange();
      }
    }
  }

  private glance(): void {
    const now = Date.now();
    const hasSlept = Math.abs(now - this.glancedAt) > SLEPT_MS && this.state.behindSince === undefined;
    this.glancedAt = now;
    if (hasSlept) this.events.distrust();
    if (this.poller.glanceFindsChange() || this.hasNewRecord() || hasSlept || now >= this.retryAt) this.noteChange();
    else if (this.poller.isSweepDue) this.wake();
  }

  /** With neither a config nor folders, the rules are those that the index records, and `build` may change them. */
  private hasNewRecord(): boolean {
    const { wanted, location } = this.assignment;
    if ('configFile' in wanted || wanted.folders.length > 0) return false;
    const [mark, rules] = [this.manifestMark, this.recordedRules];
    this.manifestMark = markOf(location.manifest);
    if (this.manifestMark === mark) return false;
    this.recordedRules = JSON.stringify(this.recordedProjects().map(({ name, root, rules }) => [name, root, rules]));
    return this.recordedRules !== rules;
  }

  private noteChange(): void {
    this.changedAt ??= Date.now();
    this.retryAt = Infinity;
    if (this.state.behindSince === undefined) this.tell({ behindSince: this.changedAt });
    this.wake();
  }

  private async catchUp(): Promise<void> {
    const [started, trustShards, suspect] = [Date.now(), !this.isDamaged, this.suspect];
    this.suspect = undefined;
    this.changedAt = undefined;
    this.isDamaged = false;
    this.scan = new AbortController();
    setMaxListeners(0, this.scan.signal);
    try {
      // Before the scan, so that whatever changes after it shows in the next sweep.
      await this.poller.sweepFindsChange();
      const { projects, notes } = await updateIndex(
        {
          location: this.assignment.location,
          wanted: this.wanted(),
          trustShards,
          signal: this.scan.signal,
          onProgress: (filesRead, filesToRead) => this.tell({ progress: { filesRead, filesToRead } }),
          onWaitForLock: () => this.tell({ progress: 'waiting for another build' }),
        },
        suspect,
      );
      if (notes) this.logOnce(notes);
      this.failures = 0;
      this.tell({ agreedAt: started, behindSince: this.changedAt, progress: undefined, failure: undefined });
      if (await this.follow(projects)) this.changedAt ??= Date.now();
    } catch (error) {
      this.signal.throwIfAborted();
      this.logOnce([`error: ${errorMessage(error)}`]);
      this.isDamaged ||= !trustShards;
      this.retryAt = Date.now() + Math.min(RETRY_MS.first * 2 ** this.failures++, RETRY_MS.most);
      this.tell({ behindSince: this.changedAt, progress: undefined, failure: withoutPaths(error) });
    }
  }

  /** Says whether it now watches something that it did not, and so may have missed a change there. */
  private async follow(projects: Update['projects']): Promise<boolean> {
    const trees = projects.map((project) => new WatchedTree(project, this.assignment.location));
    const hasNewFiles = this.poller.follow(trees);
    return (await this.events.follow(trees)) || hasNewFiles;
  }

  private wanted(): Wanted {
    const { wanted } = this.assignment;
    return 'configFile' in wanted ? { config: readConfig(wanted.configFile) } : wanted;
  }

  private recordedProjects(): Update['projects'] {
    try {
      return readManifest(this.assignment.location)?.projects ?? [];
    } catch {
      // The scan will replace it, or say what is wrong.
      return [];
    }
  }

  private tell(change: Partial<KeeperState>): void {
    this.publish(Object.assign(this.state, change));
  }

  private logOnce(lines: readonly string[]): void {
    for (const line of lines) if (!this.logged.has(line)) log(line);
    this.logged = new Set(lines);
  }
}

/** A build's messages put a root in brackets. A path elsewhere may have spaces, so all after its start goes too. */
function withoutPaths(error: unknown): string {
  if (!(error instanceof Problem)) return "the server's log has the cause.";
  return error.message
    .replace(/ \((?:[a-z]:)?[\\/].*?\): /gi, ': ')
    .replace(/(?<![\w.*])(?:[a-z]:)?[\\/]\S.*/gi, "… (the server's log has the rest)");
}
