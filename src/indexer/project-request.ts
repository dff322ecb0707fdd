/** Turns a config, or folders and flags, into the projects to index, and says what that takes from the last index. */

import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { memoized } from '../collections.ts';
import type { Config } from '../config/config-file.ts';
import { defaultName, identifyRoot, nameProblem, refProblem, resolveRoot, urlProblem } from '../config/user-input.ts';
import { globProblem, tidyGlob } from '../gate/globs.ts';
import { Problem, UsageProblem } from '../problem.ts';
import { type FilesMode, noRules, type ProjectSpec, type Rules } from '../store/rules.ts';
import { isGitUrl } from '../store/tree-facts.ts';
import { chooseRepositories, type FoundRepository } from './found-repositories.ts';
import { configuredProjects } from './hosted-projects.ts';

export interface RuleFlags {
  include: string[];
  exclude: string[];
  files?: FilesMode;
  /** `false`, an empty list and 0 take the recorded setting back. */
  ref?: string | false;
  versions?: string[];
  history?: Rules['history'];
  installed?: boolean;
}

/** Folders (`DIR` or `NAME=DIR`) and flags, on top of what the index records. */
export interface FolderRequest {
  kind: 'folders';
  folders: string[];
  found?: FoundRepository[];
  flags: RuleFlags;
  replace: boolean;
}

interface ConfigRequest {
  kind: 'config';
  config: Config;
  /** Its projects, once its hosts have been listed. Without this, they have the repositories that the index records. */
  listed?: ProjectSpec[];
}

/** What to index. */
export type ProjectRequest = ConfigRequest | FolderRequest;

/** A config replaces what is `recorded`, and folders and flags add to it. The result is sorted by name. */
export function requestedProjects(wanted: ProjectRequest, recorded: readonly ProjectSpec[]): ProjectSpec[] {
  const projects =
    wanted.kind === 'config'
      ? (wanted.listed ?? configuredProjects(wanted.config, recorded).projects)
      : withFolders(wanted, wanted.replace ? [] : recorded);
  if (projects.length === 0 && !(wanted.kind === 'config' && wanted.config.hosts)) {
    throw new UsageProblem('Nothing to index. Name a folder, as in "project-index build ../billing", or use --config.');
  }
  return projects.toSorted((a, b) => (a.name < b.name ? -1 : 1));
}

function withFolders({ folders, found = [], flags }: FolderRequest, recorded: readonly ProjectSpec[]): ProjectSpec[] {
  for (const glob of [...flags.include, ...flags.exclude]) {
    const problem = globProblem(glob);
    if (problem) throw new UsageProblem(`The glob ${JSON.stringify(glob)} ${problem}.`);
  }
  for (const ref of [...(typeof flags.ref === 'string' ? [flags.ref] : []), ...(flags.versions ?? [])]) {
    const problem = refProblem(ref);
    if (problem) throw new UsageProblem(`The ref ${JSON.stringify(ref)} ${problem}.`);
  }
  const projects = new Map<string, ProjectSpec>(
    recorded.map(({ name, root, description, rules, host }) => [name, { name, root, description, rules, host }]),
  );
  const named = new Set<string>();
  const identityOf = memoized(identifyRoot);
  const put = (name: string, root: string, mayMove: boolean): void => {
    const problem = nameProblem(name);
    if (problem) throw new UsageProblem(`The project name "${name}" ${problem}. Give another as NAME=${root}.`);
    const holder = projects.get(name);
    if (holder && !mayMove && identityOf(holder.root) !== identityOf(root)) {
      throw new Problem(
        `The name "${name}" belongs to ${holder.root}. Give ${root} another as NAME=DIR; "${name}=DIR" moves the project.`,
      );
    }
    projects.set(name, {
      rules: noRules(),
      ...holder,
      name,
      root,
      host: holder?.root === root ? holder.host : undefined,
    });
    named.add(name);
  };
  for (const { root, givenName } of folders.map(parseFolder)) {
    const known = [...projects.values()].filter((project) => identityOf(project.root) === identityOf(root));
    if (givenName !== undefined) put(givenName, root, !named.has(givenName));
    else if (known.length === 0) put(defaultName(root), root, false);
    else for (const { name } of known) put(name, root, false);
  }
  for (const { name, root } of chooseRepositories(found, [...projects.values()]).chosen) put(name, root, false);
  return [...projects.values()].map((project) =>
    folders.length + found.length === 0 || named.has(project.name)
      ? { ...project, rules: withFlags(project.rules, flags) }
      : project,
  );
}

function parseFolder(argument: string): { root: string; givenName?: string } {
  const [, name, folder] = /^([^=/\\]+)=(.+)$/.exec(argument) ?? [];
  if (argument.trim() === '') throw new UsageProblem('A folder argument is empty. Use "." for the current folder.');
  const isUnnamed = name === undefined || existsSync(resolve(argument));
  const root = resolveRoot(isUnnamed ? argument : folder, '.');
  const problem = isGitUrl(root) && urlProblem(root);
  if (problem) throw new UsageProblem(`The URL ${problem}.`);
  return { root, givenName: isUnnamed ? undefined : name.normalize('NFC') };
}

export function sameFolder(a: string, b: string): boolean {
  return a === b || identifyRoot(a) === identifyRoot(b);
}

function withFlags(rules: Rules, flags: RuleFlags): Rules {
  return {
    ...rules,
    files: flags.files ?? rules.files,
    include: flags.include.length > 0 ? flags.include : rules.include,
    exclude: [...new Set([...rules.exclude, ...flags.exclude])],
    ref: (flags.ref ?? rules.ref) || undefined,
    versions: flags.versions?.length === 0 ? undefined : (flags.versions ?? rules.versions),
    history: (flags.history ?? rules.history) || undefined,
    installed: (flags.installed ?? rules.installed) || undefined,
  };
}

/** A sentence for each project that the index loses, and for each lost rule that kept something from being served. */
export function describeRemovals(recorded: readonly ProjectSpec[], projects: readonly ProjectSpec[]): string[] {
  return recorded.flatMap(({ name, rules }) => {
    const next = projects.find((project) => project.name === name)?.rules;
    if (!next) return [`${name}: removed from the index`];
    const gone = (key: 'exclude' | 'include'): string[] =>
      rules[key]
        .filter((glob) => !next[key].some((other) => tidyGlob(other) === tidyGlob(glob)))
        .map((glob) => `${name}: ${key} "${glob}" no longer applies`);
    // A pattern may spell out the very secret, so it is counted and not shown.
    const masks = rules.mask.filter((pattern) => !next.mask.includes(pattern)).length;
    return [...gone('exclude'), ...gone('include'), ...(masks > 0 ? [`${name}: mask patterns removed: ${masks}`] : [])];
  });
}

export function describeRemovedTrees(recorded: readonly ProjectSpec[], trees: readonly ProjectSpec[]): string[] {
  const names = new Set(trees.map(({ name }) => name));
  return recorded.filter(({ name }) => !names.has(name)).map(({ name }) => `${name}: removed from the index`);
}

/** Exclusions belong to a project, so a second project over the same files does not inherit them. */
export function overlapWarnings(projects: readonly ProjectSpec[]): string[] {
  const holds = (outer: string, inner: string): boolean =>
    isGitUrl(outer) ? outer === inner : !/^\.\.([\\/]|$)|^[a-z]:|^\\\\/i.test(relative(outer, inner));
  return projects
    .filter(({ rules }) => rules.exclude.length > 0)
    .flatMap((strict) =>
      projects
        .filter((other) => other !== strict && (holds(other.root, strict.root) || holds(strict.root, other.root)))
        .map((other) => `${other.name} overlaps ${strict.name}, whose exclusions do not apply to it`),
    );
}
