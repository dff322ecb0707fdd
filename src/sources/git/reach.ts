/**
 * Which commits a server may read, and what a client's REF means. A REF is only ever looked up in lists that git has
 * printed, so none of it reaches git, and a commit that is out of reach is as unknown as one that never existed.
 */
import { splitLines } from '../../text/lines.ts';
import type { Ref, Repository } from './repository.ts';

/** The commit that the project is served at, and the branch or `ref` that it was on. */
export interface Served {
  commit?: string;
  name?: string;
}

type Resolution =
  | { kind: 'commit'; commit: string; name?: string }
  | { kind: 'unknown' }
  | { kind: 'ambiguous' }
  | { kind: 'no parent' };

const COMMIT_ID = /^([0-9a-f]{7,64})(\^?)$/i;
/** The three forms of https://go.dev/ref/mod#pseudo-versions. */
const GO_PSEUDO_VERSION = /^v?\d+\.\d+\.\d+-(?:(?:[\w.-]+\.)?0\.)?\d{14}-([0-9a-f]{12})(?:\+incompatible)?$/;
const TAGS = 'refs/tags/';

/** The served commit, the tags and the main remote's branches, as they were when it was read, and their ancestors. */
export class Reach {
  /** The distinct commits that the refs name, sorted. */
  readonly tips: string[];
  /** The id of every commit, each after a line end. */
  private ids?: Buffer;

  /** `refs` are newest first. Where two have one name, the first counts. */
  private constructor(
    readonly refs: readonly (Ref & { isTag: boolean })[],
    /** Where a shallow clone ends. It can be deepened with no ref moving. */
    readonly shallowEnds: string,
  ) {
    this.tips = [...new Set(refs.map(({ commit }) => commit))].sort();
  }

  /** It lists only refs, and so is quick. What `earlier` has learned is kept if the refs name the same commits. */
  static async read(repository: Repository, served: Served, earlier?: Reach): Promise<Reach> {
    const [all, remote] = await Promise.all([repository.listRefs(), findMainRemote(repository)]);
    const branches = [...(repository.isBare ? ['refs/heads/'] : []), ...(remote ? [`refs/remotes/${remote}/`] : [])];
    const refs: (Ref & { isTag: boolean })[] = [];
    for (const namespace of [TAGS, ...branches]) {
      for (const { name: full, commit, isSymbolic } of all) {
        // A symbolic ref may stand for a branch that is out of reach.
        if (!full.startsWith(namespace) || isSymbolic) continue;
        const name = full.slice(namespace.length);
        refs.push({ name, commit, isTag: namespace === TAGS });
        if (namespace.startsWith('refs/remotes/')) refs.push({ name: `${remote}/${name}`, commit, isTag: false });
      }
    }
    const { commit, name } = served;
    if (commit) refs.unshift({ name: 'HEAD', commit, isTag: false });
    if (commit && name) refs.push({ name, commit, isTag: false });
    const reach = new Reach(refs, repository.readShallowEnds());
    if (earlier?.shallowEnds === reach.shallowEnds && `${earlier.tips}` === `${reach.tips}`) reach.ids = earlier.ids;
    return reach;
  }

  /** A ref's name wins over an id. `1.2.0` finds `v1.2.0`. */
  async resolve(repository: Repository, label: string): Promise<Resolution> {
    const ref =
      this.refs.find(({ name }) => name === label) ??
      this.refs.find(({ name }) => name.replace(/(^|[/@])v(?=\d)/, '$1') === label);
    if (ref) return { kind: 'commit', commit: ref.commit, name: ref.name };
    const [, prefix, caret] = COMMIT_ID.exec(label) ?? GO_PSEUDO_VERSION.exec(label) ?? [];
    if (prefix === undefined) return { kind: 'unknown' };
    const [commit, another] = await this.findIds(repository, prefix.toLowerCase());
    if (another) return { kind: 'ambiguous' };
    if (!commit) return { kind: 'unknown' };
    if (!caret) return { kind: 'commit', commit };
    const [line] = await repository.readLines(['rev-list', '--parents', '--max-count=1', commit, '--']);
    const [, parent] = line.split(' ');
    return parent ? { kind: 'commit', commit: parent } : { kind: 'no parent' };
  }

  /** The commits that have no parent. `walked` is a tip whose own are known already. */
  async findRoots(repository: Repository, walked?: { tip: string; roots: string[] }): Promise<string[]> {
    const others = await this.listCommits(repository, '--max-parents=0', ...(walked ? [`^${walked.tip}`] : []));
    return [...new Set([...(walked?.roots ?? []), ...splitLines(others.toString())])].sort();
  }

  /** Gives a test of whether a commit in reach is one that `mainline` lacks. */
  async findOffMainline(repository: Repository, mainline: string): Promise<(commit: string) => boolean> {
    const ids = await this.listCommits(repository, `^${mainline}`);
    return (commit) => ids.includes(commit);
  }

  /** The first two ids that start with these digits. */
  private async findIds(repository: Repository, prefix: string): Promise<string[]> {
    this.ids ??= Buffer.concat([Buffer.from('\n'), await this.listCommits(repository)]);
    const { ids } = this;
    const first = ids.indexOf(`\n${prefix}`);
    return [first, ids.indexOf(`\n${prefix}`, first + 1)]
      .filter((at) => at >= 0)
      .map((at) => ids.toString('latin1', at + 1, ids.indexOf('\n', at + 1)));
  }

  private listCommits(repository: Repository, ...options: string[]): Promise<Buffer> {
    return repository.read(['rev-list', ...options, '--stdin'], this.tips);
  }
}

/** `origin`, or else the only one. */
async function findMainRemote({ git }: Repository): Promise<string | undefined> {
  const remotes = splitLines(await git.run('remote'));
  return remotes.length === 1 ? remotes[0] : 'origin';
}
