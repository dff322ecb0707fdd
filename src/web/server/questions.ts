/** The questions that the page may ask of an index. Each is answered through one caller's access, as a tool's call is. */
import * as z from 'zod';
import { DependencyGraph } from '../../dependencies/dependency-graph.ts';
import { MAX_ARGUMENT_CHARS } from '../../limits.ts';
import { Problem, UsageProblem } from '../../problem.ts';
import { pastTreesOf } from '../../search/paths.ts';
import type { Tree } from '../../store/snapshot.ts';
import { askPast, hasWholePast } from '../../tools/ask-past.ts';
import type { Call, IndexAccess } from '../../tools/index-access.ts';
import { refuseMissingPath } from '../../tools/not-found.ts';
import { pinText } from '../../tools/render/dependency-words.ts';
import { withNoLines } from '../../tools/reply/remark.ts';
import { readTool, type Show, searchTool } from '../../tools/tools.ts';
import { labelOf } from '../../tools/tree-paths.ts';
import type { Answers, Edge, GraphView, ReadView, SearchView, VersionsView } from '../views.ts';
import { readView } from './read-view.ts';
import { refusalNotes } from './refusal-notes.ts';
import { remarkNotes } from './remark-notes.ts';
import { searchView } from './search-view.ts';

/** One throws a `Problem` to refuse. */
export type Questions = {
  [Name in keyof Answers]?: (access: IndexAccess, given: object, signal: AbortSignal) => Promise<Answers[Name]>;
};

export const QUESTIONS: Questions = {
  search: (access, given, signal) => searchTool.runWith(showSearch, access, given, signal),
  read: (access, given, signal) => readTool.runWith(showRead, access, given, signal),
  versions: (access, given, signal) =>
    logged(access, 'versions', signal, async (call) => listVersions(call, await projectNamedIn(call, given))),
  graph: (access, _, signal) => logged(access, 'graph', signal, dependencyGraph),
};

const oneAtATime = (): Problem => new UsageProblem('The page takes one path or query at a time.');

const showSearch: Show<SearchView> = async (reply, { searcher }, checkSources) => {
  if (reply.kind !== 'search') throw oneAtATime();
  const view = await searchView(reply, searcher);
  const served = [
    ...view.hits.map(({ path, first, last }) => ({ path, first, last })),
    ...view.files.map(({ path }) => withNoLines(path)),
  ];
  view.notes.push(...remarkNotes(await checkSources([...new Set(served.map(({ path }) => path))])));
  return { shown: view, served };
};

const showRead: Show<ReadView> = async (reply, { searcher }, checkSources) => {
  if (reply.kind !== 'read') throw oneAtATime();
  const view = readView(reply, searcher);
  const { path, content } = view;
  view.notes.push(...remarkNotes(await checkSources([path])));
  const [first, count] = content.kind === 'file' ? [content.first, content.lines.length] : [1, 0];
  return { shown: view, served: [{ path, first, last: first + count - 1 }] };
};

async function logged<T>(
  access: IndexAccess,
  name: string,
  signal: AbortSignal,
  work: (call: Call) => Promise<T>,
): Promise<T> {
  try {
    return await access.withCall(signal, work);
  } finally {
    access.record({ tool: `page:${name}`, served: [] });
  }
}

const projectQuestion = z.object({ project: z.string().max(MAX_ARGUMENT_CHARS) });

/** A project that the caller may not see gets the refusal of one that does not exist. */
export async function projectNamedIn(call: Call, given: object): Promise<Tree> {
  const name = projectQuestion.safeParse(given).data?.project;
  if (!name) throw new UsageProblem('project must be the name of a project.');
  const project = call.searcher.projects.find((each) => each.name === name);
  if (!project) throw await refuseMissingPath(call, name);
  return project;
}

/** The names that `project@REF` takes. */
async function listVersions(call: Call, project: Tree): Promise<VersionsView> {
  const stored = pastTreesOf(call.searcher, project).filter(({ kind }) => kind === 'version');
  const versions = new Map<string, VersionsView['versions'][number]>();
  const add = (name: string, kind: 'tag' | 'branch' | 'stored', commit?: string): void => {
    if (!versions.has(name)) versions.set(name, { name, kind, commit: commit?.slice(0, 7) });
  };
  const notes: VersionsView['notes'] = [];
  try {
    const { names = [], tags = [] } = hasWholePast(project)
      ? await askPast(call, project, 'listRefs', { ids: [] })
      : {};
    for (const { name, commit } of tags) add(name, 'tag', commit);
    // A remote's branch is listed twice: by itself, and then after the remote's name.
    for (const [at, name] of names.entries())
      if (name !== 'HEAD' && !name.endsWith(`/${names[at - 1]}`)) add(name, 'branch');
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    notes.push(...refusalNotes(error));
  }
  for (const tree of stored) add(labelOf(tree), 'stored', tree.commit);
  return { versions: [...versions.values()], notes };
}

/** What the projects' overviews say that each uses, all at once. */
async function dependencyGraph({ searcher, pacer }: Call): Promise<GraphView> {
  const graph = await DependencyGraph.open(searcher, pacer);
  const edges: Edge[] = [];
  for (const project of searcher.projects) {
    if (!(await pacer.proceed())) break;
    const versions = new Map<string, Set<string>>();
    for (const { use, provider } of graph.findUsedProjects(project)) {
      const { name } = provider.project;
      versions.set(name, (versions.get(name) ?? new Set()).add(pinText(use.pin)));
    }
    for (const [to, pins] of versions) edges.push({ from: project.name, to, versions: [...pins].filter(Boolean) });
  }
  const notes = remarkNotes(pacer.timedOut ? [{ kind: 'manifests unread' }] : []);
  return { projects: searcher.projects.map(({ name }) => name), edges, notes };
}
