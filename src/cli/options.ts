/** The options that several commands share, and the files and folders that they stand for. */
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import envPaths from 'env-paths';
import type { Config } from '../config/config-file.ts';
import type { FoundRepository } from '../indexer/found-repositories.ts';
import type { ProjectRequest, RuleFlags } from '../indexer/project-request.ts';
import { UsageProblem } from '../problem.ts';
import { DEFAULT_INDEX_NAME, type IndexLocation, locateIndex } from '../store/location.ts';
import { MAX_HISTORY } from '../store/rules.ts';
import { flagWords } from './shell.ts';

export const DEFAULT_CONFIG_NAME = 'project-index.config.json';

export interface IndexOptions {
  index?: string;
  config?: string;
  project?: string[];
}

/** Of the commands that read an index, which may be the one that `setup` made under `name`. */
export interface ReadOptions extends IndexOptions {
  name?: string;
}

export interface RuleOptions {
  include?: string[];
  exclude?: string[];
  untracked?: boolean;
  /** False with --no-ignore. */
  ignore?: boolean;
  /** False with --no-ref. */
  ref?: string | false;
  /** False with --no-versions. */
  versions?: string[] | false;
  history?: string;
  /** False with --no-installed. */
  installed?: boolean;
  replace?: boolean;
}

export interface ServeOptions extends IndexOptions, RuleOptions {
  watch?: boolean;
  http?: string;
  log?: string;
}

const userFolders = (): { cache: string; data: string } => envPaths('project-index', { suffix: '' });

/** Holds one folder for each index that `serve DIR...` keeps. */
export const cacheFolder = (): string => userFolders().cache;
/** Holds a bare clone of each URL that has been built. They are not masked, so they never lie beside an index. */
export const clonesFolder = (): string => join(cacheFolder(), 'clones');
/** Holds the configs and indexes that `setup` makes. */
export const dataFolder = (): string => userFolders().data;

/** Whether a config or an index is one that `setup` keeps. The path must be absolute. */
export const isKeptBySetup = (file: string): boolean => dirname(dirname(file)) === dataFolder();

/** Takes the config in the current folder, if there is one. `serve` does not, since its client chooses that folder. */
export function withDefaultConfig<Options extends IndexOptions>(options: Options, hasFolders = false): Options {
  const applies = options.config === undefined && !hasFolders && existsSync(DEFAULT_CONFIG_NAME);
  return applies ? { ...options, config: DEFAULT_CONFIG_NAME } : options;
}

export function locationOf({ index, config }: IndexOptions): IndexLocation {
  return locateIndex(index ?? join(dirname(config ?? '.'), DEFAULT_INDEX_NAME));
}

/** The flags that choose this index, from this folder. */
export function indexFlags({ config, index }: IndexOptions): string[] {
  return flagWords({ config: config !== DEFAULT_CONFIG_NAME && config, index });
}

export async function readGivenConfig({ config }: IndexOptions): Promise<Config | undefined> {
  return config === undefined ? undefined : (await import('../config/config-file.ts')).readConfig(config);
}

export function hasRuleFlags(options: RuleOptions): boolean {
  const { include, exclude, untracked, ignore, ref, versions, history, installed } = options;
  const flags = [include, exclude, untracked, ref, versions, history, installed];
  return ignore === false || flags.some((flag) => flag !== undefined);
}

export function ruleFlagsOf({
  include = [],
  exclude = [],
  untracked,
  ignore,
  ref,
  versions,
  history,
  installed,
}: RuleOptions): RuleFlags {
  if (history !== undefined && history !== 'all' && !(/^\d+$/.test(history) && Number(history) <= MAX_HISTORY)) {
    throw new UsageProblem(`--history takes a number of commits, from 0 to ${MAX_HISTORY}, or "all".`);
  }
  return {
    include,
    exclude,
    files: ignore === false ? 'all' : untracked ? 'unignored' : undefined,
    ref,
    versions: versions === false ? [] : versions,
    history: history === undefined || history === 'all' ? history : Number(history),
    installed,
  };
}

/** The flags that give these rules to a new project. */
export function ruleWords(options: RuleOptions): string[] {
  const { include, exclude, untracked, ignore, ref, versions, history, installed } = options;
  return flagWords({ include, exclude, ref, versions, history, untracked, 'no-ignore': ignore === false, installed });
}

export async function readRequest(
  folders: string[],
  options: IndexOptions & RuleOptions,
  found: FoundRepository[] = [],
): Promise<ProjectRequest> {
  if (options.config !== undefined && (folders.length + found.length > 0 || hasRuleFlags(options))) {
    throw new UsageProblem(
      `The config ${options.config} is the whole truth, so folders and rule flags cannot be added to it. Edit it instead.`,
    );
  }
  const config = await readGivenConfig(options);
  return config
    ? { kind: 'config', config }
    : { kind: 'folders', folders, found, flags: ruleFlagsOf(options), replace: options.replace ?? false };
}
