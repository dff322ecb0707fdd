/** Goes between the paths in calls and replies, and the trees and files that they name. */
import { namesListedIn, parentNameOf } from '../search/paths.ts';
import type { FileInfo, Place, Searcher } from '../search/searcher.ts';
import type { Tree } from '../store/snapshot.ts';
import { HISTORY, INSTALLED } from '../store/tree-facts.ts';

/** What follows the `@` in a search of the lines that commits added or removed. */
export const CHANGES = 'changes';
/** After an `@`, these mean neither a ref nor a project. */
export const RESERVED_LABELS = [HISTORY, CHANGES, INSTALLED];

/** With the tree's name in front, as replies show it. */
export function fullPath({ project, path }: Pick<Place, 'project' | 'path'>): string {
  return path === '' ? project.name : `${project.name}/${path}`;
}

/** What follows the `@` in a past tree's name. Empty for a project. */
export function labelOf(tree: Tree): string {
  return tree.name.slice(parentNameOf(tree).length + 1);
}

/** The project that a tree is, or is a version or the history of. */
export function projectOf({ projects }: Searcher, tree: Tree): Tree | undefined {
  return projects.find(({ name }) => name === parentNameOf(tree));
}

export function fileAt(searcher: Searcher, path: string): FileInfo | undefined {
  const place = searcher.locate(path);
  return place?.kind === 'file' ? searcher.list(place)[0] : undefined;
}

/** `{a@v1,a@v2}/lib` and `a@{v1,v2}/lib` each have two starts, and `/lib` as the rest. Undefined without such braces. */
export function expandBraces(path: string): { starts: string[]; rest: string } | undefined {
  const [, before, braces, rest] = /^([^{/]*)(\{[^{}]*\})(.*)$/.exec(path) ?? [];
  return braces === undefined ? undefined : { starts: namesListedIn(braces).map((name) => before + name), rest };
}
