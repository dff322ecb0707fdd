/**
 * The terms in which installed packages are looked for, and the only ways in which their finders touch the disk. None
 * of these follows a link, so a path that starts in a place for packages stays in it.
 */
import { type Dirent, readdirSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { tryParseJson } from '../../json.ts';
import { findCheckout } from '../git/git-files.ts';
import { readDiskFile } from '../working-tree.ts';

/** A package as a manifest names it. Nothing in it is trusted. */
export interface NamedPackage {
  registry: string;
  name: string;
  alias?: string;
  /** Absent unless one release is in force. It is compared with the versions that are found, and is never in a path. */
  version?: string;
  /** It is pinned to a commit or a tag, so a registry's copy is not it. */
  isFromGit: boolean;
  /** The folder of the module that needs it, from the project's root. */
  folder: string;
}

/** Each `folder` is absolute, with its links resolved. */
export type PackageContents =
  /** `nested` are folders in it that belong to other packages. `link` is the path that led here. */
  | { kind: 'folder'; folder: string; nested?: string[]; link?: string }
  /** Some of the files of a folder that packages share. `list` is the file that names them. */
  | { kind: 'record'; folder: string; list: string }
  | { kind: 'jar'; folder: string; path: string };

export interface PackageCopy {
  kind: 'copy';
  version?: string;
  /** A cache is shared by all the user's projects, so what is in it says nothing of which version this one uses. */
  place: 'node_modules' | 'vendor' | 'virtual environment' | 'cache';
  contents: PackageContents;
}

/** What stands where a package would be. */
export type PackageCandidate = PackageCopy | { kind: 'linked' } | { kind: 'another package' };

const MAX_METADATA_BYTES = 16 * 1024 * 1024;

/** One request's view of the disk around a project. */
export class PackagePlaces {
  private readonly top: string;
  private readonly remembered = new Map<string, unknown>();

  /** `root` has its links resolved. */
  constructor(private readonly root: string) {
    const top = findCheckout(root)?.top;
    this.top = top !== undefined && pathWithin(top, root) !== undefined ? top : root;
  }

  /** A module's folder and those above it, up to the top of the checkout, where a workspace keeps its packages. */
  foldersFrom({ folder }: NamedPackage): string[] {
    const folders: string[] = [];
    for (let at = join(this.root, folder); pathWithin(this.top, at) !== undefined; at = dirname(at)) {
      folders.push(at);
      if (at === dirname(at)) break;
    }
    return folders;
  }

  /** Works something out once for all the packages of a request. */
  once<T>(key: string, find: () => T): T {
    if (!this.remembered.has(key)) this.remembered.set(key, find());
    return this.remembered.get(key) as T;
  }

  /** The names of the folders in a folder. */
  subfolders(folder: string): string[] {
    return this.once(`subfolders ${folder}`, () =>
      readEntries(folder)
        .filter((entry) => entry.isDirectory())
        .map(({ name }) => name),
    );
  }
}

/** Undefined if there is nothing there. */
export function followLinks(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

/** Whether something is there, with no link on the way to it. */
export function isUnlinked(path: string): boolean {
  const real = followLinks(path);
  return real !== undefined && relative(real, path) === '';
}

export function readEntries(folder: string): Dirent[] {
  try {
    return isUnlinked(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  } catch {
    return [];
  }
}

/** What a package manager has noted of its packages. Of this text, only a version's number reaches a reply. */
export function readMetadata(folder: string, path: string): string {
  const read = readDiskFile({ kind: 'disk', folder, path }, MAX_METADATA_BYTES);
  return read.kind === 'bytes' ? new TextDecoder().decode(read.bytes) : '';
}

/** Undefined if the file is missing or broken. */
export function readJsonMetadata(folder: string, path: string): unknown {
  return tryParseJson(readMetadata(folder, path));
}

export function asVersion(value: unknown): string | undefined {
  return typeof value === 'string' && /^(v?\d|dev-)[\w.+!-]{0,80}$/.test(value) ? value : undefined;
}

/** The way down from a folder to a path, with `/`. Undefined if the path is not in it. */
export function pathWithin(folder: string, path: string): string | undefined {
  const way = relative(folder, path);
  return isAbsolute(way) || `${way}${sep}`.startsWith(`..${sep}`) ? undefined : way.replaceAll(sep, '/');
}
