/** The graph of the commits in reach: which has which, and by which merge. */
import type { Repository } from './repository.ts';

export class Ancestry {
  /** Newest first, and no commit before one of its children. */
  readonly commits: readonly string[];
  private readonly places: Map<string, number>;
  /** For each of `commits`, the places of its parents. */
  private readonly parents: number[][];

  /** `cutOff` are the oldest commits of a shallow clone, which git shows as if they had added every file. */
  private constructor(
    rows: readonly string[][],
    readonly cutOff: ReadonlySet<string>,
  ) {
    this.commits = rows.map(([commit]) => commit);
    this.places = new Map(this.commits.map((commit, at) => [commit, at]));
    this.parents = rows.map(([, ...parents]) => parents.flatMap((parent) => this.places.get(parent) ?? []));
  }

  static async read(repository: Repository, tips: readonly string[]): Promise<Ancestry> {
    const [lines, isShallow] = await Promise.all([
      repository.readLines(['rev-list', '--parents', '--date-order', '--stdin'], tips),
      repository.isShallow(),
    ]);
    const rows = lines.map((line) => line.split(' '));
    const cutOff = new Set<string>();
    for (const [root] of isShallow ? rows.filter((row) => row.length === 1) : []) {
      if (await repository.isShallowEnd(root)) cutOff.add(root);
    }
    return new Ancestry(rows, cutOff);
  }

  has(commit: string): boolean {
    return this.places.has(commit);
  }

  /** How many commits are newer. */
  age(commit: string): number {
    return this.places.get(commit) ?? -1;
  }

  parentsOf(commit: string): string[] {
    return (this.parents[this.age(commit)] ?? []).map((at) => this.commits[at]);
  }

  /** A test of whether a commit is `ancestor` or comes after it. */
  findDescendants(ancestor: string): (commit: string) => boolean {
    const flags = new Uint8Array(this.commits.length);
    flags[this.age(ancestor)] = 1;
    for (let at = this.age(ancestor) - 1; at >= 0; at--) {
      if (this.parents[at].some((parent) => flags[parent])) flags[at] = 1;
    }
    return (commit) => flags[this.age(commit)] === 1;
  }

  /** A test of whether `tip` has a commit. */
  findAncestors(tip: string): (commit: string) => boolean {
    const flags = new Uint8Array(this.commits.length);
    flags[this.age(tip)] = 1;
    for (const [at, parents] of this.parents.entries()) if (flags[at]) for (const parent of parents) flags[parent] = 1;
    return (commit) => flags[this.age(commit)] === 1;
  }

  /**
   * The merges by which a commit reached `tip`: first the one on the line of `tip`'s first parents, and last the one
   * that merged the commit's own branch. None if it was made on that line.
   */
  findMerges(commit: string, tip: string): string[] {
    const hasIt = this.findDescendants(commit);
    const merges: string[] = [];
    for (let at: string | undefined = tip; at !== undefined && at !== commit; ) {
      const parents = this.parentsOf(at);
      const next = parents.find(hasIt);
      if (next !== undefined && next !== parents[0]) merges.push(at);
      at = next;
    }
    return merges;
  }
}
