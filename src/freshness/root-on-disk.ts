import { lstat as lstatWithCallback, type Stats } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { errorCode } from '../problem.ts';
import type { FileInfo } from '../search/searcher.ts';
import { sameStamp, stampOf } from '../store/shard-format.ts';
import type { DiskVisit } from './disk-visit.ts';

/** It takes half the time of the one in fs/promises. */
const lstat = promisify(lstatWithCallback);

function nothingIfMissing(error: unknown): undefined {
  if (['ENOENT', 'ENOTDIR', 'EISDIR'].includes(errorCode(error) ?? '')) return undefined;
  throw error;
}

/** A project's root as it is now. Every method throws if the root cannot be reached. */
export class RootOnDisk {
  constructor(
    private readonly root: string,
    private readonly visit: DiskVisit,
  ) {}

  /** An empty folder is how the mount point of an offline share looks. */
  async assertReachable(): Promise<void> {
    if (!(await this.namesIn(this.root))?.length) throw new Error('The root is missing or empty.');
  }

  async fateOf({ relativePath, stamp }: FileInfo): Promise<'changed' | 'deleted' | undefined> {
    const stats = await this.entry(relativePath);
    if (!stats) return 'deleted';
    return sameStamp(stampOf(stats), stamp) ? undefined : 'changed';
  }

  /** What stands at one of the index's own paths. Those are NFC, which the disk's names need not be. */
  async entry(path: string): Promise<Stats | undefined> {
    const stats = await this.stats(join(this.root, path));
    return stats || path === path.normalize('NFD') ? stats : this.stats(await this.spelling(path));
  }

  /** The names in one of the index's own folders, as the index would spell them. */
  async folder(path: string): Promise<string[]> {
    return (await this.namesIn(await this.spelling(path)))?.map((name) => name.normalize('NFC')) ?? [];
  }

  stats(absolute: string): Promise<Stats | undefined> {
    return this.visit.look(this.root, () => lstat(absolute)).catch(nothingIfMissing);
  }

  async text(absolute: string): Promise<string | undefined> {
    return (await this.visit.look(this.root, () => readFile(absolute, 'utf8')).catch(nothingIfMissing))?.trim();
  }

  private namesIn(absolute: string): Promise<string[] | undefined> {
    return this.visit.look(this.root, () => readdir(absolute)).catch(nothingIfMissing);
  }

  private async spelling(path: string): Promise<string> {
    let found = this.root;
    for (const step of path.split('/')) {
      const names = step === step.normalize('NFD') ? [] : await this.namesIn(found);
      found = join(found, names?.find((name) => name.normalize('NFC') === step) ?? step);
    }
    return found;
  }
}
