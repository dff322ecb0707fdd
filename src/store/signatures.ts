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
  const view = new DataView(text.buffer, text.byteOffset, text.length);
  for (let block = 0; block < blockCount; block++) {
    blockLines.push(blockLines[block] + signBlock(view, blockOffsets[block], blockOffsets[block + 1]));
    gather(block & 7);
    if ((block & 7) === 7 || block === blockCount - 1) scatter(signatures, width, block >> 3);
  }
  return { blockOffsets, blockLines, signatures };
}

/** A byte for each row: 1 if the block in hand has it. */
const signed = new Uint8Array(ROWS);
/** Eight blocks share a byte of each row. Gathering those bytes side by side keeps the work in the CPU's cache. */
const gathered = new Uint8Array(ROWS);
const [signedFours, gatheredFours] = [signed, gathered].map(({ buffer }) => new Int32Array(buffer));

/** Fills `signed`, and returns the number of lines in the block. It reads four bytes at a time while it can. */
function signBlock(text: DataView, start: number, end: number): number {
  let lines = 0;
  let before = 0;
  let at = start;
  for (; at + 4 <= end; at += 4) {
    const four = text.getInt32(at);
    signed[rowOf((before << 8) | (four >>> 24))] = 1;
    signed[rowOf((before << 16) | (four >>> 16))] = 1;
    signed[rowOf(four >>> 8)] = 1;
    signed[rowOf(four)] = 1;
    lines = (lines + countLineEnds(four)) | 0;
    before = four;
  }
  for (; at < end; at++) {
    before = (before << 8) | text.getUint8(at);
    signed[rowOf(before)] = 1;
    lines += countLineEnds(before & 0xff);
  }
  return lines;
}

/** Among four bytes, with no branch: each line end is made 0, each byte that is 0 gets a 1, and those are added up. */
function countLineEnds(four: number): number {
  const zeroed = four ^ 0x0a0a0a0a;
  const ones = (~(((zeroed & 0x7f7f7f7f) + 0x7f7f7f7f) | zeroed) >>> 7) & 0x01010101;
  return Math.imul(ones, 0x01010101) >>> 24;
}

function gather(bit: number): void {
  for (let at = 0; at < ROWS / 4; at++) gatheredFours[at] |= signedFours[at] << bit;
  signed.fill(0);
}

function scatter(signatures: Buffer, width: number, column: number): void {
  for (let row = 0; row < ROWS; row++) signatures[row * width + column] = gathered[row];
  gathered.fill(0);
}
