/**
 * `setup CLIENT --remove`: takes a registration away. The config and the index stay, since another client may use them.
 */
import { existsSync } from 'node:fs';
import { report } from '../../log.ts';
import { Problem, UsageProblem } from '../../problem.ts';
import { hasRuleFlags, locationOf } from '../options.ts';
import { commandLine, ownCommand } from '../shell.ts';
import { CLIENTS } from './clients/all-clients.ts';
import { runCommand } from './clients/client.ts';
import { editSettings } from './clients/client-settings.ts';
import { isServeCommand, type Launch, serverFiles, wordsOf } from './launch.ts';
import { withSetupLock } from './saved-config.ts';
import { type ClientId, type SetupOptions, setupWords } from './setup-options.ts';

export async function remove(id: ClientId, folders: string[], options: SetupOptions): Promise<void> {
  const { name, here, config, each, project, print, replace } = options;
  if (folders.length > 0 || hasRuleFlags(options) || [config, each, project, print, replace].some(Boolean)) {
    throw new UsageProblem('--remove takes a whole server away, and goes only with --name and --here.');
  }
  await withSetupLock(() => removeRegistration(id, name, here));
}

async function removeRegistration(id: ClientId, name: string, here?: boolean): Promise<void> {
  const client = CLIENTS[id];
  const scope = here ? 'here' : 'user';
  const registration = await client.find(name, scope);
  if (!registration) {
    const [where, elsewhere] = here ? ['this repository', 'all folders'] : ['all folders', 'this repository'];
    const other = ownCommand([...setupWords(id, { name, here: !here }), '--remove']);
    const advice = (await client.find(name, here ? 'user' : 'here'))
      ? `To remove the one for ${elsewhere}, run "${other}".`
      : 'Check --name.';
    const missing = `${client.title} has no server named "${name}" for ${where}. ${advice}`;
    throw new Problem((await client.whyUnseen?.(name)) ?? missing);
  }
  const { launch, file, jsonPath, isFromRepository } = registration;
  if (!launch || !isServeCommand(launch)) {
    throw new Problem(`"${name}" in ${file} is not a server that setup registers. Remove it in ${client.title}.`);
  }
  const command = client.removeCommand?.(name, scope);
  if (command) await runCommand(command);
  else if (jsonPath && !isFromRepository) editSettings(file, [[jsonPath, undefined]]);
  else throw new Problem(`Delete "${name}" from ${file} yourself: setup never writes in a repository.`);
  const left = await client.find(name, scope);
  if (left) throw new Problem(`${client.title} still has a "${name}" in ${left.file}. Delete it there by hand.`);
  report([
    `Removed "${name}" from ${client.title} (${file}). It ran:`,
    `  ${commandLine(wordsOf(launch))}`,
    ...whatRemains(launch),
  ]);
}

function whatRemains(launch: Launch): string[] {
  const files = serverFiles(launch);
  if (!files.config && !files.index) return [`"${ownCommand(['clean'])}" deletes any index that it has cached.`];
  const { manifest, shards } = locationOf(files);
  const paths = [files.config, manifest, shards].filter((path) => path !== undefined && existsSync(path));
  const heading = 'Its config and index remain. The index is a copy of the source: delete it once no client uses it.';
  return paths.length > 0 ? [heading, ...paths.map((path) => `  ${path}`)] : [];
}
