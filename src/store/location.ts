import { resolve } from 'node:path';

export const DEFAULT_INDEX_NAME = 'index.json';

/** Where an index lies: `NAME.json`, and `NAME.shards/` beside it. */
export interface IndexLocation {
  manifest: string;
  shards: string;
}

export function locateIndex(file: string): IndexLocation {
  const manifest = resolve(file);
  return { manifest, shards: `${manifest.replace(/\.json$/i, '')}.shards` };
}
