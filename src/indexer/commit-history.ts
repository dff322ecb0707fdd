/** Lists the commits of a history under their short ids, and finds which of them each version lacks. */
import { admitCommits } from '../gate/admit-commits.ts';
import type { WithheldPaths } from '../gate/withheld-paths.ts';
import { byPath } from '../sources/source.ts';
import type { PastTreeRecord, Skipped } from '../store/manifest.ts';
import type { NamedCommit } from './tree-plan.ts';

const SHORT_ID_CHARS = 9;

export class CommitHistory {
  /** `unserved` are the files that pass the rules on names, and yet are not served: too large, or binary. */
  constructor(
    private readonly withheld: WithheldPaths,
    private readonly tip: string,
    private readonly count: number,
    private readonly unserved: ReadonlyMap<string, Skipped>,
  ) {}

  /** `order` and `paths` are for the record's `log`. */
  async list(): Promise<{ commits: NamedCommit[]; skipped: Skipped[]; order: string; paths: string[] }> {
    const { commits, ids, skipped } = await admitCommits(this.withheld, this.tip, this.count, this.unserved);
    const shortIds = new Map<string, number>();
    for (const id of ids) shortIds.set(shortId(id), (shortIds.get(shortId(id)) ?? 0) + 1);
    const named = commits.map((commit) => {
      const short = shortId(commit.id);
      return { path: shortIds.get(short) === 1 ? short : commit.id, commit };
    });
    const order = named.map(({ path }) => path).join(' ');
    const paths = new Set(commits.flatMap((commit) => commit.files.map(([, path]) => path)));
    return { commits: named.sort(byPath), skipped, order, paths: [...paths] };
  }

  /** Whether an earlier listing of the same commits, with the same paths withheld, left out the files that are unserved today. */
  stillHolds({ log, skipped }: PastTreeRecord): boolean {
    return !log?.paths.some((path) => this.unserved.has(path)) && skipped.every(({ path }) => this.unserved.has(path));
  }

  /** A bit for each commit of `order`: 1 if the version at `commit` lacks it. */
  async findLacking(commit: string, order: string): Promise<string> {
    const listing = await this.withheld.repository.read([
      'rev-list',
      `--max-count=${this.count}`,
      this.tip,
      `^${commit}`,
      '--',
    ]);
    const ids = listing.toString().split('\n');
    const lacked = new Set([...ids, ...ids.map(shortId)]);
    const names = order.split(' ');
    const bits = Buffer.alloc(Math.ceil(names.length / 8));
    for (const [at, name] of names.entries()) if (lacked.has(name)) bits[at >> 3] |= 1 << (at & 7);
    return bits.toString('base64');
  }
}

function shortId(id: string): string {
  return id.slice(0, SHORT_ID_CHARS);
}
