/**
 * Finds the files that the project ignores today and has stopped tracking. Such a file was committed by mistake, as a
 * rule. Today is each default branch, read from git's objects. What is checked out and the project's `ref` add their
 * own rules, but can take nothing away from those.
 */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findRepository } from '../sources/git/git-files.ts';
import type { DefaultBranch, Repository } from '../sources/git/repository.ts';
import { foldersAbove, readRulesBytes } from '../sources/git/rule-files.ts';
import type { IgnoreRules } from './ignore-rules.ts';

/** The commits that stand for today. */
export interface Tips {
  defaults: DefaultBranch[];
  /** The commit that is checked out, and that of the project's `ref`. */
  head?: string;
  ref?: string;
}

/** A commit, or the working tree. */
interface State {
  ruleAgainst(path: string): string | undefined;
  /** What it tracks, and what a default branch has begun to track since, to which its older rules do not apply. */
  tracked: ReadonlySet<string>[];
}

/** A commit's files, and the blob ids of its `.gitignore` files by their folder, which may be above the root: `../`. */
interface Tree {
  paths: Set<string>;
  gitignores: Map<string, string>;
}

const NO_RULES = Buffer.alloc(0);
/** In place of a `.gitignore` that a partial clone lacks, and that might name anything. */
const IGNORE_ALL = Buffer.from('*');

export class CurrentIgnores {
  private constructor(private readonly states: readonly State[]) {}

  /** `outer` are the rules that are in no `.gitignore`. */
  static async read(repository: Repository, tips: Tips, outer: IgnoreRules): Promise<CurrentIgnores> {
    const { folder } = repository;
    const treeAt = memoized((commit) => readTree(repository, commit));
    const defaults = new Set(tips.defaults.map(({ commit }) => commit));
    const ownDefaults = new Set(tips.defaults.filter(({ isOwn }) => isOwn).map(({ commit }) => commit));

    const trackedSince = memoized(async (commit) => {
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
    const commitState = async (commit: string): Promise<State> => {
      const { paths, gitignores } = await treeAt(commit);
      const contents = await readGitignores(repository, commit, [...gitignores.values()]);
      const read = (prefix: string): Buffer => {
        const id = gitignores.get(prefix);
        return id === undefined ? NO_RULES : (contents.get(id) ?? IGNORE_ALL);
      };
      return { ruleAgainst: matcherOf(folder, outer, read), tracked: [paths, await trackedSince(commit)] };
    };
    const workingState = async (): Promise<State> => {
      const paths = new Set((await repository.read(['ls-files', '-z'])).toString().normalize('NFC').split('\0'));
      const tracked = tips.head ? [paths, await trackedSince(tips.head)] : [paths];
      return { ruleAgainst: matcherOf(folder, outer, (prefix) => gitignoreOnDisk(folder, prefix)), tracked };
    };

    const commits = [...new Set([...defaults, tips.head, tips.ref])].filter((commit) => commit !== undefined);
    const states = [...commits.map(commitState), ...(repository.isBare ? [] : [workingState()])];
    return new CurrentIgnores(await Promise.all(states));
  }

  /** The rule, in words. */
  ruleAgainst(path: string): string | undefined {
    for (const { tracked, ruleAgainst } of this.states) {
      const rule = tracked.some((paths) => paths.has(path)) ? undefined : ruleAgainst(path);
      if (rule !== undefined) return rule;
    }
    return undefined;
  }
}

/** Each `.gitignore` on disk that bears on the root, tracked or not, as its folder and its content. */
export async function gitignoresOnDisk(repository: Repository): Promise<[prefix: string, content: Buffer][]> {
  if (repository.isBare) return [];
  // Git does not enter the folders that are ignored. The `!` has it list a `.gitignore` that ignores itself.
  const rules = ['--exclude-per-directory=.gitignore', '--exclude=node_modules', '--exclude=!.gitignore'];
  const listing = await repository.read(['ls-files', '-z', '--cached', '--others', ...rules, '--', '*.gitignore']);
  const inside = listing.toString().split('\0').slice(0, -1).map(parentOf);
  return [...waysUp(repository), ...inside].map((prefix) => [prefix, gitignoreOnDisk(repository.folder, prefix)]);
}

/** A folder of the past may have a name that this disk cannot hold, or may have become a link that leads nowhere. */
function gitignoreOnDisk(root: string, prefix: string): Buffer {
  const file = join(root, prefix, '.gitignore');
  return existsSync(file) ? readRulesBytes(file) : NO_RULES;
}

/** `read` gives the content of a folder's `.gitignore`. */
function matcherOf(root: string, outer: IgnoreRules, read: (prefix: string) => Buffer): State['ruleAgainst'] {
  const rulesIn: (prefix: string) => IgnoreRules = memoized((prefix) => {
    const inherited = prefix === '' ? outer.withFoldersAbove(root, read) : rulesIn(parentOf(prefix));
    return inherited.withGitignore(prefix, read(prefix));
  });
  return (path) => rulesIn(parentOf(path)).ruleAgainst(path);
}

/** It asks for no sizes, so it needs no blob. */
async function readTree(repository: Repository, commit: string): Promise<Tree> {
  const above = waysUp(repository).map((up) => `${up}.gitignore`);
  const listing = await repository.read(['ls-tree', '-r', '-z', commit, '--', '.', ...above]);
  const tree: Tree = { paths: new Set(), gitignores: new Map() };
  for (const [, mode, id, spelled] of listing.toString().matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g)) {
    const path = spelled.normalize('NFC');
    tree.paths.add(path);
    if (`/${path}`.endsWith('/.gitignore') && mode.startsWith('100')) tree.gitignores.set(parentOf(path), id);
  }
  return tree;
}

/** By id, without those that a partial clone has not fetched. */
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

/** From the root to each folder above it in the repository, such as `../`. */
function waysUp({ folder }: Repository): string[] {
  return foldersAbove(findRepository(folder)?.top ?? folder, folder).map(({ up }) => up);
}

/** Of a file, or of a folder that ends with `/`. */
function parentOf(path: string): string {
  return path.slice(0, path.slice(0, -1).lastIndexOf('/') + 1);
}

function memoized<T>(compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}
