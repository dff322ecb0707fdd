/** Codex, whose own commands read and change its settings. */
import { existsSync, readFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { Problem } from '../../../problem.ts';
import { decodeText } from '../../../text/decode.ts';
import { launchIn, wordsOf } from '../launch.ts';
import { type Client, type ClientScope, CommandMissing, runCommand, workingRoot } from './client.ts';
import { valueAt } from './client-settings.ts';

function codexFile(scope: ClientScope): string {
  const folder = scope === 'here' ? join(workingRoot(), '.codex') : process.env.CODEX_HOME || join(homedir(), '.codex');
  return join(folder, 'config.toml');
}

/** Asks Codex, which alone knows whether it trusts a folder's own config. `mcp list` would contact HTTP servers. */
async function codexEntry(name: string, folder: string): Promise<unknown> {
  try {
    return JSON.parse(await runCommand(['codex', 'mcp', 'get', name, '--json'], folder));
  } catch (error) {
    if (error instanceof SyntaxError) throw new Problem('"codex mcp get --json" printed no JSON. Upgrade Codex.');
    if (error instanceof CommandMissing || (error instanceof Problem && /No MCP server named/.test(error.message))) {
      return undefined;
    }
    throw error;
  }
}

/** The server's table as it is written, for what `mcp get` does not tell. Codex itself reports a broken file. */
function writtenEntry(name: string, scope: ClientScope): unknown {
  try {
    return valueAt(parse(decodeText(readFileSync(codexFile(scope)))), 'mcp_servers', name);
  } catch {
    return undefined;
  }
}

export const codex: Client = {
  title: 'Codex',
  async find(name, scope) {
    const file = codexFile(scope);
    if (scope === 'here' && !existsSync(file)) return undefined;
    const forUser = await codexEntry(name, tmpdir());
    const entry = scope === 'user' ? forUser : await codexEntry(name, process.cwd());
    if (!entry || (scope === 'here' && JSON.stringify(entry) === JSON.stringify(forUser))) return undefined;
    const isOff = valueAt(entry, 'enabled') === false;
    const howToEnable = isOff ? `Remove "enabled = false" from its entry in ${file}.` : undefined;
    const isAwaited = valueAt(writtenEntry(name, scope), 'required') === true;
    return { launch: launchIn(valueAt(entry, 'transport')), file, howToEnable, isAwaited };
  },
  async whyUnseen(name) {
    const scope = (['user', 'here'] as const).find((each) => writtenEntry(name, each));
    if (!scope || (await codexEntry(name, process.cwd()))) return undefined;
    const isMissing = await runCommand(['codex', '--version']).then(
      () => false,
      (error) => error instanceof CommandMissing,
    );
    const written = `"${name}" is in ${codexFile(scope)}`;
    if (isMissing) return `${written}, but the command "codex" is not on the PATH. Put it there, and try again.`;
    return scope === 'here' ? `${written}, which Codex reads only once you have trusted this folder.` : undefined;
  },
  snippet(name, launch, scope) {
    // A JSON string is also a TOML string.
    const args = launch.args.map((arg) => JSON.stringify(arg)).join(', ');
    const text = `[mcp_servers.${name}]\ncommand = ${JSON.stringify(launch.command)}\nargs = [${args}]`;
    const condition = scope === 'here' ? ' (Codex reads it only in a folder that you have trusted)' : '';
    return { text, into: codexFile(scope) + condition };
  },
  addCommand: (name, launch, scope) =>
    scope === 'user' ? ['codex', 'mcp', 'add', name, '--', ...wordsOf(launch)] : undefined,
  removeCommand: (name, scope) => (scope === 'user' ? ['codex', 'mcp', 'remove', name] : undefined),
  startupLimit: {
    ms: 1000,
    nextStep: (name) => `Add "required = true" under [mcp_servers.${name}], and Codex waits for it.`,
  },
};
