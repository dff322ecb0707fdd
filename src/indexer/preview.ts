import type { Refusal } from '../gate/listing.ts';
import type { PastTreeRecord, TreeRecord } from '../store/manifest.ts';
import { type BuildOptions, type Plan, planBuild } from './build-index.ts';
import type { PlannedFile } from './planned-file.ts';
import { PreviousIndex } from './previous-index.ts';
import type { TreePlan } from './tree-plan.ts';
import { writeHiddenProjects } from './versions/hidden-projects.ts';
import { recordOf } from './write-shards.ts';

/** How one project, version or history differs from the index. */
export interface Changes extends Partial<Pick<PastTreeRecord, 'parent' | 'kind'>> {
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
): Promise<Plan & { changes: Changes[]; failures: string[] }> {
  const previous = new PreviousIndex(options.location, options.wanted);
  const plan = await planBuild(options, previous, only);
  const { projects } = await simulate(plan.surveys);
  const hiddenSurveys: TreePlan[] = [];
  const hidden = await writeHiddenProjects(
    plan.surveys,
    { projects, shards: [] },
    previous,
    (round) => {
      hiddenSurveys.push(...round);
      return simulate(round);
    },
    options.unattended,
  );
  const isChosen = (name: string): boolean => only?.includes(name) ?? true;
  const recorded = [
    ...previous.projects.filter(({ name }) => isChosen(name)),
    ...previous.hiddenProjects.filter(({ parent }) => isChosen(parent)),
  ];
  const byName = <T extends { name: string }>(records: T[]): Map<string, T> =>
    new Map(records.map((record) => [record.name, record]));
  const [before, after] = [byName(recorded), byName([...projects, ...hidden.projects])];
  const planned = new Map([...plan.surveys, ...hiddenSurveys].map(({ record, files }) => [record.name, files]));
  const changes = [...new Set([...before.keys(), ...after.keys()])].sort().map((name): Changes => {
    const [had, has] = [new Set(before.get(name)?.files), new Set(after.get(name)?.files)];
    const { parent, kind }: Partial<PastTreeRecord> = after.get(name) ?? before.get(name) ?? {};
    return {
      name,
      parent,
      kind,
      added: [...has].filter((path) => !had.has(path)),
      changed: (planned.get(name) ?? [])
        .filter(
          ({ path, from }) =>
            had.has(path) && has.has(path) && (!('slot' in from) || from.maskAgain || from.isOfAnotherProject),
        )
        .map(({ path }) => path),
      removed: [...had].filter((path) => !has.has(path)),
      stale: after.get(name)?.stale,
    };
  });
  return { ...plan, warnings: [...plan.warnings, ...hidden.warnings], changes, failures: hidden.failures };
}

/** The records that writing these would give. */
async function simulate(surveys: readonly TreePlan[]): Promise<{ projects: TreeRecord[]; shards: [] }> {
  // The masks and the readers are loaded only where files are read.
  const { Gate } = await import('../gate/gate.ts');
  const gate = new Gate();
  const refusals = new Map<PlannedFile, Refusal>();
  try {
    for (const file of surveys.flatMap(({ files }) => files)) {
      const { path, from, rules } = file;
      if ('slot' in from || from.address.kind === 'commit') continue;
      const refusal = await gate.foresee({ ...from, path, address: from.address }, rules);
      if (refusal) refusals.set(file, refusal);
    }
  } finally {
    gate.close();
  }
  return { projects: surveys.map((survey) => recordOf(survey, refusals)), shards: [] };
}
