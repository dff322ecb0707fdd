import { lstatSync } from 'node:fs';
import type { AsyncSubscription, BackendType, Event } from '@parcel/watcher';
import { log } from '../log.ts';
import { errorMessage } from '../problem.ts';
import type { WatchedTree } from './watched-tree.ts';

/** Named, or the library would first look for Watchman by running it. */
const BACKENDS: Partial<Record<NodeJS.Platform, BackendType>> = {
  linux: 'inotify',
  darwin: 'fs-events',
  win32: 'windows',
};
/** The library would take such a name for a pattern. */
const GLOB_CHARACTERS = /[*?[\]{}()!|\\]/;

/** The system's word that something has changed. It only makes us quicker: polling finds all that it misses. */
export class ChangeEvents {
  private trees: readonly WatchedTree[] = [];
  private readonly subscriptions = new Map<string, AsyncSubscription | undefined>();
  private isOutdated = false;
  private readonly warnings = new Set<string>();

  constructor(private readonly onChange: (path?: string) => void) {}

  /** Has the next `follow` subscribe anew. */
  distrust(): void {
    this.isOutdated = true;
  }

  /** Says whether it had to subscribe, since a change just before that went unheard. */
  async follow(trees: readonly WatchedTree[]): Promise<boolean> {
    this.trees = trees;
    const wanted = new Map(trees.map((tree) => [JSON.stringify([tree.root, tree.ignoredFolders]), tree]));
    const ended = [...this.subscriptions].filter(([key]) => this.isOutdated || !wanted.has(key));
    this.isOutdated = false;
    for (const [key, subscription] of ended) {
      this.subscriptions.delete(key);
      // It fails for a folder that is gone.
      await subscription?.unsubscribe().catch(() => {});
    }
    const added = [...wanted].filter(([key]) => !this.subscriptions.has(key));
    for (const [key, tree] of added) this.subscriptions.set(key, await this.subscribe(tree));
    return added.length > 0;
  }

  private async subscribe({ root, ignoredFolders }: WatchedTree): Promise<AsyncSubscription | undefined> {
    try {
      const { subscribe } = (await import('@parcel/watcher')).default;
      const ignore = ignoredFolders.filter((path) => !GLOB_CHARACTERS.test(path));
      const options = { ignore, backend: BACKENDS[process.platform] };
      return await subscribe(root, (error, events) => this.hear(root, error, events), options);
    } catch (error) {
      const warning = `No change events come from ${root}, so it is polled: ${errorMessage(error).split('\n')[0]}`;
      if (!this.warnings.has(warning)) log(warning);
      this.warnings.add(warning);
      return undefined;
    }
  }

  private hear(root: string, error: Error | null, events: Event[] = []): void {
    const trees = this.trees.filter((tree) => tree.root === root);
    const relevant = events.filter(({ path }) => trees.some((tree) => tree.matters(path)));
    if (error || relevant.some(isUnwatchedFolder)) this.distrust();
    if (error || relevant.length > 0) this.onChange(relevant.findLast(({ type }) => type !== 'delete')?.path);
  }
}

/** On Linux the library does not watch what a folder already holds when it appears. */
function isUnwatchedFolder({ type, path }: Event): boolean {
  try {
    return process.platform === 'linux' && type === 'create' && lstatSync(path).isDirectory();
  } catch {
    return false;
  }
}
