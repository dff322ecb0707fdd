/** Answers about dependencies: `:dependencies`, `[depends: …]` and `plug@shop`. It is loaded on demand. */
import { findDecidingUses } from '../dependencies/pinned-version.ts';
import { isPastTree } from '../search/paths.ts';
import type { Place } from '../search/searcher.ts';
import type { Tree } from '../store/snapshot.ts';
import { DependencyLinks } from './dependency-links.ts';
import type { Call } from './index-access.ts';
import { refuse } from './render/refusal-words.ts';
import type { DependencyList, LinkedUse } from './reply/dependency-reply.ts';
import type { Remark } from './reply/remark.ts';
import type { Readable } from './reply/reply.ts';
import { fullPath } from './tree-paths.ts';

/** The dependencies of the modules in a project, a folder or one manifest, and the projects that use the packages there. */
export async function listDependencies(call: Call, { project, path }: Place): Promise<Readable> {
  const links = await DependencyLinks.open(call);
  await links.mountMissingPoms([project, ...(await links.graph.findPossibleDependents(project))]);
  const { graph } = links;
  const isInside = (manifest: string): boolean => path === '' || `${manifest}/`.startsWith(`${path}/`);

  const direct = graph.readUses(project).filter(({ isDirect, manifest }) => isDirect && isInside(manifest));
  const shown = direct.every(({ isSample }) => isSample) ? direct : direct.filter(({ isSample }) => !isSample);
  const all = isPastTree(project) ? [] : await graph.findDependents(project);
  const found = all.filter(({ provider }) => isInside(provider.declared.manifest));
  const directUsers = new Set(found.filter(({ use }) => use.isDirect).map(({ use }) => use.tree));
  const dependents = await links.link(found.filter(({ use }) => use.isDirect || !directUsers.has(use.tree)));
  const linked = await links.link(
    shown.flatMap((use) => graph.findProviders(use).map((provider) => ({ use, provider }))),
  );
  const uses = shown.map((use) => ({ use, links: linked.filter((link) => link.use === use) }));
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
  if (links.failures.size > 0)
    remarks.push({ kind: 'tags unread', projects: [...links.failures.keys()].map(({ name }) => name) });
  if (links.timedOut) remarks.push({ kind: 'manifests unread' });
  const users = [...new Set(dependents.map(({ use }) => use.tree.name))];
  const remarksIfCut: Remark[] = users.length > 0 ? [{ kind: 'users at the end', users }] : [];
  return { path: fullPath({ project, path }), content, remarks, remarksIfCut };
}

/** Which of these projects have the package that a query names. */
export async function findDependsRemarks(call: Call, projects: readonly Tree[], query: string): Promise<Remark[]> {
  const links = await DependencyLinks.open(call);
  const found = await links.graph.findUsesByName(projects, query);
  // A missing parent may give the version, or the dependency itself.
  if (found.some(({ registry }) => registry === 'maven')) await links.mountMissingPoms(projects);
  const uses = await links.graph.findUsesByName(projects, query);
  return [
    ...(uses.length > 0 ? [{ kind: 'depends', query, uses } as const] : []),
    ...(links.timedOut && !call.pacer.timedOut ? [{ kind: 'manifests unread' } as const] : []),
  ];
}

/**
 * The ref of `project` that `user` pins, for reading the path `inside` it. Undefined if the path opens with a real ref.
 * Throws a refusal unless there is exactly one.
 */
export async function resolvePin(
  call: Call,
  project: Tree,
  user: Tree,
  inside: string,
): Promise<{ label: string; link: LinkedUse } | undefined> {
  const links = await DependencyLinks.open(call);
  if ((await links.listRefNames(project)).some((name) => `${user.name}/${inside}/`.startsWith(`${name}/`)))
    return undefined;
  await links.mountMissingPoms([user]);
  if (links.timedOut) throw refuse({ kind: 'pin timed out' });
  const all = await links.link(findDecidingUses(links.graph, user, project, inside));
  const identify = ({ ref, use }: LinkedUse): string => (ref.kind === 'ref' ? ref.name : JSON.stringify(use.pin));
  const distinct = all.filter((link, at) => all.findIndex((other) => identify(other) === identify(link)) === at);
  const [link] = distinct;
  if (!link)
    throw refuse({
      kind: 'not a dependency',
      user: user.name,
      project: project.name,
      broken: links.graph.listBroken(user),
    });
  if (distinct.length > 1) throw refuse({ kind: 'several pins', links: distinct });
  if (link.ref.kind !== 'ref')
    throw links.failures.get(project) ?? refuse({ kind: 'pin not served', link, advice: call.advice });
  return { label: link.ref.name, link };
}
