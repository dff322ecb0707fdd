import type { Refusal } from '../gate/listing.ts';
import { byPath, waitUntilReadable } from '../sources/source.ts';
import type { TreeRecord } from '../store/manifest.ts';
import type { ShardEntry } from '../store/shard-format.ts';
import type { PlannedFile } from './planned-file.ts';
import type { ShardJob } from './shard-job.ts';
import { planShards } from './shard-plan.ts';
import type { TreePlan } from './tree-plan.ts';
import { WORKER_COUNT, type WorkerPool } from './worker-pool.ts';

export interface Written {
  projects: TreeRecord[];
  shards: ShardEntry[];
  filesRead: number;
  /** Files with characters that could not be decoded, as `project/path`. */
  withStrayBytes: string[];
}

/** Reads what is new or changed into new shards. Nothing uses them until a manifest lists them. */
export async function writeShards(
  surveys: readonly TreePlan[],
  folder: string,
  pool: WorkerPool,
  onProgress?: (filesRead: number, filesToRead: number) => void,
): Promise<Written> {
  const files = surveys.flatMap((survey) => survey.files);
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
  const projects = surveys.map((survey) => recordOf(survey, refusals));
  return { projects, shards: planned.flatMap(shardOf), filesRead, withStrayBytes: withStrayBytes.sort() };
}

export function recordOf({ record, files }: TreePlan, refusals: Map<PlannedFile, Refusal>): TreeRecord {
  const { skipped, ...rest } = record;
  const refused = files.flatMap((file) => {
    const refusal = refusals.get(file);
    return refusal ? [{ path: file.path, ...refusal }] : [];
  });
  return {
    ...rest,
    files: files.filter((file) => !refusals.has(file)).map(({ path }) => path),
    skipped: [...skipped, ...refused].sort(byPath),
  };
}
