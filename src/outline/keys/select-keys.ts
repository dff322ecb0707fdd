import type { Section } from '../../text/section.ts';
import { tidyName } from '../names.ts';

/** Reaches an OpenAPI operation's `responses` and a schema's `properties`. */
export const MAX_KEY_DEPTH = 4;
const MAX_NESTED_KEYS = 2000;

export interface Key extends Omit<Section, 'kind'> {
  /** 0 for a top-level key. */
  depth: number;
}

/** Keeps top-level keys, and as many whole levels of keys that span several lines as fit the limit. */
export function selectKeys(keys: Key[]): Section[] {
  const candidates = keys.filter(({ depth, line, last }) => depth === 0 || last > line);
  const counts = new Array<number>(MAX_KEY_DEPTH).fill(0);
  for (const { depth } of candidates) counts[depth]++;
  let deepest = 0;
  let room = MAX_NESTED_KEYS;
  while (deepest + 1 < MAX_KEY_DEPTH && counts[deepest + 1] <= room) room -= counts[++deepest];

  return candidates
    .filter(({ depth }) => depth <= deepest)
    .map(({ name, first, line, last }): Section => ({ kind: 'key', name: tidyName(name), first, line, last }))
    .filter(({ name }) => name !== '');
}
