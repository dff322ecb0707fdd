import { DEFAULT_MATCHING_LINES, DEFAULT_RANKED_HITS, MAX_PAGE_SIZE, SEARCH_TIME_MS } from '../../limits.ts';
import { Problem } from '../../problem.ts';
import { tidyPath } from '../../search/paths.ts';
import type { Searcher } from '../../search/searcher.ts';
import { bytesOfLines } from '../../text/clip.ts';
import type { SearchArguments } from '../arguments.ts';
import type { Call } from '../call.ts';
import { notFound } from '../not-found.ts';
import { absenceRemarks, moreRemark, remark, sourceRemarks } from '../remarks.ts';
import { fitFindings, type Hit, hitLines } from './hits.ts';
import { findMatchingLines } from './matching-lines.ts';
import { findPassages } from './ranked.ts';

export interface SearchResult {
  hits: Hit[];
  remarks: string[];
  /** The arguments of the call that continues this one. */
  next: SearchArguments | null;
}

export async function search(call: Call, args: SearchArguments): Promise<SearchResult> {
  const { query, mode = 'ranked', offset = 0 } = args;
  if (mode !== 'exact' && isLostInPipe(query)) return { hits: [], remarks: [LOST_IN_PIPE], next: null };
  const limit = Math.min(
    args.limit ?? (mode === 'ranked' ? DEFAULT_RANKED_HITS : DEFAULT_MATCHING_LINES),
    MAX_PAGE_SIZE,
  );
  const { searcher } = call;
  const scope = await searcher.scope(args);
  if (!scope) throw await noScope(searcher, tidyPath(args.path ?? ''));
  const page = { offset, limit };
  const findings =
    mode === 'ranked'
      ? await findPassages(searcher, scope, query, page)
      : await findMatchingLines(searcher, scope, query, mode, page);

  const remarks = [...findings.remarks];
  if (call.pacer.timedOut) {
    remarks.push(
      remark(`incomplete: stopped at the ${SEARCH_TIME_MS / 1000} s limit; search again with a narrower path`),
    );
  }
  if (isLostInPipe(query)) remarks.push(LOST_IN_PIPE);
  if (findings.count === 0) {
    if (!call.pacer.timedOut) remarks.unshift(remark(nothingFound(args)));
    return { hits: [], remarks: [...remarks, ...(await absenceRemarks(call, scope.projects))], next: null };
  }
  remarks.push(...(await sourceRemarks(call, findings.files)));
  const room = call.maxReplyBytes - bytesOfLines([...remarks, moreRemark({ offset: offset + limit })]);
  const { hits, count } = fitFindings(findings, room);
  if (count === findings.count && !findings.hasMore) return { hits, remarks, next: null };
  const next = { offset: offset + count };
  return { hits, remarks: [...remarks, moreRemark(next)], next: { ...args, ...next } };
}

export function searchText({ hits, remarks }: SearchResult): string {
  return [...hits.flatMap(hitLines), ...remarks].join('\n');
}

async function noScope(searcher: Searcher, path: string): Promise<Problem> {
  if (!/[*?]/.test(path)) return notFound(searcher, path);
  return new Problem(
    'No indexed file matches that path. A glob starts with a project\'s name or "*/", or has no "/" at all.',
  );
}

const LOST_IN_PIPE = remark(
  'The query is only question marks, which is how Windows PowerShell 5.1 pipes Japanese. ' +
    'Set $OutputEncoding = [Text.UTF8Encoding]::new($false) and send it again.',
);

function isLostInPipe(query: string): boolean {
  return /^[?\s]+$/.test(query) && query.includes('?');
}

function nothingFound({ mode = 'ranked', offset, path, kind }: SearchArguments): string {
  if (offset) return `No match from offset ${offset} on. Try a lower offset.`;
  const advice = {
    ranked: "other words, the project's own language, or mode=exact for punctuation and parts of words",
    exact: 'a shorter string, mode=regex with (?i) to ignore case, or mode=ranked',
    regex: 'a looser pattern (it is matched within single lines), or mode=ranked',
  }[mode];
  const filters = [path && 'path', kind && 'kind'].filter(Boolean).join(' and ');
  return `No match. Try ${advice}${filters ? `; or drop ${filters}` : ''}.`;
}
