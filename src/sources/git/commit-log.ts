/** Reads commits with git's plumbing, since a repository's config can make `git log` run programs. */
import type { Repository } from './repository.ts';

export interface ListedCommit {
  id: string;
  /** The committer's, in seconds. Git orders a log by it. */
  time: number;
  parents: string[];
}

export interface LoggedCommit {
  id: string;
  /** The author's, as `2025-01-31`. */
  date: string;
  /** As git gives them, which for an old commit may not be UTF-8. */
  author: Buffer;
  message: Buffer;
  parents: string[];
}

interface Log {
  /** Newest first. */
  commits: ListedCommit[];
  /** Set if a shallow clone ends within the commits that were asked for: how many come before the first such end. */
  shallowAfter?: number;
}

/** The last commits of some revisions: ids, or with a `^` before them, ids whose commits are left out. */
export async function listLog(repository: Repository, revisions: readonly string[], count: number): Promise<Log> {
  const options = [`--max-count=${count}`, '--timestamp', '--parents'];
  const log: Log = { commits: [] };
  for (const line of await repository.readLines(['rev-list', ...options, ...revisions, '--'])) {
    const [time, id, ...parents] = line.split(' ');
    if (parents.length === 0 && (await repository.isShallowEnd(id))) log.shallowAfter ??= log.commits.length;
    else log.commits.push({ id, time: Number(time), parents });
  }
  return log;
}

/** The dates, authors and messages of these commits, newest first. The ends of a shallow clone are left out. */
export async function readCommits(repository: Repository, ids: readonly string[]): Promise<LoggedCommit[]> {
  if (ids.length === 0) return [];
  const options = ['--no-walk', '--encoding=UTF-8', '--format=%x00%H %aI %P%x00%an%x00%B%x00', '--stdin'];
  const output = await repository.read(['rev-list', ...options], ids);
  const fields = output.toString('latin1').split('\0');
  const commits: LoggedCommit[] = [];
  for (let at = 1; at + 2 < fields.length; at += 4) {
    const [id, date, ...parents] = fields[at].trim().split(' ');
    if (parents.length === 0 && (await repository.isShallowEnd(id))) continue;
    const [author, message] = [fields[at + 1], fields[at + 2]].map((field) => Buffer.from(field, 'latin1'));
    commits.push({ id, date: date.slice(0, 10), author, message, parents });
  }
  return commits;
}
