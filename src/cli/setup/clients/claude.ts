/**
 * Claude Code, whose own commands change its settings. We read them from its files, because `claude mcp get` starts the
 * server and prints arguments without their quotes.
 */
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { sameFolder } from '../../../indexer/project-request.ts';
import { findGitFolders } from '../../../sources/git/git-files.ts';
import { wordsOf } from '../launch.ts';
import { type Client, type ClientScope, workingRoot } from './client.ts';
import { jsonSnippet, listIncludes, readRegistration, readSettings, valueAt } from './client-settings.ts';

const stateFile = (): string => join(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json');
const userFolder = (): string => process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude');
const sharedFile = (): string => join(workingRoot(), '.mcp.json');
const scopeFlags = (scope: ClientScope): string[] => ['--scope', scope === 'here' ? 'local' : 'user'];

/** Claude Code files a worktree's servers under the main checkout. */
function mainCheckout(): string {
  const gitFolder = findGitFolders(workingRoot()).commonFolder;
  return basename(gitFolder) === '.git' ? dirname(gitFolder) : workingRoot();
}

/** What it keeps for the current repository, under each spelling of its path. */
function projectRecords(): [folder: string, record: unknown][] {
  const projects = Object.entries(valueAt(readSettings(stateFile()), 'projects') ?? {});
  if (projects.length === 0) return [];
  const root = mainCheckout();
  return projects.filter(([folder]) => sameFolder(folder, root));
}

/** Its `/mcp` menu switches a server off for one repository, whatever the server's scope. */
function howToEnable(name: string): string | undefined {
  const isOff = projectRecords().some(([, record]) => listIncludes(valueAt(record, 'disabledMcpServers'), name));
  return isOff ? 'Start Claude Code in this folder, and enable it under /mcp.' : undefined;
}

/** It asks before it starts a server of `.mcp.json`, and remembers a refusal. */
function howToAccept(name: string): string | undefined {
  const own = ['settings.local.json', 'settings.json'].map((file) => join(workingRoot(), '.claude', file));
  const file = [...own, join(userFolder(), 'settings.json')].find((file) =>
    listIncludes(valueAt(readSettings(file), 'disabledMcpjsonServers'), name),
  );
  return file && `Remove it from "disabledMcpjsonServers" in ${file}.`;
}

export const claude: Client = {
  title: 'Claude Code',
  async find(name, scope) {
    const parents = scope === 'user' ? [[]] : projectRecords().map(([folder]) => ['projects', folder]);
    const [found] = parents.flatMap((path) => readRegistration(stateFile(), [...path, 'mcpServers', name]) ?? []);
    return found && { ...found, howToEnable: howToEnable(name) };
  },
  findShared(name) {
    const found = readRegistration(sharedFile(), ['mcpServers', name]);
    return found && { ...found, isFromRepository: true, howToEnable: howToAccept(name) ?? howToEnable(name) };
  },
  snippet: (name, launch, scope) => ({
    text: jsonSnippet('mcpServers', name, { type: 'stdio', ...launch }),
    into: scope === 'here' ? sharedFile() : stateFile(),
  }),
  addCommand: (name, launch, scope) => ['claude', 'mcp', 'add', ...scopeFlags(scope), name, '--', ...wordsOf(launch)],
  removeCommand: (name, scope) => ['claude', 'mcp', 'remove', ...scopeFlags(scope), name],
  mustRemoveFirst: true,
  skillsFolder: () => join(userFolder(), 'skills'),
};
