/** Remembers the git blobs that some tree of a project has in a shard, or has refused, so that none is analysed twice. */
import type { Skipped, TreeRecord } from '../store/manifest.ts';
import { blobIdOf, type Stamp } from '../store/shard-format.ts';
import { type FromShard, stampToStore } from './planned-file.ts';
import type { PreviousIndex } from './previous-index.ts';
import { isTextReusable, type TreePlan } from './tree-plan.ts';
import type { WrittenTrees } from './write-trees.ts';

type TreeIdentity = Pick<TreeRecord, 'name' | 'parent' | 'attributes'>;

export class AnalysedBlobs {
  private readonly stored = new Map<string, FromShard>();
  private readonly refused = new Map<string, Skipped>();
  /** The projects that have a version with files to read. The others' blobs would never be asked for. */
  private readonly projects = new Set<string>();

  /** It starts with the blobs of the versions in the last build. */
  constructor(versions: readonly TreePlan[], previous: PreviousIndex) {
    for (const { record, files } of versions) {
      const name = projectNameOf(record);
      if (this.projects.has(name) || files.every(({ from }) => from.kind === 'shard')) continue;
      this.projects.add(name);
      for (const old of previous.pastTreesOf({ ...record, name }).toReversed()) {
        if (old.kind === 'version' && isTextReusable(old, record.rules)) {
          this.add(old, (path) => previous.file(old.name, path)?.from);
        }
      }
    }
  }

  /** Takes in the blobs of trees that have just been written. */
  learn(trees: readonly TreePlan[], { records, shards }: WrittenTrees): void {
    if (this.projects.size === 0) return;
    const slots = shards.flatMap((shard) => Array.from({ length: shard.files }, (_, slot) => ({ shard, slot })));
    let first = 0;
    for (const [at, record] of records.entries()) {
      if (record.ref !== undefined && !record.stale && this.projects.has(projectNameOf(record))) {
        const stamps = new Map(trees[at].files.map(({ path, from }) => [path, stampToStore(from)]));
        this.add(record, (path, index) => {
          const stamp = stamps.get(path);
          return stamp && { kind: 'shard', ...slots[first + index], stamp };
        });
      }
      first += record.files.length;
    }
  }

  /** The plan, with only unseen blobs left to read. */
  reuseIn(version: TreePlan): TreePlan {
    const skipped = [...version.record.skipped];
    const files = version.files.flatMap((file) => {
      if (file.from.kind !== 'source') return [file];
      const key = keyOf(version.record, file.path, file.from.stamp);
      const refusal = this.refused.get(key);
      if (refusal) skipped.push(refusal);
      return refusal ? [] : [{ ...file, from: this.stored.get(key) ?? file.from }];
    });
    return { ...version, files, record: { ...version.record, skipped } };
  }

  /** A later tree's copy of a blob replaces an earlier one's, so that the next version draws on as few shards as it can. */
  private add(tree: TreeRecord, locate: (path: string, index: number) => FromShard | undefined): void {
    for (const [index, path] of tree.files.entries()) {
      const file = locate(path, index);
      if (!file || !blobIdOf(file.stamp)) continue;
      const key = keyOf(tree, path, file.stamp);
      this.stored.set(key, { ...file, isRenamed: true });
      this.refused.delete(key);
    }
    for (const skip of tree.skipped) {
      if (skip.stamp && blobIdOf(skip.stamp)) this.refused.set(keyOf(tree, skip.path, skip.stamp), skip);
    }
  }
}

function projectNameOf({ name, parent }: TreeIdentity): string {
  return parent ?? name;
}

/** The project and the path are part of it, since they decide how a file is masked and outlined. */
function keyOf(tree: TreeIdentity, path: string, stamp: Stamp): string {
  return `${projectNameOf(tree)}/${tree.attributes} ${stamp} ${path}`;
}
