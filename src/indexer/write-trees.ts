/** Reads the new and changed files of some trees into new shards, in the workers. */
import type { Refusal } from '../gate/listing.ts';
import { waitUntilReadable } from '../sources/source.ts';
import type { TreeRecord } from '../store/manifest.ts';
import type { ShardEntry } from '../store/shard-format.ts';
import type { PlannedFile } from './planned-file.ts';
import type { ShardJob } from './shard-job.ts';
import { planShards } from './shard-plan.ts';
import { recordAfter, type TreePlan } from './tree-plan.ts';
import { WORKER_COUNT, type WorkerPool } from './worker-pool.ts';

export interface WrittenTrees {
  /** One for each plan. The shards hold their files in order. */
  records: TreeRecord[];
  shards: ShardEntry[];
  filesRead: number;
  /** Files with characters that could not be decoded, as `project/path`. */
  withStrayBytes: string[];
}

/** Nothing uses the new shards until a manifest lists them. */
export async function writeTrees(
  trees: readonly TreePlan[],
  folder: string,
  pool: WorkerPool,
  onProgress?: (filesRead: number, filesToRead: number) => void,
): Promise<WrittenTrees> {
  const files = trees.flatMap((tree) => tree.files);
  const toRead = files.flatMap(({ from }) => ('slot' in from ? [] : [from]));
  await waitUntilReadable(toRead);

  const planned = planShards(files, WORKER_COUNT).map(({ kept, files }) => kept ?? { folder, files });
  let filesRead = 0;
  const jobs = planned.filter((shard) => 'folder' in shard);
  const countRead = (count: number): void => {
    filesRead += count;
    onProgress?.(filesRead, toRead.length);
  };
  countRead(0);
  const results = await pool.run(jobs, countRead);

  const refusals = new Map<PlannedFile, Refusal>();
  const withStrayBytes: string[] = [];
  for (const [job, result] of results) {
    for (const [index, refusal] of result.refused) refusals.set(job.files[index], refusal);
    for (const index of result.withStrayBytes)
      withStrayBytes.push(`${job.files[index].project}/${job.files[index].path}`);
  }
  const shardOf = (shard: ShardEntry | ShardJob): ShardEntry | [] =>
    'folder' in shard ? (results.get(shard)?.shard ?? []) : shard;
  const records = trees.map((tree) => recordAfter(tree, refusals));
  return { records, shards: planned.flatMap(shardOf), filesRead, withStrayBytes: withStrayBytes.sort() };
}
