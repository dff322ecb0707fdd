/** Runs a DFA over a block of text to find its matching lines. This is the hot loop of a regex search. */
import { isAscii } from 'node:buffer';
import { type Dfa, LINE_START, MATCH, UNKNOWN } from './dfa.ts';

const NEWLINE = 0x0a;
const LANES = 4;
/** Bytes that a lane reads at once. */
const STRIDE = 4;
const HIGH_BITS = 0x80808080 | 0;

/** A stretch of whole lines, and how far the DFA has come in it. */
interface Lane {
  at: number;
  end: number;
  state: number;
}

/** The offset of one byte in each matching line, in order. The block is UTF-8, and ends with a line end. */
export function matchOffsets(dfa: Dfa, block: Buffer): number[] {
  const offsets: number[] = [];
  if (!dfa.canMatchAscii && isAscii(block)) return offsets;
  const words = new DataView(block.buffer, block.byteOffset, block.length);
  const lanes = splitIntoLanes(block);
  while (lanes.every(({ at, end }) => at + STRIDE <= end)) {
    advanceTogether(dfa.table, words, lanes);
    for (const lane of lanes) {
      // Where one character is not ASCII, more of its line are likely to be so.
      const isWide = lane.at + STRIDE <= lane.end && (words.getInt32(lane.at) & HIGH_BITS) !== 0;
      advance(
        dfa,
        block,
        lane,
        isWide ? block.indexOf(NEWLINE, lane.at) + 1 : Math.min(lane.at + STRIDE, lane.end),
        offsets,
      );
    }
  }
  for (const lane of lanes) advance(dfa, block, lane, lane.end, offsets);
  return offsets.sort((a, b) => a - b);
}

function splitIntoLanes(block: Buffer): Lane[] {
  const lanes: Lane[] = [];
  for (let at = 0; lanes.length < LANES; at = lanes[lanes.length - 1].end) {
    const even = Math.floor((block.length * (lanes.length + 1)) / LANES);
    lanes.push({ at, end: block.indexOf(NEWLINE, Math.max(at, even - 1)) + 1 || block.length, state: LINE_START });
  }
  return lanes;
}

/**
 * Steps four lanes until one ends, matches, leaves ASCII or needs a new state. Each look-up waits for the one before it in
 * its lane, so the processor can work on four lanes in little more than the time of one.
 */
function advanceTogether(table: Int32Array, words: DataView, [a, b, c, d]: Lane[]): void {
  const most = Math.min(a.end - a.at, b.end - b.at, c.end - c.at, d.end - d.at) - STRIDE;
  const atA = a.at;
  const atB = b.at;
  const atC = c.at;
  const atD = d.at;
  let stateA = a.state;
  let stateB = b.state;
  let stateC = c.state;
  let stateD = d.state;
  let step = 0;
  for (; step <= most; step += STRIDE) {
    const nextA = stride(table, stateA, words.getInt32(atA + step, true));
    const nextB = stride(table, stateB, words.getInt32(atB + step, true));
    const nextC = stride(table, stateC, words.getInt32(atC + step, true));
    const nextD = stride(table, stateD, words.getInt32(atD + step, true));
    if (nextA < LINE_START || nextB < LINE_START || nextC < LINE_START || nextD < LINE_START) break;
    stateA = nextA;
    stateB = nextB;
    stateC = nextC;
    stateD = nextD;
  }
  a.at += step;
  b.at += step;
  c.at += step;
  d.at += step;
  a.state = stateA;
  b.state = stateB;
  c.state = stateC;
  d.state = stateD;
}

function stride(table: Int32Array, state: number, bytes: number): number {
  const second = table[(table[(state + (bytes & 0xff)) | 0] + ((bytes >> 8) & 0xff)) | 0];
  return table[(table[(second + ((bytes >> 16) & 0xff)) | 0] + (bytes >>> 24)) | 0];
}

/** Steps one lane at least as far as `stop`, through any text. After a match it goes on with the next line. */
function advance(dfa: Dfa, block: Buffer, lane: Lane, stop: number, offsets: number[]): void {
  const { columns } = dfa;
  let { table } = dfa;
  let { at, state } = lane;
  while (at < stop) {
    const start = at;
    let rune = block[at++];
    let next: number;
    if (rune < 0x80) next = table[state + rune];
    else {
      const following = rune < 0xe0 ? 1 : rune < 0xf0 ? 2 : 3;
      for (rune &= 0x3f >> following; at <= start + following; at++) rune = (rune << 6) | (block[at] & 0x3f);
      next = rune < columns.length && columns[rune] !== 0 ? table[state + columns[rune]] : UNKNOWN;
    }
    if (next < LINE_START) {
      next = dfa.next(state, rune);
      table = dfa.table;
      if (next === MATCH) {
        offsets.push(start);
        at = block.indexOf(NEWLINE, start) + 1 || block.length;
        next = LINE_START;
      }
    }
    state = next;
  }
  lane.at = at;
  lane.state = state;
}
