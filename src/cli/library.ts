import { resolve } from 'node:path';
import { CheckedIndex } from '../freshness/checked-index.ts';
import { type BuildFlags, refreshAdvice } from '../freshness/refresh-command.ts';
import type { Upkeep } from '../freshness/source-checker.ts';
import { IndexReader } from '../store/index-reader.ts';
import { Library } from '../tools/library.ts';
import { configOf, type IndexOptions, locationOf } from './options.ts';
import { commandLine } from './shell.ts';

/** An index that someone else builds. Replies say where it has fallen behind the disk. */
export async function libraryOf(options: IndexOptions): Promise<Library> {
  const config = await configOf(options);
  const location = locationOf(options);
  const flags: BuildFlags = options.config === undefined ? [] : [['--config', resolve(options.config)]];
  if (options.index !== undefined || flags.length === 0) flags.push(['--index', location.manifest]);
  const upkeep: Upkeep = { onStale: (visible, all) => refreshAdvice(flags, visible, all, commandLine) };
  // It does not spell the config's path, since a config often lies inside a root.
  const advice = config && "Build one with: project-index build --config FILE (this server's config), then ask again.";
  const index = new CheckedIndex(new IndexReader(location), upkeep, advice);
  return new Library(index, { projects: options.project, maxReplyBytes: config?.maxReplyBytes });
}
