import { createHash } from 'node:crypto';
import type { HiddenProjectRecord, Skipped } from '../../store/manifest.ts';
import type { Repository } from '../git/repository.ts';
import { readLog } from '../sources/git-objects/commit-log.ts';
import type { TreeFilter } from '../sources/git-objects/tree-filter.ts';
import { byPath, type CommitAddress, type Listing, type SourceFile } from '../sources/source.ts';

export type Log = NonNullable<HiddenProjectRecord['log']>;

const SHORT_ID_CHARS = 9;
const MAX_MESSAGE_CHARS = 100_000;

/** A project's commit messages, as a file for each commit that touches a served file. */
export class History {
  /** `unserved` are the files that pass the rules on names, and yet are not served: too large, or binary. */
  constructor(
    private readonly repository: Repository,
    private readonly tip: string,
    private readonly count: number,
    private readonly filter: TreeFilter,
    private readonly unserved: ReadonlyMap<string, Skipped>,
  ) {}

  async list(): Promise<Omit<Listing, 'facts'> & Omit<Log, 'lacking'>> {
    const commits = await readLog(this.repository, this.tip, this.count);
    const filter = this.filter.including(commits.flatMap(({ changes }) => changes.map(({ path }) => path)));
    const shortIds = new Map<string, number>();
    for (const { id } of commits) shortIds.set(shortId(id), (shortIds.get(shortId(id)) ?? 0) + 1);

    const files: SourceFile[] = [];
    const paths = new Set<string>();
    const skipped = new Map<string, Skipped>();
    for (const { id, date, author, message, changes } of commits) {
      const served: CommitAddress['files'] = [];
      for (const { status, path, modes } of changes) {
        const skip = (await filter.skipOf(path)) ?? this.unserved.get(path);
        // Only what can change while the rules stay is recorded, for `stillHolds`.
        if (skip && (skip.reason === 'no longer tracked' || this.unserved.has(path)))
          skipped.set(path, { path, reason: skip.reason });
        if (skip || !modes.some((mode) => mode.startsWith('100'))) continue;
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

  /** Whether an earlier listing of the same commits, under the same rules, names the files that are served today. */
  async stillHolds({ log, skipped }: HiddenProjectRecord): Promise<boolean> {
    const filter = this.filter.including(log?.paths ?? []);
    const isServed = async (path: string): Promise<boolean> => !this.unserved.has(path) && !(await filter.skipOf(path));
    for (const path of log?.paths ?? []) if (!(await isServed(path))) return false;
    for (const { path } of skipped) if (await isServed(path)) return false;
    return true;
  }

  /** A bit for each commit of `order`: 1 if the version at `commit` lacks it. */
  async lackedBy(commit: string, order: string): Promise<string> {
    const listing = await this.repository.read(['rev-list', `--max-count=${this.count}`, this.tip, `^${commit}`, '--']);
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
