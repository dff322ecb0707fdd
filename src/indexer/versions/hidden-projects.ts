import { Problem } from '../../problem.ts';
import type { PastTreeRecord, TreeRecord } from '../../store/manifest.ts';
import type { ShardEntry } from '../../store/shard-format.ts';
import type { PreviousIndex } from '../previous-index.ts';
import { isTextReusable, type TreePlan } from '../tree-plan.ts';
import { AnalysedBlobs } from './analysed-blobs.ts';
import { type HiddenSurvey, HiddenSurveyor } from './hidden-survey.ts';

/** Records, and the shards that hold their files in order. A preview has no shards. */
interface Written {
  projects: TreeRecord[];
  shards: ShardEntry[];
}

export interface HiddenProjects {
  projects: PastTreeRecord[];
  shards: ShardEntry[];
  warnings: string[];
  failures: string[];
}

/**
 * Adds the versions and histories to the projects that a build has just written, in shards of their own. Each round
 * writes one version of every project, and copies from the rounds before it the blobs that they share.
 */
export async function writeHiddenProjects(
  surveys: readonly TreePlan[],
  written: Written,
  previous: PreviousIndex,
  write: (surveys: readonly TreePlan[]) => Promise<Written>,
  unattended?: boolean,
): Promise<HiddenProjects> {
  const result: HiddenProjects = { projects: [], shards: [], warnings: [], failures: [] };
  const parents = new Map<string, { surveyor: HiddenSurveyor; versions: HiddenSurvey[]; blobs: AnalysedBlobs }>();
  const names = new NameGuard(written.projects, result.failures, unattended);
  for (const [at, project] of written.projects.entries()) {
    if (!project.rules.versions?.length && !project.rules.history) continue;
    const surveyor = new HiddenSurveyor(project, surveys[at].isListed, previous, unattended);
    const versions = names.admit(await surveyor.versions());
    const blobs = new AnalysedBlobs();
    const hasWork = versions.some(({ files }) => files.some(({ from }) => !('slot' in from)));
    for (const old of hasWork ? surveyor.before.toReversed() : []) {
      if (old.kind === 'version' && isTextReusable(old, project.rules))
        blobs.add(old, (path) => previous.file(old.name, path)?.from);
    }
    parents.set(project.name, { surveyor, versions, blobs });
  }
  if (parents.size === 0) return result;

  const learnFrom = (
    round: readonly TreePlan[],
    { projects, shards }: Written,
    parentAt: (at: number) => string,
  ): void => {
    const slots = shards.flatMap((shard) => Array.from({ length: shard.files }, (_, slot) => ({ shard, slot })));
    let first = 0;
    for (const [at, project] of slots.length > 0 ? projects.entries() : []) {
      const blobs = project.ref === undefined || project.stale ? undefined : parents.get(parentAt(at))?.blobs;
      const stamps = new Map(blobs && round[at].files.map(({ path, from }) => [path, from.stamp]));
      blobs?.add(project, (path, index) => {
        const stamp = stamps.get(path);
        return stamp && { ...slots[first + index], stamp };
      });
      first += project.files.length;
    }
  };
  const writeRound = async (round: readonly HiddenSurvey[]): Promise<Written> => {
    const done = round.length > 0 ? await write(round) : { projects: [], shards: [] };
    result.projects.push(...done.projects.map((project, at) => ({ ...round[at].record, ...project })));
    result.shards.push(...done.shards);
    return done;
  };

  const all = [...parents.values()];
  learnFrom(surveys, written, (at) => written.projects[at].name);
  for (let at = 0; all.some(({ versions }) => at < versions.length); at++) {
    const round = all.flatMap(({ versions, blobs }) => (at < versions.length ? [blobs.reuseIn(versions[at])] : []));
    learnFrom(round, await writeRound(round), (index) => round[index].record.parent);
  }
  const histories: HiddenSurvey[] = [];
  for (const { surveyor } of all) {
    const versions = result.projects.filter(({ parent }) => parent === surveyor.project.name);
    histories.push(...names.admit(await surveyor.history(versions)));
    result.warnings.push(...surveyor.warnings);
    result.failures.push(...surveyor.failures);
  }
  await writeRound(histories);
  return result;
}

/** Keeps any two things from having one name. A project's own name may have an `@`. */
class NameGuard {
  private readonly projects: Set<string>;
  private readonly hidden = new Set<string>();

  constructor(
    projects: readonly TreeRecord[],
    private readonly failures: string[],
    private readonly unattended?: boolean,
  ) {
    this.projects = new Set(projects.map(({ name }) => name));
  }

  admit(surveys: readonly HiddenSurvey[]): HiddenSurvey[] {
    return surveys.filter(({ record: { name, parent, kind } }) => {
      const holder = this.hidden.has(name) ? 'another version' : this.projects.has(name.split('/')[0]) && 'a project';
      this.hidden.add(name);
      if (!holder) return true;
      const clash = `${name}, the name of ${kind === 'history' ? 'the history' : 'a version'} of ${parent}, clashes with that of ${holder}. Rename the project, or narrow its versions.`;
      if (!this.unattended) throw new Problem(clash);
      this.failures.push(clash);
      return false;
    });
  }
}
