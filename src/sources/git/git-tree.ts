/** A commit's tree, as a source: its files come from git's objects, with no checkout. */
import type { Stamp } from '../../store/shard-format.ts';
import type { SourceFile } from '../source.ts';
import { DeclaredEncodings } from './declared-encodings.ts';
import type { Repository } from './repository.ts';
import { attributesText } from './rule-files.ts';

interface TreeFile {
  file: SourceFile;
  /** Git's, which tells a regular file from a link or a submodule. */
  mode: string;
  size: number;
}

const ATTRIBUTES = '.gitattributes';

/** Every entry under the project's root, or only those at or under `paths`, which are names and never patterns. */
export async function listTree(repository: Repository, commit: string, paths?: readonly string[]): Promise<TreeFile[]> {
  const { folder, gitSettings } = repository;
  return (await repository.tree(commit))
    .map(({ path, mode, id, size }) => {
      // Git counts a change of mode as a change, and so does a comparison of versions.
      const stamp: Stamp = [size, 0, mode === '100755' ? 1 : 0, id];
      const address = { kind: 'blob', folder, settings: gitSettings.at(-1), id } as const;
      return { file: { path: path.normalize('NFC'), stamp, address }, mode, size };
    })
    .filter(({ file }) => paths?.some((path) => `${file.path}/`.startsWith(`${path}/`)) ?? true);
}

/** The encodings that the tree's `.gitattributes` files declare. */
export async function readTreeAttributes(
  repository: Repository,
  commit: string,
  _paths?: readonly string[],
): Promise<DeclaredEncodings> {
  const files = (await repository.tree(commit)).filter(
    ({ path, mode }) => `/${path}`.endsWith(`/${ATTRIBUTES}`) && mode.startsWith('100'),
  );
  const contents = await repository.blobs(files.map(({ id }) => id));
  const declared = new DeclaredEncodings();
  for (const { path, id } of files) {
    declared.add(
      path.slice(0, -ATTRIBUTES.length).normalize('NFC'),
      attributesText(contents.get(id) ?? Buffer.alloc(0)),
    );
  }
  return declared;
}
