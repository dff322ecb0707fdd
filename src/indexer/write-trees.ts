/** Reads the new and changed files of some trees into new shards, in the workers. */
import type { FileRefusal } from '../gate/listing.ts';
import { waitUntilReadable } from '../sources/source.ts';
import type { TreeRecord } from '../store/manifest.ts';
import type { ShardEntry } from '../store/shard-format.ts';
import type { PlannedFile } from './planned-file.ts';
import { planShards } from './shard-plan.ts';
import type { ShardJob } from './shard-worker.ts';
import { recordAfter, type TreePlan } from './tree-plan.ts';
import { WORKER_COUNT, type WorkerPool } from './worker-pool.ts';

export interface WrittenTrees {
  /** One for each plan. The shards hold their files in order. */
  records: TreeRecord[];
  shards: ShardEntry[];
  filesRead: number;
  /** Files with characters that could not be decoded, as `tree/path`. */
  withStrayBytes: string[];
}

interface KeptShard {
  kind: 'kept';
  shard: ShardEntry;
}

/** Nothing uses the new shards until a manifest lists them. */
export async function writeTrees(
  trees: readonly TreePlan[],
  folder: string,
  pool: WorkerPool,
  onProgress?: (filesRead: number, filesToRead: number) => void,
): Promise<WrittenTrees> {
  const files = trees.flatMap((tree) => tree.files);
  const toRead = files.map(({ from }) => from).filter(({ kind }) => kind !== 'shard');
  await waitUntilReadable(toRead.filter((from) => from.kind === 'source'));

  const planned = planShards(files, WORKER_COUNT).map(({ kept, files }): KeptShard | ShardJob =>
    kept ? { kind: 'kept', shard: kept } : { kind: 'write', folder, files },
  );
  let filesRead = 0;
  // Of two shards of one size, that with more files takes longer. It goes first, so that the workers end together.
  const jobs = planned.filter((step) => step.kind === 'write').sort((a, b) => b.files.length - a.files.length);
  const countRead = (count: number): void => {
    filesRead += count;
    onProgress?.(filesRead, toRead.length);
  };
  countRead(0);
  const results = await pool.run(jobs, countRead);

  const refusals = new Map<PlannedFile, FileRefusal>();
  const withStrayBytes: string[] = [];
  for (const [job, result] of results) {
    for (const [index, refusal] of result.refused) refusals.set(job.files[index], refusal);
    for (const index of result.withStrayBytes) withStrayBytes.push(`${job.files[index].tree}/${job.files[index].path}`);
  }
  const shards = planned.flatMap((step) => (step.kind === 'kept' ? step : results.get(step))?.shard ?? []);
  const records = trees.map((tree) => recordAfter(tree, refusals));
  return { records, shards, filesRead, withStrayBytes: withStrayBytes.sort() };
}
