import { Problem } from '../problem.ts';
import { nearNames } from '../search/near-names.ts';
import { readingsOf, splitRange, tidyPath } from '../search/paths.ts';
import type { View } from '../search/view.ts';
import { someOf } from './remarks.ts';

/**
 * The one refusal for any path that is not in the whitelist. It depends on the whitelist alone, so it cannot tell an
 * excluded file from a missing one, and it does not repeat the path, which may spell out a root.
 */
export async function notFound(view: View, given: string): Promise<Problem> {
  const { path } = splitRange(tidyPath(given));
  const [project, inside] = readingsOf(view, path)[0] ?? [undefined, path];
  // An extension or a project's name is shared by too many files to make one of them a near miss.
  const wanted = inside.replace(/(?<=[^/])\.\w{1,5}$/, '');
  const near = await nearNames(wanted, project?.files ?? view.paths(), 5);
  const suggestions = near.map((name) => (project ? `${project.name}/${name}` : name));
  const projects = someOf(
    view.projects.map(({ name }) => name),
    8,
  );
  return new Problem(
    suggestions.length > 0
      ? `No such path in the index. Did you mean: ${suggestions.join(', ')}`
      : `No such path in the index. A path starts with a project's name (${projects}); read "NAME/" to list one.`,
  );
}
