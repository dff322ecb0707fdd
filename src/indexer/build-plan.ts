/** Plans a build: lists every project and version, and decides which files must be read. It writes nothing. */

import { listProject, type SourceOptions } from '../gate/list-project.ts';
import type { Listing } from '../gate/listing.ts';
import { errorMessage } from '../problem.ts';
import { HostedClones } from '../sources/git/hosted-clones.ts';
import { RefProblem } from '../sources/git/repository.ts';
import type { TreeRecord } from '../store/manifest.ts';
import type { ProjectSpec } from '../store/rules.ts';
import { fitOptionalProjects } from './found-repositories.ts';
import type { BuildPolicy, TreeFailure } from './outcomes.ts';
import { PastSource, type VersionPlans } from './past-source.ts';
import { PreviousIndex } from './previous-index.ts';
import { describeRemovals, overlapWarnings, type ProjectRequest, requestedProjects } from './project-request.ts';
import { SizeLimit } from './shard-plan.ts';
import { isFullyStored, planTree, type TreePlan } from './tree-plan.ts';

export interface PlanOptions extends SourceOptions {
  wanted: ProjectRequest;
  policy: BuildPolicy;
  /** No other project is looked at. Such a plan is fit only for a preview. */
  only?: readonly string[];
  /** Reuse shards without reading them through. For frequent rebuilds; a damaged shard then stays damaged until it is rewritten. */
  trustShards?: boolean;
  /** Roots that the user did not name one by one. A new project of one is left out if it has no file to serve. */
  optionalRoots?: readonly string[];
  /**
   * Replaces `listProject`. If it gives nothing, the root is not looked at: the project, its versions and its history
   * keep their last text, less what stricter rules take away.
   */
  list?: (project: ProjectSpec, before: TreeRecord | undefined) => Promise<Listing | undefined>;
}

/** It holds for as long as `previous` is the published index. It can be previewed, and then built once. */
export interface BuildPlan {
  previous: PreviousIndex;
  /** Sorted by name. */
  projects: TreePlan[];
  /** For each project that has versions or a history. Histories are planned last, since they depend on what is read. */
  past: (VersionPlans & { source: PastSource })[];
  sizeLimit: SizeLimit;
  /** A sentence for each project and rule that the index has and will lose. */
  removals: string[];
  warnings: string[];
}

export const NOT_LISTED = 'it has not been read yet. Run "project-index build".';

/** It takes no lock, and reads no file's content. */
export async function planBuild(
  options: PlanOptions,
  previous = new PreviousIndex(options.location, options.wanted),
): Promise<BuildPlan> {
  const { wanted, only, trustShards, signal, optionalRoots = [] } = options;
  const isChosen = ({ name }: ProjectSpec): boolean => only?.includes(name) ?? true;
  const chosen = requestedProjects(wanted, previous.projects).filter(isChosen);
  const { projects: specs, warnings: unfit } = await fitOptionalProjects(chosen, optionalRoots, (spec) =>
    previous.recordOf(spec),
  );
  const damaged = await previous.loadFiles(!trustShards, signal);

  const projects: TreePlan[] = [];
  const sizeLimit = new SizeLimit();
  for (const spec of specs) {
    const project = await planProject(spec, previous, options);
    sizeLimit.add(project);
    projects.push(project);
  }
  const past: BuildPlan['past'] = [];
  for (const [at, { rules, hasDefaultVersions }] of specs.entries()) {
    if (!rules.versions?.length && !rules.history) continue;
    const source = new PastSource(projects[at], previous, hasDefaultVersions);
    past.push({ source, ...(await source.planVersions()) });
  }

  return {
    previous,
    projects,
    past,
    sizeLimit,
    removals: describeRemovals(previous.projects.filter(isChosen), specs),
    warnings: [
      ...previous.warnings,
      ...damaged,
      ...unfit,
      ...overlapWarnings(specs),
      ...sourceWarnings(projects, wanted),
    ],
  };
}

/** A glob of the defaults is probably mistyped only if it matches nothing in any project. */
function sourceWarnings(projects: readonly TreePlan[], wanted: ProjectRequest): string[] {
  const defaults = wanted.kind === 'config' ? wanted.config.defaults : undefined;
  const ofDefaults = (['include', 'exclude'] as const).flatMap(
    (key) => defaults?.[key]?.map((glob) => `${key} "${glob}" matches nothing`) ?? [],
  );
  const own = projects.flatMap(({ record, warnings }) =>
    warnings.filter((text) => !ofDefaults.includes(text)).map((text) => `${record.name}: ${text}`),
  );
  const unused = ofDefaults.filter(
    (text) => projects.length > 0 && projects.every(({ warnings }) => warnings.includes(text)),
  );
  return [...own, ...unused.map((text) => `defaults: ${text}`)];
}

/** Whether the index has a host's repository, with its versions and its history, just as listing them would give. */
function isAsOnHost(
  spec: ProjectSpec,
  before: TreeRecord,
  previous: PreviousIndex,
  { clones, location }: PlanOptions,
): boolean {
  const state = spec.host && clones?.hosted?.get(spec.root);
  if (!clones || state?.kind !== 'current' || state.refs !== before.remoteRefs) return false;
  const past = previous.pastTreesOf(spec);
  return (
    before.realRoot === new HostedClones(clones.folder, location).pathOf(spec.root) &&
    isFullyStored(before, spec.rules, previous) &&
    past.every(
      (tree) => tree.stale === before.stale && isFullyStored(tree, { ...spec.rules, files: undefined }, previous),
    ) &&
    Boolean(spec.rules.history) === past.some(({ kind }) => kind === 'history')
  );
}

async function planProject(spec: ProjectSpec, previous: PreviousIndex, options: PlanOptions): Promise<TreePlan> {
  const { policy, signal, list = (...given) => listProject(...given, options) } = options;
  const before = previous.recordOf(spec);
  const startedAt = new Date().toISOString();
  signal?.throwIfAborted();
  if (before && isAsOnHost(spec, before, previous, options)) {
    return planTree(spec, { kind: 'unchanged' }, { ...before, builtAt: startedAt, fetchedAt: startedAt }, previous);
  }
  try {
    const listing = await list(spec, before);
    if (listing) return planTree(spec, { kind: 'files', listing, startedAt }, before, previous);
    return planTree(spec, { kind: 'unlisted', cause: before ? before.stale : NOT_LISTED }, before, previous);
  } catch (error) {
    signal?.throwIfAborted();
    const cause = errorMessage(error);
    const isRefMissing = error instanceof RefProblem;
    // An earlier release took a bare repository for a folder, and what it served of that must go.
    const kept = isRefMissing && before?.ref === undefined && spec.rules.ref === undefined ? undefined : before;
    if (!kept || (isRefMissing && kept.rules.ref !== spec.rules.ref)) {
      const place = spec.origin ? `${spec.origin}: ` : '';
      policy.checkFailure({ kind: 'unmet', message: `${place}${spec.name} (${spec.root}): ${cause}` });
    }
    return planTree(spec, { kind: 'unlisted', cause }, kept, previous);
  }
}

/**
 * The versions and histories that go with the projects as they were read. It shows each failure to the policy, and
 * keeps any two trees from having one name, which could happen since a project's name may have an `@`.
 */
export class PastTrees {
  /** For each project, newest first. */
  readonly versions: TreePlan[][] = [];
  readonly warnings: string[] = [];
  private readonly parents: { project: TreeRecord; source: PastSource; failures: Map<string, TreeFailure> }[] = [];
  private readonly clashes: TreeFailure[] = [];
  private readonly projects: Map<string, TreeRecord>;
  private readonly names = new Set<string>();

  constructor(
    plan: BuildPlan,
    projects: readonly TreeRecord[],
    private readonly policy: BuildPolicy,
  ) {
    this.projects = new Map(projects.map((project) => [project.name, project]));
    for (const { source, trees, failures, warnings } of plan.past) {
      const project = this.projects.get(source.name);
      if (!project) continue;
      const parent = { project, source, failures: new Map<string, TreeFailure>() };
      this.parents.push(parent);
      this.versions.push(this.admit(trees, failures, parent.failures));
      this.warnings.push(...warnings);
    }
  }

  /** One cause is told once for a project, however many of its trees it befalls. */
  get failures(): TreeFailure[] {
    return [...this.clashes, ...this.parents.flatMap(({ failures }) => [...failures.values()])];
  }

  /** A history leaves out the files that no tree serves, so it needs the versions as they were read. */
  async planHistories(versions: readonly TreeRecord[]): Promise<TreePlan[]> {
    const histories: TreePlan[] = [];
    for (const { project, source, failures: told } of this.parents) {
      const own = versions.filter(({ parent }) => parent === project.name);
      const { trees, failures } = await source.planHistory(project, own);
      histories.push(...this.admit(trees, failures, told));
    }
    return histories;
  }

  private admit(trees: TreePlan[], failures: TreeFailure[], told: Map<string, TreeFailure>): TreePlan[] {
    for (const failure of failures) {
      this.policy.checkFailure(failure);
      told.set(failure.message, failure);
    }
    return trees.filter(({ record: { name, parent, kind } }) => {
      const holder = this.names.has(name) ? 'another version' : this.projects.has(name.split('/')[0]) && 'a project';
      this.names.add(name);
      if (!holder) return true;
      const message = `${name}, the name of ${kind === 'history' ? 'the history' : 'a version'} of ${parent}, clashes with that of ${holder}. Rename the project, or narrow its versions.`;
      const clash: TreeFailure = { kind: 'unmet', message };
      this.policy.checkFailure(clash);
      this.clashes.push(clash);
      return false;
    });
  }
}
