/**
 * Finds the names that private files had before they were moved. Such a name is withheld in every commit but those that
 * come after the move, where it belongs to another file.
 */

import { Pacer } from '../pacer.ts';
import { type ChangeReader, type CommitStep, type FileChange, STAGED } from '../sources/git/changes.ts';
import { currentGitScope } from '../sources/git/git-scope.ts';
import type { Repository } from '../sources/git/repository.ts';

/** The private name that the file at `path` in `commit` was later given, if there is one. */
export type LaterName = (path: string, commit: string) => string | undefined;

/** A file's name, the commit that moved it away from there, and the private name that it came to have. */
export type FormerName = [path: string, commit: string, privateName: string];

export interface FormerNames {
  laterName: LaterName;
  /** The same as plain data, which an index can keep. */
  list: FormerName[];
}

interface MoveSearch {
  /** The commits that will be asked about. Their descendants up to `tips` may be asked about too. */
  oldest: readonly string[];
  /** Moves are looked for in these commits and their ancestors. */
  tips: readonly string[];
  /** The default branch. */
  mainline?: string;
  /** The commit that is checked out, on top of which a move may be staged. */
  head?: string;
  isPrivate(path: string): boolean;
  /** What this very search has found before. Only the order of the commits is then read. */
  known?: readonly FormerName[];
}

interface Move {
  from: string;
  /** The files that it may have become. Many moves may share one list. */
  to: readonly string[];
}

interface ReadStep extends CommitStep {
  changes: FileChange[];
  /** Absent until `findMoves` has looked for them. */
  moves?: Move[];
}

/** The id of an empty file, in SHA-1 and SHA-256. That two files are both empty does not show a move. */
const EMPTY_BLOB = /^(e69de29bb2d1d643|473a0f4c3be8a936)/;

export async function findFormerNames(
  repository: Repository,
  reader: ChangeReader,
  search: MoveSearch,
): Promise<FormerNames> {
  const { oldest, tips, mainline, head, isPrivate, known } = search;
  const graph = await CommitGraph.read(
    repository,
    tips,
    await repository.commonAncestor([...oldest, mainline ?? oldest[0]]),
  );
  // For each former name: the commits that moved the file away from it, each with the private name that it reached.
  const laterNames = new Map<string, Map<string, string>>();
  const laterName: LaterName = (path, commit) => {
    for (const [move, name] of laterNames.get(path) ?? []) if (!graph.descends(commit, move)) return name;
    return undefined;
  };
  const add = (...[path, commit, name]: FormerName): void => {
    laterNames.set(path, (laterNames.get(path) ?? new Map()).set(commit, name));
  };
  if (known) {
    for (const name of known) add(...name);
    return { laterName, list: [...known] };
  }

  const steps: CommitStep[] = graph.commits.map(([commit, parent]) => ({ commit, parent }));
  if (head) steps.push({ commit: STAGED, parent: head });
  // In a shallow clone, or after history was rewritten, no chain of commits leads from an old commit to the default
  // branch. A leap compares the two directly.
  const leaps = oldest.flatMap((commit) =>
    !mainline || graph.descends(mainline, commit) || graph.descends(commit, mainline)
      ? []
      : { commit: mainline, parent: commit },
  );
  const changes = await reader.changes([...steps, ...leaps]);
  const read = steps.map((step, at): ReadStep => ({ ...step, changes: changes[at] }));
  read.push(...leaps.map((leap, at) => withoutUndone({ ...leap, changes: changes[steps.length + at] }, read, graph)));

  const privateName: LaterName = (path, commit) => (isPrivate(path) ? path : laterName(path, commit));
  let hasGrown = true;
  const note = (from: string, commit: string, name: string | undefined): void => {
    if (name === undefined || isPrivate(from) || laterNames.get(from)?.has(commit)) return;
    add(from, commit, name);
    hasGrown = true;
  };

  // Each round goes one rename further back. Content is compared only in commits that write to a private name.
  const pacer = new Pacer(currentGitScope()?.signal);
  while (hasGrown) {
    hasGrown = false;
    const privateBlobs = new Map<string, string>();
    const suspects = new Set<ReadStep>();
    for (const step of read) {
      if (pacer.due) await pacer.proceed();
      const deletes = step.changes.some(({ status }) => status === 'D');
      const modifies = step.changes.some(({ status }) => status === 'M');
      for (const { status, path, after } of step.changes) {
        const name = status === 'D' || EMPTY_BLOB.test(after.blob) ? undefined : privateName(path, step.commit);
        if (name === undefined) continue;
        if (isPrivate(path)) privateBlobs.set(after.blob, name);
        if (!step.moves && (deletes || (modifies && status === 'A'))) suspects.add(step);
      }
    }
    await findMoves(reader, [...suspects]);
    for (const { commit, changes, moves = [] } of read) {
      if (pacer.due) await pacer.proceed();
      if (moves.length === 0 && !changes.some(({ status, before }) => status === 'D' && privateBlobs.has(before.blob)))
        continue;
      // A file that lives on unchanged under a public name has only been copied, as a licence often is.
      const added = changes.filter(({ status, path }) => status === 'A' && privateName(path, commit) === undefined);
      const publicBlobs = new Set(added.map(({ after }) => after.blob));
      const gone = changes.filter(({ status, before }) => status !== 'A' && !publicBlobs.has(before.blob));
      const gonePaths = new Set(gone.map(({ path }) => path));
      const reached = new Map<Move['to'], string | undefined>();
      for (const { from, to } of moves) {
        if (!gonePaths.has(from)) continue;
        if (!reached.has(to)) reached.set(to, to.map((path) => privateName(path, commit)).find(Boolean));
        note(from, commit, reached.get(to));
      }
      // A file may be copied in one commit and deleted in another.
      const renamed = new Set(moves.map(({ from }) => from));
      for (const { status, path, before } of gone)
        if (status === 'D' && !renamed.has(path)) note(path, commit, privateBlobs.get(before.blob));
    }
  }
  const list = [...laterNames].flatMap(([path, moves]) => [...moves].map((move): FormerName => [path, ...move]));
  return { laterName, list };
}

/**
 * If a branch has moved a file out of a private folder, a leap from it to the default branch seems to move the file in.
 * This drops such changes from the leap.
 */
function withoutUndone(leap: ReadStep & { parent: string }, steps: readonly ReadStep[], graph: CommitGraph): ReadStep {
  const added = new Set(leap.changes.filter(({ status }) => status === 'A').map(({ path }) => path));
  const undone = new Set<string>();
  for (const { commit, changes } of steps) {
    for (const { status, path } of changes)
      if (status === 'D' && added.has(path) && graph.descends(leap.parent, commit)) undone.add(path);
  }
  return { ...leap, changes: leap.changes.filter(({ path }) => !undone.has(path)) };
}

/** Sets the `moves` of each step. */
async function findMoves(reader: ChangeReader, steps: readonly ReadStep[]): Promise<void> {
  const allRenames = await reader.renames(steps);
  for (const [at, step] of steps.entries()) {
    const renames = allRenames.at(at);
    const written = new Set(step.changes.map(({ path }) => path));
    const moves: Move[] = (renames ?? []).flatMap(({ from, path, before }) =>
      from === undefined || !written.has(path) || EMPTY_BLOB.test(before.blob) ? [] : { from, to: [path] },
    );
    const added = step.changes.filter(({ status, after }) => status === 'A' && !EMPTY_BLOB.test(after.blob));
    const byBlob = groupPaths(added, ({ after }) => after.blob);
    for (const { status, path, before } of step.changes)
      if (status !== 'A') for (const to of byBlob.get(before.blob) ?? []) moves.push({ from: path, to: [to] });

    // An edit can change all the bytes of a short file or a document, so one that keeps its name counts as moved.
    // Where the repository lacks the content to compare, any deleted file may have become any added one.
    const keyOf = ({ path }: FileChange): string => (renames ? path.slice(path.lastIndexOf('/') + 1) : '');
    const paired = new Set(moves.flatMap(({ from, to }) => [from, ...to]));
    const candidates = groupPaths(
      added.filter(({ path }) => !paired.has(path)),
      keyOf,
    );
    for (const change of step.changes.filter(({ status, path }) => status === 'D' && !paired.has(path))) {
      const to = candidates.get(keyOf(change));
      if (to) moves.push({ from: change.path, to });
    }
    step.moves = moves;
  }
}

function groupPaths(changes: readonly FileChange[], keyOf: (change: FileChange) => string): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const change of changes)
    if (!groups.get(keyOf(change))?.push(change.path)) groups.set(keyOf(change), [change.path]);
  return groups;
}

/** The commits that some tips have and a base lacks. */
class CommitGraph {
  private readonly places = new Map<string, number>();
  /** The places of each commit's parents. */
  private readonly parents: number[][];
  /** For a commit, a flag for each of `commits` that descends from it. */
  private readonly descendants = new Map<string, Uint8Array>();

  /** Each of `commits` is an id and then those of its parents, which come earlier in the list. */
  private constructor(readonly commits: readonly string[][]) {
    for (const [at, [commit]] of commits.entries()) this.places.set(commit, at);
    this.parents = commits.map((ids) => ids.slice(1).flatMap((id) => this.places.get(id) ?? []));
  }

  static async read(repository: Repository, tips: readonly string[], base?: string): Promise<CommitGraph> {
    const range = [...tips, ...(base ? [`^${base}`] : [])].map((commit) => `${commit}\n`).join('');
    const listing = await repository.read(['rev-list', '--parents', '--topo-order', '--reverse', '--stdin'], range);
    const lines = listing.toString().split('\n').slice(0, -1);
    return new CommitGraph(lines.map((line) => line.split(' ')));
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
