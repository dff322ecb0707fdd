/** Decides which commits of a history are served, and which of their files are named. */
import { isUtf8 } from 'node:buffer';
import { type LoggedCommit, readLog } from '../sources/git/commit-log.ts';
import type { Repository } from '../sources/git/repository.ts';
import type { Skipped, TreeRecord } from '../store/manifest.ts';
import { admitSides, type ChangeSides } from './admit-changes.ts';
import type { TreeFilter } from './admit-commit-tree.ts';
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

interface CommitListing {
  /** Newest first. A commit with no file that may be named is left out. */
  commits: AdmittedCommit[];
  /** The parents of every commit that was read, admitted or not, by its id. */
  parents: Map<string, string[]>;
  /** Where the clone's history ends too early: how many commits of the first list of revisions come before that. */
  shallowAfter?: number;
  isShallow: boolean;
  /** The files that would have been named, had they not been `unserved`. */
  skipped: Skipped[];
}

const MAX_MESSAGE_CHARS = 100_000;
/** Windows allows a command 32,767 characters. */
const IDS_PER_COMMAND = 400;

/**
 * Reads the last `count` commits of each list of revisions. No two lists may share a commit. `unserved` is what
 * `unservedFiles` gives. `wholeFilter` is one for the whole history, if there is one already.
 */
export async function admitCommits(
  withheld: WithheldPaths,
  revisions: readonly (readonly string[])[],
  count: number,
  unserved: ReadonlyMap<string, Skipped>,
  wholeFilter?: TreeFilter,
): Promise<CommitListing> {
  const logs = await Promise.all(revisions.map((each) => readLog(withheld.repository, each, count)));
  const log = logs.map(({ commits }) => commits).reduce(mergeByTime, []);
  // A merge is judged against its first parent.
  const changes = await withheld.changes.changes(log.map(({ id, parents }) => ({ commit: id, parent: parents[0] })));
  const ids = new Set(log.map(({ id }) => id));
  const oldest = log.flatMap(({ id, parents }) =>
    parents.length > 0 ? parents.filter((parent) => !ids.has(parent)) : id,
  );
  const touched = changes.flat().map(({ path }) => path);
  const filter = (wholeFilter ?? (await withheld.filterSince([...new Set(oldest)]))).including(touched);

  const commits: AdmittedCommit[] = [];
  const skipped = new Map<string, Skipped>();
  for (const [at, { id, date, author, message, parents }] of log.entries()) {
    const files: CommitRecord['files'] = [];
    for (const { status, path, before, after } of changes[at]) {
      // A change tells of the file as it was before, and as it is after.
      if (filter.judge(path, parents[0] ?? id) ?? filter.judge(path, id)) continue;
      const reason = unserved.get(path)?.reason;
      const isRegularFile = before.mode.startsWith('100') || after.mode.startsWith('100');
      if (reason) skipped.set(path, { path, reason });
      else if (isRegularFile) files.push([status === 'T' ? 'M' : status, path]);
    }
    if (files.length === 0) continue;
    const record: CommitRecord = { id, date, author: decode(author), message: shortened(decode(message)), files };
    commits.push(record as AdmittedCommit);
  }
  return {
    commits,
    parents: new Map(log.map(({ id, parents }) => [id, parents])),
    shallowAfter: logs[0].shallowAfter,
    isShallow: logs.some(({ shallowAfter }) => shallowAfter !== undefined),
    skipped: [...skipped.values()],
  };
}

/** Each log keeps its own order, which a sort would not where a commit is dated before its parent. */
function mergeByTime(a: LoggedCommit[], b: LoggedCommit[]): LoggedCommit[] {
  const merged: LoggedCommit[] = [];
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
  const ids = [...changes.keys()];
  const commits: AdmittedCommit[] = [];
  for (let at = 0; at < ids.length; at += IDS_PER_COMMAND) {
    const log = await readLog(repository, ['--no-walk', ...ids.slice(at, at + IDS_PER_COMMAND)], IDS_PER_COMMAND);
    for (const { id, date, author, message, parents } of log.commits) {
      const files = (changes.get(id) ?? []).flatMap((change): CommitRecord['files'] => {
        const { before, after } = admitSides(filter, { commit: id, parent: parents[0] }, change) ?? {};
        if (before !== undefined && before === after) return [['M', before]];
        return Object.entries({ D: before, A: after }).flatMap(([status, path]) => (path ? [[status, path]] : []));
      });
      // This is git's order, which a stored commit has too.
      files.sort(([, a], [, b]) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
      const record: CommitRecord = { id, date, author: decode(author), message: shortened(decode(message)), files };
      if (files.length > 0) commits.push(record as AdmittedCommit);
    }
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
