import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { isGitUrl } from '../store/source-kind.ts';

/** A root as people write it, on any platform: with backslashes, a trailing slash, or `~`. A URL stays as it is. */
export function resolveRoot(root: string, base: string): string {
  const asWritten = resolve(base, root);
  if (isGitUrl(root)) return root;
  if (existsSync(asWritten)) return asWritten;
  // cmd.exe and Windows PowerShell 5.1 turn the end of "C:\my dir\" into a quotation mark.
  const tidy = root
    .replace(/"$/, '')
    .replaceAll('\\', '/')
    .replace(/^~(?=\/|$)/, homedir);
  return resolve(base, tidy);
}

/** With links resolved; as given if it cannot be reached. */
export function realRootOf(root: string): string {
  try {
    return realpathSync.native(root);
  } catch {
    return root;
  }
}
