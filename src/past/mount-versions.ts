/** Mounts the versions that a path names, with only the files that the call needs: one, a folder, or those that differ. */
import { LRUCache } from 'lru-cache';
import type { Listing } from '../gate/listing.ts';
import { MAX_MOUNTED_FILES } from '../limits.ts';
import { isGlob } from '../search/paths.ts';
import { listTree } from '../sources/git/git-tree.ts';
import { type Ref, refMatcher } from '../sources/git/repository.ts';
import type { SourceFile } from '../sources/source.ts';
import { sameStamp } from '../store/shard-format.ts';
import { NOT_MOUNTED, pastTreeName } from '../store/tree-facts.ts';
import { isWithin } from '../text/paths.ts';
import { boundsOf, findOversize, hasEnding } from './mount-bounds.ts';
import { PastProblem } from './past-refusal.ts';
import type { ProjectPast } from './project-past.ts';
import { type Mounted, mountListing } from './shard-cache.ts';

/** What follows `project@`, such as `v1.2/lib/*.ex`. `bare` is the same without a range of lines at its end. */
export interface VersionPath {
  path: string;
  bare: string;
}

/** A tree that the index has. A working tree has no `commit` here, since its files may differ from that commit's. */
interface StoredSide {
  kind: 'stored';
  label: string;
  commit?: string;
  inside: string;
}

export type ComparedSide = StoredSide | { kind: 'named'; path: string };

interface ComparisonRequest {
  from: ComparedSide;
  to: ComparedSide;
  /** Three dots: the first side is the last commit that both have. */
  fromCommonAncestor: boolean;
}

const MAX_VERSIONS_PER_GLOB = 10;
/** Of a commit id that names a version. */
const LABEL_CHARS = 12;

/** Their keys have the project's `state`. */
const listings = new LRUCache<string, Listing>({
  maxSize: MAX_MOUNTED_FILES,
  sizeCalculation: ({ files, skipped }) => 1 + files.length + skipped.length,
});

/** `stored` are the labels of the versions that need no mounting. */
export async function mountVersions(
  past: ProjectPast,
  { paths, stored }: { paths: VersionPath[]; stored: string[] },
): Promise<Mounted[]> {
  const wanted = new Map<string, { ref: Ref; insides: string[] }>();
  for (const { path, bare } of paths) {
    const [first] = bare.split('/', 1);
    const refs = isGlob(first) ? matchRefs(past, first) : [await past.resolveStart(bare)];
    for (const { label = first, ...ref } of refs) {
      const insides = [path, bare].map((each) => each.slice(label.length)).filter(isInside);
      if (!stored.includes(ref.name))
        wanted.set(ref.name, { ref, insides: [...(wanted.get(ref.name)?.insides ?? []), ...insides] });
    }
  }
  if (wanted.size > MAX_VERSIONS_PER_GLOB) {
    throw new PastProblem({ kind: 'too many refs', count: wanted.size, most: MAX_VERSIONS_PER_GLOB });
  }
  const versions: [Ref, Listing][] = [];
  for (const { ref, insides } of wanted.values()) versions.push([ref, await listNamed(past, ref, insides)]);
  assertMountable(past, versions);
  // In turn, so that each takes over the files that it shares with those before it.
  const mounted: Mounted[] = [];
  for (const [ref, listing] of versions) mounted.push(await mount(past, ref, listing));
  return mounted;
}

/** `path` is the comparison as two dots write it, without the project's name. */
export async function mountComparison(
  past: ProjectPast,
  request: ComparisonRequest,
): Promise<{ mounted: Mounted[]; path: string }> {
  const [named, to] = await Promise.all([resolveSide(past, request.from, false), resolveSide(past, request.to, true)]);
  const from = request.fromCommonAncestor ? await findAncestor(past, named, to) : named;
  const sides = [from, to];
  const inside = to.inside.replace(/^\/+|\/+$/g, '');
  const { place } = boundsOf(inside);
  const paths = place === '' ? undefined : [place];
  const listed = await Promise.all(
    sides.map(({ label: name, commit, kind }) => (kind === 'named' ? past.list({ name, commit }, paths) : undefined)),
  );
  const files = await Promise.all(
    sides.map(
      async ({ commit }, at) =>
        listed[at]?.files ?? (commit ? (await listTree(past.repository, commit, paths)).map(({ file }) => file) : []),
    ),
  );
  const versions = sides.flatMap((side, at): [Ref, Listing][] => {
    const listing = listed[at];
    const isRepeat = at === 1 && to.label === from.label;
    if (side.kind === 'stored' || !listing || isRepeat) return [];
    return [[{ name: side.label, commit: side.commit }, withoutUnchanged(listing, files[1 - at])]];
  });
  assertMountable(past, versions, `${from.label}..${to.label}`);
  // Side by side, so that both have reached about the same file if the time runs out.
  const mounted = await Promise.all(versions.map(([ref, listing]) => mount(past, ref, listing)));
  return { mounted, path: `${from.label}..${to.label}/${inside}` };
}

type ResolvedSide = StoredSide | { kind: 'named'; label: string; commit: string; inside: string };

async function resolveSide(past: ProjectPast, side: ComparedSide, mayHavePath: boolean): Promise<ResolvedSide> {
  if (side.kind === 'stored') return side;
  const { name, commit, label } = await past.resolveStart(side.path, mayHavePath ? undefined : [side.path]);
  return { kind: 'named', label: name, commit, inside: side.path.slice(label.length) };
}

async function findAncestor(past: ProjectPast, from: ResolvedSide, to: ResolvedSide): Promise<ResolvedSide> {
  const { repository, project } = past;
  const commits = [from, to].flatMap((side) => side.commit ?? project.commit ?? []);
  const ancestor = await repository.commonAncestor(commits);
  if (!ancestor) throw new PastProblem({ kind: 'no common ancestor', isShallow: await repository.isShallow() });
  if (ancestor === from.commit) return from;
  // Two stored versions may have an ancestor that is out of reach, so it is looked up like any other id.
  return { kind: 'named', label: ancestor.slice(0, LABEL_CHARS), commit: await past.resolve(ancestor), inside: '' };
}

/** One unchanged file stays, so that a path under which nothing has changed is still found. */
function withoutUnchanged(listing: Listing, others: readonly SourceFile[]): Listing {
  const stamps = new Map(others.map(({ path, stamp }) => [path, stamp]));
  const isUnchanged = ({ path, stamp }: SourceFile): boolean => {
    const other = stamps.get(path);
    return other !== undefined && sameStamp(stamp, other);
  };
  const changed = listing.files.filter((file) => !isUnchanged(file));
  const files = changed.length > 0 ? changed : listing.files.slice(0, 1);
  const unchanged = listing.files.filter((file) => isUnchanged(file) && file !== files[0]);
  return {
    ...listing,
    files,
    skipped: [...listing.skipped, ...unchanged.map(({ path }) => ({ path, reason: NOT_MOUNTED }))],
  };
}

function matchRefs({ reach }: ProjectPast, glob: string): (Ref & { label?: string })[] {
  const matches = refMatcher(glob);
  const refs = reach.refs.filter(({ name }) => name !== 'HEAD' && !name.includes('/') && matches(name));
  return refs.filter((ref) => refs.find(({ name }) => name === ref.name) === ref);
}

function isInside(rest: string): boolean {
  return rest === '' || rest.startsWith('/');
}

/** The files that any of these paths or globs may stand for. The engine then picks among them, as in a stored tree. */
async function listNamed(past: ProjectPast, ref: Ref, insides: readonly string[]): Promise<Listing> {
  const key = JSON.stringify([await past.state(), ref, insides]);
  const known = listings.get(key);
  if (known) return known;
  const bounds = insides.map(boundsOf);
  const places = bounds.map(({ place }) => place);
  let listing = await past.list(ref, places.includes('') ? undefined : [...new Set(places)]);
  if (listing.files.length === 0 && process.platform === 'win32') listing = await listIgnoringCase(past, ref, places);
  const files = listing.files.filter(({ path }) => bounds.some(({ ending }) => hasEnding(path, ending)));
  const named = { ...listing, files };
  listings.set(key, named);
  return named;
}

async function listIgnoringCase(past: ProjectPast, ref: Ref, places: readonly string[]): Promise<Listing> {
  const whole = await past.list(ref);
  const lowered = places.map((place) => place.toLowerCase());
  return { ...whole, files: whole.files.filter(({ path }) => isWithin(path.toLowerCase(), lowered)) };
}

function assertMountable({ project }: ProjectPast, versions: readonly [Ref, Listing][], label?: string): void {
  const files = versions.flatMap(([, listing]) => listing.files);
  const oversize = findOversize(files, pastTreeName(project.name, label ?? versions[0]?.[0].name));
  if (oversize) throw new PastProblem({ kind: 'too large to mount', ...oversize });
}

function mount({ project, rules, signal }: ProjectPast, ref: Ref, listing: Listing): Promise<Mounted> {
  const past = { parent: project.name, kind: 'version' } as const;
  return mountListing({ name: pastTreeName(project.name, ref.name), root: project.root, rules, past }, listing, signal);
}
