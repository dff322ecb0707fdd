/** Finds a project's versions and its history in git, and hands each to `planTree` as any project is. */
import { admitCommitTree, type TreeFilter } from '../gate/admit-commit-tree.ts';
import { unservedFiles } from '../gate/admit-commits.ts';
import { WithheldPaths } from '../gate/withheld-paths.ts';
import { Problem } from '../problem.ts';
import { Reach } from '../sources/git/reach.ts';
import { NotInRepository, type Ref, Repository, refMatcher } from '../sources/git/repository.ts';
import type { PastTreeRecord, TreeRecord } from '../store/manifest.ts';
import type { Rules } from '../store/rules.ts';
import { HISTORY, pastTreeName } from '../store/tree-facts.ts';
import { CommitHistory } from './commit-history.ts';
import type { TreeFailure } from './outcomes.ts';
import type { PreviousIndex } from './previous-index.ts';
import { isFullyStored, isSameRules, planTree, type SourceAnswer, type TreePlan } from './tree-plan.ts';

const VERSIONS_PER_GLOB = 10;

interface PastPlans {
  trees: TreePlan[];
  failures: TreeFailure[];
}

export interface VersionPlans extends PastPlans {
  warnings: string[];
}

/** If the project's root was not listed, git is not asked either, and these trees keep their last text. */
export class PastSource {
  readonly name: string;
  private readonly project: TreePlan['record'];
  /** The project's rules, less `files`, which means nothing outside a working tree. */
  private readonly rules: Rules;
  private readonly before: PastTreeRecord[];
  private repository?: Repository;
  private versionCommits: string[] = [];
  private reach?: Promise<Reach>;
  private withheld?: Promise<WithheldPaths>;
  private versionFilter?: Promise<TreeFilter>;

  constructor(
    private readonly plan: TreePlan,
    private readonly previous: PreviousIndex,
    private readonly hasDefaultVersions = false,
  ) {
    this.project = plan.record;
    this.name = this.project.name;
    this.rules = { ...this.project.rules, files: undefined };
    this.before = previous.pastTreesOf(this.project);
  }

  /** Newest first, glob by glob. */
  async planVersions(): Promise<VersionPlans> {
    const plans: VersionPlans = { trees: [], failures: [], warnings: [] };
    const refs = new Map<string, Ref>();
    for (const glob of this.rules.versions ?? []) {
      for (const ref of await this.findRefs(glob, plans)) if (!refs.has(ref.name)) refs.set(ref.name, ref);
    }
    this.versionCommits = [...new Set([...refs.values()].map(({ commit }) => commit))];
    const trees = await Promise.all(
      [...refs.values()].map((ref) =>
        this.planOrKeep('version', ref.name, plans.failures, (before) => this.listVersion(ref, before)),
      ),
    );
    return { ...plans, trees: trees.flat() };
  }

  /** `project` and `versions` are as the next index will have them. */
  async planHistory(project: TreeRecord, versions: readonly TreeRecord[]): Promise<PastPlans> {
    const failures: TreeFailure[] = [];
    // A ref that has gone has no commit, and takes its history with it.
    const isRefGone = project.ref !== undefined && project.commit === undefined;
    if (!this.rules.history || isRefGone) return { trees: [], failures };
    const list = (before?: PastTreeRecord): Promise<SourceAnswer> => this.listHistory(project, versions, before);
    return { trees: await this.planOrKeep('history', HISTORY, failures, list), failures };
  }

  private async findRefs(glob: string, { failures, warnings }: VersionPlans): Promise<Ref[]> {
    try {
      const refs = this.plan.isListed ? await this.openRepository().matching(glob) : undefined;
      if (refs && refs.length > VERSIONS_PER_GLOB) {
        const newest = `the newest ${VERSIONS_PER_GLOB} are served. Name an older one with a glob of its own`;
        warnings.push(`${this.name}: versions "${glob}" matches ${refs.length}, and ${newest}`);
      }
      if (refs) return refs.slice(0, VERSIONS_PER_GLOB);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (error instanceof NotInRepository && this.hasDefaultVersions) return [];
      failures.push(this.failure(error, ({ versions }) => versions?.includes(glob)));
      if (error instanceof NotInRepository) return [];
    }
    const matches = refMatcher(glob);
    return this.before.flatMap(({ kind, ref = '', commit = '' }) =>
      kind === 'version' && matches(ref) ? [{ name: ref, commit }] : [],
    );
  }

  private async listVersion(ref: Ref, before?: PastTreeRecord): Promise<SourceAnswer> {
    const withheld = await this.openWithheld();
    const digest = await withheld.digest();
    if (before && this.isUnchanged(before, ref.commit, digest)) return { kind: 'unchanged' };
    this.versionFilter ??= withheld.filterSince(this.versionCommits);
    const listing = await admitCommitTree(withheld.repository, ref, await this.versionFilter, digest);
    return { kind: 'files', listing };
  }

  private async listHistory(
    project: TreeRecord,
    versions: readonly TreeRecord[],
    before?: PastTreeRecord,
  ): Promise<SourceAnswer> {
    const withheld = await this.openWithheld();
    const digest = await withheld.digest();
    const { realRoot, commit, ref = 'HEAD' } = project;
    const tip = commit ?? (await withheld.repository.resolve('HEAD'));
    const versionCommits = versions.flatMap((version) => version.commit ?? []);
    const history = new CommitHistory(withheld, this.rules, tip, versionCommits, unservedFiles([project, ...versions]));
    if (before && this.isUnchanged(before, tip, digest) && history.stillHolds(before)) return { kind: 'unchanged' };
    const facts = { realRoot, admitted: 'tracked' as const, commit: tip, ref, withheld: digest };
    const isStored = before && before.stale === undefined && isFullyStored(before, this.rules, this.previous);
    return { kind: 'commits', facts, ...(await history.list(await this.readReach(), before, isStored)) };
  }

  /** Gives no plan for a tree that cannot be listed and has no text that it may keep. */
  private async planOrKeep(
    kind: PastTreeRecord['kind'],
    label: string,
    failures: TreeFailure[],
    list: (before?: PastTreeRecord) => Promise<SourceAnswer>,
  ): Promise<TreePlan[]> {
    const { rules } = this;
    const spec = { name: pastTreeName(this.name, label), root: this.project.root, rules };
    const before = this.before.find((tree) => tree.name === spec.name && tree.kind === kind);
    const plan = (answer: SourceAnswer): TreePlan[] => [
      planTree({ ...spec, past: { parent: this.name, kind } }, answer, before, this.previous),
    ];
    let cause = this.project.stale;
    try {
      if (this.plan.isListed) return plan(await list(before));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      const isSameSetting = ({ history, versions }: Rules): boolean =>
        kind === 'history' ? history === rules.history : `${versions}` === `${rules.versions}`;
      failures.push(this.failure(error, isSameSetting));
      if (error instanceof NotInRepository) return [];
      cause = error.message;
    }
    // Only the repository can tell what other rules would leave of a history.
    const onPaths = (all: Rules): Rules => ({ ...all, mask: [], versions: undefined });
    const staysValid = (old: Rules): boolean =>
      isSameRules(onPaths(old), onPaths(rules)) && (old.versions ?? []).every((glob) => rules.versions?.includes(glob));
    const isKept = before && (kind === 'version' || staysValid(before.rules));
    return isKept ? plan({ kind: 'unlisted', cause }) : [];
  }

  private failure(error: Problem, hasSetting: (rules: Rules) => boolean | undefined): TreeFailure {
    const before = this.previous.recordOf(this.project);
    const message = `${this.name} (${this.project.root}): ${error.message}`;
    return { kind: before && hasSetting(before.rules) ? 'unavailable' : 'unmet', message };
  }

  /** Whether listing the tree again would give just what the index has. */
  private isUnchanged(before: PastTreeRecord, commit: string, withheld: string): boolean {
    return (
      before.commit === commit &&
      before.withheld === withheld &&
      before.stale === undefined &&
      isFullyStored(before, this.rules, this.previous)
    );
  }

  private openRepository(): Repository {
    const { realRoot, gitSettings = [] } = this.project;
    // A server relies on the former names that a build finds, so both must see the same commits.
    this.repository ??= new Repository(realRoot, gitSettings, { asCommitted: this.rules.history === 'all' });
    return this.repository;
  }

  /** The commits that a server may read, if it may read any. */
  private async readReach(): Promise<Reach | undefined> {
    if (this.rules.history !== 'all') return undefined;
    this.reach ??= Reach.read(this.openRepository(), { commit: this.project.commit });
    return this.reach;
  }

  private openWithheld(): Promise<WithheldPaths> {
    const { rules, ref, commit, skipped } = this.project;
    this.withheld ??= this.readReach().then((reach) =>
      WithheldPaths.open(this.openRepository(), {
        rules,
        ref: ref && commit,
        paths: [...this.plan.files, ...skipped].map(({ path }) => path),
        versions: [...(reach?.tips ?? []), ...this.versionCommits],
      }),
    );
    return this.withheld;
  }
}
