import { createHash, type Hash } from 'node:crypto';
import { lstatSync, readdirSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { realRootOf } from '../config/roots.ts';
import { isNeverEntered } from '../indexer/file-names.ts';
import { checkoutAround } from '../indexer/git/git.ts';
import { commonGitFolderOf, gitFolderOf } from '../indexer/git/git-folder.ts';
import type { Pacer } from '../pacer.ts';
import { errorCode } from '../problem.ts';
import type { IndexLocation } from '../store/location.ts';
import type { ProjectRecord, Skipped } from '../store/manifest.ts';
import { stampOf } from '../store/shard-format.ts';

/** Whatever happens to a file that was skipped for one of these, it stays skipped until the rules change. */
const BY_NAME = ['untracked', 'ignored', 'excluded', 'not included', 'never indexed', 'sensitive name', 'old-format'];

function isSkippedByName({ path, reason, stamp }: Skipped): boolean {
  return !stamp && (reason === 'binary' || BY_NAME.includes(reason)) && basename(path) !== '.gitignore';
}

/** Changes whenever the file does. */
export function markOf(path: string): string {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats ? stampOf(stats).join() : '';
  } catch (error) {
    return errorCode(error) ?? '';
  }
}

/** The part of a project's root in which a change can matter to the index. */
export class WatchedTree {
  readonly root: string;
  /** Folders and files that cannot matter, relative to the root. */
  readonly ignoredFolders: string[];
  /** Files outside the tree that say what is tracked, ignored and checked out. */
  readonly gitFiles: string[] = [];
  private readonly ignored: Set<string>;

  constructor(project: Pick<ProjectRecord, 'root' | 'skipped'>, location: IndexLocation) {
    this.root = realRootOf(project.root);
    const own = [location.manifest, location.shards].map((path) =>
      this.keyOf(join(realRootOf(dirname(path)), basename(path))),
    );
    const skipped = project.skipped.filter(isSkippedByName).map(({ path }) => path);
    const folders = skipped.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1));
    this.ignoredFolders = ['.git', ...own.filter((path) => !path.startsWith('../')), ...folders].sort();
    this.ignored = new Set([...this.ignoredFolders, ...skipped]);
    const checkout = checkoutAround(this.root);
    if (checkout) this.gitFiles.push(...gitFilesOf(checkout));
    for (let folder = this.root; checkout && folder !== checkout; folder = dirname(folder)) {
      this.gitFiles.push(join(dirname(folder), '.gitignore'));
    }
  }

  matters(absolute: string): boolean {
    const steps = this.keyOf(absolute).split('/');
    return !steps.some((step, at) => isNeverEntered(step) || this.ignored.has(steps.slice(0, at + 1).join('/')));
  }

  /** A digest of every name and stamp that matters. It costs a small part of what a build's walk does. */
  async fingerprint(pacer: Pacer): Promise<string> {
    const hash = createHash('sha256');
    await this.digest(this.root, '', hash, pacer);
    return hash.digest('hex');
  }

  private async digest(folder: string, prefix: string, hash: Hash, pacer: Pacer): Promise<void> {
    const marks: string[] = [];
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        if (pacer.due) await pacer.proceed();
        const { name } = entry;
        const path = prefix + name.normalize('NFC');
        if (name === '.git' && prefix !== '') marks.push(...gitFilesOf(folder).map(markOf));
        if (isNeverEntered(name) || this.ignored.has(path)) continue;
        if (entry.isDirectory()) await this.digest(folder + sep + name, `${path}/`, hash, pacer);
        else marks.push(path, markOf(folder + sep + name));
      }
    } catch (error) {
      if (error instanceof Error && error.name === 'AbortError') throw error;
      marks.push(prefix, errorCode(error) ?? '');
    }
    hash.update(marks.join('\0'));
  }

  private keyOf(absolute: string): string {
    return relative(this.root, absolute).replaceAll(sep, '/').normalize('NFC');
  }
}

function gitFilesOf(checkout: string): string[] {
  const folder = gitFolderOf(checkout);
  const own = ['index', 'HEAD', 'logs/HEAD'].map((name) => join(folder, name));
  return [...own, join(commonGitFolderOf(checkout), 'info', 'exclude')];
}
