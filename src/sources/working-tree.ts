/** A project's folder on disk, as a source: it walks the folder, stamps its files and reads them. */
import {
  closeSync,
  constants,
  type Dirent,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readdir,
  readdirSync,
  readFileSync,
  realpathSync,
} from 'node:fs';
import { join, relative, resolve } from 'node:path';
import type { FileSystemAdapter } from 'fast-glob';
import { errorCode, Problem } from '../problem.ts';
import { type Stamp, stampOf } from '../store/shard-format.ts';
import type { Git } from './git/git.ts';
import { findCheckout } from './git/git-files.ts';

export interface DiskAddress {
  kind: 'disk';
  /** The root, with its links resolved. */
  folder: string;
  /** As the disk spells it. */
  path: string;
}

/** A file's bytes, or what was found in their place. */
export type FileRead =
  | { kind: 'bytes'; bytes: Buffer }
  | { kind: 'link' | 'not a regular file' | 'too large' }
  | { kind: 'failed'; code?: string };

export type FolderEntry = Pick<Dirent, 'name' | 'isFile' | 'isDirectory' | 'isSymbolicLink'>;

/** Steers a walk. Each `folder` is absolute. */
export interface FolderFilter {
  /** The entries to go on with. A folder that is left out is never entered. */
  admit(folder: string, entries: FolderEntry[]): Promise<FolderEntry[]>;
  /** The folder could not be read, or `admit` threw. */
  onFailure(folder: string, error: unknown): void;
}

/** Non-blocking, in case a FIFO has taken the file's place. Windows has neither flag. */
const OPEN_FLAGS = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

/** The root with its links resolved. Throws a `Problem` if it cannot be read. */
export function openRoot(root: string): string {
  let entries: string[];
  try {
    entries = readdirSync(root);
  } catch (error) {
    const code = errorCode(error);
    const cause = { ENOENT: 'does not exist', ENOTDIR: 'is not a folder' }[code ?? ''] ?? `cannot be read (${code})`;
    throw new Problem(`the root ${cause}. Check the path, and that its drive is connected.`);
  }
  // The mount point of an offline share is an empty folder.
  if (entries.length === 0) throw new Problem('the root is empty. Check the path, and that its drive is connected.');
  return realpathSync.native(root);
}

/** The paths of the files that the filter admits, as the disk spells them. */
export async function walk(root: string, filter: FolderFilter): Promise<string[]> {
  // A build's workers read files but never walk, so they need not load it.
  const { default: fastGlob } = await import('fast-glob');
  const readFolder = (folder: string, _: unknown, done: (error: null, entries: FolderEntry[]) => void): void => {
    readdir(folder, { withFileTypes: true }, async (error, entries) => {
      let admitted: FolderEntry[] = [];
      try {
        if (error) throw error;
        admitted = await filter.admit(
          resolve(folder),
          entries.map((entry) => withTrueType(folder, entry)),
        );
      } catch (failure) {
        filter.onFailure(folder, failure);
      }
      done(null, admitted);
    });
  };
  // Only `**`: a user's pattern such as `../x` would lead fast-glob out of the root. The filter applies their globs.
  return fastGlob('**', {
    cwd: root,
    dot: true,
    followSymbolicLinks: false,
    unique: false,
    fs: { readdir: readFolder as FileSystemAdapter['readdir'] },
  });
}

/** On Windows a listing calls every reparse point a link, OneDrive's files and folders among them. `lstat` does not. */
function withTrueType(folder: string, entry: Dirent): FolderEntry {
  try {
    return entry.isSymbolicLink() ? Object.assign(lstatSync(join(folder, entry.name)), { name: entry.name }) : entry;
  } catch {
    return entry;
  }
}

export function readStamp({ folder, path }: DiskAddress): Stamp {
  return stampOf(lstatSync(join(folder, path)));
}

/** Reads a file, unless it or a folder above it has become a link since the walk. */
export function readDiskFile(address: DiskAddress, maxBytes: number): FileRead {
  const path = join(address.folder, address.path);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, OPEN_FLAGS);
    const opened = fstatSync(descriptor);
    if (!opened.isFile()) return { kind: 'not a regular file' };
    const real = realpathSync.native(path);
    if ((real !== path && relative(real, path) !== '') || lstatSync(real).ino !== opened.ino) return { kind: 'link' };
    return opened.size > maxBytes ? { kind: 'too large' } : { kind: 'bytes', bytes: readFileSync(descriptor) };
  } catch (error) {
    const code = errorCode(error);
    return code === 'ELOOP' ? { kind: 'link' } : { kind: 'failed', code };
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/**
 * What a sparse checkout leaves off the disk, so that a comparison does not take it for removed: each such file, or the
 * highest folder above it that is missing too.
 */
export async function listNotCheckedOut(git: Git): Promise<string[]> {
  const checkout = findCheckout(git.folder);
  if (!checkout || !existsSync(join(checkout.gitFolder, 'info', 'sparse-checkout'))) return [];
  const listing = (await git.ask('ls-files', '-t', '-z')) ?? '';
  const missing: string[] = [];
  for (const entry of listing.split('\0').filter((entry) => entry.startsWith('S '))) {
    const path = entry.slice(2);
    // The list is sorted, so the files of one folder are together.
    const last = missing.at(-1);
    if (last?.endsWith('/') && path.startsWith(last)) continue;
    const steps = [...path.matchAll(/\/|$/g)].map(({ index }) => path.slice(0, index + 1));
    const highest = steps.find((step) => !existsSync(join(git.folder, step)));
    if (highest) missing.push(highest);
  }
  return missing;
}
