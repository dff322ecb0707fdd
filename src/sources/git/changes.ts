/** What commits changed, from git's plumbing, since a repository's config can make `git log` and `git diff` run programs. */
import { RefProblem, type Repository } from './repository.ts';

export interface FileChange {
  /** Git's letter, such as `A`, `D` or `M`. */
  status: string;
  path: string;
  /** Where it came from, if it was renamed. */
  from?: string;
  /** Git's mode and blob id on each side. They are zeros where the file does not exist. */
  before: { mode: string; blob: string };
  after: { mode: string; blob: string };
}

/** A commit and the one to compare it with. Without a parent, all its files are new. */
export interface CommitStep {
  commit: string;
  parent?: string;
}

/** As the `commit` of a step: what has been staged and not yet committed. */
export const STAGED = 'staged';

const RAW = ['-r', '-z', '--raw', '--no-abbrev', '--relative', '--ignore-submodules'];
/** `-B` also finds a file that left a stub under its old name. `-l0` lifts the limit on files in one commit. */
const FIND_RENAMES = ['-B', '-M', '-l0'];

/** So much is read or compared at a time, and then remembered, so that little is lost if the reading is stopped. */
const STEPS_PER_RUN = 500;
const FILES_PER_RUN = 1000;

type ListKind = 'changes' | 'renames';

/** What is known of a repository's commits. A commit never changes, so this is never out of date. */
export class KnownChanges {
  readonly lists = new Map<string, FileChange[]>();
  /** The steps whose content could not be compared. */
  readonly lacking = new Set<string>();
  private readonly paths = new Map<string, string>();
  private readonly sides = new Map<string, FileChange['after']>();

  /** Merges repeat the changes of their branches, so a path or a blob is kept once, and apart from git's whole output. */
  add(key: string, changes: FileChange[]): void {
    for (const change of changes) {
      change.path = this.path(change.path);
      change.from &&= this.path(change.from);
      change.before = this.side(change.before);
      change.after = this.side(change.after);
    }
    this.lists.set(key, changes);
  }

  private path(given: string): string {
    const known = this.paths.get(given);
    if (known !== undefined) return known;
    const path = copyOf(given);
    this.paths.set(path, path);
    return path;
  }

  private side({ mode, blob }: FileChange['after']): FileChange['after'] {
    const known = this.sides.get(blob);
    if (known?.mode === mode) return known;
    const side = { mode, blob: known?.blob ?? copyOf(blob) };
    this.sides.set(side.blob, side);
    return side;
  }
}

/** In V8, a piece of a string keeps all of that string in memory. */
function copyOf(text: string): string {
  return Buffer.from(text).toString();
}

/** Reads changes, and remembers those that it has read. */
export class ChangeReader {
  private readonly staged = new KnownChanges();

  constructor(
    private readonly repository: Repository,
    private readonly known = new KnownChanges(),
  ) {}

  /** For each step, the files that it added, deleted and modified. It reads no blob. */
  async changes(steps: readonly CommitStep[]): Promise<FileChange[][]> {
    const unread = steps.filter((step) => !this.recall('changes', step));
    while (unread.length > 0) {
      const run = unread.splice(0, STEPS_PER_RUN);
      const changes = await this.read(run, ['--no-renames']);
      for (const [at, step] of run.entries()) this.memoryOf(step).add(keyOf('changes', step), changes[at]);
    }
    return steps.map((step) => this.recall('changes', step) ?? []);
  }

  /**
   * For each step, the files that git takes to be renamed. It compares their content, which is far slower, and gives
   * nothing for a step whose content the repository lacks.
   */
  async renames(steps: readonly CommitStep[]): Promise<(FileChange[] | undefined)[]> {
    const runs: CommitStep[][] = [];
    let room = 0;
    for (const step of steps) {
      if (this.recall('renames', step) || this.memoryOf(step).lacking.has(inputLine(step))) continue;
      const files = this.recall('changes', step)?.length ?? 1;
      if (files > room) {
        runs.push([]);
        room = FILES_PER_RUN;
      }
      room -= files;
      runs[runs.length - 1].push(step);
    }
    for (const run of runs) await this.readRenames(run);
    return steps.map((step) => this.recall('renames', step));
  }

  private async readRenames(run: readonly CommitStep[]): Promise<void> {
    try {
      const changes = await this.read(run, FIND_RENAMES);
      for (const [at, step] of run.entries()) {
        this.memoryOf(step).add(
          keyOf('renames', step),
          changes[at].filter(({ from }) => from !== undefined),
        );
      }
    } catch (error) {
      if (!(error instanceof RefProblem)) throw error;
      // In a partial clone, most of the steps are likely to lack something.
      if (run.length === 1 || (await this.repository.git.isPartial())) {
        for (const step of run) this.memoryOf(step).lacking.add(inputLine(step));
      } else for (const step of run) await this.readRenames([step]);
    }
  }

  private recall(what: ListKind, step: CommitStep): FileChange[] | undefined {
    return this.memoryOf(step).lists.get(keyOf(what, step));
  }

  private memoryOf({ commit }: CommitStep): KnownChanges {
    return commit === STAGED ? this.staged : this.known;
  }

  private async read(steps: readonly CommitStep[], options: readonly string[]): Promise<FileChange[][]> {
    const { repository } = this;
    const committed = steps.filter(({ commit }) => commit !== STAGED);
    const lists = new Map<CommitStep, FileChange[]>();
    // Git keeps the parent that it is given for a commit, so one run can compare a commit with only one other.
    for (let left = committed; left.length > 0; left = left.filter((step) => !lists.has(step))) {
      const run = [...new Map(left.map((step) => [step.commit, step])).values()];
      const input = run.map(inputLine);
      const output = await repository.read(['diff-tree', '--stdin', '--root', ...RAW, ...options], input);
      const byCommit = parseChanges(output);
      for (const step of run) lists.set(step, byCommit.get(step.commit) ?? []);
    }
    for (const step of steps.filter(({ commit }) => commit === STAGED)) {
      const output = await repository.read(['diff-index', '--cached', ...RAW, ...options, step.parent ?? 'HEAD', '--']);
      lists.set(step, parseChanges(output).get(STAGED) ?? []);
    }
    return steps.map((step) => lists.get(step) ?? []);
  }
}

function keyOf(what: ListKind, step: CommitStep): string {
  return `${what} ${inputLine(step)}`;
}

/** A step as `diff-tree --stdin` takes it. */
export function inputLine({ commit, parent }: CommitStep): string {
  return parent ? `${commit} ${parent}` : commit;
}

/** Groups the changes by the commit whose id git prints before them. Staged changes have no such id. */
function parseChanges(output: Buffer): Map<string, FileChange[]> {
  const words = output.toString().split('\0');
  let changes: FileChange[] = [];
  const byCommit = new Map([[STAGED, changes]]);
  for (let at = 0; at < words.length; at++) {
    if (!words[at].startsWith(':')) {
      changes = [];
      byCommit.set(words[at], changes);
      continue;
    }
    const [oldMode, newMode, oldBlob, newBlob, [status]] = words[at].slice(1).split(' ');
    const from = status === 'R' || status === 'C' ? words[++at].normalize('NFC') : undefined;
    const path = words[++at].normalize('NFC');
    changes.push({
      status,
      path,
      from,
      before: { mode: oldMode, blob: oldBlob },
      after: { mode: newMode, blob: newBlob },
    });
  }
  return byCommit;
}
