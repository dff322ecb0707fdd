/** Compares an index with its working trees and refs during a call, so that the reply can say what is stale. */
import { join } from 'node:path';
import { errorCode, Problem } from '../problem.ts';
import { isHistory, isPastTree, wholeProject } from '../search/paths.ts';
import type { FileInfo, Searcher } from '../search/searcher.ts';
import { GitFiles, type GitFolders, reftableListFile, trackedListFile } from '../sources/git/git-files.ts';
import type { IndexLocation } from '../store/location.ts';
import { sameStamp, stampOf } from '../store/shard-format.ts';
import type { Tree } from '../store/snapshot.ts';
import { sourceKindOf } from '../store/tree-facts.ts';
import type { Difference, SourceChecker } from '../tools/project-states.ts';
import { Disk, hasNewFile, indexPathsIn, withTimeout } from './disk.ts';

/** The most files that one call compares in order to say that whole projects are up to date. */
const MAX_FILES_COMPARED = 1000;

class OutOfTime extends Error {}

export class DiskChecker implements SourceChecker {
  constructor(
    private readonly location: IndexLocation,
    /**
     * With a watcher, new files and moved refs are left to it. We would judge them by the date of the index, and a watcher
     * leaves that date alone when a change makes no difference to what is served.
     */
    private readonly isWatched = false,
  ) {}

  compareFiles(searcher: Searcher, files: readonly FileInfo[], limitMs: number): Promise<Map<Tree, Difference>> {
    return compareEach([...new Set(files.map(({ project }) => project))], limitMs, async (project, disk) => {
      if (sourceKindOf(project) === 'ref') return this.compareRef(disk, searcher, project);
      const changed: { path: string; isDeleted: boolean }[] = [];
      for (const file of files.filter((file) => file.project === project)) {
        const change = await compareFile(disk, file);
        if (change) changed.push({ path: file.path, isDeleted: change === 'deleted' });
      }
      if (changed.length === 0) return rootDifference(disk, project);
      return (await isEmpty(disk, project)) ? { kind: 'unreachable' } : { kind: 'files', files: changed };
    });
  }

  compareProjects(searcher: Searcher, projects: Tree[], limitMs: number): Promise<Map<Tree, Difference>> {
    let filesLeft = MAX_FILES_COMPARED;
    const smallestFirst = projects.toSorted((a, b) => a.files.length - b.files.length);
    return compareEach(smallestFirst, limitMs, async (project, disk) => {
      if (sourceKindOf(project) === 'ref') return this.compareRef(disk, searcher, project);
      if (await isEmpty(disk, project)) return { kind: 'unreachable' };
      const moved = await rootDifference(disk, project);
      if (moved) return moved;
      const isTracked = project.admitted === 'tracked';
      const gitFiles = new GitFiles(disk);
      const checkout = isTracked || project.commit ? await gitFiles.findCheckout(project.realRoot) : undefined;
      const head = checkout && (await gitFiles.findRef(checkout, 'HEAD'));
      if (head && head.id !== project.commit) {
        return { kind: 'commit', commit: head.id, branch: /^refs\/heads\/(.+)/.exec(head.name)?.[1] };
      }
      filesLeft -= project.files.length;
      for (const file of filesLeft >= 0 ? searcher.list(wholeProject(project)) : []) {
        if (await compareFile(disk, file)) return { kind: 'edits' };
      }
      const mayHaveGrown = async (): Promise<boolean> =>
        isTracked
          ? checkout !== undefined && mayTrackMore(disk, checkout, project)
          : filesLeft >= 0 && hasNewFile(disk, project.root, this.knownPaths(project));
      if (!this.isWatched && (await mayHaveGrown())) return { kind: 'additions' };
      return filesLeft >= 0 ? undefined : { kind: 'unchecked' };
    });
  }

  private async compareRef(disk: Disk, searcher: Searcher, project: Tree): Promise<Difference | undefined> {
    if (this.isWatched) return undefined;
    if (await isEmpty(disk, project)) return { kind: 'unreachable' };
    // A build leaves the date of a version that has not moved, so its project's date says when it was last checked.
    const { builtAt } = searcher.projects.find(({ name }) => isPastTree(project) && name === project.parent) ?? project;
    return (await rootDifference(disk, project)) ?? refDifference(disk, project, builtAt);
  }

  private knownPaths({ files, skipped, realRoot }: Tree): Set<string> {
    return new Set([...files, ...skipped.map(({ path }) => path), ...indexPathsIn(realRoot, this.location)]);
  }
}

/** `limitMs` bounds the time spent waiting for disks that do answer. Time spent on other calls does not count. */
async function compareEach(
  projects: readonly Tree[],
  limitMs: number,
  compare: (project: Tree, disk: Disk) => Promise<Difference | undefined>,
): Promise<Map<Tree, Difference>> {
  const differences = new Map<Tree, Difference>();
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

/** Stamps and commits were taken in the folder that the root led to then, and prove nothing of another. */
async function rootDifference(disk: Disk, { root, realRoot }: Tree): Promise<Difference | undefined> {
  const today = await disk.realPath(root);
  return today === realRoot ? undefined : { kind: today === undefined ? 'unreachable' : 'root' };
}

async function refDifference(disk: Disk, project: Tree, builtAt: string): Promise<Difference | undefined> {
  const gitFiles = new GitFiles(disk);
  const repository = await gitFiles.findRepository(project.realRoot);
  if (!repository) return { kind: 'unreachable' };
  const given = (isPastTree(project) && !isHistory(project) ? project.ref : project.rules.ref) ?? 'HEAD';
  const [name] = given.split(/[~^]/);
  const ref = await gitFiles.findRef(repository, name);
  if (ref?.id === project.commit && name === given) return undefined;
  // Only git can read a tag object or a reftable, or work out `main~2`. The time of the last write stands in.
  const ifWritten = async (file: string): Promise<Difference | undefined> =>
    (await isWrittenSince(disk, file, builtAt)) ? { kind: 'ref', name, change: 'may have moved' } : undefined;
  if (ref)
    return name === given && !ref.mayBeTagObject ? { kind: 'ref', name, change: 'has moved' } : ifWritten(ref.file);
  // A commit's id, alone or as `git describe` writes it, never moves.
  if (/(^|-g)[0-9a-f]{4,64}$/i.test(name)) return undefined;
  const reftable = reftableListFile(repository);
  return (await disk.stats(reftable)) ? ifWritten(reftable) : { kind: 'ref', name, change: 'is gone' };
}

/** Where only tracked files are served, a new file counts from the moment of `git add`, in a submodule too. */
async function mayTrackMore(disk: Disk, checkout: GitFolders, { realRoot, builtAt }: Tree): Promise<boolean> {
  const submodules = await new GitFiles(disk).findSubmodules(checkout, realRoot);
  for (const each of [checkout, ...submodules.checkouts]) {
    if (await isWrittenSince(disk, trackedListFile(each), builtAt)) return true;
  }
  return false;
}

async function isWrittenSince(disk: Disk, file: string, date: string): Promise<boolean> {
  return Math.floor((await disk.stats(file))?.mtimeMs ?? 0) > Date.parse(date);
}

/** The mount point of an offline share is an empty folder. */
async function isEmpty(disk: Disk, { root }: Tree): Promise<boolean> {
  return (await disk.names(root)).length === 0;
}

/** The index's paths are NFC. The disk may spell one otherwise, or have it in two spellings of which one is served. */
async function compareFile(disk: Disk, file: FileInfo): Promise<'changed' | 'deleted' | undefined> {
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
