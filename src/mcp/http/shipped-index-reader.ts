/** Follows an index that is copied onto a replica while it serves. */
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Problem } from '../../problem.ts';
import { IndexReader } from '../../store/index-reader.ts';
import { IndexDamage } from '../../store/paged-file.ts';
import type { Snapshot } from '../../store/snapshot.ts';

/** How long the last index stands in for a manifest that is missing or cut short. */
const MANIFEST_GRACE_MS = 30_000;
/** A shard that was written this recently may still be arriving. */
const SHARD_GRACE_MS = 5000;
const RETRY_MS = 50;

/** Unlike a build, `cp` and `scp` empty each file and then fill it, so this reader waits out a file that is not whole. */
export class ShippedIndexReader extends IndexReader {
  private last?: Snapshot;
  private unusableSince?: number;

  override current(): Snapshot | undefined {
    let problem: Problem | undefined;
    try {
      const snapshot = super.current();
      if (snapshot) {
        this.last = snapshot;
        this.unusableSince = undefined;
        return snapshot;
      }
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      problem = error;
    }
    this.unusableSince ??= performance.now();
    if (this.last && performance.now() - this.unusableSince < MANIFEST_GRACE_MS) return this.last;
    if (problem) throw problem;
    return undefined;
  }

  override async use<T>(work: (snapshot: Snapshot | undefined) => Promise<T>): Promise<T> {
    for (const deadline = performance.now() + SHARD_GRACE_MS; ; await sleep(RETRY_MS)) {
      try {
        return await super.use(work);
      } catch (error) {
        if (!(error instanceof IndexDamage && performance.now() < deadline && (await this.isArriving()))) throw error;
      }
    }
  }

  private async isArriving(): Promise<boolean> {
    const { shards } = this.location;
    for (const name of ['.', ...(await readdir(shards).catch(() => []))]) {
      const stats = await stat(join(shards, name)).catch(() => undefined);
      if (stats && Date.now() - stats.ctimeMs < SHARD_GRACE_MS) return true;
    }
    return false;
  }
}
