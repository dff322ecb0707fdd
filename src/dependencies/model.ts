/** What manifests and lock files say, in the same terms for every ecosystem. */

/** Who gives out the names of packages. Gradle uses Maven's. */
export type Registry = 'npm' | 'maven' | 'go' | 'composer' | 'pypi' | 'cargo' | 'nuget' | 'rubygems' | 'hex';

/** A line of a served file. The path begins with its tree's name. */
export interface SourceLine {
  path: string;
  line: number;
}

/** The version in force. */
export type Pin =
  | { kind: 'release'; version: string }
  /** `ref` is a commit id or a tag. */
  | { kind: 'git'; ref: string }
  /** A folder, or another module of the same repository. */
  | { kind: 'local'; written: string }
  /** A range, a branch, or a value that is set out of sight. `lacks` is a parent or BOM that would have settled it. */
  | { kind: 'unresolved'; written: string; lacks?: string };

export interface Dependency {
  /** As its registry knows it. For Maven, `group:artifact`. */
  name: string;
  /** The name that the module gives it, if that is another. npm installs it under this one. */
  alias?: string;
  pin: Pin;
  /** False for one that is there only because another package needs it. */
  isDirect: boolean;
  /** The manifest's own word for one that is not always needed, such as `dev` or `test`. */
  scope?: string;
  /** Where the version is stated. */
  stated: SourceLine;
}

/** What one manifest depends on. A lock file's indirect packages belong to one of the modules that share it. */
export interface Module {
  registry: Registry;
  /** Within the tree. */
  manifest: string;
  dependencies: Dependency[];
}

/** A package that a manifest says its folder is. */
export interface DeclaredPackage {
  registry: Registry;
  name: string;
  version?: string;
  manifest: string;
  /** It is never published, so a registry's package of the same name is another one. */
  isPrivate?: boolean;
}

/** The packages of those parsed manifests that give a name. */
export function declaredPackages(
  registry: Registry,
  manifests: readonly [string, Partial<Pick<DeclaredPackage, 'name' | 'version' | 'isPrivate'>>][],
): DeclaredPackage[] {
  return manifests.flatMap(([manifest, { name, version, isPrivate }]) =>
    name ? { registry, name, version, manifest, isPrivate } : [],
  );
}

export function release(version: string): Pin {
  return { kind: 'release', version };
}

export function unresolved(written: string, lacks?: string): Pin {
  return { kind: 'unresolved', written, lacks };
}

export function local(written: string): Pin {
  return { kind: 'local', written };
}

export function isCommitId(ref: string): boolean {
  return /^[0-9a-f]{7,64}$/i.test(ref);
}

/** Most manifests write branches and tags alike. A branch moves, so only a commit id or a version's tag is a pin. */
export function gitPin(ref: string | undefined, written: string): Pin {
  const isFixed = ref !== undefined && (isCommitId(ref) || /^([\w@/.-]*[-@/_])?v?\d+\.\d+\.\d+[\w.+-]*$/.test(ref));
  return isFixed ? { kind: 'git', ref } : unresolved(written);
}

/** For a manifest that has a key for a tag, and another for any ref. */
export function repositoryPin(repository: string, tag: string | undefined, ref: string | undefined): Pin {
  return tag ? { kind: 'git', ref: tag } : gitPin(ref, repository);
}

/** The same for all the spellings that a registry takes for one package. */
export function packageKey(registry: Registry, name: string): string {
  switch (registry) {
    case 'pypi':
    case 'cargo':
      return `${registry} ${name.toLowerCase().replace(/[-_.]+/g, '-')}`;
    case 'nuget':
    case 'composer':
      return `${registry} ${name.toLowerCase()}`;
    case 'go':
      // Each major version from 2 on has a path of its own, in the same repository.
      return `${registry} ${name.replace(/\/v\d+$/, '')}`;
    default:
      return `${registry} ${name}`;
  }
}

/** The direct dependencies, and then what else a lock file has. */
export function withIndirect(direct: readonly Dependency[], locked: Iterable<Dependency>): Dependency[] {
  const identify = ({ name, pin }: Dependency): string => `${name.toLowerCase()} ${JSON.stringify(pin)}`;
  const all = [...direct];
  const seen = new Set(direct.map(identify));
  for (const dependency of locked) {
    const identity = identify(dependency);
    if (dependency.pin.kind !== 'local' && !seen.has(identity)) all.push(dependency);
    seen.add(identity);
  }
  return all;
}
