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
  const line = await orCause(async () => {
    const { content } = await listInstalled(call, { project, rest: '' });
    const names = content.packages.flatMap(({ path, state }) =>
      state.kind === 'installed' ? path.slice(list.length + 1) : [],
    );
    const which = names.length > 0 ? `: ${someOf(names, NAMES_SHOWN)}` : '';
    return `${counted(names.length, 'package')} readable${which}; "${ownCommand(['status', list, ...flags])}" lists them`;
  });
  return [printableLine(`  packages ${line}`)];
}

/** Undefined unless the path is among a project's installed packages. */
export async function packageStatus(call: Call, given: string): Promise<string[] | undefined> {
  const path = splitInstalledPath(call.searcher, tidyPath(given));
  if (!path) return undefined;
  const mounts = await mountInstalled(call, path, {});
  if (!mounts) return installedLines((await listInstalled(call, path)).content);
  const [{ record }] = mounts.mounted;
  return [
    `${mounts.path} ${record.files.length > 0 ? `is served, with ${counted(record.files.length, 'file')}` : 'is not served'}`,
    ...record.skipped.map((entry) => `  skipped  ${record.name}/${entry.path}  ${entry.reason}`),
  ].map(printableLine);
}

async function orCause(describe: () => Promise<string>): Promise<string> {
  try {
    return await describe();
  } catch (error) {
    if (error instanceof Problem) return `none. ${error.message}`;
    throw error;
  }
}
