/**
 * Compares two texts line by line. It works on bytes and numbers, and pauses often, so that a million lines neither
 * fill the heap nor hold up other calls.
 */
import { randomInt } from 'node:crypto';
import { NumberList } from '../../analysis/number-collections.ts';
import type { Pacer } from '../../pacer.ts';
import type { Edit, Lines } from '../../text/lines.ts';
import type { Section } from '../../text/section.ts';

/** The edits in order. They are packed as numbers, and become objects only when asked for. */
export interface Edits {
  length: number;
  at(index: number): Edit;
}

export interface LineDiff {
  /** Undefined where there is no text. */
  before?: Lines;
  after?: Lines;
  edits: Edits;
  added: number;
  removed: number;
  /** The texts were too unlike to align, so one edit replaces all between their common start and end. */
  isCoarse: boolean;
  /** Where there is no edit, whether a workbook's texts still differ in their cells' addresses. */
  hasMovedCells?: boolean;
  /** For a document, by which a hunk is named. */
  outlines?: { before: readonly Section[]; after: readonly Section[] };
}

/** One side of a diff, in UTF-8. Every line has its line end. */
interface DiffSide {
  lineCount: number;
  read(): Buffer;
}

const NO_TEXT: DiffSide = { lineCount: 0, read: () => Buffer.alloc(0) };
const NEWLINE = 0x0a;
const LINES_PER_PAUSE_CHECK = 4096;
/** Larger diffs take turns, so that many calls at once need no more memory than one. */
const MAX_LINES_OUT_OF_TURN = 50_000;
let lastTurn: Promise<unknown> = Promise.resolve();

/** It runs to its end even past the time limit, since its steps are bounded. */
export async function diffLines(
  before: DiffSide | undefined,
  after: DiffSide | undefined,
  pacer: Pacer,
): Promise<LineDiff> {
  const [old, now] = [before ?? NO_TEXT, after ?? NO_TEXT];
  const run = async (): Promise<LineDiff> => {
    await pacer.proceed();
    const lines = await NumberedLines.of(Buffer.concat([old.read(), now.read()]), old.lineCount + now.lineCount, pacer);
    const [olds, news] = [lines.ids.subarray(0, old.lineCount), lines.ids.subarray(old.lineCount)];
    return {
      before: before && lines.part(0, old.lineCount),
      after: after && lines.part(old.lineCount, now.lineCount),
      ...(await editsBetween(olds, news, pacer)),
    };
  };
  if (old.lineCount + now.lineCount <= MAX_LINES_OUT_OF_TURN) return run();
  const diff = lastTurn.then(run);
  const forget = (): void => {};
  lastTurn = diff.then(forget, forget);
  return diff;
}

async function editsBetween(olds: Int32Array, news: Int32Array, pacer: Pacer): Promise<LineDiff> {
  let [start, oldEnd, newEnd] = [0, olds.length, news.length];
  while (start < oldEnd && start < newEnd && olds[start] === news[start]) start++;
  for (; oldEnd > start && newEnd > start && olds[oldEnd - 1] === news[newEnd - 1]; oldEnd--) newEnd--;

  // A line that one side lacks altogether is an edit in any case. Aligning only the others is far cheaper.
  const [oldIds, newIds] = [olds.subarray(start, oldEnd), news.subarray(start, newEnd)];
  const old = await sharedLines(oldIds, newIds, olds.length + news.length, pacer);
  const now = await sharedLines(newIds, oldIds, olds.length + news.length, pacer);
  const runs = await commonRuns(old.ids, now.ids, pacer);

  const bounds = new NumberList();
  let [oldNext, newNext, added, removed] = [start, start, 0, 0];
  const keep = (oldAt: number, newAt: number): void => {
    if (oldAt > oldNext || newAt > newNext) bounds.push(oldNext).push(oldAt).push(newNext).push(newAt);
    removed += oldAt - oldNext;
    added += newAt - newNext;
    oldNext = oldAt + 1;
    newNext = newAt + 1;
  };
  for (const [oldAt, newAt, length] of runs ?? []) {
    await forEachPaced(length, pacer, (at) => keep(start + old.places[oldAt + at], start + now.places[newAt + at]));
  }
  keep(oldEnd, newEnd);
  return { edits: unpacked(bounds.view()), added, removed, isCoarse: runs === undefined };
}

function unpacked(bounds: Uint32Array): Edits {
  return {
    length: bounds.length / 4,
    at: (at) => ({
      oldStart: bounds[4 * at],
      oldEnd: bounds[4 * at + 1],
      newStart: bounds[4 * at + 2],
      newEnd: bounds[4 * at + 3],
    }),
  };
}

/** The lines of `own` that `others` has too. */
async function sharedLines(
  own: Int32Array,
  others: Int32Array,
  idCount: number,
  pacer: Pacer,
): Promise<{ ids: Int32Array; places: Int32Array }> {
  const isShared = new Uint8Array(idCount);
  await forEachPaced(others.length, pacer, (at) => {
    isShared[others[at]] = 1;
  });
  const [ids, places] = [new Int32Array(own.length), new Int32Array(own.length)];
  let count = 0;
  await forEachPaced(own.length, pacer, (at) => {
    if (!isShared[own[at]]) return;
    ids[count] = own[at];
    places[count++] = at;
  });
  return { ids: ids.subarray(0, count), places };
}

/** The lines of a text, each with an id: the place of the first line that is the same. */
class NumberedLines {
  readonly ids: Int32Array;
  private readonly starts: Uint32Array;

  private constructor(
    private readonly bytes: Buffer,
    count: number,
  ) {
    this.ids = new Int32Array(count);
    this.starts = new Uint32Array(count + 1);
  }

  static async of(bytes: Buffer, count: number, pacer: Pacer): Promise<NumberedLines> {
    const lines = new NumberedLines(bytes, count);
    const { ids, starts } = lines;
    // A hash table of ids plus one, at most half full. Its seed is random, so that no file is slow by design.
    const unusedBits = Math.clz32(count | 1) - 1;
    const table = new Int32Array(2 ** (32 - unusedBits));
    const seed = randomInt(2 ** 30);
    await forEachPaced(count, pacer, (line) => {
      let hash = seed;
      let end = starts[line];
      do hash = Math.imul(hash ^ (hash >>> 15) ^ bytes[end], 0x2c1b3c6d);
      while (bytes[end++] !== NEWLINE && end < bytes.length);
      starts[line + 1] = end;
      let slot = hash >>> unusedBits;
      while (table[slot] && !lines.isSame(table[slot] - 1, line)) slot = (slot + 1) % table.length;
      table[slot] ||= line + 1;
      ids[line] = table[slot] - 1;
    });
    return lines;
  }

  part(first: number, length: number): Lines {
    const textOf = (line: number): string => this.bytes.toString('utf8', this.starts[line], this.starts[line + 1] - 1);
    return {
      length,
      slice: (start, end) =>
        Array.from({ length: Math.min(end, length) - start }, (_, at) => textOf(first + start + at)),
    };
  }

  private isSame(a: number, b: number): boolean {
    const { bytes, starts } = this;
    const shift = starts[b] - starts[a];
    let at = starts[a];
    while (at < starts[a + 1] && bytes[at] === bytes[at + shift]) at++;
    return at === starts[a + 1];
  }
}

async function forEachPaced(count: number, pacer: Pacer, visit: (at: number) => void): Promise<void> {
  for (let start = 0; start < count; start += LINES_PER_PAUSE_CHECK) {
    if (pacer.due) await pacer.proceed();
    for (let at = start, end = Math.min(count, start + LINES_PER_PAUSE_CHECK); at < end; at++) visit(at);
  }
}

/**
 * The most edits that are searched for. Memory grows with its square. The limits are in steps rather than time, so that
 * every page of a diff comes from the same result.
 */
const MAX_EDIT_LENGTH = 1500;
/** A text that repeats itself may be walked again for each edit, so the steps have a limit too. */
const MAX_EXTRA_STEPS = 50_000_000;
const STEPS_PER_PAUSE_CHECK = 50_000;

/** A stretch of lines that both sides have. */
type CommonRun = [oldStart: number, newStart: number, length: number];

/**
 * A longest common subsequence, as runs in order, by Myers's algorithm. Undefined if the sides are too unlike. The
 * libraries for this can neither pause nor count steps.
 */
async function commonRuns(olds: Int32Array, news: Int32Array, pacer: Pacer): Promise<CommonRun[] | undefined> {
  if (Math.abs(olds.length - news.length) > MAX_EDIT_LENGTH) return undefined;
  // `rounds[edits][added]` is how far into `olds` one gets with so many edits, of which so many are additions.
  const rounds: Int32Array[] = [];
  let [steps, nextCheck] = [0, STEPS_PER_PAUSE_CHECK];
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
      if (steps < nextCheck) continue;
      if (steps > olds.length + MAX_EXTRA_STEPS) return undefined;
      nextCheck = steps + STEPS_PER_PAUSE_CHECK;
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
