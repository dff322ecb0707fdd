/** Opens an index for the tools, and tells them how it is kept, so that their advice fits. */
import { basename, dirname, resolve } from 'node:path';
import { DiskChecker } from '../freshness/disk-checker.ts';
import { IndexReader } from '../store/index-reader.ts';
import { IndexAccess } from '../tools/index-access.ts';
import type { Upkeep } from '../tools/render/advice.ts';
import { ServedIndex } from '../tools/served-index.ts';
import { DEFAULT_CONFIG_NAME, type IndexOptions, isKeptBySetup, locationOf, readGivenConfig } from './options.ts';
import { commandLine } from './shell.ts';

/** An index that someone else builds. Replies say where it has fallen behind the disk. */
export async function openIndex(options: IndexOptions): Promise<IndexAccess> {
  const config = await readGivenConfig(options);
  const location = locationOf(options);
  const advice = { upkeep: upkeepOf(options), commandLine, projects: config?.projects };
  const index = new ServedIndex(new IndexReader(location), advice, new DiskChecker(location));
  return new IndexAccess(index, { projects: options.project, maxReplyBytes: config?.maxReplyBytes });
}

export function upkeepOf(options: IndexOptions, isWatched = false): Upkeep {
  const index = locationOf(options).manifest;
  if (options.config === undefined) return { kind: 'index', index };
  const config = resolve(options.config);
  const isIndexBeside = index === locationOf({ config }).manifest;
  const isSaved = isKeptBySetup(config) && basename(config) === DEFAULT_CONFIG_NAME;
  if (isSaved && isIndexBeside) return { kind: 'setup', name: basename(dirname(config)) };
  return { kind: 'config', config, index: isIndexBeside ? undefined : index, isWatched };
}
