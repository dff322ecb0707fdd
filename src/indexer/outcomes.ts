/** What became of each tree in a build, the policy by which a caller judges that, and the words for what went wrong. */

import { explainSkip } from '../gate/listing.ts';
import { PathProblem, Problem } from '../problem.ts';
import { isPastTree, type TreeRecord } from '../store/manifest.ts';
import { someOf } from '../text/phrases.ts';
import type { TreePlan } from './tree-plan.ts';

export type TreeOutcome = { record: TreeRecord } & (
  | { kind: 'built' }
  /** It has its last text. Without a cause, that is because its source has not changed, or was not looked at. */
  | { kind: 'kept'; cause?: string }
  /** It has no file to serve. `record.stale` says why, if its source could not be read. */
  | { kind: 'empty'; isNew: boolean }
  /** A new project, or a host's, with no file to serve, which the user did not name. It is not recorded. */
  | { kind: 'left out' }
);

/** A setting that gave no tree. It is `unmet` if it is new or its name clashes, and `unavailable` if the last build had it too. */
export interface TreeFailure {
  kind: 'unmet' | 'unavailable';
  message: string;
}

/** How a caller judges a build as it goes. If a check throws, the build stops, and nothing is published. */
export interface BuildPolicy {
  /** If the build goes on, the tree keeps its last text. Failing that, a project is recorded empty, and a past tree is dropped. */
  checkFailure(failure: TreeFailure): void;
  /** Called once every project has been read, and before their versions are. */
  checkProjects(outcomes: readonly TreeOutcome[], hasIndex: boolean): void;
  /** Documents that were too costly to read are tried again. With this ISO date, only in trees last built before it. */
  retryBuiltBefore?: string;
}

/** Why a project is stale, when the failure is its host's. That is told once, and not for each project. */
export const HOST_NOT_LISTED = 'its host could not be listed.';

/** `record` is what reading the planned files gave. */
export function outcomeOf(plan: TreePlan, record: TreeRecord, optionalRoots: readonly string[] = []): TreeOutcome {
  if (record.files.length > 0) {
    return plan.isListed ? { kind: 'built', record } : { kind: 'kept', record, cause: record.stale };
  }
  const isLeftOut = record.host
    ? record.stale === undefined
    : plan.isNew && !isPastTree(record) && optionalRoots.includes(record.root);
  return isLeftOut ? { kind: 'left out', record } : { kind: 'empty', record, isNew: plan.isNew };
}

export function isNewAndEmpty(outcome: TreeOutcome): boolean {
  return outcome.kind === 'left out' || (outcome.kind === 'empty' && outcome.isNew);
}

/** Undefined if the outcome is no fault. A past tree's trouble is told by its project, or by a `TreeFailure`. */
export function describeFailure(outcome: TreeOutcome | TreeFailure): string | undefined {
  switch (outcome.kind) {
    case 'unmet':
    case 'unavailable':
      return outcome.message;
    case 'empty':
      return isPastTree(outcome.record) ? undefined : emptyProjectProblem(outcome.record).message;
    case 'kept': {
      const { name, root, builtAt } = outcome.record;
      if (!outcome.cause || outcome.cause === HOST_NOT_LISTED || isPastTree(outcome.record)) return undefined;
      return `${name} (${root}): ${outcome.cause}\nIt keeps its text of ${builtAt}, marked stale.`;
    }
    default:
      return undefined;
  }
}

/** Why a first build has nothing to serve. It has no project at all only if its hosts were not listed. */
export function emptyIndexProblem([first]: readonly TreeOutcome[]): Problem {
  if (first) return emptyProjectProblem(first.record);
  return new Problem('A server contacts no git host. Run "project-index build" with this config first.');
}

/** Why a project has no file. */
export function emptyProjectProblem({ name, root, stale, skipped, rules }: TreeRecord): Problem {
  // What git said of a root may hold any path, so that is no `PathProblem`.
  if (stale) return new Problem(`${name} (${root}): ${stale}`);
  const causes = new Set(
    skipped.map(({ reason, detail }) => explainSkip({ reason, detail: reason === 'too large' ? undefined : detail })),
  );
  const include = rules.include.length > 0 ? ` (include: ${rules.include.join(', ')})` : '';
  const lines = [`no file is left to index${include}.`, ...[...causes].slice(0, 8).map((cause) => `  ${cause}`)];
  return new PathProblem(name, root, lines.join('\n'));
}

/** `withStrayBytes` are served with a few replacement characters. Files that would be garbled are not served. */
export function encodingWarnings(projects: readonly TreeRecord[], withStrayBytes: readonly string[]): string[] {
  const skipped = projects.flatMap(({ name, skipped }) =>
    skipped.filter(({ reason }) => reason === 'encoding').map(({ path }) => `${name}/${path}`),
  );
  const warning = (what: string, paths: readonly string[]): string[] =>
    paths.length > 0 ? [`${what} ${someOf(paths, 3)}: name the encoding in the config`] : [];
  return [
    ...warning('the text would be garbled, and so is not served, in', skipped),
    ...warning('some characters could not be decoded in', withStrayBytes),
  ];
}
