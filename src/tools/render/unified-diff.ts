/** Writes a diff as `git diff` does. Only the lines that are asked for are made. */

import type { Edits, LineDiff } from '../../search/searcher.ts';
import type { Edit, Lines } from '../../text/lines.ts';
import { sectionsAround } from '../../text/section.ts';
import { trailTitle } from './labels.ts';

export const CONTEXT_LINES = 3;

/** A hunk: the edits from `firstEdit` to `lastEdit`, and the lines that they and their context cover. */
interface EditGroup extends Edit {
  firstEdit: number;
  lastEdit: number;
  /** In the diff, with its heading. */
  length: number;
}

export function unifiedDiff(path: string, { before, after, edits, outlines }: LineDiff, formerPath = path): Lines {
  if (edits.length === 0 && before && after && path === formerPath) return [];
  const [old, now] = [before ?? [], after ?? []];
  const names = [`--- ${before ? `a/${formerPath}` : '/dev/null'}`, `+++ ${after ? `b/${path}` : '/dev/null'}`];
  let length = names.length;
  for (const hunk of groupIntoHunks(edits, old.length)) length += hunk.length;

  function slice(start: number, end: number): string[] {
    const wanted: string[] = [];
    let passed = 0;
    const write = (mark: string, lines: Lines, from: number, to: number): void => {
      const first = from + Math.max(0, start - passed);
      const stop = Math.min(to, from + end - passed);
      if (first < stop) for (const line of lines.slice(first, stop)) wanted.push(mark + line);
      passed += to - from;
    };
    write('', names, 0, names.length);
    for (const hunk of groupIntoHunks(edits, old.length)) {
      if (passed >= end) break;
      if (passed + hunk.length <= start) {
        passed += hunk.length;
        continue;
      }
      write('', [`${hunkHeading(hunk)} ${sectionTitle(outlines, edits.at(hunk.firstEdit))}`.trimEnd()], 0, 1);
      // Context comes from the new text, so that it has a workbook's present cell addresses.
      let newNext = hunk.newStart;
      for (let at = hunk.firstEdit; at <= hunk.lastEdit && passed < end; at++) {
        const edit = edits.at(at);
        write(' ', now, newNext, edit.newStart);
        write('-', old, edit.oldStart, edit.oldEnd);
        write('+', now, edit.newStart, edit.newEnd);
        newNext = edit.newEnd;
      }
      write(' ', now, newNext, hunk.newEnd);
    }
    return wanted;
  }
  return { length, slice };
}

/** The sheet or section in which an edit starts. */
export function sectionTitle(outlines: LineDiff['outlines'], { oldStart, newStart, newEnd }: Edit): string {
  if (!outlines) return '';
  const around =
    newEnd > newStart ? sectionsAround(outlines.after, newStart + 1) : sectionsAround(outlines.before, oldStart + 1);
  return trailTitle(around.map(({ name }) => name));
}

export function* groupIntoHunks(edits: Edits, oldLength: number): Generator<EditGroup> {
  for (let at = 0; at < edits.length; at++) {
    const [firstEdit, first] = [at, edits.at(at)];
    let last = first;
    let added = first.newEnd - first.newStart;
    for (; at + 1 < edits.length; at++) {
      const next = edits.at(at + 1);
      if (next.oldStart - last.oldEnd > 2 * CONTEXT_LINES) break;
      added += next.newEnd - next.newStart;
      last = next;
    }
    const [lead, tail] = [Math.min(CONTEXT_LINES, first.oldStart), Math.min(CONTEXT_LINES, oldLength - last.oldEnd)];
    const [oldStart, oldEnd] = [first.oldStart - lead, last.oldEnd + tail];
    const [newStart, newEnd] = [first.newStart - lead, last.newEnd + tail];
    yield { firstEdit, lastEdit: at, oldStart, oldEnd, newStart, newEnd, length: 1 + oldEnd - oldStart + added };
  }
}

export function hunkHeading({ oldStart, oldEnd, newStart, newEnd }: Edit): string {
  // An empty range names the line before it.
  const range = (start: number, end: number): string => `${end === start ? start : start + 1},${end - start}`;
  return `@@ -${range(oldStart, oldEnd)} +${range(newStart, newEnd)} @@`;
}
