/**
 * Finds the names that private files had before they were moved. Such a name is withheld in every commit but those that
 * come after the move, where it belongs to another file.
 */

import { isDeepStrictEqual } from 'node:util';
import { type ChangeReader, type CommitStep, STAGED } from '../sources/git/changes.ts';
import { CommitGraph, type CommitNode } from '../sources/git/commit-graph.ts';
import type { Repository } from '../sources/git/repository.ts';
import type { SearchCheckpoint } from '../store/manifest.ts';
import { type FormerName, type LaterName, MoveTracer, type ReadStep } from './move-tracer.ts';

/** What a search found, as plain data that an index can keep. */
export interface FoundNames {
  list: FormerName[];
  /** Absent if the list rests on what is staged, which may be undone. */
  checkpoint?: SearchCheckpoint;
}

export interface FormerNames extends FoundNames {
  laterName: LaterName;
  /** Set if it went on from the earlier search: the only commits of that one in which it may withhold other paths. */
  differsIn?: string[];
}

export interface MoveSearch {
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
  /** While it stays the same, so do `isPrivate` and each commit's parents. Without it, no checkpoint is used or made. */
  basis?: string;
  /** What a search found when the refs were elsewhere. */
  earlier?: FoundNames;
  /** Commits of the tips that have been listed already, newest first. */
  listed?: readonly CommitNode[];
}

/** The commits that a search covers. */
interface SearchedCommits {
  base?: string;
  graph: CommitGraph;
  /** The steps that are no commits, and so hold only for now. */
  staged: CommitStep[];
  /** Direct comparisons of the default branch with old commits that no chain of commits joins to it. */
  leaps: Required<CommitStep>[];
}

export async function findFormerNames(
  repository: Repository,
  reader: ChangeReader,
  search: MoveSearch,
): Promise<FormerNames> {
  const { oldest, mainline, head, isPrivate, known } = search;
  const { base, graph } = await readGraph(repository, search);
  if (known) return { laterName: new MoveTracer(reader, graph, isPrivate, known).laterName, list: [...known] };

  // Leaps are needed in a shallow clone, or after history was rewritten.
  const leaps = oldest.flatMap((commit) =>
    !mainline || graph.descends(mainline, commit) || graph.descends(commit, mainline)
      ? []
      : { commit: mainline, parent: commit },
  );
  const searched = { base, graph, leaps, staged: head ? [{ commit: STAGED, parent: head }] : [] };
  return (await resume(repository, reader, search, searched)) ?? searchAll(reader, search, searched);
}

/** The commits since the last one that the oldest and the default branch all have. */
async function readGraph(
  repository: Repository,
  { oldest, tips, mainline = oldest[0], listed = [] }: MoveSearch,
): Promise<Pick<SearchedCommits, 'base' | 'graph'>> {
  // Asking git for that commit walks the whole history once more, and a single oldest one nearly always is it.
  if (oldest.length === 1) {
    const graph = await CommitGraph.complete(repository, tips, oldest[0], listed);
    if (graph.descends(mainline, oldest[0])) return { base: oldest[0], graph };
  }
  const base = await repository.commonAncestor([...oldest, mainline]);
  return { base, graph: await CommitGraph.read(repository, tips, base) };
}

async function searchAll(reader: ChangeReader, search: MoveSearch, searched: SearchedCommits): Promise<FormerNames> {
  const tracer = new MoveTracer(reader, searched.graph, search.isPrivate);
  await tracer.trace(await readSteps(reader, searched.graph.commits.map(stepOf)));
  const blobs = packBlobs(tracer);
  const leaps = await readLeaps(reader, searched);
  await tracer.trace(leaps);
  const copies = deletedBy(leaps).flatMap(({ file, blob }) => {
    const copy = tracer.privateBlobs.get(blob);
    return copy ? { ...copy, file } : [];
  });
  const findings = {
    witnesses: [...new Set([...tracer.witnesses, ...copies.map(({ commit }) => commit)])],
    leapt: [...tracer.leapt].sort(),
    copies: Object.fromEntries(copies.map(({ file, name }) => [file, name])),
  };
  const checkpoint = makeCheckpoint(search, searched, { ...blobs, ...findings });
  const isStagedMove = await tracer.trace(await readSteps(reader, searched.staged));
  return { laterName: tracer.laterName, list: tracer.list, checkpoint: isStagedMove ? undefined : checkpoint };
}

/**
 * Reads only the commits that the earlier search had not seen. It gives nothing unless the earlier names prove to be
 * still the whole answer, since a new one may lead further back, through any commit.
 */
async function resume(
  repository: Repository,
  reader: ChangeReader,
  search: MoveSearch,
  searched: SearchedCommits,
): Promise<FormerNames | undefined> {
  const { list = [], checkpoint: last } = search.earlier ?? {};
  const { base, graph } = searched;
  if (!last || last.basis !== search.basis || !last.witnesses.every((commit) => graph.has(commit))) return undefined;
  // It did not read what its base has, so today's base must have all of that.
  if (last.base && last.base !== base && !(base && (await repository.isAncestor(last.base, base)))) return undefined;

  // A name that a leap found is withheld up to the default branch's tip, and so in more commits once that moves on.
  const leapt = new Set(last.leapt);
  const lastTip = leapt.size > 0 ? last.mainline : undefined;
  if (lastTip && !(search.mainline && graph.descends(search.mainline, lastTip))) return undefined;
  const overtaken = lastTip ? graph.commits.filter(({ id }) => graph.descends(id, lastTip)) : [];
  const settled = list.filter(([path, commit]) => commit !== lastTip || !leapt.has(path));

  const unseen = await CommitGraph.read(repository, search.tips, base, last.tips);
  const commits = [...overtaken.filter(({ id }) => !unseen.has(id)), ...unseen.commits];
  const tracer = new MoveTracer(reader, graph, search.isPrivate, settled);
  await tracer.trace(await readSteps(reader, commits.map(stepOf)));
  const blobs = packBlobs(tracer, last);
  const leaps = await readLeaps(reader, searched);
  const copies = new Set<string>();
  for (const { file, blob } of deletedBy(leaps).filter(({ file }) => file in last.copies)) {
    tracer.privateBlobs.set(blob, { name: last.copies[file], commit: '' });
    copies.add(blob);
  }
  await tracer.trace(leaps);
  await tracer.trace(await readSteps(reader, searched.staged));
  if (tracer.list.length !== list.length || !isDeepStrictEqual(tracer.leapt, leapt)) return undefined;
  // A file may be copied on one side of the checkpoint, and deleted on the other.
  const deleted = tracer.deletedBlobs.filter((blob) => !tracer.privateBlobs.has(blob));
  const copied = [...tracer.privateBlobs.keys()].filter((blob) => !copies.has(blob));
  if (hasAnyBlob(last.privateBlobs, deleted) || hasAnyBlob(last.deletedBlobs, copied)) return undefined;
  const checkpoint = makeCheckpoint(search, searched, { ...last, ...blobs });
  return { laterName: tracer.laterName, list: tracer.list, checkpoint, differsIn: overtaken.map(({ id }) => id) };
}

/** A file is named as `COMMIT:PATH`, so that the index need not hold the whole id of private content. */
function deletedBy(leaps: readonly ReadStep[]): { file: string; blob: string }[] {
  return leaps.flatMap(({ parent, changes }) =>
    changes.flatMap(({ status, path, before }) =>
      status === 'D' ? { file: `${parent}:${path}`, blob: before.blob } : [],
    ),
  );
}

function makeCheckpoint(
  { basis, tips, mainline }: MoveSearch,
  { base }: SearchedCommits,
  findings: Omit<SearchCheckpoint, 'basis' | 'tips'>,
): SearchCheckpoint | undefined {
  return basis === undefined ? undefined : { ...findings, basis, base, mainline, tips: [...new Set(tips)] };
}

function packBlobs({ privateBlobs, deletedBlobs }: MoveTracer, last?: SearchCheckpoint) {
  // The deletion of content that is private already has been judged, and another private copy cannot change that.
  const unjudged = deletedBlobs.filter((blob) => !privateBlobs.has(blob));
  return {
    privateBlobs: withBlobs(last?.privateBlobs, [...privateBlobs.keys()]),
    deletedBlobs: withBlobs(last?.deletedBlobs, unjudged),
  };
}

/** A set of blobs is kept as the first digits of each id. A false match costs a whole search, and nothing else. */
const BLOB_DIGITS = 8;

function blobsIn(packed = ''): Set<string> {
  return new Set(
    Buffer.from(packed, 'base64')
      .toString('hex')
      .match(new RegExp(`.{${BLOB_DIGITS}}`, 'g')),
  );
}

function withBlobs(packed: string | undefined, blobs: readonly string[]): string {
  const all = blobsIn(packed);
  for (const blob of blobs) all.add(blob.slice(0, BLOB_DIGITS));
  return Buffer.from([...all].join(''), 'hex').toString('base64');
}

function hasAnyBlob(packed: string, blobs: readonly string[]): boolean {
  const all = blobsIn(packed);
  return blobs.some((blob) => all.has(blob.slice(0, BLOB_DIGITS)));
}

function stepOf({ id, parents }: CommitNode): CommitStep {
  return { commit: id, parent: parents[0] };
}

async function readSteps(reader: ChangeReader, steps: readonly CommitStep[]): Promise<ReadStep[]> {
  const changes = await reader.changes(steps);
  return steps.map((step, at) => ({ ...step, changes: changes[at] }));
}

/**
 * If a branch has moved a file out of a private folder, a leap from it to the default branch seems to move the file in.
 * Such changes are dropped from the leap.
 */
async function readLeaps(reader: ChangeReader, { graph, leaps }: SearchedCommits): Promise<ReadStep[]> {
  const steps = await readSteps(reader, leaps);
  for (const [at, { parent }] of leaps.entries()) {
    const leap = steps[at];
    leap.isLeap = true;
    const onBranch = await reader.changes(graph.ancestorsOf(parent).map(stepOf));
    const deleted = new Set(onBranch.flat().flatMap(({ status, path }) => (status === 'D' ? path : [])));
    const undone = new Set(
      leap.changes.flatMap(({ status, path }) => (status === 'A' && deleted.has(path) ? path : [])),
    );
    leap.changes = leap.changes.filter(({ path }) => !undone.has(path));
  }
  return steps;
}
