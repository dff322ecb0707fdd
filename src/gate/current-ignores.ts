/**
 * Finds the files that the project ignores today and has stopped tracking, since such a file was usually committed by
 * mistake. Today's rules are those of each default branch, read from git's objects. The checked-out branch and the
 * project's `ref` can add rules of their own, but cannot undo those.
 */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { memoized } from '../collections.ts';
import { findRepository } from '../sources/git/git-files.ts';
import type { DefaultBranch, Repository } from '../sources/git/repository.ts';
import { foldersFromTop, readRulesBytes } from '../sources/git/rule-files.ts';
import { parentPrefix } from '../text/paths.ts';
import type { IgnoreRules } from './ignore-rules.ts';
import { isRegularFile } from './listing.ts';

/** The commits that stand for today. */
export interface Tips {
  defaults: DefaultBranch[];
  /** The commit that is checked out, and that of the project's `ref`. */
  head?: string;
  ref?: string;
}

type Gitignore = [prefix: string, content: Buffer];

/** What one commit, or the working tree, ignores. */
interface IgnoreView {
  ruleAgainst(path: string): string | undefined;
  /** Its rules do not apply to these: the files that it tracks, and those that a default branch has added since. */
  tracked: ReadonlySet<string>[];
  listGitignores(): Promise<Gitignore[]>;
}

/** A commit's files, and the blob ids of its `.gitignore` files by their folder, which may be above the root: `../`. */
interface TreeNames {
  paths: Set<string>;
  gitignores: Map<string, string>;
}

const NO_RULES = Buffer.alloc(0);
/** Stands in for a `.gitignore` that a partial clone lacks, since that file might name anything. */
const IGNORE_ALL = Buffer.from('*');

export class CurrentIgnores {
  private constructor(
    private readonly views: readonly IgnoreView[],
    private readonly folder: string,
    /** The `.gitignore` files on disk that have been consulted, by their folder. One that is missing is empty. */
    private readonly onDisk: ReadonlyMap<string, Buffer>,
  ) {}

  /** `outer` are the rules that are in no `.gitignore`. */
  static async read(repository: Repository, tips: Tips, outer: IgnoreRules): Promise<CurrentIgnores> {
    const { folder } = repository;
    const treeAt = memoized((commit: string) => readTree(repository, commit));
    const defaults = new Set(tips.defaults.map(({ commit }) => commit));
    const ownDefaults = new Set(tips.defaults.filter(({ isOwn }) => isOwn).map(({ commit }) => commit));

    const trackedSince = memoized(async (commit: string) => {
      const added = new Set<string>();
      for (const tip of ownDefaults) {
        const fork = tip === commit ? undefined : await repository.commonAncestor([commit, tip]);
        // Of two default branches that have diverged, neither is the older one.
        if (!fork || fork === tip || (defaults.has(commit) && fork !== commit)) continue;
        const [then, now] = await Promise.all([treeAt(fork), treeAt(tip)]);
        for (const path of now.paths) if (!then.paths.has(path)) added.add(path);
      }
      return added;
    });
    const readCommitView = async (commit: string): Promise<IgnoreView> => {
      const { paths, gitignores } = await treeAt(commit);
      const contents = await readGitignores(repository, commit, [...gitignores.values()]);
      const read = (prefix: string): Buffer => {
        const id = gitignores.get(prefix);
        return id === undefined ? NO_RULES : (contents.get(id) ?? IGNORE_ALL);
      };
      return {
        ruleAgainst: createMatcher(folder, outer, read),
        tracked: [paths, await trackedSince(commit)],
        listGitignores: async () => [...gitignores.keys()].map((prefix) => [prefix, read(prefix)]),
      };
    };
    const onDisk = new Map<string, Buffer>();
    const readOnDisk = memoized((prefix: string) => readGitignoreOnDisk(folder, prefix), onDisk);
    const readWorkingView = async (): Promise<IgnoreView> => {
      const paths = new Set((await repository.read(['ls-files', '-z'])).toString().normalize('NFC').split('\0'));
      const tracked = tips.head ? [paths, await trackedSince(tips.head)] : [paths];
      return {
        ruleAgainst: createMatcher(folder, outer, readOnDisk),
        tracked,
        listGitignores: () => readGitignoresOnDisk(repository),
      };
    };

    const commits = [...new Set([...defaults, tips.head, tips.ref])].filter((commit) => commit !== undefined);
    const views = [...commits.map(readCommitView), ...(repository.isBare ? [] : [readWorkingView()])];
    return new CurrentIgnores(await Promise.all(views), folder, onDisk);
  }

  /** Whether every `.gitignore` on disk that an answer has rested on is as it was. */
  matchesDisk(): boolean {
    return [...this.onDisk].every(([prefix, content]) => content.equals(readGitignoreOnDisk(this.folder, prefix)));
  }

  /**
   * Plain data that, with the outer rules, settles which paths are ignored. Most commits leave it the same, since it
   * names only those tracked files that a rule would otherwise ignore.
   */
  async describe(): Promise<string[]> {
    const matchers = new Map<string, (path: string) => boolean>();
    const described = new Set<string>();
    for (const { tracked, ruleAgainst, listGitignores } of this.views) {
      const gitignores = (await listGitignores()).filter(([, content]) => content.length > 0);
      const rules = JSON.stringify(gitignores.map(([prefix, content]) => [prefix, content.toString('base64')]).sort());
      const matches = matchers.get(rules) ?? memoized((path: string) => path !== '' && ruleAgainst(path) !== undefined);
      matchers.set(rules, matches);
      const spared = new Set(tracked.flatMap((paths) => [...paths].filter(matches)));
      described.add(JSON.stringify([rules, [...spared].sort()]));
    }
    return [...described].sort();
  }

  /** The rule that ignores a path, in words, if there is one. */
  ruleAgainst(path: string): string | undefined {
    for (const { tracked, ruleAgainst } of this.views) {
      const rule = tracked.some((paths) => paths.has(path)) ? undefined : ruleAgainst(path);
      if (rule !== undefined) return rule;
    }
    return undefined;
  }
}

/** Each `.gitignore` on disk that bears on the root, tracked or not, as its folder and its content. */
export async function readGitignoresOnDisk(repository: Repository): Promise<Gitignore[]> {
  if (repository.isBare) return [];
  // Git does not enter the folders that are ignored. The `!` has it list a `.gitignore` that ignores itself.
  const rules = ['--exclude-per-directory=.gitignore', '--exclude=node_modules', '--exclude=!.gitignore'];
  const listing = await repository.read(['ls-files', '-z', '--cached', '--others', ...rules, '--', '*.gitignore']);
  const inside = listing.toString().split('\0').slice(0, -1).map(parentPrefix);
  return [...waysUp(repository), ...inside].map((prefix) => [prefix, readGitignoreOnDisk(repository.folder, prefix)]);
}

/** A folder of the past may have a name that this disk cannot hold, or may have become a link that leads nowhere. */
function readGitignoreOnDisk(root: string, prefix: string): Buffer {
  const file = join(root, prefix, '.gitignore');
  return existsSync(file) ? readRulesBytes(file) : NO_RULES;
}

/** `read` gives the content of a folder's `.gitignore`. */
function createMatcher(root: string, outer: IgnoreRules, read: (prefix: string) => Buffer): IgnoreView['ruleAgainst'] {
  const rulesIn: (prefix: string) => IgnoreRules = memoized((prefix) => {
    const inherited = prefix === '' ? outer.withFoldersAbove(root, read) : rulesIn(parentPrefix(prefix));
    return inherited.withGitignore(prefix, read(prefix));
  });
  return (path) => rulesIn(parentPrefix(path)).ruleAgainst(path);
}

/** It asks for no sizes, so it works in a partial clone, which lacks the blobs. */
async function readTree(repository: Repository, commit: string): Promise<TreeNames> {
  const above = waysUp(repository).map((up) => `${up}.gitignore`);
  const listing = await repository.read(['ls-tree', '-r', '-z', commit, '--', '.', ...above]);
  const tree: TreeNames = { paths: new Set(), gitignores: new Map() };
  for (const [, mode, id, spelled] of listing.toString().matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g)) {
    const path = spelled.normalize('NFC');
    tree.paths.add(path);
    if (`/${path}`.endsWith('/.gitignore') && isRegularFile({ mode })) tree.gitignores.set(parentPrefix(path), id);
  }
  return tree;
}

/** Their content by blob id, without those that a partial clone has not fetched. */
async function readGitignores(repository: Repository, commit: string, ids: string[]): Promise<Map<string, Buffer>> {
  try {
    return await repository.blobs(ids);
  } catch (error) {
    if (!(await repository.git.isPartial())) throw error;
    const objects = await repository.read(['rev-list', '--objects', '--no-walk', '--missing=print', commit, '--']);
    const missing = new Set(objects.toString().match(/(?<=^\?)\w+/gm));
    return repository.blobs(ids.filter((id) => !missing.has(id)));
  }
}

/** The way from the root to each folder above it in the repository, such as `../`. */
function waysUp({ folder }: Repository): string[] {
  return foldersFromTop(findRepository(folder)?.top ?? folder, folder).map(({ up }) => up);
}
