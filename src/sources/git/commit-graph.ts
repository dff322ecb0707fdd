/** The commits that some tips have and some bases lack. */
import type { Repository } from './repository.ts';

/** A commit's id, and those of its parents. */
export interface CommitNode {
  id: string;
  parents: readonly string[];
}

export class CommitGraph {
  /** Each comes after its parents. */
  readonly commits: CommitNode[] = [];
  private readonly places = new Map<string, number>();
  /** The places of each commit's parents. */
  private readonly parents: number[][] = [];
  /** For a commit, a flag for each of `commits` that descends from it. */
  private readonly descendants = new Map<string, Uint8Array>();

  /** `seen` are further bases, which git may have pruned since. One that is gone leaves nothing out. */
  static read(
    repository: Repository,
    tips: readonly string[],
    base?: string,
    seen?: readonly string[],
  ): Promise<CommitGraph> {
    return new CommitGraph().addFrom(repository, tips, base, seen);
  }

  /**
   * As `read`. `listed` are commits of the tips that the caller has already, newest first. If they lead down to the base
   * with no gap, git is asked only for the rest.
   */
  static complete(
    repository: Repository,
    tips: readonly string[],
    base: string,
    listed: readonly CommitNode[],
  ): Promise<CommitGraph> {
    const graph = new CommitGraph();
    for (const commit of listed.toReversed()) {
      if (commit.id === base) continue;
      const isJoined = commit.parents.length > 0 && commit.parents.every((id) => id === base || graph.has(id));
      if (!isJoined) return CommitGraph.read(repository, tips, base);
      graph.add(commit);
    }
    return graph.addFrom(
      repository,
      tips,
      base,
      tips.filter((tip) => graph.has(tip)),
    );
  }

  private async addFrom(
    repository: Repository,
    tips: readonly string[],
    base?: string,
    seen: readonly string[] = [],
  ): Promise<this> {
    const bases = [...(base ? [base] : []), ...seen];
    const range = [...tips, ...bases.map((commit) => `^${commit}`)];
    const options = ['--parents', '--topo-order', '--reverse', ...(seen.length > 0 ? ['--ignore-missing'] : [])];
    for (const line of await repository.readLines(['rev-list', ...options, '--stdin'], range)) {
      const [id, ...parents] = line.split(' ');
      if (!this.has(id)) this.add({ id, parents });
    }
    return this;
  }

  private add(commit: CommitNode): void {
    this.parents.push(commit.parents.map((id) => this.places.get(id)).filter((place) => place !== undefined));
    this.places.set(commit.id, this.commits.push(commit) - 1);
  }

  has(commit: string): boolean {
    return this.places.has(commit);
  }

  /** Those of `commits` that this one has, itself included. */
  ancestorsOf(commit: string): CommitNode[] {
    const place = this.places.get(commit);
    const reached = new Set(place === undefined ? [] : [place]);
    for (const at of reached) for (const parent of this.parents[at]) reached.add(parent);
    return [...reached].map((at) => this.commits[at]);
  }

  /** Whether `commit` is `ancestor` or comes after it. */
  descends(commit: string, ancestor: string): boolean {
    const flags = this.descendants.get(ancestor) ?? this.findDescendants(ancestor);
    return commit === ancestor || flags[this.places.get(commit) ?? -1] === 1;
  }

  private findDescendants(ancestor: string): Uint8Array {
    const flags = new Uint8Array(this.commits.length);
    const place = this.places.get(ancestor);
    for (let at = place ?? 0; at < flags.length; at++) {
      if (at === place || this.parents[at].some((parent) => flags[parent] === 1)) flags[at] = 1;
      else if (place === undefined && this.commits[at].parents.includes(ancestor)) flags[at] = 1;
    }
    this.descendants.set(ancestor, flags);
    return flags;
  }
}

const SHORT_ID_CHARS = 9;

export function shortId(commit: string): string {
  return commit.slice(0, SHORT_ID_CHARS);
}
