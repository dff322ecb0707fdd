/** Lists what the gate admits of a project, from whichever source its root and its rules name. */
import { existsSync } from 'node:fs';
import { Problem } from '../problem.ts';
import { clonePath, fetchClone } from '../sources/git/clone.ts';
import { gitSettingsAfter } from '../sources/git/git.ts';
import { isBareRepository } from '../sources/git/git-files.ts';
import { findGitHost } from '../sources/git/git-host.ts';
import { type CloneState, HostedClones } from '../sources/git/hosted-clones.ts';
import { NotInRepository, Repository } from '../sources/git/repository.ts';
import { openRoot } from '../sources/working-tree.ts';
import type { IndexLocation } from '../store/location.ts';
import type { TreeRecord } from '../store/manifest.ts';
import type { ProjectSpec, Rules } from '../store/rules.ts';
import { isGitUrl } from '../store/tree-facts.ts';
import { admitCommitTree } from './admit-commit-tree.ts';
import { admitWorkingTree } from './admit-working-tree.ts';
import type { Listing } from './listing.ts';
import { WithheldPaths } from './withheld-paths.ts';

export interface SourceOptions {
  location: IndexLocation;
  /** Where the clones of URLs are kept, and whether to fetch them. Without it, such projects are left alone. */
  clones?: {
    folder: string;
    fetch: boolean;
    onFetch?: (url: string) => void;
    /** The hosts' repositories are fetched beforehand, all at once. This is what came of it, by root. */
    hosted?: ReadonlyMap<string, CloneState>;
  };
  signal?: AbortSignal;
}

/** Lists a project from its source, or gives nothing for one that is to be left alone. It takes no lock. */
export async function listProject(
  project: ProjectSpec,
  before: TreeRecord | undefined,
  options: SourceOptions,
): Promise<Listing | undefined> {
  const listing = await listSource(project, before, options);
  if (listing) listing.facts.gitHost = await findGitHost(project.root, listing.facts.realRoot);
  return listing;
}

async function listSource(
  project: ProjectSpec,
  before: TreeRecord | undefined,
  { location, clones, signal }: SourceOptions,
): Promise<Listing | undefined> {
  const { root, rules } = project;
  if (!isGitUrl(root)) {
    const isAtRef = rules.ref !== undefined || isBareRepository(root);
    return isAtRef ? listRef(openRoot(root), rules, before) : admitWorkingTree(project, before, location, signal);
  }
  if (!clones) return undefined;
  const clone = project.host ? new HostedClones(clones.folder, location).pathOf(root) : clonePath(root, clones.folder);
  const state = project.host && clones.hosted?.get(root);
  if (state?.kind === 'failed') throw new Problem(state.cause);
  if (!clones.fetch) {
    if (!existsSync(clone)) return undefined;
  } else if (!project.host) {
    clones.onFetch?.(root);
    await fetchClone(root, clone, { signal });
  } else if (!state) return undefined;
  const listing = await listRef(clone, rules, before);
  const fetchedAt = clones.fetch ? new Date().toISOString() : before?.fetchedAt;
  const remoteRefs = state?.kind === 'current' ? state.refs : undefined;
  return { ...listing, facts: { ...listing.facts, fetchedAt, remoteRefs } };
}

async function listRef(folder: string, rules: Rules, before: TreeRecord | undefined): Promise<Listing> {
  const repository = new Repository(folder, gitSettingsAfter(before?.gitSettings));
  let commit: string;
  try {
    commit = await repository.resolve(rules.ref ?? 'HEAD');
  } catch (error) {
    if (!(error instanceof NotInRepository) || before?.ref === undefined || before.rules.ref !== rules.ref) throw error;
    // The ref was there and has gone, and its text goes with it. The project keeps its rules, in case the ref returns.
    const facts = { realRoot: folder, gitSettings: [...repository.gitSettings], ref: before.ref, stale: error.message };
    return { files: [], skipped: [], facts: { ...facts, admitted: 'tracked' }, warnings: [] };
  }
  const [name, withheld] = await Promise.all([
    rules.ref ?? repository.headName(commit),
    WithheldPaths.open(repository, { rules, ref: commit }),
  ]);
  const digest = await withheld.digest();
  // The search for moved files is slow, so the last build's result is reused while the digest is the same.
  const moved = new Map(
    before?.skipped.filter(({ reason }) => reason === 'moved').map((skip) => [skip.path, skip.detail]),
  );
  const filter = await withheld.filterSince(
    [commit],
    before?.withheld === digest ? (path) => moved.get(path) : undefined,
  );
  return admitCommitTree(repository, { name, commit }, filter, digest);
}
