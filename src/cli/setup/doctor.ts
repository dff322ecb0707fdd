import { existsSync } from 'node:fs';
import { Problem } from '../../problem.ts';
import { commandLine } from '../shell.ts';
import { checkServer } from './check-server.ts';
import type { Client, Registration, Scope } from './clients/client.ts';
import { CLIENTS } from './clients/table.ts';
import { failure, reportFindings } from './findings.ts';
import { serveFlagsOf, wordsOf } from './launch.ts';
import { CLIENT_IDS, type ClientId, DEFAULT_SERVER_NAME } from './options.ts';
import { savedConfigOf } from './saved-config.ts';
import { savedNames } from './saved-index.ts';

export async function doctor(only: ClientId | undefined, options: { name?: string }): Promise<void> {
  const ids = only ? [only] : CLIENT_IDS;
  const names = options.name ? [options.name] : [...new Set([DEFAULT_SERVER_NAME, ...savedNames()])];
  /** Two clients may read one file. */
  const checked = new Set<string>();
  for (const id of ids) {
    try {
      for (const name of names) {
        for (const [scope, registration] of registrationsOf(CLIENTS[id], name)) {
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
  if (checked.size > 0) return;
  throw new Problem(
    `No server named ${names.join(' or ')} is registered for this folder with ${only ? CLIENTS[only].title : 'any client'}. ` +
      `Run "project-index setup ${only ?? 'CLIENT'} DIR...", and paste what it prints, if it asks.` +
      (ids.includes('codex') ? ' To look into Codex, "codex" must be on the PATH.' : ''),
  );
}

/** Those that apply in the current folder. An entry for this repository hides the others. */
function registrationsOf(client: Client, name: string): [Scope, Registration][] {
  const own = client.find(name, 'here');
  if (own) return [['here', own]];
  const [shared, user] = [client.findShared?.(name), client.find(name, 'user')];
  const found: [Scope, Registration][] = [];
  // To refuse the team's entry is no fault in a user who has their own.
  if (shared && !(shared.enableCure && user)) found.push(['here', shared]);
  if (user) found.push(['user', user]);
  return found;
}

async function check(id: ClientId, name: string, scope: Scope, registration: Registration): Promise<void> {
  const client = CLIENTS[id];
  const { launch, file } = registration;
  const findings = await checkServer(client, name, registration, setupAgain(id, name, scope, registration));
  const command = launch ? `\n  command  ${commandLine(wordsOf(launch))}` : '';
  reportFindings(
    `${client.title}: "${name}"${scope === 'here' ? ' for this repository,' : ''} in ${file}${command}`,
    findings,
  );
}

/** The command that registers the same projects anew. */
function setupAgain(id: ClientId, name: string, scope: Scope, { launch }: Registration): string {
  const { config, projects = [] } = launch ? serveFlagsOf(launch) : {};
  const words = ['project-index', 'setup', id];
  if (name !== DEFAULT_SERVER_NAME) words.push('--name', name);
  if (scope === 'here') words.push('--here');
  if (config && existsSync(config)) {
    if (![name, DEFAULT_SERVER_NAME].map(savedConfigOf).includes(config)) words.push('--config', config);
    return `Register it again: ${commandLine(words)}`;
  }
  // With --here, setup takes no folders for the config that all repositories share.
  const isShared = scope === 'here' && name === DEFAULT_SERVER_NAME;
  words.push('--replace', ...(isShared ? [] : ['DIR...']), ...projects.flatMap((each) => ['--project', each]));
  const first = isShared && !existsSync(savedConfigOf(name)) ? `project-index setup ${id} DIR..., then ` : '';
  return `Register it again: ${first}${commandLine(words)}`;
}
