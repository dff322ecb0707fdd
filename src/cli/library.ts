import { resolve } from 'node:path';
import { DiskChecker } from '../freshness/source-checker.ts';
import { IndexReader } from '../store/index-reader.ts';
import { Library } from '../tools/library.ts';
import type { BuildCommand } from '../tools/refresh-advice.ts';
import { ServedIndex } from '../tools/served-index.ts';
import { configOf, type IndexOptions, locationOf } from './options.ts';
import { commandLine } from './shell.ts';

/** An index that someone else builds. Replies say where it has fallen behind the disk. */
export async function libraryOf(options: IndexOptions): Promise<Library> {
  const config = await configOf(options);
  const location = locationOf(options);
  const flags: BuildCommand['flags'] = options.config === undefined ? [] : [['--config', resolve(options.config)]];
  if (options.index !== undefined || flags.length === 0) flags.push(['--index', location.manifest]);
  // It does not spell the config's path, since a config often lies inside a root.
  const advice = config && "Build one with: project-index build --config FILE (this server's config), then ask again.";
  const index = new ServedIndex(new IndexReader(location), advice, new DiskChecker(location), { flags, commandLine });
  return new Library(index, { projects: options.project, maxReplyBytes: config?.maxReplyBytes });
}
