/** Lets a long synchronous loop share the event loop, notice a cancellation and keep to a time limit. */
import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 8;

export class Pacer {
  private readonly started = performance.now();
  private sliceEnd = performance.now() + SLICE_MS;
  private overtimeMs = 0;
  /** Whether `proceed` has ever returned false. */
  timedOut = false;

  constructor(
    private readonly signal?: AbortSignal,
    private limitMs = Number.POSITIVE_INFINITY,
  ) {}

  /** A check cheap enough for hot loops: `if (pacer.due && !(await pacer.proceed())) break`. */
  get due(): boolean {
    return performance.now() >= this.sliceEnd;
  }

  /**
   * Lets other work run if it is due. Returns false once `share` of the time limit is used, and throws if the work was
   * cancelled.
   */
  async proceed(share = 1): Promise<boolean> {
    if (this.due) {
      await this.giveWay();
      this.sliceEnd = performance.now() + SLICE_MS;
    }
    this.signal?.throwIfAborted();
    const isLate = this.elapsedMs >= this.limitMs * share;
    this.timedOut ||= isLate;
    return !isLate;
  }

  /**
   * Runs a step that the call can do without. Its time does not count towards the limit, but all such steps share
   * `allowanceMs`. While it runs, `proceed` and `timedOut` speak of that allowance.
   */
  async inOvertime<T>(allowanceMs: number, step: () => Promise<T>): Promise<T> {
    const { limitMs, timedOut, elapsedMs: start } = this;
    this.limitMs = start + allowanceMs - this.overtimeMs;
    this.timedOut = false;
    try {
      return await step();
    } finally {
      const spent = this.elapsedMs - start;
      this.overtimeMs += spent;
      this.limitMs = limitMs + spent;
      this.timedOut = timedOut;
    }
  }

  protected get elapsedMs(): number {
    return performance.now() - this.started;
  }

  protected giveWay(): Promise<void> {
    return nextTurn();
  }
}
