/** Tells for one call whether each project is current, from what a watcher reports and from a look at the disk. */
import { parentNameOf } from '../search/paths.ts';
import type { FileInfo, Searcher } from '../search/searcher.ts';
import type { Tree } from '../store/snapshot.ts';
import { sourceKindOf } from '../store/tree-facts.ts';

/** How a project's source stands to the index. It is `outdated` only where no watcher will update it. */
export type SourceState = 'current' | 'updating' | 'failed' | 'unreachable' | 'outdated';

/** The first sign that a source is not what the index has. `unchecked` means that none was found, but not every file was compared. */
export type Difference =
  | { kind: 'files'; files: { path: string; isDeleted: boolean }[] }
  | { kind: 'commit'; commit: string; branch?: string }
  | { kind: 'ref'; name: string; change: 'has moved' | 'may have moved' | 'is gone' }
  | { kind: 'root' | 'edits' | 'additions' | 'unreachable' | 'unchecked' };

/** Compares the index with its sources, which queries never look at themselves. It waits up to `limitMs` for disks. */
export interface SourceChecker {
  compareFiles(searcher: Searcher, files: readonly FileInfo[], limitMs: number): Promise<Map<Tree, Difference>>;
  compareProjects(searcher: Searcher, projects: Tree[], limitMs: number): Promise<Map<Tree, Difference>>;
}

/** What a watcher knows of one caller's projects. */
export interface WatchReport {
  /** Set where the state is that of the whole index, as with a broken config. */
  all?: SourceState;
  /** The projects that are not current. A new project may not be in the index yet. */
  states: [name: string, state: SourceState][];
  /** `progress` and `cause` concern the whole index, and are given only to a caller who may see all of it. */
  progress?: { filesRead: number; filesToRead: number } | 'waiting for another build';
  cause?: string;
}

export interface IndexWatcher {
  /** Waits briefly for updates that are under way. If the index is missing, it has it built. */
  report(visible: readonly string[] | undefined, isIndexMissing: boolean): Promise<WatchReport>;
  noteChanged(project: string): void;
  noteDamage(): void;
}

export interface ProjectState {
  name: string;
  state: SourceState;
  /** Absent if it is not in the index yet. */
  project?: Tree;
  difference?: Difference;
}

/** Where one call learns the projects' states from. */
export interface StateSources {
  checker?: SourceChecker;
  watcher?: IndexWatcher;
  /** Taken before the call's snapshot, so that an update in between cannot pass old text off as current. */
  report?: WatchReport;
}

const LIMIT_MS = 1000;
/** A search with hits has those files compared anyway, so it spends less on the rest, and reuses a recent result. */
const WITH_HITS = { limitMs: 100, reuseMs: 1000, projects: 50 };
const recent = new WeakMap<Tree, { at: number; difference?: Difference }>();

/** The one state of each project, as one call sees it. */
export class ProjectStates {
  private readonly compared = new Map<Tree, Difference | undefined>();
  private readonly watched: Map<string, SourceState>;

  constructor(
    private readonly searcher: Searcher,
    private readonly sources: StateSources,
  ) {
    this.watched = new Map(sources.report?.states);
  }

  get isWatched(): boolean {
    return this.sources.watcher !== undefined;
  }

  /** For a reply that draws on all of these projects, and shows these files of them. */
  async checkProjects(projects: readonly Tree[], files: readonly FileInfo[] = []): Promise<ProjectState[]> {
    const shown = await this.compareFiles(files);
    const hasHits = files.length > 0;
    const toCompare = (hasHits && projects.length > WITH_HITS.projects ? [] : projects).filter((project) => {
      const last = recent.get(project);
      if (hasHits && last && performance.now() - last.at < WITH_HITS.reuseMs)
        this.compared.set(project, last.difference);
      return isLocal(project) && !shown.has(project) && !this.compared.has(project);
    });
    const limitMs = hasHits ? WITH_HITS.limitMs : LIMIT_MS;
    const found = await this.sources.checker?.compareProjects(this.searcher, toCompare, limitMs);
    for (const project of toCompare) {
      this.compared.set(project, found?.get(project));
      recent.set(project, { at: performance.now(), difference: found?.get(project) });
    }
    return projects.map((project) => this.decideState(project, shown.get(project) ?? this.compared.get(project)));
  }

  /** For a reply that draws on this file alone. */
  async checkFile(file: FileInfo): Promise<ProjectState> {
    return this.decideState(file.project, (await this.compareFiles([file])).get(file.project));
  }

  /** Projects that a watcher has yet to bring into the index. */
  comingProjects(): ProjectState[] {
    const present = new Set(this.searcher.projects.map(({ name }) => name));
    return [...this.watched].filter(([name]) => !present.has(name)).map(([name, state]) => ({ name, state }));
  }

  private async compareFiles(files: readonly FileInfo[]): Promise<Map<Tree, Difference>> {
    const onDisk = files.filter(({ project }) => isLocal(project));
    return (await this.sources.checker?.compareFiles(this.searcher, onDisk, LIMIT_MS)) ?? new Map();
  }

  private decideState(project: Tree, difference: Difference | undefined): ProjectState {
    const { watcher, report } = this.sources;
    const owner = parentNameOf(project);
    const differs = difference !== undefined && difference.kind !== 'unchecked';
    // A network share sends no file events, so the watcher may not know of this change.
    if (differs && project.stale === undefined) watcher?.noteChanged(owner);
    const isUnreachable = project.stale !== undefined || difference?.kind === 'unreachable';
    const seen = isUnreachable ? 'unreachable' : differs ? (watcher ? 'updating' : 'outdated') : 'current';
    return { name: project.name, project, difference, state: this.watched.get(owner) ?? report?.all ?? seen };
  }
}

/** A mounted tree has just been read, so there is nothing to compare it with. */
function isLocal(project: Tree): boolean {
  return !project.isMounted && sourceKindOf(project) !== 'url';
}
