/** Lists the commits of a stored history, and tells which versions have each and which paths it touched. */
import type { PastTree, Tree } from '../../store/snapshot.ts';
import { isWithin } from '../../text/paths.ts';
import type { SearchContext } from '../context.ts';
import { isPastTree, parentNameOf } from './version-paths.ts';

export interface CommitSummary {
  /** Short, as it stands in a path. */
  id: string;
  date: string;
  subject: string;
  /** The served files that it touched. */
  paths: string[];
}

/** A project's history, as one of its versions sees it. */
export interface CommitLog {
  history: PastTree;
  /** Newest first. */
  commits: readonly CommitSummary[];
  /** Whether the commit at this index is one of the project's, or of the version's. */
  isIn(tree: Tree, index: number): boolean;
  /** Whether a tree may have commits that are older than the history reaches, apart from those that `other` has too. */
  isCut(tree: Tree, other?: Tree): boolean;
  /** Whether it touched this file, or one in this folder. The empty path is the whole project. */
  touches(path: string, index: number): boolean;
}

const summaries = new WeakMap<PastTree, CommitSummary[]>();

/** Undefined if the project's history is not served. */
export async function readCommitLog(context: SearchContext, project: Tree): Promise<CommitLog | undefined> {
  const history = context.view.pastTrees.find(
    ({ parent, kind }) => kind === 'history' && parent === parentNameOf(project),
  );
  if (!history) return undefined;
  const commits = summaries.get(history) ?? (await readSummaries(context, history));
  summaries.set(history, commits);
  const lacking = new Map(
    Object.entries(history.log?.lacking ?? {}).map(([commit, bits]) => [commit, Buffer.from(bits, 'base64')]),
  );
  const positions = new Map(history.log?.order.split(' ').map((id, at) => [id, at]));
  const tipOf = (tree: Tree): string => (isPastTree(tree) ? tree.commit : history.commit) ?? '';
  const isIn = (tree: Tree, index: number): boolean => {
    const bits = lacking.get(tipOf(tree));
    const at = positions.get(commits[index].id) ?? 0;
    return !bits || (bits[at >> 3] & (1 << (at & 7))) === 0;
  };
  const touches = (path: string, index: number): boolean =>
    path === '' || commits[index].paths.some((touched) => isWithin(touched, [path]));
  const cutAt = history.log?.cutAt ?? {};
  const cutsOf = (tree?: Tree): string[] => (tree && cutAt[tipOf(tree)]?.match(/\w+/g)) ?? [];
  const isCut = (tree: Tree, other?: Tree): boolean =>
    tree === history ? Object.values(cutAt).some(Boolean) : cutsOf(tree).some((id) => !cutsOf(other).includes(id));
  return { history, commits, isIn, isCut, touches };
}

async function readSummaries({ view, pacer }: SearchContext, history: PastTree): Promise<CommitSummary[]> {
  const byId = new Map<string, CommitSummary>();
  for (const [at, id] of history.files.entries()) {
    // The list is cached for the whole snapshot, so it must be complete even if the call's time runs out.
    if (pacer.due) await pacer.proceed();
    const { shard, slot } = view.snapshot.file(history.firstFile + at);
    const { outline, commit: { date = '', files = [] } = {} } = shard.details(slot);
    const title = outline[0]?.name ?? '';
    const subject = title.startsWith(`${date} `) ? title.slice(date.length + 1) : title;
    byId.set(id, { id, date, subject, paths: files.map(([, path]) => path) });
  }
  return (history.log?.order.split(' ') ?? []).flatMap((id) => byId.get(id) ?? []);
}
