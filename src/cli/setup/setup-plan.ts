/** Works out what one `setup` is to build and register, from its arguments and from what is there already. */
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Config } from '../../config/config-file.ts';
import type { FoundRepository } from '../../indexer/found-repositories.ts';
import { Problem, UsageProblem } from '../../problem.ts';
import { DEFAULT_INDEX_NAME } from '../../store/location.ts';
import { someOf } from '../../text/phrases.ts';
import { hasRuleFlags, readRequest } from '../options.ts';
import { ownCommand } from '../shell.ts';
import type { Registration } from './clients/client.ts';
import { serverOf } from './clients/client.ts';
import { type ServeFlags, serveFlagsOf, serverFiles } from './launch.ts';
import { describeServer } from './remote.ts';
import { configFlags, extendedConfig, findSavedConfig, savedConfigPath } from './saved-config.ts';
import { type ClientId, DEFAULT_SERVER_NAME, type SetupOptions, setupWords } from './setup-options.ts';

/** What one `setup` is to build, save and register. Making the plan writes nothing. */
export interface SetupPlan {
  config: Config;
  flags: ServeFlags & { config: string; index: string };
  /** Absent where the config is the user's own. */
  save?: { afresh: boolean };
}

export interface SetupRequest {
  id: ClientId;
  folders: string[];
  found: FoundRepository[];
  options: SetupOptions;
}

export async function planSetup(request: SetupRequest, existing?: Registration): Promise<SetupPlan> {
  const { options } = request;
  const source = await chooseConfig(request);
  const earlier = existing?.launch && { ...serveFlagsOf(existing.launch), ...serverFiles(existing.launch) };
  if (existing && !options.replace && earlier?.config !== source.file) {
    const server = serverOf(existing);
    const what = server ? describeServer(server) : 'a server with no command';
    // Given with folders, --replace would also drop the projects and exclusions that other clients rely on.
    const hasSaved = source.save && existsSync(source.file) && request.folders.length + request.found.length > 0;
    const replace = ownCommand([
      ...setupWords(request.id, options),
      '--replace',
      ...configFlags(options.name, source.file),
    ]);
    const advice = hasSaved ? `To replace it, run "${replace}" and then this again` : 'Add --replace to replace it';
    throw new Problem(
      `"${options.name}" is already registered in ${existing.file}, and not with ${source.file}:\n  ${what}\n` +
        `${advice}, or choose another --name.`,
    );
  }
  // A limit and an audit log outlast a second setup that does not mention them.
  const kept = options.replace ? undefined : earlier;
  const projects = [...new Set((options.project ?? kept?.projects ?? []).map((name) => name.normalize('NFC')))].sort();
  const names = source.config.projects.map(({ name }) => name);
  const unknown = projects.find((project) => !names.includes(project));
  // A host's projects are known only once a build has listed them.
  if (unknown !== undefined && !source.config.hosts?.length) {
    throw new Problem(`The server would be limited to "${unknown}". Give --project one of: ${someOf(names, 20)}.`);
  }
  const { config, file, index, save } = source;
  return { config, save, flags: { config: file, index, projects, log: kept?.log } };
}

async function chooseConfig({
  id,
  folders,
  found,
  options,
}: SetupRequest): Promise<Omit<SetupPlan, 'flags'> & { file: string; index: string }> {
  const wanted = await readRequest(folders, options, found);
  const own = savedConfigPath(options.name);
  if (wanted.kind === 'config') {
    const file = resolve(options.config ?? '');
    if (file === findSavedConfig(options.name)) return { config: wanted.config, file, index: indexBeside(file) };
    // Two clients may use one name with different configs, and their servers must not overwrite each other's index.
    const suffix = `-${createHash('sha256').update(file).digest('hex').slice(0, 8)}.json`;
    return { config: wanted.config, file, index: join(dirname(own), DEFAULT_INDEX_NAME.replace('.json', suffix)) };
  }
  const hasFolders = folders.length + found.length > 0;
  const changesConfig = hasFolders || hasRuleFlags(options);
  if (changesConfig && options.here && options.name === DEFAULT_SERVER_NAME) {
    throw new UsageProblem(
      'Folders and rules without --name go into the config that all your repositories share. ' +
        'With --here, add --name NAME to keep them apart, or give only --project.',
    );
  }
  const file = changesConfig || existsSync(own) ? own : savedConfigPath(DEFAULT_SERVER_NAME);
  if (!hasFolders && !existsSync(file)) {
    throw new UsageProblem(`Nothing to index. Name a folder, as in "${ownCommand(['setup', id, '../billing'])}".`);
  }
  const afresh = wanted.replace && hasFolders;
  const config = extendedConfig(file, { ...wanted, replace: afresh });
  return { config, file, index: indexBeside(file), save: { afresh } };
}

const indexBeside = (config: string): string => join(dirname(config), DEFAULT_INDEX_NAME);
