/** Cargo: Cargo.toml, what it inherits from its workspace, and Cargo.lock. */
import { posix } from 'node:path';
import { groupBy } from '../../collections.ts';
import { foldersAbove } from '../../text/paths.ts';
import { beside, type Ecosystem, type ManifestFiles, type ManifestText } from '../manifest-files.ts';
import { asList, asTable, asText, entriesIn, parseToml, tomlKeyFinder } from '../manifest-syntax.ts';
import {
  type Dependency,
  gitPin,
  local,
  type Pin,
  release,
  repositoryPin,
  unresolved,
  withIndirect,
} from '../model.ts';

const MANIFEST = /(^|\/)Cargo\.toml$/;
const SCOPES = { dependencies: undefined, 'build-dependencies': 'build', 'dev-dependencies': 'dev' };

interface LockedCrate {
  dependency: Dependency;
  version: string;
  /** Each is a name, followed by a version where the lock has several. */
  needs: string[];
}

export const cargo: Ecosystem = {
  findPackages: (files) =>
    files.parseAll(MANIFEST, parseCargoToml).flatMap(([manifest, { name, version, isPrivate }]) => {
      const inherited = findWorkspace(files, manifest)?.version;
      return name ? [{ registry: 'cargo', name, version: version ?? inherited, manifest, isPrivate }] : [];
    }),
  readModules: (files) =>
    files.parseAll(MANIFEST, parseCargoToml).map(([manifest, { name, required }]) => {
      const workspace = findWorkspace(files, manifest);
      const lockPath = files.nearest(manifest, 'Cargo.lock');
      const lock = files.parse(lockPath, parseCargoLock);
      const needs = lock?.get(name ?? '')?.find(({ dependency }) => dependency.pin.kind === 'local')?.needs ?? [];
      const direct = required.map(({ key, isInherited, dependency: own }): Dependency => {
        const written = (isInherited && workspace?.shared.find((each) => each.key === key)?.dependency) || own;
        const versions = needs.map((need) => need.split(' ')).filter(([needed]) => needed === written.name);
        const needed = (lock?.get(written.name) ?? []).filter((crate) =>
          versions.some(([, version = crate.version]) => version === crate.version),
        );
        const fitting = needed.length > 1 ? needed.filter(({ version }) => isCompatible(written.pin, version)) : needed;
        const { pin, stated } =
          fitting.length === 1 && fitting[0].dependency.pin.kind !== 'local' ? fitting[0].dependency : written;
        return { ...written, pin, stated, scope: own.scope };
      });
      const crates = lock && lockPath === beside(manifest, 'Cargo.lock') ? [...lock.values()].flat() : [];
      const locked = crates.map(({ dependency }) => dependency);
      return { registry: 'cargo', manifest, dependencies: withIndirect(direct, locked) };
    }),
};

function findWorkspace(files: ManifestFiles, manifest: string) {
  return foldersAbove(manifest)
    .map((folder) => files.parse(posix.join(folder, 'Cargo.toml'), parseCargoToml)?.workspace)
    .find(Boolean);
}

/** Two versions of a crate in one lock differ in their first number that is not zero. */
function isCompatible(pin: Pin, version: string): boolean {
  const series = (text: string): string | undefined => /^[\^~=]?((0\.)*\d+)/.exec(text)?.[1];
  return pin.kind === 'release'
    ? pin.version === version
    : pin.kind === 'unresolved' && series(pin.written) === series(version);
}

function parseCargoToml(file: ManifestText) {
  const toml = parseToml(file);
  const lineOfKey = tomlKeyFinder(file);
  const readTable = (table: unknown, scope: string | undefined, ...path: string[]) =>
    entriesIn(table).map(([key, given]) => {
      const name = asText(asTable(given).package) ?? key;
      const alias = name === key ? undefined : key;
      const stated = lineOfKey(...path, key);
      const dependency: Dependency = { name, alias, pin: pinFor(given), scope, isDirect: true, stated };
      return { key, isInherited: asTable(given).workspace === true, dependency };
    });
  const required = Object.entries(SCOPES).flatMap(([section, scope]) => [
    ...readTable(toml[section], scope, section),
    ...entriesIn(toml.target).flatMap(([target, tables]) =>
      readTable(asTable(tables)[section], scope, 'target', target, section),
    ),
  ]);
  const [crate, workspace] = [toml.package, toml.workspace].map(asTable);
  return {
    name: asText(crate.name),
    version: asText(crate.version),
    isPrivate: crate.publish === false,
    required,
    workspace: toml.workspace
      ? {
          version: asText(asTable(workspace.package).version),
          shared: readTable(workspace.dependencies, undefined, 'workspace', 'dependencies'),
        }
      : undefined,
  };
}

/** A bare version is a range in Cargo. Only `=` pins it. */
function pinFor(given: unknown): Pin {
  const { version, path, git, rev, tag } = asTable(given);
  if (typeof path === 'string') return local(path);
  if (typeof git === 'string') return repositoryPin(git, asText(tag), asText(rev));
  const range = asText(given) ?? asText(version) ?? '';
  const exact = /^= *(\d+\.\d+\.\d+[\w.+-]*)$/.exec(range)?.[1];
  return exact ? release(exact) : unresolved(range);
}

function parseCargoLock(file: ManifestText): Map<string, LockedCrate[]> {
  const find = file.finder();
  const crates = asList(parseToml(file).package)
    .map(asTable)
    .map((entry) => {
      const [name = '', version = '', source] = [entry.name, entry.version, entry.source].map(asText);
      const pin = !source
        ? local(version)
        : source.startsWith('git+')
          ? gitPin(source.split('#').at(1), source)
          : release(version);
      const dependency = { name, pin, isDirect: false, stated: find(`\nname = "${name}"`) };
      const needs = asList(entry.dependencies).flatMap((need) => asText(need) ?? []);
      return { dependency, version, needs };
    });
  return groupBy(crates, ({ dependency }) => dependency.name);
}
