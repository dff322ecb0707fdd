import { admitCommitTree, type TreeFilter } from '../../gate/admit-commit-tree.ts';
import { unservedFiles } from '../../gate/admit-commits.ts';
import { WithheldPaths } from '../../gate/withheld-paths.ts';
import { errorMessage, Problem } from '../../problem.ts';
import { NotInRepository, type Ref, Repository, refMatcher } from '../../sources/git/repository.ts';
import type { PastTreeRecord, TreeRecord } from '../../store/manifest.ts';
import type { ProjectSpec, Rules } from '../../store/rules.ts';
import { HISTORY, pastTreeName } from '../../store/tree-facts.ts';
import type { PreviousIndex } from '../previous-index.ts';
import { compareWithIndex, isSameRules, isTextReusable, keepLastText, type TreePlan } from '../tree-plan.ts';
import { History, type Log } from './history.ts';

const VERSIONS_PER_GLOB = 10;

export interface HiddenSurvey extends TreePlan {
  record: Omit<PastTreeRecord, 'files'>;
}

/** Surveys the versions and the history of one project, once the project itself has been read. */
export class HiddenSurveyor {
  readonly warnings: string[] = [];
  /** What could not be read, although the last build was asked for the same. */
  readonly failures: string[] = [];
  /** In the last build. */
  readonly before: PastTreeRecord[];
  private repository?: Repository;
  private versionCommits: string[] = [];
  private withheld?: Promise<WithheldPaths>;
  private versionFilter?: Promise<TreeFilter>;

  /** Without `isListed`, the project was carried over with no look at its root, and so are these. */
  constructor(
    readonly project: TreeRecord,
    private readonly isListed: boolean,
    private readonly previous: PreviousIndex,
    private readonly unattended = false,
  ) {
    this.before = previous.recordOf(project)
      ? previous.hiddenProjects.filter(({ parent }) => parent === project.name)
      : [];
  }

  /** Newest first, glob by glob. */
  async versions(): Promise<HiddenSurvey[]> {
    const refs = new Map<string, Ref>();
    for (const glob of this.project.rules.versions ?? []) {
      for (const ref of await this.refsOf(glob)) if (!refs.has(ref.name)) refs.set(ref.name, ref);
    }
    this.versionCommits = [...new Set([...refs.values()].map(({ commit }) => commit))];
    const surveys = await Promise.all(
      [...refs.values()].map((ref) =>
        this.orLastText('version', ref.name, (before) => this.surveyVersion(ref, before)),
      ),
    );
    return surveys.flat();
  }

  /** `versions` are as the next index will have them. */
  history(versions: readonly TreeRecord[]): Promise<HiddenSurvey[]> | HiddenSurvey[] {
    const { rules, ref, commit } = this.project;
    // A ref that has gone has no commit, and takes its history with it.
    if (!rules.history || (ref !== undefined && commit === undefined)) return [];
    return this.orLastText('history', HISTORY, (before) => this.surveyHistory(versions, before));
  }

  private async refsOf(glob: string): Promise<Ref[]> {
    try {
      const refs = this.isListed ? await this.openRepository().matching(glob) : undefined;
      if (refs && refs.length > VERSIONS_PER_GLOB) {
        const newest = `the newest ${VERSIONS_PER_GLOB} are served. Name an older one with a glob of its own`;
        this.warnings.push(`${this.project.name}: versions "${glob}" matches ${refs.length}, and ${newest}`);
      }
      if (refs) return refs.slice(0, VERSIONS_PER_GLOB);
    } catch (error) {
      this.fail(error, ({ versions }) => versions?.includes(glob));
      if (error instanceof NotInRepository) return [];
    }
    const matches = refMatcher(glob);
    return this.before.flatMap(({ kind, ref = '', commit = '' }) =>
      kind === 'version' && matches(ref) ? [{ name: ref, commit }] : [],
    );
  }

  private async surveyVersion(ref: Ref, before?: PastTreeRecord): Promise<TreePlan> {
    const withheld = await this.openWithheld();
    const digest = await withheld.digest();
    const spec = this.specOf(ref.name);
    if (this.isUnmoved(before, ref.commit, digest)) return keepLastText(spec, before, this.previous);
    this.versionFilter ??= withheld.filterSince(this.versionCommits);
    const listing = await admitCommitTree(withheld.repository, ref, await this.versionFilter, digest);
    return compareWithIndex(spec, listing, before, this.previous);
  }

  private async surveyHistory(versions: readonly TreeRecord[], before?: PastTreeRecord): Promise<TreePlan> {
    const withheld = await this.openWithheld();
    const digest = await withheld.digest();
    const { rules, realRoot, commit, ref = 'HEAD' } = this.project;
    const tip = commit ?? (await withheld.repository.resolve('HEAD'));
    const history = new History(withheld, tip, rules.history ?? 0, unservedFiles([this.project, ...versions]));
    const spec = this.specOf(HISTORY);
    const withLog = async (survey: TreePlan, { order, paths, lacking: known }: Log): Promise<TreePlan> => {
      const lacking = await Promise.all(
        versions.map(async ({ commit = '' }) => [commit, known[commit] ?? (await history.lackedBy(commit, order))]),
      );
      const record = { ...survey.record, log: { order, paths, lacking: Object.fromEntries(lacking) } };
      return { ...survey, record };
    };
    if (this.isUnmoved(before, tip, digest) && before.log && history.stillHolds(before)) {
      return withLog(keepLastText(spec, before, this.previous), before.log);
    }
    const { order, paths, ...listing } = await history.list();
    const facts = { realRoot, admitted: 'tracked' as const, commit: tip, ref, withheld: digest };
    return withLog(compareWithIndex(spec, { ...listing, facts }, before, this.previous), { order, paths, lacking: {} });
  }

  private async orLastText(
    kind: PastTreeRecord['kind'],
    label: string,
    survey: (before?: PastTreeRecord) => Promise<TreePlan>,
  ): Promise<HiddenSurvey[]> {
    const spec = this.specOf(label);
    const before = this.before.find((hidden) => hidden.name === spec.name && hidden.kind === kind);
    const hidden = (survey: TreePlan): HiddenSurvey[] => [
      { ...survey, record: { ...survey.record, parent: this.project.name, kind } },
    ];
    let cause = this.project.stale;
    try {
      if (this.isListed) return hidden(await survey(before));
    } catch (error) {
      const { versions, history } = this.project.rules;
      this.fail(error, (rules) =>
        kind === 'history' ? rules.history === history : `${rules.versions}` === `${versions}`,
      );
      if (error instanceof NotInRepository) return [];
      cause = errorMessage(error);
    }
    // Only the repository can tell what other rules would leave of a history.
    const withoutMasks = (rules: Rules): Rules => ({ ...rules, mask: [], versions: undefined });
    const isKept = before && (kind === 'version' || isSameRules(withoutMasks(before.rules), withoutMasks(spec.rules)));
    return isKept ? hidden(keepLastText(spec, before, this.previous, cause)) : [];
  }

  /** A setting that is new stops the build, so that a mistyped one is never recorded. */
  private fail(error: unknown, wasAskedBefore: (rules: Rules) => boolean | undefined): void {
    if (!(error instanceof Problem)) throw error;
    const { name, root } = this.project;
    const message = `${name} (${root}): ${error.message}`;
    const before = this.previous.recordOf(this.project);
    if (!this.unattended && !(before && wasAskedBefore(before.rules))) throw new Problem(message);
    if (!this.failures.includes(message)) this.failures.push(message);
  }

  private isUnmoved(before: PastTreeRecord | undefined, commit: string, withheld: string): before is PastTreeRecord {
    const { rules } = this.specOf('');
    return (
      before?.commit === commit &&
      before.withheld === withheld &&
      before.stale === undefined &&
      isTextReusable(before, rules) &&
      isSameRules(before.rules, rules) &&
      before.files.every((path) => this.previous.file(before.name, path)) &&
      !before.skipped.some(({ reason, stamp }) => reason === 'unreadable' || (reason === 'too-costly' && !stamp))
    );
  }

  private specOf(label: string): ProjectSpec {
    const { name, root, rules } = this.project;
    return { name: pastTreeName(name, label), root, rules: { ...rules, files: undefined } };
  }

  private openRepository(): Repository {
    const { realRoot, gitSettings = [] } = this.project;
    this.repository ??= new Repository(realRoot, gitSettings);
    return this.repository;
  }

  private openWithheld(): Promise<WithheldPaths> {
    const { rules, ref, commit, files, skipped } = this.project;
    this.withheld ??= WithheldPaths.open(this.openRepository(), {
      rules,
      ref: ref && commit,
      paths: [...files, ...skipped.map(({ path }) => path)],
      versions: this.versionCommits,
    });
    return this.withheld;
  }
}
