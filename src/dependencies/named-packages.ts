/** Tells which of a project's packages a path after `@deps/` names, and which indexed projects a package is. */
import { parentNameOf } from '../search/paths.ts';
import type { Tree } from '../store/snapshot.ts';
import { folderOf, pathStarts } from '../text/paths.ts';
import type { DependencyGraph, PackageUse } from './dependency-graph.ts';
import { packageKey } from './model.ts';

/** A package at one version, with what follows `@deps/` in its path. */
export interface LabelledUse {
  label: string;
  use: PackageUse;
}

/** What a path names. `asked` is a version that it gives and no manifest does. */
interface NamedUse extends LabelledUse {
  asked?: string;
  /** The rest of the path, which is empty or starts with `/`. */
  inside: string;
  /** The labels of the project's other versions of the package. */
  others: string[];
}

/** An indexed project that is a package, and the package's folder in it. */
export interface PackageHome {
  project: Tree;
  folder: string;
}

/** The name that the project's code uses. Only in Cargo does another name change nothing on the disk. */
const usedName = ({ registry, name, alias }: PackageUse): string => (registry === 'cargo' ? name : (alias ?? name));
const releaseOf = ({ pin }: PackageUse): string | undefined => (pin.kind === 'release' ? pin.version : undefined);

/**
 * Each package once for each version. The first has the plain name: that of a direct use, in the topmost module. A
 * folder that a manifest points at is no installed package.
 */
export function labelUses(uses: readonly PackageUse[]): LabelledUse[] {
  const rank = ({ isSample, isDirect, manifest }: PackageUse): number =>
    1000 * (2 * Number(isSample) + Number(!isDirect)) + manifest.split('/').length;
  const versionsByName = new Map<string, Set<string | undefined>>();
  return uses
    .map((use) => ({ use, rank: rank(use) - (releaseOf(use) ? 0.5 : 0) }))
    .filter(({ use }) => use.pin.kind !== 'local')
    .sort((a, b) => a.rank - b.rank)
    .flatMap(({ use }) => {
      const [name, version] = [usedName(use), releaseOf(use)];
      const versions = versionsByName.get(name);
      if (versions && (version === undefined || versions.has(version))) return [];
      versionsByName.set(name, (versions ?? new Set()).add(version));
      return { label: versions ? `${name}@${version}` : name, use };
    });
}

/** The longest name wins, since one Go module's path may start with another's. */
export function findNamedUse(all: readonly LabelledUse[], path: string): NamedUse | undefined {
  for (const start of pathStarts(path)) {
    const [, name, asked] = /^(.+?)(?:@([\w.+!-]+))?$/.exec(start) ?? [];
    const versions = name === undefined ? [] : findVersions(all, name);
    if (versions.length === 0) continue;
    const pinned = asked === undefined ? undefined : versions.find(({ use }) => releaseOf(use) === asked);
    const chosen = pinned ?? versions[0];
    const others = versions.filter((other) => other !== chosen).map(({ label }) => label);
    const label = asked === undefined ? chosen.label : `${usedName(chosen.use)}@${asked}`;
    return { use: chosen.use, label, asked: pinned ? undefined : asked, inside: path.slice(start.length), others };
  }
  return undefined;
}

/** Failing its very name, any spelling that its registry takes will do, or a Maven artifact's name if only one has it. */
function findVersions(all: readonly LabelledUse[], name: string): LabelledUse[] {
  const exact = all.filter(({ use }) => usedName(use) === name);
  if (exact.length > 0) return exact;
  const isLike = ({ use }: LabelledUse): boolean =>
    use.registry === 'maven'
      ? use.name.endsWith(`:${name}`)
      : use.registry !== 'go' && packageKey(use.registry, use.name) === packageKey(use.registry, name);
  const like = all.filter(isLike);
  return new Set(like.map(({ use }) => packageKey(use.registry, usedName(use)))).size === 1 ? like : [];
}

/**
 * Gives the projects whose rules a package has. The graph must be of the whole index, whoever is asking. It errs towards
 * more: private packages count, case is ignored, and a project that declares nothing in a registry, as when its
 * manifest is not served, is taken for the package that bears its name.
 */
export function homeFinder(graph: DependencyGraph, trees: readonly Tree[]): (use: PackageUse) => PackageHome[] {
  const homes = new Map<string, PackageHome[]>();
  const projects = new Map(trees.filter(({ kind }) => kind === 'project').map((tree) => [tree.name, tree]));
  for (const tree of trees.filter(({ kind }) => kind !== 'history')) {
    const project = projects.get(parentNameOf(tree)) ?? tree;
    for (const { registry, name, manifest } of graph.listPackages(tree)) {
      const key = packageKey(registry, name.toLowerCase());
      const [known, folder] = [homes.get(key) ?? [], folderOf(manifest)];
      if (!known.some((home) => home.project === project && home.folder === folder))
        homes.set(key, [...known, { project, folder }]);
    }
  }
  const byName = new Map([...projects].map(([name, project]) => [name.toLowerCase(), project]));
  return ({ registry, name }) => {
    const key = packageKey(registry, name.toLowerCase());
    const namesake = byName.get(key.replace(/^.*[ /:]/, ''));
    const isUndeclared = namesake && !graph.listPackages(namesake).some((each) => each.registry === registry);
    return [...(homes.get(key) ?? []), ...(isUndeclared ? [{ project: namesake, folder: '' }] : [])];
  };
}
