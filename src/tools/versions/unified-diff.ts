import type { Edit } from '../../search/searcher.ts';

const CONTEXT_LINES = 3;

/** As `git diff` writes it. A side is undefined where the file does not exist. */
export function unifiedDiff(
  path: string,
  before: readonly string[] | undefined,
  after: readonly string[] | undefined,
  edits: readonly Edit[],
): string[] {
  if (edits.length === 0 && before && after) return [];
  const [old, now] = [before ?? [], after ?? []];
  const hunks: Edit[][] = [];
  for (const [at, edit] of edits.entries()) {
    if (at > 0 && edit.oldStart - edits[at - 1].oldEnd <= 2 * CONTEXT_LINES) hunks[hunks.length - 1].push(edit);
    else hunks.push([edit]);
  }
  const marked = (mark: string, lines: readonly string[], start: number, end: number): string[] =>
    lines.slice(start, end).map((line) => mark + line);
  const body = hunks.flatMap((hunk) => {
    const [first, last] = [hunk[0], hunk[hunk.length - 1]];
    const [lead, tail] = [Math.min(CONTEXT_LINES, first.oldStart), Math.min(CONTEXT_LINES, old.length - last.oldEnd)];
    const ranges = `-${rangeOf(first.oldStart - lead, last.oldEnd + tail)} +${rangeOf(first.newStart - lead, last.newEnd + tail)}`;
    const lines = hunk.flatMap((edit, at) => [
      ...marked(' ', old, at === 0 ? edit.oldStart - lead : hunk[at - 1].oldEnd, edit.oldStart),
      ...marked('-', old, edit.oldStart, edit.oldEnd),
      ...marked('+', now, edit.newStart, edit.newEnd),
    ]);
    return [`@@ ${ranges} @@`, ...lines, ...marked(' ', old, last.oldEnd, last.oldEnd + tail)];
  });
  return [`--- ${before ? `a/${path}` : '/dev/null'}`, `+++ ${after ? `b/${path}` : '/dev/null'}`, ...body];
}

/** An empty range names the line before it. */
function rangeOf(start: number, end: number): string {
  return `${end === start ? start : start + 1},${end - start}`;
}
