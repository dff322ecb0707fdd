import { lstatSync, readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import fastGlob from 'fast-glob';
import { resolveLinks } from '../../config/user-input.ts';
import { FilesSetting } from '../../gate/files-setting.ts';
import { PathRules } from '../../gate/path-rules.ts';
import { SAME_NAME } from '../../gate/skip-reasons.ts';
import { WalkFilter } from '../../gate/walk-filter.ts';
import { Pacer } from '../../pacer.ts';
import { errorCode, Problem } from '../../problem.ts';
import type { IndexLocation } from '../../store/location.ts';
import type { TreeRecord } from '../../store/manifest.ts';
import type { ProjectSpec } from '../../store/rules.ts';
import { stampOf } from '../../store/shard-format.ts';
import { Git, gitSettingsAfter } from '../git/git.ts';
import { readHeadState } from '../git/head-state.ts';
import { byPath, type Listing, type Source, type SourceFile } from '../source.ts';
import { listNotCheckedOut } from './sparse-checkout.ts';

/** A project's files as they are on disk. */
export class WorkingTree implements Source {
  /** `before` is its record in the last build. The index at `location` may lie inside it, and is never listed. */
  constructor(
    private readonly project: ProjectSpec,
    private readonly before: TreeRecord | undefined,
    private readonly location: IndexLocation,
  ) {}

  async list(signal?: AbortSignal): Promise<Listing> {
    const { project, before, location } = this;
    const root = openRoot(project.root);
    const gitSettings = gitSettingsAfter(before?.gitSettings);
    const warnings: string[] = [];
    const git = new Git(root, gitSettings.at(-1));
    const [filesSetting, head, userAttributesFile, notCheckedOut] = await Promise.all([
      FilesSetting.of(root, project.rules.files, before?.admitted, gitSettings, (warning) => warnings.push(warning)),
      readHeadState(git),
      git.userAttributesFile(),
      project.rules.versions?.length ? listNotCheckedOut(git) : [],
    ]);
    const own = [location.manifest, location.shards].map((path) => join(resolveLinks(dirname(path)), basename(path)));
    const filter = new WalkFilter(root, new PathRules(project.rules), filesSetting, own, userAttributesFile);
    // Only `**`: a user's pattern such as `../x` would lead fast-glob out of the root. The filter applies their globs.
    const found = await fastGlob('**', {
      cwd: root,
      dot: true,
      followSymbolicLinks: false,
      unique: false,
      fs: { readdir: filter.readdir as fastGlob.FileSystemAdapter['readdir'] },
    });
    // How brackets in a glob are read depends on the names that exist, so the rules are applied once more.
    const names = [...found.map((path) => path.normalize('NFC')), ...filter.skipped.map(({ path }) => path)];
    const rules = new PathRules(project.rules, names);
    const files = await stampFiles(root, found, rules, filter, new Pacer(signal));
    return {
      files,
      skipped: [...filter.skipped, ...notCheckedOut],
      facts: { realRoot: root, admitted: filesSetting.mode, ...head, gitSettings, attributes: filter.encodings.digest },
      warnings: [...warnings, ...rules.unusedGlobs('include'), ...filter.rules.unusedGlobs('exclude')],
    };
  }
}

/** The root with its links resolved. Throws a `Problem` if it cannot be read. */
export function openRoot(root: string): string {
  let entries: string[];
  try {
    entries = readdirSync(root);
  } catch (error) {
    const code = errorCode(error);
    const cause = { ENOENT: 'does not exist', ENOTDIR: 'is not a folder' }[code ?? ''] ?? `cannot be read (${code})`;
    throw new Problem(`the root ${cause}. Check the path, and that its drive is connected.`);
  }
  // The mount point of an offline share is an empty folder.
  if (entries.length === 0) throw new Problem('the root is empty. Check the path, and that its drive is connected.');
  return realpathSync.native(root);
}

async function stampFiles(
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
      const stats = lstatSync(join(root, diskPath));
      const refusal = files.has(path) ? SAME_NAME : (rules.fileRefusal(path) ?? rules.sizeRefusal(path, stats.size));
      if (refusal) filter.skip(path, refusal);
      else {
        const encoding = rules.encodingOf(path, filter.declaredEncodingOf(path));
        files.set(path, {
          path,
          stamp: stampOf(stats),
          address: { kind: 'disk', folder: root, path: diskPath },
          encoding,
        });
      }
    } catch (error) {
      if (path.includes('\uFFFD')) filter.skip(path, { reason: 'bad name', detail: 'it is not UTF-8' });
      else filter.skip(path, { reason: 'unreadable', detail: errorCode(error) });
    }
  }
  return [...files.values()].sort(byPath);
}
