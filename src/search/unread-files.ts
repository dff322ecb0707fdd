/** Looks a client's path up among the files that the rules admit, and that were skipped for their format or size. */
import type { Tree } from '../store/snapshot.ts';
import { isUnread } from '../store/tree-facts.ts';
import type { SearchContext } from './context.ts';
import { globMatcher } from './glob.ts';
import { isGlob, isHistory, readingsOf, splitRange, versionsInGlob } from './paths.ts';

export interface UnreadFile {
  /** As replies print it. */
  path: string;
  reason: string;
  detail?: string;
}

/** A tidy path is read as for a served file: as a file or folder, then as the end of a path, then as a glob. */
export async function unreadFilesNamed({ view, pacer }: SearchContext, given: string): Promise<UnreadFile[]> {
  type Lookup = [projects: readonly Tree[], matches: (path: string, project: string) => boolean];
  const lookups: Lookup[] = [];
  for (const path of new Set([given, splitRange(given).path])) {
    for (const [project, inside] of readingsOf(view, path)) {
      lookups.push([[project], (file) => `${file}/`.startsWith(`${inside}/`)]);
    }
    lookups.push([view.projects, (file) => `/${file}`.endsWith(`/${path.replace(/^\.\//, '')}`)]);
  }
  if (isGlob(given)) {
    for (const [project, inside] of given.includes('/') ? readingsOf(view, given) : []) {
      const matchesInside = globMatcher(`/${inside}`);
      lookups.push([[project], (file) => matchesInside(`/${file}`)]);
    }
    const matches = globMatcher(given);
    lookups.push([[...view.projects, ...versionsInGlob(view, given)], (file, name) => matches(`${name}/${file}`)]);
  }
  for (const [projects, matches] of lookups) {
    const found: UnreadFile[] = [];
    for (const { name, skipped } of projects.filter((project) => project.namesUnread && !isHistory(project))) {
      for (const { path, reason, detail } of skipped.filter(isUnread)) {
        if (pacer.due && !(await pacer.proceed())) return [];
        if (matches(path, name)) found.push({ path: `${name}/${path}`, reason, detail });
      }
    }
    if (found.length > 0) return found.sort((a, b) => (a.path < b.path ? -1 : 1));
  }
  return [];
}
