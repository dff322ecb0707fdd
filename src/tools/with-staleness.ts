import { MIN_REPLY_BYTES } from '../limits.ts';
import { Problem } from '../problem.ts';
import { readingsOf, splitRange, tidyPath } from '../search/paths.ts';
import type { FileInfo, Searcher } from '../search/searcher.ts';
import { IndexDamage } from '../store/damage.ts';
import { bytesOf, bytesOfLines } from '../text/clip.ts';
import type { Call } from './call.ts';
import type { ProjectState } from './project-states.ts';
import { HELP_PATH } from './read/help.ts';
import type { ReadResult } from './read/page.ts';
import type { SearchResult } from './search/search.ts';
import { staleRemarks, uncheckedRemarks } from './stale-remarks.ts';

export interface Answer {
  text: string;
  data: SearchResult | ReadResult;
}

/** The share of a reply that these remarks may take. */
const SHARE_OF_REPLY = 0.45;

/** The one place where a reply or a refusal is marked stale, whichever tool, mode or error made it. */
export async function withStaleness(
  call: Call,
  path: string | undefined,
  answer: (call: Call) => Promise<Answer>,
): Promise<Answer> {
  const { advice, watcher } = call.states.sources;
  try {
    const first = await answer(call);
    if (!('hits' in first.data) && first.data.path === HELP_PATH) return first;
    const files = filesIn(call.searcher, first.data);
    const isSearch = 'hits' in first.data;
    const states = await (isSearch || files.length === 0 ? statesOf(call, path, files) : call.states.ofFile(files[0]));
    const isUnproven = isSearch && files.length === 0 && !watcher;
    const remarks = [
      ...staleRemarks(states, advice, call.maxReplyBytes * SHARE_OF_REPLY),
      ...(isUnproven ? uncheckedRemarks(states) : []),
    ];
    if (remarks.length === 0) return first;
    const room = call.maxReplyBytes - bytesOfLines(remarks);
    return withRemarks(bytesOf(first.text) <= room ? first : await answer({ ...call, maxReplyBytes: room }), remarks);
  } catch (error) {
    if (error instanceof Problem && !(error instanceof IndexDamage)) {
      // A refusal fits the lowest limit that can be set.
      error.remarks = staleRemarks(await statesOf(call, path, []), advice, MIN_REPLY_BYTES * SHARE_OF_REPLY);
    }
    throw error;
  }
}

/** A call is about the project that its path is in. Any other path, or none, may reach them all. */
async function statesOf({ searcher, states }: Call, path = '', files: readonly FileInfo[]): Promise<ProjectState[]> {
  const bare = splitRange(tidyPath(path)).path;
  const named = searcher.locate(path)?.project ?? (bare.includes('/') ? readingsOf(searcher, bare)[0]?.[0] : undefined);
  const sides = searcher.locateComparison(bare);
  if (sides) return states.ofProjects([...new Set([sides.from, sides.to])]);
  const projects = new Set([...(named ? [named] : searcher.projects), ...files.map(({ project }) => project)]);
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
