/** `search_files`: checks the arguments against each other, finds the files to search, and explains a search that found nothing. */
import {
  DEFAULT_MATCHING_LINES,
  DEFAULT_RANKED_HITS,
  MAX_LISTED_FILES,
  MAX_PAGE_SIZE,
  RESOLVE_TIME_MS,
  SMALL_REMAINDER,
} from '../limits.ts';
import { namesListedIn, tidyPath } from '../search/paths.ts';
import type { Scope, Searcher } from '../search/searcher.ts';
import type { SearchArguments } from './arguments.ts';
import { searchChanges } from './change-replies.ts';
import { dependsRemarks } from './dependency-hooks.ts';
import { findMatchingLines, findRanked, findRouteOrName, type SearchRequest } from './findings.ts';
import type { Call } from './index-access.ts';
import { assertWellFormed, matchesAtDepth, projectGlobRemarks, refuseMissingPath } from './not-found.ts';
import { refuseUsage } from './render/refusal-words.ts';
import { extractedRemarks, type Remark } from './reply/remark.ts';
import type { SearchReply } from './reply/reply.ts';
import { namedRouteRemarks } from './route-replies.ts';

export async function search(call: Call, args: SearchArguments, explain: boolean): Promise<SearchReply> {
  const { searcher, pacer } = call;
  const request = checkRequest(args, explain);
  const { query, mode, page } = request;
  const reply = { kind: 'search', args, page } as const;
  const isLostInPipe = /^[?\s]+$/.test(query) && query.includes('?');
  if (isLostInPipe && mode !== 'exact') {
    const remarks: Remark[] = [{ kind: 'query lost in pipe' }];
    return { ...reply, findings: { kind: 'passages', passages: [] }, hasMore: false, remarks };
  }
  const inChanges = await searchChanges(call, args, request);
  if (inChanges) return inChanges;
  const find = mode === 'ranked' ? findRanked : mode === 'usages' ? findRouteOrName : findMatchingLines;
  const hasMatch = async (scope: Scope): Promise<boolean> =>
    (await find(searcher, scope, { ...request, page: { offset: 0, limit: 1 } })).files.length > 0;
  const { scope, remarks } = (await findProjectsInstead(call, args, hasMatch)) ?? (await findScope(call, args));
  const { files, isRoute, ...found } = await find(searcher, scope, request);
  remarks.push(...found.remarks);
  if (mode === 'usages' && page.offset === 0) {
    // The lines are all there by now, so the time that a hint takes must not make them look incomplete.
    const findRoutes = (): Promise<Remark[]> => namedRouteRemarks(searcher, scope, query);
    if (!isRoute && !request.filesOnly) remarks.push(...(await pacer.inOvertime(RESOLVE_TIME_MS, findRoutes)));
    remarks.push(...(await dependsRemarks(call, query)));
  }
  if (pacer.timedOut) remarks.push({ kind: 'timed out' });
  if (isLostInPipe) remarks.push({ kind: 'query lost in pipe' });
  if (files.length === 0 && !pacer.timedOut) remarks.unshift(await explainNoMatch(searcher, scope, args));
  else if ((mode === 'exact' || mode === 'regex') && page.offset === 0 && !pacer.timedOut) {
    const spellings = await searcher.otherSpellings(scope, { syntax: mode, text: query }, true);
    if (spellings.length > 0) remarks.push({ kind: 'also spelled', spellings });
  }
  if (!request.filesOnly) remarks.push(...extractedRemarks(files));
  // Which projects use a name is often the question itself.
  return { ...reply, ...found, remarks, namesEveryGroup: mode === 'usages' && scope.projects.length > 1 };
}

function checkRequest(args: SearchArguments, explain: boolean): SearchRequest {
  const { query, mode = 'ranked', files_only: filesOnly = false, context = 0, offset = 0 } = args;
  if (context > 0 && mode === 'ranked') throw refuseUsage({ kind: 'context when ranked' });
  if (explain && (mode !== 'ranked' || filesOnly)) throw refuseUsage({ kind: 'nothing to explain' });
  if (context > 0 && filesOnly) throw refuseUsage({ kind: 'context without lines' });
  if (mode !== 'ranked' && /[\r\n]/.test(query)) throw refuseUsage({ kind: 'query of several lines', mode });
  if (mode === 'usages' && query.trim() === '') throw refuseUsage({ kind: 'usages without a name' });
  const [usual, most] = filesOnly
    ? [MAX_LISTED_FILES, MAX_LISTED_FILES]
    : [mode === 'ranked' ? DEFAULT_RANKED_HITS : DEFAULT_MATCHING_LINES, MAX_PAGE_SIZE];
  const spare = args.limit === undefined ? Math.floor(usual * SMALL_REMAINDER) : 0;
  const page = { offset, limit: Math.min(args.limit ?? usual, most) + spare, spare };
  return { query, mode, filesOnly, context, explain, page };
}

/** The files that a search's arguments name, with remarks where they may not be the ones that were meant. */
async function findScope(call: Call, args: SearchArguments): Promise<{ scope: Scope; remarks: Remark[] }> {
  const { searcher } = call;
  const { path = '' } = args;
  const scope = await searcher.scope(args);
  if (!scope) throw await refuseMissingPath(call, path);
  const remarks = await projectGlobRemarks(searcher, path);
  for (const [at, name] of namesListedIn(path).entries()) {
    if (searcher.locate(name) || (await searcher.scope({ path: name }))) continue;
    remarks.push({ kind: 'unknown name in braces', position: at + 1 });
    break;
  }
  for (const exclusion of scope.idleExclusions) {
    assertWellFormed(exclusion);
    remarks.push({ kind: 'idle exclusion', matchesDeeper: await matchesAtDepth(searcher, exclusion) });
  }
  return { scope, remarks };
}

/** `shop-*` stands for file names. If no such file has a match, it can only have meant the projects so named. */
async function findProjectsInstead(
  call: Call,
  args: SearchArguments,
  hasMatch: (scope: Scope) => Promise<boolean>,
): Promise<{ scope: Scope; remarks: Remark[] } | undefined> {
  const { searcher } = call;
  const glob = tidyPath(args.path ?? '');
  const projects = (await searcher.projectsLike(glob)).map(({ name }) => name);
  const byName = projects.length > 0 ? await searcher.scope(args) : undefined;
  if (projects.length === 0 || (byName && (await hasMatch(byName)))) return undefined;
  const { scope, remarks } = await findScope(call, { ...args, path: `${glob}/` });
  return { scope, remarks: [{ kind: 'glob fits projects', glob, projects, isSearched: true }, ...remarks] };
}

async function explainNoMatch(searcher: Searcher, scope: Scope, args: SearchArguments): Promise<Remark> {
  const { query, mode = 'ranked', offset } = args;
  if (offset) return { kind: 'no match from offset', offset };
  const filters = (['path', 'exclude', 'kind'] as const).filter((name) => args[name]);
  if (filters.length > 0 && scope.projects.length === 0) return { kind: 'nothing to search', filters };
  const pattern = { syntax: mode === 'regex' ? mode : 'exact', text: query } as const;
  const spellings = mode === 'ranked' ? [] : await searcher.otherSpellings(scope, pattern, false);
  if (spellings.length > 0) return { kind: 'spelled otherwise', spellings };
  const isQualifiedName = mode === 'usages' && /^[\w-]+((\.|::|#|->)[\w-]+)+(\(\)?)?$/.test(query);
  // An agent that is told what was covered has less cause to repeat the search another way.
  const filesSearched = mode === 'ranked' ? undefined : scope.files.reduce((sum, mark) => sum + mark, 0);
  return { kind: 'no match', mode, filesSearched, isQualifiedName, filters };
}
