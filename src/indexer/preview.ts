import { isDocument } from '../documents/formats.ts';
import { type BuildOptions, type Plan, planBuild } from './build.ts';
import type { PlannedFile } from './planned-file.ts';
import { PreviousIndex } from './previous-index.ts';
import { SourceReader } from './sources/source-reader.ts';
import { textOf } from './text-rules.ts';

/** How one project's source differs from the index. */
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
  const refused = await refusedForContent(plan.surveys.flatMap(({ files }) => files));
  const changes = [...names].sort().map((name) => {
    const survey = plan.surveys.find(({ record }) => record.name === name);
    const before = new Set(previous.projects.find((project) => project.name === name)?.files);
    const served = survey?.files.filter((file) => !refused.has(file)) ?? [];
    const after = new Set(served.map(({ path }) => path));
    return {
      name,
      added: [...after].filter((path) => !before.has(path)),
      changed: served
        .filter(({ path, from }) => before.has(path) && (!('slot' in from) || from.maskAgain))
        .map(({ path }) => path),
      removed: [...before].filter((path) => !after.has(path)),
      stale: survey?.record.stale,
    };
  });
  return { ...plan, changes };
}

async function refusedForContent(files: readonly PlannedFile[]): Promise<Set<PlannedFile>> {
  const reader = new SourceReader();
  const refused = new Set<PlannedFile>();
  for (const file of files) {
    const { path, from } = file;
    if ('slot' in from || isDocument(path)) continue;
    const bytes = await reader.read(from.address, from.sizeLimit);
    if ('reason' in bytes || 'reason' in textOf(path, bytes, from.encoding)) refused.add(file);
  }
  return refused;
}
