/** Reads the blocks that a prefilter leaves, and reports the lines in them that match. */
import { floorIndex } from '../../collections.ts';
import type { Shard } from '../../store/shard.ts';
import type { SearchContext } from '../context.ts';
import type { Scope } from '../scope.ts';
import { isHistory } from '../versions/version-paths.ts';
import type { LineMatcher } from './line-matcher.ts';
import { candidateBlocks, type Prefilter } from './prefilter.ts';

/**
 * Called with a matching line's file and number. It returns whether to go on. It must read no text, since a read would
 * overwrite the buffer that is being scanned.
 */
type Visitor = (file: number, line: number, spelling?: string) => boolean;

/** Neighbouring blocks are read together, up to this many. */
const BLOCKS_PER_READ = 16;

/** Visits the matching lines in the order of their paths, until the visitor or the time limit stops it. */
export async function scan(
  { pacer, view: { snapshot } }: SearchContext,
  scope: Scope,
  matcher: LineMatcher,
  visit: Visitor,
): Promise<void> {
  for (const index of scope.shards) {
    if (pacer.due && !(await pacer.proceed())) return;
    const shard = snapshot.shard(index);
    const firstFile = snapshot.shardStarts[index];
    const inScope = scope.files.subarray(firstFile, firstFile + shard.entry.files);
    const blocks = inScope.includes(1) ? blocksToRead(shard, matcher.prefilter, inScope) : [];
    for (let at = 0; at < blocks.length; ) {
      if (pacer.due && !(await pacer.proceed())) return;
      const [offsets, blockLines, fileLines] = [
        shard.column('blockOffsets'),
        shard.column('blockLines'),
        shard.column('fileLines'),
      ];
      let end = at + 1;
      while (end - at < BLOCKS_PER_READ && blocks[end] === blocks[end - 1] + 1) end++;
      const base = offsets[blocks[at]];
      const text = shard.peek('text', base, offsets[blocks[end - 1] + 1]);
      // Another call may overwrite the text during a pause, so what is left of it then is read again.
      do {
        const block = blocks[at++];
        for (const match of matcher.matchesIn(text.subarray(offsets[block] - base, offsets[block + 1] - base))) {
          const line = blockLines[block] + match.line;
          const slot = floorIndex(fileLines, line);
          if (inScope[slot] && !visit(firstFile + slot, line - fileLines[slot] + 1, match.spelling)) return;
        }
      } while (at < end && !pacer.due);
    }
  }
}

/** As `scan`, but a history comes last and newest first. It is stored by id, so all of it is read before any is visited. */
export async function scanInOrder(
  context: SearchContext,
  scope: Scope,
  matcher: LineMatcher,
  visit: Visitor,
): Promise<void> {
  const histories = scope.projects.filter(isHistory);
  if (histories.length === 0) return scan(context, scope, matcher, visit);
  const inCommits = new Map<number, number[]>();
  let goesOn = true;
  await scan(context, scope, matcher, (file, line) => {
    if (!isHistory(context.view.snapshot.projectOf(file))) goesOn = visit(file, line);
    else if (!inCommits.get(file)?.push(line)) inCommits.set(file, [line]);
    return goesOn;
  });
  for (const { files, firstFile, log } of histories) {
    const numbers = new Map([...inCommits.keys()].map((file) => [files[file - firstFile], file]));
    for (const file of log?.order.split(' ').flatMap((id) => numbers.get(id) ?? []) ?? []) {
      for (const line of inCommits.get(file) ?? []) goesOn &&= visit(file, line);
    }
  }
}

/** The blocks in which a match is possible, and that hold some of a file in scope. */
function blocksToRead(shard: Shard, prefilter: Prefilter, inScope: Uint8Array): number[] {
  const candidates = candidateBlocks(shard, prefilter);
  const count = shard.column('blockOffsets').length - 1;
  const blocks: number[] = [];
  for (let block = 0; block < count; block++) if (candidates[block >> 3] & (1 << (block & 7))) blocks.push(block);
  if (blocks.length === 0 || !inScope.includes(0)) return blocks;
  const [blockLines, fileLines] = [shard.column('blockLines'), shard.column('fileLines')];
  return blocks.filter((block) =>
    inScope
      .subarray(floorIndex(fileLines, blockLines[block]), floorIndex(fileLines, blockLines[block + 1] - 1) + 1)
      .includes(1),
  );
}
