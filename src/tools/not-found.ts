/**
 * Works out why a path names nothing that is served. The refusals depend only on the files that the rules admit, so they
 * cannot tell an excluded file from a missing one, and they do not repeat the path, which may spell out a root.
 */
import type { Problem } from '../problem.ts';
import { comparisonIn, isHistory, pastTreesOf, projectBeforeAt, splitPastTreePath, tidyPath } from '../search/paths.ts';
import type { Searcher } from '../search/searcher.ts';
import type { Tree } from '../store/snapshot.ts';
import { HISTORY, pastTreeName } from '../store/tree-facts.ts';
import type { Call } from './index-access.ts';
import { refuse, refuseUsage } from './render/refusal-words.ts';
import type { LookupRefusal, MissingRef } from './reply/refusal.ts';
import type { ProjectGlob, Remark } from './reply/remark.ts';

/** Only a plain name goes into a suggested command. */
const PLAIN_REF = /^[\p{L}\p{N}_][\p{L}\p{N}_.+-]{0,39}$/u;
/** What no glob of versions can name: HEAD, the changes, a commit's id, a Go pseudo-version, or a parent. */
const UNSTORABLE_REF = /^(HEAD|changes|[0-9a-f]{7,64}|v\d.*\d{14}-[0-9a-f]{12}(\+incompatible)?|.+\^)$/;

export async function refuseMissingPath(call: Call, given: string): Promise<Problem> {
  return refuse(await explainMissingPath(call, tidyPath(given)));
}

export function refuseMissingHistory(call: Call, project: Tree): Problem {
  return refuse(explainMissingHistory(call, project));
}

async function explainMissingPath(call: Call, path: string): Promise<LookupRefusal> {
  const { searcher } = call;
  const unread = await searcher.unreadFiles(path);
  if (unread.length === 1) return { kind: 'unread file', file: unread[0] };
  if (unread.length > 1) return { kind: 'unread files', files: unread };
  assertWellFormed(path);
  const inThePast = explainMissingPastTree(call, path);
  if (inThePast) return inThePast;
  const projectGlob = await findProjectGlob(searcher, path);
  if (projectGlob) return { kind: 'glob fits only projects', ...projectGlob };
  const matchesDeeper = !path.startsWith('/') && (await matchesAtDepth(searcher, path));
  if (/[*?]/.test(path)) return { kind: 'glob matches nothing', matchesDeeper };
  const suggestions = await searcher.nearPaths(path);
  if (suggestions.length > 0) return { kind: 'misspelled path', suggestions, matchesDeeper };
  const projects = searcher.projects.map(({ name }) => name);
  const project = projects.find((name) => path.startsWith(`${name}/`)) ?? splitPastTreePath(searcher, path)?.[0].name;
  return { kind: 'no such path', project, projects, matchesDeeper };
}

/** Why a path that opens with `project@` names nothing, unless it is only a file that is missing. */
function explainMissingPastTree(call: Call, path: string): LookupRefusal | undefined {
  const { searcher, advice } = call;
  const project = projectBeforeAt(searcher, path);
  if (!project) return undefined;
  if (comparisonIn(searcher, path)) return { kind: 'comparison searched' };
  const [tree] = splitPastTreePath(searcher, path) ?? [];
  if (tree) return isHistory(tree) ? { kind: 'no such commit', history: tree, advice } : undefined;
  if (`${path}/`.startsWith(`${pastTreeName(project.name, HISTORY)}/`)) return explainMissingHistory(call, project);
  const versions = pastTreesOf(searcher, project).filter(({ kind }) => kind === 'version');
  const known = [
    ...(project.ref ? [pastTreeName(project.name, project.ref)] : []),
    ...versions.map(({ name }) => name),
  ];
  const [labels] = path.slice(project.name.length + 1).split('/', 1);
  const label = labels
    .split(/\.{2,}/)
    .find((label) => label !== '' && !splitPastTreePath(searcher, pastTreeName(project.name, label)));
  const missing = label === undefined ? undefined : classifyRef(label);
  if (!missing) return { kind: 'no such version', project, known, advice };
  return explainOutsideGit(project) ?? { kind: 'no such version', project, known, missing, advice };
}

function classifyRef(name: string): MissingRef | undefined {
  if (UNSTORABLE_REF.test(name)) return { kind: 'commit' };
  return PLAIN_REF.test(name) ? { kind: 'name', name } : undefined;
}

function explainMissingHistory({ advice }: Call, project: Tree): LookupRefusal {
  return explainOutsideGit(project) ?? { kind: 'history not indexed', project, advice };
}

function explainOutsideGit({ name, commit, stale }: Tree): LookupRefusal | undefined {
  return commit === undefined && stale === undefined ? { kind: 'outside git', project: name } : undefined;
}

export async function matchesAtDepth(searcher: Searcher, path: string): Promise<boolean> {
  const scope = await searcher.scope({ path: `**/${path}` });
  return scope !== undefined && scope.projects.length > 0;
}

/** Only for a glob that matched nothing, since a lone bracket may be part of a file's name. */
export function assertWellFormed(glob: string): void {
  for (const [open, close] of ['{}', '[]']) {
    if (glob.split(open).length !== glob.split(close).length)
      throw refuseUsage({ kind: 'unpaired bracket', open, close });
  }
}

export async function projectGlobRemarks(searcher: Searcher, path: string): Promise<Remark[]> {
  const projectGlob = await findProjectGlob(searcher, path);
  return projectGlob ? [{ kind: 'glob fits projects', ...projectGlob }] : [];
}

async function findProjectGlob(searcher: Searcher, path: string): Promise<ProjectGlob | undefined> {
  const projects = (await searcher.projectsLike(path)).map(({ name }) => name);
  return projects.length > 0 ? { glob: tidyPath(path), projects } : undefined;
}
