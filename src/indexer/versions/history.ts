import { createHash } from 'node:crypto';
import type { WithheldPaths } from '../../gate/withheld-paths.ts';
import { readLog } from '../../sources/git/commit-log.ts';
import { byPath, type CommitAddress, type Listing, type SourceFile } from '../../sources/source.ts';
import type { PastTreeRecord, Skipped } from '../../store/manifest.ts';

export type Log = NonNullable<PastTreeRecord['log']>;

const SHORT_ID_CHARS = 9;
const MAX_MESSAGE_CHARS = 100_000;

/** A project's commit messages, as a file for each commit that touches a served file. */
export class History {
  /** `unserved` are the files that pass the rules on names, and yet are not served: too large, or binary. */
  constructor(
    private readonly withheld: WithheldPaths,
    private readonly tip: string,
    private readonly count: number,
    private readonly unserved: ReadonlyMap<string, Skipped>,
  ) {}

  async list(): Promise<Omit<Listing, 'facts'> & Omit<Log, 'lacking'>> {
    const { withheld } = this;
    const commits = await readLog(withheld.repository, this.tip, this.count);
    // A merge is judged against its first parent.
    const allChanges = await withheld.changes.changes(
      commits.map(({ id, parents }) => ({ commit: id, parent: parents[0] })),
    );
    const ids = new Set(commits.map(({ id }) => id));
    const oldest = commits.flatMap(({ id, parents }) =>
      parents.length > 0 ? parents.filter((parent) => !ids.has(parent)) : id,
    );
    const touched = allChanges.flatMap((changes) => changes.map(({ path }) => path));
    const filter = (await withheld.filterSince([...new Set(oldest)])).including(touched);
    const shortIds = new Map<string, number>();
    for (const { id } of commits) shortIds.set(shortId(id), (shortIds.get(shortId(id)) ?? 0) + 1);

    const files: SourceFile[] = [];
    const paths = new Set<string>();
    const skipped = new Map<string, Skipped>();
    for (const [at, { id, date, author, message, parents }] of commits.entries()) {
      const served: CommitAddress['files'] = [];
      for (const { status, path, modes } of allChanges[at]) {
        // A change tells of the file as it was before, and as it is after.
        if (filter.skipOf(path, parents[0] ?? id) ?? filter.skipOf(path, id)) continue;
        const unserved = this.unserved.get(path);
        if (unserved) skipped.set(path, { path, reason: unserved.reason });
        if (unserved || !modes.some((mode) => mode.startsWith('100'))) continue;
        served.push([status === 'T' ? 'M' : status, path]);
        paths.add(path);
      }
      if (served.length === 0) continue;
      const whole =
        message.length > MAX_MESSAGE_CHARS
          ? message.slice(0, message.lastIndexOf('\n', MAX_MESSAGE_CHARS) + 1)
          : message;
      // A commit never changes, but which of its files are served can.
      const digest = createHash('sha256').update(served.join('\0')).digest().readUIntBE(0, 6);
      files.push({
        path: shortIds.get(shortId(id)) === 1 ? shortId(id) : id,
        stamp: [whole.length, digest, 0, id],
        address: { kind: 'commit', date, author, message: whole, files: served },
      });
    }
    const order = files.map(({ path }) => path).join(' ');
    return { files: files.sort(byPath), skipped: [...skipped.values()], warnings: [], order, paths: [...paths] };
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
