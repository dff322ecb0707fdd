import { sameStamp } from '../../store/shard-format.ts';
import type { Project } from '../../store/snapshot.ts';
import type { SearchContext } from '../context.ts';
import type { FileInfo } from '../file-reader.ts';
import { lookUp } from '../paths.ts';
import type { ComparisonPath } from './names.ts';

/** A file as two versions have it. One side is absent if it was added or removed. */
export interface FilePair {
  /** Within the project. */
  path: string;
  before?: FileInfo;
  after?: FileInfo;
}

export interface Comparison {
  /** Whether the path is a file on each side that has it. */
  isFile: boolean;
  /** Sorted by path. Those that differ, or the one file. */
  pairs: FilePair[];
}

/** Undefined if neither side has the path. Its list is partial if the time runs out. */
export async function compare(
  context: SearchContext,
  { from, to, inside }: ComparisonPath,
): Promise<Comparison | undefined> {
  const places = [from, to].map((project) => lookUp(project, inside));
  if (!places.some(Boolean)) return undefined;
  const [before, after] = [from, to].map((project: Project, side) => {
    const { start = 0, end = 0 } = places[side] ?? {};
    return new Map(
      Array.from({ length: end - start }, (_, at) => [project.files[start + at - project.firstFile], start + at]),
    );
  });
  const isFile = places.every((place) => !place || place.kind === 'file');
  const infoOf = (id: number | undefined): FileInfo | undefined =>
    id === undefined ? undefined : context.files.info(id);
  const pairs: FilePair[] = [];
  for (const path of [...new Set([...before.keys(), ...after.keys()])].sort()) {
    if (context.pacer.due && !(await context.pacer.proceed())) break;
    const pair = { path, before: infoOf(before.get(path)), after: infoOf(after.get(path)) };
    if (isFile || differs(context, pair)) pairs.push(pair);
  }
  return { isFile, pairs };
}

/** Two blobs differ as git says they do. A file of a working tree has no id, so its text is compared. */
function differs({ view: { snapshot } }: SearchContext, { before, after }: FilePair): boolean {
  if (!before || !after) return true;
  if (before.stamp[3] && after.stamp[3]) return !sameStamp(before.stamp, after.stamp);
  const [a, b] = [snapshot.file(before.id), snapshot.file(after.id)];
  return a.shard.textBytes(a.slot) !== b.shard.textBytes(b.slot) || a.shard.text(a.slot) !== b.shard.text(b.slot);
}
