import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryAround } from './git.ts';
import { commonGitFolderOf, gitFolderOf } from './git-folder.ts';

/**
 * The files and folders of which one gets a new stamp whenever a ref of the repository at `root` moves, comes or goes.
 * Git renames a ref's file into place, so its folder stands for it. Empty outside a repository.
 */
export function refFilesOf(root: string): string[] {
  const repository = repositoryAround(root);
  if (!repository) return [];
  const common = commonGitFolderOf(repository);
  const shared = ['packed-refs', 'reftable', 'shallow'].map((name) => join(common, name));
  return [join(gitFolderOf(repository), 'HEAD'), ...shared, ...foldersFrom(join(common, 'refs'))];
}

function foldersFrom(folder: string): string[] {
  try {
    const inside = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    return [folder, ...inside.flatMap(({ name }) => foldersFrom(join(folder, name)))];
  } catch {
    return [folder];
  }
}
