/**
 * The prefilter of exact search. The text is cut into blocks of whole lines, and each trigram of bytes in a block sets
 * one of its signature's bits. Signatures are stored a bit at a time, as a row across all blocks, so that a search
 * reads one short row for each trigram that it needs.
 */
const BLOCK_BYTES = 8192;
const ROW_BITS = 13;
const ROWS = 1 << ROW_BITS;
const NEWLINE = 0x0a;
/** Ignores ASCII case, so that one signature serves `(?i)` too. */
const FOLD = 0x202020;

function rowOf(trigram: number): number {
  return Math.imul((trigram & 0xffffff) | FOLD, 0x9e3779b1) >>> (32 - ROW_BITS);
}

/** The rows that a block holding these bytes must have set. */
export function requiredRows(bytes: Uint8Array): number[] {
  const rows = new Set<number>();
  for (let at = 2; at < bytes.length; at++) rows.add(rowOf((bytes[at - 2] << 16) | (bytes[at - 1] << 8) | bytes[at]));
  return [...rows];
}

export function rowBytes(blockCount: number): number {
  return Math.ceil(blockCount / 8);
}

export function buildSignatures(text: Buffer): { blockOffsets: number[]; blockLines: number[]; signatures: Buffer } {
  const blockOffsets = [0];
  for (let end = 0; end < text.length; blockOffsets.push(end)) {
    end = text.indexOf(NEWLINE, end + BLOCK_BYTES) + 1 || text.length;
  }
  const blockCount = blockOffsets.length - 1;
  const width = rowBytes(blockCount);
  const signatures = Buffer.alloc(ROWS * width);
  const blockLines = [0];
  // Eight blocks share a byte of each row. Gathering those bytes side by side keeps the hot loop in the CPU's cache.
  const gathered = new Uint8Array(ROWS);
  for (let block = 0; block < blockCount; block++) {
    const lines = signBlock(text, blockOffsets[block], blockOffsets[block + 1], gathered, 1 << (block & 7));
    blockLines.push(blockLines[block] + lines);
    if ((block & 7) === 7 || block === blockCount - 1) {
      scatter(gathered, signatures, width, block >> 3);
      gathered.fill(0);
    }
  }
  return { blockOffsets, blockLines, signatures };
}

function scatter(gathered: Uint8Array, signatures: Buffer, width: number, column: number): void {
  for (let row = 0; row < ROWS; row++) signatures[row * width + column] = gathered[row];
}

/** Returns the number of lines in the block. */
function signBlock(text: Buffer, start: number, end: number, gathered: Uint8Array, bit: number): number {
  let lines = 0;
  let trigram = 0;
  for (let at = start; at < end; at++) {
    const byte = text[at];
    // Adds 1 at a line's end, with no branch for the processor to guess.
    lines = (lines + (((byte ^ NEWLINE) - 1) >>> 31)) | 0;
    trigram = (trigram << 8) | byte;
    gathered[rowOf(trigram)] |= bit;
  }
  return lines;
}
