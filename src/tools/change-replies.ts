/** Answers from what commits changed: a commit's patch, the history of a file or some lines, and a search of changes. */
import { PAST_TIME_MS } from '../limits.ts';
import type { ChangeHit } from '../past/change-search.ts';
import type { FileHistory } from '../past/file-history.ts';
import type { PastRefusal } from '../past/past-refusal.ts';
import { isGlob, isHistory, projectBeforeAt, splitPastTreePath, tidyPath } from '../search/paths.ts';
import { KIND_TRAITS, type LineDiff, type Place } from '../search/searcher.ts';
import type { Tree } from '../store/snapshot.ts';
import { HISTORY, pastTreeName } from '../store/tree-facts.ts';
import { Trait } from '../text/file-traits.ts';
import type { SearchArguments } from './arguments.ts';
import { askPast, hasWholePast, isRefusedAs } from './ask-past.ts';
import { refusePattern, type SearchRequest } from './findings.ts';
import type { Call } from './index-access.ts';
import { listCommits } from './past-replies.ts';
import { changeTitle } from './render/change-words.ts';
import { refuse, refuseUsage } from './render/refusal-words.ts';
import { CONTEXT_LINES } from './render/unified-diff.ts';
import type { FilePatch } from './reply/change-reply.ts';
import type { Remark } from './reply/remark.ts';
import type { Findings, Readable, SearchReply } from './reply/reply.ts';
import { CHANGES, projectOf } from './tree-paths.ts';

/** The rest of a call's time is for reading the messages of what was found. */
const SCAN_TIME_MS = PAST_TIME_MS - 1000;
const COMMIT_LABEL = /^history\/([^/]+)\/*(.*?)\/*$/;
/** A search that ran out of time goes on after the commit that follows the colon. */
const CHANGES_LABEL = /^changes(?::([0-9a-f]{7,64}))?(?:\/+(.*?)\/*)?$/;

/** The project that opens a path such as `plug@changes`, if its repository may be read, and the rest of the path. */
function splitAtProject({ searcher }: Call, path: string): [project: Tree, rest: string] | undefined {
  const project = projectBeforeAt(searcher, path);
  return project && hasWholePast(project) ? [project, path.slice(project.name.length + 1)] : undefined;
}

/** Undefined unless the path is `project@history/ID`, or has a path after that, and the repository may be read. */
export async function readCommitPatch(call: Call, path: string, lines: Place['lines']): Promise<Readable | undefined> {
  const [project, rest = ''] = splitAtProject(call, path) ?? [];
  if (project && CHANGES_LABEL.test(rest) && !splitPastTreePath(call.searcher, path))
    throw refuse({ kind: 'past', project: project.name, refusal: { kind: 'changes need a pattern' } });
  const [, label, inside] = COMMIT_LABEL.exec(rest) ?? [];
  if (!project || label === undefined || isGlob(label)) return undefined;
  const history = pastTreeName(project.name, HISTORY);
  // A stored commit is also known by fewer digits.
  const stored = call.searcher.locate(`${history}/${label}`);
  const id = stored && stored.path.length > label.length ? stored.path : label;
  const asked = askPast(call, project, 'readCommit', { id, inside, stopAt: Date.now() + SCAN_TIME_MS });
  // The stored history also has the commits of a version that is a local branch, which git is not asked about.
  const answer = await (stored && inside === '' ? asked.catch(catchRefusal('out of reach', 'unknown commit')) : asked);
  if (typeof answer === 'string') return stored && readStoredCommit(call, stored, answer === 'out of reach');

  const { diffServed } = await import('../search/unindexed.ts');
  const patches: FilePatch[] = [];
  for (const { before, after } of answer.files) {
    patches.push({
      before: before?.path,
      after: after?.path,
      diff: await diffServed((after ?? before)?.path ?? '', before, after, call.pacer),
    });
  }
  const { commit, release, isInServed, merges, notCompared, unread } = answer;
  const commitPath = `${history}/${commit.id}`;
  const remarks: Remark[] = [{ kind: 'release', release, isInServed, merges }];
  if (notCompared > 0) remarks.push({ kind: 'sides not served', count: notCompared });
  if (unread) remarks.push({ kind: 'patch cut', count: unread.count, example: `${commitPath}/${unread.first}` });
  if (patches.some(({ diff }) => diff.isCoarse)) remarks.push({ kind: 'coarse diff' });
  if (answer.files.some(({ before, after }) => (after ?? before)?.extracted)) remarks.push({ kind: 'extracted text' });
  if (inside === '')
    return { path: commitPath, content: { kind: 'patch', message: commit.lines, files: patches }, remarks };

  const files = lines ? patches.map((patch) => ({ ...patch, diff: withinLines(patch.diff, lines) })) : patches;
  const content = { kind: 'patch', message: commit.lines, files } as const;
  return {
    path: `${commitPath}/${inside}`,
    content,
    remarks,
    ofLines: lines && { first: lines.first, last: lines.last ?? lines.first },
  };
}

/** A hit's range is in the file's own lines, and chooses the hunks that touch those. Where none does, all are kept. */
function withinLines(diff: LineDiff, { first, last = first }: NonNullable<Place['lines']>): LineDiff {
  const all = Array.from({ length: diff.edits.length }, (_, at) => diff.edits.at(at));
  const touches = ({ oldStart, oldEnd, newStart, newEnd }: (typeof all)[number]): boolean =>
    (oldStart < last && first <= oldEnd) || (newStart < last && first <= newEnd);
  let [start, end] = [all.findIndex(touches), all.findLastIndex(touches) + 1];
  if (start < 0) return diff;
  // A hunk stays whole, since its context would otherwise hold changed lines.
  const isJoined = (at: number): boolean => all[at].oldStart - all[at - 1].oldEnd <= 2 * CONTEXT_LINES;
  while (start > 0 && isJoined(start)) start--;
  while (end < all.length && isJoined(end)) end++;
  return { ...diff, edits: { length: end - start, at: (at) => all[start + at] } };
}

function readStoredCommit({ searcher }: Call, place: Place, isRepositoryGone: boolean): Readable {
  const [file] = searcher.list(place);
  const content = { kind: 'patch', message: searcher.read(file), files: [] as FilePatch[] } as const;
  return {
    path: file.path,
    content,
    remarks: [{ kind: isRepositoryGone ? 'only stored' : 'commit out of reach' }],
  };
}

/** For `catch`: gives the kind of a refusal if it is one of these, and throws any other error again. */
function catchRefusal<Kind extends PastRefusal['kind']>(...kinds: Kind[]): (error: unknown) => Kind {
  return (error) => {
    const kind = kinds.find((each) => isRefusedAs(error, each));
    if (kind === undefined) throw error;
    return kind;
  };
}

/** The commits that touched a place. For a file they come from git, if it may be read, and otherwise from the index. */
export async function readHistory(call: Call, place: Place): Promise<Readable> {
  const { searcher } = call;
  const project = projectOf(searcher, place.project);
  const tip = place.project.commit;
  if (!project || !hasWholePast(project) || place.kind !== 'file' || isHistory(place.project) || !tip)
    return listCommits(call, place);
  const [file] = searcher.list(place);
  const isDocument = (file.traits & Trait.extracted) !== 0;
  const lines = place.lines && !isDocument ? chooseLines(searcher.read(file), place.lines) : undefined;
  const request = { tip, path: place.path, lines, stopAt: Date.now() + SCAN_TIME_MS };
  const asked = askPast(call, project, 'readFileHistory', request);
  const history = await (lines ? asked : asked.catch(catchRefusal('out of reach')));
  if (history === undefined || history === 'out of reach') {
    const { remarks = [], ...stored } = await listCommits(call, place);
    return { ...stored, remarks: [...remarks, { kind: history ? 'only stored' : 'version out of reach' }] };
  }

  const { entries, cut, isNew, hasOtherLines } = history;
  const remarks: Remark[] = [];
  if (entries.length > 0) remarks.push({ kind: 'how to read a patch', history: pastTreeName(project.name, HISTORY) });
  else if (lines ? isNew : !cut) remarks.push({ kind: 'never committed' });
  const names = entries.flatMap(({ id, before, after }) =>
    before && after && before !== after ? { path: before, until: id } : [],
  );
  if (names.length > 0 && !lines) remarks.push({ kind: 'former names', names });
  if (place.lines && (isDocument || hasOtherLines)) remarks.push({ kind: 'lines not traced' });
  if (cut) remarks.push({ kind: 'older commits', cause: cut, older: olderPath(project, history) });
  const readable = { path: file.path, remarks };
  if (!lines || hasOtherLines)
    return { ...readable, content: { kind: 'commits', commits: entries.map((entry) => ({ ...entry, paths: [] })) } };
  const { first, last } = lines;
  return {
    ...readable,
    content: { kind: 'line history', file: place.path, first, last, history },
    ofLines: { first, last },
  };
}

function chooseLines(all: string[], { first, last = first }: NonNullable<Place['lines']>) {
  if (first > all.length) throw refuseUsage({ kind: 'start past the end', lineCount: all.length });
  if (last < Math.max(1, first)) throw refuseUsage({ kind: 'end before start' });
  return { text: `${all.join('\n')}\n`, first: Math.max(1, first), last: Math.min(last, all.length) };
}

/** The file, or its lines, as the oldest commit that was found left them. */
function olderPath({ name }: Tree, { entries }: FileHistory): string | undefined {
  const { id, after, diffs = [] } = entries.at(-1) ?? {};
  if (after === undefined) return undefined;
  const range = diffs.length > 0 ? `:${diffs[0].newStart + 1}-${diffs[diffs.length - 1].newEnd}` : '';
  return `${name}@${id}/${after}${range}`;
}

/** Undefined unless the path opens with `project@changes`, and the repository may be read. */
export async function searchChanges(
  call: Call,
  args: SearchArguments,
  { query, mode, filesOnly, context, page }: SearchRequest,
): Promise<SearchReply | undefined> {
  const path = tidyPath(args.path ?? '');
  const [project, rest = ''] = splitAtProject(call, path) ?? [];
  const [isChanges, after, inside = ''] = CHANGES_LABEL.exec(rest) ?? [];
  if (!project || !isChanges || splitPastTreePath(call.searcher, path)) return undefined;
  // One word leaves nothing to rank, so it can only be meant exactly.
  const syntax = args.mode === undefined && !/\s/.test(query) ? 'exact' : mode;
  if (syntax !== 'exact' && syntax !== 'regex')
    throw refuse({ kind: 'past', project: project.name, refusal: { kind: 'changes need a pattern' } });
  const pattern = { syntax, text: query };
  await import('../search/unindexed.ts').then(({ compilePattern }) => compilePattern(pattern)).catch(refusePattern);
  const changes = pastTreeName(project.name, CHANGES);
  const excluded = tidyPath(args.exclude ?? '').replace(/^!|\/+$/g, '');
  const prefix = [`${changes}/`, `${project.name}/`].find((start) => excluded.startsWith(start)) ?? '';
  const answer = await askPast(call, project, 'searchChanges', {
    ...{ pattern, inside, after, filesOnly, context, ...page },
    exclude: excluded.slice(prefix.length),
    traits: args.kind ? KIND_TRAITS[args.kind] : { all: 0, none: 0 },
    stopAt: Date.now() + SCAN_TIME_MS,
  });

  const { hits, origins, hasMore, documents, missing, abandonedLines, isShallow, stopped } = answer;
  const remarks: Remark[] = [];
  if (hits.length === 0 && !stopped)
    remarks.push(
      page.offset > 0 ? { kind: 'no match from offset', offset: page.offset } : { kind: 'no change matches' },
    );
  if (origins.length > 0 && !filesOnly) remarks.push({ kind: 'origins', origins });
  if (documents > 0) remarks.push({ kind: 'documents not searched', count: documents });
  if (missing > 0) remarks.push({ kind: 'objects missing', count: missing });
  if (abandonedLines > 0) remarks.push({ kind: 'lines abandoned', count: abandonedLines });
  if (isShallow && !hasMore && !stopped) remarks.push({ kind: 'older commits', cause: 'shallow' });
  if (stopped) {
    const onward = [stopped.after ? `${changes}:${stopped.after}` : changes, inside].filter(Boolean).join('/');
    remarks.push({ kind: 'search stopped', path: onward, offset: stopped.offset });
  }
  return { kind: 'search', args, page, findings: listFindings(project, hits, filesOnly), hasMore, remarks };
}

function listFindings({ name }: Tree, hits: readonly ChangeHit[], filesOnly: boolean): Findings {
  const pathOf = ({ id, path }: ChangeHit): string => `${pastTreeName(name, HISTORY)}/${id}/${path}`;
  if (filesOnly) return { kind: 'files', files: hits.map((hit) => ({ path: pathOf(hit), count: hit.count })) };
  const groups = hits.map((hit) => {
    const trail = [changeTitle(hit.date, hit.subject, hit.isInServed)];
    return { path: pathOf(hit), isDocument: false, matches: hit.lines.map((line) => ({ ...line, trail })) };
  });
  return { kind: 'matches', groups };
}
