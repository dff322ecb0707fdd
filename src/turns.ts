/** Lets a bounded number of tasks run at once. The others wait in order of arrival. */
export class Turns {
  private readonly waiting = new Set<() => void>();

  constructor(private free: number) {}

  /** Resolves with the function that ends the turn. Rejects if `signal` is aborted first. */
  async take(signal: AbortSignal): Promise<() => void> {
    signal.throwIfAborted();
    if (this.free > 0) this.free--;
    else await this.wait(signal);
    return () => {
      const [next] = this.waiting;
      if (next) next();
      else this.free++;
    };
  }

  async run<T>(signal: AbortSignal, task: () => Promise<T>): Promise<T> {
    const end = await this.take(signal);
    return task().finally(end);
  }

  private wait(signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.waiting.delete(start);
        reject(signal.reason);
      };
      const start = (): void => {
        this.waiting.delete(start);
        signal.removeEventListener('abort', leave);
        resolve();
      };
      this.waiting.add(start);
      signal.addEventListener('abort', leave, { once: true });
    });
  }
}

/** Stops waiting for `work` when `signal` is aborted. The work itself is not stopped. */
export function untilAborted<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const leave = (): void => reject(signal.reason);
    if (signal.aborted) leave();
    signal.addEventListener('abort', leave, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', leave));
  });
}
