/** Codex, whose own commands read and change its settings. */
import { existsSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse, stringify } from 'smol-toml';
import { valueAt } from '../../../json.ts';
import { Problem } from '../../../problem.ts';
import { decodeText } from '../../../text/decode.ts';
import { launchIn, wordsOf } from '../launch.ts';
import { isRemote, remoteIn, type Server } from '../remote.ts';
import { readUserFile } from '../user-file.ts';
import {
  type Client,
  type ClientScope,
  CommandMissing,
  inHome,
  type Registration,
  runCommand,
  sharedSkills,
  TOOL_NAMES,
  workingRoot,
} from './client.ts';
import { editText, howToOffer } from './client-settings.ts';

const codexHome = (): string => process.env.CODEX_HOME || inHome('.codex');

function codexFile(scope: ClientScope): string {
  return join(scope === 'here' ? join(workingRoot(), '.codex') : codexHome(), 'config.toml');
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

function tableOf(name: string, server: Server): string {
  if (isRemote(server)) {
    const { url, tokenEnv, clientId } = server;
    const oauth = clientId ? { client_id: clientId } : undefined;
    return stringify({ mcp_servers: { [name]: { url, bearer_token_env_var: tokenEnv, oauth } } }).trim();
  }
  // A JSON string is also a TOML string.
  const args = server.args.map((arg) => JSON.stringify(arg)).join(', ');
  return `[mcp_servers.${name}]\ncommand = ${JSON.stringify(server.command)}\nargs = [${args}]`;
}

/** For what Codex has no command. `codex mcp remove` takes these tables out with the rest of the entry. */
function appendTables(tables: string): void {
  editText(codexFile('user'), (text) => {
    const added = `${text === '' ? '' : text.endsWith('\n') ? '\n' : '\n\n'}${tables}\n`;
    const edited = text + (text.includes('\r\n') ? added.replaceAll('\n', '\r\n') : added);
    try {
      parse(edited);
    } catch {
      throw new Problem(`it would not be valid TOML with this added, so add it by hand:\n${tables}`);
    }
    return edited;
  });
}

/** Given a URL and no token, `codex mcp add` opens a browser and waits for a sign-in, so that entry is appended instead. */
function addCommand(name: string, server: Server, scope: ClientScope): string[] | undefined {
  if (scope !== 'user') return undefined;
  const add = ['codex', 'mcp', 'add', name];
  if (!isRemote(server)) return [...add, '--', ...wordsOf(server)];
  return server.tokenEnv ? [...add, '--url', server.url, '--bearer-token-env-var', server.tokenEnv] : undefined;
}

async function write(name: string, server: Server): Promise<void> {
  if (writtenEntry(name, 'user')) await runCommand(['codex', 'mcp', 'remove', name]);
  appendTables(tableOf(name, server));
}

const modeOf = (entry: unknown, tool: string): unknown => valueAt(entry, 'tools', tool, 'approval_mode');

/** Codex calls a read-only tool without asking, unless the entry says `prompt`. */
function promptedTools({ entry }: Registration): string[] {
  return TOOL_NAMES.filter(
    (tool) => (modeOf(entry, tool) ?? valueAt(entry, 'default_tools_approval_mode')) === 'prompt',
  );
}

function howToUnblock(name: string, found: Registration): string | undefined {
  const tool = TOOL_NAMES.find((each) => modeOf(found.entry, each) === 'prompt');
  if (tool) return `Remove "approval_mode" under [mcp_servers.${name}.tools.${tool}] in ${found.file}.`;
  return howToOffer(found, 'enabled_tools', 'disabled_tools');
}

function allow(name: string, found: Registration): string | undefined {
  const tables = promptedTools(found).map((tool) => `[mcp_servers.${name}.tools.${tool}]\napproval_mode = "approve"`);
  if (tables.length === 0) return undefined;
  if (found.file !== codexFile('user')) {
    throw new Problem(`setup never writes in a repository. Add this to ${found.file}:\n${tables.join('\n')}`);
  }
  appendTables(tables.join('\n\n'));
  return found.file;
}

/** Codex reads only the first of these that is not blank. */
function instructionFiles(): string[] {
  const [override, usual] = ['AGENTS.override.md', 'AGENTS.md'].map((file) => join(codexHome(), file));
  const text = decodeText(readUserFile(override) ?? Buffer.alloc(0));
  // An override that holds nothing but our blocks would hide the user's instructions.
  const own = text.replace(/<!-- project-index:begin .*?<!-- project-index:end .*?-->/gs, '');
  return own.trim() === '' ? [usual, override] : [override, usual];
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
    const written = writtenEntry(name, scope);
    const transport = valueAt(entry, 'transport');
    const remote = remoteIn({ ...Object(transport), oauth: valueAt(written, 'oauth') });
    const isAwaited = valueAt(written, 'required') === true;
    return { launch: launchIn(transport), remote, entry: written, file, howToEnable, isAwaited };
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
  snippet(name, server, scope) {
    const condition = scope === 'here' ? ' (Codex reads it only in a folder that you have trusted)' : '';
    return { text: tableOf(name, server), into: codexFile(scope) + condition };
  },
  addCommand,
  write,
  removeCommand: (name, scope) => (scope === 'user' ? ['codex', 'mcp', 'remove', name] : undefined),
  skillsFolder: sharedSkills,
  instructionFiles,
  permissions: { howToUnblock, asks: (_, found) => promptedTools(found).length > 0, allow },
  howToSignIn: (name) => `run "codex mcp login ${name}"`,
  startupLimit: {
    ms: 1000,
    nextStep: (name) => `Add "required = true" under [mcp_servers.${name}], and Codex waits for it.`,
  },
};
