/**
 * Finds the file, folder or project that a client's path names. The path is only ever a key to look up in the index,
 * and never reaches the file system.
 */

import { posix, win32 } from 'node:path';
import { groupBy } from '../collections.ts';
import type { Tree } from '../store/snapshot.ts';
import type { View } from './context.ts';
import { commitNamed, isHistory, splitPastTreePath, type VisibleTrees } from './versions/version-paths.ts';

export * from './versions/version-paths.ts';

/** A file, a folder or a whole project: the files numbered from `start` up to `end`. */
export interface Place {
  kind: 'file' | 'folder' | 'project';
  project: Tree;
  /** Within the project; a folder's has no `/` at its end. */
  path: string;
  start: number;
  end: number;
  /** The range that was pasted with the path. */
  lines?: { first: number; last?: number };
}

const PASTED_RANGE = /^(.*?)(?::|#L)(\d{1,9})(?:-L?(\d{1,9})|:\d+)?(?: of \d+)?(?: {2}.*)?$/;
const WINDOWS_ROOT = /^([a-z]:[\\/]|[\\/]{2})/i;

/** The path with `/` as its separator, in NFC, and without the quotes or spaces around it. */
export function tidyPath(path: string): string {
  return path
    .normalize('NFC')
    .trim()
    .replace(/^(["'`])(.*)\1$/, '$2')
    .replaceAll('\\', '/');
}

/** Takes the lines off a path that was pasted from a hit or a link, such as `a.ts:3-9` or `a.ts#L3`. */
export function splitRange(path: string): { path: string; lines?: Place['lines'] } {
  const [, bare, first, last] = PASTED_RANGE.exec(path) ?? [];
  if (bare === undefined) return { path };
  return { path: bare, lines: { first: Number(first), last: last === undefined ? undefined : Number(last) } };
}

export function isGlob(path: string): boolean {
  return /[*?[{]/.test(path);
}

/** Whether a tidy path means all the projects. */
export function isTop(path: string): boolean {
  return /^\.?\/?$/.test(path);
}

export function findPlace(view: View, given: string): Place | undefined {
  const whole = findWithoutRange(view, given.normalize('NFC')) ?? findWithoutRange(view, tidyPath(given));
  if (whole) return whole;
  const { path, lines } = splitRange(tidyPath(given));
  const place = lines && findWithoutRange(view, path);
  return place && { ...place, lines };
}

/** The files whose paths end with the given steps. */
export function findEndings(view: View, given: string): Place[] {
  const { path, lines } = splitRange(tidyPath(given));
  const ending = `/${path.replace(/^\.\//, '')}`;
  return view.projects.flatMap((project) =>
    project.files
      .filter((file) => file.endsWith(ending) || file === ending.slice(1))
      .flatMap((file) => lookUp(project, file) ?? [])
      .map((place) => ({ ...place, lines })),
  );
}

function findWithoutRange(view: View, path: string): Place | undefined {
  const isFolder = path.endsWith('/');
  for (const [project, inside] of splitProjectPath(view, path)) {
    const place =
      lookUp(project, (isHistory(project) && commitNamed(project, inside)) || inside) ??
      lookUpIgnoringCase(project, inside);
    if (place) return place.kind === 'project' && isFolder ? { ...place, kind: 'folder' } : place;
  }
  return undefined;
}

/** Splits a path into a tree and the path inside it, in every way that is possible. The likeliest comes first. */
export function splitProjectPath(view: VisibleTrees, path: string): [tree: Tree, inside: string][] {
  const steps = path.split('/').filter((step) => step !== '' && step !== '.');
  if (steps.includes('..')) return [];
  if (path.startsWith('/') || WINDOWS_ROOT.test(path)) {
    return view.projects
      .flatMap((project): [Tree, string][] => {
        const inside = pathInside(project.root, path) ?? pathInside(project.realRoot, path);
        return inside === undefined ? [] : [[project, inside]];
      })
      .sort(([, a], [, b]) => a.length - b.length);
  }
  const named = view.projects.filter(({ name }) => name === steps[0]);
  const splits = named.map((project): [Tree, string] => [project, steps.slice(1).join('/')]);
  const version = splitPastTreePath(view, steps.join('/'));
  if (version) splits.push(version);
  return view.projects.length === 1 ? [...splits, [view.projects[0], steps.join('/')]] : splits;
}

/** Compares whole segments, by the rules of the platform that the root is from, wherever the index is served. */
export function pathInside(root: string, absolute: string): string | undefined {
  const isWindows = WINDOWS_ROOT.test(root);
  const stepsOf = (path: string): string[] =>
    (isWindows
      ? win32.normalize(path).replace(/^\\\\\?\\(UNC(?=\\))?/, (_, unc) => (unc ? '\\' : ''))
      : posix.normalize(path)
    )
      .normalize('NFC')
      .replace(/[\\/]$/, '')
      .split(isWindows ? '\\' : '/');
  const steps = stepsOf(absolute);
  const rootSteps = stepsOf(root);
  const isInside = rootSteps.every((step, at) =>
    isWindows ? step.toLowerCase() === steps.at(at)?.toLowerCase() : step === steps[at],
  );
  return isInside ? steps.slice(rootSteps.length).join('/') : undefined;
}

export function wholeProject(project: Tree): Place {
  return {
    kind: 'project',
    project,
    path: '',
    start: project.firstFile,
    end: project.firstFile + project.files.length,
  };
}

export function lookUp(project: Tree, path: string): Place | undefined {
  const { files, firstFile } = project;
  const place = (kind: Place['kind'], start: number, end: number): Place => ({
    kind,
    project,
    path,
    start: firstFile + start,
    end: firstFile + end,
  });
  if (path === '') return wholeProject(project);
  const at = firstNotBefore(files, path);
  if (files[at] === path) return place('file', at, at + 1);
  // `0` is the character after `/`.
  const [start, end] = [firstNotBefore(files, `${path}/`), firstNotBefore(files, `${path}0`)];
  return start < end ? place('folder', start, end) : undefined;
}

function lookUpIgnoringCase(project: Tree, path: string): Place | undefined {
  if (!WINDOWS_ROOT.test(project.root)) return undefined;
  const wanted = `${path.toLowerCase()}/`;
  const found = project.files.find((file) => `${file.toLowerCase()}/`.startsWith(wanted));
  return found === undefined ? undefined : lookUp(project, found.slice(0, path.length));
}

function firstNotBefore(sorted: readonly string[], value: string): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The names in a path such as `{billing,shop}`. */
export function namesListedIn(path: string): string[] {
  return (
    /^\{([^{}]*)\}$/
      .exec(tidyPath(path))?.[1]
      .split(',')
      .map((name) => name.trim()) ?? []
  );
}

/** A folder's own entries, each with the files that it stands for. A subfolder's path ends with `/`. */
export function folderEntries({ project, path, start, end }: Place): Map<string, string[]> {
  const prefixLength = path === '' ? 0 : path.length + 1;
  const files = project.files.slice(start - project.firstFile, end - project.firstFile);
  return groupBy(files, (file) => file.slice(0, file.indexOf('/', prefixLength) + 1 || undefined));
}
