import { createHash } from 'node:crypto';
import { admitCommits } from '../../gate/admit-commits.ts';
import type { Listing } from '../../gate/listing.ts';
import type { WithheldPaths } from '../../gate/withheld-paths.ts';
import { byPath } from '../../sources/source.ts';
import type { PastTreeRecord, Skipped } from '../../store/manifest.ts';
import type { ListedFile } from '../planned-file.ts';

export type Log = NonNullable<PastTreeRecord['log']>;

const SHORT_ID_CHARS = 9;

/** A project's commit messages, as a file for each commit that touches a served file. */
export class History {
  /** `unserved` are the files that pass the rules on names, and yet are not served: too large, or binary. */
  constructor(
    private readonly withheld: WithheldPaths,
    private readonly tip: string,
    private readonly count: number,
    private readonly unserved: ReadonlyMap<string, Skipped>,
  ) {}

  async list(): Promise<Omit<Listing, 'facts' | 'files'> & { files: ListedFile[] } & Omit<Log, 'lacking'>> {
    const { commits, ids, skipped } = await admitCommits(this.withheld, this.tip, this.count, this.unserved);
    const shortIds = new Map<string, number>();
    for (const id of ids) shortIds.set(shortId(id), (shortIds.get(shortId(id)) ?? 0) + 1);
    const files = commits.map((commit): ListedFile => {
      const { id, message } = commit;
      // A commit never changes, but which of its files are served can.
      const digest = createHash('sha256').update(commit.files.join('\0')).digest().readUIntBE(0, 6);
      const path = shortIds.get(shortId(id)) === 1 ? shortId(id) : id;
      return { path, stamp: [message.length, digest, 0, id], address: { kind: 'commit', commit } };
    });
    const order = files.map(({ path }) => path).join(' ');
    const paths = new Set(commits.flatMap((commit) => commit.files.map(([, path]) => path)));
    return { files: files.sort(byPath), skipped, warnings: [], order, paths: [...paths] };
  }

  /** Whether an earlier listing of the same commits, with the same paths withheld, left out the files that are unserved today. */
  stillHolds({ log, skipped }: PastTreeRecord): boolean {
    return !log?.paths.some((path) => this.unserved.has(path)) && skipped.every(({ path }) => this.unserved.has(path));
  }

  /** A bit for each commit of `order`: 1 if the version at `commit` lacks it. */
  async lackedBy(commit: string, order: string): Promise<string> {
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
