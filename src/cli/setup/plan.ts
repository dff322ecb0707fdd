import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Config } from '../../config/config-file.ts';
import { Problem, UsageProblem } from '../../problem.ts';
import { DEFAULT_INDEX_NAME } from '../../store/location.ts';
import { someOf } from '../../tools/remarks.ts';
import { hasRuleFlags, wantedBy } from '../options.ts';
import { commandLine } from '../shell.ts';
import type { Registration } from './clients/client.ts';
import { type ServeFlags, serveFlagsOf, wordsOf } from './launch.ts';
import { DEFAULT_SERVER_NAME, type SetupOptions } from './options.ts';
import { extendedConfig, savedConfigOf } from './saved-config.ts';

/** What one `setup` comes to. Making it writes nothing. */
export interface Plan {
  config: Config;
  flags: ServeFlags & { config: string; index: string };
  /** Absent where the config is the user's own. */
  save?: { afresh: boolean };
}

export async function planSetup(folders: string[], options: SetupOptions, existing?: Registration): Promise<Plan> {
  const source = await sourceOf(folders, options);
  const earlier = existing?.launch && serveFlagsOf(existing.launch);
  if (existing && !options.replace && earlier?.config !== source.file) {
    const what = existing.launch ? commandLine(wordsOf(existing.launch)) : 'a server that is reached by URL';
    throw new Problem(
      `"${options.name}" is already registered in ${existing.file}, and not with ${source.file}:\n  ${what}\n` +
        'Add --replace to replace it, or choose another --name.',
    );
  }
  // A limit and an audit log outlast a second setup that does not mention them.
  const kept = options.replace ? undefined : earlier;
  const projects = [...new Set((options.project ?? kept?.projects ?? []).map((name) => name.normalize('NFC')))].sort();
  const names = source.config.projects.map(({ name }) => name);
  const unknown = projects.find((project) => !names.includes(project));
  if (unknown !== undefined) {
    throw new Problem(`The server would be limited to "${unknown}". Give --project one of: ${someOf(names, 20)}.`);
  }
  const { config, file, index, save } = source;
  return { config, save, flags: { config: file, index, projects, log: kept?.log } };
}

async function sourceOf(
  folders: string[],
  options: SetupOptions,
): Promise<Omit<Plan, 'flags'> & { file: string; index: string }> {
  const wanted = await wantedBy(folders, options);
  const own = savedConfigOf(options.name);
  if ('config' in wanted) {
    const file = resolve(options.config ?? '');
    // Two clients may use one name with different configs, and their servers must not overwrite each other's index.
    const suffix = `-${createHash('sha256').update(file).digest('hex').slice(0, 8)}.json`;
    return { config: wanted.config, file, index: join(dirname(own), DEFAULT_INDEX_NAME.replace('.json', suffix)) };
  }
  const changesConfig = folders.length > 0 || hasRuleFlags(options);
  if (changesConfig && options.here && options.name === DEFAULT_SERVER_NAME) {
    throw new UsageProblem(
      'Folders and rules without --name go into the config that all your repositories share. ' +
        'With --here, add --name NAME to keep them apart, or give only --project.',
    );
  }
  const file = changesConfig || existsSync(own) ? own : savedConfigOf(DEFAULT_SERVER_NAME);
  if (folders.length === 0 && !existsSync(file)) {
    throw new UsageProblem('Nothing to index. Name a folder, as in "project-index setup codex ../billing".');
  }
  const afresh = wanted.replace && folders.length > 0;
  const config = extendedConfig(file, { ...wanted, replace: afresh });
  return { config, file, index: join(dirname(file), DEFAULT_INDEX_NAME), save: { afresh } };
}
