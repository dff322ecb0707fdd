/** Follows files through the changes of commits, from a private name back to the names that they had before. */

import { groupBy } from '../collections.ts';
import { Pacer } from '../pacer.ts';
import type { ChangeReader, CommitStep, FileChange } from '../sources/git/changes.ts';
import type { CommitGraph } from '../sources/git/commit-graph.ts';
import { currentGitScope } from '../sources/git/git-scope.ts';
import { fileName } from '../text/paths.ts';

/** The private name that the file at `path` in `commit` was later given, if there is one. */
export type LaterName = (path: string, commit: string) => string | undefined;

/** A file's name, the commit that moved it away from there, and the private name that it came to have. */
export type FormerName = [path: string, commit: string, privateName: string];

interface Move {
  from: string;
  /** The files that it may have become. Many moves may share one list. */
  to: readonly string[];
}

export interface ReadStep extends CommitStep {
  changes: FileChange[];
  /** Absent until `findMoves` has looked for them. */
  moves?: Move[];
  /** It compares two commits that no chain of others joins. */
  isLeap?: boolean;
}

/** The id of an empty file, in SHA-1 and SHA-256. That two files are both empty does not show a move. */
const EMPTY_BLOB = /^(e69de29bb2d1d643|473a0f4c3be8a936)/;

export class MoveTracer {
  /** The content that has had a private name, with that name and a commit that wrote it there. */
  readonly privateBlobs = new Map<string, { name: string; commit: string }>();
  /** The commits without which some former name would not have been found. */
  readonly witnesses = new Set<string>();
  /** The former names that a leap has shown. */
  readonly leapt = new Set<string>();
  /** For each former name: the commits that moved the file away from it, each with the private name that it reached. */
  private readonly laterNames = new Map<string, Map<string, string>>();
  private readonly steps: ReadStep[] = [];

  constructor(
    private readonly reader: ChangeReader,
    private readonly graph: CommitGraph,
    private readonly isPrivate: (path: string) => boolean,
    known: readonly FormerName[] = [],
  ) {
    for (const name of known) this.add(...name);
  }

  readonly laterName: LaterName = (path, commit) => {
    for (const [move, name] of this.laterNames.get(path) ?? []) if (!this.graph.descends(commit, move)) return name;
    return undefined;
  };

  get list(): FormerName[] {
    return [...this.laterNames].flatMap(([path, moves]) => [...moves].map((move): FormerName => [path, ...move]));
  }

  /** The content that was deleted from a public name. */
  get deletedBlobs(): string[] {
    return this.steps.flatMap(({ changes }) =>
      changes.filter(({ status, path }) => status === 'D' && !this.isPrivate(path)).map(({ before }) => before.blob),
    );
  }

  /** Takes these steps in with the earlier ones, and says whether they gave a new former name. */
  async trace(steps: readonly ReadStep[]): Promise<boolean> {
    if (steps.length === 0) return false;
    for (const step of steps) this.steps.push(step);
    // Each round goes one rename further back.
    let rounds = 0;
    do await this.findSuspectMoves(rounds++ === 0 ? steps : this.steps);
    while (await this.noteMoves());
    return rounds > 1;
  }

  private privateName(path: string, commit: string): string | undefined {
    return this.isPrivate(path) ? path : this.laterName(path, commit);
  }

  private add(...[path, commit, name]: FormerName): void {
    this.laterNames.set(path, (this.laterNames.get(path) ?? new Map()).set(commit, name));
  }

  /** Content is compared only in commits that write to a private name. */
  private async findSuspectMoves(steps: readonly ReadStep[]): Promise<void> {
    const pacer = new Pacer(currentGitScope()?.signal);
    const suspects = new Set<ReadStep>();
    for (const step of steps) {
      if (pacer.due) await pacer.proceed();
      const { commit, changes } = step;
      const deletes = changes.some(({ status }) => status === 'D');
      const modifies = changes.some(({ status }) => status === 'M');
      for (const { status, path, after } of changes) {
        const name = status === 'D' || EMPTY_BLOB.test(after.blob) ? undefined : this.privateName(path, commit);
        if (name === undefined) continue;
        if (this.isPrivate(path)) this.privateBlobs.set(after.blob, { name, commit });
        if (!step.moves && (deletes || (modifies && status === 'A'))) suspects.add(step);
      }
    }
    await findMoves(this.reader, [...suspects]);
  }

  /** Says whether it found a new former name. */
  private async noteMoves(): Promise<boolean> {
    const { privateBlobs } = this;
    let hasGrown = false;
    const note = (from: string, { commit, isLeap }: ReadStep, name: string | undefined, witness = commit): void => {
      if (name === undefined || this.isPrivate(from) || this.laterNames.get(from)?.has(commit)) return;
      this.add(from, commit, name);
      this.witnesses.add(commit).add(witness);
      if (isLeap) this.leapt.add(from);
      hasGrown = true;
    };
    const pacer = new Pacer(currentGitScope()?.signal);
    for (const step of this.steps) {
      const { commit, changes, moves = [] } = step;
      if (pacer.due) await pacer.proceed();
      if (moves.length === 0 && !changes.some(({ status, before }) => status === 'D' && privateBlobs.has(before.blob)))
        continue;
      // A file that lives on unchanged under a public name has only been copied, as a licence often is.
      const added = changes.filter(
        ({ status, path }) => status === 'A' && this.privateName(path, commit) === undefined,
      );
      const publicBlobs = new Set(added.map(({ after }) => after.blob));
      const gone = changes.filter(({ status, before }) => status !== 'A' && !publicBlobs.has(before.blob));
      const gonePaths = new Set(gone.map(({ path }) => path));
      const reached = new Map<Move['to'], string | undefined>();
      for (const { from, to } of moves) {
        if (!gonePaths.has(from)) continue;
        if (!reached.has(to)) reached.set(to, to.map((path) => this.privateName(path, commit)).find(Boolean));
        note(from, step, reached.get(to));
      }
      // A file may be copied in one commit and deleted in another.
      const renamed = new Set(moves.map(({ from }) => from));
      for (const { status, path, before } of gone) {
        const copy = privateBlobs.get(before.blob);
        if (status === 'D' && !renamed.has(path)) note(path, step, copy?.name, copy?.commit);
      }
    }
    return hasGrown;
  }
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
    const byBlob = groupBy(added, ({ after }) => after.blob);
    for (const { status, path, before } of step.changes)
      if (status !== 'A') for (const to of byBlob.get(before.blob) ?? []) moves.push({ from: path, to: [to.path] });

    // An edit can change all the bytes of a short file or a document, so one that keeps its name counts as moved.
    // Where the repository lacks the content to compare, any deleted file may have become any added one.
    const keyOf = (path: string): string => (renames ? fileName(path) : '');
    const paired = new Set(moves.flatMap(({ from, to }) => [from, ...to]));
    const unpaired = added.map(({ path }) => path).filter((path) => !paired.has(path));
    const candidates = groupBy(unpaired, keyOf);
    for (const { status, path } of step.changes) {
      const to = status === 'D' && !paired.has(path) && candidates.get(keyOf(path));
      if (to) moves.push({ from: path, to });
    }
    step.moves = moves;
  }
}
