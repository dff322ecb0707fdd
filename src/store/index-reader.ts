/** Follows an index as builds replace it, and gives each call one snapshot from start to end. */

import type { IndexLocation } from './location.ts';
import { readManifest, readManifestHead, statManifest } from './manifest-file.ts';
import { IndexDamage } from './paged-file.ts';
import { Snapshot, type Tree } from './snapshot.ts';

/** Builds that may finish, one after another, during a single call. */
const MAX_RESTARTS = 4;

export class IndexReader {
  private snapshot?: Snapshot;
  private loadedStamp?: string;
  private readonly users = new Map<Snapshot, number>();

  constructor(readonly location: IndexLocation) {}

  /** The newest snapshot, or undefined if no index was built yet. It touches no shard. */
  current(): Snapshot | undefined {
    const stamp = statManifest(this.location);
    if (stamp !== undefined && stamp === this.loadedStamp) return this.snapshot;
    const manifest = readManifest(this.location);
    const previous = this.snapshot;
    this.snapshot = manifest && Snapshot.open(manifest, this.location.shards, previous);
    this.loadedStamp = stamp;
    if (previous && !this.users.has(previous)) previous.close(this.snapshot, ...this.users.keys());
    return this.snapshot;
  }

  /** What the tool list says of the projects. A large manifest takes too long to parse, so only its head is read. */
  summaries(): readonly Pick<Tree, 'name' | 'japaneseDocs'>[] | undefined {
    return (this.snapshot ? undefined : readManifestHead(this.location)) ?? this.current()?.projects;
  }

  /** Runs `work` on the newest snapshot, and again on a newer one if a build removes a shard from under it. */
  async use<T>(work: (snapshot: Snapshot | undefined) => Promise<T>): Promise<T> {
    for (let restarts = 0; ; restarts++) {
      const snapshot = this.current();
      if (!snapshot) return work(undefined);
      this.users.set(snapshot, (this.users.get(snapshot) ?? 0) + 1);
      // Builds may follow one another faster than this call takes, so it must not lose the same race again.
      if (restarts > 0) for (const shard of snapshot.allShards) shard.file.hold();
      try {
        return await work(snapshot);
      } catch (error) {
        if (!(error instanceof IndexDamage) || restarts === MAX_RESTARTS || this.current() === snapshot) throw error;
      } finally {
        this.release(snapshot);
      }
    }
  }

  private release(snapshot: Snapshot): void {
    const users = (this.users.get(snapshot) ?? 1) - 1;
    if (users > 0) {
      this.users.set(snapshot, users);
      return;
    }
    this.users.delete(snapshot);
    if (snapshot !== this.snapshot) snapshot.close(this.snapshot, ...this.users.keys());
  }
}
