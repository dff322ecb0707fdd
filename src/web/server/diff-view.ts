/** Lays a diff out in rows of two sides. */

import type { LineDiff } from '../../search/searcher.ts';
import { clipLine } from '../../text/clip.ts';
import type { Edit } from '../../text/lines.ts';
import { groupIntoHunks, sectionTitle } from '../../tools/render/unified-diff.ts';
import type { FilePatch } from '../../tools/reply/change-reply.ts';
import type { DiffRow, FileDiff, Hunk } from '../views.ts';

/** For all the files of one reply together. */
const MAX_ROWS = 20_000;
const LINE_BYTES = 10_000;

export function fileDiffs(patches: readonly FilePatch[]): FileDiff[] {
  const share = Math.floor(MAX_ROWS / patches.length);
  return patches.map(({ before, after, diff }) => ({
    before,
    after,
    added: diff.added,
    removed: diff.removed,
    ...hunksWithin(diff, share),
  }));
}

function hunksWithin(
  { before = [], after = [], edits, outlines }: LineDiff,
  most: number,
): Pick<FileDiff, 'hunks' | 'isCut'> {
  const hunks: Hunk[] = [];
  let room = most;
  let isCut = false;
  const rowsOf = ({ oldStart, oldEnd, newStart, newEnd }: Edit, isChanged: boolean): DiffRow[] => {
    const old = before.slice(oldStart, Math.min(oldEnd, oldStart + room));
    const now = after.slice(newStart, Math.min(newEnd, newStart + room));
    isCut ||= Math.max(oldEnd - oldStart, newEnd - newStart) > room;
    room -= Math.max(old.length, now.length);
    return pairUp(old, oldStart, now, newStart, isChanged);
  };
  for (const hunk of groupIntoHunks(edits, before.length)) {
    if (room === 0) return { hunks, isCut: true };
    const rows: DiffRow[] = [];
    let { oldStart, newStart } = hunk;
    for (let at = hunk.firstEdit; at <= hunk.lastEdit && !isCut; at++) {
      const edit = edits.at(at);
      rows.push(...rowsOf({ oldStart, newStart, oldEnd: edit.oldStart, newEnd: edit.newStart }, false));
      rows.push(...rowsOf(edit, true));
      [oldStart, newStart] = [edit.oldEnd, edit.newEnd];
    }
    rows.push(...rowsOf({ ...hunk, oldStart, newStart }, false));
    const edit = edits.at(hunk.firstEdit);
    const table = outlines?.after.findLast(
      ({ kind, line, last }) => kind === 'table' && line <= hunk.newStart && edit.newStart <= last,
    );
    const header = table && after.slice(table.line - 1, table.line)[0];
    hunks.push({ title: sectionTitle(outlines, edit), header, rows });
  }
  return { hunks, isCut };
}

/** From the lines of a unified diff, as a history of lines has them. */
export function hunkOfLines({ oldStart, newStart, lines }: Edit & { lines: string[] }): Hunk {
  const rows: DiffRow[] = [];
  let [oldAt, newAt] = [oldStart, newStart];
  for (let start = 0, end = 1; start < lines.length && rows.length < MAX_ROWS; start = end++) {
    const isChanged = lines[start][0] !== ' ';
    while (isChanged && end < lines.length && lines[end][0] !== ' ') end++;
    const without = (sign: string): string[] =>
      lines.slice(start, end).flatMap((line) => (line[0] === sign ? [] : line.slice(1)));
    const [old, now] = [without('+'), without('-')];
    rows.push(...pairUp(old, oldAt, now, newAt, isChanged).slice(0, MAX_ROWS));
    [oldAt, newAt] = [oldAt + old.length, newAt + now.length];
  }
  return { title: '', rows };
}

function pairUp(old: string[], oldStart: number, now: string[], newStart: number, isChanged: boolean): DiffRow[] {
  const side = (lines: string[], start: number, at: number): DiffRow['before'] =>
    at < lines.length ? { number: start + at + 1, text: clipLine(lines[at], 0, LINE_BYTES) } : undefined;
  return Array.from({ length: Math.max(old.length, now.length) }, (_, at) => ({
    isChanged,
    before: side(old, oldStart, at),
    after: side(now, newStart, at),
  }));
}
