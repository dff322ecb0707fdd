/** Reads and writes the configs that `setup` keeps in the data folder, one for each server name, under a lock. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { writeFileSync as writeAtomically } from 'atomically';
import { type Config, readConfig, readConfigSource } from '../../config/config-file.ts';
import type { SettingEdit } from '../../config/jsonc-edit.ts';
import { setValues } from '../../config/jsonc-edit.ts';
import { type FolderRequest, requestedProjects } from '../../indexer/project-request.ts';
import { log } from '../../log.ts';
import { errorCode, Problem } from '../../problem.ts';
import { acquireLock } from '../../store/lock.ts';
import { noRules, type ProjectSpec } from '../../store/rules.ts';
import { decodeText } from '../../text/decode.ts';
import { DEFAULT_CONFIG_NAME, dataFolder } from '../options.ts';
import { CLI_PATH } from '../shell.ts';
import { serverFiles } from './launch.ts';
import { isRemote, remoteWords, type Server } from './remote.ts';
import { DEFAULT_SERVER_NAME, setupWords } from './setup-options.ts';

const SCHEMA_URL = pathToFileURL(join(dirname(CLI_PATH), 'config.schema.json')).href;

export function savedConfigPath(name: string): string {
  return join(dataFolder(), name, DEFAULT_CONFIG_NAME);
}

/** The saved config that `setup` takes for this name when it is given no folders. */
export function findSavedConfig(name: string): string | undefined {
  return [name, DEFAULT_SERVER_NAME].map(savedConfigPath).find(existsSync);
}

/** The flags that make `setup` take this config. Left to itself, it prefers one in the current folder. */
export function configFlags(name: string, file: string): string[] {
  return file === findSavedConfig(name) && !existsSync(DEFAULT_CONFIG_NAME) ? [] : ['--config', file];
}

/** The arguments that make `setup` run again for this registration, and change nothing. */
export function setupAgainWords(id: string, options: { name: string; here?: boolean }, server: Server): string[] {
  if (isRemote(server)) return [...setupWords(id, options), ...remoteWords(server)];
  const { config } = serverFiles(server);
  return [...setupWords(id, options), ...(config ? configFlags(options.name, config) : [])];
}

/** The config as it will be once the folders and flags are added to it, by the rules of a rebuild. */
export function extendedConfig(file: string, wanted: FolderRequest): Config {
  const before = wanted.replace || !existsSync(file) ? undefined : readConfig(file);
  const projects = requestedProjects(wanted, before?.projects ?? []);
  return { ...before, projects, source: before?.source ?? readConfigSource(file) };
}

/** Edits only what differs, so that the user's own settings and comments stay. */
export function saveConfig(file: string, projects: readonly ProjectSpec[], afresh: boolean): void {
  const isNew = afresh || !existsSync(file);
  const before = isNew ? [] : readConfig(file).projects;
  const bytes = isNew ? Buffer.from(`${JSON.stringify({ $schema: SCHEMA_URL }, null, 2)}\n`) : readFileSync(file);
  const original = decodeText(bytes);
  const earlier = new Map(before.map((project) => [project.name, project]));
  const edits = projects.flatMap((project) => differences(earlier.get(project.name), project));
  const text = setValues(original, edits);
  const bom = bytes.toString().startsWith('\uFEFF') ? '\uFEFF' : '';
  if (text !== original) inDataFolder(() => writeAtomically(file, bom + text, { mode: 0o600 }));
}

function differences(before: ProjectSpec | undefined, { name, root, rules }: ProjectSpec): SettingEdit[] {
  const old: Record<string, unknown> = { root: before?.root, ...(before?.rules ?? noRules()) };
  // A rule that was taken back may have no key at all.
  const taken = Object.fromEntries(Object.keys(old).map((key) => [key, undefined]));
  const changed = Object.entries({ ...taken, root, ...rules }).filter(
    ([key, value]) => !isDeepStrictEqual(value, old[key]),
  );
  if (!before) return [[['projects', name], Object.fromEntries(changed)]];
  return changed.map(([key, value]) => [['projects', name, key], value]);
}

export function makeFolderFor(name: string): void {
  inDataFolder(() => {
    mkdirSync(join(dataFolder(), name), { recursive: true, mode: 0o700 });
    // Some people keep their whole home folder in git.
    const gitignore = join(dataFolder(), name, '.gitignore');
    if (!existsSync(gitignore)) writeFileSync(gitignore, '*\n', { mode: 0o600 });
  });
}

function inDataFolder(write: () => void): void {
  try {
    write();
  } catch (error) {
    throw dataFolderProblem(error);
  }
}

function dataFolderProblem(error: unknown): Problem {
  return new Problem(`Cannot write in ${dataFolder()} (${errorCode(error)}). Check its permissions and free space.`);
}

/**
 * Lets one `setup` run at a time. Each reads a config and a client's settings and writes them back much later, and any two
 * may share either file, so one lock covers every name and every client. `work` calls `confirmLock` before it writes,
 * since a process that was stalled for long loses the lock.
 */
export async function withSetupLock<Result>(work: (confirmLock: () => void) => Promise<Result>): Promise<Result> {
  let isLost = false;
  // No server's name has a dot, so no server's folder can have the lock's name.
  const release = await acquireLock(join(dataFolder(), 'setup.lock'), {
    onWait: () => log('Waiting for another setup to finish.'),
    onLost: () => {
      isLost = true;
    },
  }).catch((error) => {
    throw dataFolderProblem(error);
  });
  try {
    return await work(() => {
      if (isLost) throw new Problem('Another setup may have run while this one was stalled. Run this one again.');
    });
  } finally {
    if (!isLost) await release();
  }
}
