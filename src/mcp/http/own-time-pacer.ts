import { SEARCH_TIME_MS } from '../../limits.ts';
import { Pacer } from '../../pacer.ts';
import type { Scheduler } from './scheduler.ts';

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
