import { existsSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { checkoutAround } from '../../indexer/git/git.ts';
import { sameFolder } from '../../indexer/project-specs.ts';
import { Problem } from '../../problem.ts';
import { type Launch, wordsOf } from './launch.ts';
import type { ClientId } from './options.ts';
import {
  type Client,
  CommandMissing,
  launchIn,
  type Registration,
  readSettings,
  runCommand,
  type Scope,
  valueAt,
} from './registration.ts';

/** The top of the repository that the user is in; outside any, the current folder. */
function workingRoot(): string {
  return checkoutAround(process.cwd()) ?? process.cwd();
}

function jsonSnippet(key: string, name: string, { command, args }: Launch): string {
  return JSON.stringify({ [key]: { [name]: { type: 'stdio', command, args } } }, null, 2);
}

function registrationIn(entry: unknown, place: string, isFromRepository = false): Registration | undefined {
  return entry === undefined ? undefined : { launch: launchIn(entry), place, isFromRepository };
}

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

const codex: Client = {
  title: 'Codex',
  startupLimit: {
    ms: 1000,
    cure: (name) => `Add "required = true" under [mcp_servers.${name}], and Codex waits for it.`,
  },
  find(name, scope) {
    if (scope === 'here' && !existsSync(codexFile(scope))) return undefined;
    const forUser = codexEntry(name, tmpdir());
    const entry = scope === 'user' ? forUser : codexEntry(name, process.cwd());
    if (!entry || (scope === 'here' && JSON.stringify(entry) === JSON.stringify(forUser))) return undefined;
    const disabled = valueAt(entry, 'enabled') === false;
    return { launch: launchIn(valueAt(entry, 'transport')), place: codexFile(scope), disabled };
  },
  steps(name, launch, scope) {
    // A JSON string is also a TOML string.
    const args = launch.args.map((arg) => JSON.stringify(arg)).join(', ');
    const text = `[mcp_servers.${name}]\ncommand = ${JSON.stringify(launch.command)}\nargs = [${args}]`;
    if (scope === 'here') {
      return { paste: { text, into: `${codexFile(scope)} (Codex reads it only in a folder that you have trusted)` } };
    }
    const add = ['codex', 'mcp', 'add', name, '--', ...wordsOf(launch)];
    return { commands: { add }, paste: { text, into: codexFile(scope) } };
  },
};

const claudeFile = (): string => join(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json');

/** Claude Code files a worktree's servers under the main checkout. */
function claudeRoot(): string {
  try {
    const gitFolder = resolve(runCommand(['git', '-C', process.cwd(), 'rev-parse', '--git-common-dir']).trim());
    return basename(gitFolder) === '.git' ? dirname(gitFolder) : workingRoot();
  } catch (error) {
    if (error instanceof Problem) return workingRoot();
    throw error;
  }
}

/** Read from its file, because `claude mcp get` starts the server and prints arguments without their quotes. */
const claude: Client = {
  title: 'Claude Code',
  find(name, scope) {
    const settings = readSettings(claudeFile());
    if (scope === 'user') return registrationIn(valueAt(settings, 'mcpServers', name), claudeFile());
    const root = claudeRoot();
    const entry = Object.entries(valueAt(settings, 'projects') ?? {})
      .map(([folder, project]) => ({ folder, entry: valueAt(project, 'mcpServers', name) }))
      .find(({ folder, entry }) => entry !== undefined && sameFolder(folder, root))?.entry;
    return registrationIn(entry, `${claudeFile()}, for ${root}`);
  },
  steps(name, launch, scope) {
    const flags = ['--scope', scope === 'here' ? 'local' : 'user', name];
    return {
      commands: {
        add: ['claude', 'mcp', 'add', ...flags, '--', ...wordsOf(launch)],
        remove: ['claude', 'mcp', 'remove', ...flags],
      },
      paste: {
        text: jsonSnippet('mcpServers', name, launch),
        into: scope === 'here' ? join(workingRoot(), '.mcp.json') : claudeFile(),
      },
    };
  },
};

function editor(title: string, key: string, userFile: () => string, ownFolder: string): Client {
  const fileOf = (scope: Scope): string => (scope === 'user' ? userFile() : join(workingRoot(), ownFolder, 'mcp.json'));
  return {
    title,
    find(name, scope) {
      const file = fileOf(scope);
      return registrationIn(valueAt(readSettings(file), key, name), file, file !== userFile());
    },
    steps: (name, launch, scope) => ({ paste: { text: jsonSnippet(key, name, launch), into: fileOf(scope) } }),
  };
}

function applicationSettings(): string {
  if (process.platform === 'win32') return process.env.APPDATA || join(homedir(), 'AppData', 'Roaming');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  return process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
}

export const CLIENTS: Record<ClientId, Client> = {
  codex,
  claude,
  cursor: editor('Cursor', 'mcpServers', () => join(homedir(), '.cursor', 'mcp.json'), '.cursor'),
  vscode: editor('VS Code', 'servers', () => join(applicationSettings(), 'Code', 'User', 'mcp.json'), '.vscode'),
};
