/** Finds a longest common subsequence by Myers's algorithm. The libraries for it can neither pause nor count steps. */
import type { Pacer } from '../../pacer.ts';

/** Memory grows with the square of this. Bounds in steps, unlike one in time, give every page of a diff the same one. */
const MAX_EDIT_LENGTH = 1500;
/** Text that repeats itself can be walked once for each edit. */
const MAX_EXTRA_STEPS = 50_000_000;
const STEPS_PER_LOOK = 50_000;

/** So many items are the same on both sides, from these places on. */
export type CommonRun = [oldStart: number, newStart: number, length: number];

/** In order. Undefined if the sides are too unlike. */
export async function commonRuns(olds: Int32Array, news: Int32Array, pacer: Pacer): Promise<CommonRun[] | undefined> {
  if (Math.abs(olds.length - news.length) > MAX_EDIT_LENGTH) return undefined;
  // `rounds[edits][added]` is how far into `olds` one gets with so many edits, of which so many are additions.
  const rounds: Int32Array[] = [];
  let [steps, nextLook] = [0, STEPS_PER_LOOK];
  for (let edits = 0; edits <= MAX_EDIT_LENGTH; edits++) {
    const round = new Int32Array(edits + 1);
    rounds.push(round);
    for (let added = 0; added <= edits; added++) {
      const shift = 2 * added - edits;
      const start = startOf(rounds, edits, added);
      const end = endOfRun(olds, news, start, shift);
      round[added] = end;
      if (end >= olds.length && end + shift >= news.length) return runsUpTo(rounds, added);
      steps += end - start + 1;
      if (steps < nextLook) continue;
      if (steps > olds.length + MAX_EXTRA_STEPS) return undefined;
      nextLook = steps + STEPS_PER_LOOK;
      await pacer.proceed();
    }
  }
  return undefined;
}

function endOfRun(olds: Int32Array, news: Int32Array, start: number, shift: number): number {
  const most = Math.min(olds.length, news.length - shift);
  let end = start;
  while (end < most && olds[end] === news[end + shift]) end++;
  return end;
}

function endsInAddition(previous: Int32Array, added: number): boolean {
  return added === previous.length || (added > 0 && previous[added - 1] > previous[added]);
}

/** The place in `olds` just after the last edit. */
function startOf(rounds: readonly Int32Array[], edits: number, added: number): number {
  if (edits === 0) return 0;
  const previous = rounds[edits - 1];
  return endsInAddition(previous, added) ? previous[added - 1] : previous[added] + 1;
}

function runsUpTo(rounds: readonly Int32Array[], addedInAll: number): CommonRun[] {
  const runs: CommonRun[] = [];
  for (let edits = rounds.length - 1, added = addedInAll; edits >= 0; edits--) {
    const start = startOf(rounds, edits, added);
    runs.push([start, start + 2 * added - edits, rounds[edits][added] - start]);
    if (edits > 0 && endsInAddition(rounds[edits - 1], added)) added--;
  }
  return runs.reverse();
}
