import { floorIndex } from '../../store/floor-index.ts';
import type { SearchContext } from '../context.ts';
import type { Scope } from '../scope.ts';
import type { LineMatcher } from './line-matcher.ts';
import { candidateBlocks } from './prefilter.ts';

/** Told of a matching line by its file's number and its own. It returns whether to go on. */
export type Visitor = (file: number, line: number, spelling?: string) => boolean;

/** Visits the matching lines in the order of their paths, until the visitor or the time limit stops it. */
export async function scan(
  { pacer, view }: SearchContext,
  scope: Scope,
  matcher: LineMatcher,
  visit: Visitor,
): Promise<void> {
  for (const index of scope.shards) {
    if (pacer.due && !(await pacer.proceed())) return;
    const shard = view.snapshot.shard(index);
    const firstFile = view.snapshot.shardStarts[index];
    const candidates = candidateBlocks(shard, matcher.prefilter);
    const offsets = shard.column('blockOffsets');
    for (let block = 0; block + 1 < offsets.length; block++) {
      if (!(candidates[block >> 3] & (1 << (block & 7)))) continue;
      const [blockLines, fileLines] = [shard.column('blockLines'), shard.column('fileLines')];
      let slot = floorIndex(fileLines, blockLines[block]);
      const lastSlot = floorIndex(fileLines, blockLines[block + 1] - 1);
      if (!scope.files.subarray(firstFile + slot, firstFile + lastSlot + 1).includes(1)) continue;
      if (pacer.due && !(await pacer.proceed())) return;

      for (const match of matcher.matchesIn(shard.peek('text', offsets[block], offsets[block + 1]))) {
        const line = blockLines[block] + match.line;
        while (fileLines[slot + 1] <= line) slot++;
        const file = firstFile + slot;
        if (scope.files[file] && !visit(file, line - fileLines[slot] + 1, match.spelling)) return;
      }
    }
  }
}
