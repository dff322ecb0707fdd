import { diffArrays } from 'diff';

/** The old lines from `oldStart` up to `oldEnd` become the new ones. They count from 0. */
export interface Edit {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

export interface LineDiff {
  edits: Edit[];
  /** The texts were too unlike to align, so one edit replaces all between their common start and end. */
  isCoarse: boolean;
}

/** Aligning costs the square of this. A bound in steps, unlike one in time, gives every page of a diff the same one. */
const MAX_EDIT_LENGTH = 1500;

export function diffLines(before: readonly string[], after: readonly string[]): LineDiff {
  let start = 0;
  while (start < before.length && before[start] === after[start]) start++;
  let [oldEnd, newEnd] = [before.length, after.length];
  while (oldEnd > start && newEnd > start && before[oldEnd - 1] === after[newEnd - 1])
    [oldEnd, newEnd] = [oldEnd - 1, newEnd - 1];

  // A line that one side lacks altogether is an edit in any case. Aligning only the others is far cheaper.
  const [oldLines, newLines] = [before.slice(start, oldEnd), after.slice(start, newEnd)];
  const sharedIn = (lines: readonly string[], others: ReadonlySet<string>): number[] =>
    lines.flatMap((line, at) => (others.has(line) ? start + at : []));
  const [olds, news] = [sharedIn(oldLines, new Set(newLines)), sharedIn(newLines, new Set(oldLines))];
  const changes = diffArrays(
    olds.map((at) => before[at]),
    news.map((at) => after[at]),
    { maxEditLength: MAX_EDIT_LENGTH },
  );

  const edits: Edit[] = [];
  let next = { oldStart: start, newStart: start };
  const keep = (oldAt: number, newAt: number): void => {
    if (oldAt > next.oldStart || newAt > next.newStart) edits.push({ ...next, oldEnd: oldAt, newEnd: newAt });
    next = { oldStart: oldAt + 1, newStart: newAt + 1 };
  };
  let [oldIndex, newIndex] = [0, 0];
  for (const { added, removed, count } of changes ?? []) {
    for (let at = 0; !added && !removed && at < count; at++) keep(olds[oldIndex + at], news[newIndex + at]);
    if (!added) oldIndex += count;
    if (!removed) newIndex += count;
  }
  keep(oldEnd, newEnd);
  return { edits, isCoarse: changes === undefined };
}
