import type { Searcher } from '../search/searcher.ts';
import type { IndexReader } from '../store/index-reader.ts';
import type { Snapshot } from '../store/snapshot.ts';
import type { SourceChecker } from '../tools/call.ts';
import { ServedIndex } from '../tools/served-index.ts';
import { DiskChecker, type Upkeep } from './source-checker.ts';

/** An index whose replies say where it has fallen behind the disk. */
export class CheckedIndex extends ServedIndex {
  constructor(
    reader: IndexReader,
    private readonly upkeep: Upkeep,
    noIndexAdvice?: string,
  ) {
    super(reader, noIndexAdvice);
  }

  override checkerFor(searcher: Searcher, snapshot: Snapshot): SourceChecker {
    return new DiskChecker(searcher, snapshot.projects, this.reader.location, this.upkeep);
  }
}
