import { join, relative, sep } from 'node:path';
import { type BuildOptions, buildIndex } from '../indexer/build.ts';
import { previewBuild } from '../indexer/preview.ts';
import { PreviousIndex } from '../indexer/previous-index.ts';
import { wantedProjects } from '../indexer/project-specs.ts';
import { Problem } from '../problem.ts';
import { IndexReader } from '../store/index-reader.ts';
import type { IndexLocation } from '../store/location.ts';
import { acquireLock } from '../store/lock.ts';
import type { ProjectRecord } from '../store/manifest.ts';
import type { Snapshot } from '../store/snapshot.ts';
import { markOf } from './watched-tree.ts';

export interface Update {
  projects: Omit<ProjectRecord, 'files'>[];
  /** What a person should hear of. Absent if nothing was built. */
  notes?: string[];
}

/**
 * Builds if the index differs from the disk. Servers that share an index take turns, so only the first one builds.
 * A `suspect` that has indeed been edited saves the walk that would look for a difference.
 */
export async function updateIndex(request: BuildOptions, suspect?: string): Promise<Update> {
  const options = { ...request, unattended: true };
  const seen = markOf(options.location.manifest);
  const before = suspect && isEdited(suspect, options.location) ? undefined : await unchanged(options);
  if (before) return before;
  const endTurn = await takeTurn(options);
  try {
    const after = markOf(options.location.manifest) === seen ? undefined : await unchanged(options);
    if (after) return after;
    const { manifest, departures, warnings, failures } = await buildIndex(options);
    const labelled = [...warnings.map((text) => `warning: ${text}`), ...failures.map((text) => `error: ${text}`)];
    return { projects: manifest.projects, notes: [...departures, ...labelled] };
  } finally {
    await endTurn();
  }
}

function isEdited(file: string, location: IndexLocation): boolean {
  let snapshot: Snapshot | undefined;
  try {
    snapshot = new IndexReader(location).current();
    for (const project of snapshot?.projects ?? []) {
      const at = project.files.indexOf(relative(project.realRoot, file).replaceAll(sep, '/').normalize('NFC'));
      const stored = at < 0 ? undefined : snapshot?.file(project.firstFile + at);
      if (stored) return stored.shard.stamp(stored.slot).join() !== markOf(file);
    }
  } catch (error) {
    // The walk knows what to do about an index that cannot be read.
    if (!(error instanceof Problem)) throw error;
  } finally {
    snapshot?.close();
  }
  return false;
}

async function unchanged(options: BuildOptions): Promise<Update | undefined> {
  const { location, wanted } = options;
  const { manifest, projects: recorded } = new PreviousIndex(location, wanted);
  // Throws before anything is created, if there is nothing to index.
  wantedProjects(wanted, recorded);
  if (!manifest || ('config' in wanted && wanted.config.maxReplyBytes !== manifest.maxReplyBytes)) return undefined;
  const { changes, surveys } = await previewBuild(options);
  const projects = surveys.map(({ record }) => record);
  const hasChanges = changes.some(({ added, changed, removed }) => added.length + changed.length + removed.length > 0);
  return hasChanges || factsOf(projects) !== factsOf(recorded) ? undefined : { projects };
}

function factsOf(projects: Update['projects']): string {
  const facts = projects.map(({ name, root, realRoot, description, rules, admitted, commit, stale, analysis }) => {
    const settings = Object.entries(rules).filter(([, value]) => value !== undefined);
    return [name, root, realRoot, description, settings.sort(), admitted, commit, stale, analysis];
  });
  return JSON.stringify(facts);
}

/** This lock only saves work, so trouble with it is no reason to stop: the build's own lock keeps the index whole. */
async function takeTurn({ location, onWaitForLock, signal }: BuildOptions): Promise<() => Promise<void>> {
  try {
    const unlock = await acquireLock(join(location.shards, 'watch-lock'), { signal, onWait: onWaitForLock });
    return () => unlock().catch(() => {});
  } catch {
    signal?.throwIfAborted();
    return async () => {};
  }
}
