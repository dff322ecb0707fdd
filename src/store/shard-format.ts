import { SECTION_KINDS, type Section } from '../text/section.ts';
import { checksumOf, type Seal } from './paged-file.ts';

export const SHARD_MAGIC = Buffer.from('PIXSHARD');
export const SHARD_NAME = /^[0-9a-f]{32}\.shard$/;

/** A shard, as the manifest lists it. It holds the next `files` of the manifest's paths. */
export interface ShardEntry extends Seal {
  name: string;
  files: number;
}

/**
 * Small arrays, read whole. Offsets and lines count from 0 through the whole shard, and those columns have one entry
 * more than there are things, so that each thing ends where the next begins.
 */
export const COLUMNS = {
  pathsChecksum: Uint32Array,
  fileOffsets: Uint32Array,
  fileLines: Uint32Array,
  filePassages: Uint32Array,
  fileDetails: Uint32Array,
  /** In tokens, as are the passages'. */
  fileLengths: Uint32Array,
  fileTraits: Uint16Array,
  fileStamps: Float64Array,
  passageOffsets: Uint32Array,
  passageLines: Uint32Array,
  passageLengths: Uint16Array,
  blockOffsets: Uint32Array,
  blockLines: Uint32Array,
  buckets: Uint32Array,
} as const;
export type ColumnName = keyof typeof COLUMNS;
export type Column<Name extends ColumnName> = (typeof COLUMNS)[Name]['prototype'];

/** Large byte strings, read by position. */
export type BlobName = 'text' | 'details' | 'postings' | 'signatures';
export type PartName = ColumnName | BlobName;

/** The parts in their order on disk. The header is the magic, then each part's length. */
export const PARTS = [...Object.keys(COLUMNS), 'details', 'postings', 'signatures', 'text'] as PartName[];
export const HEADER_BYTES = SHARD_MAGIC.length + 4 * PARTS.length;

/** Each part starts on a multiple of 8, so that a column can be used where it was read. */
export function aligned(offset: number): number {
  return Math.ceil(offset / 8) * 8;
}

/** Ties a shard to its stretch of the manifest's paths, so that an edited manifest cannot shift them. */
export function checksumOfPaths(paths: readonly string[]): number {
  return checksumOf(Buffer.from(paths.join('\n')));
}

/** How a source file looked when it was read. If any of the three differs, it is read again. */
export type Stamp = [size: number, modified: number, changed: number];

export function stampOf(stats: { size: number; mtimeMs: number; ctimeMs: number }): Stamp {
  return [stats.size, stats.mtimeMs, stats.ctimeMs];
}

export function sameStamp(a: Stamp, b: Stamp): boolean {
  return a[0] === b[0] && a[1] === b[1] && a[2] === b[2];
}

export interface FileDetails {
  outline: Section[];
  masked: { line: number; rule: string }[];
}

/** JSON: the names, four small numbers for each of them, and what was masked. */
type PackedDetails = [names: string[], numbers: number[], masked: FileDetails['masked']];

export function packDetails({ outline, masked }: FileDetails): Buffer {
  const numbers: number[] = [];
  let previous = 0;
  for (const { kind, first, line, last } of outline) {
    numbers.push(SECTION_KINDS.indexOf(kind), first - previous, line - first, last - line);
    previous = first;
  }
  return Buffer.from(JSON.stringify([outline.map(({ name }) => name), numbers, masked] satisfies PackedDetails));
}

export function unpackDetails(bytes: Buffer): FileDetails {
  const [names, numbers, masked]: PackedDetails = JSON.parse(bytes.toString());
  let first = 0;
  const outline = names.map((name, index): Section => {
    first += numbers[4 * index + 1];
    const line = first + numbers[4 * index + 2];
    return { kind: SECTION_KINDS[numbers[4 * index]], name, first, line, last: line + numbers[4 * index + 3] };
  });
  return { outline, masked };
}

/** A file's section names as one string, without the cost of parsing them. */
export function namesIn(details: Buffer): string {
  return details.toString('utf8', 0, details.indexOf('"],['));
}
