/** Answers about dependencies: `:dependencies`, `[depends: …]`, the overview's line and `plug@shop`. It is loaded on demand. */
import { DependencyGraph, type ProjectUse } from '../dependencies/dependency-graph.ts';
import { folderOf } from '../dependencies/manifest-files.ts';
import { findDecidingUses, findPinnedRef, listStoredRefs, type ProjectRef } from '../dependencies/pinned-version.ts';
import { isPastTree, lookUp } from '../search/paths.ts';
import type { Place } from '../search/searcher.ts';
import type { Tree } from '../store/snapshot.ts';
import { pastTreeName } from '../store/tree-facts.ts';
import type { Call } from './index-access.ts';
import { refuse } from './render/refusal-words.ts';
import type { DependencyList, LinkedUse, RelatedProjects } from './reply/dependency-reply.ts';
import type { Remark } from './reply/remark.ts';
import type { Readable } from './reply/reply.ts';

/** The dependencies of the modules in a project, a folder or one manifest, and the projects that use the packages there. */
export async function listDependencies({ searcher, pacer }: Call, { project, path }: Place): Promise<Readable> {
  const graph = await DependencyGraph.open(searcher, pacer);
  const isInside = (manifest: string): boolean => path === '' || `${manifest}/`.startsWith(`${path}/`);
  const link = (use: ProjectUse): LinkedUse => linkUse(graph, use, listStoredRefs(graph, use.provider.project));
  const direct = graph.readUses(project).filter(({ isDirect, manifest }) => isDirect && isInside(manifest));
  const shown = direct.every(({ isSample }) => isSample) ? direct : direct.filter(({ isSample }) => !isSample);
  const uses = shown.map((use) => ({
    use,
    links: graph.findProviders(use).map((provider) => link({ use, provider })),
  }));
  const all = isPastTree(project) ? [] : await graph.findDependents(project);
  const found = all.filter(({ provider }) => isInside(provider.declared.manifest));
  const directUsers = new Set(found.filter(({ use }) => use.isDirect).map(({ use }) => use.tree));
  const dependents = found.filter(({ use }) => use.isDirect || !directUsers.has(use.tree)).map(link);
  const content: DependencyList = { kind: 'dependencies', uses, dependents };
  const manifests = graph.listBroken(project);
  const samples =
    shown === direct
      ? []
      : [...new Set(direct.filter(({ isSample }) => isSample).map(({ manifest }) => `${project.name}/${manifest}`))];
  const missing = [...new Set(shown.flatMap(({ pin }) => (pin.kind === 'unresolved' && pin.lacks) || []))];
  const remarks: Remark[] = [];
  if (uses.length === 0) remarks.push({ kind: 'no dependencies' });
  if (missing.length > 0) remarks.push({ kind: 'poms missing', poms: missing });
  if (samples.length > 0) remarks.push({ kind: 'samples left out', manifests: samples });
  if (manifests.length > 0) remarks.push({ kind: 'broken manifests', manifests });
  if (pacer.timedOut) remarks.push({ kind: 'manifests unread' });
  const users = [...new Set(dependents.map(({ use }) => use.tree.name))];
  const remarksIfCut: Remark[] = users.length > 0 ? [{ kind: 'users at the end', users }] : [];
  return { path: path === '' ? project.name : `${project.name}/${path}`, content, remarks, remarksIfCut };
}

export async function findRelatedProjects({ searcher, pacer }: Call, project: Tree): Promise<RelatedProjects> {
  const graph = await DependencyGraph.open(searcher, pacer);
  const dependents = isPastTree(project) ? [] : await graph.findDependents(project);
  return {
    used: [...new Set(graph.findUsedProjects(project).map(({ provider }) => provider.project.name))],
    users: [...new Set(dependents.map(({ use }) => use.tree.name))],
  };
}

/** Which of these projects have the package that a query names. */
export async function findDependsRemarks(
  { searcher, pacer }: Call,
  projects: readonly Tree[],
  query: string,
): Promise<Remark[]> {
  const graph = await DependencyGraph.open(searcher, pacer);
  const uses = await graph.findUsesByName(projects, query);
  return uses.length > 0 ? [{ kind: 'depends', query, uses }] : [];
}

/** The ref of `project` that `user` pins, for reading the path `inside` it. Throws a refusal unless there is exactly one. */
export async function resolvePin(
  call: Call,
  project: Tree,
  user: Tree,
  inside: string,
): Promise<{ label: string; link: LinkedUse }> {
  const { searcher, pacer, advice } = call;
  const graph = await DependencyGraph.open(searcher, pacer);
  if (pacer.timedOut) throw refuse({ kind: 'pin timed out' });
  const refs = listStoredRefs(graph, project);
  const all = findDecidingUses(graph, user, project, inside).map((use) => linkUse(graph, use, refs));
  const identify = ({ ref, use }: LinkedUse): string => (ref.kind === 'ref' ? ref.name : JSON.stringify(use.pin));
  const links = [...new Map(all.toReversed().map((link) => [identify(link), link])).values()].reverse();
  const [link] = links;
  if (!link)
    throw refuse({ kind: 'not a dependency', user: user.name, project: project.name, broken: graph.listBroken(user) });
  if (links.length > 1) throw refuse({ kind: 'several pins', links });
  if (link.ref.kind !== 'ref') throw refuse({ kind: 'pin not served', link, advice });
  return { label: link.ref.name, link };
}

function linkUse(graph: DependencyGraph, use: ProjectUse, refs: readonly ProjectRef[]): LinkedUse {
  const ref = findPinnedRef(graph, use, refs);
  if (ref.kind !== 'ref') return { ...use, ref };
  const { project, declared } = use.provider;
  const tree = refs.find(({ name }) => name === ref.name)?.tree;
  const folder = folderOf(declared.manifest);
  // The package may have been in another folder at that version.
  const isThere = folder !== '' && tree !== undefined && lookUp(tree, folder) !== undefined;
  return { ...use, ref, path: pastTreeName(project.name, ref.name) + (isThere ? `/${folder}` : '') };
}
