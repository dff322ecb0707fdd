import { MIN_REPLY_BYTES } from '../limits.ts';
import { Problem } from '../problem.ts';
import {
  isGlob,
  isHistory,
  isPastTree,
  isTop,
  namesListedIn,
  parentNameOf,
  splitProjectPath,
  splitRange,
  tidyPath,
  versionsInGlob,
} from '../search/paths.ts';
import type { FileInfo, Searcher } from '../search/searcher.ts';
import { IndexDamage } from '../store/paged-file.ts';
import { bytesOf, bytesOfLines } from '../text/clip.ts';
import type { Call } from './index-access.ts';
import type { ProjectState } from './project-states.ts';
import { HELP_PATH } from './read/help.ts';
import type { ReadResult } from './read/page.ts';
import type { SearchResult } from './search/search.ts';
import { behindRemarks, staleRemarks, uncheckedRemarks } from './stale-remarks.ts';
import { HISTORY_SECTION } from './versions/history.ts';

export interface Answer {
  text: string;
  data: SearchResult | ReadResult;
}

/** The arguments that say what a call is about. */
export interface Subject {
  path?: string;
  section?: string;
}

/** The share of a reply that these remarks may take. */
const SHARE_OF_REPLY = 0.45;

/** The one place where a reply or a refusal is marked stale or behind, whichever tool, mode or error made it. */
export async function withStaleness(
  call: Call,
  subject: Subject,
  answer: (call: Call) => Promise<Answer>,
): Promise<Answer> {
  try {
    const first = await answer(call);
    if (!('hits' in first.data) && first.data.path === HELP_PATH) return first;
    const remarks = await remarksOn(call, subject, first.data);
    if (remarks.length === 0) return first;
    const room = call.maxReplyBytes - bytesOfLines(remarks);
    return withRemarks(bytesOf(first.text) <= room ? first : await answer({ ...call, maxReplyBytes: room }), remarks);
  } catch (error) {
    if (error instanceof Problem && !(error instanceof IndexDamage)) {
      // A refusal fits the lowest limit that can be set.
      error.remarks = await remarksOn({ ...call, maxReplyBytes: MIN_REPLY_BYTES }, subject);
    }
    throw error;
  }
}

/** A refusal has no `data`. */
async function remarksOn(call: Call, { path, section }: Subject, data?: Answer['data']): Promise<string[]> {
  const { searcher } = call;
  const { advice, watcher } = call.states.sources;
  const files = data ? filesIn(searcher, data) : [];
  const read = data && !('hits' in data) ? data : undefined;
  const states = await (read && files.length > 0 ? call.states.ofFile(files[0]) : statesOf(call, path, files));
  if (read && section?.trim() === HISTORY_SECTION) {
    const owners = states.flatMap(({ project }) => (project && !isHistory(project) ? parentNameOf(project) : []));
    const histories = searcher.pastTrees.filter((hidden) => isHistory(hidden) && owners.includes(hidden.parent));
    states.push(...(await call.states.ofProjects(histories)));
  }
  const bytes = call.maxReplyBytes * SHARE_OF_REPLY;
  const stale = staleRemarks(states, advice, bytes);
  const isUnproven = data && !read && files.length === 0 && !watcher;
  // The list of projects and an overview have it among their facts.
  const saysBehind = read && (isTop(read.path) || searcher.projects.some(({ name }) => name === read.path)) && !section;
  const drawnOn = files.length > 0 ? files : states;
  // A history ends where its checkout does, and a version does not.
  const names = drawnOn.map(({ project }) => project && (isHistory(project) ? parentNameOf(project) : project.name));
  const checkouts = saysBehind ? [] : searcher.projects.filter(({ name, behind }) => behind && names.includes(name));
  return [
    ...stale,
    ...behindRemarks(checkouts, bytes - bytesOfLines(stale)),
    ...(isUnproven ? uncheckedRemarks(states) : []),
  ];
}

/** A call is about the project that its path is in, or those that it lists. Any other path, or none, may reach them all. */
async function statesOf({ searcher, states }: Call, path = '', files: readonly FileInfo[]): Promise<ProjectState[]> {
  const bare = splitRange(tidyPath(path)).path;
  const named =
    searcher.locate(path)?.project ?? (bare.includes('/') ? splitProjectPath(searcher, bare)[0]?.[0] : undefined);
  const sides = searcher.locateComparison(bare);
  if (sides) return states.ofProjects([...new Set([sides.from, sides.to])]);
  const listed = namesListedIn(bare).map((name) => searcher.locate(name)?.project);
  const isList = listed.length > 0 && listed.every((project) => project !== undefined);
  const versions = isGlob(bare) && !(named && isPastTree(named)) ? versionsInGlob(searcher, bare) : [];
  const reached = isList ? listed : [...(named ? [named] : searcher.projects), ...versions];
  const projects = new Set([...reached, ...files.map(({ project }) => project)]);
  const isOnlyThat = named !== undefined && (searcher.projects.length > 1 || bare.split('/')[0] === named.name);
  return [...(await states.ofProjects([...projects], files)), ...(isOnlyThat ? [] : states.ofComing())];
}

function filesIn(searcher: Searcher, data: Answer['data']): FileInfo[] {
  const shown =
    'hits' in data
      ? [...data.hits.flatMap((hit) => [hit, ...(hit.also?.places ?? [])]), ...(data.files ?? [])]
      : [data];
  return [...new Set(shown.map(({ path }) => path))].flatMap((path) => {
    const place = searcher.locate(path);
    return place?.kind === 'file' ? searcher.list(place) : [];
  });
}

/** `[more: …]` stays last. */
function withRemarks({ text, data }: Answer, remarks: readonly string[]): Answer {
  const insert = (lines: string[]): string[] => lines.toSpliced(data.next ? -1 : lines.length, 0, ...remarks);
  return { text: insert(text.split('\n')).join('\n'), data: { ...data, remarks: insert(data.remarks) } };
}
