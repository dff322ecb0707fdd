/** Looks at the files under a root without blocking, and gives up on a root that hangs, as a network share may. */
import { lstat as lstatWithCallback, type Stats } from 'node:fs';
import { readdir, readFile, realpath } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import { promisify } from 'node:util';
import { resolveLinks } from '../config/user-input.ts';
import { errorCode } from '../problem.ts';
import type { IndexLocation } from '../store/location.ts';
import { printableLine } from '../text/printable.ts';

/** A root that takes longer than this over one operation is unreachable. */
export const TIMEOUT_MS = 1000;
/** An operation on a hung share keeps one of libuv's four threads for good, and Node needs one to load our code. */
const MAX_THREADS = 3;
const NO_ANSWER = new Error('The root does not answer.');

/** It takes half the time of the one in fs/promises. */
const lstat = promisify(lstatWithCallback);

/** Asynchronous reads under a root. What is missing reads as undefined; any other failure throws. */
export class Disk {
  constructor(private readonly run: <T>(operation: () => Promise<T>) => Promise<T> = (operation) => operation()) {}

  stats(path: string): Promise<Stats | undefined> {
    return this.run(() => lstat(path)).catch(undefinedIfMissing);
  }

  realPath(path: string): Promise<string | undefined> {
    return this.run(() => realpath(path)).catch(undefinedIfMissing);
  }

  async names(folder: string): Promise<string[]> {
    return (await this.run(() => readdir(folder)).catch(undefinedIfMissing)) ?? [];
  }

  async text(file: string): Promise<string | undefined> {
    return (await this.run(() => readFile(file, 'utf8')).catch(undefinedIfMissing))?.trim();
  }
}

function undefinedIfMissing(error: unknown): undefined {
  if (!['ENOENT', 'ENOTDIR', 'EISDIR'].includes(errorCode(error) ?? '')) throw error;
}

/** Roots with an operation under way. Operations run one at a time, so all but the latest of them have hung. */
const busyRoots = new Set<string>();
let queue: Promise<unknown> = Promise.resolve();

/** Rejects if the root does not answer in time, and from then on at once, until it has answered. */
export function withTimeout<T>(root: string, operation: () => Promise<T>): Promise<T> {
  const attempt = (resolve: (value: T) => void, reject: (error: unknown) => void): void => {
    // Roots in one folder tend to hang together, so they leave the last thread to the others.
    const reserved = [...busyRoots].some((other) => dirname(other) === dirname(root)) ? 1 : 0;
    if (busyRoots.has(root) || busyRoots.size + reserved >= MAX_THREADS) throw NO_ANSWER;
    const answer = operation();
    busyRoots.add(root);
    // Timers run before finished I/O is handed over, so the answer may be there already.
    const timer = setTimeout(() => setImmediate(reject, NO_ANSWER), TIMEOUT_MS);
    const release = (): void => {
      clearTimeout(timer);
      busyRoots.delete(root);
    };
    answer.finally(release).then(resolve, reject);
  };
  const result = queue.then(() => new Promise(attempt));
  queue = result.catch(() => {});
  return result;
}

/** Call it when a command is done. Node waits for its threads as it exits, so if one has hung, a signal must end us. */
export function leaveHungDisksBehind(): void {
  if (busyRoots.size === 0) return;
  setTimeout(() => process.stdout.write('', () => process.kill(process.pid)), TIMEOUT_MS / 2).unref();
}

/** A path within a root, as the index spells it. */
export function keyOf(path: string): string {
  return printableLine(path.replaceAll(sep, '/').normalize('NFC'));
}

/** The index's own files, as paths within a root. If they lie inside it, they are neither served nor listed as skipped. */
export function indexPathsIn(realRoot: string, { manifest, shards }: IndexLocation): string[] {
  return [manifest, shards].map((path) => keyOf(relative(realRoot, join(resolveLinks(dirname(path)), basename(path)))));
}

/** Whether the root has a file that is not `known`. A known folder ends with `/`, and is not entered. */
export async function hasNewFile(
  disk: Disk,
  root: string,
  known: Pick<Set<string>, 'has'>,
  beforeFolder?: (folder: string) => void,
): Promise<boolean> {
  const folders = known.has('') ? [] : [{ folder: root, prefix: '' }];
  for (const { folder, prefix } of folders) {
    beforeFolder?.(folder);
    for (const name of await disk.names(folder)) {
      const path = prefix + keyOf(name);
      if (name === '.git' || known.has(path) || known.has(`${path}/`)) continue;
      const stats = await disk.stats(join(folder, name));
      if (stats?.isDirectory()) folders.push({ folder: join(folder, name), prefix: `${path}/` });
      else if (stats) return true;
    }
  }
  return false;
}
