import { basename, dirname, join, relative, sep } from 'node:path';
import { realRootOf } from '../config/roots.ts';
import type { IndexLocation } from '../store/location.ts';
import { printableLine } from '../text/printable.ts';
import type { Disk } from './disk.ts';

/** A path within a root, as the index spells it. */
export function keyOf(path: string): string {
  return printableLine(path.replaceAll(sep, '/').normalize('NFC'));
}

/** The index may lie inside a root, and is then neither served nor listed as skipped. */
export function indexPathsIn(realRoot: string, { manifest, shards }: IndexLocation): string[] {
  return [manifest, shards].map((path) => keyOf(relative(realRoot, join(realRootOf(dirname(path)), basename(path)))));
}

/** Whether the root has a file that is not `known`. A known folder ends with `/`, and is not entered. */
export async function hasNewFile(
  disk: Disk,
  root: string,
  known: ReadonlySet<string>,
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
