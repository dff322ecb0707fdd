/** Shares the one thread fairly among HTTP calls, and charges each call only for its own time. */
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { SEARCH_TIME_MS } from '../../limits.ts';
import { Pacer } from '../../pacer.ts';

/** There is one thread, so more would only make each slower. Calls that are paused as slow do not count. */
const MAX_RUNNING = 8;
/** Kept for callers with nothing under way, since another's calls may hold every place while they wait on git. */
const SPARE_PLACES = 4;
/** Node needs a turn of the event loop to accept a connection, one to read it, and one to start its request. */
const TURNS_TO_START = 3;

/**
 * Callers take turns to start a request. A call that proves slow gives up its place and goes on a
 * slice at a time, so that quick calls never wait for slow ones to finish.
 */
export class Scheduler {
  /** Each caller's requests in order of arrival. The caller that is first in the map is next. */
  private readonly waiting = new Map<string, Set<() => void>>();
  private readonly paused: (() => void)[] = [];
  /** The caller of each request that has started. */
  private readonly unfinished: string[] = [];
  private isStarting = false;
  private isResuming = false;

  /** A request that `signal` ends while it waits leaves the queue, and fails with the signal's reason. */
  async run<T>(caller: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    await new Promise<void>((start, fail) => {
      signal?.throwIfAborted();
      const queue = this.waiting.get(caller) ?? new Set();
      this.waiting.set(caller, queue.add(start));
      signal?.addEventListener('abort', () => {
        if (!queue.delete(start)) return;
        if (queue.size === 0) this.waiting.delete(caller);
        fail(signal.reason);
      });
      this.startNext();
    });
    try {
      return await work();
    } finally {
      this.unfinished.splice(this.unfinished.indexOf(caller), 1);
      this.startNext();
    }
  }

  /** A slow call awaits this before each slice of its work. */
  pause(): Promise<void> {
    return new Promise((resume) => {
      this.paused.push(resume);
      this.startNext();
      if (!this.isResuming) void this.resumeInTurn();
    });
  }

  private get running(): number {
    return this.unfinished.length - this.paused.length;
  }

  /** Starts one request for each turn of the event loop. Node accepts connections at that rate, so more would starve them. */
  private startNext(): void {
    if (this.isStarting || !this.nextInTurn()) return;
    this.isStarting = true;
    setImmediate(() => {
      this.isStarting = false;
      const next = this.nextInTurn();
      if (!next) return;
      const [caller, queue] = next;
      const [start] = queue;
      queue.delete(start);
      this.waiting.delete(caller);
      if (queue.size > 0) this.waiting.set(caller, queue);
      this.unfinished.push(caller);
      start();
      this.startNext();
    });
  }

  private nextInTurn(): [caller: string, queue: Set<() => void>] | undefined {
    if (this.running >= MAX_RUNNING + SPARE_PLACES) return undefined;
    for (const entry of this.waiting) {
      if (this.running < MAX_RUNNING || !this.unfinished.includes(entry[0])) return entry;
    }
    return undefined;
  }

  /** While other requests run, the slow calls together get half of the time. */
  private async resumeInTurn(): Promise<void> {
    this.isResuming = true;
    for (let sliceMs = 0; this.paused.length > 0; ) {
      for (let turn = 0; turn < TURNS_TO_START; turn++) await nextTurn();
      if (this.running > 0) await sleep(sliceMs);
      const resumedAt = performance.now();
      this.paused.shift()?.();
      await nextTurn();
      sliceMs = performance.now() - resumedAt;
    }
    this.isResuming = false;
  }
}

/** A call that has worked for this long makes way for others. */
const SLOW_MS = 50;

/** Does not count the time that other calls take, so that a busy server answers later, but no less completely. */
export class OwnTimePacer extends Pacer {
  /** When the call began, moved on by the time that it has spent waiting. */
  private ownStart = performance.now();

  constructor(
    private readonly scheduler: Scheduler,
    signal?: AbortSignal,
  ) {
    super(signal, SEARCH_TIME_MS);
  }

  protected override get elapsedMs(): number {
    return performance.now() - this.ownStart;
  }

  protected override async giveWay(): Promise<void> {
    const { elapsedMs } = this;
    await (elapsedMs < SLOW_MS ? super.giveWay() : this.scheduler.pause());
    this.ownStart = performance.now() - elapsedMs;
  }
}
