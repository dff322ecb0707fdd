/** The words that set the parts of a batch apart. */
import { PAST_TIME_MS } from '../../limits.ts';
import { clipEnd } from '../../text/clip.ts';
import { counted } from '../../text/phrases.ts';
import type { BatchRemark, PartName } from '../reply/batch.ts';

const NAME_BYTES = 240;

export function batchRemarkWords(remark: BatchRemark): string {
  switch (remark.kind) {
    case 'query':
      return `query: ${partLabel(remark)}`;
    case 'part failed':
      return `failed: ${partLabel(remark.name)}: ${remark.message}`;
    case 'parts left': {
      const limit = remark.cause === 'time' ? `${PAST_TIME_MS / 1000} s` : 'reply';
      return `incomplete: the ${limit} limit left out the last ${counted(remark.count, 'part')}; ask for the rest in another call`;
    }
  }
}

/** A reply never spells out a root, so an absolute path is named by its last step. */
function partLabel({ path = '', section, query }: PartName): string {
  const shown = path.replace(/^\s*["'`]?([a-z]:)?[\\/](.*[\\/](?=.))?/i, '…/');
  return clipEnd(query ?? (section === undefined ? shown : `${shown}#${section}`), NAME_BYTES);
}
