/** Says how a plan differs from the index, for a dry run, `status` and the watcher. It writes nothing. */

import type { FileRefusal } from '../gate/listing.ts';
import type { TreeRecord } from '../store/manifest.ts';
import { AnalysedBlobs } from './analysed-blobs.ts';
import { type BuildPlan, PastTrees, type PlanOptions } from './build-plan.ts';
import type { PlannedFile } from './planned-file.ts';
import { recordAfter, type TreePlan } from './tree-plan.ts';

/** How one tree differs from the index. */
export interface TreeChanges extends Pick<TreeRecord, 'name' | 'parent' | 'kind'> {
  added: string[];
  changed: string[];
  removed: string[];
  /** Why the root cannot be read, if it cannot. */
  stale?: string;
}

interface BuildPreview {
  /** Sorted by name. */
  changes: TreeChanges[];
  warnings: string[];
  /** The settings for versions and history that cannot be met. */
  failures: string[];
}

/** `options` are those that the plan was made with. It can still be built afterwards. */
export async function previewBuild(plan: BuildPlan, { policy, only }: PlanOptions): Promise<BuildPreview> {
  const { previous } = plan;
  const projects = await predictRecords(plan.projects);
  const past = new PastTrees(plan, projects, policy);
  const blobs = new AnalysedBlobs(past.versions.flat(), previous);
  const versionPlans = past.versions.flat().map((version) => blobs.reuseIn(version));
  const versions = await predictRecords(versionPlans);
  const historyPlans = await past.planHistories(versions);
  const histories = await predictRecords(historyPlans);

  const byName = (trees: TreeRecord[]): Map<string, TreeRecord> => new Map(trees.map((tree) => [tree.name, tree]));
  const isChosen = ({ name, parent }: TreeRecord): boolean => only?.includes(parent ?? name) ?? true;
  const before = byName([...previous.projects, ...previous.pastTrees].filter(isChosen));
  const after = byName([...projects, ...versions, ...histories]);
  const plans = [...plan.projects, ...versionPlans, ...historyPlans];
  const planned = new Map(plans.map(({ record, files }) => [record.name, files]));
  const changes = [...new Set([...before.keys(), ...after.keys()])].sort().map((name): TreeChanges => {
    const { parent, kind } = after.get(name) ?? before.get(name) ?? {};
    const rewritten = (planned.get(name) ?? []).filter(isRewritten).map(({ path }) => path);
    const paths = comparePaths(before.get(name)?.files ?? [], after.get(name)?.files ?? [], new Set(rewritten));
    return { name, parent, kind, ...paths, stale: after.get(name)?.stale };
  });
  const failures = past.failures.map(({ message }) => message);
  return { changes, warnings: [...plan.warnings, ...past.warnings], failures };
}

/** Both lists are sorted, so one pass over them needs no table of either. */
function comparePaths(had: readonly string[], has: readonly string[], rewritten: ReadonlySet<string>) {
  const paths: Pick<TreeChanges, 'added' | 'changed' | 'removed'> = { added: [], changed: [], removed: [] };
  let at = 0;
  for (const path of has) {
    while (at < had.length && had[at] < path) paths.removed.push(had[at++]);
    if (had[at] !== path) paths.added.push(path);
    else if (rewritten.has(had[at++])) paths.changed.push(path);
  }
  return { ...paths, removed: paths.removed.concat(had.slice(at)) };
}

function isRewritten({ from }: PlannedFile): boolean {
  return from.kind !== 'shard' || Boolean(from.maskAgain || from.isRenamed);
}

/** Decodes the new and changed files, to see which would be refused. Documents are slow to open, and count as served. */
async function predictRecords(trees: readonly TreePlan[]): Promise<TreeRecord[]> {
  const refusals = new Map<PlannedFile, FileRefusal>();
  if (!trees.some(({ files }) => files.some(({ from }) => from.kind === 'source')))
    return trees.map((tree) => recordAfter(tree, refusals));
  // The masks and the readers are loaded only where files are read.
  const { Gate } = await import('../gate/gate.ts');
  const gate = new Gate();
  try {
    for (const file of trees.flatMap(({ files }) => files)) {
      const { path, from, rules } = file;
      if (from.kind !== 'source') continue;
      const refusal = await gate.foresee({ ...from, path }, rules);
      if (refusal) refusals.set(file, refusal);
    }
  } finally {
    gate.close();
  }
  return trees.map((tree) => recordAfter(tree, refusals));
}
