/**
 * Searches the lines that commits added and removed. Git's patches only say which files are worth reading: a line
 * matches by its served text alone, and nothing in the answer depends on what else a patch holds.
 */

import { tally } from '../collections.ts';
import { type ChangeSides, regularSides } from '../gate/admit-changes.ts';
import { isDocument, isSvg } from '../gate/documents/formats.ts';
import type { ServedFile } from '../gate/gate.ts';
import { createPatchTest } from '../gate/patch-test.ts';
import { DEFAULT_FILE_BYTES } from '../limits.ts';
import { isGlob } from '../search/paths.ts';
import { compilePattern, findEdits, globMatcher, type LineMatcher, type Pattern } from '../search/unindexed.ts';
import { shortId } from '../sources/git/commit-graph.ts';
import { detectTraits } from '../text/file-traits.ts';
import type { Edit } from '../text/lines.ts';
import { splitLines } from '../text/lines.ts';
import { isWithin } from '../text/paths.ts';
import type { ChangeView } from './change-view.ts';
import { findFirstRelease } from './commit-patch.ts';
import { PastProblem } from './past-refusal.ts';

interface ChangeSearchRequest {
  pattern: Pattern;
  /** Each is a file, a folder or a glob within the project. */
  inside: string;
  exclude?: string;
  /** The traits that a file must have, and must lack. */
  traits: { all: number; none: number };
  /** The id of the commit after which to go on. */
  after?: string;
  /** They count lines or, with `filesOnly`, changed files. */
  offset: number;
  limit: number;
  filesOnly: boolean;
  context: number;
  stopAt: number;
}

/** Its text opens with `+`, `-` or a space. A removed line has the number that it had before. */
interface MarkedLine {
  number: number;
  text: string;
}

interface ChangedLine extends MarkedLine {
  focus: number;
  context: MarkedLine[];
}

export interface ChangeHit {
  id: string;
  date: string;
  subject: string;
  isInServed: boolean;
  path: string;
  count: number;
  lines: ChangedLine[];
}

export interface ChangeSearchAnswer {
  hits: ChangeHit[];
  /** If the hits are of only a few commits, who made each and where it first shipped: what is most often asked next. */
  origins: { id: string; author: string; release?: string }[];
  hasMore: boolean;
  /** Of the changes that were passed: the documents that were not searched, and the files that git lacks. */
  documents: number;
  missing: number;
  abandonedLines: number;
  isShallow: boolean;
  /** Where the time ran out: the last commit that was searched, and what is left of the offset. */
  stopped?: { after?: string; offset: number };
}

interface CandidateChange extends ChangeSides {
  path: string;
  hunks?: Edit[];
}

const MAX_ORIGINS = 10;

export async function searchChanges(view: ChangeView, request: ChangeSearchRequest): Promise<ChangeSearchAnswer> {
  const { inside, exclude, offset, limit, filesOnly, traits } = request;
  const { ancestry, past } = view;
  const { matcher, ...required } = compilePattern(request.pattern);
  const [isInside, isExcluded] = [pathTest(inside), exclude ? pathTest(exclude) : () => false];
  const commits = await listCommits(view, request.after);
  const maxBytes = past.rules.maxFileBytes ?? DEFAULT_FILE_BYTES;
  const patches = view.patches.readPatches(commits, fixedStart(inside), maxBytes, createPatchTest(required));

  const found: { commit: string; change: CandidateChange; count: number; lines: ChangedLine[] }[] = [];
  const [documents, missing] = [new Set<string>(), new Set<string>()];
  let passed = 0;
  let searched = { after: request.after, passed, hits: 0 };
  const isWhole = await view.finishes(request.stopAt, async (signal) => {
    for await (const { commit, files } of patches) {
      const candidates: CandidateChange[] = [];
      for (const file of files) {
        const all = regularSides(file);
        const sides = view.admit(commit, all);
        const path = sides?.after ?? sides?.before;
        if (!sides || path === undefined || !isInside(path) || isExcluded(path)) continue;
        // Git's lines are not those of a document or a picture, nor those of a file whose other side is withheld.
        const isAsInGit = !isDocument(path) && !isSvg(path) && sides.before === all.before && sides.after === all.after;
        const hunks = isAsInGit ? file.hunks : undefined;
        const skipped = isDocument(path) && !isDocument(inside) ? documents : file.isMissing ? missing : undefined;
        // A count would show that a withheld file exists, and `view.list` is not asked about these.
        if (skipped && !skipped.has(path) && (await view.mayName(commit, path))) skipped.add(path);
        if (!skipped && hunks?.length !== 0) candidates.push({ ...sides, path, hunks });
      }
      for (const listed of await view.list(commit, candidates)) {
        signal.throwIfAborted();
        const { change } = listed;
        const { before, after } = (await view.read(listed)) ?? {};
        const file = after ?? before;
        if (!file || !hasTraits(change.path, file, traits)) continue;
        // Only its content tells that a picture or an XML file is served as a diagram's text.
        const hunksInGit = before?.extracted || after?.extracted ? undefined : change.hunks;
        const hunks = hunksInGit ?? (await findEdits(before, after, change.path));
        const matches = findMatches(splitLines(before?.text), splitLines(after?.text), hunks, matcher);
        const count = filesOnly ? Math.min(1, matches.length) : matches.length;
        const onPage = matches.slice(0, count).slice(Math.max(0, offset - passed), offset + limit - passed);
        const lines = filesOnly ? [] : onPage.map((match) => showMatch(match, matcher, request.context));
        if (onPage.length > 0) found.push({ commit, change, count: matches.length, lines });
        passed += count;
        if (passed > offset + limit) return;
      }
      searched = { after: shortId(commit), passed, hits: found.length };
    }
  });

  // The next call searches the unfinished commit again.
  const kept = isWhole ? found : found.slice(0, searched.hits);
  const described = await view.describe(new Map(kept.map(({ commit, change }) => [commit, [change]])));
  const isInServed = ancestry.findAncestors(past.project.commit ?? '');
  return {
    hits: kept.flatMap(({ commit, change: { path }, count, lines }) => {
      const facts = described.get(commit);
      if (!facts) return [];
      const { id, date, subject } = facts;
      return { id, date, subject, isInServed: isInServed(commit), path, count, lines };
    }),
    origins: (described.size > MAX_ORIGINS ? [] : [...described]).map(([commit, { id, author }]) => ({
      id,
      author,
      release: findFirstRelease(view, commit)?.name,
    })),
    hasMore: passed > offset + limit,
    documents: documents.size,
    missing: missing.size,
    abandonedLines: matcher.abandonedLines,
    isShallow: ancestry.cutOff.size > 0,
    stopped: isWhole ? undefined : { after: searched.after, offset: Math.max(0, offset - searched.passed) },
  };
}

/** As `git log -G` does, it leaves out merges, whose changes are those of other commits. */
async function listCommits({ ancestry, past }: ChangeView, after: string | undefined): Promise<string[]> {
  const last = after === undefined ? undefined : await past.reach.resolve(past.repository, after);
  if (last && last.kind !== 'commit') throw new PastProblem({ kind: 'unknown commit' });
  return ancestry.commits
    .slice(last ? ancestry.age(last.commit) + 1 : 0)
    .filter((commit) => ancestry.parentsOf(commit).length < 2 && !ancestry.cutOff.has(commit));
}

function pathTest(place: string): (path: string) => boolean {
  if (place === '') return () => true;
  const fitsGlob = isGlob(place) ? globMatcher(place) : () => false;
  return (path) => isWithin(path, [place]) || fitsGlob(path);
}

/** The folder or file that holds all that a path or glob stands for. It is all that git is told of the path. */
function fixedStart(inside: string): string {
  const steps = inside.split('/');
  const open = steps.findIndex((step) => /^\.{0,2}$|[*?[{:\p{Cc}]/u.test(step));
  return steps.slice(0, open < 0 ? undefined : open).join('/');
}

function hasTraits(path: string, file: ServedFile, { all, none }: ChangeSearchRequest['traits']): boolean {
  const traits = all || none ? detectTraits(path, file) : 0;
  return (traits & all) === all && (traits & none) === 0;
}

/** One side of a change: all its lines, and the places of those that changed and of those that match. */
interface Side {
  mark: string;
  lines: readonly string[];
  changed: Set<number>;
  matching: Set<number>;
}

function findMatches(
  before: readonly string[],
  after: readonly string[],
  hunks: readonly Edit[],
  matcher: LineMatcher,
): { side: Side; at: number }[] {
  const old: Side = { mark: '-', lines: before, changed: new Set(), matching: new Set() };
  const now: Side = { mark: '+', lines: after, changed: new Set(), matching: new Set() };
  const changed = hunks.flatMap(({ oldStart, oldEnd, newStart, newEnd }) => {
    const [removed, added] = [before.slice(oldStart, oldEnd), after.slice(newStart, newEnd)];
    return [
      ...placesNotIn(removed, added).map((at) => ({ side: old, at: oldStart + at })),
      ...placesNotIn(added, removed).map((at) => ({ side: now, at: newStart + at })),
    ];
  });
  for (const { side, at } of changed) side.changed.add(at);
  const block = Buffer.from(changed.map(({ side, at }) => `${side.lines[at]}\n`).join(''));
  const matches = block.length > 0 ? matcher.matchesIn(block).map(({ line }) => changed[line]) : [];
  for (const { side, at } of matches) side.matching.add(at);
  return matches;
}

/** A line that both sides of a hunk have differs only in what is not served: a masked value, or its line end. */
function placesNotIn(own: readonly string[], others: readonly string[]): number[] {
  const counts = new Map(tally(others));
  return [...own.keys()].filter((at) => {
    const left = counts.get(own[at]) ?? 0;
    counts.set(own[at], left - 1);
    return left <= 0;
  });
}

/** Context stops short of any other match, which would otherwise be shown as a line that does not match. */
function showMatch({ side, at }: { side: Side; at: number }, matcher: LineMatcher, contextLines: number): ChangedLine {
  const { mark, lines, changed, matching } = side;
  const lineAt = (place: number): MarkedLine => ({
    number: place + 1,
    text: (changed.has(place) ? mark : ' ') + lines[place],
  });
  const context: MarkedLine[] = [];
  for (const step of [-1, 1]) {
    for (
      let near = at + step;
      Math.abs(near - at) <= contextLines && near in lines && !matching.has(near);
      near += step
    ) {
      context.push(lineAt(near));
    }
  }
  return { ...lineAt(at), focus: matcher.focusIn(lines[at]) + 1, context };
}
