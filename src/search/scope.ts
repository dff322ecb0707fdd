/** Turns a call's paths, globs and filters into the files that they stand for. */
import type { Tree } from '../store/snapshot.ts';
import { isUnread } from '../store/tree-facts.ts';
import { Trait } from '../text/file-traits.ts';
import { type SearchContext, View } from './context.ts';
import {
  findPlace,
  isGlob,
  isHistory,
  isTop,
  namesListedIn,
  splitPastTreePath,
  splitProjectPath,
  splitRange,
  tidyPath,
  versionsInGlob,
} from './paths.ts';

export type ContentKind = 'docs' | 'code';

/** For each `kind` of a search, the traits that a file must have and those that it must not. */
export const KIND_TRAITS = {
  docs: { all: Trait.docs, none: 0 },
  code: { all: 0, none: Trait.docs },
  source: { all: 0, none: Trait.docs | Trait.test | Trait.generated | Trait.vendored },
};

export interface Filter {
  /** A project, folder, file or glob. After a `!`, one to leave out. */
  path?: string;
  /** Files to leave out, written in the same way as `path`. */
  exclude?: string;
  kind?: keyof typeof KIND_TRAITS;
}

/** The files that a search covers. */
export interface Scope {
  /** 1 for each file of the snapshot that is in it. */
  files: Uint8Array;
  /** The shards and the projects that have any of those files. */
  shards: number[];
  projects: Tree[];
  /** The exclusions that matched no file. */
  idleExclusions: string[];
}

/** Undefined if `path` matches no file. */
export async function resolveScope(
  context: SearchContext,
  { path = '', exclude, kind }: Filter,
): Promise<Scope | undefined> {
  const { snapshot, projects, pastTrees } = context.view;
  const exclusions = exclude === undefined ? [] : [exclude];
  let files = await markFiles(context, path);
  if (!files && /^!./.test(tidyPath(path))) {
    exclusions.push(tidyPath(path).slice(1));
    files = await markFiles(context, '');
  }
  if (!files) return undefined;
  const versions = withAny(files, pastTrees, rangeOf);
  // An exclusion such as `*.md` or `test` reaches into the versions that `path` names.
  const contexts = versions.length > 0 ? [context, { ...context, view: View.of(snapshot, versions) }] : [context];
  const idleExclusions: string[] = [];
  for (const exclusion of exclusions) {
    let isIdle = true;
    for (const each of contexts) {
      // Someone used to ripgrep may write `!` before an exclusion. It still means that the files are left out.
      const excluded = (await markFiles(each, exclusion)) ?? (await markFiles(each, exclusion.replace(/^!(?=.)/, '')));
      if (!excluded) continue;
      for (let file = excluded.indexOf(1); file >= 0; file = excluded.indexOf(1, file + 1)) files[file] = 0;
      isIdle = false;
    }
    if (isIdle) idleExclusions.push(exclusion);
  }
  const { shardStarts } = snapshot;
  const shards = withAny(files, [...snapshot.allShards.keys()], (shard) => [
    shardStarts[shard],
    shardStarts[shard + 1],
  ]);
  const { all = 0, none = 0 } = kind ? KIND_TRAITS[kind] : {};
  for (const shard of kind ? shards : []) {
    snapshot
      .shard(shard)
      .column('fileTraits')
      .forEach((traits, slot) => {
        if ((traits & all) !== all || traits & none) files[shardStarts[shard] + slot] = 0;
      });
  }
  const covered = new Set(withAny(files, [...projects, ...versions], rangeOf));
  return {
    files,
    shards,
    // A project whose root could not be read has no files, and an empty result must still say so.
    projects: [...projects, ...versions].filter((project) =>
      project.files.length > 0
        ? covered.has(project)
        : isTop(tidyPath(path)) || findPlace(context.view, path)?.project === project,
    ),
    idleExclusions,
  };
}

type FileRange = [start: number, end: number];

function rangeOf({ firstFile, files }: Tree): FileRange {
  return [firstFile, firstFile + files.length];
}

/**
 * Keeps the items whose ranges have a marked file. They must be in ascending order, since it skips from mark to mark to
 * stay quick on a large index.
 */
function withAny<Item>(marks: Uint8Array, items: readonly Item[], range: (item: Item) => FileRange): Item[] {
  // A Buffer's search is many times faster than a typed array's.
  const bytes = Buffer.from(marks.buffer, marks.byteOffset, marks.length);
  let next = bytes.indexOf(1);
  return items.filter((item) => {
    const [start, end] = range(item);
    if (next >= 0 && next < start) next = bytes.indexOf(1, start);
    return next >= 0 && next < end;
  });
}

/** 1 for each file that a path or a glob stands for. Undefined if there is none. */
export async function markFiles(context: SearchContext, given: string): Promise<Uint8Array | undefined> {
  const { view } = context;
  const files = new Uint8Array(view.snapshot.fileCount);
  const path = tidyPath(given);
  const mark = (tree: Tree): unknown => files.fill(1, ...rangeOf(tree));
  const place = isTop(path) ? undefined : findPlace(view, given);
  if (isTop(path)) view.projects.forEach(mark);
  else if (place) files.fill(1, place.start, place.end);
  else {
    await markGlob(context, path, files);
    for (const name of namesListedIn(path)) {
      const project = view.project(name) ?? wholeVersion(view, name);
      if (project) mark(project);
      // A glob reaches a version only by its first step, which braces around whole paths hide.
      else if (/^[^/]*@.*\//.test(name)) {
        for (const [file, isMarked] of (await markFiles(context, name))?.entries() ?? []) files[file] |= isMarked;
      }
    }
    if (!files.includes(1) && !context.pacer.timedOut) return undefined;
  }
  return files;
}

function wholeVersion(view: View, name: string): Tree | undefined {
  const [version, inside] = splitPastTreePath(view, name) ?? [];
  return inside === '' ? version : undefined;
}

async function markGlob({ view, pacer }: SearchContext, glob: string, files: Uint8Array): Promise<void> {
  const { globMatcher } = await import('./glob.ts');
  /** Marks the files that match. Returns true if any did, or if the time ran out. */
  const mark = async (projects: readonly Tree[], pattern: string, isNamed: boolean): Promise<boolean> => {
    const matches = globMatcher(pattern);
    for (const project of projects) {
      for (const [at, path] of project.files.entries()) {
        if (pacer.due && !(await pacer.proceed())) return true;
        if (matches(isNamed ? `${project.name}/${path}` : `/${path}`)) files[project.firstFile + at] = 1;
      }
    }
    return files.includes(1);
  };
  const markInside = ([tree, inside]: [Tree, string]): Promise<boolean> => mark([tree], `/${inside}`, false);
  const [likeliest, ...others] = glob.includes('/') ? splitProjectPath(view, glob) : [];
  // A project's name may itself look like a glob, so it is looked up before it is matched.
  if (likeliest && (await markInside(likeliest))) return;
  if (await mark([...view.projects, ...versionsInGlob(view, glob)], glob.replace(/^\.\//, ''), true)) return;
  for (const split of others) if (await markInside(split)) return;
}

/** The projects whose names a glob with no `/` fits, although it stands for file names. */
export async function projectsLike({ view }: SearchContext, given: string): Promise<Tree[]> {
  const glob = tidyPath(given);
  // A bare `*`, or an extension, was plainly meant for files.
  if (!/[*?]/.test(glob) || /\/|^\*+(\.|$)/.test(glob)) return [];
  const matches = (await import('./glob.ts')).globMatcher(glob);
  return view.projects.filter(({ name }) => matches(name));
}

export interface UnreadFile {
  /** As replies print it. */
  path: string;
  reason: string;
  detail?: string;
}

/**
 * Looks a tidy path up among the files that the rules admit, but that were skipped for their format or size. As for a
 * served file, it is tried as a file or folder, then as the end of a path, then as a glob.
 */
export async function findUnreadFiles({ view, pacer }: SearchContext, given: string): Promise<UnreadFile[]> {
  type Lookup = [projects: readonly Tree[], matches: (path: string, project: string) => boolean];
  const lookups: Lookup[] = [];
  for (const path of new Set([given, splitRange(given).path])) {
    for (const [project, inside] of splitProjectPath(view, path)) {
      lookups.push([[project], (file) => `${file}/`.startsWith(`${inside}/`)]);
    }
    lookups.push([view.projects, (file) => `/${file}`.endsWith(`/${path.replace(/^\.\//, '')}`)]);
  }
  if (isGlob(given)) {
    const { globMatcher } = await import('./glob.ts');
    for (const [project, inside] of given.includes('/') ? splitProjectPath(view, given) : []) {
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
