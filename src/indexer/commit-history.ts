/** Lists the commits of a project and of its versions under their short ids, and finds which of them each one has. */

import { isDeepStrictEqual } from 'node:util';
import { tally } from '../collections.ts';
import { admitCommits, listCommits } from '../gate/admit-commits.ts';
import type { FoundNames } from '../gate/former-names.ts';
import type { WithheldPaths } from '../gate/withheld-paths.ts';
import { shortId } from '../sources/git/commit-graph.ts';
import type { Reach } from '../sources/git/reach.ts';
import { NotInRepository } from '../sources/git/repository.ts';
import { byPath } from '../sources/source.ts';
import type { PastTreeRecord, Skipped } from '../store/manifest.ts';
import { historyLimit, type Rules } from '../store/rules.ts';
import type { ListedHistory, NamedCommit, StoredCommit } from './tree-plan.ts';

type Parents = ReadonlyMap<string, string[]>;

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

  /**
   * `reach` is the commits that a server may read, all of which are then searched for former names. `before` is the
   * last listing, and `isStored` says whether the index has all its commits as these rules give them.
   */
  async list(reach?: Reach, before?: PastTreeRecord, isStored = false): Promise<ListedHistory> {
    const { withheld, rules, tips } = this;
    const listed = await listCommits(withheld.repository, this.revisions, historyLimit(rules));
    const { commits: all, shallowAfter, isShallow } = listed;
    if (shallowAfter !== undefined && rules.history !== 'all') {
      throw new NotInRepository(
        `this shallow clone lacks the history that is asked for. Run "git fetch --unshallow" there, or use --history ${shallowAfter}, or --history all for as much as it has.`,
      );
    }
    const parents = new Map(all.map(({ id, parents }) => [id, parents]));
    const ends = tips.map((tip) => findEnds(tip, parents));
    // The roots of a history that was listed whole need no second walk.
    const [{ unread: cut, roots: ownRoots }] = ends;
    const walked = cut.length === 0 ? { tip: tips[0], roots: ownRoots } : undefined;
    const roots = await reach?.findRoots(withheld.repository, walked);
    const byName = await withheld.filterSince([], () => undefined);
    const earlier = { list: before?.log?.formerNames ?? [], checkpoint: before?.log?.checkpoint };
    const listedEnds = ends.filter((_, at) => parents.has(tips[at]));
    const oldest = roots ?? [...new Set(listedEnds.flatMap((each) => [...each.unread, ...each.roots]))];
    const former = await withheld.searchFormerNames(oldest, byName, { earlier, listed: all });

    // How a glob with brackets is read depends on the names in all the commits.
    const isJudgedAlike = isStored && !byName.hasBrackets && (former.differsIn || isSameSearch(earlier, former));
    const kept = isJudgedAlike && before && this.hasSameUnserved(before) ? findKept(before, parents) : undefined;
    for (const id of former.differsIn ?? []) kept?.read.delete(id);
    const unread = kept ? all.filter(({ id }) => !kept.read.has(id)) : all;
    const listing = await admitCommits(withheld, unread, byName.alsoWithholding(former.laterName), this.unserved);
    const admitted = new Map(listing.commits.map((commit) => [commit.id, commit]));

    const shortIds = new Map(tally(all.map(({ id }) => shortId(id))));
    const named: (NamedCommit & { id: string })[] = [];
    for (const { id } of all) {
      const commit = admitted.get(id) ?? kept?.read.get(id);
      if (commit) named.push({ id, path: shortIds.get(shortId(id)) === 1 ? shortId(id) : id, commit });
    }
    const lacking = await Promise.all(tips.map(async (tip) => [tip, await this.findLacking(tip, named)]));
    const touched = listing.commits.flatMap(({ files }) => files.map(([, path]) => path));
    const log = {
      order: named.map(({ path }) => path).join(' '),
      lacking: Object.fromEntries(lacking),
      paths: [...new Set([...touched, ...(kept?.paths ?? [])])],
      cutAt: Object.fromEntries(tips.map((tip, at) => [tip, ends[at].unread.map(shortId).join(' ')])),
      isShallow: isShallow || undefined,
      formerNames: former.list,
      checkpoint: former.checkpoint,
    };
    const skipped = new Map([...(kept?.skipped ?? []), ...listing.skipped].map((skip) => [skip.path, skip]));
    return { commits: named.sort(byPath), skipped: [...skipped.values()], log };
  }

  /** Whether an earlier listing, made with the same paths withheld, is what `list` would give today. */
  stillHolds(before: PastTreeRecord): boolean {
    const { log } = before;
    // A shallow clone may have been deepened, which moves no ref.
    if (!log?.cutAt || log.isShallow || `${Object.keys(log.cutAt)}` !== `${this.tips}`) return false;
    return this.hasSameUnserved(before);
  }

  private hasSameUnserved({ log, skipped }: PastTreeRecord): boolean {
    return !log?.paths.some((path) => this.unserved.has(path)) && skipped.every(({ path }) => this.unserved.has(path));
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

/** Whether both withhold the same paths in any commit. */
function isSameSearch(a: FoundNames, b: FoundNames): boolean {
  return a.checkpoint !== undefined && a.checkpoint.basis === b.checkpoint?.basis && isDeepStrictEqual(a.list, b.list);
}

/**
 * What can be taken over from the last listing: the commits that it read, each with its name there if it was admitted.
 * If history was rewritten, nothing is, so that the paths of the lost commits leave the index too.
 */
function findKept({ log, files, skipped }: PastTreeRecord, parents: Parents) {
  const tips = Object.keys(log?.cutAt ?? {});
  if (!log?.cutAt || !tips.every((tip) => parents.has(tip))) return undefined;
  const cuts = new Set(Object.values(log.cutAt).flatMap((ids) => ids.split(' ')));
  const stored = new Set(files);
  const read = new Map<string, StoredCommit | undefined>();
  const reach = (id: string): void => {
    const short = shortId(id);
    if (read.has(id) || cuts.has(short)) return;
    const storedAs = stored.has(short) ? short : stored.has(id) ? id : undefined;
    read.set(id, storedAs === undefined ? undefined : { storedAs });
  };
  for (const tip of tips) reach(tip);
  for (const id of read.keys()) for (const parent of parents.get(id) ?? []) reach(parent);
  return { read, paths: log.paths, skipped };
}

/** Where a walk back from `tip` ends: at the commits that were not read, and at those that have no parent. */
function findEnds(tip: string, parents: Parents): { unread: string[]; roots: string[] } {
  const ends: ReturnType<typeof findEnds> = { unread: [], roots: [] };
  const reached = new Set([tip]);
  for (const id of reached) {
    const own = parents.get(id);
    if (!own) ends.unread.push(id);
    else if (own.length === 0) ends.roots.push(id);
    else for (const parent of own) reached.add(parent);
  }
  return ends;
}
