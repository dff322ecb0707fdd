/** For a build that nobody attends, such as the watcher's: which outcomes stop it, and whether it is worth running. */
import { isDeepStrictEqual } from 'node:util';
import type { BuildPlan, PlanOptions } from '../indexer/build-plan.ts';
import { type BuildPolicy, emptyIndexProblem, isNewAndEmpty } from '../indexer/outcomes.ts';
import { previewBuild } from '../indexer/preview.ts';
import type { TreePlan } from '../indexer/tree-plan.ts';
import type { TreeRecord } from '../store/manifest.ts';
import { isUnread } from '../store/tree-facts.ts';

/** A preview reads new files on this thread, to see if they would be refused. With more than this, we just build. */
const MAX_PREVIEWED = 20;

/**
 * Nobody would see a watcher's build fail, while the index went on serving what the new rules exclude. So a project
 * that is unreadable or empty stops no other. Only a first build with nothing at all to serve is refused.
 */
export function watcherPolicy(): BuildPolicy {
  return {
    checkFailure() {},
    checkProjects(outcomes, hasIndex) {
      if (!hasIndex && outcomes.every(isNewAndEmpty)) throw emptyIndexProblem(outcomes);
    },
    // Trying a document again can take minutes, so it is done only in the first build of the day.
    retryBuiltBefore: new Date().toISOString().slice(0, 10),
  };
}

/** Whether building the plan would leave alone what the index serves, and what it says of each project. */
export async function isUpToDate(plan: BuildPlan, options: PlanOptions): Promise<boolean> {
  const { previous, projects } = plan;
  const { wanted } = options;
  const { manifest } = previous;
  if (!manifest || (wanted.kind === 'config' && wanted.config.maxReplyBytes !== manifest.maxReplyBytes)) return false;
  const facts = projects.map(({ record }) => servedFacts(record));
  if (!isDeepStrictEqual(facts, previous.projects.map(servedFacts))) return false;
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

/**
 * Replies name the files that could not be read, so a change among them needs a build. A file that is still to be read
 * counts as one of them, unless the last build skipped it for another reason.
 */
function hasSameUnreadFiles({ record, files }: TreePlan, before: TreeRecord): boolean {
  const others = new Set(before.skipped.filter((skip) => !isUnread(skip)).map(({ path }) => path));
  const toRead = files.filter(({ path, from }) => from.kind !== 'shard' && !others.has(path));
  const pathsOf = (entries: readonly { path: string }[]): Set<string> => new Set(entries.map(({ path }) => path));
  return isDeepStrictEqual(
    pathsOf([...record.skipped.filter(isUnread), ...toRead]),
    pathsOf(before.skipped.filter(isUnread)),
  );
}

/** The part of a record that replies tell of, apart from its files. JSON drops the keys that are undefined. */
function servedFacts(record: Omit<TreeRecord, 'files'>): unknown {
  return JSON.parse(JSON.stringify({ ...record, files: 0, skipped: 0, builtAt: 0, fetchedAt: 0, gitSettings: 0 }));
}
