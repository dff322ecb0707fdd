/** Reads one shard, on disk or in memory. Its files and passages are numbered from 0. */

import { join } from 'node:path';
import { FIELD_STEP } from '../analysis/term-key.ts';
import { floorIndex } from '../collections.ts';
import { FORMAT_VERSION } from './location.ts';
import { memoryFile, PagedFile, type ShardFile } from './paged-file.ts';
import { BucketCursor, bucketOf } from './postings.ts';
import {
  type BytesName,
  COLUMNS,
  type Column,
  type ColumnName,
  type FileDetails,
  locateParts,
  type PartName,
  type PartPlaces,
  type ShardContent,
  type ShardEntry,
  type Stamp,
  unpackDetails,
} from './shard-format.ts';
import { rowBytes } from './signatures.ts';

/** Nothing is opened or read until it is asked for. */
export class Shard {
  private places?: PartPlaces;
  private blobIds?: string[];
  private readonly columns = new Map<ColumnName, Column<ColumnName>>();

  private constructor(
    readonly file: ShardFile,
    readonly entry: ShardEntry,
  ) {}

  static onDisk(folder: string, entry: ShardEntry): Shard {
    return new Shard(new PagedFile(join(folder, entry.name), entry), entry);
  }

  /** No manifest lists it, so it has no name or checksum. */
  static inMemory({ files, bytes }: ShardContent): Shard {
    return new Shard(memoryFile(bytes), { name: '', version: FORMAT_VERSION, files, bytes: bytes.length, checksum: 0 });
  }

  column<Name extends ColumnName>(name: Name): Column<Name> {
    let column = this.columns.get(name);
    if (!column) {
      const { buffer, byteOffset, length } = this.file.read(...this.placeOf(name));
      const type = COLUMNS[name];
      column = new type(buffer as ArrayBuffer, byteOffset, Math.floor(length / type.BYTES_PER_ELEMENT));
      this.columns.set(name, column);
    }
    return column;
  }

  /** Valid until the next `peek`. */
  peek(part: BytesName, start: number, end: number): Buffer {
    const [base] = this.placeOf(part);
    return this.file.peek(base + start, base + end);
  }

  read(part: BytesName): Buffer {
    return this.file.read(...this.placeOf(part));
  }

  readParts(): Record<string, Buffer> {
    return Object.fromEntries([...this.locate()].map(([tag, place]) => [tag, this.file.read(...place)]));
  }

  text(file: number): string {
    const offsets = this.column('fileOffsets');
    return this.peek('text', offsets[file], offsets[file + 1]).toString();
  }

  /** The lines `first` to `last` of a file, counted from 1. Only the passages that hold them are read. */
  lines(file: number, first: number, last: number): string[] {
    const [lines, offsets] = [this.column('passageLines'), this.column('passageOffsets')];
    const base = this.column('fileLines')[file] - 1;
    const [from, to] = [floorIndex(lines, base + first), floorIndex(lines, base + last)];
    const skipped = base + first - lines[from];
    return this.peek('text', offsets[from], offsets[to + 1])
      .toString()
      .split('\n')
      .slice(skipped, skipped + last - first + 1);
  }

  /** The text that a passage is ranked by, or its first `most` bytes. */
  passageText(passage: number, most = Number.POSITIVE_INFINITY): string {
    const [part, start, end] = this.placeOfPassage(passage);
    return this.peek(part, start, Math.min(end, start + most)).toString();
  }

  passageBytes(passage: number): number {
    const [, start, end] = this.placeOfPassage(passage);
    return end - start;
  }

  /** The first and last lines of `passageText` in its file or, if that has a reading, in the reading. */
  passageRange(file: number, passage: number): { first: number; last: number } {
    const lines = this.column(this.hasReading(passage) ? 'readingLines' : 'passageLines');
    const before = lines[this.column('filePassages')[file]];
    return { first: lines[passage] - before + 1, last: lines[passage + 1] - before };
  }

  hasReading(passage: number): boolean {
    const offsets = this.column('readingOffsets');
    return offsets[passage] < offsets[passage + 1];
  }

  /** What a file is ranked by, if that is not its text. Otherwise it is empty. */
  reading(file: number): string {
    const [offsets, passages] = [this.column('readingOffsets'), this.column('filePassages')];
    return offsets.length > 0
      ? this.peek('readings', offsets[passages[file]], offsets[passages[file + 1]]).toString()
      : '';
  }

  textBytes(file: number): number {
    const offsets = this.column('fileOffsets');
    return offsets[file + 1] - offsets[file];
  }

  lineCount(file: number): number {
    const lines = this.column('fileLines');
    return lines[file + 1] - lines[file];
  }

  traits(file: number): number {
    return this.column('fileTraits')[file];
  }

  stamp(file: number): Stamp {
    const stamps = this.column('fileStamps');
    const stamp: Stamp = [stamps[3 * file], stamps[3 * file + 1], stamps[3 * file + 2]];
    this.blobIds ??= this.read('blobIds').toString().split('\n');
    if (this.blobIds[file]) stamp.push(this.blobIds[file]);
    return stamp;
  }

  details(file: number): FileDetails {
    const offsets = this.column('fileDetails');
    return unpackDetails(this.peek('details', offsets[file], offsets[file + 1]));
  }

  /** Calls back at the term's entry for each field. They share a bucket, so one read finds them all. */
  findTerm(key: number, onField: (field: number, entry: BucketCursor) => void): void {
    const buckets = this.column('buckets');
    const bucket = bucketOf(key, buckets.length - 1);
    if (buckets[bucket] === buckets[bucket + 1]) return;
    const cursor = new BucketCursor(this.peek('postings', buckets[bucket], buckets[bucket + 1]), bucket);
    while (cursor.next()) {
      const field = (cursor.key - key) / FIELD_STEP;
      if (Number.isInteger(field)) onField(field, cursor);
    }
  }

  /** One bit for each block. Valid until the next `peek`. */
  signatureRow(row: number): Buffer {
    const width = rowBytes(this.column('blockOffsets').length - 1);
    return this.peek('signatures', row * width, (row + 1) * width);
  }

  private placeOfPassage(passage: number): [part: BytesName, start: number, end: number] {
    const isReading = this.hasReading(passage);
    const offsets = this.column(isReading ? 'readingOffsets' : 'passageOffsets');
    return [isReading ? 'readings' : 'text', offsets[passage], offsets[passage + 1]];
  }

  /** A part that the shard lacks is empty. */
  private placeOf(name: PartName): [start: number, end: number] {
    return this.locate().get(name) ?? [0, 0];
  }

  private locate(): PartPlaces {
    this.places ??= locateParts(this.file, this.entry.version);
    return this.places;
  }
}
