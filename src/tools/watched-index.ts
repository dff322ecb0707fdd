import { Problem } from '../problem.ts';
import type { IndexReader } from '../store/index-reader.ts';
import { IndexDamage } from '../store/paged-file.ts';
import type { Snapshot } from '../store/snapshot.ts';
import type { AdviceSettings } from './advice.ts';
import type { IndexWatcher, SourceChecker, StateSources, WatchReport } from './project-states.ts';
import { someOf } from './remarks.ts';
import { ServedIndex } from './served-index.ts';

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
