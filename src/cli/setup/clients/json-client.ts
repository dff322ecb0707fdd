/** A client that keeps its servers in a JSON object, by name. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { SettingEdit } from '../../../config/jsonc-edit.ts';
import { valueAt } from '../../../json.ts';
import { UsageProblem } from '../../../problem.ts';
import { isServeCommand, type Launch } from '../launch.ts';
import { isRemote, type Server } from '../remote.ts';
import { type Client, type ClientScope, type Registration, workingRoot } from './client.ts';
import { editSettings, jsonSnippet, readRegistration } from './client-settings.ts';

interface JsonClient extends Omit<Client, 'find' | 'snippet' | 'write'> {
  /** The files that it reads. Those of a repository are given from its top. */
  userFiles(): string[];
  repositoryFiles: string[];
  /** The object's key. Default: `mcpServers`. */
  key?: string;
  /** A server's entry. Default: its `command` and `args`. */
  entry?(launch: Launch): object;
  /** The entry of a server that is reached by URL, without its token or client id. Default: its `url`. */
  urlEntry?(url: string): object;
  /** How a header refers to an environment variable. Absent if it cannot. */
  variable?(name: string): string;
  /** The fields that name an OAuth client. */
  clientIdFields?(clientId: string): object;
  /** The fields that let it call the tools without asking. */
  trustFields?: object;
  /** The real client is tested with what `setup` writes. For any other, the user pastes a snippet. */
  isWritten?: boolean;
  /** If it has switched the server off in some place other than the entry, how to switch it on. */
  howToEnable?(name: string): string | undefined;
}

/** The forms that several clients share. */
export const stdioEntry = (launch: Launch): object => ({ type: 'stdio', ...launch });
export const httpEntry = (url: string): object => ({ type: 'http', url });
export const plainVariable = (name: string): string => `\${${name}}`;

export function jsonClient(row: JsonClient): Client {
  const { key = 'mcpServers' } = row;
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
  function write(name: string, server: Server): void {
    const { file = fileToEdit(row.userFiles()), launch, remote } = find(name, 'user') ?? {};
    const isSame = isRemote(server) ? remote?.url === server.url : launch && isServeCommand(launch);
    const entry = entryOf(row, server);
    const ours = isRemote(server)
      ? [['headers', 'Authorization'], ['oauth'], ['oauthClientId']]
      : [['command'], ['args']];
    const fields = ours.map((path): SettingEdit => [[key, name, ...path], valueAt(entry, ...path)]);
    editSettings(file, isSame ? fields : [[[key, name], entry]]);
  }

  return {
    ...row,
    find: async (name, scope) => find(name, scope),
    write: row.isWritten ? write : undefined,
    snippet(name, server, scope, isTrusted) {
      const files = filesOf(scope);
      const entry = { ...entryOf(row, server), ...(isTrusted && row.trustFields) };
      return files.length > 0 ? { text: jsonSnippet(key, name, entry), into: fileToEdit(files) } : undefined;
    },
  };
}

export function entryOf(
  row: Pick<JsonClient, 'title' | 'entry' | 'urlEntry' | 'variable' | 'clientIdFields'>,
  server: Server,
): object {
  if (!isRemote(server)) return row.entry?.(server) ?? server;
  const { title, variable, clientIdFields } = row;
  const { url, tokenEnv, clientId } = server;
  if (tokenEnv && !variable) {
    throw new UsageProblem(
      `${title} is not known to take a token from a variable, and setup writes none to a file. ` +
        'Leave --token-env out to sign in, or add the server there by hand.',
    );
  }
  if (clientId && !clientIdFields) {
    throw new UsageProblem(`setup cannot name an OAuth client for ${title}. Leave --client-id out, and give it there.`);
  }
  return {
    ...(row.urlEntry?.(url) ?? { url }),
    ...(tokenEnv && { headers: { Authorization: `Bearer ${variable?.(tokenEnv)}` } }),
    ...(clientId && clientIdFields?.(clientId)),
  };
}
