/** The commits that some tips have and some bases lack. */
import type { Repository } from './repository.ts';

export class CommitGraph {
  private readonly places = new Map<string, number>();
  /** The places of each commit's parents. */
  private readonly parents: number[][];
  /** For a commit, a flag for each of `commits` that descends from it. */
  private readonly descendants = new Map<string, Uint8Array>();

  /** Each of `commits` is an id and then those of its parents, which come earlier in the list. */
  private constructor(readonly commits: readonly string[][]) {
    this.parents = commits.map((ids, at) => {
      this.places.set(ids[0], at);
      return ids
        .slice(1)
        .map((id) => this.places.get(id))
        .filter((place) => place !== undefined);
    });
  }

  /** `seen` are further bases, which git may have pruned since. One that is gone leaves nothing out. */
  static async read(
    repository: Repository,
    tips: readonly string[],
    base?: string,
    seen?: readonly string[],
  ): Promise<CommitGraph> {
    const bases = [...(base ? [base] : []), ...(seen ?? [])];
    const range = [...tips, ...bases.map((commit) => `^${commit}`)].map((commit) => `${commit}\n`).join('');
    const options = ['--parents', '--topo-order', '--reverse', ...(seen ? ['--ignore-missing'] : [])];
    const listing = await repository.read(['rev-list', ...options, '--stdin'], range);
    const lines = listing.toString().split('\n').slice(0, -1);
    return new CommitGraph(lines.map((line) => line.split(' ')));
  }

  has(commit: string): boolean {
    return this.places.has(commit);
  }

  /** Those of `commits` that this one has, itself included. */
  ancestorsOf(commit: string): string[][] {
    const place = this.places.get(commit);
    const reached = new Set(place === undefined ? [] : [place]);
    for (const at of reached) for (const parent of this.parents[at]) reached.add(parent);
    return [...reached].map((at) => this.commits[at]);
  }

  /** Whether `commit` is `ancestor` or comes after it. */
  descends(commit: string, ancestor: string): boolean {
    const flags = this.descendants.get(ancestor) ?? this.findDescendants(ancestor);
    return commit === ancestor || this.isFlagged(flags, commit);
  }

  private findDescendants(ancestor: string): Uint8Array {
    const flags = new Uint8Array(this.commits.length);
    const place = this.places.get(ancestor);
    for (let at = place ?? 0; at < flags.length; at++) {
      if (at === place || this.parents[at].some((parent) => flags[parent] === 1)) flags[at] = 1;
      else if (place === undefined && this.commits[at].includes(ancestor)) flags[at] = 1;
    }
    this.descendants.set(ancestor, flags);
    return flags;
  }

  private isFlagged(flags: Uint8Array, commit: string): boolean {
    const at = this.places.get(commit);
    return at !== undefined && flags[at] === 1;
  }
}
