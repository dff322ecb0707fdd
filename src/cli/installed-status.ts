/** What `status` says of installed packages. They are in no index, so it asks as a call would. */
import { Problem } from '../problem.ts';
import { splitInstalledPath, tidyPath } from '../search/paths.ts';
import type { Tree } from '../store/snapshot.ts';
import { INSTALLED, pastTreeName } from '../store/tree-facts.ts';
import { counted, someOf } from '../text/phrases.ts';
import { printableLine } from '../text/printable.ts';
import type { Call } from '../tools/index-access.ts';
import { listInstalled, mountInstalled } from '../tools/installed-replies.ts';
import { installedLines } from '../tools/render/installed-words.ts';
import { ownCommand } from './shell.ts';

const NAMES_SHOWN = 5;

/** How many packages a server could read now. `flags` choose this index. */
export async function installedStatus(call: Call, project: Tree, flags: readonly string[]): Promise<string[]> {
  if (!project.rules.installed) return [];
  const list = pastTreeName(project.name, INSTALLED);
  try {
    const { content } = await listInstalled(call, { project, rest: '' });
    const names = content.packages.flatMap(({ path, state }) =>
      state.kind === 'installed' ? path.slice(list.length + 1) : [],
    );
    const which = names.length > 0 ? `: ${someOf(names, NAMES_SHOWN)}` : '';
    const command = ownCommand(['status', list, ...flags]);
    return [`  packages ${counted(names.length, 'package')} readable${which}; "${command}" lists them`].map(
      printableLine,
    );
  } catch (error) {
    if (error instanceof Problem) return [printableLine(`  packages none. ${error.message}`)];
    throw error;
  }
}

/** What `status PATH` says, as text and for `--json`. */
export interface PathStatus {
  lines: string[];
  data: object;
}

/** Undefined unless the path is among a project's installed packages. */
export async function packageStatus(call: Call, given: string): Promise<PathStatus | undefined> {
  const path = splitInstalledPath(call.searcher, tidyPath(given));
  if (!path) return undefined;
  const mounts = await mountInstalled(call, path, {});
  if (!mounts) {
    const { content } = await listInstalled(call, path);
    return { lines: installedLines(content), data: { packages: content.packages } };
  }
  const [{ record }] = mounts.mounted;
  const lines = [
    `${mounts.path} ${record.files.length > 0 ? `is served, with ${counted(record.files.length, 'file')}` : 'is not served'}`,
    ...record.skipped.map((entry) => `  skipped  ${record.name}/${entry.path}  ${entry.reason}`),
  ].map(printableLine);
  const skipped = record.skipped.map(({ path, reason }) => ({ path, reason }));
  return { lines, data: { path: mounts.path, served: record.files.length > 0, files: record.files.length, skipped } };
}
