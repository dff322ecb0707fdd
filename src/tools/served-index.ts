/** An index that is served as it is. Given a checker, its replies say where it has fallen behind the disk. */
import { Problem } from '../problem.ts';
import type { IndexReader } from '../store/index-reader.ts';
import { IndexDamage } from '../store/paged-file.ts';
import type { Snapshot } from '../store/snapshot.ts';
import { Advice, type AdviceSettings, SettingMissing } from './advice.ts';
import type { SourceChecker, StateSources } from './project-states.ts';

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
