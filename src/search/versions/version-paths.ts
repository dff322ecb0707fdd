/**
 * Parses the paths of versions, histories and comparisons: `plug@v1.14.0/lib`, `plug@history`,
 * `plug@v1.14.0..v1.15.0/lib`.
 */
import { isPastTree } from '../../store/manifest.ts';
import type { PastTree, Tree } from '../../store/snapshot.ts';
import { INSTALLED, pastTreeName } from '../../store/tree-facts.ts';
import { isWithin } from '../../text/paths.ts';

export { isPastTree };

export interface VisibleTrees {
  readonly projects: readonly Tree[];
  readonly pastTrees: readonly PastTree[];
}

export interface ComparisonPath {
  from: Tree;
  to: Tree;
  /** A file or a folder, or empty. */
  inside: string;
}

export function isHistory(project: Tree): boolean {
  return project.kind === 'history';
}

export function parentNameOf(project: Tree): string {
  return isPastTree(project) ? project.parent : project.name;
}

/** A project's versions and its history. */
export function pastTreesOf({ pastTrees }: VisibleTrees, project: Tree): PastTree[] {
  return pastTrees.filter(({ parent }) => parent === project.name);
}

/** The project whose name, with an `@`, opens a path. A project's own name may have an `@` too. */
export function projectBeforeAt({ projects }: VisibleTrees, path: string): Tree | undefined {
  if (!path.includes('@') || projects.some(({ name }) => name === path.split('/', 1)[0])) return undefined;
  return projects.findLast(({ name }) => path.startsWith(`${name}@`));
}

/** The version or history that opens a path, and the rest of the path. A ref may have a `/`, so the longest wins. */
export function splitPastTreePath(view: VisibleTrees, path: string): [tree: Tree, inside: string] | undefined {
  if (!path.includes('@')) return undefined;
  const names = [
    ...view.pastTrees.map((tree) => ({ tree, parent: tree.parent, label: tree.name.slice(tree.parent.length + 1) })),
    // A project that is served at a ref is that version.
    ...view.projects.flatMap((tree) => (tree.ref ? { tree, parent: tree.name, label: tree.ref } : [])),
  ];
  const withoutV = names.map((each) => ({ ...each, label: each.label.replace(/(^|[/@])v(?=\d)/, '$1') }));
  const [longest] = [...names, ...withoutV]
    .map(({ tree, parent, label }) => ({ tree, name: pastTreeName(parent, label) }))
    .filter(({ name }) => isWithin(path, [name]))
    .sort((a, b) => b.name.length - a.name.length);
  return longest && [longest.tree, path.slice(longest.name.length + 1)];
}

/** `rest` is what follows `project@deps/`. */
export interface InstalledPath {
  project: Tree;
  rest: string;
}

/** Undefined unless a tidy path is among a project's installed packages. A version of that name wins. */
export function splitInstalledPath(view: VisibleTrees, path: string): InstalledPath | undefined {
  const project = projectBeforeAt(view, path);
  const start = project && pastTreeName(project.name, INSTALLED);
  if (!start || !path.startsWith(start) || !/^($|\/|:\d)/.test(path.slice(start.length))) return undefined;
  return splitPastTreePath(view, path) ? undefined : { project, rest: path.slice(start.length).replace(/^\/+/, '') };
}

/** Undefined unless both sides are known. An empty side is the project itself. */
export function comparisonIn(view: VisibleTrees, path: string): ComparisonPath | undefined {
  const dots = path.indexOf('..');
  if (dots < 0) return undefined;
  const [left, right] = [path.slice(0, dots), path.slice(dots + 2)];
  const itself = view.projects.find(({ name }) => left === `${name}@`);
  const [from, rest] = itself ? [itself, ''] : (splitPastTreePath(view, left) ?? []);
  const project = from && view.projects.find(({ name }) => name === parentNameOf(from));
  if (!from || !project || rest !== '') return undefined;
  const [to, inside = ''] = /^(\/|$)/.test(right)
    ? [project, right]
    : (splitPastTreePath(view, pastTreeName(project.name, right)) ?? splitPastTreePath(view, right) ?? []);
  if (!to || isHistory(from) || isHistory(to) || parentNameOf(to) !== project.name) return undefined;
  return { from, to, inside: inside.replace(/^\/+|\/+$/g, '') };
}

/** The versions that a glob may match: those of the projects that it names with an `@`. */
export function versionsInGlob({ pastTrees }: VisibleTrees, glob: string): PastTree[] {
  const isNamed = (parent: string): boolean =>
    ['\0', '{', ','].some((before) => `\0${glob}`.includes(`${before}${parent}@`));
  return glob.includes('@') ? pastTrees.filter(({ parent, kind }) => kind === 'version' && isNamed(parent)) : [];
}

/**
 * The stored name of the commit that an id means. The id may be shorter or longer than that name, but must fit only
 * one.
 */
export function commitNamed({ files }: Tree, id: string): string | undefined {
  const wanted = id.toLowerCase();
  if (!/^[0-9a-f]{4,64}$/.test(wanted)) return undefined;
  const found = files.filter((name) => name.startsWith(wanted) || wanted.startsWith(name));
  return found.length === 1 ? found[0] : undefined;
}
