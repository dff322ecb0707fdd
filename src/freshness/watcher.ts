/** The server's side of the watcher: starts the process that keeps the index up to date, and asks it how far it is. */
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import type { ProjectRequest } from '../indexer/project-request.ts';
import { log } from '../log.ts';
import { errorMessage } from '../problem.ts';
import type { IndexLocation } from '../store/location.ts';
import type { IndexWatcher, WatchReport } from '../tools/project-states.ts';

/** How long a call waits for an update, and for a first build. */
const WAIT_MS = { update: 2000, firstBuild: 4000 };
/** What the process may take on top of that to answer, and how long it may stay silent before it is replaced. */
const SILENCE_MS = { late: 500, stuck: 15_000 };
const STOP_WAIT_MS = 1000;
const RESTART_DELAY_MS = 1000;
const NO_REPORT: WatchReport = { all: 'updating', states: [] };

/** The index that the process keeps, and its rules. A config is given by its path, since it is read again when it changes. */
export interface Assignment {
  location: IndexLocation;
  rules: { kind: 'config file'; path: string } | { kind: 'request'; request: ProjectRequest };
}

/** Asks for the states of the projects that a caller may see. */
export interface StateQuestion {
  kind: 'question';
  id: number;
  visible?: readonly string[];
  waitMs: number;
  isIndexMissing: boolean;
}

/** What the server sends to the process. */
export type WatcherMessage = StateQuestion | { kind: 'changed'; project: string } | { kind: 'damaged' };

/** Keeps an index up to date. The work is done in a process, which unlike a thread can be ended while a share hangs. */
export class Watcher implements IndexWatcher {
  private child?: ChildProcess;
  private restart?: NodeJS.Timeout;
  private questions = 0;
  private readonly waiting = new Map<number, (report: WatchReport) => void>();
  /** Set once the process has missed an answer. Until it is heard from again, no call waits for it. */
  private silence?: NodeJS.Timeout;

  constructor(private readonly assignment: Assignment) {}

  start(): void {
    const program = fileURLToPath(new URL('./watcher-process.js', import.meta.url));
    const child = spawn(process.execPath, [program, JSON.stringify(this.assignment)], {
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      windowsHide: true,
    });
    this.child = child;
    child.on('message', ({ id, report }: { id: number; report: WatchReport }) => {
      this.endSilence();
      this.waiting.get(id)?.(report);
    });
    child.on('error', (error) => log(`The watcher failed: ${errorMessage(error)}`));
    child.on('close', (status, signal) => {
      this.endSilence();
      for (const answer of this.waiting.values()) answer(NO_REPORT);
      if (this.child !== child) return;
      log(`The watcher ended (${signal ?? status}), and will be started again.`);
      this.restart = setTimeout(() => this.start(), RESTART_DELAY_MS);
    });
  }

  async stop(): Promise<void> {
    const { child } = this;
    this.child = undefined;
    clearTimeout(this.restart);
    if (!child?.connected) return;
    child.disconnect();
    await once(child, 'exit', { signal: AbortSignal.timeout(STOP_WAIT_MS) }).catch(() => {
      child.kill('SIGKILL');
      child.unref();
    });
  }

  async report(visible: readonly string[] | undefined, isIndexMissing: boolean): Promise<WatchReport> {
    const { child } = this;
    if (!child?.connected || this.silence) return NO_REPORT;
    const id = ++this.questions;
    const waitMs = isIndexMissing ? WAIT_MS.firstBuild : WAIT_MS.update;
    const answered = new Promise<WatchReport>((resolve) => this.waiting.set(id, resolve));
    const timer = setTimeout(() => {
      this.silence ??= setTimeout(() => child.kill('SIGKILL'), SILENCE_MS.stuck).unref();
      this.waiting.get(id)?.(NO_REPORT);
    }, waitMs + SILENCE_MS.late);
    this.send({ kind: 'question', id, visible, waitMs, isIndexMissing });
    const report = await answered;
    clearTimeout(timer);
    this.waiting.delete(id);
    return report;
  }

  noteChanged(project: string): void {
    this.send({ kind: 'changed', project });
  }

  noteDamage(): void {
    this.send({ kind: 'damaged' });
  }

  private send(message: WatcherMessage): void {
    if (this.child?.connected) this.child.send(message, () => {});
  }

  private endSilence(): void {
    clearTimeout(this.silence);
    this.silence = undefined;
  }
}
