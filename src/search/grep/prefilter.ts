/** Rules out the blocks in which a pattern cannot match, by their trigram signatures, before any text is read. */
import type { Shard } from '../../store/shard.ts';
import { requiredRows, rowBytes } from '../../store/signatures.ts';

/**
 * What a block must hold for a pattern to match in it, as a graph. A match follows steps from node 0 to a step that
 * leads to `MATCHED`, and a step can be taken only in blocks that have all of its literals.
 */
export type Prefilter = Map<number, PrefilterStep>;

interface PrefilterStep {
  /** The rows of the signatures in which a block must have its bit set. */
  rows: number[];
  next: number[];
}

export const START = 0;
export const MATCHED = -1;

/** More rows cost a read each and remove next to nothing. */
const MOST_ROWS = 12;

export function stepRequiring(literals: readonly string[], next: number[]): PrefilterStep {
  const rows = [...new Set(literals.flatMap((literal) => requiredRows(Buffer.from(literal))))];
  const stride = Math.max(1, rows.length / MOST_ROWS);
  return { rows: Array.from(rows.slice(0, MOST_ROWS), (_, at) => rows[Math.floor(at * stride)]), next };
}

export function prefilterForAny(literals: readonly string[]): Prefilter {
  const steps = literals.map((literal, at): [number, PrefilterStep] => [at + 1, stepRequiring([literal], [MATCHED])]);
  const nodes = steps.map(([node]) => node);
  return new Map([[START, stepRequiring([], nodes)], ...steps]);
}

/** A bit for each block of the shard in which a match is possible. */
export function candidateBlocks(shard: Shard, prefilter: Prefilter): Uint8Array {
  const width = rowBytes(shard.column('blockOffsets').length - 1);
  const reached = new Map([[START, new Uint8Array(width).fill(0xff)]]);
  // A Set visits what is added to it meanwhile, so this runs until no node gains a block.
  const waiting = new Set([START]);
  for (const node of waiting) {
    waiting.delete(node);
    const step = prefilter.get(node);
    const blocks = reached.get(node)?.slice();
    if (!step || !blocks || !step.rows.every((row) => keepCommon(blocks, shard.signatureRow(row)))) continue;
    for (const next of step.next) {
      const known = reached.get(next) ?? new Uint8Array(width);
      reached.set(next, known);
      if (addAll(known, blocks)) waiting.add(next);
    }
  }
  return reached.get(MATCHED) ?? new Uint8Array(width);
}

/** Returns whether any bit is left. */
function keepCommon(bits: Uint8Array, others: Uint8Array): boolean {
  let any = 0;
  for (let at = 0; at < bits.length; at++) {
    bits[at] &= others[at];
    any |= bits[at];
  }
  return any !== 0;
}

/** Returns whether any bit was new. */
function addAll(bits: Uint8Array, others: Uint8Array): boolean {
  let gained = 0;
  for (let at = 0; at < bits.length; at++) {
    gained |= others[at] & ~bits[at];
    bits[at] |= others[at];
  }
  return gained !== 0;
}
