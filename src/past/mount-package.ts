/** Finds the packages that are installed for a project, and mounts the files of one that a call needs. */
import { admitPackage, PackageExclusions, type PackageOwner, type PackageUser } from '../gate/admit-package.ts';
import { isBareRepository } from '../sources/git/git-files.ts';
import { type Absence, findPackage, isSameVersion } from '../sources/installed/find-package.ts';
import {
  isUnlinked,
  type NamedPackage,
  type PackageCopy,
  PackagePlaces,
  readEntries,
} from '../sources/installed/package-places.ts';
import { isGitUrl } from '../store/tree-facts.ts';
import { boundsOf, findOversize, hasEnding } from './mount-bounds.ts';
import { type Oversize, PastProblem } from './past-refusal.ts';
import { type Mounted, mountListing } from './shard-cache.ts';

/** It all comes from the index, and none from a client. */
interface InstallingProject extends PackageUser {
  name: string;
  root: string;
}

/** What a reply may say of a copy. Where it is on the disk stays in the worker. */
export interface InstalledCopy extends Pick<PackageCopy, 'version' | 'place'> {
  kind: 'installed';
  /** Whether it is known to be the version in force. */
  isInForce: boolean;
  /** The other versions in a cache, where the one in force is not known. */
  cached: string[];
}

export type PackageState = InstalledCopy | { kind: Absence | 'withheld' };

interface PackageRequest {
  project: InstallingProject;
  wanted: NamedPackage;
  /** The version that the path names. It is only compared with those that are found. */
  asked?: string;
  owners: PackageOwner[];
  treeName: string;
  /** The ways to read the rest of the client's path. They only choose among the files that are listed. */
  insides: string[];
}

export type PackageAnswer =
  | { kind: 'mounted'; mounted: Mounted; copy: InstalledCopy }
  | { kind: Absence | 'withheld' | 'jar too large' | 'jar corrupt' }
  | ({ kind: 'too large' } & Oversize);

/** In the order of `packages`. Undefined if the project is no checkout. */
export async function listPackages(request: {
  project: InstallingProject;
  packages: NamedPackage[];
}): Promise<PackageState[] | undefined> {
  const installed = InstalledPackages.open(request.project);
  return installed && request.packages.map((wanted) => installed.find(wanted).state);
}

/** Undefined if the project is no checkout. */
export async function mountPackage(request: PackageRequest, signal: AbortSignal): Promise<PackageAnswer | undefined> {
  const { project, wanted, asked, owners, treeName, insides } = request;
  const found = InstalledPackages.open(project)?.find(wanted, asked);
  if (!found?.source) return found?.state;
  const { contents, isExcluded } = found.source;
  const bounds = insides.map(boundsOf).map(({ place, ending }) => ({ start: asFolder(place), ending }));
  const mayHold = (folder: string): boolean =>
    bounds.some(({ start }) => start.startsWith(asFolder(folder)) || asFolder(folder).startsWith(start));
  const isNamed = (path: string): boolean =>
    bounds.some(({ start, ending }) => asFolder(path).startsWith(start) && hasEnding(path, ending));
  const admitted = await admitPackage(contents, project, owners, (path) => !isNamed(path) || isExcluded(path), mayHold);
  if (admitted.kind !== 'listed') return admitted;
  const { listing, rules } = admitted;
  const oversize = findOversize(listing.files, treeName);
  if (oversize) return { kind: 'too large', ...oversize };
  const spec = {
    name: treeName,
    root: contents.folder,
    rules,
    past: { parent: project.name, kind: 'version' },
  } as const;
  return { kind: 'mounted', mounted: await mountListing(spec, listing, signal), copy: found.state };
}

/** In lower case, since the engine may look a path up without regard to it. */
function asFolder(path: string): string {
  return path === '' ? '' : `${path.toLowerCase()}/`;
}

type Found =
  | { state: InstalledCopy; source: Pick<PackageCopy, 'contents'> & { isExcluded(path: string): boolean } }
  | { state: Exclude<PackageState, InstalledCopy>; source?: undefined };

class InstalledPackages {
  private constructor(
    private readonly places: PackagePlaces,
    private readonly exclusions: PackageExclusions,
  ) {}

  /** Only a checkout on this machine has anything installed. No other project may reach the user's caches. */
  static open(project: InstallingProject): InstalledPackages | undefined {
    const { root, realRoot, rules } = project;
    if (!rules.installed || isGitUrl(root)) return undefined;
    if (!isUnlinked(realRoot) || readEntries(realRoot).length === 0) throw new PastProblem({ kind: 'out of reach' });
    if (isBareRepository(realRoot)) return undefined;
    return new InstalledPackages(new PackagePlaces(realRoot), new PackageExclusions(project));
  }

  find(wanted: NamedPackage, asked?: string): Found {
    const names = [wanted.name, wanted.alias ?? wanted.name];
    const search = findPackage(wanted, this.places, asked);
    if (search.kind !== 'found') return { state: search };
    const { version, place, contents } = search.copy;
    const isExcluded = this.exclusions.within(names, contents);
    if (isExcluded('')) return { state: { kind: 'withheld' } };
    const isInForce = isSameVersion(wanted.registry, version, wanted.version);
    return {
      state: { kind: 'installed', version, place, isInForce, cached: search.cached },
      source: { contents, isExcluded },
    };
  }
}
