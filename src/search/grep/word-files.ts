/** Finds which of a list of files have a word, without counting or reading out their lines. */

import { floorIndex } from '../../collections.ts';
import { escapeRegExp } from '../../text/escapes.ts';
import type { FileInfo, SearchContext } from '../context.ts';
import { spellingsMatcher } from './line-matcher.ts';
import { scan } from './scan.ts';

/** `ids` ascend. Case is ignored, and a word does not match as a part of a name with dots or hyphens. */
export async function filesWithWords(
  context: SearchContext,
  ids: readonly number[],
  words: readonly string[],
): Promise<FileInfo[]> {
  if (ids.length === 0 || words.length === 0) return [];
  const { fileCount, shardStarts } = context.view.snapshot;
  const files = new Uint8Array(fileCount);
  for (const id of ids) files[id] = 1;
  const shards = [...new Set(ids.map((id) => floorIndex(shardStarts, id)))];
  const pattern = new RegExp(`(?<![\\w.-])(?:${words.map(escapeRegExp).join('|')})(?![\\w.-])`, 'i');
  const found = new Set<number>();
  await scan(context, { files, shards, projects: [], idleExclusions: [] }, spellingsMatcher(words, pattern), (id) => {
    found.add(id);
    return true;
  });
  return [...found].map((id) => context.files.info(id));
}
