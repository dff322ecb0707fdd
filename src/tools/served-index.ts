/** Gives each call a snapshot of an index that is served as it is, or kept up to date by a watcher; or says why there is none. */

import { catchProblem } from '../problem.ts';
import type { IndexReader } from '../store/index-reader.ts';
import { IndexDamage } from '../store/paged-file.ts';
import type { Snapshot } from '../store/snapshot.ts';
import type { IndexWatcher, SourceChecker, StateSources, WatchReport } from './project-states.ts';
import { Advice, type AdviceSettings } from './render/advice.ts';
import { refuse } from './render/refusal-words.ts';
import type { LookupRefusal } from './reply/refusal.ts';

/** For callers on other machines, who can run no command here and are told of no path. */
export const REMOTE: AdviceSettings = { upkeep: { kind: 'remote' }, commandLine: (words) => words.join(' ') };

/** What a call needs of the index. */
interface IndexInUse {
  snapshot: Snapshot;
  sources: StateSources;
  advice: Advice;
}

/** An index that someone else builds. Given a checker, its replies say where it has fallen behind the disk. */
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
  use<T>(visible: readonly string[] | undefined, work: (index: IndexInUse) => Promise<T>): Promise<T> {
    return this.reader.use(async (snapshot) => {
      const advice = new Advice(this.adviceSettings, snapshot?.projects, visible);
      if (!snapshot) throw refuse({ kind: 'no index', advice });
      try {
        return await work({ snapshot, sources: { checker: this.checker }, advice });
      } catch (error) {
        if (error instanceof IndexDamage) throw new IndexDamage(error.finding, advice.toMend());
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

  override async use<T>(visible: readonly string[] | undefined, work: (index: IndexInUse) => Promise<T>): Promise<T> {
    const { watcher } = this;
    const report = await watcher.report(visible, !this.hasIndex());
    // The watcher may have failed on an unreadable manifest. `current` then throws the cause, which `hasIndex` would hide.
    if (!(report.all === 'failed' ? this.reader.current() : this.hasIndex())) throw refuse(whyNoIndex(report));
    try {
      return await super.use(visible, (index) => work({ ...index, sources: { ...index.sources, watcher, report } }));
    } catch (error) {
      if (!(error instanceof IndexDamage)) throw error;
      watcher.noteDamage();
      throw refuse({ kind: 'being repaired' });
    }
  }

  private hasIndex(): boolean {
    return catchProblem(
      () => this.reader.current() !== undefined,
      () => false,
    );
  }
}

function whyNoIndex({ all, states, progress, cause }: WatchReport): LookupRefusal {
  if (all === 'updating' || (all === undefined && states.some(([, state]) => state === 'updating'))) {
    return { kind: 'being built', progress };
  }
  const unreachable = states.filter(([, state]) => state === 'unreachable').map(([name]) => name);
  return { kind: 'cannot be built', cause, unreachable };
}
