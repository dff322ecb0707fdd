import { statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { type BuildOptions, type BuildReport, buildIndex } from '../indexer/build.ts';
import { previewBuild } from '../indexer/preview.ts';
import type { Manifest, ProjectRecord } from '../store/manifest.ts';
import { stampOf } from '../store/shard-format.ts';

/** Changes whenever the file does. */
export function stampOfFile(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? stampOf(stats).join() : '';
}

/** Builds only if that would change what `manifest` serves, or what it says of a project. */
export async function buildIfChanged(options: BuildOptions, manifest?: Manifest): Promise<BuildReport | undefined> {
  const { wanted } = options;
  if (!manifest || ('config' in wanted && wanted.config.maxReplyBytes !== manifest.maxReplyBytes)) {
    return buildIndex(options);
  }
  const { changes, surveys } = await previewBuild(options);
  const records = surveys.map(({ record }) => record).filter((record) => !('parent' in record));
  const isSame =
    changes.every(({ added, changed, removed }) => added.length + changed.length + removed.length === 0) &&
    isDeepStrictEqual(records.map(factsOf), manifest.projects.map(factsOf));
  return isSame ? undefined : buildIndex(options);
}

function factsOf(record: Omit<ProjectRecord, 'files'>): unknown {
  const changesFreely = { files: 0, skipped: 0, builtAt: 0, gitSettings: 0 };
  return JSON.parse(JSON.stringify({ ...record, ...changesFreely }));
}
