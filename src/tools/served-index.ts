/** An index that is served as it is. Given a checker, its replies say where it has fallen behind the disk. */
import { Problem } from '../problem.ts';
import type { IndexReader } from '../store/index-reader.ts';
import { IndexDamage } from '../store/paged-file.ts';
import type { Snapshot } from '../store/snapshot.ts';
import { someOf } from '../text/phrases.ts';
import { Advice, type AdviceSettings, SettingMissing } from './advice.ts';
import type { IndexWatcher, SourceChecker, StateSources, WatchReport } from './project-states.ts';

/** For callers on other machines, who can run no command here and are told of no path. */
export const REMOTE: AdviceSettings = { upkeep: { kind: 'remote' }, commandLine: (words) => words.join(' ') };

export class ServedIndex {
  /** The projects that a first build will bring. */
  readonly expectedProjects: readonly string[] = [];

  constructor(
    readonly reader: IndexReader,
    private readonly adviceSettings = REMOTE,
    private readonly checker?: SourceChecker,
  ) {}

  /** The names of its projects, with no waiting. Undefined if there is no index yet. */
  projectNames(): readonly string[] | undefined {
    return this.reader.summaries()?.map(({ name }) => name);
  }

  /** Runs `work` on one snapshot, for a caller who may see only the `visible` projects. Throws a `Problem` if there is none. */
  use<T>(
    visible: readonly string[] | undefined,
    work: (snapshot: Snapshot, sources: StateSources) => Promise<T>,
  ): Promise<T> {
    return this.reader.use(async (snapshot) => {
      const advice = new Advice(this.adviceSettings, snapshot?.projects, visible);
      if (!snapshot) throw new Problem(`There is no index yet. ${advice.toBuildFirst()}`);
      try {
        return await work(snapshot, { checker: this.checker, advice: () => advice.toRefresh() });
      } catch (error) {
        if (error instanceof IndexDamage) throw new IndexDamage(error.finding, advice.toMend());
        if (error instanceof SettingMissing) error.message += ` ${advice.toAdd(error)}`;
        throw error;
      }
    });
  }
}

/** An index that this server keeps up to date. */
export class WatchedIndex<Watcher extends IndexWatcher = IndexWatcher> extends ServedIndex {
  constructor(
    reader: IndexReader,
    advice: AdviceSettings,
    checker: SourceChecker,
    readonly watcher: Watcher,
    override readonly expectedProjects: readonly string[],
  ) {
    super(reader, advice, checker);
  }

  override async use<T>(
    visible: readonly string[] | undefined,
    work: (snapshot: Snapshot, sources: StateSources) => Promise<T>,
  ): Promise<T> {
    const { watcher } = this;
    const report = await watcher.report(visible, !this.hasIndex());
    // If the manifest is what the watcher cannot use, reading it names the cause.
    if (!(report.all === 'failed' ? this.reader.current() : this.hasIndex())) throw new Problem(whyNoIndex(report));
    try {
      return await super.use(visible, (snapshot, sources) => work(snapshot, { ...sources, watcher, report }));
    } catch (error) {
      if (!(error instanceof IndexDamage)) throw error;
      watcher.noteDamage();
      throw new Problem('The index is damaged, and is being built again. Ask again in a moment.');
    }
  }

  private hasIndex(): boolean {
    try {
      return this.reader.current() !== undefined;
    } catch (error) {
      if (error instanceof Problem) return false;
      throw error;
    }
  }
}

function whyNoIndex({ all, states, progress, cause }: WatchReport): string {
  if (all === 'updating' || (all === undefined && states.some(([, state]) => state === 'updating'))) {
    const builder = typeof progress === 'string' ? ' by another process' : '';
    const stage = typeof progress === 'object' ? ` (${progress.filesRead} of ${progress.filesToRead} files read)` : '';
    return `The index is being built${builder}${stage}. Ask again in a few seconds.`;
  }
  const unreachable = states.filter(([, state]) => state === 'unreachable').map(([name]) => name);
  const reason = cause ?? (unreachable.length > 0 && `the source is unreachable for ${someOf(unreachable, 6)}.`);
  return `The index cannot be built${reason ? `: ${reason}` : "; the server's log has the cause."}`;
}
