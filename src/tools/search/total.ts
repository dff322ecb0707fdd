import { MAX_TOTAL_LINES } from '../../limits.ts';
import type { Total } from '../../search/searcher.ts';
import { bytesOf } from '../../text/clip.ts';
import { counted, withCommas } from '../../text/phrases.ts';
import { remark } from '../remarks.ts';

/** The largest groups, up to `mostGroups` and within about `bytes`. */
export function totalRemark({ lines, files, isPartial, groups }: Total, mostGroups: number, bytes: number): string {
  const atLeast = isPartial ? 'at least ' : '';
  const lineCount =
    lines > MAX_TOTAL_LINES ? `over ${withCommas(MAX_TOTAL_LINES)} lines` : atLeast + counted(lines, 'line');
  let room = bytes;
  const shown = groups
    .slice(0, mostGroups)
    .map((group) => `${group.name} ${group.files}`)
    .filter((text) => {
      room -= bytesOf(text) + 2;
      return room >= 0;
    });
  if (isPartial || shown.length < groups.length) shown.push('…');
  return remark(`total: ${lineCount} in ${atLeast}${counted(files, 'file')}; ${shown.join(', ')}`);
}
