/** Finds the repositories of `--each DIR`, and warns of a folder of repositories that is indexed without it. */
import { type Dirent, existsSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { resolveRoot } from '../config/user-input.ts';
import type { FoundRepository } from '../indexer/found-repositories.ts';
import { log } from '../log.ts';
import { errorCode, Problem } from '../problem.ts';
import { findRepository, isBareRepository } from '../sources/git/git-files.ts';
import { isGitUrl } from '../store/tree-facts.ts';
import { counted, someOf } from '../text/phrases.ts';
import { commandLine } from './shell.ts';

/** How far below a folder we look for repositories: enough for `host/group/subgroup/repository`. */
const MAX_DEPTH = 4;
/** The clones in these belong to tools, or have been thrown away. */
const NOT_SEARCHED = /^(\..*|node_modules|\$RECYCLE\.BIN)$/i;

const isRepository = (folder: string): boolean => existsSync(join(folder, '.git')) || isBareRepository(folder);

export function findRepositories(folders: string[] = []): FoundRepository[] {
  return folders.flatMap((folder) => {
    const under = resolveRoot(folder, '.');
    const { roots, links, unreadable } = searchFolder(under);
    for (const { path, code } of unreadable) {
      const cause = `--each cannot list ${path} (${code})`;
      if (path === under) throw new Problem(`${cause}. Give a folder that holds repositories.`);
      log(`warning: ${cause}, so any repository in it is left out`);
    }
    if (links.length > 0) log(`warning: --each follows no link. Name these as folders: ${someOf(links, 8)}`);
    if (roots.length > 0) return roots.map((root) => ({ root, under }));
    const cause = isRepository(under)
      ? `${under} is itself a repository`
      : `--each finds no git repository in ${under}, down to ${MAX_DEPTH} levels`;
    throw new Problem(`${cause}. To index that folder, leave --each out.`);
  });
}

interface FolderSearchResult {
  roots: string[];
  /** Links to repositories, as paths from the current folder. */
  links: string[];
  unreadable: { path: string; code?: string }[];
}

/** Finds the repositories below `top`, and never enters one. If `top` is one, only what lies directly in it is looked at. */
export function searchFolder(top: string): FolderSearchResult {
  const search: FolderSearchResult = { roots: [], links: [], unreadable: [] };
  const visit = (folder: string, levels: number): void => {
    let entries: Dirent[] = [];
    try {
      entries = readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      search.unreadable.push({ path: folder, code: errorCode(error) });
    }
    for (const entry of entries.filter((entry) => entry.name !== '.git' && !entry.isFile())) {
      const path = join(folder, entry.name);
      if (!isRepository(path)) {
        if (entry.isDirectory() && levels > 1 && !NOT_SEARCHED.test(entry.name)) visit(path, levels - 1);
      } else if (entry.isDirectory()) search.roots.push(path);
      else search.links.push(relative('.', path));
    }
  };
  visit(top, isRepository(top) ? 1 : MAX_DEPTH);
  search.roots.sort();
  return search;
}

/** `files` are the project's served paths. */
export function warnOfRepositoriesIn({ name, root }: { name: string; root: string }, files: readonly string[]): void {
  if (isGitUrl(root) || findRepository(root)) return;
  const folders = new Set<string>();
  for (const file of files) {
    const steps = file.split('/').slice(0, -1).slice(0, MAX_DEPTH);
    for (let depth = 1; depth <= steps.length; depth++) folders.add(steps.slice(0, depth).join('/'));
  }
  const inside = [...folders].filter((folder) => isRepository(join(root, folder)));
  if (inside.length === 0) return;
  log(
    `warning: ${name} is no git repository, but holds ${counted(inside.length, 'checkout')} (${someOf(inside, 3)}). ` +
      `It is one project, with their untracked files too. For a project of each, give ${commandLine(['--each', root])} ` +
      'instead (with --replace, if this one is already in the index).',
  );
}
