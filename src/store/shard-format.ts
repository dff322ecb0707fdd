import type { LeftOut } from '../text/left-out.ts';
import { SECTION_KINDS, type Section } from '../text/section.ts';
import { checksumOf, type Seal } from './paged-file.ts';

export const SHARD_MAGIC = Buffer.from('PIXSHARD');
export const SHARD_NAME = /^[0-9a-f]{32}\.shard$/;

export interface ShardHeader {
  end: number;
  parts: [tag: string, length: number][];
}

/** A shard, as the manifest lists it. It holds the next `files` of the manifest's paths. */
export interface ShardEntry extends Seal {
  name: string;
  /** The format of its header. */
  version: number;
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

/** Byte strings, read by position. `blobIds` has a line for each file, and is left out if no file came from git. */
export type BytesName = 'text' | 'details' | 'postings' | 'signatures' | 'blobIds';
export type PartName = ColumnName | BytesName;

/** Ties a shard to its stretch of the manifest's paths, so that an edited manifest cannot shift them. */
export function checksumOfPaths(paths: readonly string[]): number {
  return checksumOf(Buffer.from(paths.join('\n')));
}

/** The version of a source file that was read. If any element differs, it is read again. */
export type Stamp = [size: number, modified: number, changed: number, blobId?: string];

/** A file in a git tree has no times. Its object id tells its versions apart. */
export function blobStamp(size: number, blobId: string): Stamp {
  return [size, 0, 0, blobId];
}

export function stampOf(stats: { size: number; mtimeMs: number; ctimeMs: number }): Stamp {
  return [stats.size, stats.mtimeMs, stats.ctimeMs];
}

export function sourceBytesOf([size]: Stamp): number {
  return size;
}

export function blobIdOf([, , , blobId]: Stamp): string | undefined {
  return blobId;
}

export function sameStamp(a: Stamp, b: Stamp): boolean {
  return a[0] === b[0] && a[1] === b[1] && a[2] === b[2] && a[3] === b[3];
}

export interface FileDetails {
  outline: Section[];
  masked: { line: number; rule: string }[];
  leftOut?: LeftOut[];
  /** For a commit in a history: its date, and the served files that it touched, each with git's letter for how. */
  commit?: { date: string; files: [status: string, path: string][] };
}

/** Details that few files have. They are stored by name, so that one can be added without a new format. */
type OptionalDetails = Omit<FileDetails, 'outline' | 'masked'>;

/** JSON: the section names, four small numbers for each of them, what was masked, and any other details. */
type PackedDetails = [names: string[], numbers: number[], masked: FileDetails['masked'], optional?: OptionalDetails];

export function packDetails({ outline, masked, leftOut, commit }: FileDetails): Buffer {
  const numbers: number[] = [];
  let previous = 0;
  for (const { kind, first, line, last } of outline) {
    numbers.push(SECTION_KINDS.indexOf(kind), first - previous, line - first, last - line);
    previous = first;
  }
  const packed: PackedDetails = [outline.map(({ name }) => name), numbers, masked];
  if (leftOut?.length || commit) packed.push({ leftOut, commit });
  return Buffer.from(JSON.stringify(packed));
}

export function unpackDetails(bytes: Buffer): FileDetails {
  const [names, numbers, masked, optional]: PackedDetails = JSON.parse(bytes.toString());
  let first = 0;
  const outline = names.map((name, index): Section => {
    first += numbers[4 * index + 1];
    const line = first + numbers[4 * index + 2];
    return { kind: SECTION_KINDS[numbers[4 * index]], name, first, line, last: line + numbers[4 * index + 3] };
  });
  return { outline, masked, ...optional };
}

/** A file's section names as one string, without the cost of parsing them. */
export function namesIn(details: Buffer): string {
  return details.toString('utf8', 0, details.indexOf('"],['));
}

/** The last place in an ascending array whose value is at most `value`. */
export function floorIndex(ascending: ArrayLike<number>, value: number): number {
  let low = 0;
  let high = ascending.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >>> 1;
    if (ascending[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}
