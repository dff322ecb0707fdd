import type { Total } from '../../search/searcher.ts';
import { bytesOfLines } from '../../text/clip.ts';
import type { SearchArguments } from '../arguments.ts';
import type { Call } from '../index-access.ts';
import { extractedRemarks, moreRemark, remark, TIMED_OUT } from '../remarks.ts';
import { fitFindings, type Listing, listingLines } from './hits.ts';
import { findMatchingLines } from './matching-lines.ts';
import { noMatchRemark } from './no-match.ts';
import { findRanked } from './ranked.ts';
import { requestOf } from './request.ts';
import { scopeOf } from './scope.ts';
import { totalRemark } from './total.ts';

export interface SearchResult extends Listing {
  /** On the first page of a search that matches lines. */
  total?: Total;
  /** The query's subjects that no file in scope has. */
  absent?: string[];
  remarks: string[];
  /** The arguments of the call that continues this one. */
  next: SearchArguments | null;
}

/** A total names this many groups, except that usages names every project for which there is room. */
const TOTAL_GROUPS = 10;
const TOTAL_SHARE_OF_REPLY = 0.35;
const LOST_IN_PIPE = remark(
  'The query is only question marks, which is how Windows PowerShell 5.1 pipes Japanese. ' +
    'Set $OutputEncoding = [Text.UTF8Encoding]::new($false) and send it again.',
);

export async function search(call: Call, args: SearchArguments, explain = false): Promise<SearchResult> {
  const { searcher, pacer, maxReplyBytes } = call;
  const request = requestOf(args, explain);
  const { query, mode, page } = request;
  if (mode !== 'exact' && isLostInPipe(query)) return { hits: [], remarks: [LOST_IN_PIPE], next: null };
  const { scope, remarks } = await scopeOf(searcher, args);
  const findings = await (mode === 'ranked' ? findRanked : findMatchingLines)(searcher, scope, request);
  const { total, absent } = findings;

  remarks.push(
    ...findings.remarks,
    ...(pacer.timedOut ? [TIMED_OUT] : []),
    ...(isLostInPipe(query) ? [LOST_IN_PIPE] : []),
  );
  if (findings.count === 0) {
    if (!pacer.timedOut) remarks.unshift(await noMatchRemark(searcher, scope, args));
    return { ...findings.show(0, 1), total, absent, remarks, next: null };
  }
  if (!request.filesOnly) remarks.push(...extractedRemarks(findings.files));
  const groups = mode === 'usages' && scope.projects.length > 1 ? Infinity : TOTAL_GROUPS;
  const totals = total ? [totalRemark(total, groups, maxReplyBytes * TOTAL_SHARE_OF_REPLY)] : [];
  const room = maxReplyBytes - bytesOfLines([...remarks, ...totals, moreRemark({ offset: page.offset + page.limit })]);
  const { listing, count } = fitFindings(findings, room);
  if (count === findings.count && !findings.hasMore) return { ...listing, total, absent, remarks, next: null };
  const next = { offset: page.offset + count };
  return { ...listing, total, absent, remarks: [...totals, ...remarks, moreRemark(next)], next: { ...args, ...next } };
}

export function searchText(result: SearchResult): string {
  return [...listingLines(result), ...result.remarks].join('\n');
}

function isLostInPipe(query: string): boolean {
  return /^[?\s]+$/.test(query) && query.includes('?');
}
