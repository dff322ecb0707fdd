import { dirname } from 'node:path';

/** How long one look at a root may take, and how long one visit may wait for the disk in all. */
const PATIENCE_MS = 1000;
/** A look at a hung share keeps one of libuv's four threads for good, and Node needs one to load our own code. */
const MAX_RUNNING = 3;

export class NoAnswer extends Error {}

interface Look {
  root: string;
  start(): Promise<void>;
  giveUp(): void;
  isOverdue?: boolean;
}

const running = new Set<Look>();
let waiting: Look[] = [];

/** One call's looks at the roots. However a disk behaves, each of them settles soon, if need be with `NoAnswer`. */
export class DiskVisit {
  /** Time in which we were busy with other calls is not the disk's fault. */
  private readonly idleAtStart = performance.nodeTiming.idleTime;

  look<T>(root: string, operation: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const giveUp = (): void => reject(new NoAnswer());
      if (performance.nodeTiming.idleTime - this.idleAtStart > PATIENCE_MS) return giveUp();
      // Under Node's permission model, an operation may throw before it gives a promise.
      const start = (): Promise<void> => Promise.resolve().then(operation).then(resolve, reject);
      waiting.push({ root, start, giveUp });
      dispatch();
    });
  }
}

function dispatch(): void {
  waiting = waiting.filter((look) => {
    const blockers = blockersOf(look.root);
    if (blockers.length === 0) run(look);
    else if (blockers.every(({ isOverdue }) => isOverdue)) look.giveUp();
    else return true;
    return false;
  });
}

/** A root gets one thread. Roots in one folder tend to hang together, so they leave the last thread to the others. */
function blockersOf(root: string): Look[] {
  const looks = [...running];
  const own = looks.filter((look) => look.root === root);
  const hasNeighbour = looks.some((look) => dirname(look.root) === dirname(root));
  return looks.length >= MAX_RUNNING - (hasNeighbour ? 1 : 0) && own.length === 0 ? looks : own;
}

function run(look: Look): void {
  running.add(look);
  const markOverdue = (): void => {
    if (!running.has(look)) return;
    look.isOverdue = true;
    look.giveUp();
    dispatch();
  };
  // Timers run before finished I/O is handed over, so the answer may be there already.
  const timer = setTimeout(() => setImmediate(markOverdue), PATIENCE_MS);
  look.start().then(() => {
    clearTimeout(timer);
    running.delete(look);
    dispatch();
  });
}

/**
 * For when a command's work is done. Node joins its threads as it exits, even in `process.exit`, so only a signal
 * gets it past one that waits for a hung share.
 */
export function leaveHungDisksBehind(): void {
  if (running.size === 0) return;
  setTimeout(() => process.stdout.write('', () => process.kill(process.pid)), PATIENCE_MS / 2).unref();
}
