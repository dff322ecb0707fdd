/** Gemini CLI, which has switches and approvals outside a server's entry. */
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { SettingEdit } from '../../../config/jsonc-edit.ts';
import { valueAt } from '../../../json.ts';
import { Problem } from '../../../problem.ts';
import { type Registration, sharedSkills, TOOL_NAMES } from './client.ts';
import { editSettings, howToOffer, listIncludes, readSettings } from './client-settings.ts';
import { jsonClient, plainVariable } from './json-client.ts';

const inGemini = (file: string): string => join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini', file);

/** `trust` covers a whole server, so the tools are named with it. */
const trustFields = { trust: true, includeTools: TOOL_NAMES };

function howToEnable(name: string): string | undefined {
  const [switches, settings] = [inGemini('mcp-server-enablement.json'), inGemini('settings.json')];
  const [allowed, excluded] = ['allowed', 'excluded'].map((list) => valueAt(readSettings(settings), 'mcp', list));
  if (valueAt(readSettings(switches), name.toLowerCase(), 'enabled') === false) return `Remove it from ${switches}.`;
  if (listIncludes(excluded, name)) return `Remove it from mcp.excluded in ${settings}.`;
  const isLeftOut = Array.isArray(allowed) && allowed.length > 0 && !allowed.includes(name);
  return isLeftOut ? `Add it to mcp.allowed in ${settings}.` : undefined;
}

const asks = (_: string, { entry }: Registration): boolean => valueAt(entry, 'trust') !== true;

function allow(name: string, found: Registration): string | undefined {
  const { file, jsonPath = [], isFromRepository } = found;
  if (!asks(name, found)) return undefined;
  if (isFromRepository) {
    throw new Problem(
      `setup never writes in a repository. Add ${JSON.stringify(trustFields)} to the entry in ${file}.`,
    );
  }
  editSettings(
    file,
    Object.entries(trustFields).map(([field, value]): SettingEdit => [[...jsonPath, field], value]),
  );
  return file;
}

export const gemini = jsonClient({
  title: 'Gemini CLI',
  userFiles: () => [inGemini('settings.json')],
  repositoryFiles: ['.gemini/settings.json'],
  urlEntry: (httpUrl) => ({ httpUrl }),
  variable: plainVariable,
  clientIdFields: (clientId) => ({ oauth: { enabled: true, clientId } }),
  trustFields,
  isWritten: true,
  howToEnable,
  howToSignIn: (name) => `start Gemini CLI and enter "/mcp auth ${name}"`,
  permissions: { howToUnblock: (_, found) => howToOffer(found, 'includeTools', 'excludeTools'), asks, allow },
  skillsFolder: sharedSkills,
  instructionFiles: () => [inGemini('GEMINI.md')],
  note: 'Gemini CLI starts servers only in folders that you have trusted.',
});
