import { errorCode, Problem } from '../problem.ts';
import type { FileInfo, Searcher } from '../search/searcher.ts';
import type { IndexLocation } from '../store/location.ts';
import type { Project } from '../store/snapshot.ts';
import type { SourceChecker } from '../tools/call.ts';
import { counted, listWithin, remark, shortDate } from '../tools/remarks.ts';
import { DiskVisit } from './disk-visit.ts';
import { driftOf } from './project-drift.ts';
import { RootOnDisk } from './root-on-disk.ts';

/** Files that one call compares with the disk to vouch for a project list or an empty result. */
const MAX_FILES_COMPARED = 1000;
const LIST_BYTES = 160;
const UNREACHABLE = 'its source is unreachable';

/** What brings the index up to date: a person with a command, or a watcher. */
export interface Upkeep {
  /** Told that a reply is stale. Gives the sentence on what to do about it. */
  onStale(visible: readonly Project[], all: readonly Project[]): string;
  /** Present only with a watcher. */
  watch?: {
    /** When it last found the index to agree with the disk. */
    readonly agreedAt: number;
    readonly isBehind: boolean;
  };
}

/** The checker of one call. */
export class DiskChecker implements SourceChecker {
  constructor(
    private readonly searcher: Searcher,
    private readonly allProjects: readonly Project[],
    private readonly location: IndexLocation,
    private readonly upkeep: Upkeep,
  ) {}

  async remarksOnFiles(files: readonly FileInfo[]): Promise<string[]> {
    const visit = new DiskVisit();
    const projects = [...new Set(files.map(({ project }) => project))];
    const distinct = [...new Map(files.map((file) => [file.path, file])).values()];
    const fates = await Promise.all(
      projects.map((project) => {
        const own = distinct.filter((file) => file.project === project);
        return fatesOf(new RootOnDisk(project.root, visit), own).catch((error) => (isUnreachable(error) ? null : []));
      }),
    );
    const differing = fates.flatMap((fate) => fate ?? []);
    const list = listWithin(differing, LIST_BYTES, `${counted(differing.length, 'file')} here changed`);
    return [
      ...(differing.length > 0
        ? [remark(`stale: ${list} since indexing. ${this.upkeep.onStale(this.searcher.projects, this.allProjects)}`)]
        : []),
      ...unreachableRemarks(projects.filter((_, at) => fates[at] === null)),
    ];
  }

  async statesOf(projects: readonly Project[]): Promise<Map<Project, string>> {
    const visit = new DiskVisit();
    const thorough = smallest(projects);
    const states = await Promise.all(
      projects.map(async (project): Promise<[Project, string][]> => {
        const state = await driftOf(new RootOnDisk(project.root, visit), {
          searcher: this.searcher,
          project,
          location: this.location,
          agreedAt: this.upkeep.watch?.agreedAt,
          isThorough: thorough.has(project),
        }).catch((error) => (isUnreachable(error) ? UNREACHABLE : undefined));
        return state ? [[project, state]] : [];
      }),
    );
    return new Map(states.flat());
  }

  async remarksOnAbsence(projects: readonly Project[]): Promise<string[]> {
    const states = await this.statesOf(projects);
    const { watch } = this.upkeep;
    const unreachable = unreachableRemarks(projects.filter((project) => states.get(project) === UNREACHABLE));
    const drifts = [...states].flatMap(([project, state]) =>
      state === UNREACHABLE ? [] : [`${dated(project)}: ${state}`],
    );
    if (drifts.length > 0 || watch?.isBehind) {
      const list = listWithin(drifts, LIST_BYTES, 'the index may lack the latest changes');
      return [
        remark(`stale: ${list}. ${this.upkeep.onStale(this.searcher.projects, this.allProjects)}`),
        ...unreachable,
      ];
    }
    const thorough = smallest(projects);
    const unproven = watch ? [] : projects.filter((project) => !thorough.has(project) && !states.has(project));
    const list = listWithin(unproven.map(dated), LIST_BYTES, counted(unproven.length, 'large project'));
    return [...(unproven.length > 0 ? [remark(`Not checked for uncommitted edits: ${list}.`)] : []), ...unreachable];
  }
}

async function fatesOf(disk: RootOnDisk, files: readonly FileInfo[]): Promise<string[]> {
  const fates: string[] = [];
  for (const file of files) {
    const fate = await disk.fateOf(file);
    if (fate === 'deleted') await disk.assertReachable();
    if (fate) fates.push(`${file.path} ${fate === 'deleted' ? 'was deleted' : 'has changed'}`);
  }
  return fates;
}

/** Node's permission model may keep us from a root that is perfectly well, and then there is nothing to say. */
function isUnreachable(error: unknown): boolean {
  if (error instanceof Problem) throw error;
  return errorCode(error) !== 'ERR_ACCESS_DENIED';
}

/** As many projects as can be compared file by file. */
function smallest(projects: readonly Project[]): Set<Project> {
  let files = 0;
  return new Set(
    projects
      .toSorted((a, b) => a.files.length - b.files.length)
      .filter((project) => {
        files += project.files.length;
        return files <= MAX_FILES_COMPARED;
      }),
  );
}

function dated({ name, builtAt }: Project): string {
  return `${name} (indexed ${shortDate(builtAt)})`;
}

function unreachableRemarks(projects: readonly Project[]): string[] {
  if (projects.length === 0) return [];
  const fallback = `${counted(projects.length, 'project')} (indexed ${shortDate(projects[0].builtAt)})`;
  return [remark(`stale: the source is unreachable for ${listWithin(projects.map(dated), LIST_BYTES, fallback)}`)];
}
