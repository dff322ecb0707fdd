/** Lists the commits of a project and of its versions under their short ids, and finds which of them each one has. */
import { admitCommits } from '../gate/admit-commits.ts';
import type { WithheldPaths } from '../gate/withheld-paths.ts';
import { NotInRepository } from '../sources/git/repository.ts';
import { byPath } from '../sources/source.ts';
import type { PastTreeRecord, Skipped } from '../store/manifest.ts';
import { historyLimit, type Rules } from '../store/rules.ts';
import type { HistoryLog, NamedCommit } from './tree-plan.ts';

const SHORT_ID_CHARS = 9;

export class CommitHistory {
  /** The project's commit, and then its versions'. */
  private readonly tips: string[];
  /** The limit holds for each apart, so that a version's commits never crowd out the project's own. */
  private readonly revisions: string[][];

  /** `unserved` are the files that pass the rules on names, and yet are not served: too large, or binary. */
  constructor(
    private readonly withheld: WithheldPaths,
    private readonly rules: Rules,
    tip: string,
    versions: readonly string[],
    private readonly unserved: ReadonlyMap<string, Skipped>,
  ) {
    this.tips = [...new Set([tip, ...versions])];
    this.revisions = this.tips.length > 1 ? [[tip], [...this.tips.slice(1), `^${tip}`]] : [[tip]];
  }

  /** With `roots`, the first commits of all that a server may read, it also finds the former names in all of that. */
  async list(roots?: readonly string[]): Promise<{ commits: NamedCommit[]; skipped: Skipped[]; log: HistoryLog }> {
    const { withheld, rules, tips } = this;
    const byName = await withheld.filterSince([], () => undefined);
    const former = roots && (await withheld.searchFormerNames(roots, byName));
    const filter = former && byName.alsoWithholding(former.laterName);
    const listing = await admitCommits(withheld, this.revisions, historyLimit(rules), this.unserved, filter);
    const { commits, parents, skipped, shallowAfter, isShallow } = listing;
    if (shallowAfter !== undefined && rules.history !== 'all') {
      throw new NotInRepository(
        `this shallow clone lacks the history that is asked for. Run "git fetch --unshallow" there, or use --history ${shallowAfter}, or --history all for as much as it has.`,
      );
    }
    const shortIds = new Map<string, number>();
    for (const id of parents.keys()) shortIds.set(shortId(id), (shortIds.get(shortId(id)) ?? 0) + 1);
    const named = commits.map((commit) => {
      const short = shortId(commit.id);
      return { path: shortIds.get(short) === 1 ? short : commit.id, commit };
    });
    const lacking = await Promise.all(tips.map(async (tip) => [tip, await this.findLacking(tip, commits)]));
    const log = {
      order: named.map(({ path }) => path).join(' '),
      lacking: Object.fromEntries(lacking),
      paths: [...new Set(commits.flatMap((commit) => commit.files.map(([, path]) => path)))],
      cutAt: Object.fromEntries(tips.map((tip) => [tip, firstUnread(tip, parents).map(shortId).join(' ')])),
      isShallow: isShallow || undefined,
      formerNames: former?.list,
    };
    return { commits: named.sort(byPath), skipped, log };
  }

  /** Whether an earlier listing, made with the same paths withheld, is what `list` would give today. */
  stillHolds({ log, skipped }: PastTreeRecord): boolean {
    // A shallow clone may have been deepened, which moves no ref.
    if (!log?.cutAt || log.isShallow || `${Object.keys(log.cutAt)}` !== `${this.tips}`) return false;
    return !log.paths.some((path) => this.unserved.has(path)) && skipped.every(({ path }) => this.unserved.has(path));
  }

  /** In base 64, a bit for each of these commits: 1 if `tip` lacks it. */
  private async findLacking(tip: string, commits: readonly { id: string }[]): Promise<string> {
    const limit = `--max-count=${historyLimit(this.rules)}`;
    const listings = await Promise.all(
      this.revisions.map((revisions) =>
        this.withheld.repository.read(['rev-list', limit, ...revisions, `^${tip}`, '--']),
      ),
    );
    const lacked = new Set(listings.flatMap((listing) => listing.toString().split('\n')));
    const bits = Buffer.alloc(Math.ceil(commits.length / 8));
    for (const [at, { id }] of commits.entries()) if (lacked.has(id)) bits[at >> 3] |= 1 << (at & 7);
    return bits.toString('base64');
  }
}

/** The commits at which a walk back from `tip` leaves those that were read. */
function firstUnread(tip: string, parents: ReadonlyMap<string, string[]>): string[] {
  const reached = new Set([tip]);
  for (const id of reached) for (const parent of parents.get(id) ?? []) reached.add(parent);
  return [...reached].filter((id) => !parents.has(id));
}

function shortId(id: string): string {
  return id.slice(0, SHORT_ID_CHARS);
}
