/** Finds the commits that changed a file, or some of its lines, through renames and back to a withheld path. */

import { type ChangeSides, regularSides } from '../gate/admit-changes.ts';
import { Problem } from '../problem.ts';
import { findEdits } from '../search/unindexed.ts';
import type { Edit } from '../text/lines.ts';
import { type LineRange, splitLines } from '../text/lines.ts';
import type { ChangeView, CommitFacts } from './change-view.ts';

interface FileHistoryRequest {
  /** The commit that the file's tree was indexed at. */
  tip: string;
  path: string;
  stopAt: number;
  /** For the history of some lines: the served text, and those lines in it. */
  lines?: LineRange & { text: string };
}

/** Some lines before and after a change. Each of `lines` opens with ` `, `-` or `+`. */
export interface LinesDiff extends Edit {
  lines: string[];
}

export interface HistoryEntry extends Omit<CommitFacts, 'lines'>, ChangeSides {
  /** In the history of some lines. A merge has none. */
  diffs: LinesDiff[];
}

export interface FileHistory {
  /** Newest first. */
  entries: HistoryEntry[];
  /** How the lines differ from those of `tip`. */
  uncommitted?: LinesDiff;
  /** `tip` lacks the file whose lines were asked for. */
  isNew?: boolean;
  /** Git holds no text of it, as with LFS, so the entries are those of the whole file. */
  hasOtherLines?: boolean;
  /** Why there may be older commits. */
  cut?: 'time' | 'shallow' | 'missing objects';
}

interface FileStep {
  commit: string;
  sides: ChangeSides;
  diffs: LinesDiff[];
}

/** From `start` up to `end`, counted from 0. */
interface LineSlice {
  start: number;
  end: number;
}

/** Undefined if `tip` is not in reach, as a stored version of a local branch is not. */
export async function readFileHistory(view: ChangeView, request: FileHistoryRequest): Promise<FileHistory | undefined> {
  const { tip, path, lines, stopAt } = request;
  if (!view.ancestry.has(tip)) return undefined;
  await view.focusOn(tip);
  const history: FileHistory = { entries: [] };
  let source = followFile(view, tip, path);
  const verdict = lines && (await view.past.readFile(tip, path));
  history.hasOtherLines = verdict?.kind === 'refused';
  if (lines && !history.hasOtherLines) {
    history.isNew = !verdict;
    const committed = verdict?.kind === 'served' ? verdict.file.text : '';
    const range = { start: lines.first - 1, end: lines.last };
    const { older, diff } = await stepBack(committed, lines.text, range);
    history.uncommitted = diff;
    if (older.start === older.end) return history;
    source = (await view.patches.hasPlainLines(tip, path))
      ? traceLines(view, request, committed, older)
      : traceInServedText(view, source, committed, older);
  }

  const steps: FileStep[] = [];
  try {
    const isWhole = await view.finishes(stopAt, async () => {
      for await (const step of source) {
        if (view.ancestry.cutOff.has(step.commit)) history.cut = 'shallow';
        else steps.push(step);
      }
    });
    if (!isWhole) history.cut = 'time';
  } catch (error) {
    if (!(error instanceof Problem) || steps.length === 0) throw error;
    history.cut = 'missing objects';
  }
  const described = await view.describe(new Map(steps.map(({ commit, sides }) => [commit, [sides]])));
  history.entries = steps.flatMap(({ commit, sides, diffs }) => {
    const facts = described.get(commit);
    return facts
      ? { id: facts.id, date: facts.date, author: facts.author, subject: facts.subject, ...sides, diffs }
      : [];
  });
  return history;
}

async function* followFile(view: ChangeView, tip: string, path: string): AsyncGenerator<FileStep> {
  for await (const { commit, files } of view.patches.follow(tip, path)) {
    const all = regularSides(files[0]);
    const sides = view.admit(commit, all);
    if (!sides || sides.after !== all.after) return;
    yield { commit, sides, diffs: [] };
    if (sides.before !== all.before) return;
  }
}

/** Git says which commits and lines, and the served files give their text. */
async function* traceLines(
  view: ChangeView,
  { tip, path }: FileHistoryRequest,
  text: string,
  range: LineSlice,
): AsyncGenerator<FileStep> {
  let latest = path;
  for await (const { commit, file } of view.patches.traceLines(tip, path, range.start + 1, range.end)) {
    const sides = view.admit(
      commit,
      file ? { before: file.from, after: file.path } : { before: latest, after: latest },
    );
    if (sides?.after === undefined) {
      // The lines come from a withheld path. Git names no commit that only renamed them, and here that one added them.
      let oldest: FileStep[] = [];
      for await (const step of followFile(view, tip, path)) oldest = step.sides.before === undefined ? [step] : [];
      yield* traceInServedText(view, oldest, text, range);
      return;
    }
    if (!file) {
      yield { commit, sides, diffs: [] };
      continue;
    }
    const texts = await view.readSides(commit, sides);
    const [old, now] = [splitLines(texts?.before?.text), splitLines(texts?.after?.text)];
    const diffs: LinesDiff[] = [];
    for (const hunk of texts ? file.hunks : []) {
      const diff = await diffRanges(old, now, hunk);
      if (diff) diffs.push(diff);
    }
    yield { commit, sides, diffs };
    if (sides.before !== file.from) return;
    latest = sides.before ?? latest;
  }
}

/** For a file whose lines git cannot count, such as one in UTF-16: its versions are compared one by one. */
async function* traceInServedText(
  view: ChangeView,
  versions: AsyncIterable<FileStep> | Iterable<FileStep>,
  newestText: string,
  newestRange: LineSlice,
): AsyncGenerator<FileStep> {
  let [text, range] = [newestText, newestRange];
  for await (const { commit, sides } of versions) {
    const texts = await view.readSides(commit, sides);
    if (!texts?.after) continue;
    // The two differ where the commits are on different branches.
    const inCommit = await stepBack(texts.after.text, text, range);
    if (inCommit.older.start === inCommit.older.end) continue;
    text = texts.before?.text ?? '';
    const { older, diff } = await stepBack(text, texts.after.text, inCommit.older);
    if (diff) yield { commit, sides, diffs: [diff] };
    if (older.start === older.end) return;
    range = older;
  }
}

/** Where some lines of `after` were in `before`, with all the lines that they replaced, and how they differ from those. */
async function stepBack(
  before: string,
  after: string,
  { start, end }: LineSlice,
): Promise<{ older: LineSlice; diff?: LinesDiff }> {
  const older = { start, end };
  for (const { oldStart, oldEnd, newStart, newEnd } of await findEdits({ text: before }, { text: after })) {
    if (newEnd <= start) older.start = start + oldEnd - newEnd;
    else if (newStart <= start) older.start = oldStart;
    if (newStart < end) older.end = oldEnd + Math.max(0, end - newEnd);
  }
  const hunk = { oldStart: older.start, oldEnd: older.end, newStart: start, newEnd: end };
  return { older, diff: await diffRanges(splitLines(before), splitLines(after), hunk) };
}

/** Undefined if the lines are the same, as they are where only a masked value has changed. */
async function diffRanges(before: string[], after: string[], hunk: Edit): Promise<LinesDiff | undefined> {
  const [old, now] = [before.slice(hunk.oldStart, hunk.oldEnd), after.slice(hunk.newStart, hunk.newEnd)];
  const [oldText, newText] = [old, now].map((lines) => lines.map((line) => `${line}\n`).join(''));
  if (oldText === newText) return undefined;
  const marked = (mark: string, lines: string[]): string[] => lines.map((line) => mark + line);
  const parts: string[][] = [];
  let next = 0;
  for (const { oldStart, oldEnd, newStart, newEnd } of await findEdits({ text: oldText }, { text: newText })) {
    parts.push(marked(' ', old.slice(next, oldStart)), marked('-', old.slice(oldStart, oldEnd)));
    parts.push(marked('+', now.slice(newStart, newEnd)));
    next = oldEnd;
  }
  const oldStart = Math.min(hunk.oldStart, before.length);
  const lines = [...parts.flat(), ...marked(' ', old.slice(next))];
  return { ...hunk, oldStart, oldEnd: oldStart + old.length, lines };
}
