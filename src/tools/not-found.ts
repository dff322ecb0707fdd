import { Problem } from '../problem.ts';
import type { Searcher } from '../search/searcher.ts';
import { someOf } from './remarks.ts';

/**
 * The one refusal for any path that is not in the whitelist. It depends on the whitelist alone, so it cannot tell an
 * excluded file from a missing one, and it does not repeat the path, which may spell out a root.
 */
export async function notFound(searcher: Searcher, path: string): Promise<Problem> {
  const suggestions = await searcher.nearPaths(path);
  const names = searcher.projects.map(({ name }) => name);
  return new Problem(
    suggestions.length > 0
      ? `No such path in the index. Did you mean: ${suggestions.join(', ')}`
      : `No such path in the index. A path starts with a project's name (${someOf(names, 8)}); read "NAME/" to list one.`,
  );
}
