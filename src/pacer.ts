/** Lets a long synchronous loop share the event loop, notice a cancellation and keep to a time limit. */
import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 8;

export class Pacer {
  private readonly started = performance.now();
  private sliceEnd = performance.now() + SLICE_MS;
  /** Whether `proceed` has ever returned false. */
  timedOut = false;

  constructor(
    private readonly signal?: AbortSignal,
    private readonly limitMs = Number.POSITIVE_INFINITY,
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

  protected get elapsedMs(): number {
    return performance.now() - this.started;
  }

  protected giveWay(): Promise<void> {
    return nextTurn();
  }
}
