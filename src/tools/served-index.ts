import { Problem } from '../problem.ts';
import type { IndexReader } from '../store/index-reader.ts';
import type { Snapshot } from '../store/snapshot.ts';
import type { SourceChecker, StateSources } from './project-states.ts';
import { type BuildCommand, refreshAdvice } from './refresh-advice.ts';

/** An index that is served as it is. Given a checker, its replies say where it has fallen behind the disk. */
export class ServedIndex {
  /** The projects that a first build will bring. */
  readonly expectedProjects: readonly string[] = [];

  constructor(
    readonly reader: IndexReader,
    /** What a caller is told to do while there is no index. */
    private readonly noIndexAdvice = `Build one with: project-index build DIR... --index "${reader.location.manifest}" ` +
      '(in a clone: npm run build-index -- DIR...), then ask again.',
    private readonly checker?: SourceChecker,
    private readonly buildCommand?: BuildCommand,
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
    const { checker, buildCommand } = this;
    return this.reader.use((snapshot) => {
      if (!snapshot) throw new Problem(`There is no index yet. ${this.noIndexAdvice}`);
      return work(snapshot, {
        checker,
        advice: buildCommand && (() => refreshAdvice(buildCommand, snapshot.projects, visible)),
      });
    });
  }
}
