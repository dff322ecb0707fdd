import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isServeCommand, type Launch, launchIn } from '../launch.ts';
import { type Client, type ClientScope, type Registration, workingRoot } from './client.ts';
import { editSettings, readSettings, type SettingEdit, valueAt } from './client-settings.ts';

/** A client that keeps its servers in a JSON object, by name. */
export interface JsonClient extends Omit<Client, 'find' | 'snippet' | 'write'> {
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

export function jsonClient(row: JsonClient): Client {
  const { key = 'mcpServers', entry = (launch) => launch } = row;
  const filesOf = (scope: ClientScope): string[] =>
    scope === 'user' ? row.userFiles() : row.repositoryFiles.map((file) => join(workingRoot(), file));
  const fileToEdit = (files: string[]): string => files.find(existsSync) ?? files[0];

  function find(name: string, scope: ClientScope): Registration | undefined {
    const [found] = filesOf(scope).flatMap((file) => registrationIn(file, [key, name]) ?? []);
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

export function jsonSnippet(key: string, name: string, entry: object): string {
  return JSON.stringify({ [key]: { [name]: entry } }, null, 2);
}

export function registrationIn(file: string, jsonPath: string[]): Registration | undefined {
  const entry = valueAt(readSettings(file), ...jsonPath);
  if (entry === undefined) return undefined;
  const [off] = Object.entries({ enabled: false, disabled: true }).filter(([key, off]) => valueAt(entry, key) === off);
  const howToEnable = off && `Remove "${off[0]}": ${off[1]} from its entry in ${file}.`;
  return { launch: launchIn(entry), file, jsonPath, howToEnable };
}
