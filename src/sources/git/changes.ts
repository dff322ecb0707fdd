/** What commits changed, from git's plumbing, since a repository's config can make `git log` and `git diff` run programs. */
import type { Repository } from './repository.ts';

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

/** So many steps are read at a time, and then remembered, so that little is lost if the reading is stopped. */
const STEPS_PER_RUN = { changes: 2000, renames: 50 };

/** What is known of a repository's commits. A commit never changes, so this is never out of date. */
export type KnownChanges = Map<string, FileChange[]>;

/** Reads changes, and remembers those that it has read. */
export class ChangeReader {
  private readonly staged: KnownChanges = new Map();

  constructor(
    private readonly repository: Repository,
    private readonly known: KnownChanges = new Map(),
  ) {}

  /** For each step, the files that it added, deleted and modified. It reads no blob. */
  changes(steps: readonly CommitStep[]): Promise<FileChange[][]> {
    return this.recall('changes', steps, (run) => this.read(run, ['--no-renames']));
  }

  /** For each step, the files that git takes to be renamed. It compares their content, which is far slower. */
  renames(steps: readonly CommitStep[]): Promise<FileChange[][]> {
    return this.recall('renames', steps, async (run) =>
      (await this.read(run, FIND_RENAMES)).map((changes) => changes.filter(({ from }) => from !== undefined)),
    );
  }

  private async recall(
    what: keyof typeof STEPS_PER_RUN,
    steps: readonly CommitStep[],
    read: (run: CommitStep[]) => Promise<FileChange[][]>,
  ): Promise<FileChange[][]> {
    const memoryOf = ({ commit }: CommitStep): KnownChanges => (commit === STAGED ? this.staged : this.known);
    const keyOf = (step: CommitStep): string => `${what} ${inputLine(step)}`;
    const unread = steps.filter((step) => !memoryOf(step).has(keyOf(step)));
    while (unread.length > 0) {
      const run = unread.splice(0, STEPS_PER_RUN[what]);
      const changes = await read(run);
      for (const [at, step] of run.entries()) memoryOf(step).set(keyOf(step), changes[at]);
    }
    return steps.map((step) => memoryOf(step).get(keyOf(step)) ?? []);
  }

  private async read(steps: readonly CommitStep[], options: readonly string[]): Promise<FileChange[][]> {
    const { repository } = this;
    const committed = steps.filter(({ commit }) => commit !== STAGED);
    const lists = new Map<CommitStep, FileChange[]>();
    // Git keeps the parent that it is given for a commit, so one run can compare a commit with only one other.
    for (let left = committed; left.length > 0; left = left.filter((step) => !lists.has(step))) {
      const run = [...new Map(left.map((step) => [step.commit, step])).values()];
      const input = run.map((step) => `${inputLine(step)}\n`).join('');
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

function inputLine({ commit, parent }: CommitStep): string {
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
