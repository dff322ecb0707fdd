/** Decides which commits of a history are served, and which of their files are named. */

import { isUtf8 } from 'node:buffer';
import { type ListedCommit, type LoggedCommit, listLog, readCommits } from '../sources/git/commit-log.ts';
import type { Repository } from '../sources/git/repository.ts';
import type { Skipped, TreeRecord } from '../store/manifest.ts';
import { admitSides, type ChangeSides } from './admit-changes.ts';
import type { TreeFilter } from './admit-commit-tree.ts';
import { isRegularFile } from './listing.ts';
import { decodeFile } from './text-rules.ts';
import type { WithheldPaths } from './withheld-paths.ts';

interface CommitRecord {
  id: string;
  /** The author's, as `2025-01-31`. */
  date: string;
  author: string;
  /** Not yet masked: only `Gate.pass` makes text of it that may be served. */
  message: string;
  /** The files that may be named, each with git's letter for how it changed. */
  files: [status: string, path: string][];
}

declare const isAdmitted: unique symbol;
/** Plain data, which only `admitCommits` can make. */
export type AdmittedCommit = CommitRecord & { readonly [isAdmitted]: true };

/** The commits of some lists of revisions, before the gate has seen them. */
interface ListedCommits {
  /** Newest first. */
  commits: ListedCommit[];
  /** Where the clone's history ends too early: how many commits of the first list of revisions come before that. */
  shallowAfter?: number;
  isShallow: boolean;
}

interface AdmittedCommits {
  /** In the order given. A commit with no file that may be named is left out. */
  commits: AdmittedCommit[];
  /** The files that would have been named, had they not been `unserved`. */
  skipped: Skipped[];
}

const MAX_MESSAGE_CHARS = 100_000;

/** Lists the last `count` commits of each list of revisions. No two lists may share a commit. */
export async function listCommits(
  repository: Repository,
  revisions: readonly (readonly string[])[],
  count: number,
): Promise<ListedCommits> {
  const logs = await Promise.all(revisions.map((each) => listLog(repository, each, count)));
  return {
    commits: logs.map(({ commits }) => commits).reduce(mergeByTime, []),
    shallowAfter: logs[0].shallowAfter,
    isShallow: logs.some(({ shallowAfter }) => shallowAfter !== undefined),
  };
}

/** `wholeFilter` must cover these commits and their parents. `unserved` is what `unservedFiles` gives. */
export async function admitCommits(
  withheld: WithheldPaths,
  log: readonly ListedCommit[],
  wholeFilter: TreeFilter,
  unserved: ReadonlyMap<string, Skipped> = new Map(),
): Promise<AdmittedCommits> {
  // A merge is judged against its first parent.
  const changes = await withheld.changes.changes(log.map(({ id, parents }) => ({ commit: id, parent: parents[0] })));
  const filter = wholeFilter.including(changes.flat().map(({ path }) => path));

  const named = new Map<string, CommitRecord['files']>();
  const skipped = new Map<string, Skipped>();
  for (const [at, { id, parents }] of log.entries()) {
    const files: CommitRecord['files'] = [];
    for (const { status, path, before, after } of changes[at]) {
      // A change tells of the file as it was before, and as it is after.
      if (filter.judge(path, parents[0] ?? id) ?? filter.judge(path, id)) continue;
      const reason = unserved.get(path)?.reason;
      if (reason) skipped.set(path, { path, reason });
      else if (isRegularFile(before) || isRegularFile(after)) files.push([status === 'T' ? 'M' : status, path]);
    }
    if (files.length > 0) named.set(id, files);
  }
  const read = new Map((await readCommits(withheld.repository, [...named.keys()])).map((each) => [each.id, each]));
  const commits = [...named].flatMap(([id, files]) => {
    const commit = read.get(id);
    return commit ? admit(commit, files) : [];
  });
  return { commits, skipped: [...skipped.values()] };
}

function admit({ id, date, author, message }: LoggedCommit, files: CommitRecord['files']): AdmittedCommit {
  const record: CommitRecord = { id, date, author: decode(author), message: shortened(decode(message)), files };
  return record as AdmittedCommit;
}

/** Each log keeps its own order, which a sort would not where a commit is dated before its parent. */
function mergeByTime(a: ListedCommit[], b: ListedCommit[]): ListedCommit[] {
  const merged: ListedCommit[] = [];
  let [inA, inB] = [0, 0];
  while (inA < a.length && inB < b.length) merged.push(a[inA].time > b[inB].time ? a[inA++] : b[inB++]);
  return merged.concat(a.slice(inA), b.slice(inB));
}

/**
 * The files that pass the rules on names, but that none of these trees serves: because of their size or content, or as
 * former names, some of which show only when a version is compared with the default branch.
 */
export function unservedFiles(trees: readonly Pick<TreeRecord, 'files' | 'skipped'>[]): Map<string, Skipped> {
  const refused = trees.flatMap(({ skipped }) =>
    skipped.filter(({ reason, stamp }) => stamp || ['too large', 'too-costly', 'moved'].includes(reason)),
  );
  const unserved = new Map(refused.map((skip) => [skip.path, skip]));
  for (const { files } of trees) for (const path of files) unserved.delete(path);
  return unserved;
}

/** These commits, each with those of the given changes that may be named. One with none is left out. */
export async function admitListedCommits(
  repository: Repository,
  filter: TreeFilter,
  changes: ReadonlyMap<string, readonly ChangeSides[]>,
): Promise<AdmittedCommit[]> {
  const commits: AdmittedCommit[] = [];
  for (const commit of await readCommits(repository, [...changes.keys()])) {
    const { id, parents } = commit;
    const files = (changes.get(id) ?? []).flatMap((change): CommitRecord['files'] => {
      const { before, after } = admitSides(filter, { commit: id, parent: parents[0] }, change) ?? {};
      if (before !== undefined && before === after) return [['M', before]];
      return Object.entries({ D: before, A: after }).flatMap(([status, path]) => (path ? [[status, path]] : []));
    });
    // This is git's order, which a stored commit has too.
    files.sort(([, a], [, b]) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
    if (files.length > 0) commits.push(admit(commit, files));
  }
  return commits;
}

/** Old commits may be in a local encoding that they do not declare. */
function decode(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  const decoded = decodeFile('', bytes);
  return decoded.kind === 'text' ? decoded.text : '(in an encoding that is not recognised)';
}

/** It is cut at the end of a line, since masking would not know half a secret. */
function shortened(message: string): string {
  if (message.length <= MAX_MESSAGE_CHARS) return message;
  return message.slice(0, message.lastIndexOf('\n', MAX_MESSAGE_CHARS) + 1);
}
