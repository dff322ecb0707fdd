/** Works out which version of one project another pins, and which ref that is. */
import { pastTreesOf } from '../search/paths.ts';
import type { Searcher } from '../search/searcher.ts';
import type { Tree } from '../store/snapshot.ts';
import { folderOf, isWithin } from '../text/paths.ts';
import type { DependencyGraph, ProjectUse } from './dependency-graph.ts';
import type { DeclaredPackage } from './model.ts';
import { findRef, type NamedRef, type RefMatch } from './version-refs.ts';

/** A ref of a project, with its tree if that is in the index. */
export interface ProjectRef extends NamedRef {
  tree?: Tree;
}

/** `unpinned`: the use names a folder, or a version that could not be worked out. */
export type PinnedRef = RefMatch | { kind: 'unpinned' };

/** The refs that the index holds: a project's versions, and the project itself if it is served at a ref. */
export function listStoredRefs(searcher: Searcher, project: Tree): ProjectRef[] {
  return [project, ...pastTreesOf(searcher, project)].flatMap((tree) =>
    tree.ref !== undefined && tree.kind !== 'history' ? [{ name: tree.ref, commit: tree.commit, tree }] : [],
  );
}

/** A version such as `0.0.0-development` is replaced when the package is released. */
const REAL_VERSION = /^(?!0\.0\.0\b|.*SNAPSHOT)\d/;

/** The step from a use to a ref. `refs` are all that the provider can be read at. */
export async function findPinnedRef(
  use: ProjectUse,
  refs: readonly ProjectRef[],
  listPackagesAt: (ref: ProjectRef) => Promise<DeclaredPackage[]>,
): Promise<PinnedRef> {
  const [{ pin }, { declared }] = [use.use, use.provider];
  if (pin.kind !== 'release' && pin.kind !== 'git') return { kind: 'unpinned' };
  const match = findRef(declared, pin, refs);
  const shared = match.kind === 'ref' && match.isShared && refs.find(({ name }) => name === match.name);
  if (!shared || pin.kind !== 'release') return match;
  // A tag of the whole repository is this package's only if the package does not have another version there.
  const there = (await listPackagesAt(shared)).find(({ name }) => name === declared.name);
  if (there && (there.version === pin.version.replace(/^v/, '') || !REAL_VERSION.test(there.version ?? '')))
    return match;
  return findPinnedRef(
    use,
    refs.filter(({ name }) => name !== shared.name),
    listPackagesAt,
  );
}

/**
 * The uses that decide which version `project` is read at. Direct ones come before those that only a lock file has, and
 * samples come last. Where the project is several packages, `inside` picks the one whose folder is being read.
 */
export function findDecidingUses(graph: DependencyGraph, user: Tree, project: Tree, inside: string): ProjectUse[] {
  const uses = graph.findUsedProjects(user).filter(({ provider }) => provider.project === project);
  const depth = ({ provider }: ProjectUse): number => {
    const folder = folderOf(provider.declared.manifest);
    return folder === '' ? 0 : isWithin(inside, [folder]) ? folder.length : -1;
  };
  const preferences = [
    ({ use }: ProjectUse) => -Number(use.isSample),
    depth,
    ({ use }: ProjectUse) => Number(use.isDirect),
    // The missing parent or BOM is a use too, and says more.
    ({ use: { pin } }: ProjectUse) => -Number(pin.kind === 'unresolved' && pin.lacks !== undefined),
  ];
  return preferences.reduce((left, score) => {
    const best = left.reduce((most, use) => Math.max(most, score(use)), -1);
    return left.filter((use) => score(use) === best);
  }, uses);
}
