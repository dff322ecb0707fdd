/**
 * Reads git's own files: where they are, and what they say of refs and submodules. That is quicker than running git, and
 * a server may have no right to run it. A build uses the plain functions, which block. A server must not block on a share
 * that hangs, so it uses `GitFiles`.
 */
import { existsSync, readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';

/** The folders of a checkout or a bare repository. */
export interface GitFolders {
  /** The top of the working tree, or the repository itself if it is bare. */
  top: string;
  /** Holds this checkout's HEAD and index. */
  gitFolder: string;
  /** Holds what all the worktrees share. */
  commonFolder: string;
}

/** A ref, once symbolic ones have been followed. */
interface StoredRef {
  name: string;
  id: string;
  /** The id may be that of a tag object, which only git can follow to its commit. */
  mayBeTagObject: boolean;
  /** The ref's own file, or `packed-refs`. */
  file: string;
}

/** Git follows no longer a chain of symbolic refs. */
const MAX_SYMBOLIC_DEPTH = 5;
/** The places where git looks for a short name, in its order (gitrevisions); then the one that a build adds. */
const REF_PATTERNS = ['%', 'refs/%', 'refs/tags/%', 'refs/heads/%', 'refs/remotes/%', 'refs/remotes/%/HEAD'].concat(
  'refs/remotes/origin/%',
);
const SUBMODULE_PATH = /^\s*path\s*=\s*(?:"(.*)"|([^#;\r\n]*[^#;\s]))/gim;

/**
 * A search that is written once, and run with blocking reads or asynchronous ones. It yields each read that it needs, and
 * is handed the result: a file's text, or the type `file` or `other`. A path that is missing gives undefined.
 */
type FolderSearch<Result> = Generator<{ read: 'type' | 'text'; path: string }, Result, string | undefined>;

function* firstLine(path: string): FolderSearch<string | undefined> {
  return (yield { read: 'text', path })?.split('\n', 1)[0].trim();
}

function* withCommonFolder(top: string, gitFolder: string): FolderSearch<GitFolders> {
  const path = join(gitFolder, 'commondir');
  const link = (yield { read: 'type', path }) === 'file' ? yield* firstLine(path) : undefined;
  return { top, gitFolder, commonFolder: resolve(gitFolder, link ?? '.') };
}

/** In a linked worktree or a submodule, `.git` is a file that names the git folder. */
function* checkoutAt(top: string): FolderSearch<GitFolders | undefined> {
  const path = join(top, '.git');
  const type = yield { read: 'type', path };
  if (!type) return undefined;
  const link = type === 'file' ? yield* firstLine(path) : undefined;
  return yield* withCommonFolder(top, resolve(top, link?.replace(/^gitdir: /, '') ?? '.git'));
}

function* checkoutAround(folder: string): FolderSearch<GitFolders | undefined> {
  const checkout = yield* checkoutAt(folder);
  return checkout ?? (dirname(folder) === folder ? undefined : yield* checkoutAround(dirname(folder)));
}

function* isBare(folder: string): FolderSearch<boolean> {
  for (const name of ['objects', 'refs', 'HEAD']) if (!(yield { read: 'type', path: join(folder, name) })) return false;
  return !(yield { read: 'type', path: join(folder, '.git') });
}

function* repositoryAround(root: string): FolderSearch<GitFolders | undefined> {
  return (yield* isBare(root)) ? yield* withCommonFolder(root, root) : yield* checkoutAround(root);
}

function runBlocking<Result>(search: FolderSearch<Result>): Result {
  let step = search.next();
  while (!step.done) {
    const { read, path } = step.value;
    if (read === 'text') step = search.next(unlessFailed(() => readFileSync(path, 'utf8')));
    else if (!existsSync(path)) step = search.next(undefined);
    else step = search.next(unlessFailed(() => statSync(path))?.isFile() ? 'file' : 'other');
  }
  return step.value;
}

function unlessFailed<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The nearest checkout, from this folder up. */
export const findCheckout = (folder: string): GitFolders | undefined => runBlocking(checkoutAround(folder));

/** As `findCheckout`, for a root that may also be a bare repository. */
export const findRepository = (root: string): GitFolders | undefined => runBlocking(repositoryAround(root));

/** Also true of the `.git` folder of a checkout. */
export const isBareRepository = (folder: string): boolean => runBlocking(isBare(folder));

/** The folders of the repository whose top this is. If it is none, the places where they would be. */
export function findGitFolders(top: string): GitFolders {
  const gitFolder = resolve(top, isBareRepository(top) ? '.' : '.git');
  return runBlocking(checkoutAt(top)) ?? runBlocking(withCommonFolder(top, gitFolder));
}

export function isLinkedWorktree(top: string): boolean {
  return /[\\/]worktrees[\\/][^\\/]+$/.test(findGitFolders(top).gitFolder);
}

/** False only if there are none for sure. It saves running git in a repository with no remote. */
export function mayHaveRemoteBranches({ commonFolder }: GitFolders): boolean {
  return ['refs/remotes', 'packed-refs', 'reftable'].some((name) => existsSync(join(commonFolder, name)));
}

/** Git writes this file whenever the set of tracked files changes. */
export const trackedListFile = ({ gitFolder }: GitFolders): string => join(gitFolder, 'index');

/** In a repository that keeps its refs in a reftable, git writes this file whenever a ref changes. */
export const reftableListFile = ({ commonFolder }: GitFolders): string => join(commonFolder, 'reftable', 'tables.list');

/** The files that say what a checkout tracks and ignores. Its config says which submodules are active. */
export function trackingFiles(checkout: GitFolders): string[] {
  const { commonFolder } = checkout;
  return [trackedListFile(checkout), join(commonFolder, 'info', 'exclude'), join(commonFolder, 'config')];
}

/**
 * The files and folders of which one gets a new stamp whenever a ref moves, comes or goes. Git renames a ref's file into
 * place, so its folder stands for it.
 */
export function listRefFiles({ gitFolder, commonFolder }: GitFolders): string[] {
  const withSubfolders = (folder: string): string[] => {
    const entries = unlessFailed(() => readdirSync(folder, { withFileTypes: true })) ?? [];
    const inside = entries.filter((entry) => entry.isDirectory());
    return [folder, ...inside.flatMap(({ name }) => withSubfolders(join(folder, name)))];
  };
  const shared = ['packed-refs', 'reftable', 'shallow'].map((name) => join(commonFolder, name));
  return [join(gitFolder, 'HEAD'), ...shared, ...withSubfolders(join(commonFolder, 'refs'))];
}

/** What is missing reads as undefined, and any other failure rejects. */
interface AsyncReads {
  stats(path: string): Promise<Stats | undefined>;
  realPath(path: string): Promise<string | undefined>;
  text(file: string): Promise<string | undefined>;
}

/** Git's files, read without blocking. */
export class GitFiles {
  constructor(private readonly disk: AsyncReads) {}

  findCheckout(folder: string): Promise<GitFolders | undefined> {
    return this.run(checkoutAround(folder));
  }

  findRepository(root: string): Promise<GitFolders | undefined> {
    return this.run(repositoryAround(root));
  }

  /** The submodules under `root`, at any depth: the checkouts, and the folders of those that have none yet. */
  async findSubmodules(
    outermost: GitFolders,
    root: string,
  ): Promise<{ checkouts: GitFolders[]; uninitialised: string[] }> {
    const { disk } = this;
    const checkouts = [outermost];
    const uninitialised: string[] = [];
    const seen = new Set<string>();
    const isUnderRoot = (path: string): boolean => path.startsWith(join(root, sep));
    for (const { top } of checkouts) {
      const list = join(top, '.gitmodules');
      const text = (await disk.stats(list))?.isFile() ? await disk.text(list) : undefined;
      for (const [, quoted, plain] of text?.matchAll(SUBMODULE_PATH) ?? []) {
        // The list is the repository's own text, so it may name any place, or one place again by way of a link.
        const named = join(top, quoted ?? plain);
        const folder = isUnderRoot(named) && (await disk.stats(named))?.isDirectory() && (await disk.realPath(named));
        if (!folder || !isUnderRoot(folder) || seen.has(folder)) continue;
        seen.add(folder);
        const checkout = await this.run(checkoutAt(folder));
        if (checkout) checkouts.push(checkout);
        else uninitialised.push(folder);
      }
    }
    return { checkouts: checkouts.slice(1), uninitialised };
  }

  /** Gives nothing for a name that is no ref, before the first commit, and where the refs are kept in a reftable. */
  async findRef({ gitFolder, commonFolder }: GitFolders, shortName: string): Promise<StoredRef | undefined> {
    const packedFile = join(commonFolder, 'packed-refs');
    let packed: string | undefined;
    const read = async (name: string, depth: number): Promise<StoredRef | undefined> => {
      if (!/^(refs\/|[A-Z_]+$)/.test(name) || depth > MAX_SYMBOLIC_DEPTH) return undefined;
      const file = join(name.startsWith('refs/') ? commonFolder : gitFolder, name);
      const text = await this.disk.text(file);
      if (text?.startsWith('ref: ')) return read(text.slice('ref: '.length), depth + 1);
      const loose = /^[0-9a-f]{40,64}\b/.exec(text ?? '')?.[0];
      if (loose) return { name, id: loose, mayBeTagObject: name.startsWith('refs/tags/'), file };
      packed ??= `\n${(await this.disk.text(packedFile)) ?? ''}\n`;
      const at = packed.indexOf(` ${name}\n`);
      if (at < 0) return undefined;
      // The commit of an annotated tag is on the next line, behind a `^`.
      const peeled = /^\^(\w+)/.exec(packed.slice(packed.indexOf('\n', at) + 1))?.[1];
      const id = peeled ?? packed.slice(packed.lastIndexOf('\n', at) + 1, at);
      return { name, id, mayBeTagObject: false, file: packedFile };
    };
    // Our index spells names in NFC, and git as they were typed.
    for (const spelling of new Set([shortName, shortName.normalize('NFD')])) {
      for (const pattern of shortName === 'HEAD' ? ['%'] : REF_PATTERNS) {
        const ref = await read(pattern.split('%').join(spelling), 0);
        if (ref) return ref;
      }
    }
    return undefined;
  }

  private async run<Result>(search: FolderSearch<Result>): Promise<Result> {
    let step = search.next();
    while (!step.done) {
      const { read, path } = step.value;
      const stats = read === 'type' ? await this.disk.stats(path) : undefined;
      step = search.next(read === 'text' ? await this.disk.text(path) : stats && (stats.isFile() ? 'file' : 'other'));
    }
    return step.value;
  }
}
