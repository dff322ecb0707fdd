/** Work that several calls may need at once. It runs while any of them waits, and its result is kept. */
import { inGitScope } from '../sources/git/git-scope.ts';
import { untilAborted } from '../turns.ts';

export class SharedWork<T> {
  private run?: { result: Promise<T>; stop: AbortController; waiting: number; isDone: boolean };

  /** Starts `work` unless it is running or done. Work that failed or was stopped is started again by the next call. */
  async result(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    const stop = new AbortController();
    this.run ??= { result: inGitScope(stop.signal, work), stop, waiting: 0, isDone: false };
    const { run } = this;
    run.waiting++;
    try {
      const result = await untilAborted(signal, run.result);
      run.isDone = true;
      return result;
    } finally {
      if (--run.waiting === 0 && !run.isDone) {
        run.stop.abort();
        this.run = undefined;
      }
    }
  }
}
