/** Asks git for the commits of a mounted version: those that touched a place, or that the other side of a comparison lacks. */
import type { VersionCommits } from '../past/version-commits.ts';
import { parentNameOf } from '../search/paths.ts';
import type { ComparisonPath, Place } from '../search/searcher.ts';
import type { Tree } from '../store/snapshot.ts';
import { HISTORY, pastTreeName } from '../store/tree-facts.ts';
import { askPast } from './ask-past.ts';
import type { Call } from './index-access.ts';
import type { Remark } from './reply/remark.ts';
import type { CommitsOnOneSide, Readable } from './reply/reply.ts';

export async function findMountedCommitsBetween(
  call: Call,
  { from, to, inside }: ComparisonPath,
): Promise<{ commits: CommitsOnOneSide[]; remarks: Remark[] }> {
  const lists = await Promise.all([askCommits(call, to, inside, from), askCommits(call, from, inside, to)]);
  const history = pastTreeName(parentNameOf(from), HISTORY);
  const commits = lists.flatMap(({ commits, cut }, at) =>
    commits.length > 0 ? { history, side: [to, from][at].name, commits, mayHaveOlder: cut !== undefined } : [],
  );
  return { commits, remarks: cutRemarks(lists[0].cut ?? lists[1].cut) };
}

export async function listMountedCommits(call: Call, { project: version, path }: Place): Promise<Readable> {
  const { commits, cut } = await askCommits(call, version, path);
  const history = pastTreeName(parentNameOf(version), HISTORY);
  return {
    path: path === '' ? version.name : `${version.name}/${path}`,
    content: { kind: 'commits', commits },
    remarks: [{ kind: 'how to read a commit', history }, ...cutRemarks(cut)],
  };
}

async function askCommits(call: Call, tree: Tree, inside: string, other?: Tree): Promise<VersionCommits> {
  const project = call.searcher.projects.find(({ name }) => name === parentNameOf(tree));
  if (!project || !tree.commit) return { commits: [] };
  return askPast(call, project, 'listVersionCommits', { tip: tree.commit, without: other?.commit, inside });
}

function cutRemarks(cause: VersionCommits['cut']): Remark[] {
  return cause ? [{ kind: 'commits cut', cause }] : [];
}
