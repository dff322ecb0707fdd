/** Which of the repositories that `--each` has found become projects, under what names, and with which refs. */
import { existsSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { defaultName, identifyRoot, resolveLinks } from '../config/user-input.ts';
import { findGitFolders, isLinkedWorktree } from '../sources/git/git-files.ts';
import { RefProblem, Repository } from '../sources/git/repository.ts';
import type { TreeRecord } from '../store/manifest.ts';
import type { ProjectSpec } from '../store/rules.ts';
import { isGitUrl } from '../store/tree-facts.ts';

export interface FoundRepository {
  root: string;
  /** The folder that was given to `--each`. */
  under: string;
}

interface NamedRoot {
  name: string;
  root: string;
}

interface Choice {
  /** Those that are projects already, and then the new ones. */
  chosen: NamedRoot[];
  leftOut: { root: string; reason: string }[];
}

export function chooseRepositories(found: readonly FoundRepository[], projects: readonly NamedRoot[]): Choice {
  if (found.length === 0) return { chosen: [], leftOut: [] };
  const existing = projects.map((project) => ({ ...project, identity: identifyRoot(project.root) }));
  const byIdentity = new Map(found.map((repository) => [identifyRoot(repository.root), repository]));
  const known = existing.filter(({ identity }) => byIdentity.has(identity));
  for (const { identity } of known) byIdentity.delete(identity);

  const checkouts = new Map(
    projects.filter(({ root }) => !isGitUrl(root)).map(({ root }) => [gitIdentity(root), root]),
  );
  const leftOut: Choice['leftOut'] = [];
  const added: FoundRepository[] = [];
  const worktreesLast = [...byIdentity].sort(([a], [b]) => Number(isLinkedWorktree(a)) - Number(isLinkedWorktree(b)));
  for (const [identity, { root, under }] of worktreesLast) {
    // A second project of the same files would lack the first one's exclusions.
    const twin = isLinkedWorktree(root) && checkouts.get(gitIdentity(root));
    const outer = existing.find(
      (project) => isBelow(project.identity, identity) && isBelow(identifyRoot(under), project.identity),
    );
    if (twin) leftOut.push({ root, reason: `it and ${twin} are worktrees of one repository` });
    else if (outer) leftOut.push({ root, reason: `it is part of the project ${outer.name}` });
    else added.push({ root, under });
    if (!twin) checkouts.set(gitIdentity(root), root);
  }
  return { chosen: [...known.map(({ name, root }) => ({ name, root })), ...withNames(added, projects)], leftOut };
}

/** The same for all the worktrees of one repository. */
const gitIdentity = (root: string): string => identifyRoot(findGitFolders(resolveLinks(root)).commonFolder);
const isBelow = (outer: string, inner: string): boolean => inner.startsWith(outer + sep);

/** Each takes the shortest name that no other could have. One that lies directly under its folder has first choice. */
function withNames(added: readonly FoundRepository[], projects: readonly NamedRoot[]): NamedRoot[] {
  // A project whose root has gone may have moved here. Its name is left to clash, so the user is asked, and its rules stay.
  const taken = new Set(projects.filter(({ root }) => isGitUrl(root) || existsSync(root)).map(({ name }) => name));
  const all = added.map(({ root, under }) => ({ root, isDirect: dirname(root) === under, names: namesFor(root) }));
  const [direct, deeper] = [all.filter(({ isDirect }) => isDirect), all.filter(({ isDirect }) => !isDirect)];
  return [...direct, ...deeper].map(({ root, isDirect, names }) => {
    const rivals = (isDirect ? direct : all).filter((other) => other.root !== root);
    const isFree = (name: string): boolean => !taken.has(name) && !rivals.some((rival) => rival.names.includes(name));
    // `api` and `api.git` in one folder have all their names in common.
    let name = names.find(isFree) ?? names[0];
    for (let number = 2; taken.has(name); number++) name = `${names[0]}-${number}`;
    taken.add(name);
    return { name, root };
  });
}

/** `pay`, `team.pay`, `example.com.team.pay` and so on. */
function namesFor(root: string): string[] {
  const names = [defaultName(root)];
  for (let folder = dirname(root); dirname(folder) !== folder; folder = dirname(folder)) {
    names.push(`${defaultName(folder)}.${names.at(-1)}`);
  }
  return names;
}

/**
 * `--each` gives one `--ref` or `--versions` to many repositories, and some will lack it. A new project that lacks the
 * ref is left out, and a new glob is dropped where it matches nothing. What they all lack is taken for a typing
 * mistake, and stays in to stop the build.
 */
export async function fitOptionalProjects(
  projects: readonly ProjectSpec[],
  optionalRoots: readonly string[],
  recordOf: (project: ProjectSpec) => TreeRecord | undefined,
): Promise<{ projects: ProjectSpec[]; warnings: string[] }> {
  const optional = projects.filter(({ root }) => optionalRoots.includes(root));
  const missingIn = new Map<ProjectSpec, MissingRefs>();
  for (const project of optional) missingIn.set(project, await findNewMissingRefs(project, recordOf(project)));
  const allMissing = [...missingIn.values()];
  const warnings: string[] = [];
  const fitted = projects.flatMap((project) => {
    const { ref, globs = [] } = missingIn.get(project) ?? {};
    if (ref && allMissing.some((missing) => !missing.ref)) {
      warnings.push(`${project.name} is left out, since it has no ${ref}`);
      return [];
    }
    const dropped = globs.filter((glob) => allMissing.some((missing) => !missing.globs.includes(glob)));
    if (dropped.length === 0) return [project];
    warnings.push(...dropped.map((glob) => `${project.name}: versions "${glob}" matches nothing, and is not recorded`));
    const versions = project.rules.versions?.filter((glob) => !dropped.includes(glob));
    return [{ ...project, rules: { ...project.rules, versions: versions?.length ? versions : undefined } }];
  });
  return { projects: fitted, warnings };
}

interface MissingRefs {
  ref?: string;
  globs: string[];
}

/** A ref or a glob that the index has recorded already does not count. */
async function findNewMissingRefs(project: ProjectSpec, before?: TreeRecord): Promise<MissingRefs> {
  const globs = project.rules.versions?.filter((glob) => !before?.rules.versions?.includes(glob)) ?? [];
  const missing = await missingRefs(project.root, project.rules.ref, globs);
  return before ? { globs: missing.globs } : missing;
}

/** The ref, if the repository lacks it, and the globs of versions that match nothing there. */
export async function missingRefs(root: string, given: string | undefined, globs: string[]): Promise<MissingRefs> {
  const repository = new Repository(root, []);
  const ref = given ?? (repository.isBare ? 'HEAD' : undefined);
  const missing: MissingRefs = { globs: [] };
  if (ref && (await isMissing(repository.resolve(ref)))) missing.ref = ref;
  for (const glob of globs) if (await isMissing(repository.matching(glob))) missing.globs.push(glob);
  return missing;
}

/** Any other failure recurs when the project is planned, and is then reported with the project's name. */
function isMissing(lookUp: Promise<unknown>): Promise<boolean> {
  return lookUp.then(
    () => false,
    (error: unknown) => error instanceof RefProblem,
  );
}
