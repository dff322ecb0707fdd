import { statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { BuildPlan, PlanOptions } from '../indexer/build-plan.ts';
import { previewBuild } from '../indexer/preview.ts';
import type { TreePlan } from '../indexer/tree-plan.ts';
import type { TreeRecord } from '../store/manifest.ts';
import { stampOf } from '../store/shard-format.ts';
import { isUnread } from '../store/tree-facts.ts';

/** A preview reads new files on this thread, to see if they would be refused. More than these go straight to a build. */
const MAX_PREVIEWED = 20;

/** Changes whenever the file does. */
export function stampOfFile(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? stampOf(stats).join() : '';
}

/** Whether building the plan would leave alone what the index serves, and what it says of each project. */
export async function isUpToDate(plan: BuildPlan, options: PlanOptions): Promise<boolean> {
  const { previous, projects } = plan;
  const { wanted } = options;
  const { manifest } = previous;
  if (!manifest || ('config' in wanted && wanted.config.maxReplyBytes !== manifest.maxReplyBytes)) return false;
  const facts = projects.map(({ record }) => factsOf(record));
  if (!isDeepStrictEqual(facts, previous.projects.map(factsOf))) return false;
  if (!projects.every((project, at) => hasSameUnreadFiles(project, previous.projects[at]))) return false;
  const toRead = projects.flatMap(({ record, files }) =>
    files.flatMap(({ path, from }) => (from.kind === 'shard' ? [] : [{ record, path }])),
  );
  if (
    toRead.length > MAX_PREVIEWED ||
    toRead.some(({ record, path }) => previous.recordOf(record)?.files.includes(path))
  )
    return false;
  const { changes } = await previewBuild(plan, options);
  return changes.every(({ added, changed, removed }) => added.length + changed.length + removed.length === 0);
}

/** Replies name these files. One that is yet to be read counts as one, unless it was last skipped for another reason. */
function hasSameUnreadFiles({ record, files }: TreePlan, before: TreeRecord): boolean {
  const others = new Set(before.skipped.filter((skip) => !isUnread(skip)).map(({ path }) => path));
  const toRead = files.filter(({ path, from }) => from.kind !== 'shard' && !others.has(path));
  const pathsOf = (entries: readonly { path: string }[]): Set<string> => new Set(entries.map(({ path }) => path));
  return isDeepStrictEqual(
    pathsOf([...record.skipped.filter(isUnread), ...toRead]),
    pathsOf(before.skipped.filter(isUnread)),
  );
}

function factsOf(record: Omit<TreeRecord, 'files'>): unknown {
  return JSON.parse(JSON.stringify({ ...record, files: 0, skipped: 0, builtAt: 0, gitSettings: 0 }));
}
