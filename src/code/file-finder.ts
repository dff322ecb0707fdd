/** Finds the files that an import or a type's name may lead to, from the index's paths and outlines. Nothing is parsed. */
import { posix } from 'node:path';
import CRC32 from 'crc-32';
import type { Pacer } from '../pacer.ts';
import { fileName, folderOf } from '../text/paths.ts';
import type { CodeFile } from './facts/facts.ts';

/** A project, or one of its versions. */
interface CodeTree {
  name: string;
  files: readonly string[];
  firstFile: number;
}

/** All that the resolver can see of a snapshot. */
export interface CodeIndex {
  trees: readonly CodeTree[];
  text(file: number): string;
  /** The names in a file's outline, as one string. */
  sectionNames(file: number): string;
}

type FilePath = Pick<CodeFile, 'tree' | 'path'>;

/** Hashes of the paths' two parts. They are searched natively, and take far less of the heap than maps would. */
const hashes = new WeakMap<readonly string[], { folder: Int32Array; name: Int32Array }>();

/** The top of a tree is the empty path. */
export const joinPath = (...parts: string[]): string => posix.join('.', ...parts).replace(/^\.$|\/$/, '');

export class FileFinder {
  private readonly memos = new Map<string, unknown>();
  private readonly outlines = new Map<number, string>();

  constructor(
    readonly index: CodeIndex,
    private readonly pacer: Pacer,
  ) {}

  /** Works something out once in a call. A key must always go with the same type. */
  once<T>(key: string, compute: () => T): T {
    if (!this.memos.has(key)) this.memos.set(key, compute());
    return this.memos.get(key) as T;
  }

  /** In every tree. */
  named(name: string): CodeFile[] {
    return this.once(`named ${name}`, () => this.index.trees.flatMap((tree) => search(tree, 'name', name)));
  }

  inFolder(treeName: string, folder: string): CodeFile[] {
    return this.once(`folder ${treeName}/${folder}`, () =>
      this.index.trees.flatMap((tree) => (tree.name === treeName ? search(tree, 'folder', folder) : [])),
    );
  }

  at(tree: string, path: string): CodeFile | undefined {
    return this.inFolder(tree, folderOf(path)).find((file) => file.path === path);
  }

  /** The files of this name in the folder of `from` and in those above it, nearest first. */
  above(from: FilePath, name: string): CodeFile[] {
    return this.named(name)
      .filter(({ tree, path }) => tree === from.tree && from.path.startsWith(path.slice(0, -name.length)))
      .sort((a, b) => b.path.length - a.path.length);
  }

  /** Whether a file's outline has this word. */
  outlineHas({ id }: CodeFile, word: string): boolean {
    const names = this.outlines.get(id) ?? this.index.sectionNames(id);
    this.outlines.set(id, names);
    for (let at = names.indexOf(word); at >= 0; at = names.indexOf(word, at + 1)) {
      if (!/\w/.test((names[at - 1] ?? '') + (names[at + word.length] ?? ''))) return true;
    }
    return false;
  }

  /**
   * For a language with namespaces: the files that are named after a type, and those whose outlines have the name.
   * Outlines are searched in the folder of `from`, and in its whole tree for the extension `anywhere`.
   */
  declaring(from: FilePath, name: string, extensions: readonly string[], anywhere?: string): Promise<CodeFile[]> {
    return this.once(`declaring ${from.tree}/${folderOf(from.path)} ${name} ${extensions}`, async () => {
      const named = extensions.flatMap((extension) => this.named(name + extension));
      const nearby = this.inFolder(from.tree, folderOf(from.path)).filter(
        (file) => extensions.includes(posix.extname(file.path)) && this.outlineHas(file, name),
      );
      const further = anywhere ? await this.outlined(from.tree, name, anywhere) : [];
      return [...new Map([...named, ...nearby, ...further].map((file) => [file.id, file])).values()];
    });
  }

  private outlined(treeName: string, name: string, extension: string): Promise<CodeFile[]> {
    return this.once(`outlined ${treeName} ${name} ${extension}`, async () => {
      const found: CodeFile[] = [];
      const tree = this.index.trees.find((each) => each.name === treeName);
      for (const [at, path] of tree?.files.entries() ?? []) {
        if (!tree || !path.endsWith(extension)) continue;
        if (this.pacer.due && !(await this.pacer.proceed())) throw new OutOfReach();
        const file = { id: tree.firstFile + at, tree: treeName, path };
        if (this.outlineHas(file, name)) found.push(file);
      }
      return found;
    });
  }
}

/** A file that an answer depends on could not be read within the limits. */
export class OutOfReach extends Error {}

function search({ name: tree, files, firstFile }: CodeTree, part: 'folder' | 'name', wanted: string): CodeFile[] {
  const hashAll = (partOf: (path: string) => string) => Int32Array.from(files, (path) => CRC32.str(partOf(path)));
  const known = hashes.get(files) ?? { folder: hashAll(folderOf), name: hashAll(fileName) };
  hashes.set(files, known);
  const [column, hash] = [known[part], CRC32.str(wanted)];
  const found: CodeFile[] = [];
  for (let at = column.indexOf(hash); at >= 0; at = column.indexOf(hash, at + 1)) {
    const path = files[at];
    if ((part === 'name' ? fileName(path) : folderOf(path)) === wanted) found.push({ id: firstFile + at, tree, path });
  }
  return found;
}

/** Those that are nearest to `from`: in its tree if any is, and there with the most folders in common. */
export function nearest<T extends FilePath>(from: FilePath, places: readonly T[]): T[] {
  const steps = from.path.split('/');
  const closeness = places.map(({ tree, path }) =>
    tree === from.tree ? [...folderOf(path).split('/'), '/'].findIndex((step, at) => step !== steps[at]) : -1,
  );
  const best = closeness.reduce((a, b) => Math.max(a, b), -1);
  return places.filter((_, at) => closeness[at] === best);
}
