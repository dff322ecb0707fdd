import { existsSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Problem } from '../../../problem.ts';
import { launchIn, wordsOf } from '../launch.ts';
import { type Client, type Scope, workingRoot } from './client.ts';
import { CommandMissing, runCommand } from './run-command.ts';
import { valueAt } from './settings.ts';

function codexFile(scope: Scope): string {
  const folder = scope === 'here' ? join(workingRoot(), '.codex') : process.env.CODEX_HOME || join(homedir(), '.codex');
  return join(folder, 'config.toml');
}

/** Asks Codex, which alone knows whether it trusts a folder's own config. `mcp list` would contact HTTP servers. */
function codexEntry(name: string, folder: string): unknown {
  try {
    return JSON.parse(runCommand(['codex', 'mcp', 'get', name, '--json'], folder));
  } catch (error) {
    if (error instanceof SyntaxError) throw new Problem('"codex mcp get --json" printed no JSON. Upgrade Codex.');
    if (error instanceof CommandMissing || (error instanceof Problem && /No MCP server named/.test(error.message))) {
      return undefined;
    }
    throw error;
  }
}

export const codex: Client = {
  title: 'Codex',
  find(name, scope) {
    const file = codexFile(scope);
    if (scope === 'here' && !existsSync(file)) return undefined;
    const forUser = codexEntry(name, tmpdir());
    const entry = scope === 'user' ? forUser : codexEntry(name, process.cwd());
    if (!entry || (scope === 'here' && JSON.stringify(entry) === JSON.stringify(forUser))) return undefined;
    const isOff = valueAt(entry, 'enabled') === false;
    const enableCure = isOff ? `Remove "enabled = false" from its entry in ${file}.` : undefined;
    return { launch: launchIn(valueAt(entry, 'transport')), file, enableCure };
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
    cure: (name) => `Add "required = true" under [mcp_servers.${name}], and Codex waits for it.`,
  },
};
