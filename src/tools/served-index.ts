import { Problem } from '../problem.ts';
import type { Searcher } from '../search/searcher.ts';
import type { IndexReader } from '../store/index-reader.ts';
import type { Snapshot } from '../store/snapshot.ts';
import type { SourceChecker } from './call.ts';

/** An index that is served as it is. Subclasses compare it with the disk, or keep it up to date. */
export class ServedIndex {
  constructor(
    readonly reader: IndexReader,
    /** What a caller is told to do while there is no index. */
    private readonly noIndexAdvice = `Build one with: project-index build DIR... --index "${reader.location.manifest}" ` +
      '(in a clone: npm run build-index -- DIR...), then ask again.',
  ) {}

  /** The names of its projects, with no waiting. Undefined if there is no index yet. */
  projectNames(): readonly string[] | undefined {
    return this.reader.summaries()?.map(({ name }) => name);
  }

  /** The projects that a first build will bring. */
  get expectedProjects(): readonly string[] {
    return [];
  }

  /** Runs `work` on one snapshot. Throws a `Problem` if there is none. */
  use<T>(work: (snapshot: Snapshot) => Promise<T>): Promise<T> {
    return this.reader.use((snapshot) => {
      if (!snapshot) throw new Problem(`There is no index yet. ${this.noIndexAdvice}`);
      return work(snapshot);
    });
  }

  /** Undefined where the roots are not to be looked at. */
  checkerFor(_searcher: Searcher, _snapshot: Snapshot): SourceChecker | undefined {
    return undefined;
  }
}
