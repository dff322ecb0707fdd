import { SEARCH_TIME_MS } from '../../limits.ts';
import { Pacer } from '../../pacer.ts';

/** Does not count the time that other calls take, so that a busy server answers later, but no less completely. */
export class OwnTimePacer extends Pacer {
  private deadlineBase = performance.now();

  override async proceed(share = 1): Promise<boolean> {
    const paused = performance.now();
    await super.proceed();
    const isLate = paused - this.deadlineBase >= SEARCH_TIME_MS * share;
    this.deadlineBase += performance.now() - paused;
    this.timedOut ||= isLate;
    return !isLate;
  }
}
