/** Finds what a sparse checkout leaves off the disk, so that a comparison does not take it for removed. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Skipped } from '../../store/manifest.ts';
import { printableLine } from '../../text/printable.ts';
import type { Git } from '../git/git.ts';
import { findCheckout } from '../git/git-files.ts';

/** An entry for each such file, or for the highest folder above it that is missing too. */
export async function listNotCheckedOut(git: Git): Promise<Skipped[]> {
  const checkout = findCheckout(git.folder);
  if (!checkout || !existsSync(join(checkout.gitFolder, 'info', 'sparse-checkout'))) return [];
  const listing = (await git.ask('ls-files', '-t', '-z')) ?? '';
  const missing: string[] = [];
  for (const entry of listing.split('\0').filter((entry) => entry.startsWith('S '))) {
    const path = entry.slice(2);
    // The list is sorted, so the files of one folder are together.
    const last = missing.at(-1);
    if (last?.endsWith('/') && path.startsWith(last)) continue;
    const steps = [...path.matchAll(/\/|$/g)].map(({ index }) => path.slice(0, index + 1));
    const highest = steps.find((step) => !existsSync(join(git.folder, step)));
    if (highest) missing.push(highest);
  }
  return missing.map((path) => ({ path: printableLine(path.normalize('NFC')), reason: 'not checked out' }));
}
