/**
 * The layout of a shard, for its writer and its reader.
 *
 * A shard is the magic, the length of its directory, the directory, and its parts. The directory is JSON: each part's
 * tag and length, in order. A reader asks for parts by tag, and so passes over those that it does not know.
 */
import type { LeftOut } from '../text/left-out.ts';
import type { Page } from '../text/page.ts';
import { SECTION_KINDS, type Section } from '../text/section.ts';
import { readFormat1Header } from './format-1.ts';
import { checksumOf, type Seal, type ShardFile } from './paged-file.ts';

export const SHARD_MAGIC = Buffer.from('PIXSHARD');
export const SHARD_NAME = /^[0-9a-f]{32}\.shard$/;

interface ShardHeader {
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

/** A shard that is not on any disk. `bytes` has a buffer to itself, so it can be transferred to another thread. */
export interface ShardContent {
  files: number;
  bytes: Uint8Array;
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
  /** As `passageOffsets` and `passageLines`, in `readings`. A shard with no reading has neither. */
  readingOffsets: Uint32Array,
  readingLines: Uint32Array,
  blockOffsets: Uint32Array,
  blockLines: Uint32Array,
  buckets: Uint32Array,
} as const;
export type ColumnName = keyof typeof COLUMNS;
export type Column<Name extends ColumnName> = (typeof COLUMNS)[Name]['prototype'];

/** Byte strings, read by position. `blobIds` has a line for each file, and is left out if no file came from git. */
export type BytesName = 'text' | 'readings' | 'details' | 'postings' | 'signatures' | 'blobIds';
export type PartName = ColumnName | BytesName;

/** Ties a shard to its stretch of the manifest's paths, so that an edited manifest cannot shift them. */
export function checksumOfPaths(paths: readonly string[]): number {
  return checksumOf(Buffer.from(paths.join('\n')));
}

/** The version of a source file that was read. If any element differs, it is read again. A blob's times are 0. */
export type Stamp = [size: number, modified: number, changed: number, blobId?: string];

export function stampOf(stats: { size: number; mtimeMs: number; ctimeMs: number }): Stamp {
  return [stats.size, stats.mtimeMs, stats.ctimeMs];
}

export function sourceBytesOf([size]: Stamp): number {
  return size;
}

export function blobIdOf([, , , blobId]: Stamp): string | undefined {
  return blobId;
}

export function sameStamp([size, modified, changed, blobId]: Stamp, other: Stamp): boolean {
  return size === other[0] && modified === other[1] && changed === other[2] && blobId === other[3];
}

export interface FileDetails {
  outline: Section[];
  masked: { line: number; rule: string }[];
  leftOut?: LeftOut[];
  /** For an HTML page of prose, whose reading has other lines than its file. */
  page?: Page;
  /** For a commit in a history: its date, and the served files that it touched, each with git's letter for how. */
  commit?: { date: string; files: [status: string, path: string][] };
}

/** Details that few files have. They are stored by name, so that one can be added without a new format. */
type OptionalDetails = Omit<FileDetails, 'outline' | 'masked' | 'page'> & {
  page?: [...PackedOutline, origins: Page['origins'], linked: Page['linked']];
};

/** The section names, and four small numbers for each of them. */
type PackedOutline = [names: string[], numbers: number[]];

/** JSON: the outline, what was masked, and any other details. */
type PackedDetails = [...PackedOutline, masked: FileDetails['masked'], optional?: OptionalDetails];

export function packDetails({ outline, masked, leftOut, commit, page }: FileDetails): Buffer {
  const packed: PackedDetails = [...packOutline(outline), masked];
  if (leftOut?.length || commit || page) {
    packed[3] = { leftOut, commit, page: page && [...packOutline(page.outline), page.origins, page.linked] };
  }
  return Buffer.from(JSON.stringify(packed));
}

export function unpackDetails(bytes: Buffer): FileDetails {
  const [names, numbers, masked, { page, ...optional } = {}]: PackedDetails = JSON.parse(bytes.toString());
  const details: FileDetails = { outline: unpackOutline(names, numbers), masked, ...optional };
  if (page) details.page = { outline: unpackOutline(page[0], page[1]), origins: page[2], linked: page[3] };
  return details;
}

function packOutline(outline: readonly Section[]): PackedOutline {
  const numbers: number[] = [];
  let previous = 0;
  for (const { kind, first, line, last } of outline) {
    numbers.push(SECTION_KINDS.indexOf(kind), first - previous, line - first, last - line);
    previous = first;
  }
  return [outline.map(({ name }) => name), numbers];
}

function unpackOutline(...[names, numbers]: PackedOutline): Section[] {
  let first = 0;
  return names.map((name, index): Section => {
    first += numbers[4 * index + 1];
    const line = first + numbers[4 * index + 2];
    return { kind: SECTION_KINDS[numbers[4 * index]], name, first, line, last: line + numbers[4 * index + 3] };
  });
}

const PAGE_KEY = '"page":';
/** How a page's details end. Few others do, so most need not be searched. */
const MAY_END_PAGE = ']]}]';

/** A file's section names as one string, without the cost of parsing them. A page's text has all of its sections. */
export function namesIn(details: Buffer): string {
  const mayBePage = details.toString('latin1', details.length - MAY_END_PAGE.length) === MAY_END_PAGE;
  const page = mayBePage ? details.lastIndexOf(PAGE_KEY) : -1;
  const start = page < 0 ? 0 : page + PAGE_KEY.length;
  return details.toString('utf8', start, details.indexOf('"],[', start));
}

const DIRECTORY_START = SHARD_MAGIC.length + 4;

export type PartPlaces = Map<string, [start: number, end: number]>;

/** Each part starts on a multiple of 8, so that a column can be used where it was read. */
function aligned(offset: number): number {
  return Math.ceil(offset / 8) * 8;
}

export function joinParts(parts: Record<string, Buffer>): Buffer {
  const directory = Buffer.from(JSON.stringify(Object.entries(parts).map(([tag, { length }]) => [tag, length])));
  let end = DIRECTORY_START + directory.length;
  const content = Buffer.alloc(Object.values(parts).reduce((end, part) => aligned(end) + part.length, end));
  SHARD_MAGIC.copy(content);
  content.writeUInt32LE(directory.length, SHARD_MAGIC.length);
  directory.copy(content, DIRECTORY_START);
  for (const part of Object.values(parts)) end = aligned(end) + part.copy(content, aligned(end));
  return content;
}

export function locateParts(file: ShardFile, version: number): PartPlaces {
  let { end, parts } = version === 1 ? readFormat1Header(file, SHARD_MAGIC.length) : readHeader(file);
  return new Map(
    parts.map(([tag, length]) => {
      const start = aligned(end);
      end = start + length;
      return [tag, [start, end]];
    }),
  );
}

function readHeader(file: ShardFile): ShardHeader {
  const end = DIRECTORY_START + file.peek(SHARD_MAGIC.length, DIRECTORY_START).readUInt32LE();
  return { end, parts: JSON.parse(file.peek(DIRECTORY_START, end).toString()) };
}
