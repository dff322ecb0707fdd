/** Shares the one thread fairly among HTTP calls, and charges each call only for its own time. */
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { SEARCH_TIME_MS } from '../../limits.ts';
import { Pacer } from '../../pacer.ts';

/** There is one thread, so more would only make each slower. Calls that are paused as slow do not count. */
const MAX_RUNNING = 8;
/** Node needs a turn of the event loop to accept a connection, one to read it, and one to start its request. */
const TURNS_TO_START = 3;

/**
 * Callers take turns to start a request. A call that proves slow gives up its place and goes on a
 * slice at a time, so that quick calls never wait for slow ones to finish.
 */
export class Scheduler {
  /** Each caller's requests in order of arrival. The caller that is first in the map is next. */
  private readonly waiting = new Map<string, (() => void)[]>();
  private readonly paused: (() => void)[] = [];
  private unfinished = 0;
  private isStarting = false;
  private isResuming = false;

  async run(caller: string, work: () => Promise<void>): Promise<void> {
    await new Promise<void>((start) => {
      this.waiting.set(caller, [...(this.waiting.get(caller) ?? []), start]);
      this.startNext();
    });
    try {
      await work();
    } finally {
      this.unfinished--;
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
    return this.unfinished - this.paused.length;
  }

  /** Starts one request for each turn of the event loop. Node accepts connections at that rate, so more would starve them. */
  private startNext(): void {
    if (this.isStarting || this.running >= MAX_RUNNING || this.waiting.size === 0) return;
    this.isStarting = true;
    setImmediate(() => {
      const [[caller, [start, ...later]]] = this.waiting;
      this.waiting.delete(caller);
      if (later.length > 0) this.waiting.set(caller, later);
      this.isStarting = false;
      this.unfinished++;
      start();
      this.startNext();
    });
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
