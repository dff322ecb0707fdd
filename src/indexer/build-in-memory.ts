/** Builds one tree into buffers, by the code that builds a stored one. It runs on the calling thread and writes nothing. */
import type { FileRefusal } from '../gate/listing.ts';
import type { TreeData } from '../store/snapshot.ts';
import type { PlannedFile } from './planned-file.ts';
import { makeShard } from './shard-job.ts';
import { planShards } from './shard-plan.ts';
import { type ListedTree, planTree, recordAfter, type TreeSpec } from './tree-plan.ts';

/** With `paths`, the tree has only those of the listed files, and no other is read. */
export async function buildInMemory(
  spec: TreeSpec,
  listed: ListedTree,
  paths?: ReadonlySet<string>,
): Promise<TreeData> {
  const whole = planTree(spec, listed);
  const plan = { ...whole, files: whole.files.filter(({ path }) => paths?.has(path) ?? true) };
  const shards: TreeData['shards'] = [];
  const refusals = new Map<PlannedFile, FileRefusal>();
  for (const { files } of planShards(plan.files, 1)) {
    const { content, refused } = await makeShard(files);
    if (content) shards.push(content);
    for (const [index, refusal] of refused) refusals.set(files[index], refusal);
  }
  return { record: recordAfter(plan, refusals), shards };
}
