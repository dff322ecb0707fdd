/** A commit's tree, as a source: its files come from git's objects, with no checkout. */
import { posix } from 'node:path';
import type { Stamp } from '../../store/shard-format.ts';
import { isWithin } from '../../text/paths.ts';
import type { SourceFile } from '../source.ts';
import { DeclaredEncodings } from './declared-encodings.ts';
import type { Repository, TreeEntry } from './repository.ts';
import { attributesText } from './rule-files.ts';

interface TreeFile {
  file: SourceFile;
  /** Git's, which tells a regular file from a link or a submodule. */
  mode: string;
  size: number;
  isMissing: boolean;
}

const ATTRIBUTES = '.gitattributes';
/** Windows allows a command 32,767 characters. With more than this to name, the whole tree is listed instead. */
const MAX_PATHS_CHARS = 8000;

/** Every entry under the project's root, or only those at or under `paths`, which are names and never patterns. */
export async function listTree(repository: Repository, commit: string, paths?: readonly string[]): Promise<TreeFile[]> {
  const { folder, gitSettings } = repository;
  return (await listEntries(repository, commit, paths)).map(({ path, mode, id, size, isMissing }) => {
    // Git counts a change of mode as a change, and so does a comparison of versions.
    const stamp: Stamp = [size, 0, mode === '100755' ? 1 : 0, id];
    const address = { kind: 'blob', folder, settings: gitSettings.at(-1), id } as const;
    return { file: { path: path.normalize('NFC'), stamp, address }, mode, size, isMissing };
  });
}

/** The encodings that the tree's `.gitattributes` files declare. With `paths`, it reads only those that bear on them. */
export async function readTreeAttributes(
  repository: Repository,
  commit: string,
  paths?: readonly string[],
): Promise<DeclaredEncodings> {
  const above = paths?.flatMap((path) =>
    [...path.matchAll(/^|(?<=\/)/g)].map(({ index }) => path.slice(0, index) + ATTRIBUTES),
  );
  const entries = await listEntries(repository, commit, paths && [...paths, ...new Set(above)]);
  const files = entries.filter(({ path, mode }) => posix.basename(path) === ATTRIBUTES && mode.startsWith('100'));
  const contents = await repository.blobs(files.map(({ id }) => id));
  const declared = new DeclaredEncodings();
  for (const { path, id } of files) {
    const prefix = path.slice(0, -ATTRIBUTES.length).normalize('NFC');
    declared.add(prefix, attributesText(contents.get(id) ?? Buffer.alloc(0)));
  }
  return declared;
}

async function listEntries(repository: Repository, commit: string, paths?: readonly string[]): Promise<TreeEntry[]> {
  if (!paths) return repository.tree(commit);
  const among = (entries: TreeEntry[]): TreeEntry[] =>
    entries.filter(({ path }) => isWithin(path.normalize('NFC'), paths));
  // Git would follow `..` out of the root, and no entry has such a path anyway.
  const asked = paths.filter((path) => !/(^|\/)\.{0,2}(\/|$)|\0/.test(path));
  if (asked.length === 0) return [];
  if (asked.join(' ').length > MAX_PATHS_CHARS) return among(await repository.tree(commit));
  const entries = among(await repository.readEntries(commit, asked));
  // Git compares bytes, so it does not find a name that the tree has in another Unicode form.
  const mayBeRespelled = (place: string): boolean =>
    /\P{ASCII}/u.test(place) && !entries.some(({ path }) => isWithin(path, [place]));
  return asked.some(mayBeRespelled) ? among(await repository.tree(commit)) : entries;
}
