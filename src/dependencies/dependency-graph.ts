/**
 * Which packages each project is, and which it depends on. A graph serves one call and knows only the projects that the
 * caller may see. What a tree says by itself is kept for as long as the tree is served.
 */
import type { Pacer } from '../pacer.ts';
import { parentNameOf, pastTreesOf } from '../search/paths.ts';
import type { Searcher } from '../search/searcher.ts';
import type { Tree } from '../store/snapshot.ts';
import { isUnread } from '../store/tree-facts.ts';
import { folderOf } from '../text/paths.ts';
import { bundler } from './ecosystems/bundler.ts';
import { cargo } from './ecosystems/cargo.ts';
import { composer } from './ecosystems/composer.ts';
import { go } from './ecosystems/go.ts';
import { gradle } from './ecosystems/gradle.ts';
import { maven } from './ecosystems/maven.ts';
import { mix } from './ecosystems/mix.ts';
import { npm } from './ecosystems/npm.ts';
import { nuget } from './ecosystems/nuget.ts';
import { python } from './ecosystems/python.ts';
import {
  type BrokenManifest,
  type Ecosystem,
  ManifestFiles,
  type ParsedManifests,
  type PublishedLookup,
} from './manifest-files.ts';
import { findPossibleUsers, isManifest, listManifests } from './manifest-paths.ts';
import { type DeclaredPackage, type Dependency, type Module, packageKey, type Registry, unresolved } from './model.ts';
import { findRef } from './version-refs.ts';

const ECOSYSTEMS = [npm, maven, gradle, go, composer, python, cargo, nuget, bundler, mix];
const SAMPLE_FOLDER = /(^|\/)(_*(tests?|fixtures?)_*|testdata|_?examples?|samples?|templates?|archetype-resources)\//i;

/** A package that a tree's manifests or lock files name. */
export interface PackageUse extends Dependency {
  registry: Registry;
  tree: Tree;
  /** The module's manifest and its folder, within the tree. The folder is empty at the top. */
  manifest: string;
  folder: string;
  /** The module is a fixture, an example or a template. */
  isSample: boolean;
}

/** An indexed project that is a package. */
interface Provider {
  project: Tree;
  declared: DeclaredPackage;
}

/** A use of an indexed project by another. */
export interface ProjectUse {
  use: PackageUse;
  provider: Provider;
}

interface TreeManifests extends ParsedManifests {
  packages?: DeclaredPackage[];
  uses: Map<Ecosystem, PackageUse[]>;
}

const manifestsByTree = new WeakMap<Tree, TreeManifests>();

export class DependencyGraph {
  private readonly providers = new Map<string, Provider[]>();
  private readonly files = new Map<Tree, ManifestFiles>();

  private constructor(
    private readonly searcher: Searcher,
    private readonly pacer: Pacer,
  ) {}

  /** Reads which packages the projects are. If the pacer runs out, the graph lacks some, here and in what follows. */
  static async open(searcher: Searcher, pacer: Pacer): Promise<DependencyGraph> {
    const graph = new DependencyGraph(searcher, pacer);
    for (const project of searcher.projects) {
      if (!manifestsByTree.has(project) && !(await pacer.proceed())) break;
      for (const declared of graph.listPackages(project)) {
        const key = packageKey(declared.registry, declared.name);
        graph.providers.set(key, [...(graph.providers.get(key) ?? []), { project, declared }]);
      }
    }
    return graph;
  }

  /** The packages that a tree is. A sample may bear any name, so it is none. */
  listPackages(tree: Tree): DeclaredPackage[] {
    const known = knownAbout(tree);
    known.packages ??= ECOSYSTEMS.flatMap((ecosystem) => ecosystem.findPackages(this.filesIn(tree))).filter(
      ({ manifest }) => !SAMPLE_FOLDER.test(manifest),
    );
    return known.packages;
  }

  /** Every package that a tree's manifests or lock files name, module by module. */
  readUses(tree: Tree): PackageUse[] {
    const files = this.filesIn(tree);
    const { uses } = knownAbout(tree);
    return ECOSYSTEMS.flatMap((ecosystem) => {
      let isOwn = true;
      const findPublished: PublishedLookup = (name, version) => {
        isOwn = false;
        return this.findPublished(tree, name, version);
      };
      const found =
        uses.get(ecosystem) ?? ecosystem.readModules(files, findPublished).flatMap((module) => usesIn(tree, module));
      // What other projects had a say in may be different for another caller.
      if (isOwn) uses.set(ecosystem, found);
      return found;
    });
  }

  /** The manifests that `readUses` could not understand, and those that the build could not read. */
  listBroken(tree: Tree): BrokenManifest[] {
    const unread = tree.namesUnread ? tree.skipped.filter((file) => isUnread(file) && isManifest(file.path)) : [];
    return [
      ...this.filesIn(tree).broken,
      ...unread.map(({ path, reason }) => ({ path: `${tree.name}/${path}`, reason: `it is not indexed: ${reason}` })),
    ];
  }

  /** The other projects that are this package. */
  findProviders({ registry, name, pin, tree }: PackageUse): Provider[] {
    const isFromRegistry = pin.kind === 'release' || (pin.kind === 'unresolved' && !pin.written.includes('/'));
    const all = (this.providers.get(packageKey(registry, name)) ?? []).filter(
      ({ declared }) => !(declared.isPrivate && isFromRegistry),
    );
    if (all.some(({ project }) => project.name === parentNameOf(tree))) return [];
    // A project may declare a package twice, as Go does with a folder for each major version.
    const byFit = all.toSorted((a, b) => Number(b.declared.name === name) - Number(a.declared.name === name));
    return byFit.filter(({ project }, at) => byFit.findIndex((other) => other.project === project) === at);
  }

  /** A tree's uses of indexed projects. */
  findUsedProjects(tree: Tree): ProjectUse[] {
    return this.readUses(tree).flatMap((use) => this.findProviders(use).map((provider) => ({ use, provider })));
  }

  /** The other projects whose manifests mention one of this one's packages. */
  async findPossibleDependents(project: Tree): Promise<Tree[]> {
    const names = this.listPackages(project).map(({ name }) => name);
    return (await findPossibleUsers(this.searcher, names)).filter((user) => user !== project);
  }

  /** The other projects' uses of this one, indirect ones too. */
  async findDependents(project: Tree): Promise<ProjectUse[]> {
    return (await this.readAllUses(await this.findPossibleDependents(project))).flatMap((use) =>
      this.findProviders(use)
        .filter((provider) => provider.project === project)
        .map((provider) => ({ use, provider })),
    );
  }

  /** The uses of a package in these projects. If none has that whole name, a Maven artifact's or a Go module's last step will do. */
  async findUsesByName(projects: readonly Tree[], wanted: string): Promise<PackageUse[]> {
    // A project's modules that use one another do not make it a user of itself.
    const isOwn = ({ tree, name }: PackageUse): boolean => this.listPackages(tree).some((own) => own.name === name);
    const uses = await this.readAllUses(projects);
    const isNamed = ({ registry, name, alias }: PackageUse): boolean =>
      alias === wanted || packageKey(registry, name) === packageKey(registry, wanted);
    const endsSo = ({ registry, name }: PackageUse): boolean =>
      (registry === 'maven' && name.endsWith(`:${wanted}`)) ||
      (registry === 'go' && packageKey(registry, name).endsWith(`/${wanted}`));
    const named = uses.filter(isNamed);
    return (named.length > 0 ? named : uses.filter(endsSo)).filter((use) => !isOwn(use));
  }

  /** The parents and BOMs that these trees lack, and that an indexed project is at another version. */
  async findMissingPoms(trees: readonly Tree[]): Promise<{ provider: Provider; version: string }[]> {
    const ids = (await this.readAllUses(trees)).flatMap(({ tree, registry, name, pin, scope }) => {
      if (pin.kind === 'unresolved') return pin.lacks ?? [];
      const isMissingParent =
        registry === 'maven' &&
        scope === 'parent' &&
        pin.kind === 'release' &&
        !this.findPublished(tree, name, pin.version);
      return isMissingParent ? `${name}:${pin.version}` : [];
    });
    return [...new Set(ids)].flatMap((id) => {
      const [group, artifact, version] = id.split(':');
      return (this.providers.get(packageKey('maven', `${group}:${artifact}`)) ?? []).map((provider) => ({
        provider,
        version,
      }));
    });
  }

  private async readAllUses(projects: readonly Tree[]): Promise<PackageUse[]> {
    const lists: PackageUse[][] = [];
    for (const project of projects) if (await this.pacer.proceed()) lists.push(this.readUses(project));
    return lists.flat();
  }

  /** The asking tree comes first. Then a version's tag comes before a checkout, which may have changed since. */
  private findPublished(asking: Tree, name: string, version: string): ReturnType<PublishedLookup> {
    const others = (this.providers.get(packageKey('maven', name)) ?? []).flatMap(({ project, declared }) => {
      const versions = pastTreesOf(this.searcher, project).filter(({ kind }) => kind === 'version');
      const match = findRef(
        declared,
        { kind: 'release', version },
        versions.map(({ ref = '' }) => ({ name: ref })),
      );
      const tagged = versions.filter(({ ref }) => match.kind === 'ref' && ref === match.name);
      return [...tagged, project, ...versions];
    });
    for (const tree of [asking, ...others]) {
      const declared = this.listPackages(tree).find(
        (each) => each.registry === 'maven' && each.name === name && each.version === version,
      );
      if (declared) return { files: this.filesIn(tree), manifest: declared.manifest };
    }
    return undefined;
  }

  private filesIn(tree: Tree): ManifestFiles {
    const { searcher } = this;
    const places = listManifests(tree);
    const readText = (path: string): string => {
      const id = tree.firstFile + (places.get(path) ?? 0);
      return searcher.text(searcher.list({ start: id, end: id + 1 })[0]);
    };
    const files = this.files.get(tree) ?? new ManifestFiles(tree.name, [...places.keys()], readText, knownAbout(tree));
    this.files.set(tree, files);
    return files;
  }
}

function knownAbout(tree: Tree): TreeManifests {
  const known = manifestsByTree.get(tree) ?? { parsed: new Map(), reasons: new Map(), uses: new Map() };
  manifestsByTree.set(tree, known);
  return known;
}

function usesIn(tree: Tree, { registry, manifest, dependencies }: Module): PackageUse[] {
  const module = { registry, tree, manifest, folder: folderOf(manifest), isSample: SAMPLE_FOLDER.test(manifest) };
  return dependencies.map((dependency) => {
    const { pin } = dependency;
    const fixed = pin.kind === 'release' ? pin.version : pin.kind === 'git' ? pin.ref : undefined;
    // A value that was masked, in whole or in part, has brackets. No version does.
    const isMalformed = fixed !== undefined && !/^[\w@][\w@/.!+-]*$/.test(fixed);
    return { ...module, ...dependency, pin: isMalformed ? unresolved(fixed) : pin };
  });
}
