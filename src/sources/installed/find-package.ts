/** Chooses the installed copy of a package. A name is checked here, before any finder makes a path of it. */
import { findInNodeModules } from './node-modules.ts';
import type { NamedPackage, PackageCandidate, PackageCopy, PackagePlaces } from './package-places.ts';
import { findCachedByCargo, findCachedByGo, findSourceJars } from './user-caches.ts';
import {
  findVendoredByBundler,
  findVendoredByCargo,
  findVendoredByComposer,
  findVendoredByGo,
} from './vendor-folders.ts';
import { findInEnvironments } from './virtual-environments.ts';

/** Why there is no copy to read. */
export type Absence = 'not installed' | 'linked' | 'another package' | 'bad name' | 'not supported';

/** `cached` are the other versions in a cache, where the one in force is not known. */
type PackageSearch = { kind: 'found'; copy: PackageCopy; cached: string[] } | { kind: Absence };

interface Layout {
  name: RegExp;
  finders: ((wanted: NamedPackage, places: PackagePlaces) => Iterable<PackageCandidate>)[];
}

/** One step of a path. With no dot at either end, it is neither `..` nor, on Windows, another spelling of a name. */
const STEP = String.raw`\w(?:[\w.-]*[\w-])?`;
const whole = (pattern: string): RegExp => new RegExp(`^${pattern}$`);

const LAYOUTS: Record<string, Layout | undefined> = {
  npm: { name: whole(`(@${STEP}/)?${STEP}`), finders: [findInNodeModules] },
  pypi: { name: whole(STEP), finders: [findInEnvironments] },
  composer: { name: whole(`${STEP}/${STEP}`), finders: [findVendoredByComposer] },
  rubygems: { name: whole(STEP), finders: [findVendoredByBundler] },
  go: { name: whole(`${STEP}(/~?${STEP})*`), finders: [findVendoredByGo, findCachedByGo] },
  cargo: { name: whole(STEP), finders: [findVendoredByCargo, findCachedByCargo] },
  maven: { name: whole(String.raw`[\w-]+(\.[\w-]+)*:${STEP}`), finders: [findSourceJars] },
};
const MAX_NAME_CHARS = 214;
const NUMERIC = { numeric: true };

/**
 * The copy at the version in force, or else the one that the project has in its place. A cache's other versions are
 * never taken for a known one. With `asked`, only that version will do.
 */
export function findPackage(wanted: NamedPackage, places: PackagePlaces, asked?: string): PackageSearch {
  const layout = LAYOUTS[wanted.registry];
  if (!layout) return { kind: 'not supported' };
  const names = [wanted.name, wanted.alias ?? wanted.name];
  if (names.some((name) => name.length > MAX_NAME_CHARS || !layout.name.test(name))) return { kind: 'bad name' };
  const version = asked ?? wanted.version;
  const cached: PackageCopy[] = [];
  let nearest: PackageCandidate | undefined;
  for (const find of layout.finders) {
    for (const candidate of find(wanted, places)) {
      const isCopy = candidate.kind === 'copy';
      if (isCopy && isSameVersion(wanted.registry, candidate.version, version))
        return { kind: 'found', copy: candidate, cached: [] };
      if (isCopy && candidate.place === 'cache') cached.push(candidate);
      else nearest ??= candidate;
      if (nearest && version === undefined) break;
    }
  }
  if (nearest && nearest.kind !== 'copy') return nearest;
  if (nearest && asked === undefined) return { kind: 'found', copy: nearest, cached: [] };
  const [newest, ...older] = cached.sort((a, b) => `${b.version}`.localeCompare(`${a.version}`, 'en', NUMERIC));
  if (!newest || version !== undefined || wanted.isFromGit) return { kind: 'not installed' };
  const others = new Set(older.flatMap((copy) => (copy.version === newest.version ? [] : (copy.version ?? []))));
  return { kind: 'found', copy: newest, cached: [...others] };
}

/** Composer and Go put a `v` before a version, and to Python `1.2` is `1.2.0`. */
export function isSameVersion(registry: string, a: string | undefined, b: string | undefined): boolean {
  const optional = registry === 'pypi' ? /(\.0)+$/ : /^v/;
  return a !== undefined && a.replace(optional, '') === b?.replace(optional, '');
}
