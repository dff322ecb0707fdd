/** What one side of a diff's row has, and which part of it has changed. */
import type { DiffRow, Mark } from '../../views.ts';

export const SIDES = ['before', 'after'] as const;
export type Side = (typeof SIDES)[number];

/** A mark on more of a line than this says nothing that the line's own colour does not. */
const MOST_MARKED = 0.7;

/** `against` is the other side's text, where the row has changed. */
export function sidesOf(
  { before, after, isChanged }: DiffRow,
  side: Side,
): { own: DiffRow['before']; against?: string } {
  const [own, other] = side === 'before' ? [before, after] : [after, before];
  return { own, against: isChanged ? other?.text : undefined };
}

export function classOf(row: DiffRow, side: Side): string {
  if (!row[side]) return 'is-absent';
  return !row.isChanged ? `is-same is-${side}` : side === 'before' ? 'is-removed' : 'is-added';
}

/** What is left of a text between the start and the end that it shares with the other. `offset` is added to the mark. */
export function changedPart(text: string, other: string, offset = 0): Mark[] {
  const [own, theirs] = [[...text], [...other]];
  const most = Math.min(own.length, theirs.length);
  let [head, tail] = [0, 0];
  while (head < most && own[head] === theirs[head]) head++;
  while (head + tail < most && own[own.length - 1 - tail] === theirs[theirs.length - 1 - tail]) tail++;
  if (own.length - head - tail > MOST_MARKED * text.trim().length) return [];
  const placeOf = (count: number): number => offset + own.slice(0, count).join('').length;
  return [[placeOf(head), placeOf(own.length - tail)]];
}
