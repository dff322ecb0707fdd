import { floorIndex } from '../../store/floor-index.ts';
import type { SearchContext } from '../context.ts';
import type { Scope } from '../scope.ts';
import type { LineMatcher } from './line-matcher.ts';
import { candidateBlocks } from './prefilter.ts';

interface FoundLine {
  file: number;
  number: number;
  text: string;
}

export async function scan(
  { pacer, view }: SearchContext,
  scope: Scope,
  matcher: LineMatcher,
  skip: number,
  most: number,
): Promise<FoundLine[]> {
  const found: FoundLine[] = [];
  let toSkip = skip;
  for (const index of scope.shards) {
    if (pacer.due && !(await pacer.proceed())) break;
    const shard = view.snapshot.shard(index);
    const firstFile = view.snapshot.shardStarts[index];
    const candidates = candidateBlocks(shard, matcher.prefilter);
    const offsets = shard.column('blockOffsets');
    for (let block = 0; block + 1 < offsets.length; block++) {
      if (!(candidates[block >> 3] & (1 << (block & 7)))) continue;
      const [blockLines, fileLines] = [shard.column('blockLines'), shard.column('fileLines')];
      const slotOf = (line: number): number => floorIndex(fileLines, line);
      const inScope = scope.files.subarray(
        firstFile + slotOf(blockLines[block]),
        firstFile + slotOf(blockLines[block + 1] - 1) + 1,
      );
      if (!inScope.includes(1)) continue;
      if (pacer.due && !(await pacer.proceed())) return found;

      const bytes = shard.peek('text', offsets[block], offsets[block + 1]);
      let texts: string[] | undefined;
      for (const place of matcher.matchesIn(bytes)) {
        const line = blockLines[block] + place;
        const slot = slotOf(line);
        if (!scope.files[firstFile + slot] || toSkip-- > 0) continue;
        texts ??= bytes.toString().split('\n');
        if (found.push({ file: firstFile + slot, number: line - fileLines[slot] + 1, text: texts[place] }) === most)
          return found;
      }
    }
  }
  return found;
}
