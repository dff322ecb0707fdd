/**
 * Decides which paths the past withholds: those that the project's rules refuse, those that it ignores today and has
 * stopped tracking, and the former names of both. It needs a repository and the rules, and nothing of an index.
 */

import { createHash } from 'node:crypto';
import { memoized } from '../collections.ts';
import { errorCode, errorMessage, Problem } from '../problem.ts';
import { ChangeReader, type KnownChanges, STAGED } from '../sources/git/changes.ts';
import type { Repository } from '../sources/git/repository.ts';
import type { Rules } from '../store/rules.ts';
import { TreeFilter } from './admit-commit-tree.ts';
import { ANALYSIS_REVISION } from './analysis-revision.ts';
import { CurrentIgnores, readGitignoresOnDisk, type Tips } from './current-ignores.ts';
import { type FormerNames, findFormerNames, type MoveSearch } from './former-names.ts';
import { IgnoreRules } from './ignore-rules.ts';
import type { LaterName } from './move-tracer.ts';
import { hasBracketGlobs, PathRules } from './path-rules.ts';

/** The project as it is today. */
interface Present {
  rules: Rules;
  /** The commit of its `ref`, if it has one. */
  ref?: string;
  /** Its files and folders, which decide how brackets in a glob are read. */
  paths?: readonly string[];
  /** The commits of its versions. A move in one of them counts, even if no other branch has it. */
  versions?: readonly string[];
}

/** The refusals that keep a file private, unlike those for its format. */
const PRIVATE_REASONS = ['excluded', 'not included', 'sensitive name'];

/** Whether each path is private, kept for the next search that is made with the same filter. */
const privateUnder = new WeakMap<object, Map<string, boolean>>();

/** It stands for the repository as it was when it was opened. Open another once a ref may have moved. */
export class WithheldPaths {
  readonly changes: ChangeReader;
  private ignores?: Promise<CurrentIgnores>;
  private digested?: Promise<string>;

  private constructor(
    readonly repository: Repository,
    private readonly present: Present,
    private readonly tips: Tips,
    /** The ignore rules that are in no `.gitignore`. */
    private readonly outer: IgnoreRules,
    known?: KnownChanges,
  ) {
    this.changes = new ChangeReader(repository, known);
  }

  /** What commits changed is looked up in `known`, and added to it. */
  static async open(repository: Repository, present: Present, known?: KnownChanges): Promise<WithheldPaths> {
    const [defaults, head, outer] = await Promise.all([
      repository.defaultBranches(),
      repository.isBare ? undefined : repository.findCommit('HEAD'),
      IgnoreRules.ofRepository(repository.folder, repository.gitSettings).catch(unreadableRules),
    ]);
    return new WithheldPaths(repository, present, { defaults, head, ref: present.ref }, outer, known);
  }

  /** The commit of the default branch. */
  get mainline(): string | undefined {
    return this.tips.defaults.find(({ isOwn }) => isOwn)?.commit ?? this.tips.head;
  }

  /**
   * A filter for the files of these commits, and of any later commit of the project. To find the files that were moved
   * to a private name, it reads every commit since. Pass `known` to reuse what that found while `digest` was the same.
   */
  async filterSince(oldest: readonly string[], known?: LaterName): Promise<TreeFilter> {
    const { rules, paths = [] } = this.present;
    const ignores = await this.readIgnores();
    const ignoreRule = (path: string): string | undefined => {
      try {
        return ignores.ruleAgainst(path);
      } catch (error) {
        return unreadableRules(error);
      }
    };
    const laterName = known ?? (await this.searchFormerNames(oldest, { ignoreRule })).laterName;
    return new TreeFilter(rules, { ignoreRule, laterName, matchesDisk: () => ignores.matchesDisk() }, paths);
  }

  /**
   * Only the search that `filterSince` makes, with the ignore rules of an existing filter. `known` is an answer that
   * still holds. With `earlier`, which may be empty, it goes on from that checkpoint and makes a new one.
   */
  async searchFormerNames(
    oldest: readonly string[],
    ignores: Pick<TreeFilter, 'ignoreRule'>,
    { known, earlier, listed }: Pick<MoveSearch, 'known' | 'earlier' | 'listed'> = {},
  ): Promise<FormerNames> {
    const { repository, tips } = this;
    const pathRules = new PathRules(this.present.rules, this.present.paths);
    const answers = privateUnder.get(ignores) ?? new Map<string, boolean>();
    privateUnder.set(ignores, answers);
    const isRefused = (path: string): boolean => PRIVATE_REASONS.includes(pathRules.storedRefusal(path)?.reason ?? '');
    const isPrivate = memoized((path: string) => isRefused(path) || ignores.ignoreRule(path) !== undefined, answers);
    const { mainline } = this;
    const search = { oldest, tips: [...this.allTips(), ...oldest], mainline, head: tips.head, isPrivate, known };
    const basis = earlier && !known ? await this.readBasis().catch(unreadableRules) : undefined;
    return findFormerNames(repository, this.changes, { ...search, basis, earlier, listed });
  }

  /** Unlike `digest`, it outlasts a commit that changes neither what is ignored nor how a glob is read. */
  private async readBasis(): Promise<string> {
    const { rules, paths = [] } = this.present;
    const { include, exclude, allow } = rules;
    return digestOf([
      [ANALYSIS_REVISION, include, exclude, allow],
      hasBracketGlobs(rules) ? [...new Set(paths.filter((path) => path.includes('[')))].sort() : [],
      this.outer.sources.map((content) => content.toString('base64')),
      await (await this.readIgnores()).describe(),
      await this.repository.readGrafts(),
    ]);
  }

  private readIgnores(): Promise<CurrentIgnores> {
    this.ignores ??= CurrentIgnores.read(this.repository, this.tips, this.outer);
    return this.ignores;
  }

  /** While it stays the same, so do the paths that are withheld. It reads no history, and so is quick. */
  digest(): Promise<string> {
    this.digested ??= this.readDigest().catch(unreadableRules);
    return this.digested;
  }

  private async readDigest(): Promise<string> {
    const { head } = this.tips;
    const [gitignores, [staged = []]] = await Promise.all([
      readGitignoresOnDisk(this.repository),
      this.changes.changes(head ? [{ commit: STAGED, parent: head }] : []),
    ]);
    const { include, exclude, allow } = this.present.rules;
    const facts = [
      [include, exclude, allow],
      [this.tips, this.allTips().sort()],
      // Edits alone move nothing.
      staged.some(({ status }) => status !== 'M') ? staged : [],
      this.outer.sources.map((content) => content.toString('base64')),
      gitignores.map(([prefix, content]) => [prefix, content.toString('base64')]),
    ];
    return digestOf(facts);
  }

  private allTips(): string[] {
    const { defaults, head, ref } = this.tips;
    const commits = [...defaults.map(({ commit }) => commit), head, ref, ...(this.present.versions ?? [])];
    return [...new Set(commits)].filter((commit) => commit !== undefined);
  }
}

function digestOf(facts: unknown): string {
  return createHash('sha256').update(JSON.stringify(facts)).digest('hex').slice(0, 16);
}

function unreadableRules(error: unknown): never {
  if (errorCode(error) === undefined) throw error;
  throw new Problem(`an ignore file cannot be read: ${errorMessage(error)}. Check that you may read it.`);
}
