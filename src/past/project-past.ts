/** One request's view of a project's repository: the commits in reach, and their files as the gate serves them today. */
import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { admitCommitTree, type TreeFilter } from '../gate/admit-commit-tree.ts';
import { Gate, type Verdict } from '../gate/gate.ts';
import type { Listing } from '../gate/listing.ts';
import { WithheldPaths } from '../gate/withheld-paths.ts';
import { log } from '../log.ts';
import { errorMessage, Problem } from '../problem.ts';
import { TooMuchOutput } from '../sources/git/git.ts';
import { findRepository } from '../sources/git/git-files.ts';
import { Reach } from '../sources/git/reach.ts';
import { type Ref, Repository } from '../sources/git/repository.ts';
import type { TreeRecord } from '../store/manifest.ts';
import type { Rules } from '../store/rules.ts';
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
}

/** What is kept of a project between requests. */
interface Remembered {
  reach?: Reach;
  /** The `state` that `filter` was made in. */
  state?: string;
  filter: SharedWork<TreeFilter>;
}

const NEWEST_REFS = 8;

const remembered = new LRUCache<string, Remembered>({ max: 8 });

export class ProjectPast {
  /** The project's, less `files`, which means nothing outside a working tree. */
  readonly rules: Rules;
  private opened?: Promise<{ withheld: WithheldPaths; state: string }>;

  private constructor(
    readonly project: PastProject,
    readonly repository: Repository,
    readonly reach: Reach,
    /** It is aborted at the request's deadline, and when its call is cancelled. */
    readonly signal: AbortSignal,
    private readonly memory: Remembered,
  ) {
    this.rules = { ...project.rules, files: undefined };
  }

  /** Runs `work` on the repository as it is at this moment. Git's own messages go to the log, since they may hold paths. */
  static async use<T>(project: PastProject, signal: AbortSignal, work: (past: ProjectPast) => Promise<T>): Promise<T> {
    const { name, realRoot, rules, commit, ref, branch, gitSettings = [] } = project;
    if (rules.history !== 'all' || !findRepository(realRoot)) throw new PastProblem({ kind: 'out of reach' });
    const repository = new Repository(realRoot, gitSettings, true);
    const memory = remembered.get(`${name} ${realRoot}`) ?? { filter: new SharedWork<TreeFilter>() };
    remembered.set(`${name} ${realRoot}`, memory);
    let reach: Reach | undefined;
    try {
      reach = await Reach.read(repository, { commit, name: ref ?? branch }, memory.reach);
      memory.reach = reach;
      return await work(new ProjectPast(project, repository, reach, signal, memory));
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof TooMuchOutput) throw new PastProblem({ kind: 'too much output' });
      if (!(error instanceof Problem)) throw error;
      log(`${name}: ${errorMessage(error)}`);
      if (!reach) throw new PastProblem({ kind: 'out of reach' });
      throw new PastProblem({ kind: 'missing objects', isPartial: await repository.git.isPartial() });
    }
  }

  /** The commit that a client's REF means. Only what this gives may be passed to git. */
  async resolve(label: string): Promise<string> {
    return (await this.resolveStart(label, [label])).commit;
  }

  /** The ref that opens a path such as `release/2/lib/a.ex`. A ref may have a `/`, so the longest wins. */
  async resolveStart(path: string, labels = startsOf(path)): Promise<Ref> {
    const { reach, repository } = this;
    for (const name of labels) {
      const found = await reach.resolve(repository, name);
      if (found.kind === 'commit') return { name, commit: found.commit };
      if (found.kind === 'ambiguous') throw new PastProblem({ kind: 'ambiguous id' });
      if (found.kind === 'no parent') throw new PastProblem({ ...found, isShallow: await repository.isShallow() });
    }
    const newest = [...new Set(reach.refs.map(({ name }) => name))].filter((name) => name !== 'HEAD');
    const isShallow = await repository.isShallow();
    throw new PastProblem({ kind: 'unknown ref', newest: newest.slice(0, NEWEST_REFS), isShallow });
  }

  /** It differs once the rules, a ref or an ignore rule has changed, so whatever is cached has it in its key. */
  async state(): Promise<string> {
    return (await this.open()).state;
  }

  async withheld(): Promise<WithheldPaths> {
    return (await this.open()).withheld;
  }

  /** Judges the paths of any commit in reach. Making it reads the whole history, which is done once for each `state`. */
  async filter(): Promise<TreeFilter> {
    const { memory, reach, repository } = this;
    const { withheld, state } = await this.open();
    if (memory.state !== state) Object.assign(memory, { state, filter: new SharedWork() });
    return memory.filter.result(this.signal, async () => withheld.filterSince(await reach.findRoots(repository)));
  }

  /** The files of a commit that the rules admit: all, or those at or under `paths`. */
  async list(ref: Ref, paths?: readonly string[]): Promise<Listing> {
    return admitCommitTree(this.repository, ref, await this.filter(), await this.state(), paths);
  }

  /** What the gate says of each of these files of a commit. One that is withheld, or is not there, has no entry. */
  async readFiles(commit: string, paths: readonly string[]): Promise<Map<string, Verdict>> {
    const { files } = await this.list({ name: commit, commit }, paths);
    const verdicts = new Map<string, Verdict>();
    const gate = new Gate();
    try {
      for (const file of files.filter(({ path }) => paths.includes(path))) {
        verdicts.set(file.path, await gate.pass({ kind: 'file', file }, this.rules));
      }
    } finally {
      gate.close();
    }
    return verdicts;
  }

  private open(): Promise<{ withheld: WithheldPaths; state: string }> {
    const { rules, ref, commit, paths, versions } = this.project;
    const present = { rules, ref: ref && commit, paths, versions: [...this.reach.tips, ...versions] };
    this.opened ??= WithheldPaths.open(this.repository, present).then(async (withheld) => {
      const facts = JSON.stringify([this.project, await withheld.digest()]);
      return { withheld, state: createHash('sha256').update(facts).digest('hex') };
    });
    return this.opened;
  }
}

/** `a/b/c`, `a/b` and `a`. */
function startsOf(path: string): string[] {
  return [...path.matchAll(/\/|$/g)].map(({ index }) => path.slice(0, index)).reverse();
}
