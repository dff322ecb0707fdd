/** Reads one commit: its message, its changed files on both sides, the first release that has it, and its merges. */
import { type ChangeSides, regularSides } from '../gate/admit-changes.ts';
import type { ServedFile } from '../gate/gate.ts';
import { MAX_PATCH_BYTES, MAX_PATCH_FILES } from '../limits.ts';
import { globMatcher } from '../search/unindexed.ts';
import type { Ref } from '../sources/git/repository.ts';
import { isWithin } from '../text/paths.ts';
import type { ChangeView, CommitFacts } from './change-view.ts';
import { PastProblem } from './past-refusal.ts';

interface CommitRequest {
  id: string;
  /** A file, a folder or a glob, or empty. */
  inside: string;
  stopAt: number;
}

export interface ChangedFile {
  before?: ServedFile & { path: string };
  after?: ServedFile & { path: string };
}

export interface CommitAnswer {
  commit: CommitFacts;
  files: ChangedFile[];
  /** How many files have a side that is not served, for its size or content. */
  notCompared: number;
  /** The files that the limits left unread. */
  unread?: { count: number; first: string };
  release?: string;
  isInServed: boolean;
  /** The merge of its own branch, and then the one into the served branch, if that is another. */
  merges: Pick<CommitFacts, 'id' | 'date' | 'subject'>[];
}

const STABLE = /^(.*[/@_-])?(v\d+|v?\d+(\.\d+)+)([.-](release|rel|final|ga|sp\d+|p\d+|post\d+))*(\+.*)?$/i;
/** A pre-release that ends in numbers, as `1.0-rc-1.2` does, would pass for a prefix and a version. */
const VERSION_IN_PREFIX = /\d\.\d.*[_-]v?\d+\.\d/;
const HAS_VERSION = /\d\.\d/;

export async function readCommit(view: ChangeView, { id, inside, stopAt }: CommitRequest): Promise<CommitAnswer> {
  const { past, ancestry } = view;
  const found = await past.reach.resolve(past.repository, id);
  if (found.kind === 'ambiguous') throw new PastProblem({ kind: 'ambiguous id' });
  if (found.kind !== 'commit') throw new PastProblem({ kind: 'unknown commit' });
  const { commit } = found;
  if (ancestry.cutOff.has(commit)) throw new PastProblem({ kind: 'no parent', isShallow: true });

  await view.focusOn(commit);
  const release = findFirstRelease(view, commit);
  const hasIt = ancestry.findDescendants(commit);
  const tips = [past.project.commit, release?.commit, ...past.reach.refs.map((ref) => ref.commit)];
  const merges = ancestry.findMerges(commit, tips.find((tip) => tip && hasIt(tip)) ?? commit);
  const named = [...new Set([...merges.slice(-1), ...merges.slice(0, 1)])];
  const [all, ...ofMerges] = await Promise.all([
    readAdmitted(view, commit, true),
    ...named.map((merge) => readAdmitted(view, merge, false)),
  ]);
  const chosen = choose(all, inside);
  const { served, ...patch } = await readFiles(view, commit, chosen, stopAt);
  const described = await view.describe(
    new Map([[commit, served], ...named.map((merge, at): [string, ChangeSides[]] => [merge, ofMerges[at]])]),
  );
  const facts = described.get(commit);
  // With a path, the refusal is the same whether the commit is withheld, lacks that path, or does not exist.
  if (!facts) throw new PastProblem({ kind: 'unknown commit' });
  return {
    commit: facts,
    ...patch,
    release: release?.name,
    isInServed: hasIt(past.project.commit ?? ''),
    merges: named.flatMap((merge) => {
      const facts = described.get(merge);
      return facts ? { id: facts.id, date: facts.date, subject: facts.subject } : [];
    }),
  };
}

async function readAdmitted(view: ChangeView, commit: string, findsRenames: boolean): Promise<ChangeSides[]> {
  const changes = await view.patches.readChanges(view.stepTo(commit), findsRenames);
  return changes.flatMap((change) => view.admit(commit, regularSides(change)) ?? []);
}

/** A name wins over a glob, since a bracket may be part of one. */
function choose(changes: ChangeSides[], inside: string): ChangeSides[] {
  if (inside === '') return changes;
  const where = (test: (path: string) => boolean): ChangeSides[] =>
    changes.filter(({ before, after }) => [before, after].some((path) => path !== undefined && test(path)));
  const named = where((path) => isWithin(path, [inside]));
  return named.length > 0 ? named : where(globMatcher(inside));
}

/** Reads files in order until a limit is met. `served` are the changes that the commit's list of files may name. */
async function readFiles(
  view: ChangeView,
  commit: string,
  changes: readonly ChangeSides[],
  stopAt: number,
): Promise<Pick<CommitAnswer, 'files' | 'notCompared' | 'unread'> & { served: ChangeSides[] }> {
  const files: ChangedFile[] = [];
  const served: ChangeSides[] = [];
  let done = 0;
  await view.finishes(stopAt, async (signal) => {
    const first = changes.slice(0, MAX_PATCH_FILES);
    const listed = new Map((await view.list(commit, first)).map((entry) => [entry.change, entry]));
    let bytes = 0;
    for (; done < first.length && bytes < MAX_PATCH_BYTES; done++) {
      signal.throwIfAborted();
      const change = first[done];
      const entry = listed.get(change);
      const texts = entry && (await view.read(entry));
      if (!texts) continue;
      const [before, after] = (['before', 'after'] as const).map((side) => {
        const [file, path] = [texts[side], change[side]];
        bytes += Buffer.byteLength(file?.text ?? '');
        return file && path !== undefined ? { ...file, path } : undefined;
      });
      files.push({ before, after });
      served.push(change);
    }
  });
  const rest = changes.slice(done);
  const unread = rest.length > 0 ? { count: rest.length, first: rest[0].after ?? rest[0].before ?? '' } : undefined;
  return { files, notCompared: done - files.length, unread, served: [...served, ...rest] };
}

/** The oldest tag that has the commit: a stable version before a pre-release, and that before any other tag. */
export function findFirstRelease({ past, ancestry }: ChangeView, commit: string): Ref | undefined {
  const hasIt = ancestry.findDescendants(commit);
  const tags = past.reach.refs.filter((ref) => ref.isTag && hasIt(ref.commit));
  const rank = ({ name }: Ref): number =>
    STABLE.test(name) && !VERSION_IN_PREFIX.test(name) ? 0 : HAS_VERSION.test(name) ? 1 : 2;
  // Of two tags of one commit, such as `v2` and `v2.0.0`, the longer is the one that does not move.
  return tags.sort(
    (a, b) =>
      rank(a) - rank(b) ||
      ancestry.age(b.commit) - ancestry.age(a.commit) ||
      b.name.length - a.name.length ||
      a.name.localeCompare(b.name, 'en', { numeric: true }),
  )[0];
}
