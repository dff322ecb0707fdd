/** Decides which files of a folder on disk are admitted: by the rules on paths, and by what git tracks or ignores. */
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { resolveLinks } from '../config/user-input.ts';
import { Pacer } from '../pacer.ts';
import { errorCode, Problem } from '../problem.ts';
import { DeclaredEncodings } from '../sources/git/declared-encodings.ts';
import { Git, type GitSettings, gitSettingsAfter } from '../sources/git/git.ts';
import { findCheckout, findGitFolders, isBareRepository, isLinkedWorktree } from '../sources/git/git-files.ts';
import { readHeadState } from '../sources/git/head-state.ts';
import { foldersFromTop, prefixWithin, readRulesFile } from '../sources/git/rule-files.ts';
import { NAMES_IGNORE_CASE } from '../sources/letter-case.ts';
import { byPath, type SourceFile } from '../sources/source.ts';
import {
  type DiskAddress,
  type FolderEntry,
  type FolderFilter,
  listNotCheckedOut,
  openRoot,
  readStamp,
  walk,
} from '../sources/working-tree.ts';
import type { IndexLocation } from '../store/location.ts';
import type { Skipped, TreeRecord } from '../store/manifest.ts';
import type { FilesMode, ProjectSpec } from '../store/rules.ts';
import { SHARD_NAME } from '../store/shard-format.ts';
import { isUnread } from '../store/tree-facts.ts';
import { printableLine } from '../text/printable.ts';
import { IgnoreRules } from './ignore-rules.ts';
import { type FileRefusal, type Listing, NOT_UTF8_NAME, SAME_NAME } from './listing.ts';
import { PathRules } from './path-rules.ts';

/** `before` is the project's record in the last build. The index at `location` may lie inside it, and is never listed. */
export async function admitWorkingTree(
  project: ProjectSpec,
  before: TreeRecord | undefined,
  location: IndexLocation,
  signal?: AbortSignal,
): Promise<Listing> {
  const root = openRoot(project.root);
  const gitSettings = gitSettingsAfter(before?.gitSettings);
  const warnings: string[] = [];
  const git = new Git(root, gitSettings.at(-1));
  const [filesSetting, head, userAttributesFile, notCheckedOut] = await Promise.all([
    FilesSetting.read(root, project.rules.files, before?.admitted, gitSettings, (warning) => warnings.push(warning)),
    readHeadState(git),
    git.userAttributesFile(),
    project.rules.versions?.length ? listNotCheckedOut(git) : [],
  ]);
  const own = [location.manifest, location.shards].map((path) => join(resolveLinks(dirname(path)), basename(path)));
  const filter = new WalkFilter(root, new PathRules(project.rules), filesSetting, own, userAttributesFile);
  const found = await walk(root, filter);
  // How brackets in a glob are read depends on the names that exist, so the rules are applied once more.
  const names = [...found.map((path) => path.normalize('NFC')), ...filter.skipped.map(({ path }) => path)];
  const rules = new PathRules(project.rules, names);
  const files = await admitFiles(root, found, rules, filter, new Pacer(signal));
  for (const path of notCheckedOut) filter.skip(path.normalize('NFC'), { reason: 'not checked out' });
  return {
    files,
    skipped: filter.skipped,
    facts: { realRoot: root, admitted: filesSetting.mode, ...head, gitSettings, attributes: filter.encodings.digest },
    warnings: [...warnings, ...rules.unusedGlobs('include'), ...filter.rules.unusedGlobs('exclude')],
  };
}

/** Stamps the files that the walk found, and applies the rules that need a size or the names of all the others. */
async function admitFiles(
  root: string,
  found: readonly string[],
  rules: PathRules,
  filter: WalkFilter,
  pacer: Pacer,
): Promise<SourceFile[]> {
  const files = new Map<string, SourceFile>();
  for (const diskPath of found.toSorted()) {
    if (pacer.due) await pacer.proceed();
    const path = diskPath.normalize('NFC');
    try {
      const address: DiskAddress = { kind: 'disk', folder: root, path: diskPath };
      const stamp = readStamp(address);
      const [size] = stamp;
      const refusal = files.has(path) ? SAME_NAME : (rules.fileRefusal(path) ?? rules.sizeRefusal(path, size));
      if (refusal) filter.skip(path, refusal);
      else files.set(path, { path, stamp, address, encoding: rules.encodingOf(path, filter.declaredEncodingOf(path)) });
    } catch (error) {
      if (path.includes('\uFFFD')) filter.skip(path, NOT_UTF8_NAME);
      else filter.skip(path, { reason: 'unreadable', detail: errorCode(error) });
    }
  }
  return [...files.values()].sort(byPath);
}

/** Shows the walk only what the rules admit, so that a refused folder is never entered, and records the rest. */
class WalkFilter implements FolderFilter {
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
    this.ownPaths = new Set(ownPaths.map((path) => prefixWithin(root, path).slice(0, -1)));
    const top = findCheckout(root)?.top ?? root;
    this.rootPrefix = prefixWithin(top, root);
    for (const { folder, base } of foldersFromTop(top, root)) this.readAttributes(folder, base, base === '');
  }

  onFailure(folder: string, error: unknown): void {
    this.skip(prefixWithin(this.root, folder), { reason: 'unreadable', detail: errorCode(error) });
  }

  skip(path: string, refusal: FileRefusal): void {
    this.skipped.push({ path: printableLine(path), ...refusal });
  }

  declaredEncodingOf(path: string): string | undefined {
    return this.encodings.of(this.rootPrefix + path);
  }

  async admit(folder: string, entries: FolderEntry[]): Promise<FolderEntry[]> {
    const prefix = prefixWithin(this.root, folder);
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
      const refusal = this.judge(entry, path, ignoreRules);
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

  private judge(entry: FolderEntry, path: string, ignoreRules: IgnoreRules | undefined): FileRefusal | undefined {
    const refusal =
      this.rules.entryRefusal(path) ?? this.filesSetting.judge(entry.isDirectory() ? `${path}/` : path, ignoreRules);
    if (refusal) return refusal;
    if (entry.isDirectory()) return this.rules.folderRefusal(path);
    if (!entry.isFile()) return { reason: entry.isSymbolicLink() ? 'link' : 'not a regular file' };
    // A reply may name a file that is refused only for its format. So that waits until after the walk, when the globs
    // are read exactly and can first rule the file out.
    const byName = this.rules.fileRefusal(path);
    return byName && isUnread(byName) ? undefined : byName;
  }
}

const comparable = (path: string): string => (NAMES_IGNORE_CASE ? path.toLowerCase() : path);

/** Applies a project's `files` setting: tracked, unignored or all. A folder's path ends with `/`. */
class FilesSetting {
  /** Each tracked file, and each folder that has one. */
  private readonly tracked = new Set<string>();

  private constructor(
    readonly mode: FilesMode,
    tracked: readonly string[],
    /** Present only where they apply. */
    readonly ignoreRules?: IgnoreRules,
  ) {
    for (const file of tracked) {
      const path = comparable(file.normalize('NFC'));
      for (let end = path.length; end > 0 && !this.tracked.has(path.slice(0, end)); ) {
        this.tracked.add(path.slice(0, end));
        end = end > 1 ? path.lastIndexOf('/', end - 2) + 1 : 0;
      }
    }
  }

  /** `before` is the mode of the last build: if the default was `tracked` then, it does not fall back to a wider one. */
  static async read(
    root: string,
    setting: FilesMode | undefined,
    before: FilesMode | undefined,
    gitSettings: readonly GitSettings[],
    warn: (warning: string) => void,
  ): Promise<FilesSetting> {
    if (setting === 'all') return new FilesSetting('all', []);
    const tracked = await new Git(root, gitSettings.at(-1)).trackedFiles(warn).catch((error: unknown) => {
      if (setting === 'unignored') return [];
      throw error;
    });
    if (setting !== 'unignored' && tracked.length > 0) return new FilesSetting('tracked', tracked);
    if ((setting ?? before) === 'tracked') {
      throw new Problem('git tracks no file there. Pass --untracked to index files that git does not track.');
    }
    return new FilesSetting('unignored', tracked, await IgnoreRules.above(root, gitSettings));
  }

  judge(path: string, ignoreRules: IgnoreRules | undefined): FileRefusal | undefined {
    if (this.mode === 'all' || this.tracked.has(comparable(path))) return undefined;
    if (!ignoreRules) return { reason: 'untracked' };
    const rule = ignoreRules.ruleAgainst(path);
    return rule === undefined ? undefined : { reason: 'ignored', detail: rule };
  }
}
