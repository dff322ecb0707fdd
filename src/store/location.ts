import { resolve } from 'node:path';

export const DEFAULT_INDEX_NAME = 'index.json';

/** Where an index lies: `NAME.json`, and `NAME.shards/` beside it. */
export interface IndexLocation {
  manifest: string;
  shards: string;
}

export function locateIndex(file: string): IndexLocation {
  const manifest = resolve(file);
  // `NAME` must not share its shards with `NAME.json`: each would delete the other's.
  return { manifest, shards: manifest.endsWith('.json') ? manifest.replace(/json$/, 'shards') : `${manifest}-shards` };
}
