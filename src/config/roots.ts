import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { isGitUrl } from '../store/tree-facts.ts';

/** A root as people write it, on any platform: with backslashes, a trailing slash, or `~`. A URL stays as it is. */
export function resolveRoot(root: string, base: string): string {
  if (isGitUrl(root)) return root;
  // cmd.exe and Windows PowerShell 5.1 turn the end of "C:\my dir\" into a quotation mark.
  const tidy = root
    .replace(/"$/, '')
    .replaceAll('\\', '/')
    .replace(/^~(?=\/|$)/, homedir);
  const [asWritten, asMeant] = [resolve(base, root), resolve(base, tidy)];
  // The disk is asked only where the two differ, since a share may hang.
  return asWritten !== asMeant && existsSync(asWritten) ? asWritten : asMeant;
}

/** The same for all the ways to write one root. */
export function rootIdentity(root: string): string {
  if (isGitUrl(root)) return root.replace(/(\.git)?\/*$/, '');
  const real = resolve(realRootOf(root));
  return process.platform === 'win32' ? real.toLowerCase() : real;
}

/** With links resolved; as given if it cannot be reached. */
export function realRootOf(root: string): string {
  try {
    return realpathSync.native(root);
  } catch {
    return root;
  }
}
