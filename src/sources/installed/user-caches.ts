/** Finds every version of a package in the user's Go, Cargo, Maven and Gradle caches. A project has no say in where those are. */
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join } from 'node:path';
import {
  asVersion,
  followLinks,
  isUnlinked,
  type NamedPackage,
  type PackageCandidate,
  type PackageContents,
  type PackagePlaces,
  readMetadata,
} from './package-places.ts';

/** Where the caches are for this process, whether or not they exist. */
function locateCaches(): Record<'go' | 'cargo' | 'maven' | 'gradle', string> {
  const { GOMODCACHE, GOPATH, CARGO_HOME, GRADLE_USER_HOME } = process.env;
  const home = homedir();
  const settings = readMetadata(followLinks(join(home, '.m2')) ?? home, 'settings.xml').replace(/<!--.*?-->/gs, '');
  const repository = /<localRepository>([^<]+)</.exec(settings)?.[1].trim();
  return {
    go: GOMODCACHE || join(GOPATH?.split(delimiter)[0] || join(home, 'go'), 'pkg', 'mod'),
    cargo: join(CARGO_HOME || join(home, '.cargo'), 'registry', 'src'),
    maven: repository?.replace(/\$\{user\.home\}/, () => home) || join(home, '.m2', 'repository'),
    gradle: join(GRADLE_USER_HOME || join(home, '.gradle'), 'caches', 'modules-2', 'files-2.1'),
  };
}

/** The user may have put a link in a cache's place, and that one is followed. */
function openCache(tool: keyof ReturnType<typeof locateCaches>, places: PackagePlaces): string[] {
  const folder = places.once(`cache ${tool}`, () => followLinks(locateCaches()[tool]));
  return folder === undefined ? [] : [folder];
}

function cached(written: string, contents: PackageContents): PackageCandidate[] {
  const version = asVersion(written);
  return version === undefined ? [] : [{ kind: 'copy', version, place: 'cache', contents }];
}

/** Go writes a capital letter as `!` and the small one, for disks that ignore case. */
export function findCachedByGo({ name }: NamedPackage, places: PackagePlaces): PackageCandidate[] {
  const escaped = name.replace(/[A-Z]/g, (letter) => `!${letter.toLowerCase()}`);
  return openCache('go', places).flatMap((cache) => {
    const above = join(cache, dirname(escaped));
    return places.subfolders(above).flatMap((entry) => {
      const [last, version = ''] = entry.split('@');
      const plain = version.replace(/!(.)/g, (_, letter: string) => letter.toUpperCase());
      return last === basename(escaped) ? cached(plain, { kind: 'folder', folder: join(above, entry) }) : [];
    });
  });
}

export function findCachedByCargo({ name }: NamedPackage, places: PackagePlaces): PackageCandidate[] {
  return openCache('cargo', places)
    .flatMap((cache) => places.subfolders(cache).map((registry) => join(cache, registry)))
    .flatMap((registry) =>
      places.subfolders(registry).flatMap((entry) => {
        const version = entry.slice(name.length + 1);
        const isIt = entry.startsWith(`${name}-`) && /^\d+\.\d+\.\d/.test(version);
        return isIt ? cached(version, { kind: 'folder', folder: join(registry, entry) }) : [];
      }),
    );
}

/** Either tool's cache will do, since both hold the same published file. Gradle adds a folder named by its hash. */
export function findSourceJars({ name }: NamedPackage, places: PackagePlaces): PackageCandidate[] {
  const [group, artifact] = name.split(':');
  return [
    ...openCache('maven', places).map((cache) => join(cache, ...group.split('.'), artifact)),
    ...openCache('gradle', places).map((cache) => join(cache, group, artifact)),
  ].flatMap((above) =>
    places.subfolders(above).flatMap((version) => {
      const own = join(above, version);
      const path = `${artifact}-${version}-sources.jar`;
      return [own, ...places.subfolders(own).map((hash) => join(own, hash))]
        .filter((folder) => isUnlinked(join(folder, path)))
        .flatMap((folder) => cached(version, { kind: 'jar', folder, path }));
    }),
  );
}
