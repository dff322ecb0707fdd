/** Reads the dates, authors and messages of commits. */
import { isUtf8 } from 'node:buffer';
import { textOf } from '../../gate/text-rules.ts';
import { NotInRepository, type Repository } from './repository.ts';

export interface Commit {
  id: string;
  /** The author's, as `2025-01-31`. */
  date: string;
  author: string;
  message: string;
  parents: string[];
}

/**
 * The last commits up to `tip`, newest first. It uses git's plumbing, since a repository's config can make `git log`
 * run programs.
 */
export async function readLog(repository: Repository, tip: string, count: number): Promise<Commit[]> {
  const format = '--format=%x00%H %aI %P%x00%an%x00%B%x00';
  const output = await repository.read(['rev-list', `--max-count=${count}`, '--encoding=UTF-8', format, tip, '--']);
  const fields = output.toString('latin1').split('\0');
  const commits: Commit[] = [];
  for (let at = 1; at + 2 < fields.length; at += 4) {
    const [id, time, ...parents] = fields[at].trim().split(' ');
    if (parents.length === 0) await refuseShallowEnd(repository, id, commits.length);
    const [author, message] = [fields[at + 1], fields[at + 2]].map(decoded);
    commits.push({ id, date: time.slice(0, 10), author, message, parents });
  }
  return commits;
}

/** Old commits may be in a local encoding that they do not declare. */
function decoded(raw: string): string {
  const bytes = Buffer.from(raw, 'latin1');
  if (isUtf8(bytes)) return bytes.toString();
  const file = textOf('', bytes);
  return 'reason' in file ? '(in an encoding that is not recognised)' : file.text;
}

/** Git shows the oldest commit of a shallow clone with no parent, as if it had added every file. */
async function refuseShallowEnd(repository: Repository, id: string, newer: number): Promise<void> {
  if (!/^tree \w+\nparent /.test((await repository.read(['cat-file', 'commit', id])).toString('latin1'))) return;
  throw new NotInRepository(
    `this shallow clone lacks the history that is asked for. Run "git fetch --unshallow" there, or use --history ${newer}.`,
  );
}
