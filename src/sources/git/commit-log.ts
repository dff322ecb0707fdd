/** Reads the dates, authors and messages of commits. */
import type { Repository } from './repository.ts';

export interface LoggedCommit {
  id: string;
  /** The author's, as `2025-01-31`. */
  date: string;
  /** The committer's, in seconds. Git orders a log by it. */
  time: number;
  /** As git gives them, which for an old commit may not be UTF-8. */
  author: Buffer;
  message: Buffer;
  parents: string[];
}

interface Log {
  /** Newest first. */
  commits: LoggedCommit[];
  /** Set if a shallow clone ends within the commits that were asked for: how many come before the first such end. */
  shallowAfter?: number;
}

/**
 * The last commits of some revisions: ids, or with a `^` before them, ids whose commits are left out. It uses git's
 * plumbing, since a repository's config can make `git log` run programs.
 */
export async function readLog(repository: Repository, revisions: readonly string[], count: number): Promise<Log> {
  const format = '--format=%x00%H %aI %ct %P%x00%an%x00%B%x00';
  const options = [`--max-count=${count}`, '--encoding=UTF-8', format];
  const fields = (await repository.read(['rev-list', ...options, ...revisions, '--'])).toString('latin1').split('\0');
  const log: Log = { commits: [] };
  for (let at = 1; at + 2 < fields.length; at += 4) {
    const [id, date, time, ...parents] = fields[at].trim().split(' ');
    const [author, message] = [fields[at + 1], fields[at + 2]].map((field) => Buffer.from(field, 'latin1'));
    if (parents.length === 0 && (await isShallowEnd(repository, id))) log.shallowAfter ??= log.commits.length;
    else log.commits.push({ id, date: date.slice(0, 10), time: Number(time), author, message, parents });
  }
  return log;
}

/** Git shows the oldest commit of a shallow clone with no parent, as if it had added every file. */
async function isShallowEnd(repository: Repository, id: string): Promise<boolean> {
  return /^tree \w+\nparent /.test((await repository.read(['cat-file', 'commit', id])).toString('latin1'));
}
