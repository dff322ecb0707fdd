/** What the searches for a name and for a route share: scopes besides the call's own, and the sorts of files in them. */
import type { Tree } from '../../store/snapshot.ts';
import { Trait } from '../../text/file-traits.ts';
import type { SearchContext } from '../context.ts';
import type { LineMatcher } from '../grep/line-matcher.ts';
import { scan } from '../grep/scan.ts';
import type { Scope } from '../scope.ts';

export function isCode(traits: number): boolean {
  return (traits & (Trait.docs | Trait.data)) === 0;
}

/** Tests, generated and vendored files use a name often, and are seldom the ones that were asked for. */
export function isSecondary({ traits }: { traits: number }): boolean {
  return (traits & (Trait.test | Trait.generated | Trait.vendored)) !== 0;
}

export function wholeProjects({ view: { snapshot } }: SearchContext, projects: readonly Tree[]): Scope {
  const files = new Uint8Array(snapshot.fileCount);
  for (const { firstFile, files: paths } of projects) files.fill(1, firstFile, firstFile + paths.length);
  const { shardStarts } = snapshot;
  const shards = [...snapshot.allShards.keys()].filter((at) =>
    files.subarray(shardStarts[at], shardStarts[at + 1]).includes(1),
  );
  return { files, shards, projects: [...projects], idleExclusions: [] };
}

/** The part of a scope whose paths pass a test. */
export function filterScope(scope: Scope, test: (path: string, file: number) => boolean): Scope {
  const files = new Uint8Array(scope.files.length);
  for (const { files: paths, firstFile } of scope.projects) {
    paths.forEach((path, at) => {
      if (scope.files[firstFile + at] && test(path, firstFile + at)) files[firstFile + at] = 1;
    });
  }
  return { ...scope, files };
}

export function listFiles({ files }: Scope): number[] {
  const listed: number[] = [];
  for (let file = files.indexOf(1); file >= 0; file = files.indexOf(1, file + 1)) listed.push(file);
  return listed;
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
