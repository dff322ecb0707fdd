import { resolve } from 'node:path';
import { Keeper } from '../freshness/keeper.ts';
import type { Assignment } from '../freshness/keeper-messages.ts';
import { DiskChecker } from '../freshness/source-checker.ts';
import { UsageProblem } from '../problem.ts';
import { IndexReader } from '../store/index-reader.ts';
import type { Library } from '../tools/tools.ts';
import { cachedIndexOf } from './cached-index.ts';
import { locationOf, wantedBy } from './options.ts';
import type { ServeOptions } from './serve-flags.ts';

/** An index that this server keeps up to date, once its keeper is started. */
export async function watchedLibrary(folders: string[], options: ServeOptions): Promise<Library & { keeper: Keeper }> {
  if (process.permission) {
    throw new UsageProblem(
      "Watching builds the index, which Node's permission model does not allow. Build it first, and use a plain serve.",
    );
  }
  const { assignment, names } = await assignmentOf(folders, options);
  const reader = new IndexReader(assignment.location);
  const keeper = new Keeper(assignment, reader, names, options.project === undefined && options.http === undefined);
  return {
    reader,
    keeper,
    projects: options.project,
    checkerFor: (view) => new DiskChecker(view, assignment.location, keeper),
    noIndexAdvice: 'Ask again in a moment.',
  };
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
