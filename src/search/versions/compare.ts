/** Finds the files that differ between two versions. */
import { sameStamp } from '../../store/shard-format.ts';
import type { Tree } from '../../store/snapshot.ts';
import { NOT_MOUNTED } from '../../store/tree-facts.ts';
import type { FileInfo, SearchContext } from '../context.ts';
import { isGlob, lookUp } from '../paths.ts';
import type { ComparisonPath } from './version-paths.ts';

/** A file as two versions have it. One side is absent if it was added or removed. */
export interface FilePair {
  /** Within the project. */
  path: string;
  before?: FileInfo;
  after?: FileInfo;
}

export interface Comparison {
  /** What the path is. It is a file only if it is one on each side that has it. */
  kind: 'file' | 'folder' | 'glob';
  /** Sorted by path. Those that differ, or the one file. */
  pairs: FilePair[];
  /** How many files are left out because only one side serves them, while the other side skipped them. */
  notCompared: number;
}

/** A file that a working tree skips for one of these reasons has left the repository, and so counts as removed. */
const NOT_IN_REPOSITORY = ['untracked', 'ignored'];
/** A file that one side withholds for one of these reasons, or did not need to mount, is not even counted. */
const WITHHELD = ['no longer tracked', 'moved', 'excluded', 'not included', 'sensitive name', NOT_MOUNTED];

/** Undefined if neither side has the path. Its list is partial if the time runs out. */
export async function compare(
  context: SearchContext,
  { from, to, inside }: ComparisonPath,
): Promise<Comparison | undefined> {
  const isPattern = isGlob(inside) && ![from, to].some((project) => lookUp(project, inside));
  const matches = isPattern ? (await import('../glob.ts')).globMatcher(inside) : () => true;
  const places = [from, to].map((project) => lookUp(project, isPattern ? '' : inside));
  if (!places.some(Boolean)) return undefined;
  const [before, after] = [from, to].map((project: Tree, side) => {
    const { start = 0, end = 0 } = places[side] ?? {};
    return new Map(
      Array.from({ length: end - start }, (_, at) => [project.files[start + at - project.firstFile], start + at]),
    );
  });
  const isFile = places.every((place) => !place || place.kind === 'file');
  const infoOf = (id: number | undefined): FileInfo | undefined =>
    id === undefined ? undefined : context.files.info(id);
  const [skipBefore, skipAfter] = [from, to].map(skipReasons);
  const pairs: FilePair[] = [];
  let notCompared = 0;
  for (const path of [...new Set([...before.keys(), ...after.keys()])].sort()) {
    if (context.pacer.due && !(await context.pacer.proceed())) break;
    if (!matches(path)) continue;
    const pair = { path, before: infoOf(before.get(path)), after: infoOf(after.get(path)) };
    const reason = !pair.before ? skipBefore(path) : !pair.after ? skipAfter(path) : undefined;
    if (reason !== undefined) notCompared += WITHHELD.includes(reason) ? 0 : 1;
    else if (isFile || differs(context, pair)) pairs.push(pair);
  }
  return isFile && pairs.length + notCompared === 0 && !context.pacer.timedOut
    ? undefined
    : { kind: isFile ? 'file' : isPattern ? 'glob' : 'folder', pairs, notCompared };
}

/** Tells why a side skipped a path, or a folder above it. */
function skipReasons({ skipped }: Tree): (path: string) => string | undefined {
  const reasons = new Map(
    skipped.filter(({ reason }) => !NOT_IN_REPOSITORY.includes(reason)).map(({ path, reason }) => [path, reason]),
  );
  return (path) => [...path.matchAll(/\/|$/g)].map(({ index }) => reasons.get(path.slice(0, index + 1))).find(Boolean);
}

/** Two blobs differ as git says they do. A file of a working tree has no id, so its text is compared. */
function differs({ view: { snapshot } }: SearchContext, { before, after }: FilePair): boolean {
  if (!before || !after) return true;
  const isBlob = ({ stamp: [, , , blobId] }: FileInfo): boolean => Boolean(blobId);
  if (isBlob(before) && isBlob(after)) return !sameStamp(before.stamp, after.stamp);
  const [a, b] = [snapshot.file(before.id), snapshot.file(after.id)];
  return a.shard.textBytes(a.slot) !== b.shard.textBytes(b.slot) || a.shard.text(a.slot) !== b.shard.text(b.slot);
}
