/** Decides which sides of a commit's changes may be told of. */

import type { CommitStep, FileChange } from '../sources/git/changes.ts';
import type { TreeFilter } from './admit-commit-tree.ts';
import { isRegularFile } from './listing.ts';

/** A changed file's path in the parent and in the commit. It has none on a side where it is absent or withheld. */
export interface ChangeSides {
  before?: string;
  after?: string;
}

/** Undefined if nothing may be told. A file that was renamed from a withheld path counts as added. */
export function admitSides(
  filter: TreeFilter,
  { commit, parent = commit }: CommitStep,
  { before, after }: ChangeSides,
): ChangeSides | undefined {
  const exact = filter.including([before, after].filter((path) => path !== undefined));
  // A change tells of its path as it was before and as it is after, even where the file is absent.
  const admit = (path: string | undefined): string | undefined =>
    path === undefined || exact.judge(path, parent) || exact.judge(path, commit) ? undefined : path;
  const sides = { before: admit(before), after: admit(after) };
  return (sides.before ?? sides.after) === undefined ? undefined : sides;
}

/** The sides on which git has a regular file, and not a link or nothing. */
export function regularSides({ status, path, from = path, before, after }: FileChange): ChangeSides {
  return {
    before: status !== 'A' && isRegularFile(before) ? from : undefined,
    after: isRegularFile(after) ? path : undefined,
  };
}
