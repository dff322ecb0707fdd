/** The one place where a reply or a refusal is found to be stale or behind, whichever tool or mode made it. */
import {
  isGlob,
  isHistory,
  isPastTree,
  namesListedIn,
  parentNameOf,
  projectBeforeAt,
  splitProjectPath,
  splitRange,
  tidyPath,
  versionsInGlob,
} from '../search/paths.ts';
import type { FileInfo } from '../search/searcher.ts';
import type { Call } from './index-access.ts';
import type { ProjectState, SourceState } from './project-states.ts';
import type { SourceRemark } from './reply/remark.ts';
import type { Reply } from './reply/reply.ts';
import { fileAt } from './tree-paths.ts';

/** `path` is the call's argument. A refusal has no reply, and shows no paths. */
export async function checkSources(
  call: Call,
  path = '',
  reply?: Reply,
  shownPaths: readonly string[] = [],
): Promise<SourceRemark[]> {
  const { searcher } = call;
  const content = reply?.kind === 'read' ? reply.content.kind : undefined;
  if (content === 'manual') return [];
  const files = shownPaths.flatMap((shown) => fileAt(searcher, shown) ?? []);
  const states =
    content && files.length > 0 ? [await call.states.checkFile(files[0])] : await checkReached(call, path, files);
  // The commits that touched a file or folder come from its project's history, which may be stale by itself.
  if (reply?.kind === 'read' && content === 'commits' && reply.section) {
    const owners = states.flatMap(({ project }) => (project && !isHistory(project) ? parentNameOf(project) : []));
    const histories = searcher.pastTrees.filter((tree) => isHistory(tree) && owners.includes(tree.parent));
    states.push(...(await call.states.checkProjects(histories)));
  }
  // The list of projects and an overview say among their facts how far a checkout is behind.
  const saysBehind = content === 'projects' || content === 'overview';
  const foundNothing = reply?.kind === 'search' && files.length === 0;
  return [
    ...staleRemarks(call, states),
    ...(saysBehind ? [] : behindRemarks(call, files.length > 0 ? files : states)),
    ...(foundNothing && !call.states.isWatched ? uncheckedRemarks(states) : []),
  ];
}

/** A call is about the project that its path is in, or those that it lists. Any other path, or none, may reach them all. */
async function checkReached(
  { searcher, states }: Call,
  path: string,
  files: readonly FileInfo[],
): Promise<ProjectState[]> {
  const bare = splitRange(tidyPath(path)).path;
  const [[owner] = []] = bare.includes('/') ? splitProjectPath(searcher, bare) : [];
  const named = searcher.locate(path)?.project ?? owner ?? projectBeforeAt(searcher, bare);
  const sides = searcher.locateComparison(bare);
  if (sides) return states.checkProjects([...new Set([sides.from, sides.to])]);
  const listed = namesListedIn(bare).map((name) => searcher.locate(name)?.project);
  const isList = listed.length > 0 && listed.every((project) => project !== undefined);
  const versions = isGlob(bare) && !(named && isPastTree(named)) ? versionsInGlob(searcher, bare) : [];
  const reached = isList ? listed : [...(named ? [named] : searcher.projects), ...versions];
  const projects = new Set([...reached, ...files.map(({ project }) => project)]);
  // Where the index has one project, a path need not start with its name, and so may be meant for one that is coming.
  const isOnlyThat = named !== undefined && (searcher.projects.length > 1 || bare.split('/')[0] === named.name);
  return [...(await states.checkProjects([...projects], files)), ...(isOnlyThat ? [] : states.comingProjects())];
}

function staleRemarks({ advice }: Call, states: readonly ProjectState[]): SourceRemark[] {
  const thatAre = (wanted: SourceState): ProjectState[] => states.filter(({ state }) => state === wanted);
  const wasUnread = ({ project }: ProjectState): boolean => project?.stale !== undefined;
  const remarks: SourceRemark[] = [
    { kind: 'stale', cause: 'outdated', projects: thatAre('outdated'), advice },
    { kind: 'stale', cause: 'updating', projects: thatAre('updating') },
    { kind: 'stale', cause: 'failed', projects: thatAre('failed') },
    { kind: 'stale', cause: 'unread by last build', projects: thatAre('unreachable').filter(wasUnread) },
    { kind: 'stale', cause: 'unreachable', projects: thatAre('unreachable').filter((each) => !wasUnread(each)) },
  ];
  return remarks.filter(({ projects }) => projects.length > 0);
}

/** For checkouts that lack commits of their remote, where an index that agrees with the disk is still out of date. */
function behindRemarks({ searcher }: Call, drawnOn: readonly Pick<ProjectState, 'project'>[]): SourceRemark[] {
  // A history ends at the checkout's commit, so it is behind when the checkout is. A version is not.
  const names = drawnOn.map(({ project }) => project && (isHistory(project) ? parentNameOf(project) : project.name));
  const projects = searcher.projects.filter(({ name, behind }) => behind && names.includes(name));
  return projects.length > 0 ? [{ kind: 'behind', projects }] : [];
}

/** For a search that found nothing, so that an index that was only partly compared is not taken for proof. */
function uncheckedRemarks(states: readonly ProjectState[]): SourceRemark[] {
  const projects = states.filter(({ difference }) => difference?.kind === 'unchecked');
  const isAnyOutdated = states.some(({ state }) => state === 'outdated');
  return projects.length > 0 && !isAnyOutdated ? [{ kind: 'unchecked', projects }] : [];
}
