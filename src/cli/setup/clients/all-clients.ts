/** Every client that `setup` and `doctor` know. To add one, add its id to CLIENT_IDS and its row here. */

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isServeCommand, type Launch, wordsOf } from '../launch.ts';
import type { ClientId } from '../setup-options.ts';
import { claude } from './claude.ts';
import { type Client, type ClientScope, type Registration, workingRoot } from './client.ts';
import {
  editSettings,
  jsonSnippet,
  listIncludes,
  readRegistration,
  readSettings,
  type SettingEdit,
  valueAt,
} from './client-settings.ts';
import { codex } from './codex.ts';

/** A client that keeps its servers in a JSON object, by name. */
interface JsonClient extends Omit<Client, 'find' | 'snippet' | 'write'> {
  /** The files that it reads. Those of a repository are given from its top. */
  userFiles(): string[];
  repositoryFiles: string[];
  /** The object's key. Default: `mcpServers`. */
  key?: string;
  /** A server's entry. Default: its `command` and `args`. */
  entry?(launch: Launch): object;
  /** The real client is tested with what `setup` writes. For any other, the user pastes a snippet. */
  isWritten?: boolean;
  /** If it has switched the server off in some place other than the entry, how to switch it on. */
  howToEnable?(name: string): string | undefined;
}

function jsonClient(row: JsonClient): Client {
  const { key = 'mcpServers', entry = (launch) => launch } = row;
  const filesOf = (scope: ClientScope): string[] =>
    scope === 'user' ? row.userFiles() : row.repositoryFiles.map((file) => join(workingRoot(), file));
  const fileToEdit = (files: string[]): string => files.find(existsSync) ?? files[0];

  function find(name: string, scope: ClientScope): Registration | undefined {
    const [found] = filesOf(scope).flatMap((file) => readRegistration(file, [key, name]) ?? []);
    if (!found) return undefined;
    // In the home folder, a repository's file and the user's can be the same one.
    const isFromRepository = !row.userFiles().includes(found.file);
    return { ...found, isFromRepository, howToEnable: found.howToEnable ?? row.howToEnable?.(name) };
  }

  /** An entry of ours keeps what the user has added to it. Another server's is replaced whole. */
  function write(name: string, launch: Launch): void {
    const { file = fileToEdit(row.userFiles()), launch: former } = find(name, 'user') ?? {};
    const command = Object.entries(entry(launch)).filter(([field]) => field in launch);
    const fields = command.map(([field, value]): SettingEdit => [[key, name, field], value]);
    editSettings(file, former && isServeCommand(former) ? fields : [[[key, name], entry(launch)]]);
  }

  return {
    ...row,
    find: async (name, scope) => find(name, scope),
    write: row.isWritten ? write : undefined,
    snippet(name, launch, scope) {
      const files = filesOf(scope);
      return files.length > 0 ? { text: jsonSnippet(key, name, entry(launch)), into: fileToEdit(files) } : undefined;
    },
  };
}

const inHome = (...steps: string[]): string => join(homedir(), ...steps);
const xdgConfig = (): string => process.env.XDG_CONFIG_HOME || inHome('.config');
const appData = (): string => process.env.APPDATA || inHome('AppData', 'Roaming');
const inGemini = (file: string): string => join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini', file);
const inCopilot = (file: string): string => join(process.env.COPILOT_HOME || inHome('.copilot'), file);
const sharedSkills = (): string => inHome('.agents', 'skills');
const withType = (launch: Launch): object => ({ type: 'stdio', ...launch });

function vscodeFolder(): string {
  if (process.platform === 'win32') return join(appData(), 'Code');
  return join(process.platform === 'darwin' ? inHome('Library', 'Application Support') : xdgConfig(), 'Code');
}

function zedFolder(): string {
  if (process.platform === 'win32') return join(appData(), 'Zed');
  return join(process.platform === 'darwin' ? inHome('.config') : xdgConfig(), 'zed');
}

function howToEnableInGemini(name: string): string | undefined {
  const [switches, settings] = [inGemini('mcp-server-enablement.json'), inGemini('settings.json')];
  const [allowed, excluded] = ['allowed', 'excluded'].map((list) => valueAt(readSettings(settings), 'mcp', list));
  if (valueAt(readSettings(switches), name.toLowerCase(), 'enabled') === false) return `Remove it from ${switches}.`;
  if (listIncludes(excluded, name)) return `Remove it from mcp.excluded in ${settings}.`;
  const isLeftOut = Array.isArray(allowed) && allowed.length > 0 && !allowed.includes(name);
  return isLeftOut ? `Add it to mcp.allowed in ${settings}.` : undefined;
}

export const CLIENTS: Record<ClientId, Client> = {
  codex: { ...codex, skillsFolder: sharedSkills },
  claude,
  gemini: jsonClient({
    title: 'Gemini CLI',
    userFiles: () => [inGemini('settings.json')],
    repositoryFiles: ['.gemini/settings.json'],
    isWritten: true,
    howToEnable: howToEnableInGemini,
    skillsFolder: sharedSkills,
    note: 'Gemini CLI starts servers only in folders that you have trusted.',
  }),
  copilot: jsonClient({
    title: 'Copilot CLI',
    userFiles: () => [inCopilot('mcp-config.json')],
    repositoryFiles: ['.mcp.json', '.github/mcp.json'],
    entry: (launch) => ({ ...withType(launch), tools: ['*'] }),
    isWritten: true,
    howToEnable: (name) =>
      listIncludes(valueAt(readSettings(inCopilot('settings.json')), 'disabledMcpServers'), name)
        ? `Run "copilot mcp enable ${name}".`
        : undefined,
    skillsFolder: sharedSkills,
  }),
  opencode: jsonClient({
    title: 'opencode',
    userFiles: () => ['opencode.jsonc', 'opencode.json'].map((file) => join(xdgConfig(), 'opencode', file)),
    repositoryFiles: ['opencode.json', 'opencode.jsonc', '.opencode/opencode.json'],
    key: 'mcp',
    entry: (launch) => ({ type: 'local', command: wordsOf(launch) }),
    isWritten: true,
    skillsFolder: sharedSkills,
  }),
  cursor: jsonClient({
    title: 'Cursor',
    userFiles: () => [inHome('.cursor', 'mcp.json')],
    repositoryFiles: ['.cursor/mcp.json'],
    entry: withType,
  }),
  vscode: jsonClient({
    title: 'VS Code',
    userFiles: () => [join(vscodeFolder(), 'User', 'mcp.json')],
    repositoryFiles: ['.vscode/mcp.json'],
    key: 'servers',
    entry: withType,
  }),
  windsurf: jsonClient({
    title: 'Windsurf',
    userFiles: () => [inHome('.codeium', 'windsurf', 'mcp_config.json')],
    repositoryFiles: [],
  }),
  kiro: jsonClient({
    title: 'Kiro',
    userFiles: () => [inHome('.kiro', 'settings', 'mcp.json')],
    repositoryFiles: ['.kiro/settings/mcp.json'],
  }),
  zed: jsonClient({
    title: 'Zed',
    userFiles: () => [join(zedFolder(), 'settings.json')],
    repositoryFiles: ['.zed/settings.json'],
    key: 'context_servers',
  }),
};
