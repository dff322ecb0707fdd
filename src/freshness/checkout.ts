/** What git's own files say of a repository. Reading them is quicker than running git, and needs no right to. */
import { dirname, join, resolve, sep } from 'node:path';
import type { Disk } from './disk.ts';

export interface Checkout {
  /** The top of its working tree, or the repository itself if that is bare. */
  top: string;
  /** Where git keeps this checkout's HEAD and index, and where it keeps what all worktrees share. */
  gitFolder: string;
  commonFolder: string;
}

/** A ref, once symbolic ones have been followed. */
export interface StoredRef {
  name: string;
  /** A commit's; or, in a tag's own file, perhaps that of a tag object. */
  id: string;
  /** Absent if the ref is packed. */
  file?: string;
}

/** Git follows no longer a chain of symbolic refs. */
const MAX_SYMBOLIC_DEPTH = 5;
/** The places where git looks for a short name, in its order (gitrevisions); then the one that a build adds. */
const REF_PATTERNS = ['%', 'refs/%', 'refs/tags/%', 'refs/heads/%', 'refs/remotes/%', 'refs/remotes/%/HEAD'].concat(
  'refs/remotes/origin/%',
);
const SUBMODULE_PATH = /^\s*path\s*=\s*(?:"(.*)"|([^#;\r\n]*[^#;\s]))/gim;

/** The checkout that a folder is in. */
export async function checkoutAround(disk: Disk, folder: string): Promise<Checkout | undefined> {
  const checkout = await checkoutAt(disk, folder);
  return checkout ?? (dirname(folder) === folder ? undefined : checkoutAround(disk, dirname(folder)));
}

/** As `checkoutAround`, for a root that may also be a bare repository. */
export async function repositoryAround(disk: Disk, root: string): Promise<Checkout | undefined> {
  const checkout = await checkoutAt(disk, root);
  if (checkout) return checkout;
  for (const name of ['HEAD', 'objects', 'refs']) {
    if (!(await disk.stats(join(root, name)))) return checkoutAround(disk, dirname(root));
  }
  return { top: root, gitFolder: root, commonFolder: root };
}

async function checkoutAt(disk: Disk, top: string): Promise<Checkout | undefined> {
  const marker = await disk.stats(join(top, '.git'));
  if (!marker) return undefined;
  const pointer = marker.isFile() ? await disk.text(join(top, '.git')) : undefined;
  const gitFolder = resolve(top, pointer?.replace(/^gitdir: /, '') ?? '.git');
  const commonFolder = resolve(gitFolder, (pointer && (await disk.text(join(gitFolder, 'commondir')))) ?? '.');
  return { top, gitFolder, commonFolder };
}

/** The submodules under `root`, at any depth: the checkouts, and the folders of those that have none yet. */
export async function submodulesOf(
  disk: Disk,
  outermost: Checkout,
  root: string,
): Promise<{ checkouts: Checkout[]; uninitialised: string[] }> {
  const checkouts = [outermost];
  const uninitialised: string[] = [];
  const seen = new Set<string>();
  for (const { top } of checkouts) {
    const list = join(top, '.gitmodules');
    const text = (await disk.stats(list))?.isFile() ? await disk.text(list) : undefined;
    for (const [, quoted, plain] of text?.matchAll(SUBMODULE_PATH) ?? []) {
      // The list is the repository's own text, so it may name any place, or one place again by way of a link.
      const isUnderRoot = (path: string): boolean => path.startsWith(join(root, sep));
      const named = join(top, quoted ?? plain);
      const folder = isUnderRoot(named) && (await disk.stats(named))?.isDirectory() && (await disk.realPath(named));
      if (!folder || !isUnderRoot(folder) || seen.has(folder)) continue;
      seen.add(folder);
      const checkout = await checkoutAt(disk, folder);
      if (checkout) checkouts.push(checkout);
      else uninitialised.push(folder);
    }
  }
  return { checkouts: checkouts.slice(1), uninitialised };
}

/** Nothing for a name that is no ref, before the first commit, and in a repository that keeps its refs in a reftable. */
export async function findRef(disk: Disk, checkout: Checkout, shortName: string): Promise<StoredRef | undefined> {
  let packed: string | undefined;
  const read = async (name: string, depth: number): Promise<StoredRef | undefined> => {
    if (!/^(refs\/|[A-Z_]+$)/.test(name) || depth > MAX_SYMBOLIC_DEPTH) return undefined;
    const file = join(name.startsWith('refs/') ? checkout.commonFolder : checkout.gitFolder, name);
    const text = await disk.text(file);
    if (text?.startsWith('ref: ')) return read(text.slice('ref: '.length), depth + 1);
    const loose = /^[0-9a-f]{40,64}\b/.exec(text ?? '')?.[0];
    if (loose) return { name, id: loose, file };
    packed ??= `\n${(await disk.text(join(checkout.commonFolder, 'packed-refs'))) ?? ''}\n`;
    const at = packed.indexOf(` ${name}\n`);
    if (at < 0) return undefined;
    // The commit of an annotated tag is on the next line, behind a `^`.
    const peeled = /^\^(\w+)/.exec(packed.slice(packed.indexOf('\n', at) + 1))?.[1];
    return { name, id: peeled ?? packed.slice(packed.lastIndexOf('\n', at) + 1, at) };
  };
  // The index spells names in NFC, and git as they were typed.
  for (const spelling of new Set([shortName, shortName.normalize('NFD')])) {
    for (const pattern of shortName === 'HEAD' ? ['%'] : REF_PATTERNS) {
      const ref = await read(pattern.split('%').join(spelling), 0);
      if (ref) return ref;
    }
  }
  return undefined;
}
