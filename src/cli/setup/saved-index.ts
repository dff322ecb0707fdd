/** Finds the indexes that `setup` has made, for the commands that read one. */
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { log } from '../../log.ts';
import { Problem, UsageProblem } from '../../problem.ts';
import { DEFAULT_INDEX_NAME, locateIndex } from '../../store/location.ts';
import { readOrigin } from '../index-origin.ts';
import { DEFAULT_CONFIG_NAME, dataFolder, type IndexOptions, type ReadOptions, withDefaultConfig } from '../options.ts';
import { DEFAULT_SERVER_NAME, SERVER_NAME } from './setup-options.ts';

/** `index.json` goes with the config that setup saves, and `index-HASH.json` with a config of the user's own. */
const INDEX_NAME = /^index(-[0-9a-f]{8})?\.json$/;

/** The server names that `setup` has been run with. */
export function listSavedNames(): string[] {
  return existsSync(dataFolder()) ? readdirSync(dataFolder()).filter((name) => SERVER_NAME.test(name)) : [];
}

export function isOwnName(name: string): boolean {
  return name === DEFAULT_SERVER_NAME || listSavedNames().includes(name);
}

/** With no index in the options or the current folder, the one that `setup` made. */
export function withDefaultIndex({ name, ...given }: ReadOptions): IndexOptions {
  if (name !== undefined && (given.index ?? given.config) !== undefined) {
    throw new UsageProblem('--name chooses an index that setup made, so --index and --config cannot go with it.');
  }
  const options = withDefaultConfig(given);
  const hasOwn = (options.index ?? options.config) !== undefined || existsSync(DEFAULT_INDEX_NAME);
  if (name === undefined && hasOwn) return options;

  const saved = new Map(
    listSavedNames().flatMap((each) => findNewestIndex(each).map((files) => [each, files] as const)),
  );
  const names = [...saved.keys()];
  if (name === undefined && names.length === 0) return options;
  const chosen = name ?? (names.length === 1 ? names[0] : DEFAULT_SERVER_NAME);
  const files = saved.get(chosen);
  if (!files) {
    const cause = name === undefined ? 'Setup has made several indexes' : `Setup has made no index named "${name}"`;
    throw new Problem(`${cause}. ${names.length > 0 ? `Give --name one of: ${names.join(', ')}` : 'Run setup first'}.`);
  }
  const others = name === undefined ? names.filter((each) => each !== chosen) : [];
  const choice = others.length > 0 ? `; --name chooses another: ${others.join(', ')}` : '';
  log(`Using the index that setup made as "${chosen}" (${files.index})${choice}.`);
  return { ...given, ...files };
}

function findNewestIndex(name: string): { index: string; config?: string }[] {
  const folder = join(dataFolder(), name);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder)
    .filter((file) => INDEX_NAME.test(file))
    .map((file) => {
      const index = join(folder, file);
      const config =
        file === DEFAULT_INDEX_NAME ? join(folder, DEFAULT_CONFIG_NAME) : readOrigin(locateIndex(index)).config;
      return { index, config: config && existsSync(config) ? config : undefined };
    })
    .sort((a, b) => statSync(b.index).mtimeMs - statSync(a.index).mtimeMs)
    .slice(0, 1);
}
