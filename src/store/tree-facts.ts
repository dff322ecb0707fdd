/** What follows from a tree's record: the kind of its source, the names of its past trees, and its unread files. */
import type { TreeRecord } from './manifest.ts';

/** Only a working tree's files can be compared with the disk, and only `build` and `setup` contact a URL. */
type SourceKind = 'working tree' | 'ref' | 'url';

/** One with `://`, or `user@host:path`. */
export function isGitUrl(root: string): boolean {
  return /^[^/\\]*:\/\/|^[^/\\]+@[^/\\:]+:/.test(root) && !/^[a-z]:[\\/]/i.test(root);
}

/** Versions and histories are read from git's objects, like a project that is served at a ref. */
export function sourceKindOf({ root, ref }: Pick<TreeRecord, 'root' | 'ref'>): SourceKind {
  return isGitUrl(root) ? 'url' : ref === undefined ? 'working tree' : 'ref';
}

/** What follows the `@` in the name of a project's history. */
export const HISTORY = 'history';
/** What follows the `@` in the paths of a project's installed packages. */
export const INSTALLED = 'deps';

/** The name of a project's version, or of its history. */
export function pastTreeName(project: string, label: string): string {
  return `${project}@${label}`;
}

/** Why a mounted tree skips a file that its call does not need, or had no time for. */
export const NOT_MOUNTED = 'not mounted';
/** Why it skips one whose content the repository lacks. A build stops at such a file. */
export const MISSING_OBJECT = 'missing object';

/** Reasons of format and size. A source gives one only after every rule that holds a file back has let it pass. */
const UNREAD_REASONS = [
  'too large',
  'binary',
  'encoding',
  'LFS pointer',
  'encrypted',
  'corrupt',
  'scanned',
  'old-format',
  'too-costly',
  MISSING_OBJECT,
];

/** Whether the rules admit a skipped file, and it could only not be read. A reply may name such a file, and no other. */
export function isUnread({ reason }: { reason: string }): boolean {
  return UNREAD_REASONS.includes(reason);
}
