import type { Skipped, TreeRecord } from '../../store/manifest.ts';
import type { Stamp } from '../../store/shard-format.ts';
import type { FromShard } from '../planned-file.ts';
import type { TreePlan } from '../tree-plan.ts';

type Version = Pick<TreeRecord, 'attributes'>;

/** The blobs that some version of one project has in a shard, or has refused. No other version analyses them again. */
export class AnalysedBlobs {
  private readonly known = new Map<string, FromShard | Skipped>();

  /** A later version's copy replaces an earlier one's, so that the next draws on as few shards as it can. */
  add(version: TreeRecord, stored: (path: string, index: number) => FromShard | undefined): void {
    for (const [index, path] of version.files.entries()) {
      const file = stored(path, index);
      if (file?.stamp[3]) this.known.set(keyOf(version, path, file.stamp), { ...file, isOfAnotherProject: true });
    }
    for (const skip of version.skipped)
      if (skip.stamp?.[3]) this.known.set(keyOf(version, skip.path, skip.stamp), skip);
  }

  /** The survey, with only unseen blobs left to read. */
  reuseIn<T extends TreePlan>(survey: T): T {
    const skipped = [...survey.record.skipped];
    const files = survey.files.flatMap((file) => {
      const known = 'slot' in file.from ? undefined : this.known.get(keyOf(survey.record, file.path, file.from.stamp));
      if (known === undefined) return [file];
      if ('slot' in known) return [{ ...file, from: known }];
      skipped.push(known);
      return [];
    });
    return { ...survey, files, record: { ...survey.record, skipped } };
  }
}

/** The path is part of it, since that decides how a file is masked and outlined. */
function keyOf({ attributes }: Version, path: string, stamp: Stamp): string {
  return `${attributes} ${stamp} ${path}`;
}
