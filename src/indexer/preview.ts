import { isDocument } from '../documents/formats.ts';
import { type BuildOptions, type Plan, planBuild } from './build.ts';
import { PreviousIndex } from './previous-index.ts';
import type { WeighedFile } from './shard-plan.ts';
import { readSource } from './source-file.ts';
import { textOf } from './text-rules.ts';

/** How one project on disk differs from the index. */
export interface Changes {
  name: string;
  added: string[];
  changed: string[];
  removed: string[];
  /** Why the root cannot be read, if it cannot. */
  stale?: string;
}

/** What a build would do. It writes nothing, and does not open documents. */
export async function previewBuild(
  options: BuildOptions,
  only?: readonly string[],
): Promise<Plan & { changes: Changes[] }> {
  const previous = new PreviousIndex(options.location, options.wanted);
  const plan = await planBuild(options, previous, only);
  const names = new Set([
    ...previous.projects.map(({ name }) => name).filter((name) => only?.includes(name) ?? true),
    ...plan.surveys.map(({ record }) => record.name),
  ]);
  const changes = [...names].sort().map((name) => {
    const survey = plan.surveys.find(({ record }) => record.name === name);
    const before = new Set(previous.projects.find((project) => project.name === name)?.files);
    const served = survey?.files.filter(wouldBeServed) ?? [];
    const after = new Set(served.map(({ path }) => path));
    return {
      name,
      added: [...after].filter((path) => !before.has(path)),
      changed: served
        .filter(({ path, source }) => before.has(path) && (!('slot' in source) || source.maskAgain))
        .map(({ path }) => path),
      removed: [...before].filter((path) => !after.has(path)),
      stale: survey?.record.stale,
    };
  });
  return { ...plan, changes };
}

function wouldBeServed({ path, source }: WeighedFile): boolean {
  if ('slot' in source || isDocument(path)) return true;
  const bytes = readSource(source);
  return !('reason' in bytes) && !('reason' in textOf(path, bytes, source.encoding));
}
