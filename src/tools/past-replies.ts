/**
 * Reads the past: what differs between two versions, one file's diff, and lists of commits. Those of a stored version
 * come from the index, and those of a mounted one from git.
 */
import { MAX_PATCH_FILES } from '../limits.ts';
import type { VersionCommits } from '../past/version-commits.ts';
import { isHistory, lookUp, parentNameOf } from '../search/paths.ts';
import type { CommitLog, ComparisonPath, FilePair, Place, Searcher } from '../search/searcher.ts';
import type { Tree } from '../store/snapshot.ts';
import { HISTORY, pastTreeName } from '../store/tree-facts.ts';
import { askPast } from './ask-past.ts';
import { addChangedDefinitions } from './changed-definitions.ts';
import type { Call } from './index-access.ts';
import { refuseMissingHistory, refuseMissingPath } from './not-found.ts';
import { changesOnPage } from './render/content-lines.ts';
import { refuse } from './render/refusal-words.ts';
import type { FilePatch } from './reply/change-reply.ts';
import { extractedRemarks, type Remark } from './reply/remark.ts';
import type { ChangedFile, CommitsOnOneSide, Readable } from './reply/reply.ts';
import { fullPath, labelOf, projectOf } from './tree-paths.ts';

/** What changed between two versions: the files and the commits, or the diff of a file or a glob. */
export async function compareVersions(call: Call, sides: ComparisonPath, startLine = 1): Promise<Readable> {
  const { searcher, pacer } = call;
  const { from, to, inside } = sides;
  await assertComparable(call, sides);
  const comparison = `${parentNameOf(from)}@${labelOf(from)}..${labelOf(to)}`;
  const compared = await searcher.compare(sides);
  if (!compared) throw refuse({ kind: 'in neither version', comparison });
  if (pacer.timedOut) throw refuse({ kind: 'comparison timed out', comparison });
  const path = inside === '' ? comparison : `${comparison}/${inside}`;
  const { kind, pairs, notCompared } = compared;
  if (kind === 'file' && notCompared > 0) throw refuse({ kind: 'not comparable' });
  if (kind === 'file') return diffFile(searcher, path, pairs[0]);
  if (kind === 'glob') return diffFiles(call, { path, comparison }, pairs, notCompared);

  const isMounted = from.isMounted || to.isMounted;
  const log = isMounted ? undefined : await searcher.commitLog(from);
  const commits = log ? commitsBetween(log, sides) : [];
  const changes: ChangedFile[] = pairs;
  const remarks = await addChangedDefinitions(call, changes);
  if (pacer.timedOut) throw refuse({ kind: 'comparison timed out', comparison });
  for (const change of changesOnPage(changes, startLine, call.maxReplyBytes)) {
    if (!(await pacer.proceed())) break;
    const { added, removed, isCoarse } = await searcher.diff(change);
    change.lineCounts = { added, removed, isCoarse };
  }
  if (changes.length > 0 && startLine === 1) remarks.push({ kind: 'how to read a diff', comparison });
  if (notCompared > 0) remarks.push({ kind: 'not compared', count: notCompared });
  if (log && (log.isCut(from, to) || log.isCut(to, from))) remarks.push(historyCutRemark(call, log));
  if (pacer.timedOut) remarks.push({ kind: 'line counts incomplete' });
  if (isMounted) {
    const found = await findMountedCommitsBetween(call, sides);
    commits.push(...found.commits);
    remarks.push(...found.remarks);
  }
  return { path, content: { kind: 'comparison', changes, commits }, remarks };
}

/** A file that one side could not read would pass for one that was added or removed. */
async function assertComparable(call: Call, { from, to, inside }: ComparisonPath): Promise<void> {
  for (const side of [from, to]) {
    const path = `${side.name}/${inside}`;
    const isUnread =
      !lookUp(side, inside) && (await call.searcher.unreadFiles(path)).some((file) => file.path === path);
    if (isUnread) throw await refuseMissingPath(call, path);
  }
}

async function diffFile(searcher: Searcher, path: string, pair: FilePair): Promise<Readable> {
  const diff = await searcher.diff(pair);
  const remarks: Remark[] = [];
  if (diff.edits.length === 0 && diff.before && diff.after)
    remarks.push({ kind: diff.hasMovedCells ? 'only cells moved' : 'same text' });
  if (diff.isCoarse) remarks.push({ kind: 'coarse diff' });
  remarks.push(...extractedRemarks([pair.before, pair.after].filter((file) => file !== undefined)));
  return { path, content: { kind: 'diff', file: pair.path, diff }, remarks };
}

async function diffFiles(
  { searcher, pacer }: Call,
  { path, comparison }: { path: string; comparison: string },
  pairs: readonly FilePair[],
  notCompared: number,
): Promise<Readable> {
  const files: FilePatch[] = [];
  for (const pair of pairs.slice(0, MAX_PATCH_FILES)) {
    if (!(await pacer.proceed())) break;
    files.push({ before: pair.before && pair.path, after: pair.after && pair.path, diff: await searcher.diff(pair) });
  }
  const remarks = extractedRemarks(pairs.flatMap(({ before, after }) => after ?? before ?? []));
  if (pairs.length === 0) remarks.push({ kind: 'no changed file matches', comparison });
  if (files.some(({ diff }) => diff.isCoarse)) remarks.push({ kind: 'coarse diff' });
  if (notCompared > 0) remarks.push({ kind: 'not compared', count: notCompared });
  if (files.length < pairs.length) {
    const [count, example] = [pairs.length - files.length, `${comparison}/${pairs[files.length].path}`];
    remarks.push({ kind: 'patch cut', count, example });
  }
  return { path, content: { kind: 'patch', message: [], files }, remarks };
}

function commitsBetween(log: CommitLog, { from, to, inside }: ComparisonPath): CommitsOnOneSide[] {
  const onlyIn = (side: Tree, other: Tree): CommitsOnOneSide[] => {
    const isOnlyThere = (index: number): boolean => log.isIn(side, index) && !log.isIn(other, index);
    const commits = log.commits.filter((_, index) => isOnlyThere(index) && log.touches(inside, index));
    if (commits.length === 0) return [];
    return [{ history: log.history.name, side: side.name, commits, mayHaveOlder: log.isCut(side, other) }];
  };
  return [...onlyIn(to, from), ...onlyIn(from, to)];
}

/** A history's commits; or those that touched a file, folder or project, up to its version. */
export async function listCommits(call: Call, place: Place): Promise<Readable> {
  const { project, path } = place;
  if (project.isMounted) return listMountedCommits(call, place);
  const { searcher } = call;
  const log = await searcher.commitLog(project);
  if (!log) throw refuseMissingHistory(call, projectOf(searcher, project) ?? project);
  const { history } = log;
  const commits = isHistory(project)
    ? log.commits
    : log.commits.filter((_, index) => log.touches(path, index) && log.isIn(project, index));
  return {
    path: isHistory(project) ? project.name : fullPath(place),
    content: { kind: 'commits', commits },
    remarks: [
      commits.length > 0 ? { kind: 'how to read a commit', history: history.name } : { kind: 'no commits', history },
      ...(log.isCut(project) ? [historyCutRemark(call, log)] : []),
    ],
  };
}

function historyCutRemark({ advice }: Call, { history }: CommitLog): Remark {
  return { kind: 'history cut', history, advice };
}

async function findMountedCommitsBetween(
  call: Call,
  { from, to, inside }: ComparisonPath,
): Promise<{ commits: CommitsOnOneSide[]; remarks: Remark[] }> {
  const lists = await Promise.all([askCommits(call, to, inside, from), askCommits(call, from, inside, to)]);
  const history = pastTreeName(parentNameOf(from), HISTORY);
  const commits = lists.flatMap(({ commits, cut }, at) =>
    commits.length > 0 ? { history, side: [to, from][at].name, commits, mayHaveOlder: cut !== undefined } : [],
  );
  const cause = lists[0].cut ?? lists[1].cut;
  return { commits, remarks: cause ? [{ kind: 'commits cut', cause }] : [] };
}

async function listMountedCommits(call: Call, place: Place): Promise<Readable> {
  const { commits, cut } = await askCommits(call, place.project, place.path);
  const remarks: Remark[] = [
    { kind: 'how to read a commit', history: pastTreeName(parentNameOf(place.project), HISTORY) },
  ];
  if (cut) remarks.push({ kind: 'commits cut', cause: cut });
  return { path: fullPath(place), content: { kind: 'commits', commits }, remarks };
}

/** The commits of `tree` that touched the path `inside` it, and that `other` lacks. */
async function askCommits(call: Call, tree: Tree, inside: string, other?: Tree): Promise<VersionCommits> {
  const project = projectOf(call.searcher, tree);
  if (!project || !tree.commit) return { commits: [] };
  return askPast(call, project, 'listVersionCommits', { tip: tree.commit, without: other?.commit, inside });
}
