import { existsSync, readdirSync } from 'node:fs';
import { Problem } from '../../problem.ts';
import { commandLine } from '../shell.ts';
import { dataFolder } from '../user-folders.ts';
import { checkServer } from './check-server.ts';
import { CLIENTS } from './clients.ts';
import { failure, reportFindings } from './findings.ts';
import { serveFlagsOf, wordsOf } from './launch.ts';
import { CLIENT_IDS, type ClientId, DEFAULT_SERVER_NAME, SERVER_NAME } from './options.ts';
import type { Registration, Scope } from './registration.ts';
import { savedConfigOf } from './saved-config.ts';

export async function doctor(only: ClientId | undefined, options: { name?: string }): Promise<void> {
  const ids = only ? [only] : CLIENT_IDS;
  const names = options.name ? [options.name] : namesInUse();
  let examined = 0;
  for (const id of ids) {
    try {
      for (const name of names) if (await checkClient(id, name)) examined++;
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      examined++;
      reportFindings(CLIENTS[id].title, [failure(error.message, "Mend the client's settings, and run doctor again.")]);
    }
  }
  if (examined > 0) return;
  throw new Problem(
    `No server named ${names.join(' or ')} is registered for this folder with ` +
      `${ids.map((id) => CLIENTS[id].title).join(', ')}. Run "project-index setup ${only ?? 'CLIENT'} DIR...", and ` +
      `paste what it prints, if it asks.${ids.includes('codex') ? ' To look into Codex, "codex" must be on the PATH.' : ''}`,
  );
}

function namesInUse(): string[] {
  const folders = existsSync(dataFolder()) ? readdirSync(dataFolder()).filter((name) => SERVER_NAME.test(name)) : [];
  return [...new Set([DEFAULT_SERVER_NAME, ...folders])];
}

/** False if the client has no such server. A repository's own entry hides the user's. */
async function checkClient(id: ClientId, name: string): Promise<boolean> {
  const client = CLIENTS[id];
  for (const scope of ['here', 'user'] as const) {
    const registration = client.find(name, scope);
    if (!registration) continue;
    const { launch, place } = registration;
    const findings = await checkServer(client, name, registration, setupAgain(id, name, scope, registration));
    const command = launch ? `\n  command  ${commandLine(wordsOf(launch))}` : '';
    reportFindings(`${client.title}: "${name}" in ${place}${command}`, findings);
    return true;
  }
  return false;
}

/** The command that registers the same projects anew. */
function setupAgain(id: ClientId, name: string, scope: Scope, { launch }: Registration): string {
  const { config, projects = [] } = launch ? serveFlagsOf(launch) : {};
  const words = ['project-index', 'setup', id];
  if (name !== DEFAULT_SERVER_NAME) words.push('--name', name);
  if (scope === 'here') words.push('--here');
  if (!config || !existsSync(config))
    words.push('--replace', 'DIR...', ...projects.flatMap((each) => ['--project', each]));
  else if (![name, DEFAULT_SERVER_NAME].map(savedConfigOf).includes(config)) words.push('--config', config);
  return `Register it again: ${commandLine(words)}`;
}
