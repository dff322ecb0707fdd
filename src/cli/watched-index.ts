import { resolve } from 'node:path';
import { DiskChecker } from '../freshness/source-checker.ts';
import { type Assignment, Watcher } from '../freshness/watcher.ts';
import { requestedProjects } from '../indexer/project-request.ts';
import { UsageProblem } from '../problem.ts';
import { IndexReader } from '../store/index-reader.ts';
import type { Upkeep } from '../tools/advice.ts';
import { REMOTE, WatchedIndex } from '../tools/served-index.ts';
import { cachedIndexOf } from './cached-index.ts';
import { upkeepOf } from './open-index.ts';
import { locationOf, wantedBy } from './options.ts';
import type { ServeOptions } from './serve-options.ts';
import { commandLine } from './shell.ts';

export async function watchedIndex(folders: string[], options: ServeOptions): Promise<WatchedIndex<Watcher>> {
  if (process.permission) {
    throw new UsageProblem(
      "Watching builds the index, which Node's permission model does not allow. Build it first, and use a plain serve.",
    );
  }
  const { assignment, names } = await assignmentOf(folders, options);
  const { location } = assignment;
  const upkeep: Upkeep = folders.length > 0 ? { kind: 'server arguments' } : upkeepOf(options, true);
  const advice = options.http === undefined ? { upkeep, commandLine } : REMOTE;
  return new WatchedIndex(
    new IndexReader(location),
    advice,
    new DiskChecker(location, true),
    new Watcher(assignment),
    names,
  );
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
  // Folders are compared with one another in each build, and one of them may hang. Without a clash there is no need.
  const projects = folders.flatMap((folder) => requestedProjects({ ...wanted, folders: [folder] }, []));
  const isPlain = folders.length > 0 && new Set(projects.map(({ name }) => name)).size === folders.length;
  const config = { projects: projects.map((project) => ({ ...project, origin: '' })) };
  return { assignment: { location, wanted: isPlain ? { config } : wanted }, names };
}
