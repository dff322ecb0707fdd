/** Tells cheaply whether a call has to do with dependencies, and loads the code that reads manifests only if it has. */
import { projectBeforeAt, splitPastTreePath, splitRange, tidyPath } from '../search/paths.ts';
import { pastTreeName } from '../store/tree-facts.ts';
import type { Call } from './index-access.ts';
import type { Remark } from './reply/remark.ts';
import { expandBraces, RESERVED_LABELS } from './tree-paths.ts';

const PACKAGE_NAME = /^@?\w[\w./:-]*$/;

interface PinnedPath {
  path: string;
  remarks: Remark[];
}

/** For the first page of `usages`. */
export async function dependsRemarks(call: Call, query: string): Promise<Remark[]> {
  const name = query.trim();
  if (!PACKAGE_NAME.test(name) || call.pacer.timedOut) return [];
  const { findPossibleUsers } = await import('../dependencies/manifest-paths.ts');
  const projects = await findPossibleUsers(call.searcher, [name]);
  return projects.length > 0 ? (await import('./dependency-replies.ts')).findDependsRemarks(call, projects, name) : [];
}

/** Rewrites `plug@shop/…` with the ref that `shop` pins, on either side of a comparison too. A real ref of that name wins. */
export async function resolvePinnedPath(call: Call, given = ''): Promise<PinnedPath | undefined> {
  if (!given.includes('@')) return undefined;
  const whole = tidyPath(given);
  const { path } = splitRange(whole);
  const expanded = expandBraces(path);
  const list = expanded && /^(\/|$)/.test(expanded.rest) ? expanded : undefined;
  const { starts = [path], rest = '' } = list ?? {};
  const resolved: string[] = [];
  const remarks: Remark[] = [];
  for (const start of starts) {
    const pinned = await resolveOnePath(call, start + rest);
    resolved.push(pinned ? pinned.path.slice(0, pinned.path.length - rest.length) : start);
    remarks.push(...(pinned?.remarks ?? []));
  }
  const rewritten = list ? `{${resolved.join(',')}}${rest}` : resolved[0];
  return remarks.length > 0 ? { path: rewritten + whole.slice(path.length), remarks } : undefined;
}

async function resolveOnePath(call: Call, path: string): Promise<PinnedPath | undefined> {
  const { searcher } = call;
  const project = projectBeforeAt(searcher, path);
  if (!project || splitPastTreePath(searcher, path)) return undefined;
  const [labels, ...inside] = path.slice(project.name.length + 1).split('/');
  const sides = labels.split(/(\.{2,3})/);
  const remarks: Remark[] = [];
  for (const [at, side] of sides.entries()) {
    const user = searcher.projects.find(({ name }) => name === side);
    if (
      !user ||
      user === project ||
      RESERVED_LABELS.includes(side) ||
      splitPastTreePath(searcher, pastTreeName(project.name, side))
    )
      continue;
    const pin = await (await import('./dependency-replies.ts')).resolvePin(call, project, user, inside.join('/'));
    if (!pin) continue;
    sides[at] = pin.label;
    remarks.push({ kind: 'pinned', link: pin.link });
  }
  return remarks.length > 0
    ? { path: [pastTreeName(project.name, sides.join('')), ...inside].join('/'), remarks }
    : undefined;
}
