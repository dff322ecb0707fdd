/** Decides which files of a commit's tree are admitted: by the rules on paths, and by what has become of them since. */

import { DeclaredEncodings } from '../sources/git/declared-encodings.ts';
import { listTree, readTreeAttributes } from '../sources/git/git-tree.ts';
import type { Ref, Repository } from '../sources/git/repository.ts';
import { byPath, type SourceFile } from '../sources/source.ts';
import type { Skipped } from '../store/manifest.ts';
import type { Rules } from '../store/rules.ts';
import { isUnread, MISSING_OBJECT } from '../store/tree-facts.ts';
import { isWithin, parentPrefix } from '../text/paths.ts';
import { printableLine } from '../text/printable.ts';
import { type FileRefusal, type Listing, NOT_UTF8_NAME, SAME_NAME } from './listing.ts';
import type { LaterName } from './move-tracer.ts';
import { hasBracketGlobs, hasEmptyOrDotStep, PathRules } from './path-rules.ts';

const REFUSED_MODES: Record<string, FileRefusal> = { '120000': { reason: 'link' }, '160000': { reason: 'submodule' } };
const MISSING: FileRefusal = { reason: MISSING_OBJECT };

/** What the repository's later history says against a path. */
interface LaterHistory {
  ignoreRule(path: string): string | undefined;
  laterName: LaterName;
  matchesDisk(): boolean;
}

/** `filter` and `digest` come from `WithheldPaths`. With `paths`, it lists only those files and folders. */
export async function admitCommitTree(
  repository: Repository,
  ref: Ref,
  filter: TreeFilter,
  digest: string,
  paths?: readonly string[],
): Promise<Listing> {
  // How a glob with brackets is read depends on all the names in the tree, and a part must not admit more than the whole.
  const listed = await listTree(repository, ref.commit, filter.hasBrackets ? undefined : paths);
  const treeFilter = filter.including(listed.map(({ file }) => file.path));
  const entries = paths ? listed.filter(({ file }) => isWithin(file.path, paths)) : listed;
  const { rules } = treeFilter;
  // Git's attributes matter only as exceptions to the project's `encoding`.
  const declared =
    filter.settings.encoding === undefined
      ? new DeclaredEncodings()
      : await readTreeAttributes(repository, ref.commit, paths);
  const files = new Map<string, SourceFile>();
  const skipped = new Map<string, Skipped>();
  for (const { file, mode, size, isMissing } of entries) {
    const { path } = file;
    const refusal = files.has(path) ? SAME_NAME : isMissing ? MISSING : rules.sizeRefusal(path, size);
    const skip = treeFilter.judge(path, ref.commit, mode) ?? (refusal && { path, ...refusal });
    if (skip) skipped.set(skip.path, skip);
    // Git stores a file that has a `working-tree-encoding` in UTF-8.
    else files.set(path, { ...file, encoding: declared.of(path) ? undefined : rules.encodingOf(path) });
  }
  const facts = { realRoot: repository.folder, ref: ref.name, commit: ref.commit, attributes: declared.digest };
  return {
    files: [...files.values()].sort(byPath),
    skipped: [...skipped.values()],
    facts: { ...facts, withheld: digest, admitted: 'tracked', gitSettings: [...repository.gitSettings] },
    warnings: paths ? [] : [...rules.unusedGlobs('include'), ...rules.unusedGlobs('exclude')],
  };
}

/** Applies the rules to each folder along a path, as a walk would, and then asks what has become of the file since. */
export class TreeFilter {
  readonly rules: PathRules;
  private readonly known = new Map<string, Skipped | undefined>();

  /** `paths` are those that it will be asked about, which decide how brackets in a glob are read. */
  constructor(
    readonly settings: Rules,
    private readonly later: LaterHistory,
    private readonly paths: readonly string[],
  ) {
    this.rules = new PathRules(settings, paths);
  }

  get hasBrackets(): boolean {
    return hasBracketGlobs(this.settings);
  }

  /** Whether the `.gitignore` files on disk that its answers rest on are as they were. It runs no git. */
  matchesDisk(): boolean {
    return this.later.matchesDisk();
  }

  /** The rule by which the project ignores a path today, if there is one. */
  ignoreRule(path: string): string | undefined {
    return this.later.ignoreRule(path);
  }

  /** A filter that also withholds the former names that another search has found. */
  alsoWithholding(more: LaterName): TreeFilter {
    const { later } = this;
    const laterName: LaterName = (path, commit) => later.laterName(path, commit) ?? more(path, commit);
    return new TreeFilter(this.settings, { ...later, laterName }, this.paths);
  }

  /** A filter that also knows these paths. Only brackets make that matter, so as a rule it is this one, with its cache. */
  including(paths: readonly string[]): TreeFilter {
    return this.hasBrackets ? new TreeFilter(this.settings, this.later, [...this.paths, ...paths]) : this;
  }

  /** Why a file of a commit is not served, as an entry for it or for a folder above it. `mode` is git's. */
  judge(path: string, commit: string, mode = '100644'): Skipped | undefined {
    if (!this.known.has(path)) this.known.set(path, this.judgeName(path));
    const byName = this.known.get(path);
    // A reply may name a file that is refused only for its format, so every rule that keeps a file private comes first.
    if (byName && !isUnread(byName)) return byName;
    const name = this.later.laterName(path, commit);
    if (name !== undefined) return { path, reason: 'moved', detail: printableLine(name) };
    const kind: FileRefusal | undefined = REFUSED_MODES[mode];
    return byName ?? (kind && { path: kind.reason === 'submodule' ? `${path}/` : path, ...kind });
  }

  private judgeName(path: string): Skipped | undefined {
    const above = this.judgeFolder(parentPrefix(path));
    if (above) return above;
    const refusal = stepRefusal(path) ?? this.rules.entryRefusal(path) ?? this.rules.fileRefusal(path);
    if (refusal && !isUnread(refusal)) return { path: printableLine(path), ...refusal };
    const rule = this.later.ignoreRule(path);
    return rule === undefined ? refusal && { path, ...refusal } : { path, reason: 'no longer tracked', detail: rule };
  }

  private judgeFolder(prefix: string): Skipped | undefined {
    if (prefix === '' || this.known.has(prefix)) return this.known.get(prefix);
    const folder = prefix.slice(0, -1);
    const above = this.judgeFolder(parentPrefix(folder));
    const refusal = stepRefusal(folder) ?? this.rules.entryRefusal(folder) ?? this.rules.folderRefusal(folder);
    const skip = above ?? (refusal && { path: printableLine(prefix), ...refusal });
    this.known.set(prefix, skip);
    return skip;
  }
}

/** Names that a tree can hold and a disk cannot, or that lost their bytes in decoding. */
function stepRefusal(path: string): FileRefusal | undefined {
  if (path.includes('\uFFFD')) return NOT_UTF8_NAME;
  return hasEmptyOrDotStep(path) ? { reason: 'bad name' } : undefined;
}
