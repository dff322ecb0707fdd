import { basename } from 'node:path';
import { wholeProject } from '../search/paths.ts';
import type { Searcher } from '../search/searcher.ts';
import type { IndexLocation } from '../store/location.ts';
import type { Project } from '../store/snapshot.ts';
import { clipEnd } from '../text/clip.ts';
import { printableLine } from '../text/printable.ts';
import { checkoutAt } from './checkout.ts';
import type { RootOnDisk } from './root-on-disk.ts';

export interface DriftQuestion {
  searcher: Searcher;
  project: Project;
  location: IndexLocation;
  /** When a watcher last found nothing to build. It may have passed over files that the index does not list as skipped. */
  agreedAt?: number;
  /** Whether there is time to look at each file and folder. */
  isThorough: boolean;
}

const MAY_HAVE_GROWN = 'files may have been added since';
/** A share's clock is not ours. */
const CLOCK_SLACK_MS = 60_000;

/** In a few words, the first sign that a project on disk is no longer what the index has. */
export async function driftOf(disk: RootOnDisk, question: DriftQuestion): Promise<string | undefined> {
  const { searcher, project, agreedAt = 0, isThorough } = question;
  await disk.assertReachable();
  const isTracked = project.admitted === 'tracked';
  const { commit, branch, listedAt = 0 } = isTracked || project.commit ? await checkoutAt(disk, project.realRoot) : {};
  if (commit && commit !== project.commit) {
    return `its checkout has moved on to ${commit.slice(0, 7)}${branch ? ` (${clipEnd(printableLine(branch), 40)})` : ''}`;
  }
  for (const file of isThorough ? searcher.list(wholeProject(project)) : []) {
    if (await disk.fateOf(file)) return 'files have changed on disk since';
  }
  // Where only tracked files are served, a new file counts from the moment of `git add`.
  if (isTracked)
    return Math.floor(listedAt) > Math.max(agreedAt, Date.parse(project.builtAt)) ? MAY_HAVE_GROWN : undefined;
  return isThorough && (await hasNewEntry(disk, question)) ? MAY_HAVE_GROWN : undefined;
}

async function hasNewEntry(disk: RootOnDisk, { project, location, agreedAt }: DriftQuestion): Promise<boolean> {
  const known = new Set([...project.files, ...project.skipped.map(({ path }) => path.replace(/\/$/, ''))]);
  const folders = new Set(['']);
  for (const path of known) {
    for (let slash = path.indexOf('/'); slash > 0; slash = path.indexOf('/', slash + 1)) {
      folders.add(path.slice(0, slash + 1));
    }
  }
  const unlisted = ['.git', basename(location.manifest), basename(location.shards)];
  const since = agreedAt || Date.parse(project.builtAt) - CLOCK_SLACK_MS;
  const unknownFolders = new Set<string>();
  for (const folder of folders) {
    if (!unknownFolders.has(folder) && ((await disk.entry(folder))?.ctimeMs ?? 0) < since) continue;
    for (const name of await disk.folder(folder)) {
      const path = folder + name;
      if (unlisted.includes(name) || known.has(path) || folders.has(`${path}/`)) continue;
      if (!(await disk.entry(path))?.isDirectory()) return true;
      // It may be empty, or hold only the index itself.
      unknownFolders.add(`${path}/`);
      folders.add(`${path}/`);
    }
  }
  return false;
}
