/** Reads a shard's bytes by position: from a file, whose every page is checked against its checksum, or from memory. */
import { closeSync, openSync, readSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import zlib from 'node:zlib';
import CRC32 from 'crc-32';
import { errorCode, Problem } from '../problem.ts';

const PAGE_BYTES = 4096;
const MAX_OPEN_FILES = 192;

/** Node has had the faster one since 20.15. */
export const checksumOf: (bytes: Uint8Array) => number = zlib.crc32 ?? ((bytes) => CRC32.buf(bytes) >>> 0);

/** What the manifest keeps so that every byte of a paged file can be verified. */
export interface Seal {
  bytes: number;
  checksum: number;
}

/** Writes the content, then a table with the checksum of each of its pages. `flushFile` makes it durable. */
export function writePagedFile(path: string, content: Uint8Array): Seal {
  const checksums = new Uint32Array(Math.ceil(content.length / PAGE_BYTES)).map((_, page) =>
    checksumOf(content.subarray(page * PAGE_BYTES, (page + 1) * PAGE_BYTES)),
  );
  const table = new Uint8Array(checksums.buffer);
  writeFileSync(path, content, { flag: 'wx', mode: 0o600 });
  writeFileSync(path, table, { flag: 'a' });
  return { bytes: content.length, checksum: checksumOf(table) };
}

export async function flushFile(path: string): Promise<void> {
  // Windows flushes only a file that is open for writing.
  const file = await open(path, 'r+');
  await file.sync().finally(() => file.close());
}

export function isIntact(path: string, seal: Seal): boolean {
  const file = new PagedFile(path, seal);
  try {
    for (const _ of file.verify());
    return true;
  } catch (error) {
    if (error instanceof IndexDamage) return false;
    throw error;
  } finally {
    file.close();
  }
}

/** `PagedFile` says what each method does. */
export type ShardFile = Pick<PagedFile, 'read' | 'peek' | 'verify' | 'hold' | 'close'>;

/** Bytes that were never on a disk need no checking, and no closing. They must start on a multiple of 8. */
export function memoryFile({ buffer, byteOffset, length }: Uint8Array): ShardFile {
  const bytes = Buffer.from(buffer, byteOffset, length);
  const read = (start: number, end: number): Buffer => bytes.subarray(start, end);
  return { read, peek: read, *verify() {}, hold() {}, close() {} };
}

/** Oldest first. */
const openFiles = new Set<PagedFile>();
const scratch = Buffer.allocUnsafeSlow(256 * PAGE_BYTES);

/** Reads by position, verifying each page. Reads are synchronous: a cached page costs less than a thread-pool hop. */
export class PagedFile {
  private descriptor?: number;
  private checksums?: Uint32Array;

  constructor(
    private readonly path: string,
    private readonly seal: Seal,
  ) {}

  /** Bytes to keep. They are aligned as `start` is. */
  read(start: number, end: number): Buffer {
    return this.readPages(start, end, false);
  }

  /** Bytes to use at once: the next `peek` at any file overwrites them. */
  peek(start: number, end: number): Buffer {
    return this.readPages(start, end, true);
  }

  /** Reads and checks everything, a step at a time. */
  *verify(): Generator<void> {
    this.checksums = undefined;
    for (let start = 0; start < this.seal.bytes; start += scratch.length) {
      this.peek(start, Math.min(start + scratch.length, this.seal.bytes));
      yield;
    }
  }

  /** Opens the file ahead of need, so that it stays readable if a build removes it. */
  hold(): void {
    try {
      if (this.descriptor === undefined) this.open();
    } catch {
      // A read will say what is wrong, if there ever is one.
    }
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
    openFiles.delete(this);
  }

  private readPages(start: number, end: number, transient: boolean): Buffer {
    if (!(start >= 0 && start <= end && end <= this.seal.bytes)) throw this.damage('points outside itself');
    const checksums = this.checksums ?? this.loadChecksums();
    const firstPage = Math.floor(start / PAGE_BYTES);
    const from = firstPage * PAGE_BYTES;
    const length = Math.min(Math.ceil(end / PAGE_BYTES) * PAGE_BYTES, this.seal.bytes) - from;
    const pages = transient && length <= scratch.length ? scratch : Buffer.allocUnsafeSlow(length);
    this.fill(pages, length, from);
    for (let at = 0, page = firstPage; at < length; at += PAGE_BYTES, page++) {
      const bytes = new Uint8Array(pages.buffer, at, Math.min(PAGE_BYTES, length - at));
      if (checksumOf(bytes) !== checksums[page]) throw this.damage('fails its checksum');
    }
    return pages.subarray(start - from, end - from);
  }

  private loadChecksums(): Uint32Array {
    const checksums = new Uint32Array(Math.ceil(this.seal.bytes / PAGE_BYTES));
    const table = new Uint8Array(checksums.buffer);
    this.fill(table, table.length, this.seal.bytes);
    if (checksumOf(table) !== this.seal.checksum) throw this.damage('fails its checksum');
    this.checksums = checksums;
    return checksums;
  }

  private fill(target: Uint8Array, length: number, position: number): void {
    const descriptor = this.descriptor ?? this.open();
    for (let done = 0; done < length; ) {
      let count: number;
      try {
        count = readSync(descriptor, target, done, length - done, position + done);
      } catch (error) {
        throw this.damage(`cannot be read (${errorCode(error)})`);
      }
      if (count === 0) throw this.damage('is cut short');
      done += count;
    }
  }

  private open(): number {
    if (openFiles.size >= MAX_OPEN_FILES) openFiles.values().next().value?.close();
    try {
      this.descriptor = openSync(this.path, 'r');
    } catch (error) {
      const code = errorCode(error);
      // Windows answers EPERM for a deleted file that another process still has open.
      if (code === 'ENOENT' || code === 'EPERM') {
        throw this.damage('is missing (a copy of an index needs its .shards folder too)');
      }
      throw new Problem(`A shard of the index cannot be opened (${code}). Check who may read its .shards folder.`);
    }
    openFiles.add(this);
    return this.descriptor;
  }

  private damage(cause: string): IndexDamage {
    // A damaged file may be put right by copying a good one over it.
    this.close();
    return new IndexDamage(`the shard ${basename(this.path)} ${cause}`);
  }
}

/** The shards are not what the manifest says. The message names no root, since clients see it. */
export class IndexDamage extends Problem {
  constructor(
    readonly finding: string,
    nextStep = 'Run "project-index build" on it again to mend it.',
  ) {
    super(`The index is damaged: ${finding}. ${nextStep}`);
  }
}
