import { Problem } from '../problem.ts';
import { IndexDamage } from '../store/damage.ts';
import type { IndexReader } from '../store/index-reader.ts';
import type { Snapshot } from '../store/snapshot.ts';
import { CheckedIndex } from './checked-index.ts';
import type { Keeper } from './keeper.ts';

/** An index that this server keeps up to date, once its keeper is started. */
export class WatchedIndex extends CheckedIndex {
  constructor(
    reader: IndexReader,
    readonly keeper: Keeper,
  ) {
    super(reader, keeper, 'Ask again in a moment.');
  }

  override get expectedProjects(): readonly string[] {
    return this.keeper.projectNames;
  }

  override async use<T>(work: (snapshot: Snapshot) => Promise<T>): Promise<T> {
    await this.keeper.ready();
    try {
      return await super.use(work);
    } catch (error) {
      if (!(error instanceof IndexDamage)) throw error;
      this.keeper.mend();
      throw new Problem('The index is damaged, and is being built again. Ask again in a moment.');
    }
  }
}
