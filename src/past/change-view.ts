/** One request's view of what commits changed: git's pointers, and the files and messages behind them from the gate. */

import { LRUCache } from 'lru-cache';
import { admitSides, type ChangeSides } from '../gate/admit-changes.ts';
import type { TreeFilter } from '../gate/admit-commit-tree.ts';
import { admitListedCommits } from '../gate/admit-commits.ts';
import { Gate, type ServedFile } from '../gate/gate.ts';
import { Ancestry } from '../sources/git/ancestry.ts';
import type { CommitStep } from '../sources/git/changes.ts';
import { shortId } from '../sources/git/commit-graph.ts';
import { inGitScope } from '../sources/git/git-scope.ts';
import { PatchReader } from '../sources/git/patches.ts';
import type { SourceFile } from '../sources/source.ts';
import { splitLines } from '../text/lines.ts';
import { isOutOfTime, PastProblem } from './past-refusal.ts';
import type { ProjectPast } from './project-past.ts';

/** A commit as the gate serves it. */
export interface CommitFacts {
  /** Short, as it stands in a path. */
  id: string;
  date: string;
  author: string;
  subject: string;
  /** As a stored history has them: the subject, the date and author, the rest of the message, and the files. */
  lines: string[];
}

/** A changed file, with the admitted files of its sides. */
interface ListedChange<Change> {
  change: Change;
  before?: SourceFile;
  after?: SourceFile;
}

type ServedSides = { before?: ServedFile; after?: ServedFile };

const CACHED_CHARS = 12_000_000;

const ancestries = new LRUCache<string, Ancestry>({ maxSize: 300_000, sizeCalculation: (a) => a.commits.length + 1 });
/** One commit's new text is the next one's old text, and the pages of a reply read the same files. */
const verdicts = new LRUCache<string, { file?: ServedFile }>({
  maxSize: CACHED_CHARS,
  sizeCalculation: ({ file }) => 500 + (file?.text.length ?? 0) + 100 * (file?.outline.length ?? 0),
});

export class ChangeView {
  private readonly gate = new Gate();

  private constructor(
    readonly past: ProjectPast,
    readonly patches: PatchReader,
    readonly ancestry: Ancestry,
    private filter: TreeFilter,
    private readonly state: string,
  ) {}

  static async use<T>(past: ProjectPast, work: (view: ChangeView) => Promise<T>): Promise<T> {
    const { repository, reach } = past;
    const [patches, filter, state] = await Promise.all([PatchReader.open(repository), past.filter(), past.state()]);
    const ancestry = ancestries.get(state) ?? (await Ancestry.read(repository, reach.tips));
    // A shallow clone can be deepened with no ref moving.
    if (ancestry.cutOff.size === 0) ancestries.set(state, ancestry);
    const view = new ChangeView(past, patches, ancestry, filter, state);
    try {
      return await work(view);
    } finally {
      view.gate.close();
    }
  }

  /** Stops `work` at `stopAt`, which is before the request's deadline, so that its finds can still be described. */
  async finishes(stopAt: number, work: (signal: AbortSignal) => Promise<void>): Promise<boolean> {
    const stop = new AbortController();
    const timer = setTimeout(() => stop.abort(new PastProblem({ kind: 'out of time' })), stopAt - Date.now());
    // Node has `AbortSignal.any` only from 20.3.
    const cancel = (): void => stop.abort(this.past.signal.reason);
    this.past.signal.addEventListener('abort', cancel);
    try {
      this.past.signal.throwIfAborted();
      await inGitScope(stop.signal, () => work(stop.signal));
      return true;
    } catch (error) {
      if (this.past.signal.aborted || !(stop.signal.aborted || isOutOfTime(error))) throw error;
      return false;
    } finally {
      clearTimeout(timer);
      this.past.signal.removeEventListener('abort', cancel);
    }
  }

  /** From here on it also withholds what this commit and its parent do, if the default branch lacks them. */
  async focusOn(commit: string): Promise<void> {
    this.filter = await this.filterAt(commit);
  }

  /** Whether a path may be told of in this commit, whichever one the view is focused on. */
  async mayName(commit: string, path: string): Promise<boolean> {
    return admitSides(await this.filterAt(commit), this.stepTo(commit), { after: path }) !== undefined;
  }

  /** A merge is compared with its first parent. */
  stepTo(commit: string): CommitStep {
    return { commit, parent: this.ancestry.parentsOf(commit)[0] };
  }

  /** What may be told of a change. */
  admit(commit: string, sides: ChangeSides): ChangeSides | undefined {
    return admitSides(this.filter, this.stepTo(commit), sides);
  }

  /** Finds the files of admitted changes. One with a side that the rules refuse, as for its size, is left out. */
  async list<Change extends ChangeSides>(commit: string, changes: readonly Change[]): Promise<ListedChange<Change>[]> {
    const listSide = async (at: string | undefined, side: keyof ChangeSides): Promise<Map<string, SourceFile>> => {
      const paths = changes.flatMap((change) => change[side] ?? []);
      const { files = [] } = at && paths.length > 0 ? await this.past.list({ name: at, commit: at }, paths) : {};
      return new Map(files.map((file) => [file.path, file]));
    };
    const { parent } = this.stepTo(commit);
    const [olds, news] = await Promise.all([listSide(parent, 'before'), listSide(commit, 'after')]);
    return changes
      .map((change) => ({ change, before: olds.get(change.before ?? ''), after: news.get(change.after ?? '') }))
      .filter(({ change, before, after }) => (before || !change.before) && (after || !change.after));
  }

  /** Undefined if the gate refuses a side, since the other would pass for a file that was added or removed. */
  async read(listed: ListedChange<unknown>): Promise<ServedSides | undefined> {
    const before = listed.before && (await this.pass(listed.before));
    const after = listed.after && (await this.pass(listed.after));
    return (listed.before && !before) || (listed.after && !after) ? undefined : { before, after };
  }

  /** `list` and then `read`, for one change. */
  async readSides(commit: string, sides: ChangeSides): Promise<ServedSides | undefined> {
    const [listed] = await this.list(commit, [sides]);
    return listed && this.read(listed);
  }

  /** By full id. A commit with no change that may be told of has no entry. */
  async describe(commits: ReadonlyMap<string, readonly ChangeSides[]>): Promise<Map<string, CommitFacts>> {
    const described = new Map<string, CommitFacts>();
    for (const commit of await admitListedCommits(this.past.repository, this.filter, commits)) {
      const verdict = await this.gate.pass({ kind: 'commit', commit }, this.past.rules);
      if (verdict.kind !== 'served') continue;
      const lines = splitLines(verdict.file.text);
      const [subject, byline] = lines;
      const author = byline.slice(commit.date.length).trim();
      described.set(commit.id, { id: shortId(commit.id), date: commit.date, author, subject, lines });
    }
    return described;
  }

  private filterAt(commit: string): Promise<TreeFilter> {
    return this.past.filterFor([commit, ...this.ancestry.parentsOf(commit).slice(0, 1)]);
  }

  private async pass(source: SourceFile): Promise<ServedFile | undefined> {
    const key = JSON.stringify([this.state, source.path, source.stamp, source.encoding]);
    const known = verdicts.get(key);
    if (known) return known.file;
    const verdict = await this.gate.pass({ kind: 'file', file: source }, this.past.rules);
    const file = verdict.kind === 'served' ? verdict.file : undefined;
    verdicts.set(key, { file });
    return file;
  }
}
