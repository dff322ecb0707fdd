/** Lists the refs that are in reach, for finding the one that a package's version is. */
import type { Ref } from '../sources/git/repository.ts';
import type { ProjectPast } from './project-past.ts';

interface RefList {
  /** Of every tag and branch. */
  names: string[];
  tags: Ref[];
  /** Those of the ids that were asked about that name one commit in reach. */
  commits: string[];
}

export async function listRefs({ reach, repository }: ProjectPast, { ids }: { ids: string[] }): Promise<RefList> {
  const commits: string[] = [];
  for (const id of ids) {
    const found = await reach.resolve(repository, id);
    if (found.kind === 'commit' && found.commit.startsWith(id)) commits.push(found.commit);
  }
  const tags = reach.refs.filter(({ isTag }) => isTag).map(({ name, commit }) => ({ name, commit }));
  return { names: reach.refs.map(({ name }) => name), tags, commits };
}
