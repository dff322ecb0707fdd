/** A lock between processes that outlives neither a killed holder nor a wrong clock. */
import { mkdir, stat, utimes } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import lockfile from 'proper-lockfile';
import { errorCode } from '../problem.ts';

/** A live holder touches its lock every second. A new lock is dated up to a second ahead, so a dead one lasts under 5 s. */
const TIMING = { stale: 3500, update: 1000 };
const POLL_MS = 50;

interface LockOptions {
  signal?: AbortSignal;
  /** Called once, if another process holds the lock. */
  onWait?: () => void;
  /** Called if another process takes the lock over. */
  onLost?: () => void;
  /** Called with the outermost folder that had to be made for the lock. */
  onFolderMade?: (folder: string) => void;
}

/** Waits for the lock at `path`, takes over a dead one, and returns the function that releases it. */
export async function acquireLock(path: string, options: LockOptions = {}): Promise<() => Promise<void>> {
  const { signal, onWait, onLost = () => {}, onFolderMade } = options;
  const expireIfUntouched = untouchedLockExpirer(path);
  for (let attempt = 0; ; attempt++) {
    const made = await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    if (made) onFolderMade?.(made);
    try {
      return await lockfile.lock(path, { ...TIMING, realpath: false, lockfilePath: path, onCompromised: onLost });
    } catch (error) {
      // ENOENT: a first build that failed has just removed the folder.
      if (errorCode(error) !== 'ELOCKED' && errorCode(error) !== 'ENOENT') throw error;
    }
    if (attempt === 0) onWait?.();
    await expireIfUntouched();
    await sleep(POLL_MS, undefined, { signal });
  }
}

/**
 * The library judges a lock by its date, which lies in the future if a clock was set back or another machine's runs
 * ahead. So we also time how long the date stays the same, and backdate a lock that nobody touches.
 */
function untouchedLockExpirer(path: string): () => Promise<void> {
  let last = { mtimeMs: Number.NaN, since: 0 };
  return async () => {
    try {
      const { mtimeMs } = await stat(path);
      if (mtimeMs !== last.mtimeMs) last = { mtimeMs, since: performance.now() };
      else if (performance.now() - last.since > TIMING.stale) await utimes(path, new Date(2000, 0), new Date(2000, 0));
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') throw error;
    }
  };
}
