/**
 * Claude Code, whose own commands change its settings. We read them from its files, because `claude mcp get` starts the
 * server and prints arguments without their quotes.
 */
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { sameFolder } from '../../../indexer/project-request.ts';
import { valueAt } from '../../../json.ts';
import { Problem } from '../../../problem.ts';
import { findGitFolders } from '../../../sources/git/git-files.ts';
import { wordsOf } from '../launch.ts';
import { isRemote, type Server } from '../remote.ts';
import { type Client, type ClientScope, inHome, type Registration, TOOL_NAMES, workingRoot } from './client.ts';
import {
  editSettings,
  jsonSnippet,
  listIncludes,
  matchesWildcard,
  readRegistration,
  readSettings,
} from './client-settings.ts';
import { entryOf, httpEntry, plainVariable, stdioEntry } from './json-client.ts';

const stateFile = (): string => join(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json');
const userFolder = (): string => process.env.CLAUDE_CONFIG_DIR || inHome('.claude');
const sharedFile = (): string => join(workingRoot(), '.mcp.json');
const userSettings = (): string => join(userFolder(), 'settings.json');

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

/** The most specific comes first. */
function settingsFiles(): string[] {
  return [
    ...['settings.local.json', 'settings.json'].map((file) => join(workingRoot(), '.claude', file)),
    userSettings(),
  ];
}

/** It asks before it starts a server of `.mcp.json`, and remembers a refusal. */
function howToAccept(name: string): string | undefined {
  const file = settingsFiles().find((file) =>
    listIncludes(valueAt(readSettings(file), 'disabledMcpjsonServers'), name),
  );
  return file && `Remove it from "disabledMcpjsonServers" in ${file}.`;
}

const toolsOf = (name: string): string[] => TOOL_NAMES.map((tool) => `mcp__${name}__${tool}`);

function rulesIn(file: string, list: 'allow' | 'ask' | 'deny'): unknown[] {
  const rules = valueAt(readSettings(file), 'permissions', list) ?? [];
  if (Array.isArray(rules)) return rules;
  throw new Problem(`${file}: permissions.${list} is not a list. Mend it there.`);
}

/** A rule names one tool, a whole server, or several of either with `*`. */
function covers(rule: unknown, name: string, tool: string): boolean {
  return typeof rule === 'string' && (rule === `mcp__${name}` || matchesWildcard(rule, tool));
}

function howToUnblock(name: string): string | undefined {
  const [first] = settingsFiles().flatMap((file) =>
    (['deny', 'ask'] as const).flatMap((list) =>
      rulesIn(file, list)
        .filter((rule) => toolsOf(name).some((tool) => covers(rule, name, tool)))
        .map((rule) => `Remove "${rule}" from permissions.${list} in ${file}.`),
    ),
  );
  return first;
}

function unallowedTools(name: string, files: string[]): string[] {
  // It ignores a wildcard that allows the tools of more than one server.
  const rules = files
    .flatMap((file) => rulesIn(file, 'allow'))
    .filter((rule) => String(rule).startsWith(`mcp__${name}`));
  return toolsOf(name).filter((tool) => !rules.some((rule) => covers(rule, name, tool)));
}

function asks(name: string): boolean {
  const [mode] = settingsFiles().flatMap((file) => valueAt(readSettings(file), 'permissions', 'defaultMode') ?? []);
  return mode !== 'bypassPermissions' && unallowedTools(name, settingsFiles()).length > 0;
}

function allow(name: string): string | undefined {
  const file = userSettings();
  const missing = unallowedTools(name, [file]);
  if (missing.length === 0) return undefined;
  const rules = [...rulesIn(file, 'allow'), ...missing];
  editSettings(file, [[['permissions', 'allow'], rules]]);
  return file;
}

function revoke(name: string): string[] {
  const file = userSettings();
  const rules = rulesIn(file, 'allow');
  const kept = rules.filter((rule) => !listIncludes(toolsOf(name), String(rule)));
  if (kept.length === rules.length) return [];
  const isAll = kept.length === 0 && Object.keys(valueAt(readSettings(file), 'permissions') ?? {}).length === 1;
  editSettings(file, [[isAll ? ['permissions'] : ['permissions', 'allow'], kept.length > 0 ? kept : undefined]]);
  return [file];
}

/** With it, Claude Code waits for the server before its first request. `claude mcp add` has no flag for it. */
function complete({ entry, file, jsonPath = [] }: Registration): string | undefined {
  if (valueAt(entry, 'alwaysLoad') !== undefined) return undefined;
  editSettings(file, [[[...jsonPath, 'alwaysLoad'], true]]);
  return 'alwaysLoad';
}

function addWords(name: string, server: Server): string[] {
  if (!isRemote(server)) return [name, '--', ...wordsOf(server)];
  const { url, tokenEnv, clientId } = server;
  const header = tokenEnv ? ['--header', `Authorization: Bearer ${plainVariable(tokenEnv)}`] : [];
  return ['--transport', 'http', name, url, ...header, ...(clientId ? ['--client-id', clientId] : [])];
}

const ENTRY_FORMS: Parameters<typeof entryOf>[0] = {
  title: 'Claude Code',
  entry: stdioEntry,
  urlEntry: httpEntry,
  variable: plainVariable,
  clientIdFields: (clientId) => ({ oauth: { clientId } }),
};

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
  snippet: (name, server, scope) => ({
    text: jsonSnippet('mcpServers', name, { ...entryOf(ENTRY_FORMS, server), alwaysLoad: true }),
    into: scope === 'here' ? sharedFile() : stateFile(),
  }),
  addCommand: (name, server, scope) => ['claude', 'mcp', 'add', ...scopeFlags(scope), ...addWords(name, server)],
  complete,
  removeCommand: (name, scope) => ['claude', 'mcp', 'remove', ...scopeFlags(scope), name],
  mustRemoveFirst: true,
  skillsFolder: () => join(userFolder(), 'skills'),
  instructionFiles: () => [join(userFolder(), 'CLAUDE.md')],
  permissions: { howToUnblock, asks, allow, revoke },
  howToSignIn: (name) => `run "claude mcp login ${name}", or use /mcp in Claude Code`,
};
