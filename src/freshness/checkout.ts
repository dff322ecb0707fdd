import { dirname, join, resolve } from 'node:path';
import type { Disk } from './disk.ts';

export interface Checkout {
  /** Where git keeps this checkout's HEAD and index, and where it keeps what all worktrees share. */
  gitFolder: string;
  commonFolder: string;
  /** Absent before the first commit, and in a repository that keeps its refs in a reftable. */
  commit?: string;
  branch?: string;
}

/** The checkout that a folder is in. Reading git's files is quicker than running git, and needs no right to. */
export async function checkoutAround(disk: Disk, folder: string): Promise<Checkout | undefined> {
  const marker = await disk.stats(join(folder, '.git'));
  if (!marker) return dirname(folder) === folder ? undefined : checkoutAround(disk, dirname(folder));
  const pointer = marker.isFile() ? await disk.text(join(folder, '.git')) : undefined;
  const gitFolder = resolve(folder, pointer?.replace(/^gitdir: /, '') ?? '.git');
  const commonFolder = resolve(gitFolder, (pointer && (await disk.text(join(gitFolder, 'commondir')))) ?? '.');
  const head = await disk.text(join(gitFolder, 'HEAD'));
  const [, ref, branch] = /^ref: (refs\/heads\/(.+))$/.exec(head ?? '') ?? [];
  const packed = async (): Promise<string | undefined> =>
    (await disk.text(join(commonFolder, 'packed-refs')))?.split('\n').find((line) => line.endsWith(` ${ref}`));
  const line = ref === undefined ? head : ((await disk.text(join(commonFolder, ref))) ?? (await packed()));
  return { gitFolder, commonFolder, branch, commit: /^[0-9a-f]{40,64}\b/.exec(line ?? '')?.[0] };
}
