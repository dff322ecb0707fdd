import type { IndexLocation } from '../../store/location.ts';
import type { ProjectRecord } from '../../store/manifest.ts';
import type { ProjectSpec } from '../../store/rules.ts';
import type { Listing } from './source.ts';
import { WorkingTree } from './working-tree/working-tree.ts';

export interface SourceOptions {
  location: IndexLocation;
  signal?: AbortSignal;
}

/** Lists a project from its source, or gives nothing for one that is to be left alone. It takes no lock. */
export async function listProject(
  project: ProjectSpec,
  before: ProjectRecord | undefined,
  { location, signal }: SourceOptions,
): Promise<Listing | undefined> {
  return new WorkingTree(project, before, location).list(signal);
}
