import { dirname, join, resolve } from 'node:path';
import type { RootOnDisk } from './root-on-disk.ts';

const COMMIT = /^[0-9a-f]{40,64}$/;

export interface Checkout {
  /** Absent before the first commit, and in a repository that keeps its refs in a reftable. */
  commit?: string;
  branch?: string;
  /** When git last wrote its list of tracked files. */
  listedAt?: number;
}

/** Reads git's own files, which is far quicker than running git, and allowed where running programs is not. */
export async function checkoutAt(disk: RootOnDisk, folder: string): Promise<Checkout> {
  const marker = await disk.stats(join(folder, '.git'));
  if (!marker) return dirname(folder) === folder ? {} : checkoutAt(disk, dirname(folder));
  const pointer = marker.isFile() ? await disk.text(join(folder, '.git')) : undefined;
  const gitFolder = resolve(folder, pointer?.replace(/^gitdir: /, '') ?? '.git');
  const listedAt = (await disk.stats(join(gitFolder, 'index')))?.mtimeMs;
  const head = (await disk.text(join(gitFolder, 'HEAD'))) ?? '';
  const [, branch] = /^ref: refs\/heads\/(.+)$/.exec(head) ?? [];
  const commit = branch === undefined ? head : await commitOf(disk, gitFolder, `refs/heads/${branch}`);
  return COMMIT.test(commit) ? { commit, branch, listedAt } : { listedAt };
}

async function commitOf(disk: RootOnDisk, gitFolder: string, ref: string): Promise<string> {
  const common = resolve(gitFolder, (await disk.text(join(gitFolder, 'commondir'))) ?? '.');
  const loose = await disk.text(join(common, ref));
  if (loose !== undefined) return loose;
  const packed = (await disk.text(join(common, 'packed-refs')))?.split('\n');
  return packed?.find((line) => line.endsWith(` ${ref}`))?.split(' ')[0] ?? '';
}
