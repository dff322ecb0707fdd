import type { ProjectRecord } from './manifest.ts';

/** Only a working tree's files can be compared with the disk, and only `build` and `setup` contact a URL. */
export type SourceKind = 'working tree' | 'ref' | 'url';

/** One with `://`, or `user@host:path`. */
export function isGitUrl(root: string): boolean {
  return /^[^/\\]*:\/\/|^[^/\\]+@[^/\\:]+:/.test(root) && !/^[a-z]:[\\/]/i.test(root);
}

/** Versions and histories are read from git's objects, like a project that is served at a ref. */
export function sourceKindOf({ root, ref }: Pick<ProjectRecord, 'root' | 'ref'>): SourceKind {
  return isGitUrl(root) ? 'url' : ref === undefined ? 'working tree' : 'ref';
}

/** What follows the `@` in the name of a project's history. */
export const HISTORY = 'history';

/** The name of a project's version, or of its history. */
export function hiddenName(project: string, label: string): string {
  return `${project}@${label}`;
}
