/**
 * Links a use of a package to the ref that it is. The index has the stored versions. Where a project has its whole
 * history, git gives every other tag and commit, and the few manifests that are needed from them are mounted.
 */

import { posix } from 'node:path';
import { DependencyGraph, type ProjectUse } from '../dependencies/dependency-graph.ts';
import { findPinnedRef, listStoredRefs, type ProjectRef } from '../dependencies/pinned-version.ts';
import { findRef } from '../dependencies/version-refs.ts';
import { MOUNT_TIME_MS } from '../limits.ts';
import { Problem } from '../problem.ts';
import { lookUp } from '../search/paths.ts';
import { MemoryTree, type Tree } from '../store/snapshot.ts';
import { pastTreeName } from '../store/tree-facts.ts';
import { folderOf } from '../text/paths.ts';
import { askPast, hasWholePast } from './ask-past.ts';
import type { Call } from './index-access.ts';
import { shortRef } from './render/dependency-words.ts';
import type { LinkedUse } from './reply/dependency-reply.ts';

/** Where a manifest's name and version may be set. */
const SHARED_SETTINGS = ['gradle.properties', '.props'];
/** A parent that is mounted may name another, and so on. */
const MOST_POM_ROUNDS = 4;

/** One call's graph, with what git adds to it. */
export class DependencyLinks {
  /** Why git could not answer for a project. What is stored still does. */
  readonly failures = new Map<Tree, Problem>();
  /** The graph's own call, in which the mounted trees hold only manifests. No reply may be read from them. */
  private widened: Call;
  private readonly mounted = new Map<string, Tree | undefined>();
  private wasCut = false;
  /** One for all that git is asked. */
  private readonly deadline = performance.now() + MOUNT_TIME_MS;

  private constructor(
    private readonly call: Call,
    public graph: DependencyGraph,
  ) {
    this.widened = call;
  }

  static async open(call: Call): Promise<DependencyLinks> {
    return new DependencyLinks(call, await DependencyGraph.open(call.searcher, call.pacer));
  }

  /** Whether some project's manifests were left unread at the time limit. */
  get timedOut(): boolean {
    return this.wasCut || this.widened.pacer.timedOut;
  }

  /** Mounts the Maven parents and BOMs that these trees name, at their tags. */
  async mountMissingPoms(trees: readonly Tree[]): Promise<void> {
    const hasPoms = (project: Tree): boolean =>
      hasWholePast(project) && this.graph.listPackages(project).some(({ registry }) => registry === 'maven');
    if (!this.call.searcher.projects.some(hasPoms)) return;
    for (let round = 0, before = -1; round < MOST_POM_ROUNDS && before < this.mounted.size; round++) {
      before = this.mounted.size;
      for (const {
        provider: { project, declared },
        version,
      } of await this.graph.findMissingPoms(trees)) {
        const match = findRef(declared, { kind: 'release', version }, (await this.askRefs(project, []))?.tags ?? []);
        if (match.kind === 'ref') await this.mount(project, match.name, ['pom.xml']);
      }
    }
  }

  /** The names of a project's refs that are in reach, and not stored. */
  async listRefNames(project: Tree): Promise<string[]> {
    return (await this.askRefs(project, []))?.names ?? [];
  }

  /** In the same order. */
  async link(uses: readonly ProjectUse[]): Promise<LinkedUse[]> {
    const refsByProject = new Map<Tree, ProjectRef[]>();
    const linked: LinkedUse[] = [];
    for (const use of uses) {
      const { project } = use.provider;
      const refs = refsByProject.get(project) ?? (await this.listRefs(project, uses));
      refsByProject.set(project, refs);
      linked.push(await this.linkOne(use, refs));
    }
    return linked;
  }

  private async linkOne(use: ProjectUse, refs: readonly ProjectRef[]): Promise<LinkedUse> {
    const { project, declared } = use.provider;
    const ref = await findPinnedRef(use, refs, async ({ name, tree }) => {
      const there = tree ?? (await this.mount(project, name, [posix.basename(declared.manifest), ...SHARED_SETTINGS]));
      return there ? this.graph.listPackages(there) : [];
    });
    if (ref.kind !== 'ref') return { ...use, ref };
    const tree = refs.find(({ name }) => name === ref.name)?.tree;
    const folder = folderOf(declared.manifest);
    // The package may have been in another folder at that version.
    const isThere = folder !== '' && tree !== undefined && lookUp(tree, folder) !== undefined;
    return { ...use, ref, path: pastTreeName(project.name, ref.name) + (isThere ? `/${folder}` : '') };
  }

  /** All that a project can be read at: stored versions, tags, and the commits that these uses name. */
  private async listRefs(project: Tree, uses: readonly ProjectUse[]): Promise<ProjectRef[]> {
    const stored = listStoredRefs(this.call.searcher, project);
    const matches = uses.flatMap(({ use: { pin }, provider }) =>
      provider.project === project && (pin.kind === 'release' || pin.kind === 'git')
        ? findRef(provider.declared, pin, stored)
        : [],
    );
    if (matches.every(({ kind }) => kind === 'ref')) return stored;
    const ids = new Set(matches.flatMap((match) => (match.kind === 'commit' ? match.id : [])));
    const { tags = [], commits = [] } = (await this.askRefs(project, [...ids])) ?? {};
    return [...stored, ...tags, ...commits.map((commit) => ({ name: shortRef(commit), commit }))];
  }

  private askRefs(project: Tree, ids: string[]) {
    return this.askGit(project, (limitMs) => askPast(this.call, project, 'listRefs', { ids }, limitMs));
  }

  /** Mounts the files of a ref whose names have these endings. */
  private async mount(project: Tree, ref: string, endings: readonly string[]): Promise<Tree | undefined> {
    const paths = endings.map((ending) => `${ref}/**/*${ending}`).map((path) => ({ path, bare: path }));
    const key = JSON.stringify([project.name, paths]);
    if (!this.mounted.has(key)) {
      const [mounted] =
        (await this.askGit(project, (limitMs) =>
          askPast(this.call, project, 'mountVersions', { paths, stored: [] }, limitMs),
        )) ?? [];
      if (mounted) {
        this.wasCut ||= mounted.filesLeft > 0;
        await this.widen([new MemoryTree(mounted)]);
      }
      this.mounted.set(key, mounted && this.widened.searcher.pastTrees.at(-1));
    }
    return this.mounted.get(key);
  }

  private async askGit<Answer>(project: Tree, ask: (limitMs: number) => Promise<Answer>): Promise<Answer | undefined> {
    if (!hasWholePast(project) || this.failures.has(project)) return undefined;
    try {
      return await ask(Math.max(Math.ceil(this.deadline - performance.now()), 1));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      this.failures.set(project, error);
      return undefined;
    } finally {
      // The wait for git does not count towards the time for reading manifests.
      await this.widen([]);
    }
  }

  /** Opens the graph again with these trees too, and with a new time limit. */
  private async widen(trees: readonly MemoryTree[]): Promise<void> {
    this.wasCut = this.timedOut;
    this.widened = this.widened.mount(trees);
    this.graph = await DependencyGraph.open(this.widened.searcher, this.widened.pacer);
  }
}
