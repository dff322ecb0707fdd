import { resolve } from 'node:path';
import { type BuildFlags, refreshAdvice } from '../freshness/refresh-command.ts';
import { DiskChecker, type Upkeep } from '../freshness/source-checker.ts';
import { IndexReader } from '../store/index-reader.ts';
import type { Library } from '../tools/tools.ts';
import { configOf, type IndexOptions, locationOf } from './options.ts';
import { commandLine } from './shell.ts';

/** An index that someone else builds. Replies say where it has fallen behind the disk. */
export async function libraryOf(options: IndexOptions): Promise<Library> {
  const config = await configOf(options);
  const location = locationOf(options);
  const flags: BuildFlags = options.config === undefined ? [] : [['--config', resolve(options.config)]];
  if (options.index !== undefined || flags.length === 0) flags.push(['--index', location.manifest]);
  const upkeep: Upkeep = { onStale: (view) => refreshAdvice(flags, view, commandLine) };
  return {
    reader: new IndexReader(location),
    projects: options.project,
    maxReplyBytes: config?.maxReplyBytes,
    checkerFor: (view) => new DiskChecker(view, location, upkeep),
    // A config often lies inside a root.
    noIndexAdvice:
      config && "Build one with: project-index build --config FILE (this server's config), then ask again.",
  };
}
