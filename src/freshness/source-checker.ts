import { join } from 'node:path';
import { errorCode, Problem } from '../problem.ts';
import { wholeProject } from '../search/paths.ts';
import type { FileInfo, Searcher } from '../search/searcher.ts';
import type { IndexLocation } from '../store/location.ts';
import { sameStamp, stampOf } from '../store/shard-format.ts';
import type { Project } from '../store/snapshot.ts';
import type { Difference, SourceChecker } from '../tools/project-states.ts';
import { checkoutAround } from './checkout.ts';
import { Disk, withTimeout } from './disk.ts';
import { hasNewFile, indexPathsIn } from './new-files.ts';

/** Files that one call compares to vouch for whole projects. */
const MAX_FILES_COMPARED = 1000;

class OutOfTime extends Error {}

/** Compares an index with its working trees, on the server's own threads. */
export class DiskChecker implements SourceChecker {
  constructor(
    private readonly location: IndexLocation,
    /** A watcher does not rewrite the index for a file that it skips, so the index cannot tell which files are new. */
    private readonly isWatched = false,
  ) {}

  compareFiles(files: readonly FileInfo[], limitMs: number): Promise<Map<Project, Difference>> {
    return compareEach([...new Set(files.map(({ project }) => project))], limitMs, async (project, disk) => {
      const changed: { path: string; isDeleted: boolean }[] = [];
      for (const file of files.filter((file) => file.project === project)) {
        const change = await changeOf(disk, file);
        if (change) changed.push({ path: file.path, isDeleted: change === 'deleted' });
      }
      if (changed.length === 0) return undefined;
      return (await isEmpty(disk, project)) ? { kind: 'unreachable' } : { kind: 'files', files: changed };
    });
  }

  compareProjects(searcher: Searcher, projects: Project[], limitMs: number): Promise<Map<Project, Difference>> {
    let filesLeft = MAX_FILES_COMPARED;
    const smallestFirst = projects.toSorted((a, b) => a.files.length - b.files.length);
    return compareEach(smallestFirst, limitMs, async (project, disk) => {
      if (await isEmpty(disk, project)) return { kind: 'unreachable' };
      const isTracked = project.admitted === 'tracked';
      const checkout = isTracked || project.commit ? await checkoutAround(disk, project.realRoot) : undefined;
      const { commit, branch } = checkout ?? {};
      if (commit && commit !== project.commit) return { kind: 'commit', commit, branch };
      filesLeft -= project.files.length;
      for (const file of filesLeft >= 0 ? searcher.list(wholeProject(project)) : []) {
        if (await changeOf(disk, file)) return { kind: 'edits' };
      }
      // Where only tracked files are served, a new file counts from the moment of `git add`.
      const gitIndex = isTracked && checkout ? await disk.stats(join(checkout.gitFolder, 'index')) : undefined;
      const mayHaveGrown = async (): Promise<boolean> =>
        isTracked
          ? Math.floor(gitIndex?.mtimeMs ?? 0) > Date.parse(project.builtAt)
          : filesLeft >= 0 && hasNewFile(disk, project.root, this.knownPaths(project));
      if (!this.isWatched && (await mayHaveGrown())) return { kind: 'additions' };
      return filesLeft >= 0 ? undefined : { kind: 'unchecked' };
    });
  }

  private knownPaths({ files, skipped, realRoot }: Project): Set<string> {
    return new Set([...files, ...skipped.map(({ path }) => path), ...indexPathsIn(realRoot, this.location)]);
  }
}

/** `limitMs` bounds the time spent waiting for disks that do answer. Time spent on other calls does not count. */
async function compareEach(
  projects: readonly Project[],
  limitMs: number,
  compare: (project: Project, disk: Disk) => Promise<Difference | undefined>,
): Promise<Map<Project, Difference>> {
  const differences = new Map<Project, Difference>();
  let waitedMs = 0;
  for (const project of projects) {
    const disk = new Disk((operation) =>
      withTimeout(project.root, async () => {
        if (waitedMs > limitMs) throw new OutOfTime();
        const idleBefore = performance.nodeTiming.idleTime;
        return operation().finally(() => {
          waitedMs += performance.nodeTiming.idleTime - idleBefore;
        });
      }),
    );
    try {
      const difference = await compare(project, disk);
      if (difference) differences.set(project, difference);
    } catch (error) {
      if (error instanceof Problem) throw error;
      // Node's permission model may hide a root that is perfectly well, and then there is nothing to say.
      if (errorCode(error) === 'ERR_ACCESS_DENIED') continue;
      differences.set(project, { kind: error instanceof OutOfTime ? 'unchecked' : 'unreachable' });
    }
  }
  return differences;
}

/** The mount point of an offline share is an empty folder. */
async function isEmpty(disk: Disk, { root }: Project): Promise<boolean> {
  return (await disk.names(root)).length === 0;
}

/** The index's paths are NFC. The disk may spell one otherwise, or have it in two spellings of which one is served. */
async function changeOf(disk: Disk, file: FileInfo): Promise<'changed' | 'deleted' | undefined> {
  const { project, relativePath, stamp } = file;
  const direct = await disk.stats(join(project.root, relativePath));
  if (direct && sameStamp(stampOf(direct), stamp)) return undefined;
  let spellings = relativePath === relativePath.normalize('NFD') ? [] : [project.root];
  for (const step of relativePath.split('/')) {
    const within = async (folder: string): Promise<string[]> =>
      (await disk.names(folder)).filter((name) => name.normalize('NFC') === step).map((name) => join(folder, name));
    spellings = (await Promise.all(spellings.map(within))).flat();
  }
  const others = await Promise.all(spellings.map((path) => disk.stats(path)));
  if (others.some((stats) => stats && sameStamp(stampOf(stats), stamp))) return undefined;
  return direct || others.length > 0 ? 'changed' : 'deleted';
}
