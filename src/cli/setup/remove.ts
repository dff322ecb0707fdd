/**
 * `setup CLIENT --remove`: takes a registration away, with what `--trust` and `--instruct` have added. The config and the
 * index stay, since another client may use them.
 */
import { existsSync } from 'node:fs';
import { report } from '../../log.ts';
import { Problem, UsageProblem } from '../../problem.ts';
import { locationOf } from '../options.ts';
import { ownCommand } from '../shell.ts';
import { CLIENTS } from './clients/all-clients.ts';
import { type Registration, runCommand, scopeOf } from './clients/client.ts';
import { editSettings } from './clients/client-settings.ts';
import { attempt, type Finding, ok, reportFindings } from './findings.ts';
import { uninstruct } from './instruct/instruct.ts';
import { isServeCommand, type Launch, serverFiles } from './launch.ts';
import { describeServer, remoteOf, type Server } from './remote.ts';
import { withSetupLock } from './saved-config.ts';
import { isOwnName } from './saved-index.ts';
import { type ClientId, type SetupOptions, setupWords } from './setup-options.ts';
import { choosesProjects } from './setup-url.ts';

export async function remove(id: ClientId, folders: string[], options: SetupOptions): Promise<void> {
  if (choosesProjects(folders, options) || options.replace) {
    throw new UsageProblem(
      '--remove takes a whole server away, which is chosen only with --name and --here. Leave the rest out.',
    );
  }
  await (options.print ? preview(id, options) : withSetupLock(() => removeRegistration(id, options)));
}

async function preview(id: ClientId, options: SetupOptions): Promise<void> {
  const registration = await CLIENTS[id].find(options.name, scopeOf(options));
  if (!registration) throw await notFound(id, options);
  report([
    `This would remove "${options.name}" from ${registration.file}, with what --trust and --instruct have added:`,
    `  ${describeServer(ownServer(id, options, registration))}`,
  ]);
}

async function removeRegistration(id: ClientId, options: SetupOptions): Promise<void> {
  const [client, { name }, scope] = [CLIENTS[id], options, scopeOf(options)];
  const registration = await client.find(name, scope);
  if (!registration) {
    // The user may have removed the entry in the client, or never have pasted it.
    const undone = (await client.whyUnseen?.(name)) ? [] : await undoAdditions(id, options);
    if (undone.length === 0) throw await notFound(id, options);
    return reportFindings(`${client.title} has no server named "${name}". What setup had added for it`, undone);
  }
  const server = ownServer(id, options, registration);
  const { launch, file, jsonPath, isFromRepository } = registration;
  const command = client.removeCommand?.(name, scope);
  if (command) await runCommand(command);
  else if (jsonPath && !isFromRepository) editSettings(file, [[jsonPath, undefined]]);
  else throw new Problem(`Delete "${name}" from ${file} yourself: setup never writes in a repository.`);
  const left = await client.find(name, scope);
  if (left) throw new Problem(`${client.title} still has a "${name}" in ${left.file}. Delete it there by hand.`);
  report([
    `Removed "${name}" from ${client.title} (${file}). It ${launch ? 'ran' : 'was'}:`,
    `  ${describeServer(server)}`,
    ...(launch ? whatRemains(launch) : []),
  ]);
  reportFindings('What setup had added for it', await undoAdditions(id, options));
}

/** A URL does not tell whose server it is, so the name must be one that setup has used, or --url must confirm it. */
function ownServer(id: ClientId, { name, url }: SetupOptions, { launch, remote, file }: Registration): Server {
  if (url !== undefined) {
    if (remote?.url === remoteOf({ url }).url) return remote;
    throw new Problem(`"${name}" in ${file} is not the server at that URL. Check --name, or leave --url out.`);
  }
  if (launch && isServeCommand(launch)) return launch;
  if (remote && isOwnName(name)) return remote;
  throw new Problem(`"${name}" in ${file} is not a server that setup registers. Remove it in ${CLIENTS[id].title}.`);
}

async function undoAdditions(id: ClientId, { name, here }: SetupOptions): Promise<Finding[]> {
  const client = CLIENTS[id];
  // Permissions go by name, so the entry for all folders may still rely on them.
  const isInUse = here && (await client.find(name, 'user'));
  const revoke = (): string[] => (isInUse ? [] : (client.permissions?.revoke?.(name) ?? []));
  return [
    ...attempt(() => revoke().map((file) => ok(`took the tools' permissions out of ${file}`))),
    ...uninstruct({ id, client, name, scope: scopeOf({ here }) }),
  ];
}

async function notFound(id: ClientId, { name, here }: SetupOptions): Promise<Problem> {
  const client = CLIENTS[id];
  const [where, elsewhere] = here ? ['this repository', 'all folders'] : ['all folders', 'this repository'];
  const other = ownCommand([...setupWords(id, { name, here: !here }), '--remove']);
  const advice = (await client.find(name, here ? 'user' : 'here'))
    ? `To remove the one for ${elsewhere}, run "${other}".`
    : 'Check --name.';
  const missing = `${client.title} has no server named "${name}" for ${where}. ${advice}`;
  return new Problem((await client.whyUnseen?.(name)) ?? missing);
}

function whatRemains(launch: Launch): string[] {
  const files = serverFiles(launch);
  if (!files.config && !files.index) return [`"${ownCommand(['clean'])}" deletes any index that it has cached.`];
  const { manifest, shards } = locationOf(files);
  const paths = [files.config, manifest, shards].filter((path) => path !== undefined && existsSync(path));
  const heading = 'Its config and index remain. The index is a copy of the source: delete it once no client uses it.';
  return paths.length > 0 ? [heading, ...paths.map((path) => `  ${path}`)] : [];
}
