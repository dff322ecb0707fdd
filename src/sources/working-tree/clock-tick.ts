import { setTimeout as sleep } from 'node:timers/promises';
import type { Stamp } from '../../store/shard-format.ts';

const FINE_TICK_MS = 20;
/** FAT, and some shares, keep times in whole or even seconds. */
const COARSE_TICK_MS = 2000;

/**
 * An edit in the same tick of the file system's clock as the last one leaves the stamp as it was. Reading only after
 * that tick has passed means that we either see such an edit, or it gets a new stamp.
 */
export async function waitForClockTick(stamps: readonly Stamp[]): Promise<void> {
  const now = Date.now();
  const isCoarseAndRecent = ([, modified, changed]: Stamp): boolean =>
    modified % 1000 === 0 &&
    Math.abs(now - (changed % 1000 === 0 ? Math.max(modified, changed) : modified)) < COARSE_TICK_MS;
  if (stamps.length > 0) await sleep(stamps.some(isCoarseAndRecent) ? COARSE_TICK_MS : FINE_TICK_MS);
}
