/** Hears of changes in one working tree, from the system's events and from sweeps that compare every stamp. */
import { type FSWatcher, lstatSync, watch } from 'node:fs';
import { basename, join, relative } from 'node:path';
import type { Listing } from '../gate/listing.ts';
import { isNeverEntered } from '../gate/path-rules.ts';
import { Pacer } from '../pacer.ts';
import { errorCode, errorMessage } from '../problem.ts';
import type { SourceFile } from '../sources/source.ts';
import type { IndexLocation } from '../store/location.ts';
import { sameStamp, stampOf } from '../store/shard-format.ts';
import { Disk, hasNewFile, indexPathsIn, keyOf } from './disk.ts';

/** Stands for the path of a change that only a new listing can find. */
export const ANYWHERE = '';
/** Whatever happens to a file that was skipped for one of these, it stays skipped until the rules change. */
const BY_NAME = ['untracked', 'ignored', 'excluded', 'not included', 'sensitive name', 'binary', 'old-format'];
const RULES_FILE = /^\.git(ignore|attributes|modules)$/;
/** Linux watches one folder at a time, so there each folder that a sweep enters gets a watch. */
const IS_RECURSIVE = ['win32', 'darwin'].includes(process.platform);

/** Tells of the paths at which a working tree may differ from one listing of it. */
export class WatchedTree {
  private readonly root: string;
  readonly files = new Map<string, SourceFile>();
  private readonly known: Pick<Set<string>, 'has'>;
  private readonly ignored: Set<string>;
  private readonly watches = new Map<string, FSWatcher | undefined>();

  constructor(
    { files, skipped, facts }: Listing,
    private readonly updater: { location: IndexLocation; logOnce(line: string): void },
    private readonly onChange: (path: string) => void,
  ) {
    this.root = facts.realRoot;
    const own = indexPathsIn(this.root, updater.location);
    const byName = skipped.filter(({ path, reason }) => BY_NAME.includes(reason) && !RULES_FILE.test(basename(path)));
    for (const file of files) this.files.set(file.path, file);
    const others = new Set([...own, ...skipped.map(({ path }) => path)]);
    this.known = { has: (path) => this.files.has(path) || others.has(path) };
    this.ignored = new Set([...own, ...byName.map(({ path }) => path.replace(/\/$/, ''))]);
  }

  /** Compares every name and stamp, at a fraction of a listing's cost. A folder is watched before it is read. */
  async sweep(): Promise<void> {
    const pacer = new Pacer();
    try {
      if (await hasNewFile(new Disk(), this.root, this.known, (folder) => this.watch(folder))) this.onChange(ANYWHERE);
      for (const { path, stamp } of this.files.values()) {
        if (pacer.due) await pacer.proceed();
        if (!sameStamp(stampOf(lstatSync(this.onDisk(path))), stamp)) this.onChange(path);
      }
    } catch {
      // What the listing could read is gone or cannot be read any more.
      this.onChange(ANYWHERE);
    }
  }

  /** Brings the listing up to date if the change at `path` is a plain edit, and says whether that was all. */
  async restamp(path: string): Promise<boolean> {
    if (path === ANYWHERE || RULES_FILE.test(basename(path))) return false;
    const file = this.files.get(path);
    const stats = await new Disk().stats(this.onDisk(path)).catch(() => null);
    if (file && stats?.isFile()) file.stamp = stampOf(stats);
    if (file) return stats?.isFile() ?? false;
    // An unknown file that has gone again was an editor's temporary one, unless the disk spells its name otherwise.
    const isKnown = this.known.has(path) || this.watches.has(this.onDisk(path));
    return stats === undefined && !isKnown && path === path.normalize('NFD');
  }

  close(): void {
    for (const watcher of this.watches.values()) watcher?.close();
  }

  private onDisk(path: string): string {
    const address = this.files.get(path)?.address;
    return join(this.root, address?.kind === 'disk' ? address.path : path);
  }

  private watch(folder: string): void {
    if (this.watches.has(folder)) return;
    this.watches.set(folder, undefined);
    if (IS_RECURSIVE && folder !== this.root) return;
    try {
      const watcher = watch(folder, { recursive: IS_RECURSIVE }, (type, name) => {
        // Windows reports a change to a folder for each change to a file in it.
        if (name === null) this.onChange(ANYWHERE);
        else if (type === 'rename' || !this.watches.has(join(folder, name))) this.hear(join(folder, name));
      });
      this.watches.set(
        folder,
        watcher.on('error', () => this.onChange(ANYWHERE)),
      );
    } catch (error) {
      if (errorCode(error) === 'ENOENT') return;
      this.updater.logOnce(
        `No change events come from ${this.root}, so it is polled: ${errorMessage(error).split(',')[0]}`,
      );
    }
  }

  private hear(absolute: string): void {
    const steps = keyOf(relative(this.root, absolute)).split('/');
    const isIgnored = steps.some(
      (step, at) => isNeverEntered(step) || this.ignored.has(steps.slice(0, at + 1).join('/')),
    );
    if (!isIgnored) this.onChange(steps.join('/'));
  }
}
