import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

function firstLine(file: string): string | undefined {
  try {
    return readFileSync(file, 'utf8').split('\n', 1)[0].trim();
  } catch {
    return undefined;
  }
}

/** Where a checkout keeps its HEAD and its index. In a worktree or a submodule, `.git` is a file that says where. */
export function gitFolderOf(checkout: string): string {
  return resolve(checkout, firstLine(join(checkout, '.git'))?.replace(/^gitdir: /, '') ?? '.git');
}

/** Where it keeps what all worktrees share. */
export function commonGitFolderOf(checkout: string): string {
  const folder = gitFolderOf(checkout);
  return resolve(folder, firstLine(join(folder, 'commondir')) ?? '.');
}

export function isLinkedWorktree(checkout: string): boolean {
  return /[\\/]worktrees[\\/][^\\/]+$/.test(gitFolderOf(checkout));
}
