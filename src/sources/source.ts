/**
 * A source gives the indexer names, a stamp for each, and bytes. The names are listed on the main thread, and the
 * bytes are read in the workers, so a file's address is plain data that only its own kind of source looks into.
 */
import type { Skipped, TreeRecord } from '../store/manifest.ts';
import type { FileDetails, Stamp } from '../store/shard-format.ts';
import type { GitSettings } from './git/git.ts';

export interface DiskAddress {
  kind: 'disk';
  /** The root, with its links resolved. */
  folder: string;
  /** As the disk spells it. */
  path: string;
}

export interface BlobAddress {
  kind: 'blob';
  /** A folder of the repository. */
  folder: string;
  settings?: GitSettings;
  id: string;
}

/** A commit is small, and is read with the list of them, so its address holds all of it. */
export interface CommitAddress extends NonNullable<FileDetails['commit']> {
  kind: 'commit';
  author: string;
  message: string;
}

export type Address = DiskAddress | BlobAddress | CommitAddress;

export interface SourceFile {
  /** The whitelist's key: NFC, with `/`. */
  path: string;
  /** Differs whenever the bytes may. */
  stamp: Stamp;
  address: Address;
  /** The label that the rules or the source give it. Without one, its encoding is recognised. */
  encoding?: string;
}

/** What a source says of itself, for the manifest. */
export type SourceFacts = Pick<
  TreeRecord,
  | 'realRoot'
  | 'admitted'
  | 'commit'
  | 'attributes'
  | 'gitSettings'
  | 'ref'
  | 'branch'
  | 'behind'
  | 'fetchedAt'
  | 'withheld'
  | 'stale'
>;

export interface Listing {
  /** Sorted by path. They have passed every rule that does not need their content. */
  files: SourceFile[];
  skipped: Skipped[];
  facts: SourceFacts;
  warnings: string[];
}

export interface Source {
  /** Throws a `Problem` if the source as a whole cannot be read. */
  list(signal?: AbortSignal): Promise<Listing>;
}

export function byPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : a.path > b.path ? 1 : 0;
}
