/** Lists the commits of a mounted version, which a stored history cannot tell apart from the others. */

import { setImmediate as nextTurn } from 'node:timers/promises';
import { admitCommits, listCommits } from '../gate/admit-commits.ts';
import { Gate } from '../gate/gate.ts';
import { shortId } from '../sources/git/commit-graph.ts';
import { isWithin } from '../text/paths.ts';
import { isOutOfTime } from './past-refusal.ts';
import type { ProjectPast } from './project-past.ts';

/** `tip` and `without` are the commits of served trees, and never come from a client. */
interface CommitsRequest {
  tip: string;
  /** Its commits are left out. */
  without?: string;
  /** A file or a folder that they must have touched, or empty. */
  inside: string;
}

export interface VersionCommits {
  /** Newest first. */
  commits: { id: string; date: string; subject: string; paths: string[] }[];
  /** Why there may be older ones. */
  cut?: 'limit' | 'time' | 'shallow';
}

const MAX_COMMITS_READ = 20_000;
const MAX_COMMITS_LISTED = 2000;

export async function listVersionCommits(
  past: ProjectPast,
  { tip, without, inside }: CommitsRequest,
): Promise<VersionCommits> {
  const commits: VersionCommits['commits'] = [];
  const gate = new Gate();
  try {
    const revisions = [without ? [tip, `^${without}`] : [tip]];
    const [withheld, filter] = await Promise.all([past.withheld(), past.filterFor([tip])]);
    const log = await listCommits(past.repository, revisions, MAX_COMMITS_READ);
    const listing = await admitCommits(withheld, log.commits, filter);
    for (const commit of listing.commits) {
      if (inside !== '' && !commit.files.some(([, path]) => isWithin(path, [inside]))) continue;
      if (commits.length === MAX_COMMITS_LISTED) return { commits, cut: 'limit' };
      // Masking waits for nothing, so other requests and the deadline need a turn.
      await nextTurn();
      past.signal.throwIfAborted();
      const verdict = await gate.pass({ kind: 'commit', commit }, past.rules);
      if (verdict.kind !== 'served') continue;
      const subject = verdict.file.outline[0].name.slice(commit.date.length + 1);
      commits.push({ id: shortId(commit.id), date: commit.date, subject, paths: [] });
    }
    return {
      commits,
      cut: log.isShallow ? 'shallow' : log.commits.length === MAX_COMMITS_READ ? 'limit' : undefined,
    };
  } catch (error) {
    if (!isOutOfTime(error)) throw error;
    return { commits, cut: 'time' };
  } finally {
    gate.close();
  }
}
