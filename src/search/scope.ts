import type { Project } from '../store/snapshot.ts';
import { Trait } from '../text/file-traits.ts';
import type { SearchContext } from './context.ts';
import { findPlace, isTop, readingsOf, tidyPath } from './paths.ts';

export type Kind = 'docs' | 'code';

export interface Filter {
  /** A project, folder, file or glob. */
  path?: string;
  kind?: Kind;
}

/** The files that a search covers. */
export interface Scope {
  /** 1 for each file of the snapshot that is in it. */
  files: Uint8Array;
  /** The shards and projects that have any. */
  shards: number[];
  projects: Project[];
}

export async function scopeOf(context: SearchContext, { path, kind }: Filter): Promise<Scope | undefined> {
  const { snapshot, projects } = context.view;
  const files = new Uint8Array(snapshot.fileCount);
  if (path === undefined || isTop(tidyPath(path))) {
    for (const project of projects) files.fill(1, project.firstFile, project.firstFile + project.files.length);
  } else {
    const place = findPlace(context.view, path);
    if (place) files.fill(1, place.start, place.end);
    else if (!(await markGlob(context, tidyPath(path), files))) return undefined;
  }
  const hasAny = (start: number, end: number): boolean => files.subarray(start, end).includes(1);
  const { shardStarts } = snapshot;
  const shards = snapshot.allShards
    .map((_, shard) => shard)
    .filter((shard) => hasAny(shardStarts[shard], shardStarts[shard + 1]));
  for (const shard of kind ? shards : []) {
    snapshot
      .shard(shard)
      .column('fileTraits')
      .forEach((traits, slot) => {
        if (Boolean(traits & Trait.docs) !== (kind === 'docs')) files[shardStarts[shard] + slot] = 0;
      });
  }
  return {
    files,
    shards,
    projects: projects.filter(({ firstFile, files }) => hasAny(firstFile, firstFile + files.length)),
  };
}

/** Returns whether it matches any file. */
async function markGlob({ view, pacer }: SearchContext, glob: string, files: Uint8Array): Promise<boolean> {
  const { globMatcher } = await import('./glob.ts');
  const mark = async (projects: readonly Project[], pattern: string, isNamed: boolean): Promise<boolean> => {
    const matches = globMatcher(pattern);
    for (const project of projects) {
      for (const [at, path] of project.files.entries()) {
        if (pacer.due && !(await pacer.proceed())) return true;
        if (matches(isNamed ? `${project.name}/${path}` : `/${path}`)) files[project.firstFile + at] = 1;
      }
    }
    return files.includes(1);
  };
  const [reading, ...others] = glob.includes('/') ? readingsOf(view, glob) : [];
  // A project's name may itself look like a glob, so it is looked up before it is matched.
  if (reading && (await mark([reading[0]], `/${reading[1]}`, false))) return true;
  if (await mark(view.projects, glob.replace(/^\.\//, ''), true)) return true;
  for (const [project, inside] of others) if (await mark([project], `/${inside}`, false)) return true;
  return false;
}
