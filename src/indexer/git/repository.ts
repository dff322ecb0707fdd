import picomatch from 'picomatch';
import { refProblem } from '../../config/git-names.ts';
import { errorMessage, Problem } from '../../problem.ts';
import { Git, type GitSettings, repositoryAround } from './git.ts';
import { isBareRepository } from './git-folder.ts';

/** The repository is there, but lacks what `ref`, `versions` or `history` asks for. */
export class RefProblem extends Problem {}

export interface Ref {
  name: string;
  commit: string;
}

export interface TreeEntry {
  mode: string;
  id: string;
  size: number;
  /** From the project's root, as git spells it. */
  path: string;
}

const ORIGIN = 'refs/remotes/origin/';
/** Where a ref's name is looked for, in order. A clone has most branches only under its remote. */
const NAMESPACES = ['refs/tags/', 'refs/heads/', ORIGIN, 'refs/remotes/'];

export function refMatcher(glob: string): (name: string) => boolean {
  const matches = picomatch(glob, { dot: true, windows: false, nonegate: true });
  return (name) => name === glob || matches(name);
}

/** The refs and trees of a repository, as seen from a project's root, which may be a folder inside it. */
export class Repository {
  readonly git: Git;
  private refs?: Promise<(Ref & { namespace: string })[]>;
  private readonly trees = new Map<string, Promise<TreeEntry[]>>();

  constructor(
    readonly folder: string,
    readonly gitSettings: readonly GitSettings[],
  ) {
    if (!repositoryAround(folder)) {
      throw new RefProblem('ref, versions and history need a git repository, and the root is not in one.');
    }
    this.git = new Git(folder, gitSettings.at(-1));
  }

  get isBare(): boolean {
    return isBareRepository(this.folder);
  }

  commitOf(ref: string): Promise<string | undefined> {
    return this.git.ask('rev-parse', '--verify', '--quiet', `${ref}^{commit}`);
  }

  async resolve(ref: string): Promise<string> {
    const problem = refProblem(ref);
    if (problem) throw new RefProblem(`the ref ${JSON.stringify(ref)} ${problem}.`);
    const commit = (await this.commitOf(ref)) ?? (await this.commitOf(ORIGIN + ref));
    if (commit) return commit;
    if ((await this.allRefs()).length === 0) throw new RefProblem('the repository is empty: it has no commit yet.');
    const cause =
      ref === 'HEAD'
        ? "the repository's HEAD is unborn: it names a branch with no commit. Name another with --ref."
        : `there is no branch, tag or commit "${ref}".`;
    throw new RefProblem(`${cause} ${await this.adviceOnRefs()}`);
  }

  /** The branch that HEAD stands for, if that can be told. */
  async headName(commit: string): Promise<string> {
    const target = await this.git.ask('symbolic-ref', '--quiet', 'HEAD');
    if (target?.startsWith('refs/heads/')) return target.slice('refs/heads/'.length);
    // A fetch learns the commit of the remote's HEAD, but not its name.
    const branches = (await this.allRefs()).filter((ref) => ref.namespace === 'refs/heads/' && ref.commit === commit);
    return branches.length === 1 ? branches[0].name : 'HEAD';
  }

  /** The tags and branches that a glob matches, newest first. */
  async matching(glob: string): Promise<Ref[]> {
    const matches = refMatcher(glob);
    const refs = (await this.allRefs()).filter(({ name }) => matches(name));
    if (refs.length > 0) return refs.map(({ name, commit }) => ({ name, commit }));
    throw new RefProblem(`versions "${glob}" matches no tag or branch. ${await this.adviceOnRefs()}`);
  }

  tree(commit: string): Promise<TreeEntry[]> {
    const tree = this.trees.get(commit) ?? this.readTree(commit);
    this.trees.set(commit, tree);
    return tree;
  }

  async isShallow(): Promise<boolean> {
    return (await this.git.ask('rev-parse', '--is-shallow-repository')) === 'true';
  }

  /** Runs a command that reads objects. */
  read(args: string[], input?: string): Promise<Buffer> {
    return this.git.bytes(args, input).catch((error: unknown) => {
      throw missingObjects(errorMessage(error));
    });
  }

  private async readTree(commit: string): Promise<TreeEntry[]> {
    const listing = (await this.read(['ls-tree', '-r', '-l', '-z', commit])).toString();
    return [...listing.matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]*)\0/g)].map(([, mode, id, size, path]) => {
      if (size === 'BAD') throw missingObjects(`the object ${id} is missing`);
      return { mode, id, size: Number(size) || 0, path };
    });
  }

  private allRefs(): Promise<(Ref & { namespace: string })[]> {
    this.refs ??= this.readRefs();
    return this.refs;
  }

  private async readRefs(): Promise<(Ref & { namespace: string })[]> {
    const format = '--format=%(refname) %(objecttype) %(objectname) %(*objecttype) %(*objectname)';
    const order = ['--sort=-version:refname', '--sort=-creatordate'];
    const listing = await this.git.run('for-each-ref', ...order, format, 'refs/tags', 'refs/heads', 'refs/remotes');
    const refs: (Ref & { namespace: string })[] = [];
    for (const line of listing.split('\n')) {
      const [full, type, id, taggedType, taggedId] = line.split(' ');
      const commit =
        taggedType === 'tag' ? await this.commitOf(id) : type === 'commit' ? id : taggedType === 'commit' && taggedId;
      if (!commit || full.endsWith('/HEAD')) continue;
      for (const namespace of NAMESPACES.filter((namespace) => full.startsWith(namespace))) {
        refs.push({ name: full.slice(namespace.length).normalize('NFC'), commit, namespace });
      }
    }
    const byPriority = refs.toSorted((a, b) => NAMESPACES.indexOf(b.namespace) - NAMESPACES.indexOf(a.namespace));
    const owners = new Map(byPriority.map((ref) => [ref.name, ref]));
    return refs.filter((ref) => owners.get(ref.name) === ref);
  }

  private async adviceOnRefs(): Promise<string> {
    const names = (await this.allRefs()).slice(0, 8).map(({ name }) => name);
    const shallow = (await this.isShallow()) ? ' The clone is shallow: "git fetch --unshallow --tags" gets more.' : '';
    return `${names.length > 0 ? `The newest are ${names.join(', ')}.` : 'It has no tag or branch.'}${shallow}`;
  }
}

function missingObjects(cause: string): RefProblem {
  return new RefProblem(
    cause.includes('promisor remote')
      ? 'this partial clone lacks objects that are needed, and a build fetches nothing into it. Use a full clone, or its URL as the root.'
      : `git cannot read the repository's objects: ${cause}\nCheck it with "git fsck".`,
  );
}
