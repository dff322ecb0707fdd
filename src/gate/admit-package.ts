/**
 * Decides which files of an installed package are admitted. Three sets of rules meet here: those for every tree, the
 * exclusions and masks of the project that it is installed for, and all the rules of each indexed project that it is.
 */
import { join, posix } from 'node:path';
import { DEFAULT_DOCUMENT_BYTES } from '../limits.ts';
import { isUnlinked, type PackageContents, pathWithin } from '../sources/installed/package-places.ts';
import { listJar } from '../sources/installed/source-jar.ts';
import { readRecord } from '../sources/installed/virtual-environments.ts';
import { byPath, type SourceFile } from '../sources/source.ts';
import { type FolderEntry, readStamp, walk } from '../sources/working-tree.ts';
import { costToUnpack } from '../sources/zip.ts';
import type { Skipped } from '../store/manifest.ts';
import { noRules, type Rules } from '../store/rules.ts';
import { INSTALLED, isUnread } from '../store/tree-facts.ts';
import { DEFAULT_LIMITS } from './documents/extraction.ts';
import { Glob } from './globs.ts';
import type { Listing } from './listing.ts';
import { isNeverEntered, PathRules } from './path-rules.ts';

/** The project that a package is installed for. */
export interface PackageUser {
  realRoot: string;
  rules: Rules;
}

/** An indexed project that is the package. */
export interface PackageOwner {
  rules: Rules;
  /** Where the package is in that project. */
  folder: string;
  /** The files that the project serves. Empty unless it has an `include`. */
  files: string[];
  /** The names that its files had before they were moved, each with the private name that the file came to have. */
  formerNames: [path: string, privateName: string][];
}

type PackageListing = { kind: 'listed'; listing: Listing; rules: Rules } | { kind: 'jar too large' | 'jar corrupt' };

/** Where a project keeps the files that a jar or a wheel has at its top. */
const SOURCE_ROOTS: Record<PackageContents['kind'], string[]> = {
  folder: [],
  record: ['src', 'lib', 'python'],
  jar: ['src', ...['java', 'kotlin', 'scala', 'groovy', 'resources'].map((language) => `src/main/${language}`)],
};
const OUTPUT_FOLDERS = /^((dist|lib|build|out|esm?|cjs|umd|types|src)[\w-]*\/)+/;
const COMPILED_ENDING = /\.([cm]?js|d\.[cm]?ts)$/;
const SOURCE_ENDINGS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.vue', ''];

/** The user's exclusions, which are tried on a package's places in the project and on `@deps/NAME`. */
export class PackageExclusions {
  private readonly globs: Glob[];

  constructor(private readonly user: PackageUser) {
    this.globs = user.rules.exclude.map((glob) => Glob.wide(glob));
  }

  /** Tells which paths in a package are excluded. The empty path is the whole package. */
  within(names: readonly string[], contents?: PackageContents): (path: string) => boolean {
    const onDisk = contents
      ? [contents.folder, ...(contents.kind === 'folder' && contents.link ? [contents.link] : [])]
      : [];
    const starts = new Set([
      ...names.map((name) => `@${INSTALLED}/${name}`),
      ...onDisk.flatMap((folder) => pathWithin(this.user.realRoot, folder)?.normalize('NFC') ?? []),
    ]);
    return (path) => this.globs.some((glob) => [...starts].some((start) => glob.covers(posix.join(start, path))));
  }
}

/** `isExcluded` comes from `PackageExclusions`. A folder for which `mayHold` is false is not listed. */
export async function admitPackage(
  contents: PackageContents,
  user: PackageUser,
  owners: readonly PackageOwner[],
  isExcluded: (path: string) => boolean,
  mayHold: (folder: string) => boolean,
): Promise<PackageListing> {
  const rules = combineRules(user.rules, owners);
  const found = await listContents(contents, rules, mayHold);
  if (typeof found === 'string') return { kind: found };
  const pathRules = new PathRules(rules);
  const ownRules = owners.map((owner) => new OwnerRules(owner, SOURCE_ROOTS[contents.kind]));
  const files = new Map<string, SourceFile>();
  const skipped: Skipped[] = [];
  for (const { path, locate } of found) {
    const byName = pathRules.pathRefusal(path);
    // A reply may name a file that is refused only for its format, so every rule that keeps a file private comes first.
    if ((byName && !isUnread(byName)) || isExcluded(path) || ownRules.some((own) => own.withholds(path))) continue;
    const source = files.has(path) ? undefined : locate();
    if (!source) continue;
    const [size] = source.stamp;
    const refusal = byName ?? pathRules.sizeRefusal(path, size);
    if (refusal) skipped.push({ path, ...refusal });
    else files.set(path, { path, ...source, encoding: ownRules.at(0)?.encodingOf(path), isPublished: true });
  }
  const facts = { realRoot: contents.folder, admitted: 'all' } as const;
  return { kind: 'listed', rules, listing: { files: [...files.values()].sort(byPath), skipped, facts, warnings: [] } };
}

/** The rules that do not depend on where a file is. No `allow` reaches a package, so a sensitive name is never served. */
function combineRules(user: Rules, owners: readonly PackageOwner[]): Rules {
  const deciding = owners.length > 0 ? owners.map(({ rules }) => rules) : [user];
  const least = (key: 'maxFileBytes' | 'maxDocumentBytes'): number | undefined =>
    deciding.flatMap((rules) => rules[key] ?? []).sort((a, b) => a - b)[0];
  return {
    ...noRules(),
    mask: [...new Set([user, ...deciding].flatMap(({ mask }) => mask))],
    maxFileBytes: least('maxFileBytes'),
    maxDocumentBytes: least('maxDocumentBytes'),
    comments: deciding.every(({ comments }) => comments),
  };
}

/** A project's globs name its own paths, so they are tried on each path that a published file may have come from. */
class OwnerRules {
  private readonly rules: PathRules;
  private readonly exclude: Glob[];
  private readonly served: Set<string>;
  private readonly formerNames: Set<string>;

  constructor(
    private readonly owner: PackageOwner,
    private readonly sourceRoots: readonly string[],
  ) {
    this.rules = new PathRules(owner.rules, owner.files);
    this.exclude = owner.rules.exclude.map((glob) => Glob.wide(glob));
    this.served = new Set(owner.files);
    // A move to a name that git only ignores withholds nothing, since such files are often what is published.
    const moved = owner.formerNames.filter(([, privateName]) => this.rules.storedRefusal(privateName));
    this.formerNames = new Set(moved.map(([path]) => path));
  }

  withholds(path: string): boolean {
    const { folder, rules } = this.owner;
    if (rules.include.length + rules.exclude.length + this.formerNames.size === 0) return false;
    // A source map may hold the whole text of any source file.
    if (path.endsWith('.map')) return true;
    const under = (root: string, inside = path): string => posix.join(folder, root, inside);
    const [same, ...moved] = ['', ...this.sourceRoots].map((root) => under(root));
    const compiledFrom = listPossibleSources(path).flatMap((source) =>
      ['', 'src', 'lib'].map((root) => under(root, source)),
    );
    const isPrivate = (each: string): boolean =>
      this.formerNames.has(each) || this.exclude.some((glob) => glob.covers(each));
    if ([same, ...moved, ...compiledFrom].some(isPrivate)) return true;
    return this.rules.fileRefusal(same)?.reason === 'not included' && !moved.some((each) => this.served.has(each));
  }

  encodingOf(path: string): string | undefined {
    return this.rules.encodingOf(posix.join(this.owner.folder, path));
  }
}

/** What `dist/esm/a/b.js` may have been compiled from, within a folder of sources. */
function listPossibleSources(path: string): string[] {
  const steps = OUTPUT_FOLDERS.exec(path)?.[0].split('/').length ?? 1;
  const insides = Array.from({ length: steps - 1 }, (_, at) =>
    path
      .split('/')
      .slice(at + 1)
      .join('/'),
  );
  if (!COMPILED_ENDING.test(path)) return insides;
  return [path, ...insides].flatMap((inside) =>
    SOURCE_ENDINGS.map((ending) => inside.replace(COMPILED_ENDING, ending)),
  );
}

/** A name that a package has. Nothing is done with it on the disk until `locate` is called, once it has been judged. */
interface PackageEntry {
  path: string;
  locate(): Pick<SourceFile, 'stamp' | 'address'> | undefined;
}

async function listContents(
  contents: PackageContents,
  { maxDocumentBytes = DEFAULT_DOCUMENT_BYTES }: Rules,
  mayHold: (folder: string) => boolean,
): Promise<PackageEntry[] | Exclude<PackageListing['kind'], 'listed'>> {
  const { folder } = contents;
  if (contents.kind === 'folder') return (await walkPackage(contents, mayHold)).map((path) => onDisk(folder, path));
  if (contents.kind === 'record') {
    const paths = readRecord(folder, contents.list).filter(
      (path) => !path.includes('/') || mayHold(posix.dirname(path)),
    );
    return paths.map((path) => onDisk(folder, path, () => isUnlinked(join(folder, path))));
  }
  const jar = { kind: 'disk', folder, path: contents.path } as const;
  const entries = listJar(jar, maxDocumentBytes);
  if (typeof entries === 'string') return `jar ${entries}`;
  if (costToUnpack(entries.map(({ entry }) => entry)) > DEFAULT_LIMITS.unpackedBytes) return 'jar too large';
  const [, modified, changed] = readStamp(jar);
  return entries.map((address) => ({
    path: address.entry.name.normalize('NFC'),
    locate: () => ({ address, stamp: [address.entry.size, modified, changed, address.entry.checksum.toString(16)] }),
  }));
}

function onDisk(folder: string, path: string, isThere = (): boolean => true): PackageEntry {
  const address = { kind: 'disk', folder, path } as const;
  const locate = (): ReturnType<PackageEntry['locate']> => {
    try {
      return isThere() ? { address, stamp: readStamp(address) } : undefined;
    } catch {
      // A package manager may be at work.
      return undefined;
    }
  };
  return { path: path.normalize('NFC'), locate };
}

/** No link is followed, and no other package's folder is entered. */
function walkPackage(
  { folder: root, nested = [] }: Extract<PackageContents, { kind: 'folder' }>,
  mayHold: (folder: string) => boolean,
): Promise<string[]> {
  const admit = async (folder: string, entries: FolderEntry[]): Promise<FolderEntry[]> => {
    const above = pathWithin(root, folder) ?? '';
    const isEntered = (path: string): boolean => !nested.includes(path) && mayHold(path.normalize('NFC'));
    return entries.filter((entry) =>
      entry.isDirectory() ? !isNeverEntered(entry.name) && isEntered(posix.join(above, entry.name)) : entry.isFile(),
    );
  };
  return walk(root, { admit, onFailure: () => {} });
}
