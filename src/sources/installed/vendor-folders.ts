/** Finds a package in a project's `vendor` folder, as Composer, Go, Cargo and Bundler fill that. */
import { join } from 'node:path';
import { valueAt } from '../../json.ts';
import {
  asVersion,
  followLinks,
  isUnlinked,
  type NamedPackage,
  type PackageCandidate,
  type PackagePlaces,
  readJsonMetadata,
  readMetadata,
} from './package-places.ts';

function vendorFolders(wanted: NamedPackage, places: PackagePlaces): string[] {
  return places.foldersFrom(wanted).map((folder) => join(folder, 'vendor'));
}

function inspect(folder: string, version: unknown, nested?: string[]): PackageCandidate[] {
  if (!isUnlinked(folder)) return followLinks(folder) === undefined ? [] : [{ kind: 'linked' }];
  return [{ kind: 'copy', version: asVersion(version), place: 'vendor', contents: { kind: 'folder', folder, nested } }];
}

export function findVendoredByComposer(wanted: NamedPackage, places: PackagePlaces): PackageCandidate[] {
  const name = wanted.name.toLowerCase();
  return vendorFolders(wanted, places).flatMap((vendor) => {
    const json = places.once(`composer ${vendor}`, () => readJsonMetadata(vendor, 'composer/installed.json'));
    // Composer 1 writes the list alone.
    const packages = valueAt(json, 'packages') ?? json;
    const entry: unknown = Array.isArray(packages)
      ? packages.find((each) => valueAt(each, 'name') === name)
      : undefined;
    // Other tools keep their packages in `vendor` too, so a folder counts only if Composer put it there.
    return entry === undefined ? [] : inspect(join(vendor, name), valueAt(entry, 'version'));
  });
}

/** A module is there under the path that is required, even if another replaces it. */
export function findVendoredByGo(wanted: NamedPackage, places: PackagePlaces): PackageCandidate[] {
  const path = wanted.alias ?? wanted.name;
  return vendorFolders(wanted, places).flatMap((vendor): PackageCandidate[] => {
    const modules = places.once(`go ${vendor}`, () => [
      ...readMetadata(vendor, 'modules.txt').matchAll(/^# (\S+) (v\S+)(?: => (\S+)(?: (\S+))?)?/gm),
    ]);
    const [, required, version, replacement, replacementVersion] = modules.find(([, name]) => name === path) ?? [];
    if (required === undefined) return [];
    if ((replacement ?? required) !== wanted.name) return [{ kind: 'another package' }];
    const nested = modules.flatMap(([, name]) => (name.startsWith(`${path}/`) ? name.slice(path.length + 1) : []));
    return inspect(join(vendor, path), replacementVersion ?? version, nested);
  });
}

/** A crate's folder has its version in its name only where there are several. */
export function findVendoredByCargo(wanted: NamedPackage, places: PackagePlaces): PackageCandidate[] {
  return vendorFolders(wanted, places).flatMap((vendor) =>
    places
      .subfolders(vendor)
      .filter((name) => name.replace(/-\d+\.\d+\.\d.*/, '') === wanted.name)
      .flatMap((name) => {
        const manifest = readMetadata(join(vendor, name), 'Cargo.toml');
        const version = /^version = "(.*)"/m.exec(manifest.slice(manifest.indexOf('[package]')))?.[1];
        return version === undefined ? [] : inspect(join(vendor, name), version);
      }),
  );
}

export function findVendoredByBundler(wanted: NamedPackage, places: PackagePlaces): PackageCandidate[] {
  return vendorFolders(wanted, places)
    .map((vendor) => join(vendor, 'bundle', 'ruby'))
    .flatMap((ruby) => places.subfolders(ruby).map((version) => join(ruby, version, 'gems')))
    .flatMap((gems) =>
      places.subfolders(gems).flatMap((folder) => {
        // A platform may follow the version.
        const [, name, version] = /^(.+?)-(\d+\.[\w.]+)(-[a-z].*)?$/.exec(folder) ?? [];
        return name === wanted.name ? inspect(join(gems, folder), version) : [];
      }),
    );
}
