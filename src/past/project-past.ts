/** One request's view of a project's repository: the commits in reach, and their files as the gate serves them today. */
import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { admitCommitTree, type TreeFilter } from '../gate/admit-commit-tree.ts';
import type { FoundNames } from '../gate/former-names.ts';
import { Gate, type Verdict } from '../gate/gate.ts';
import type { Listing } from '../gate/listing.ts';
import type { LaterName } from '../gate/move-tracer.ts';
import { WithheldPaths } from '../gate/withheld-paths.ts';
import { log } from '../log.ts';
import { errorMessage, Problem } from '../problem.ts';
import { KnownChanges } from '../sources/git/changes.ts';
import { TooMuchOutput } from '../sources/git/git.ts';
import { findRepository } from '../sources/git/git-files.ts';
import { Reach } from '../sources/git/reach.ts';
import { type Ref, Repository } from '../sources/git/repository.ts';
import { RepositoryStamp } from '../sources/git/repository-stamp.ts';
import type { TreeRecord } from '../store/manifest.ts';
import type { Rules } from '../store/rules.ts';
import { pathStarts } from '../text/paths.ts';
import { PastProblem } from './past-refusal.ts';
import { SharedWork } from './shared-work.ts';

/** What the worker is told of a project. It all comes from the index, and none from a client. */
export interface PastProject extends Pick<TreeRecord, 'name' | 'root' | 'realRoot' | 'rules'> {
  commit?: string;
  ref?: string;
  branch?: string;
  gitSettings?: TreeRecord['gitSettings'];
  /** Its files and folders today, which decide how brackets in a glob are read. Empty if no glob has any. */
  paths: string[];
  /** The commits of its stored versions. */
  versions: string[];
  /** What the last build found in the whole history, and the digest under which that holds. */
  formerNames?: FoundNames & { digest?: string };
}

/** What was read of a repository. Requests share it for as long as nothing that it rests on has changed. */
interface Inspection {
  /** The `PastProject`, as JSON. */
  project: string;
  stamp: RepositoryStamp;
  reach: Reach;
  state?: string;
}

interface Filters {
  /** It knows the rules and the ignore rules, but no former name. */
  byName: TreeFilter;
  whole: TreeFilter;
  /** Whether the default branch lacks a commit. */
  isOffMainline(commit: string): boolean;
  /** What each such commit withholds besides. */
  offMainline: LRUCache<string, LaterName>;
}

/** What is kept of a project between requests. */
interface ProjectCache {
  inspection?: Inspection;
  changes: KnownChanges;
  filters?: { state: string; byName?: TreeFilter; work: SharedWork<Filters>; made?: Filters };
}

const NEWEST_REFS = 8;
const MAX_OFF_MAINLINE_COMMITS = 32;

const caches = new LRUCache<string, ProjectCache>({ max: 8 });

export class ProjectPast {
  /** The project's, less `files`, which means nothing outside a working tree. */
  readonly rules: Rules;
  private opened?: Promise<WithheldPaths>;

  private constructor(
    readonly project: PastProject,
    readonly repository: Repository,
    private readonly inspection: Inspection,
    /** It is aborted at the request's deadline, and when its call is cancelled. */
    readonly signal: AbortSignal,
    private readonly cache: ProjectCache,
  ) {
    this.rules = { ...project.rules, files: undefined };
  }

  get reach(): Reach {
    return this.inspection.reach;
  }

  /** Runs `work` on the repository as it is at this moment. Git's own messages go to the log, since they may hold paths. */
  static async use<T>(project: PastProject, signal: AbortSignal, work: (past: ProjectPast) => Promise<T>): Promise<T> {
    const { name, realRoot, rules, gitSettings = [] } = project;
    if (rules.history !== 'all' || !findRepository(realRoot)) throw new PastProblem({ kind: 'out of reach' });
    const repository = new Repository(realRoot, gitSettings, { listsMissing: true });
    const cache = caches.get(`${name} ${realRoot}`) ?? { changes: new KnownChanges() };
    caches.set(`${name} ${realRoot}`, cache);
    let inspection: Inspection | undefined;
    try {
      inspection = await inspect(project, repository, cache);
      return await work(new ProjectPast(project, repository, inspection, signal, cache));
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof TooMuchOutput) throw new PastProblem({ kind: 'too much output' });
      if (!(error instanceof Problem)) throw error;
      log(`${name}: ${errorMessage(error)}`);
      if (!inspection) throw new PastProblem({ kind: 'out of reach' });
      throw new PastProblem({ kind: 'missing objects', isPartial: await repository.git.isPartial() });
    }
  }

  /** The commit that a client's REF means. Only what this gives may be passed to git. */
  async resolve(label: string): Promise<string> {
    return (await this.resolveStart(label, [label])).commit;
  }

  /** The ref that opens a path such as `release/2/lib/a.ex`. A ref may have a `/`, so the longest wins. `label` is its spelling there. */
  async resolveStart(path: string, labels = pathStarts(path)): Promise<Ref & { label: string }> {
    const { reach, repository } = this;
    for (const label of labels) {
      const found = await reach.resolve(repository, label);
      if (found.kind === 'commit') return { name: found.name ?? label, commit: found.commit, label };
      if (found.kind === 'ambiguous') throw new PastProblem({ kind: 'ambiguous id' });
      if (found.kind === 'no parent') throw new PastProblem({ ...found, isShallow: await repository.isShallow() });
    }
    const newest = [...new Set(reach.refs.map(({ name }) => name))].filter((name) => name !== 'HEAD');
    const isShallow = await repository.isShallow();
    throw new PastProblem({ kind: 'unknown ref', newest: newest.slice(0, NEWEST_REFS), isShallow });
  }

  /** It differs once the rules, a ref or an ignore rule has changed, so whatever is cached has it in its key. */
  async state(): Promise<string> {
    const { inspection } = this;
    inspection.state ??= createHash('sha256')
      .update(inspection.project + inspection.reach.shallowEnds)
      .update(await (await this.withheld()).digest())
      .digest('hex');
    return inspection.state;
  }

  withheld(): Promise<WithheldPaths> {
    const { rules, ref, commit, paths, versions } = this.project;
    const present = { rules, ref: ref && commit, paths, versions: [...this.reach.tips, ...versions] };
    this.opened ??= WithheldPaths.open(this.repository, present, this.cache.changes);
    return this.opened;
  }

  /** Judges the paths of any commit in reach. Making it reads the commits since the build, or all if ignore rules have changed. */
  async filter(): Promise<TreeFilter> {
    return (await this.filters()).whole;
  }

  /** As `filter`, with what these commits withhold besides if the default branch lacks them. */
  async filterFor(commits: readonly string[]): Promise<TreeFilter> {
    const { byName, whole, isOffMainline, offMainline } = await this.filters();
    let filter = whole;
    for (const commit of commits.filter(isOffMainline)) {
      // As for a stored version, it is also compared with the default branch, in case that history was rewritten.
      const own =
        offMainline.get(commit) ?? (await (await this.withheld()).searchFormerNames([commit], byName)).laterName;
      offMainline.set(commit, own);
      filter = filter.alsoWithholding(own);
    }
    return filter;
  }

  /** The files of a commit that the rules admit: all, or those at or under `paths`. */
  async list(ref: Ref, paths?: readonly string[]): Promise<Listing> {
    return admitCommitTree(this.repository, ref, await this.filterFor([ref.commit]), await this.state(), paths);
  }

  /** What the gate says of a file of a commit. Undefined if it is withheld, or is not there. */
  async readFile(commit: string, path: string): Promise<Verdict | undefined> {
    const { files } = await this.list({ name: commit, commit }, [path]);
    const file = files.find((each) => each.path === path);
    if (!file) return undefined;
    const gate = new Gate();
    return gate.pass({ kind: 'file', file }, this.rules).finally(() => gate.close());
  }

  private async filters(): Promise<Filters> {
    const { cache, reach, repository } = this;
    const state = await this.state();
    if (cache.filters?.state !== state) cache.filters = { state, work: new SharedWork() };
    const { filters } = cache;
    if (filters.made) return filters.made;
    const withheld = await this.withheld();
    filters.made = await filters.work.result(this.signal, async () => {
      const { mainline } = withheld;
      filters.byName ??= await withheld.filterSince([], () => undefined);
      const { byName } = filters;
      const { formerNames } = this.project;
      const known = formerNames?.digest === (await withheld.digest()) ? formerNames.list : undefined;
      const [{ laterName }, isOffMainline] = await Promise.all([
        reach
          .findRoots(repository)
          .then((roots) => withheld.searchFormerNames(roots, byName, { known, earlier: formerNames })),
        mainline ? reach.findOffMainline(repository, mainline) : () => false,
      ]);
      return {
        byName,
        whole: byName.alsoWithholding(laterName),
        isOffMainline,
        offMainline: new LRUCache<string, LaterName>({ max: MAX_OFF_MAINLINE_COMMITS }),
      };
    });
    return filters.made;
  }
}

/** Asking git for the refs and the ignore rules takes a dozen commands, so the last inspection is used while it holds. */
async function inspect(project: PastProject, repository: Repository, cache: ProjectCache): Promise<Inspection> {
  const { inspection, filters } = cache;
  const described = JSON.stringify(project);
  const hasSameIgnores = inspection?.state === filters?.state && filters?.made?.whole.matchesDisk();
  if (hasSameIgnores && inspection?.project === described && inspection.stamp.stillHolds()) return inspection;
  const stamp = await RepositoryStamp.take(repository);
  const reach = await Reach.read(
    repository,
    { commit: project.commit, name: project.ref ?? project.branch },
    inspection?.reach,
  );
  cache.inspection = { project: described, stamp, reach };
  return cache.inspection;
}
