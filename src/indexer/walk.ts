import { type Dirent, lstatSync, readdir, readdirSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import fastGlob from 'fast-glob';
import { Pacer } from '../pacer.ts';
import { errorCode, Problem } from '../problem.ts';
import type { Skipped } from '../store/manifest.ts';
import type { FilesMode, ProjectSpec } from '../store/rules.ts';
import { SHARD_NAME, type Stamp, stampOf } from '../store/shard-format.ts';
import { hasControls, printableLine } from '../text/printable.ts';
import { Admission } from './admission.ts';
import { DeclaredEncodings } from './declared-encodings.ts';
import { isNeverEntered } from './file-names.ts';
import { checkoutAround, Git, type GitSettings } from './git.ts';
import { commonGitFolderOf, foldersAbove, isLinkedWorktree, prefixWithin, readRulesFile } from './git-folder.ts';
import type { IgnoreRules } from './ignore-rules.ts';
import { PathRules } from './path-rules.ts';
import type { Refusal } from './skip-reasons.ts';

export interface FoundFile {
  /** The whitelist's key: NFC. */
  path: string;
  /** As the disk spells it. */
  diskPath: string;
  stamp: Stamp;
  /** What git's attributes say. */
  declaredEncoding?: string;
}

export interface Walk {
  realRoot: string;
  admitted: FilesMode;
  commit?: string;
  /** A digest of the encodings that git's attributes declare. */
  attributes?: string;
  /** Sorted by path. They have passed every rule that does not need their content. */
  files: FoundFile[];
  skipped: Skipped[];
  warnings: string[];
}

export interface WalkOptions {
  /** The real paths of the index being built. */
  ownPaths: readonly string[];
  admittedBefore?: FilesMode;
  gitSettings: readonly GitSettings[];
  signal?: AbortSignal;
}

/** Throws a `Problem` if the root as a whole cannot be read. */
export async function walkProject({ root, rules }: ProjectSpec, options: WalkOptions): Promise<Walk> {
  const realRoot = openRoot(root);
  const warnings: string[] = [];
  const [admission, commit] = await Promise.all([
    Admission.of(realRoot, rules.files, options.admittedBefore, options.gitSettings, (warning) =>
      warnings.push(warning),
    ),
    new Git(realRoot, options.gitSettings.at(-1)).headCommit(),
  ]);
  const gate = new Gate(realRoot, new PathRules(rules), admission, options.ownPaths);
  // Only `**`: a user's pattern such as `../x` would lead fast-glob out of the root. The gate applies their globs.
  const found = await fastGlob('**', {
    cwd: realRoot,
    dot: true,
    followSymbolicLinks: false,
    unique: false,
    fs: { readdir: gate.readdir as fastGlob.FileSystemAdapter['readdir'] },
  });
  const settled = new PathRules(rules, [
    ...found.map((path) => path.normalize('NFC')),
    ...gate.skipped.map(({ path }) => path),
  ]);
  const files = await gate.measure(found, settled, new Pacer(options.signal));
  return {
    realRoot,
    admitted: admission.mode,
    commit,
    attributes: gate.encodings.digest,
    files,
    skipped: gate.skipped,
    warnings: [...warnings, ...settled.unusedGlobs('include'), ...gate.rules.unusedGlobs('exclude')],
  };
}

function openRoot(root: string): string {
  let entries: string[];
  try {
    entries = readdirSync(root);
  } catch (error) {
    const code = errorCode(error);
    const cause = { ENOENT: 'does not exist', ENOTDIR: 'is not a folder' }[code ?? ''] ?? `cannot be read (${code})`;
    throw new Problem(`the root ${cause}. Check the path, and that its drive is connected.`);
  }
  // Which is how the mount point of an offline share looks.
  if (entries.length === 0) throw new Problem('the root is empty. Check the path, and that its drive is connected.');
  return realpathSync.native(root);
}

export function byPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : a.path > b.path ? 1 : 0;
}

type Entry = Pick<Dirent, 'name' | 'isFile' | 'isDirectory' | 'isSymbolicLink'>;

/** On Windows a listing calls every reparse point a link, OneDrive's files and folders among them. `lstat` does not. */
function withTrueType(folder: string, entry: Dirent): Entry {
  try {
    return entry.isSymbolicLink() ? Object.assign(lstatSync(join(folder, entry.name)), { name: entry.name }) : entry;
  } catch {
    return entry;
  }
}

/** Shows fast-glob only what the whitelist admits, so that a refused folder is never entered, and lists the rest. */
class Gate {
  readonly skipped: Skipped[] = [];
  readonly encodings = new DeclaredEncodings();
  private readonly rootPrefix: string;
  private readonly ownPaths: Set<string>;
  private readonly ignoreRulesIn = new Map<string, IgnoreRules | undefined>();

  constructor(
    private readonly root: string,
    readonly rules: PathRules,
    private readonly admission: Admission,
    ownPaths: readonly string[],
  ) {
    this.ownPaths = new Set(ownPaths.map((path) => this.keyOf(path)));
    const top = checkoutAround(root) ?? root;
    this.rootPrefix = prefixWithin(top, root);
    for (const { folder, base } of foldersAbove(top, root)) this.readAttributes(folder, base, base === '');
  }

  readonly readdir = (folder: string, _: unknown, done: (error: null, entries: Entry[]) => void): void => {
    readdir(folder, { withFileTypes: true }, async (error, entries) => {
      const prefix = this.keyOf(folder).replace(/.$/, '$&/');
      let admitted: Entry[] = [];
      try {
        if (error) throw error;
        admitted = await this.admit(
          resolve(folder),
          prefix,
          entries.map((entry) => withTrueType(folder, entry)),
        );
      } catch (failure) {
        this.skip(prefix, { reason: 'unreadable', detail: errorCode(failure) });
      }
      done(null, admitted);
    });
  };

  async measure(found: readonly string[], rules: PathRules, pacer: Pacer): Promise<FoundFile[]> {
    const files = new Map<string, FoundFile>();
    for (const diskPath of found.toSorted()) {
      if (pacer.due) await pacer.proceed();
      const path = diskPath.normalize('NFC');
      try {
        const stats = lstatSync(join(this.root, diskPath));
        const refusal: Refusal | undefined = files.has(path)
          ? { reason: 'bad name', detail: 'another file has the same name in another Unicode form' }
          : (rules.fileRefusal(path) ?? rules.sizeRefusal(path, stats.size));
        if (refusal) this.skip(path, refusal);
        else
          files.set(path, {
            path,
            diskPath,
            stamp: stampOf(stats),
            declaredEncoding: this.encodings.of(this.rootPrefix + path),
          });
      } catch (error) {
        if (path.includes('\uFFFD')) this.skip(path, { reason: 'bad name', detail: 'it is not UTF-8' });
        else this.skip(path, { reason: 'unreadable', detail: errorCode(error) });
      }
    }
    return [...files.values()].sort(byPath);
  }

  private async admit(folder: string, prefix: string, entries: Entry[]): Promise<Entry[]> {
    const names = entries.map(({ name }) => name);
    if (prefix !== '' && names.includes('.git') && isLinkedWorktree(folder)) {
      this.skip(prefix, { reason: 'never indexed', detail: 'a nested worktree' });
      return [];
    }
    if (prefix.endsWith('shards/') && names.some((name) => SHARD_NAME.test(name))) {
      this.skip(prefix, { reason: 'never indexed', detail: 'the shards of an index' });
      return [];
    }
    const inherited = prefix === '' ? this.admission.ignoreRules : this.ignoreRulesIn.get(dirname(folder));
    const ignoreRules = await inherited?.inside(folder, prefix, names);
    if (names.includes('.gitattributes') || names.includes('.git'))
      this.readAttributes(folder, this.rootPrefix + prefix, names.includes('.git'));
    this.ignoreRulesIn.set(folder, ignoreRules);
    return entries.filter((entry) => {
      const path = prefix + entry.name.normalize('NFC');
      if (this.ownPaths.has(path) || entry.name === '.git') return false;
      const refusal = this.refusalOf(entry, path, ignoreRules);
      if (refusal) this.skip(entry.isDirectory() ? `${path}/` : path, refusal);
      return !refusal;
    });
  }

  private readAttributes(folder: string, base: string, isRepository: boolean): void {
    this.encodings.add(base, readRulesFile(join(folder, '.gitattributes')));
    if (!isRepository) return;
    this.encodings.addRepository(base);
    this.encodings.add(base, readRulesFile(join(commonGitFolderOf(folder), 'info', 'attributes')), true);
  }

  private refusalOf(entry: Entry, path: string, ignoreRules: IgnoreRules | undefined): Refusal | undefined {
    if (hasControls(entry.name) || entry.name.includes('\\')) {
      return { reason: 'bad name', detail: 'it has a control character or a backslash' };
    }
    const refusal =
      this.rules.exclusionOf(path) ??
      (isNeverEntered(entry.name) ? { reason: 'never indexed' as const } : undefined) ??
      this.admission.refusalOf(entry.isDirectory() ? `${path}/` : path, ignoreRules);
    if (refusal) return refusal;
    if (entry.isDirectory()) return this.rules.folderRefusal(path);
    if (entry.isFile()) return this.rules.fileRefusal(path);
    return { reason: entry.isSymbolicLink() ? 'link' : 'not a regular file' };
  }

  private skip(path: string, refusal: Refusal): void {
    this.skipped.push({ path: printableLine(path), ...refusal });
  }

  private keyOf(absolute: string): string {
    return relative(this.root, absolute).replaceAll(sep, '/').normalize('NFC');
  }
}
