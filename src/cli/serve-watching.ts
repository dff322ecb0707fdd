/** `serve --watch` and `serve DIR...`: works out which index the watcher is to keep, and by which rules. */
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { defaultName } from '../config/user-input.ts';
import { withTimeout } from '../freshness/disk.ts';
import { DiskChecker } from '../freshness/disk-checker.ts';
import { type Assignment, Watcher } from '../freshness/watcher.ts';
import { type FolderRequest, requestedProjects } from '../indexer/project-request.ts';
import { errorCode, Problem, UsageProblem } from '../problem.ts';
import { IndexReader } from '../store/index-reader.ts';
import { DEFAULT_INDEX_NAME, type IndexLocation, locateIndex } from '../store/location.ts';
import type { Upkeep } from '../tools/render/advice.ts';
import { REMOTE, WatchedIndex } from '../tools/served-index.ts';
import { upkeepOf } from './open-index.ts';
import { cacheFolder, locationOf, readRequest, type ServeOptions } from './options.ts';
import { commandLine } from './shell.ts';

/** The handshake waits no longer than this for the folders. */
const CHECK_WAIT_MS = 200;
/** It does not follow the format's version, since an index of an older format must still be found, served and upgraded. */
const KEY_VERSION = 1;

export async function openWatchedIndex(folders: string[], options: ServeOptions): Promise<WatchedIndex<Watcher>> {
  if (process.permission) {
    throw new UsageProblem(
      "Watching builds the index, which Node's permission model does not allow. Build it first, and use a plain serve.",
    );
  }
  const { assignment, names } = await makeAssignment(folders, options);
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

async function makeAssignment(
  folders: string[],
  options: ServeOptions,
): Promise<{ assignment: Assignment; names: string[] }> {
  const wanted = await readRequest(folders, { ...options, replace: folders.length > 0 });
  if (wanted.kind === 'config') {
    const rules = { kind: 'config file', path: resolve(options.config ?? '') } as const;
    return {
      assignment: { location: locationOf(options), rules },
      names: wanted.config.projects.map(({ name }) => name),
    };
  }
  const { location, names } =
    folders.length > 0 ? await locateCachedIndex(wanted) : { location: locationOf(options), names: [] };
  // Given folders, each build would look at all of them to find duplicates, and one may hang. So unless two have the same
  // name, the watcher gets them as a config.
  const projects = folders.flatMap((folder) => requestedProjects({ ...wanted, folders: [folder] }, []));
  const isPlain = folders.length > 0 && new Set(projects.map(({ name }) => name)).size === folders.length;
  const config = { projects };
  return {
    assignment: { location, rules: { kind: 'request', request: isPlain ? { kind: 'config', config } : wanted } },
    names,
  };
}

/** The cache has one index for each set of folders and rules. Its place is found without the folders, which may be offline. */
async function locateCachedIndex(wanted: FolderRequest): Promise<{ location: IndexLocation; names: string[] }> {
  const { include, exclude, files, ref, versions, history, installed } = wanted.flags;
  // These enter the key only if they are given, so that the indexes that earlier releases have cached are found.
  const fromGit = ref || versions?.length || history ? [ref, versions, history] : [];
  const added = [...fromGit, ...(installed ? ['installed'] : [])];
  const projects = wanted.folders.map(asWritten);
  const asSet = (items: readonly unknown[]): string[] => [...new Set(items.map((item) => JSON.stringify(item)))].sort();
  const key = JSON.stringify([KEY_VERSION, asSet(projects), asSet(include), asSet(exclude), files, ...added]);
  const folder = createHash('sha256').update(key).digest('hex').slice(0, 32);
  const location = locateIndex(join(cacheFolder(), folder, DEFAULT_INDEX_NAME));
  if (!existsSync(location.manifest) && (await allAnswer(projects.map(({ root }) => root)))) refuseMistakes(wanted);
  return { location, names: [...new Set(projects.map(({ name }) => name))].sort() };
}

function asWritten(argument: string): { name: string; root: string } {
  const [, name, folder] = /^([^=/\\]+)=(.+)$/.exec(argument) ?? [];
  const root = (name === undefined ? argument : folder).replace(/"$/, '');
  return { name: name?.normalize('NFC') ?? defaultName(resolve(root.replaceAll('\\', '/'))), root: resolve(root) };
}

/** Whether every root answers in time, if only with an error. */
async function allAnswer(roots: readonly string[]): Promise<boolean> {
  const answers = roots.map((root) =>
    withTimeout(root, () => stat(root)).then(Boolean, (error) => errorCode(error) !== undefined),
  );
  const timeUp = sleep(CHECK_WAIT_MS, [false], { ref: false });
  return (await Promise.race([Promise.all(answers), timeUp])).every(Boolean);
}

/** With no folder to serve it is better not to start, since a client shows a failed start but seldom a server's log. */
function refuseMistakes(wanted: FolderRequest): void {
  const projects = requestedProjects(wanted, []);
  if (projects.some(({ root }) => existsSync(root))) return;
  const [missing] = projects;
  throw new Problem(
    `${missing.name} (${missing.root}): the root does not exist. A server starts wherever its client is, so give an absolute path.`,
  );
}
