import { type ChildProcess, spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { log } from '../log.ts';
import { errorMessage, Problem } from '../problem.ts';
import type { IndexReader } from '../store/index-reader.ts';
import { type Assignment, HEARTBEAT_MS, type KeeperRequest, type KeeperState } from './keeper-messages.ts';
import type { Upkeep } from './source-checker.ts';

const FIRST_BUILD_WAIT_MS = 4000;
/** Counted from the change, so a build that drags on holds up only the first calls. */
const UPDATE_WAIT_MS = 2000;
const STOP_WAIT_MS = 1000;
const RESTART_DELAY_MS = 2000;

/**
 * The server's side of watching. The work is done in a process of its own, because unlike a thread that can be ended
 * while it waits for a hung share, and takes neither the server's I/O threads nor its memory.
 */
export class Keeper implements Upkeep {
  private child?: ChildProcess;
  private restart?: NodeJS.Timeout;
  private state: KeeperState = { answers: 0, agreedAt: 0, behindSince: Date.now() };
  private heardAt = Date.now();
  private requests = 0;
  /** When the oldest request that is still unanswered was sent. */
  private askedAt = 0;
  private readonly news = new EventEmitter().setMaxListeners(0);

  constructor(
    private readonly assignment: Assignment,
    private readonly reader: IndexReader,
    readonly projectNames: readonly string[],
    /** Whether every caller may see every project, and so may be told why a build failed. */
    private readonly isCandid: boolean,
  ) {}

  start(): void {
    const program = fileURLToPath(new URL('./keeper-process.js', import.meta.url));
    const child = spawn(process.execPath, [program, JSON.stringify(this.assignment)], {
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      windowsHide: true,
    });
    this.child = child;
    this.hear({ answers: this.requests, agreedAt: this.state.agreedAt, behindSince: Date.now() });
    child.on('message', (state: KeeperState) => this.hear(state));
    child.on('error', (error) => log(`The watcher failed: ${errorMessage(error)}`));
    child.on('close', (status, signal) => {
      if (this.child !== child) return;
      log(`The watcher ended (${signal ?? status}), and will be started again.`);
      this.child = undefined;
      this.hear({ ...this.state, behindSince: Date.now() });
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

  /** Waits briefly for a build that is under way. Throws a `Problem` if there is still no index. */
  async ready(): Promise<void> {
    if (this.hasIndex()) {
      this.ask('report');
      return this.settled(() => Math.min(this.state.behindSince ?? Infinity, this.unansweredSince) + UPDATE_WAIT_MS);
    }
    // Also after `clean`: the cache is built again only once it is wanted.
    if (this.state.behindSince === undefined) this.ask('scan');
    const deadline = Date.now() + FIRST_BUILD_WAIT_MS;
    await this.settled(() => deadline);
    if (!this.hasIndex()) throw new Problem(this.whyNoIndex());
  }

  /** Has a damaged index built again. */
  mend(): void {
    this.ask('mend');
  }

  get watch(): { agreedAt: number; isBehind: boolean } {
    const { agreedAt, behindSince, failure } = this.state;
    // Silence means that it is stuck on a disk, or that the machine has only just woken.
    const isSilent = Date.now() >= Math.min(this.heardAt + 3 * HEARTBEAT_MS, this.unansweredSince + UPDATE_WAIT_MS);
    return { agreedAt, isBehind: behindSince !== undefined || failure !== undefined || isSilent };
  }

  onStale(): string {
    // On a share, this may be the first that anyone hears of the change.
    if (this.state.behindSince === undefined) this.ask('scan');
    return this.state.failure === undefined
      ? 'The index is being updated; ask again in a moment.'
      : "Updating the index has failed; the server's log has the cause.";
  }

  private get unansweredSince(): number {
    return this.state.answers < this.requests ? this.askedAt : Infinity;
  }

  private ask(task: KeeperRequest['task']): void {
    if (this.state.answers >= this.requests) this.askedAt = Date.now();
    const request: KeeperRequest = { number: ++this.requests, task };
    if (this.child?.connected) this.child.send(request, () => {});
  }

  private hear(state: KeeperState): void {
    this.state = { ...state, answers: Math.max(state.answers, this.state.answers) };
    this.heardAt = Date.now();
    if (this.state.answers < this.requests) this.askedAt = this.heardAt;
    this.news.emit('state');
  }

  private async settled(deadline: () => number): Promise<void> {
    const asked = this.requests;
    while ((this.state.answers < asked || this.state.behindSince !== undefined) && Date.now() < deadline()) {
      const signal = AbortSignal.timeout(Math.max(0, deadline() - Date.now()));
      await once(this.news, 'state', { signal }).catch(() => {});
    }
  }

  private hasIndex(): boolean {
    try {
      return this.reader.current() !== undefined;
    } catch (error) {
      if (error instanceof Problem) return false;
      throw error;
    }
  }

  private whyNoIndex(): string {
    const { failure, progress, behindSince } = this.state;
    if (failure !== undefined && behindSince === undefined) {
      return `The index cannot be built${this.isCandid ? `: ${failure}` : "; the server's log has the cause."}`;
    }
    const stage =
      progress === undefined
        ? 'listing the files'
        : typeof progress === 'string' || !this.isCandid
          ? 'reading the files'
          : `${progress.filesRead} of ${progress.filesToRead} files read`;
    const builder = typeof progress === 'string' ? ' by another process' : '';
    return `The index is being built${builder} (${stage}). Ask again in a few seconds.`;
  }
}
