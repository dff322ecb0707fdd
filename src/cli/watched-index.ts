import { resolve } from 'node:path';
import { Keeper } from '../freshness/keeper.ts';
import type { Assignment } from '../freshness/keeper-messages.ts';
import { WatchedIndex } from '../freshness/watched-index.ts';
import { UsageProblem } from '../problem.ts';
import { IndexReader } from '../store/index-reader.ts';
import { cachedIndexOf } from './cached-index.ts';
import { locationOf, wantedBy } from './options.ts';
import type { ServeOptions } from './serve-options.ts';

export async function watchedIndex(folders: string[], options: ServeOptions): Promise<WatchedIndex> {
  if (process.permission) {
    throw new UsageProblem(
      "Watching builds the index, which Node's permission model does not allow. Build it first, and use a plain serve.",
    );
  }
  const { assignment, names } = await assignmentOf(folders, options);
  const reader = new IndexReader(assignment.location);
  const keeper = new Keeper(assignment, reader, names, options.project === undefined && options.http === undefined);
  return new WatchedIndex(reader, keeper);
}

async function assignmentOf(
  folders: string[],
  options: ServeOptions,
): Promise<{ assignment: Assignment; names: string[] }> {
  const wanted = await wantedBy(folders, { ...options, replace: folders.length > 0 });
  if ('config' in wanted) {
    const assignment = { location: locationOf(options), wanted: { configFile: resolve(options.config ?? '') } };
    return { assignment, names: wanted.config.projects.map(({ name }) => name) };
  }
  const { location, names } =
    folders.length > 0 ? await cachedIndexOf(wanted) : { location: locationOf(options), names: [] };
  return { assignment: { location, wanted }, names };
}
