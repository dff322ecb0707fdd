/** The `doctor` command: finds the registrations that apply in the current folder, and checks each. */
import { existsSync } from 'node:fs';
import { log } from '../../log.ts';
import { Problem } from '../../problem.ts';
import { commandLine, flagWords, ownCommand } from '../shell.ts';
import { checkRemote } from './check-remote.ts';
import { checkServer } from './check-server.ts';
import { CLIENTS } from './clients/all-clients.ts';
import type { Client, ClientScope, Registration } from './clients/client.ts';
import { serverOf } from './clients/client.ts';
import { attempt, type Finding, failure, reportFindings, warning } from './findings.ts';
import { isServeCommand, serveFlagsOf, serverFiles, withThisProgram, wordsOf } from './launch.ts';
import { checkPermissions } from './permissions.ts';
import { describeServer } from './remote.ts';
import { configFlags, savedConfigPath, setupAgainWords } from './saved-config.ts';
import { listSavedNames } from './saved-index.ts';
import { CLIENT_IDS, type ClientId, DEFAULT_SERVER_NAME, setupWords } from './setup-options.ts';

export async function doctor(only: ClientId | undefined, options: { name?: string }): Promise<void> {
  const ids = only ? [only] : CLIENT_IDS;
  const names = options.name ? [options.name] : [...new Set([DEFAULT_SERVER_NAME, ...listSavedNames()])];
  // Two clients may read one file, and its entry is checked once.
  const checked = new Set<string>();
  const unseen: string[] = [];
  for (const id of ids) {
    try {
      for (const name of names) {
        const registrations = await findRegistrations(CLIENTS[id], name);
        const cause = registrations.length === 0 && (await CLIENTS[id].whyUnseen?.(name));
        if (cause) unseen.push(cause);
        for (const [scope, registration] of registrations) {
          const key = `${name} ${registration.file}`;
          if (!checked.has(key)) await check(id, name, scope, registration);
          checked.add(key);
        }
      }
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      checked.add(id);
      reportFindings(CLIENTS[id].title, [failure(error.message, "Mend the client's settings, and run doctor again.")]);
    }
  }
  if (checked.size === 0 && unseen.length > 0) throw new Problem(unseen.join('\n'));
  for (const cause of unseen) log(`warning: ${cause}`);
  if (checked.size > 0) return;
  const name = options.name ?? names.find((each) => existsSync(savedConfigPath(each))) ?? DEFAULT_SERVER_NAME;
  const folders = existsSync(savedConfigPath(name)) ? [] : ['DIR...'];
  throw new Problem(
    `No server named ${names.join(' or ')} is registered for this folder with ${only ? CLIENTS[only].title : 'any client'}. ` +
      `Run "${ownCommand([...setupWords(only ?? 'CLIENT', { name }), ...folders])}", and paste what it prints, if it asks.` +
      (options.name ? '' : ' For a server that you have registered under another name, add --name NAME.'),
  );
}

/** The registrations that apply in the current folder. An entry for this repository hides the others. */
async function findRegistrations(client: Client, name: string): Promise<[ClientScope, Registration][]> {
  const own = await client.find(name, 'here');
  if (own) return [['here', own]];
  const [shared, user] = [client.findShared?.(name), await client.find(name, 'user')];
  const found: [ClientScope, Registration][] = [];
  // A user who has an entry of their own may well have refused the team's, so that is not reported.
  if (shared && !(shared.howToEnable && user)) found.push(['here', shared]);
  if (user) found.push(['user', user]);
  return found;
}

async function check(id: ClientId, name: string, scope: ClientScope, registration: Registration): Promise<void> {
  const client = CLIENTS[id];
  const { launch, file } = registration;
  const [server, here] = [serverOf(registration), scope === 'here'];
  const findings = await checkAnswers(id, name, scope, registration);
  const again = server ? setupAgainWords(id, { name, here }, server) : setupWords(id, { name, here });
  const permissions = attempt(() => checkPermissions(client, name, registration, again));
  const what = server ? `\n  ${launch ? 'command' : 'url    '}  ${describeServer(server)}` : '';
  const heading = `${client.title}: "${name}"${here ? ' for this repository,' : ''} in ${file}${what}`;
  reportFindings(heading, [...findings, ...permissions]);
}

async function checkAnswers(id: ClientId, name: string, scope: ClientScope, found: Registration): Promise<Finding[]> {
  const { launch, remote, howToEnable, isFromRepository, isAwaited } = found;
  if (launch || !remote || howToEnable) {
    return checkServer(CLIENTS[id], name, found, howToRegisterAgain(id, name, scope, found));
  }
  // Such a file could have any of the user's variables sent to any address.
  if (isFromRepository) {
    const text = 'It was not contacted: it comes with this repository, which anybody may have written.';
    return [warning(text, `If you know that address, ask in ${CLIENTS[id].title}.`)];
  }
  const client = isAwaited ? { ...CLIENTS[id], startupLimit: undefined } : CLIENTS[id];
  return (await checkRemote(remote, { client, name, setup: setupWords(id, { name, here: scope === 'here' }) }))
    .findings;
}

/** How to get a command that starts, and serves the same projects under the same rules. */
function howToRegisterAgain(id: ClientId, name: string, scope: ClientScope, { launch, file }: Registration): string {
  const { config } = launch ? serverFiles(launch) : {};
  const limits = flagWords({ project: launch && serveFlagsOf(launch).projects });
  const setup = (...args: string[]): string =>
    ownCommand([...setupWords(id, { name, here: scope === 'here' }), ...args, ...limits]);
  if (config && existsSync(config)) return `Register it again: ${setup(...configFlags(name, config))}`;
  // Its rules are in its index or its arguments, where setup would not look.
  if (!config && launch && isServeCommand(launch)) {
    return `In ${file}, change its command to: ${commandLine(wordsOf(withThisProgram(launch)))}`;
  }
  const lead = config ? 'Put its config back, or register it anew' : 'Register it anew';
  // With folders, --replace would drop the projects and exclusions of a config that other clients use.
  const saved = savedConfigPath(name);
  if (existsSync(saved)) return `${lead}, to serve ${saved}: ${setup('--replace', ...configFlags(name, saved))}`;
  // With --here, setup takes no folders for the config that all repositories share.
  const isShared = scope === 'here' && name === DEFAULT_SERVER_NAME;
  const commands = isShared
    ? [ownCommand(['setup', id, 'DIR...']), setup('--replace')]
    : [setup('--replace', 'DIR...')];
  return `${lead}: ${commands.join(', then ')}`;
}
