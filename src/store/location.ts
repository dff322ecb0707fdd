/** Where an index lies on disk, and how its manifest is told from any other file. */
import { resolve } from 'node:path';

export const DEFAULT_INDEX_NAME = 'index.json';

/** `NAME.json`, and `NAME.shards/` beside it. */
export interface IndexLocation {
  manifest: string;
  shards: string;
}

export function locateIndex(file: string): IndexLocation {
  const manifest = resolve(file);
  // `NAME` must not share its shards with `NAME.json`: each would delete the other's.
  return { manifest, shards: manifest.endsWith('.json') ? manifest.replace(/json$/, 'shards') : `${manifest}-shards` };
}

export const FORMAT_NAME = 'project-index';
/** The format that a build writes, and the newest that is read. */
export const FORMAT_VERSION = 2;

const SIGNATURE = new RegExp(`^\\s*\\{\\s*"format":\\s*"${FORMAT_NAME}"`);

/** Whether this is a manifest of ours, of any version, even one that is cut short. */
export function looksLikeManifest(text: string): boolean {
  return SIGNATURE.test(text.slice(0, 100));
}
