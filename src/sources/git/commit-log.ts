/** Reads the dates, authors and messages of commits. */
import { NotInRepository, type Repository } from './repository.ts';

interface LoggedCommit {
  id: string;
  /** The author's, as `2025-01-31`. */
  date: string;
  /** As git gives them, which for an old commit may not be UTF-8. */
  author: Buffer;
  message: Buffer;
  parents: string[];
}

/**
 * The last commits up to `tip`, newest first. It uses git's plumbing, since a repository's config can make `git log`
 * run programs.
 */
export async function readLog(repository: Repository, tip: string, count: number): Promise<LoggedCommit[]> {
  const format = '--format=%x00%H %aI %P%x00%an%x00%B%x00';
  const output = await repository.read(['rev-list', `--max-count=${count}`, '--encoding=UTF-8', format, tip, '--']);
  const fields = output.toString('latin1').split('\0');
  const commits: LoggedCommit[] = [];
  for (let at = 1; at + 2 < fields.length; at += 4) {
    const [id, time, ...parents] = fields[at].trim().split(' ');
    if (parents.length === 0) await refuseShallowEnd(repository, id, commits.length);
    const [author, message] = [fields[at + 1], fields[at + 2]].map((field) => Buffer.from(field, 'latin1'));
    commits.push({ id, date: time.slice(0, 10), author, message, parents });
  }
  return commits;
}

/** Git shows the oldest commit of a shallow clone with no parent, as if it had added every file. */
async function refuseShallowEnd(repository: Repository, id: string, newer: number): Promise<void> {
  if (!/^tree \w+\nparent /.test((await repository.read(['cat-file', 'commit', id])).toString('latin1'))) return;
  throw new NotInRepository(
    `this shallow clone lacks the history that is asked for. Run "git fetch --unshallow" there, or use --history ${newer}.`,
  );
}
