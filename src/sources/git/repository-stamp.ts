/** Tells without running git that no ref, staged file, setting or outer ignore file of a repository has changed. */
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { isWithinClockTick } from '../source.ts';
import { Git } from './git.ts';
import { findRepository, listRefFiles, trackingFiles } from './git-files.ts';
import type { Repository } from './repository.ts';

/** It bounds the effect of what a stamp cannot show, such as an included config file that did not exist. */
const TRUSTED_MS = 30_000;

/** It stands for whatever is read from the repository after it was taken. */
export class RepositoryStamp {
  private readonly takenAt = performance.now();
  private readonly stamp: string | undefined;

  private constructor(
    private readonly folder: string,
    private readonly userFiles: readonly string[],
  ) {
    this.stamp = this.readStamp();
  }

  static async take({ folder, gitSettings }: Repository): Promise<RepositoryStamp> {
    const lists = (gitSettings.length > 0 ? gitSettings : [{}]).map(async (settings) => {
      const git = new Git(folder, settings);
      const [origins, ignoreFile] = await Promise.all([
        git.run('config', '--list', '--show-origin', '--name-only', '-z'),
        git.userIgnoreFile(),
      ]);
      const { HOME = homedir(), XDG_CONFIG_HOME = join(HOME, '.config'), GIT_CONFIG_GLOBAL } = settings;
      const top = findRepository(folder)?.top ?? folder;
      const configs = [...origins.matchAll(/(?<=^|\0)file:([^\0]*)/g)].map(([, file]) => resolve(top, file));
      return [
        ignoreFile,
        GIT_CONFIG_GLOBAL ?? join(HOME, '.gitconfig'),
        join(XDG_CONFIG_HOME, 'git', 'config'),
        ...configs,
      ];
    });
    return new RepositoryStamp(folder, [...new Set((await Promise.all(lists)).flat())]);
  }

  /** False when in doubt. */
  stillHolds(): boolean {
    return this.stamp !== undefined && performance.now() - this.takenAt < TRUSTED_MS && this.stamp === this.readStamp();
  }

  private readStamp(): string | undefined {
    const folders = findRepository(this.folder);
    if (!folders) return undefined;
    const files = [...listRefFiles(folders), ...trackingFiles(folders), ...this.userFiles];
    try {
      const stats = files.map((file) => statSync(file, { throwIfNoEntry: false }));
      if (stats.some((each) => each && isWithinClockTick(each))) return undefined;
      return stats.map((each, at) => [files[at], each?.ino, each?.size, each?.mtimeMs, each?.ctimeMs]).join('\n');
    } catch {
      return undefined;
    }
  }
}
