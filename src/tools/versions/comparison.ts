/** Words the comparison of two versions. */
import { Problem } from '../../problem.ts';
import { isPastTree, parentNameOf } from '../../search/paths.ts';
import type { ComparisonPath, FilePair } from '../../search/searcher.ts';
import type { Tree } from '../../store/snapshot.ts';
import { bytesOf } from '../../text/clip.ts';
import { counted } from '../../text/phrases.ts';
import type { Call } from '../index-access.ts';
import type { Readable } from '../read/page.ts';
import { extractedRemarks, remark } from '../remarks.ts';
import { commitLine } from './history.ts';
import { unifiedDiff } from './unified-diff.ts';

const WHY_NOT_COMPARED = 'on one side, outside the sparse checkout, in a submodule, too large or not readable';

/** What changed between two versions: the files and the commits, or one file's diff. */
export async function comparisonOf(call: Call, sides: ComparisonPath, startLine = 1): Promise<Readable> {
  const { from, to, inside } = sides;
  const labelOf = (side: Tree): string => (isPastTree(side) ? side.name.slice(side.parent.length + 1) : '');
  const name = `${parentNameOf(from)}@${labelOf(from)}..${labelOf(to)}`;
  const comparison = await call.searcher.compare(sides);
  if (!comparison) throw new Problem(`Neither version has that path. Read ${name} for the files that differ.`);
  if (call.pacer.timedOut) throw new Problem(`The comparison hit the time limit. Add a folder, as in ${name}/src.`);
  const path = inside === '' ? name : `${name}/${inside}`;
  const { isFile, pairs, notCompared } = comparison;
  if (isFile && notCompared > 0) {
    throw new Problem(
      `That file cannot be compared: it is, ${WHY_NOT_COMPARED}. Read it in the version that serves it.`,
    );
  }
  if (isFile) return { path, title: 'diff', ...(await diffOf(call, pairs[0])) };

  const added = pairs.filter(({ before }) => !before).length;
  const removed = pairs.filter(({ after }) => !after).length;
  const commits = await commitsBetween(call, sides);
  const lines = [
    `${added} added, ${removed} removed, ${pairs.length - added - removed} changed`,
    ...(await fileLines(call, pairs, startLine - 2)),
    ...commits,
  ];
  const remarks = [
    ...(pairs.length > 0 && startLine === 1 ? [remark(`For a file's diff, read ${name}/PATH.`)] : []),
    ...(notCompared > 0 ? [remark(`${counted(notCompared, 'file')} not compared: ${WHY_NOT_COMPARED}.`)] : []),
    ...(call.pacer.timedOut
      ? [remark('incomplete: stopped counting lines at the time limit; add a folder to the path')]
      : []),
  ];
  return { path, title: 'changes', lines, remarks };
}

async function diffOf(call: Call, pair: FilePair): Promise<Pick<Readable, 'lines' | 'remarks'>> {
  const diff = await call.searcher.diff(pair);
  const lines = unifiedDiff(pair.path, diff);
  const remarks = [
    ...(lines.length === 0 ? [remark('The served text is the same in both.')] : []),
    ...(diff.isCoarse ? [remark('The texts are too unlike to align, so the diff replaces one with the other.')] : []),
    ...extractedRemarks([pair.before, pair.after].filter((file) => file !== undefined)),
  ];
  return { lines, remarks };
}

/** Counting a file's lines means diffing it, so only those of the page that starts at `first` are counted. */
async function fileLines(
  { searcher, pacer, maxReplyBytes }: Call,
  pairs: readonly FilePair[],
  first: number,
): Promise<string[]> {
  const lines: string[] = [];
  let room = maxReplyBytes;
  for (const [at, pair] of pairs.entries()) {
    let line = `${!pair.before ? 'A' : !pair.after ? 'D' : 'M'} ${pair.path}`;
    if (at >= first && room > 0 && (await pacer.proceed())) {
      const { added, removed, isCoarse } = await searcher.diff(pair);
      line += `  +${added} -${removed}${isCoarse ? ' at most' : ''}`;
      room -= bytesOf(line);
    }
    lines.push(line);
  }
  return lines;
}

async function commitsBetween({ searcher }: Call, { from, to, inside }: ComparisonPath): Promise<string[]> {
  const log = await searcher.commitLog(from);
  if (!log) return [];
  const onlyIn = (side: Tree, other: Tree): string[] => {
    const isOnlyThere = (index: number): boolean => log.isIn(side, index) && !log.isIn(other, index);
    const lines = log.commits.filter((_, index) => isOnlyThere(index) && log.touches(inside, index)).map(commitLine);
    const atLeast = isOnlyThere(log.commits.length - 1) ? ', as far back as it goes' : '';
    return lines.length > 0
      ? [`${counted(lines.length, 'commit')} of ${log.history.name} only in ${side.name}${atLeast}:`, ...lines]
      : [];
  };
  return log.commits.length > 0 ? [...onlyIn(to, from), ...onlyIn(from, to)] : [];
}
