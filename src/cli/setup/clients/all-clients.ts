/** Every client that `setup` and `doctor` know. To add one, add its id to CLIENT_IDS and its row here. */
import { join } from 'node:path';
import { valueAt } from '../../../json.ts';
import type { ClientId } from '../setup-options.ts';
import { claude } from './claude.ts';
import type { Client } from './client.ts';
import { appData, inHome, sharedSkills, xdgConfig } from './client.ts';
import { howToOffer, listIncludes, readSettings } from './client-settings.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';
import { httpEntry, jsonClient, plainVariable, stdioEntry } from './json-client.ts';
import { opencode } from './opencode.ts';

const inCopilot = (file: string): string => join(process.env.COPILOT_HOME || inHome('.copilot'), file);
const inDevin = (file: string): string =>
  join(process.platform === 'win32' ? appData() : inHome('.config'), 'devin', file);

const envVariable = (name: string): string => `\${env:${name}}`;

function vscodeFolder(): string {
  if (process.platform === 'win32') return join(appData(), 'Code');
  return join(process.platform === 'darwin' ? inHome('Library', 'Application Support') : xdgConfig(), 'Code');
}

function zedFolder(): string {
  if (process.platform === 'win32') return join(appData(), 'Zed');
  return join(process.platform === 'darwin' ? inHome('.config') : xdgConfig(), 'zed');
}

export const CLIENTS: Record<ClientId, Client> = {
  codex,
  claude,
  gemini,
  copilot: jsonClient({
    title: 'Copilot CLI',
    userFiles: () => [inCopilot('mcp-config.json')],
    repositoryFiles: ['.mcp.json', '.github/mcp.json'],
    entry: (launch) => ({ ...stdioEntry(launch), tools: ['*'] }),
    urlEntry: (url) => ({ type: 'http', url, tools: ['*'] }),
    variable: plainVariable,
    clientIdFields: (oauthClientId) => ({ oauthClientId }),
    isWritten: true,
    howToEnable: (name) =>
      listIncludes(valueAt(readSettings(inCopilot('settings.json')), 'disabledMcpServers'), name)
        ? `Run "copilot mcp enable ${name}".`
        : undefined,
    howToSignIn: (name) => `start Copilot CLI and enter "/mcp auth ${name}"`,
    // It calls a read-only tool without asking.
    permissions: { howToUnblock: (_, found) => howToOffer(found, 'tools') },
    skillsFolder: sharedSkills,
    instructionFiles: () => [inCopilot('copilot-instructions.md')],
  }),
  opencode,
  antigravity: jsonClient({
    title: 'Antigravity',
    userFiles: () => [inHome('.gemini', 'config', 'mcp_config.json')],
    repositoryFiles: ['.agents/mcp_config.json'],
    urlEntry: (serverUrl) => ({ serverUrl }),
    skillsFolder: () => inHome('.gemini', 'config', 'skills'),
    instructionFiles: () => [inHome('.gemini', 'GEMINI.md')],
  }),
  cursor: jsonClient({
    title: 'Cursor',
    userFiles: () => [inHome('.cursor', 'mcp.json')],
    repositoryFiles: ['.cursor/mcp.json'],
    entry: stdioEntry,
    variable: envVariable,
    skillsFolder: sharedSkills,
  }),
  vscode: jsonClient({
    title: 'VS Code',
    userFiles: () => [join(vscodeFolder(), 'User', 'mcp.json')],
    repositoryFiles: ['.vscode/mcp.json'],
    key: 'servers',
    entry: stdioEntry,
    urlEntry: httpEntry,
    variable: envVariable,
    skillsFolder: sharedSkills,
  }),
  devin: jsonClient({
    title: 'Devin',
    userFiles: () => [inDevin('mcp_config.json')],
    repositoryFiles: ['.devin/mcp_config.local.json', '.devin/mcp_config.json'],
    variable: envVariable,
    howToSignIn: (name) => `run "devin mcp login ${name}", or sign in from the list of MCP servers in Devin Desktop`,
    skillsFolder: sharedSkills,
    instructionFiles: () => [inDevin('AGENTS.md')],
  }),
  windsurf: jsonClient({
    title: 'Windsurf',
    userFiles: () => [inHome('.codeium', 'windsurf', 'mcp_config.json')],
    repositoryFiles: [],
    urlEntry: (serverUrl) => ({ serverUrl }),
    variable: envVariable,
    skillsFolder: () => inHome('.codeium', 'windsurf', 'skills'),
    instructionFiles: () => [inHome('.codeium', 'windsurf', 'memories', 'global_rules.md')],
    note: 'Windsurf is now Devin Desktop. If yours has that name, run "setup devin" instead.',
  }),
  kiro: jsonClient({
    title: 'Kiro',
    userFiles: () => [inHome('.kiro', 'settings', 'mcp.json')],
    repositoryFiles: ['.kiro/settings/mcp.json'],
    variable: plainVariable,
    skillsFolder: () => inHome('.kiro', 'skills'),
    instructionFiles: () => [inHome('.kiro', 'steering', 'AGENTS.md')],
  }),
  zed: jsonClient({
    title: 'Zed',
    userFiles: () => [join(zedFolder(), 'settings.json')],
    repositoryFiles: ['.zed/settings.json'],
    key: 'context_servers',
    skillsFolder: sharedSkills,
    instructionFiles: () => [join(zedFolder(), 'AGENTS.md')],
  }),
};
