import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { defaultName } from '../config/project-name.ts';
import { withTimeout } from '../freshness/disk.ts';
import { type ProjectRequest, requestedProjects } from '../indexer/project-request.ts';
import { errorCode, Problem } from '../problem.ts';
import { DEFAULT_INDEX_NAME, type IndexLocation, locateIndex } from '../store/location.ts';
import { cacheFolder } from './user-folders.ts';

/** The handshake waits no longer than this for the folders. */
const CHECK_WAIT_MS = 200;
/** Not the format's version: a cached index of an older format must be found, so that it is served and upgraded. */
const KEY_VERSION = 1;

type Folders = Exclude<ProjectRequest, { config: unknown }>;

/** The cache has one index for each set of folders and rules. Its place is found without the folders, which may be offline. */
export async function cachedIndexOf(wanted: Folders): Promise<{ location: IndexLocation; names: string[] }> {
  const { include, exclude, files, ref, versions, history } = wanted.flags;
  // Left out where unused, so that such a cache stays where an earlier release put it.
  const fromGit = ref || versions?.length || history ? [ref, versions, history] : [];
  const projects = wanted.folders.map(asWritten);
  const asSet = (items: readonly unknown[]): string[] => [...new Set(items.map((item) => JSON.stringify(item)))].sort();
  const key = JSON.stringify([KEY_VERSION, asSet(projects), asSet(include), asSet(exclude), files, ...fromGit]);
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

async function allAnswer(roots: readonly string[]): Promise<boolean> {
  const answers = roots.map((root) =>
    withTimeout(root, () => stat(root)).then(Boolean, (error) => errorCode(error) !== undefined),
  );
  const timeUp = sleep(CHECK_WAIT_MS, [false], { ref: false });
  return (await Promise.race([Promise.all(answers), timeUp])).every(Boolean);
}

/** With no folder to serve it is better not to start: a client shows that, but seldom a server's log. */
function refuseMistakes(wanted: Folders): void {
  const projects = requestedProjects(wanted, []);
  if (projects.some(({ root }) => existsSync(root))) return;
  const [missing] = projects;
  throw new Problem(
    `${missing.name} (${missing.root}): the root does not exist. A server starts wherever its client is, so give an absolute path.`,
  );
}
