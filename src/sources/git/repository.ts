/** Reads a repository's refs and objects, and says why when it cannot. */
import { join } from 'node:path';
import picomatch from 'picomatch';
import { refProblem } from '../../config/user-input.ts';
import { errorMessage, Problem } from '../../problem.ts';
import { splitLines } from '../../text/lines.ts';
import { BlobReader } from './blob-reader.ts';
import { Git, type GitSettings, TooMuchOutput } from './git.ts';
import { findRepository, isBareRepository, isLinkedWorktree } from './git-files.ts';
import { readRulesBytes } from './rule-files.ts';

/** The repository is there, but lacks what `ref`, `versions` or `history` asks for. */
export class RefProblem extends Problem {}

/** The repository can be read, and what was asked for is not in it. So no earlier text of that may be kept. */
export class NotInRepository extends RefProblem {}

export interface Ref {
  name: string;
  commit: string;
}

/** A ref by the name that a user gives it, which is what follows its `namespace`. */
type ShortRef = Ref & { namespace: string };

export interface TreeEntry {
  mode: string;
  id: string;
  size: number;
  /** Whether the repository lacks its content. */
  isMissing: boolean;
  /** From the project's root, as git spells it. */
  path: string;
}

const ORIGIN = 'refs/remotes/origin/';
/** Where a ref's name is looked for, in order. A clone has most branches only under its remote. */
const NAMESPACES = ['refs/tags/', 'refs/heads/', ORIGIN, 'refs/remotes/'];

/**
 * These names always count as default branches. Only a clone records which the default is, and a clone of a checkout
 * records whichever branch was checked out there.
 */
const USUAL_DEFAULTS = ['main', 'master'];
const OTHER_DEFAULTS = ['trunk', 'develop', 'development', 'default'];
/** Where no branch has such a name, the newest ones stand in. */
const MAX_STAND_INS = 20;

export interface DefaultBranch {
  commit: string;
  /** Whether it is local or of `origin`, and not of another remote, which may be anyone's fork. */
  isOwn: boolean;
}

export function refMatcher(glob: string): (name: string) => boolean {
  const matches = picomatch(glob, { dot: true, windows: false, nonegate: true });
  return (name) => name === glob || matches(name);
}

/** The refs and trees of a repository, as seen from a project's root, which may be a folder inside it. */
export class Repository {
  readonly git: Git;
  private refs?: Promise<ShortRef[]>;
  private readonly trees = new Map<string, Promise<TreeEntry[]>>();

  constructor(
    readonly folder: string,
    readonly gitSettings: readonly GitSettings[],
    private readonly options: {
      /** Whether a file whose content is missing is listed as such. Otherwise listing it throws. */
      listsMissing?: boolean;
      /** Whether replace refs and grafts are ignored, as they always are at call time. */
      asCommitted?: boolean;
    } = {},
  ) {
    if (!findRepository(folder)) {
      throw new RefProblem(
        'ref, versions and history need a git repository, and the root is not in one. Take them out of its settings; if they come from defaults, give it "history": 0 and "versions": [].',
      );
    }
    this.git = new Git(folder, gitSettings.at(-1), options.asCommitted);
  }

  get isBare(): boolean {
    return isBareRepository(this.folder);
  }

  findCommit(ref: string): Promise<string | undefined> {
    return this.git.ask('rev-parse', '--verify', '--quiet', `${ref}^{commit}`);
  }

  async resolve(ref: string): Promise<string> {
    const problem = refProblem(ref);
    if (problem) throw new RefProblem(`the ref ${JSON.stringify(ref)} ${problem}.`);
    const commit = (await this.findCommit(ref)) ?? (await this.findCommit(ORIGIN + ref));
    if (commit) return commit;
    if ((await this.shortRefs()).length === 0)
      throw new NotInRepository('the repository is empty: it has no commit yet.');
    const cause =
      ref === 'HEAD'
        ? "the repository's HEAD is unborn: it names a branch with no commit. Name another with --ref."
        : `there is no branch, tag or commit "${ref}".`;
    throw new NotInRepository(`${cause} ${await this.adviceOnRefs()}`);
  }

  /** The branch that HEAD stands for, if that can be told. */
  async headName(commit: string): Promise<string> {
    const target = await this.git.ask('symbolic-ref', '--quiet', 'HEAD');
    if (target?.startsWith('refs/heads/')) return target.slice('refs/heads/'.length);
    // A fetch learns the commit of the remote's HEAD, but not its name.
    const branches = (await this.shortRefs()).filter((ref) => ref.namespace === 'refs/heads/' && ref.commit === commit);
    return branches.length === 1 ? branches[0].name : 'HEAD';
  }

  /** The tags and branches that a glob matches, newest first. */
  async matching(glob: string): Promise<Ref[]> {
    const matches = refMatcher(glob);
    const refs = (await this.shortRefs()).filter(({ name }) => matches(name));
    if (refs.length > 0) return refs.map(({ name, commit }) => ({ name, commit }));
    throw new NotInRepository(`versions "${glob}" matches no tag or branch. ${await this.adviceOnRefs()}`);
  }

  /** The tags and the local and remote branches that lead to a commit, by their full names in NFC, newest first. */
  async listRefs(): Promise<(Ref & { isSymbolic: boolean })[]> {
    const format = '--format=%(refname) %(objecttype) %(objectname) %(*objecttype) %(*objectname) %(symref)';
    const order = ['--sort=-version:refname', '--sort=-creatordate'];
    const listing = await this.git.run('for-each-ref', ...order, format, 'refs/tags', 'refs/heads', 'refs/remotes');
    const refs = [];
    for (const line of splitLines(listing.normalize('NFC'))) {
      const [name, type, id, taggedType, taggedId, target] = line.split(' ');
      const peeled = taggedType === 'tag' ? await this.findCommit(id) : taggedType === 'commit' && taggedId;
      const commit = type === 'commit' ? id : peeled;
      if (commit) refs.push({ name, commit, isSymbolic: target !== '' });
    }
    return refs;
  }

  /** Every branch that may be the default one, locally and as last fetched. What is checked out plays no part. */
  async defaultBranches(): Promise<DefaultBranch[]> {
    const format = '--format=%(objectname) %(refname) %(symref)';
    const [listing, bareHead] = await Promise.all([
      this.git.run('for-each-ref', '--sort=-committerdate', format, 'refs/heads', 'refs/remotes'),
      this.bareHead(),
    ]);
    const nameOf = (ref: string): string => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, '');
    const branches = [...listing.matchAll(/^(\w+) ([^ ]+) (.*)$/gm)].map(([, commit, ref, target]) => ({
      commit,
      name: nameOf(ref),
      target: nameOf(target),
      isOwn: ref.startsWith('refs/heads/') || ref.startsWith(ORIGIN),
    }));
    const declared = branches.filter(({ name }) => name === 'HEAD').map(({ target }) => target);
    const isDeclared = declared.length > 0 || bareHead !== undefined;
    const configured = isDeclared ? undefined : await this.git.ask('config', 'init.defaultBranch');
    const names = ['HEAD', ...USUAL_DEFAULTS, ...(isDeclared ? declared : [...OTHER_DEFAULTS, configured])];
    const found: DefaultBranch[] = branches.filter(({ name }) => names.includes(name));
    if (bareHead) found.unshift({ commit: bareHead, isOwn: true });
    return found.length > 0 ? found : branches.slice(0, MAX_STAND_INS);
  }

  /** The newest commit that all of these descend from, if there is one. */
  commonAncestor(commits: readonly string[]): Promise<string | undefined> {
    return commits.length > 1 ? this.git.ask('merge-base', '--octopus', ...commits) : Promise.resolve(commits[0]);
  }

  /** False too if git no longer has the ancestor. */
  async isAncestor(ancestor: string, commit: string): Promise<boolean> {
    return (
      (await this.findCommit(ancestor)) !== undefined && (await this.commonAncestor([ancestor, commit])) === ancestor
    );
  }

  /** Where a shallow clone ends. It can be deepened with no ref moving. */
  readShallowEnds(): string {
    return this.readGitFile('shallow');
  }

  /** All that can give a commit other parents than it names. */
  async readGrafts(): Promise<string[]> {
    const replaced = await this.read(['for-each-ref', 'refs/replace']);
    return [this.readShallowEnds(), this.readGitFile('info/grafts'), replaced.toString()];
  }

  private readGitFile(path: string): string {
    return readRulesBytes(join(findRepository(this.folder)?.commonFolder ?? this.folder, path)).toString();
  }

  tree(commit: string): Promise<TreeEntry[]> {
    const tree = this.trees.get(commit) ?? this.readEntries(commit);
    this.trees.set(commit, tree);
    return tree;
  }

  /** The entries at or under `paths`, which are names and never patterns. With none, all of them. */
  async readEntries(commit: string, paths: readonly string[] = []): Promise<TreeEntry[]> {
    const listing = await this.read(['--literal-pathspecs', 'ls-tree', '-r', '-l', '-z', commit, '--', ...paths]).catch(
      async (error: unknown) => {
        if (this.options.listsMissing && (await this.git.isPartial())) return this.readPartialTree(commit, paths);
        throw error;
      },
    );
    const rows = [...listing.toString().matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]*)\0/g)];
    const entries = rows.map(([, mode, id, size, path]) => {
      return { mode, id, size: Number(size) || 0, path, isMissing: mode !== '160000' && !/^\d+$/.test(size) };
    });
    const missing = this.options.listsMissing ? undefined : entries.find(({ isMissing }) => isMissing);
    if (missing) throw await this.missingObjects(`the object ${missing.id} is missing`);
    return entries;
  }

  async isShallow(): Promise<boolean> {
    return (await this.git.ask('rev-parse', '--is-shallow-repository')) === 'true';
  }

  /** Whether a commit that git shows with no parent has one that a shallow clone lacks. */
  async isShallowEnd(commit: string): Promise<boolean> {
    return /^tree \w+\nparent /.test((await this.read(['cat-file', 'commit', commit])).toString('latin1'));
  }

  /** Runs a command that reads objects. */
  read(args: string[], inputLines: readonly string[] = []): Promise<Buffer> {
    return this.git.bytes(args, inputLines.map((line) => `${line}\n`).join('')).catch(async (error: unknown) => {
      if (error instanceof TooMuchOutput || !(error instanceof Problem)) throw error;
      throw await this.missingObjects(errorMessage(error));
    });
  }

  async readLines(args: string[], inputLines?: readonly string[]): Promise<string[]> {
    return splitLines((await this.read(args, inputLines)).toString());
  }

  /** The content of these blobs, by id. */
  async blobs(ids: readonly string[]): Promise<Map<string, Buffer>> {
    const contents = new Map<string, Buffer>();
    if (ids.length === 0) return contents;
    const reader = new BlobReader(this.git);
    try {
      for (const id of new Set(ids)) contents.set(id, await reader.read(id));
      return contents;
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      throw await this.missingObjects(errorMessage(error));
    } finally {
      reader.close();
    }
  }

  /** The HEAD of a bare repository names its default branch, also for the worktrees that are linked to it. */
  private async bareHead(): Promise<string | undefined> {
    if (this.isBare) return this.findCommit('HEAD');
    if (!isLinkedWorktree(findRepository(this.folder)?.top ?? this.folder)) return undefined;
    const isOfBare = (await this.git.ask('config', '--bool', 'core.bare')) === 'true';
    return isOfBare ? this.findCommit('main-worktree/HEAD') : undefined;
  }

  private async missingObjects(cause: string): Promise<RefProblem> {
    return new RefProblem(
      (await this.git.isPartial())
        ? 'this partial clone lacks objects that are needed, and a build fetches nothing into it. Use a full clone, or its URL as the root.'
        : `git cannot read the repository's objects: ${cause}\nCheck it with "git fsck".`,
    );
  }

  /** As `ls-tree -l` would give them. In a partial clone that stops at the first blob that is missing. */
  private async readPartialTree(commit: string, paths: readonly string[]): Promise<string> {
    const [names, objects] = await Promise.all([
      this.read(['--literal-pathspecs', 'ls-tree', '-r', '-z', commit, '--', ...paths]),
      this.read(['rev-list', '--objects', '--no-walk', '--missing=print', commit, '--']),
    ]);
    const present = objects.toString().match(/^\w+/gm) ?? [];
    const sizes = await this.read(['cat-file', '--batch-check=%(objectname) %(objectsize)'], present);
    const sizeOf = new Map([...sizes.toString().matchAll(/^(\w+) (\d+)$/gm)].map(([, id, size]) => [id, size]));
    return names.toString().replace(/(?<=^|\0)\d+ \w+ (\w+)/g, (row, id: string) => `${row} ${sizeOf.get(id) ?? '-'}`);
  }

  private shortRefs(): Promise<ShortRef[]> {
    this.refs ??= this.readShortRefs();
    return this.refs;
  }

  private async readShortRefs(): Promise<ShortRef[]> {
    const refs = (await this.listRefs())
      .filter(({ name }) => !name.endsWith('/HEAD'))
      .flatMap(({ name, commit }) =>
        NAMESPACES.flatMap((namespace) =>
          name.startsWith(namespace) ? { name: name.slice(namespace.length), commit, namespace } : [],
        ),
      );
    const byPriority = refs.toSorted((a, b) => NAMESPACES.indexOf(b.namespace) - NAMESPACES.indexOf(a.namespace));
    const owners = new Map(byPriority.map((ref) => [ref.name, ref]));
    return refs.filter((ref) => owners.get(ref.name) === ref);
  }

  private async adviceOnRefs(): Promise<string> {
    const names = (await this.shortRefs()).slice(0, 8).map(({ name }) => name);
    const shallow = (await this.isShallow()) ? ' The clone is shallow: "git fetch --unshallow --tags" gets more.' : '';
    return `${names.length > 0 ? `The newest are ${names.join(', ')}.` : 'It has no tag or branch.'}${shallow}`;
  }
}
