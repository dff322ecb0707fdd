import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { writePagedFile } from './paged-file.ts';
import { PostingsWriter } from './postings.ts';
import {
  aligned,
  type BlobName,
  COLUMNS,
  type ColumnName,
  checksumOfPaths,
  HEADER_BYTES,
  PARTS,
  type PartName,
  SHARD_MAGIC,
  type ShardEntry,
  type Stamp,
} from './shard-format.ts';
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

/** Takes a file, then each of its passages in order, each followed by its terms. */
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
    this.terms.startPassage();
  }

  write(folder: string): ShardEntry {
    const { files } = this;
    const passageCount = this.passageLengths.length;
    const text = Buffer.concat(files.map((file) => file.text));
    const { signatures, ...blockColumns } = buildSignatures(text);
    const { postings, buckets } = this.terms.finish();
    const content = joinParts(
      {
        pathsChecksum: [checksumOfPaths(files.map((file) => file.path))],
        fileOffsets: offsetsOf(files.map((file) => file.text)),
        fileLines: [...this.fileLines, this.passageLines[passageCount]],
        filePassages: [...this.filePassages, passageCount],
        fileDetails: offsetsOf(files.map((file) => file.details)),
        fileLengths: this.fileLengths,
        fileTraits: files.map((file) => file.traits),
        fileStamps: files.flatMap((file) => file.stamp),
        passageOffsets: this.passageOffsets,
        passageLines: this.passageLines,
        passageLengths: this.passageLengths,
        ...blockColumns,
        buckets,
      },
      { text, postings, signatures, details: Buffer.concat(files.map((file) => file.details)) },
    );
    const name = `${randomBytes(16).toString('hex')}.shard`;
    return { name, files: files.length, ...writePagedFile(join(folder, name), content) };
  }
}

function offsetsOf(pieces: Buffer[]): number[] {
  let end = 0;
  return [0, ...pieces.map((piece) => (end += piece.length))];
}

function isColumn(name: PartName): name is ColumnName {
  return name in COLUMNS;
}

function joinParts(columns: Record<ColumnName, ArrayLike<number>>, blobs: Record<BlobName, Buffer>): Buffer {
  const parts = PARTS.map((name) =>
    isColumn(name) ? Buffer.from(new COLUMNS[name](columns[name]).buffer) : blobs[name],
  );
  const content = Buffer.alloc(parts.reduce((end, part) => aligned(end) + part.length, HEADER_BYTES));
  SHARD_MAGIC.copy(content);
  let end = HEADER_BYTES;
  parts.forEach((part, index) => {
    content.writeUInt32LE(part.length, SHARD_MAGIC.length + 4 * index);
    end = aligned(end) + part.copy(content, aligned(end));
  });
  return content;
}
