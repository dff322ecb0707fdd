/** Scans of whole projects, whatever the scope of the search that needs them. */
import type { Tree } from '../../store/snapshot.ts';
import type { SearchContext } from '../context.ts';
import type { LineMatcher } from '../grep/line-matcher.ts';
import { scan } from '../grep/scan.ts';
import type { Scope } from '../scope.ts';

export function wholeProjects({ view: { snapshot } }: SearchContext, projects: readonly Tree[]): Scope {
  const files = new Uint8Array(snapshot.fileCount);
  for (const { firstFile, files: paths } of projects) files.fill(1, firstFile, firstFile + paths.length);
  const { shardStarts } = snapshot;
  const shards = [...snapshot.allShards.keys()].filter((at) =>
    files.subarray(shardStarts[at], shardStarts[at + 1]).includes(1),
  );
  return { files, shards, projects: [...projects], idleExclusions: [] };
}

/** The matching lines of each file that has any, up to so many files. */
export async function scanLines(
  context: SearchContext,
  scope: Scope,
  matcher: LineMatcher,
  mostFiles = Infinity,
): Promise<Map<number, number[]>> {
  const found = new Map<number, number[]>();
  await scan(context, scope, matcher, (file, line) => {
    if (!found.get(file)?.push(line)) found.set(file, [line]);
    return found.size < mostFiles;
  });
  return found;
}
