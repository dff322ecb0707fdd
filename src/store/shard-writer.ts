/** Gathers files, passages and terms into a shard's bytes, and writes those to the disk. */
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { FORMAT_VERSION } from './location.ts';
import { writePagedFile } from './paged-file.ts';
import { PostingsWriter } from './postings-writer.ts';
import type { Shard } from './shard.ts';
import {
  blobIdOf,
  COLUMNS,
  type ColumnName,
  checksumOfPaths,
  joinParts,
  type ShardContent,
  type ShardEntry,
  type Stamp,
} from './shard-format.ts';
import { buildSignatures } from './signatures.ts';

const MAX_PASSAGE_LENGTH = 0xffff;

interface ShardedFile {
  /** `tree/relative/path` */
  path: string;
  stamp: Stamp;
  traits: number;
  text: Buffer;
  /** What ranking goes by, if not the text. */
  reading?: Buffer;
  details: Buffer;
}

/** Takes a file, then each of its passages in order, each after its terms. */
export class ShardWriter {
  readonly terms = new PostingsWriter();
  private readonly files: ShardedFile[] = [];
  private readonly fileLines: number[] = [];
  private readonly fileLengths: number[] = [];
  private readonly filePassages: number[] = [];
  private readonly passageOffsets = [0];
  private readonly passageLines = [0];
  private readonly readingOffsets = [0];
  private readonly readingLines = [0];
  private readonly passageLengths: number[] = [];

  get isEmpty(): boolean {
    return this.files.length === 0;
  }

  addFile(file: ShardedFile): void {
    this.files.push(file);
    this.fileLines.push(this.passageLines[this.passageLengths.length]);
    this.fileLengths.push(0);
    this.filePassages.push(this.passageLengths.length);
  }

  /** Passages cover their file with no gap, and its reading too. Where several share a line, the last has that line. */
  addPassage(bytes: number, lines: number, tokens: number, readingBytes = 0, readingLines = 0): void {
    const passage = this.passageLengths.length;
    this.passageOffsets.push(this.passageOffsets[passage] + bytes);
    this.passageLines.push(this.passageLines[passage] + lines);
    this.readingOffsets.push(this.readingOffsets[passage] + readingBytes);
    this.readingLines.push(this.readingLines[passage] + readingLines);
    this.passageLengths.push(Math.min(tokens, MAX_PASSAGE_LENGTH));
    this.fileLengths[this.files.length - 1] += this.passageLengths[passage];
    this.terms.endPassage();
  }

  finish(): ShardContent {
    const { files } = this;
    const passageCount = this.passageLengths.length;
    const text = Buffer.concat(files.map((file) => file.text));
    const { signatures, ...blockColumns } = buildSignatures(text);
    const readings = Buffer.concat(files.flatMap((file) => file.reading ?? []));
    const { postings, buckets } = this.terms.finish();
    return assemble(files, {
      ...packColumns({
        fileOffsets: offsetsOf(files.map((file) => file.text)),
        fileLines: [...this.fileLines, this.passageLines[passageCount]],
        filePassages: [...this.filePassages, passageCount],
        fileDetails: offsetsOf(files.map((file) => file.details)),
        fileLengths: this.fileLengths,
        fileTraits: files.map((file) => file.traits),
        passageOffsets: this.passageOffsets,
        passageLines: this.passageLines,
        passageLengths: this.passageLengths,
        ...blockColumns,
        buckets,
      }),
      details: Buffer.concat(files.map((file) => file.details)),
      postings,
      signatures,
      text,
      ...(readings.length > 0 && {
        ...packColumns({ readingOffsets: this.readingOffsets, readingLines: this.readingLines }),
        readings,
      }),
    });
  }
}

type FileIdentity = Pick<ShardedFile, 'path' | 'stamp'>;

/** A shard's content again, for the same files under other paths or stamps. */
export function restamp(shard: Shard, files: readonly FileIdentity[]): ShardContent {
  const { pathsChecksum, fileStamps, blobIds, ...content } = shard.readParts();
  return assemble(files, content);
}

function assemble(files: readonly FileIdentity[], content: Record<string, Buffer>): ShardContent {
  const blobIds = files.map(({ stamp }) => blobIdOf(stamp) ?? '');
  const bytes = joinParts({
    ...packColumns({
      pathsChecksum: [checksumOfPaths(files.map((file) => file.path))],
      fileStamps: files.flatMap(({ stamp: [size, modified, changed] }) => [size, modified, changed]),
    }),
    ...(blobIds.some(Boolean) && { blobIds: Buffer.from(blobIds.join('\n')) }),
    ...content,
  });
  return { files: files.length, bytes };
}

export function writeShard(folder: string, { files, bytes }: ShardContent): ShardEntry {
  const name = `${randomBytes(16).toString('hex')}.shard`;
  return { name, version: FORMAT_VERSION, files, ...writePagedFile(join(folder, name), bytes) };
}

function offsetsOf(pieces: Buffer[]): number[] {
  let end = 0;
  return [0, ...pieces.map((piece) => (end += piece.length))];
}

function packColumns(columns: Partial<Record<ColumnName, ArrayLike<number>>>): Record<string, Buffer> {
  const entries = Object.entries(columns) as [ColumnName, ArrayLike<number>][];
  return Object.fromEntries(entries.map(([name, values]) => [name, Buffer.from(new COLUMNS[name](values).buffer)]));
}
