import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { FORMAT_VERSION } from './location.ts';
import { writePagedFile } from './paged-file.ts';
import { PostingsWriter } from './postings-writer.ts';
import type { Shard } from './shard.ts';
import { COLUMNS, type ColumnName, checksumOfPaths, type ShardEntry, type Stamp } from './shard-format.ts';
import { joinParts } from './shard-parts.ts';
import { buildSignatures } from './signatures.ts';

const MAX_PASSAGE_LENGTH = 0xffff;

export interface StoredFile {
  /** `project/relative/path` */
  path: string;
  stamp: Stamp;
  traits: number;
  text: Buffer;
  details: Buffer;
}

/** Takes a file, then each of its passages in order, each after its terms. */
export class ShardWriter {
  readonly terms = new PostingsWriter();
  private readonly files: StoredFile[] = [];
  private readonly fileLines: number[] = [];
  private readonly fileLengths: number[] = [];
  private readonly filePassages: number[] = [];
  private readonly passageOffsets = [0];
  private readonly passageLines = [0];
  private readonly passageLengths: number[] = [];

  get isEmpty(): boolean {
    return this.files.length === 0;
  }

  addFile(file: StoredFile): void {
    this.files.push(file);
    this.fileLines.push(this.passageLines[this.passageLengths.length]);
    this.fileLengths.push(0);
    this.filePassages.push(this.passageLengths.length);
  }

  /** Passages cover their file with no gap. */
  addPassage(bytes: number, lines: number, tokens: number): void {
    const passage = this.passageLengths.length;
    this.passageOffsets.push(this.passageOffsets[passage] + bytes);
    this.passageLines.push(this.passageLines[passage] + lines);
    this.passageLengths.push(Math.min(tokens, MAX_PASSAGE_LENGTH));
    this.fileLengths[this.files.length - 1] += this.passageLengths[passage];
    this.terms.endPassage();
  }

  write(folder: string): ShardEntry {
    const { files } = this;
    const passageCount = this.passageLengths.length;
    const text = Buffer.concat(files.map((file) => file.text));
    const { signatures, ...blockColumns } = buildSignatures(text);
    const { postings, buckets } = this.terms.finish();
    return writeShard(folder, files, {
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
    });
  }
}

type FileIdentity = Pick<StoredFile, 'path' | 'stamp'>;

/** Writes a shard's content again, for the same files under other stamps. */
export function writeRestamped(folder: string, shard: Shard, files: readonly FileIdentity[]): ShardEntry {
  const { pathsChecksum, fileStamps, blobIds, ...content } = shard.readParts();
  return writeShard(folder, files, content);
}

function writeShard(folder: string, files: readonly FileIdentity[], content: Record<string, Buffer>): ShardEntry {
  const blobIds = files.map(({ stamp }) => stamp[3] ?? '');
  const bytes = joinParts({
    ...packColumns({
      pathsChecksum: [checksumOfPaths(files.map((file) => file.path))],
      fileStamps: files.flatMap(({ stamp: [size, modified, changed] }) => [size, modified, changed]),
    }),
    ...(blobIds.some(Boolean) && { blobIds: Buffer.from(blobIds.join('\n')) }),
    ...content,
  });
  const name = `${randomBytes(16).toString('hex')}.shard`;
  return { name, version: FORMAT_VERSION, files: files.length, ...writePagedFile(join(folder, name), bytes) };
}

function offsetsOf(pieces: Buffer[]): number[] {
  let end = 0;
  return [0, ...pieces.map((piece) => (end += piece.length))];
}

function packColumns(columns: Partial<Record<ColumnName, ArrayLike<number>>>): Record<string, Buffer> {
  const entries = Object.entries(columns) as [ColumnName, ArrayLike<number>][];
  return Object.fromEntries(entries.map(([name, values]) => [name, Buffer.from(new COLUMNS[name](values).buffer)]));
}
