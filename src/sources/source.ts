/**
 * A source is a working tree, a commit's tree or a package. It gives names, a stamp for each, and bytes, and the gate
 * decides what is served. Names are listed on the main thread and bytes are read in the workers, so an address is plain
 * data.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Stamp } from '../store/shard-format.ts';
import { BlobReader } from './git/blob-reader.ts';
import { Git, type GitSettings } from './git/git.ts';
import { type JarAddress, JarReader } from './installed/source-jar.ts';
import { type DiskAddress, type FileRead, readDiskFile } from './working-tree.ts';

interface BlobAddress {
  kind: 'blob';
  /** A folder of the repository. */
  folder: string;
  settings?: GitSettings;
  id: string;
}

export interface SourceFile {
  /** The name by which it is served: from the project's root, in NFC, with `/`. */
  path: string;
  /** Differs whenever the bytes may. */
  stamp: Stamp;
  address: DiskAddress | BlobAddress | JarAddress;
  /** The label that the rules or the source give it. Without one, its encoding is recognised. */
  encoding?: string;
  /** It is a package's, so it is source even if it is a build's output. */
  isPublished?: boolean;
}

/** Reads the bytes of any source's files, one at a time. Only the gate uses it. It must be closed. */
export class SourceReader {
  private repository?: { folder: string; blobs: BlobReader };
  private readonly jars = new JarReader();

  async read(address: SourceFile['address'], maxBytes: number): Promise<FileRead> {
    if (address.kind === 'disk') return readDiskFile(address, maxBytes);
    if (address.kind === 'jar') return this.jars.read(address, maxBytes);
    if (this.repository?.folder !== address.folder) {
      this.close();
      this.repository = { folder: address.folder, blobs: new BlobReader(new Git(address.folder, address.settings)) };
    }
    const bytes = await this.repository.blobs.read(address.id);
    return bytes.length > maxBytes ? { kind: 'too large' } : { kind: 'bytes', bytes };
  }

  close(): void {
    this.repository?.blobs.close();
  }
}

const FINE_TICK_MS = 20;
/** FAT, and some shares, keep times in whole or even seconds. */
const COARSE_TICK_MS = 2000;

/** Whether a file changed so lately that another change could leave its times as they are. */
export function isWithinClockTick({ mtimeMs, ctimeMs }: { mtimeMs: number; ctimeMs: number }): boolean {
  return Date.now() - ctimeMs <= FINE_TICK_MS + (mtimeMs % 1000 === 0 ? COARSE_TICK_MS : 0);
}

/**
 * Waits until any later change to these files is sure to change their stamps. An edit in the same tick of the file
 * system's clock as the last one leaves the stamp as it was, so a file is read only after that tick has passed.
 */
export async function waitUntilReadable(files: readonly { address: { kind: string }; stamp: Stamp }[]): Promise<void> {
  const stamps = files.filter(({ address }) => address.kind === 'disk').map(({ stamp }) => stamp);
  const now = Date.now();
  const isCoarseAndRecent = ([, modified, changed]: Stamp): boolean =>
    modified % 1000 === 0 &&
    Math.abs(now - (changed % 1000 === 0 ? Math.max(modified, changed) : modified)) < COARSE_TICK_MS;
  if (stamps.length > 0) await sleep(stamps.some(isCoarseAndRecent) ? COARSE_TICK_MS : FINE_TICK_MS);
}

export function byPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : a.path > b.path ? 1 : 0;
}
