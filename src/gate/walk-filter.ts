import { type Dirent, existsSync, lstatSync, readdir } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { errorCode } from '../problem.ts';
import { DeclaredEncodings } from '../sources/git/declared-encodings.ts';
import { findCheckout, findGitFolders, isBareRepository, isLinkedWorktree } from '../sources/git/git-files.ts';
import { foldersAbove, prefixWithin, readRulesFile } from '../sources/git/rule-files.ts';
import type { Skipped } from '../store/manifest.ts';
import { SHARD_NAME } from '../store/shard-format.ts';
import { isUnread } from '../store/tree-facts.ts';
import { printableLine } from '../text/printable.ts';
import type { FilesSetting } from './files-setting.ts';
import type { IgnoreRules } from './ignore-rules.ts';
import type { PathRules } from './path-rules.ts';
import type { Refusal } from './skip-reasons.ts';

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
export class WalkFilter {
  readonly skipped: Skipped[] = [];
  readonly encodings = new DeclaredEncodings();
  private readonly rootPrefix: string;
  private readonly ownPaths: Set<string>;
  private readonly ignoreRulesIn = new Map<string, IgnoreRules | undefined>();

  constructor(
    private readonly root: string,
    readonly rules: PathRules,
    private readonly filesSetting: FilesSetting,
    ownPaths: readonly string[],
    private readonly userAttributesFile: string,
  ) {
    this.ownPaths = new Set(ownPaths.map((path) => this.keyOf(path)));
    const top = findCheckout(root)?.top ?? root;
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

  skip(path: string, refusal: Refusal): void {
    this.skipped.push({ path: printableLine(path), ...refusal });
  }

  declaredEncodingOf(path: string): string | undefined {
    return this.encodings.of(this.rootPrefix + path);
  }

  private async admit(folder: string, prefix: string, entries: Entry[]): Promise<Entry[]> {
    const names = entries.map(({ name }) => name);
    if (prefix !== '' && names.includes('.git') && isLinkedWorktree(folder)) {
      this.skip(prefix, { reason: 'never indexed', detail: 'a nested worktree' });
      return [];
    }
    if (names.includes('HEAD') && isBareRepository(folder)) {
      this.skip(prefix, { reason: 'never indexed', detail: 'a bare repository' });
      return [];
    }
    if (prefix.endsWith('shards/') && names.some((name) => SHARD_NAME.test(name))) {
      this.skip(prefix, { reason: 'never indexed', detail: 'the shards of an index' });
      return [];
    }
    const inherited = prefix === '' ? this.filesSetting.ignoreRules : this.ignoreRulesIn.get(dirname(folder));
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
    if (isRepository && existsSync(join(folder, '.git')))
      this.encodings.add(base, readRulesFile(this.userAttributesFile));
    this.encodings.add(base, readRulesFile(join(folder, '.gitattributes')));
    if (!isRepository) return;
    this.encodings.addRepository(base);
    this.encodings.add(base, readRulesFile(join(findGitFolders(folder).commonFolder, 'info', 'attributes')), true);
  }

  private refusalOf(entry: Entry, path: string, ignoreRules: IgnoreRules | undefined): Refusal | undefined {
    const refusal =
      this.rules.entryRefusal(path) ??
      this.filesSetting.refusalOf(entry.isDirectory() ? `${path}/` : path, ignoreRules);
    if (refusal) return refusal;
    if (entry.isDirectory()) return this.rules.folderRefusal(path);
    if (!entry.isFile()) return { reason: entry.isSymbolicLink() ? 'link' : 'not a regular file' };
    // A file's format is judged after the walk, when the rules are exact: only then is it sure not to be held back.
    const byName = this.rules.fileRefusal(path);
    return byName && isUnread(byName) ? undefined : byName;
  }

  private keyOf(absolute: string): string {
    return relative(this.root, absolute).replaceAll(sep, '/').normalize('NFC');
  }
}
