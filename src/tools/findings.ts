/** Runs a search in the engine, and gathers all that its hits may show: their sections, table headers and context. */
import {
  type FileCount,
  type FileInfo,
  type FileMatches,
  type MatchPage,
  type PageRequest,
  PatternError,
  type RankedPassage,
  type RankResult,
  type Scope,
  type Searcher,
  type UsagesPage,
} from '../search/searcher.ts';
import { Trait } from '../text/file-traits.ts';
import { fileRangeOf } from '../text/page.ts';
import type { Section } from '../text/section.ts';
import type { SearchMode } from './arguments.ts';
import { trailAround } from './file-reply.ts';
import { refuseUsage } from './render/refusal-words.ts';
import type { FileSpan, Remark } from './reply/remark.ts';
import type { Findings, FoundLine, FoundPassage, MatchGroup, SearchReply } from './reply/reply.ts';

/** A search's arguments, checked against each other and with their defaults filled in. */
export interface SearchRequest {
  query: string;
  mode: SearchMode;
  filesOnly: boolean;
  context: number;
  explain: boolean;
  page: SearchReply['page'];
}

interface SearchResult
  extends Pick<SearchReply, 'findings' | 'hasMore' | 'total' | 'absent' | 'unsureLines' | 'remarks'> {
  /** The files that the findings are in. */
  files: FileInfo[];
  /** Whether the query was taken as a route. */
  isRoute?: boolean;
}

export async function findRanked(searcher: Searcher, scope: Scope, request: SearchRequest): Promise<SearchResult> {
  const { query, page, explain } = request;
  if (request.filesOnly) {
    const result = await searcher.rankFiles(scope, query, page);
    return fromRanking(result, result.items, { kind: 'files', files: result.items.map(({ path }) => ({ path })) });
  }
  const result = await searcher.rank(scope, query, page);
  const passages = result.items.map((passage) => readPassage(searcher, passage, explain));
  const files = result.items.map(({ file }) => file);
  return fromRanking(result, files, { kind: 'passages', passages });
}

function fromRanking(result: RankResult<unknown>, files: FileInfo[], findings: Findings): SearchResult {
  const { hasMore, relaxed, capped, absent, language, respelling } = result;
  const remarks: Remark[] = [];
  if (absent.length > 0) remarks.push({ kind: 'absent', words: absent, language });
  if (relaxed && files.length > 0) remarks.push({ kind: 'quotes relaxed' });
  if (capped) remarks.push({ kind: 'candidates capped' });
  if (respelling) remarks.push({ kind: 'respelling', respelling });
  return { findings, files, hasMore, absent: absent.length > 0 ? absent : undefined, remarks };
}

function readPassage(searcher: Searcher, passage: RankedPassage, explain: boolean): FoundPassage {
  const { file, first, titleLine, lines, whole, copies, copyCount } = passage;
  const { page, outline: ownOutline } = searcher.details(file);
  const outline = page?.outline ?? ownOutline;
  const header = findHeaderRow(outline, lines[0]?.number ?? first);
  const places = copies.map((copy) => spanInFile(searcher, copy));
  return {
    ...spanInFile(searcher, passage),
    page,
    trail: trailAround(outline, titleLine),
    lines: lines.filter(({ number }) => number !== header),
    whole:
      whole &&
      searcher.readRanked(file, whole.first, whole.last).map((text, at) => ({ number: whole.first + at, text })),
    header: header === undefined ? undefined : { number: header, text: searcher.readRanked(file, header, header)[0] },
    copies: copyCount > 0 ? { places, more: copyCount - places.length } : undefined,
    explanation: explain ? passage.explanation : undefined,
  };
}

function spanInFile(searcher: Searcher, { file, first, last }: RankedPassage['copies'][number]): FileSpan {
  const { page } = searcher.details(file);
  return { path: file.path, ...(page ? fileRangeOf(page, { first, last }) : { first, last }) };
}

/** Exact and regex search, where a hit is a file; and usages, where it is a definition or a section. */
export async function findMatchingLines(
  searcher: Searcher,
  scope: Scope,
  request: SearchRequest,
): Promise<SearchResult> {
  const { query, mode, page, context } = request;
  const pattern = { syntax: mode === 'regex' ? mode : 'exact', text: query } as const;
  if (mode === 'usages') return findUsages(searcher, scope, request);
  if (request.filesOnly) {
    const result = await searcher.grepFiles(scope, pattern, page).catch(refusePattern);
    return fromMatching(result, countedFiles(result));
  }
  const result = await searcher.grep(scope, pattern, page).catch(refusePattern);
  const groups = result.items.map((matches) => readMatches(searcher, matches, context));
  return fromMatching(result, { kind: 'matches', groups });
}

/** Usages of a route, or else of a name. */
export async function findRouteOrName(searcher: Searcher, scope: Scope, request: SearchRequest): Promise<SearchResult> {
  const { query, page, context, filesOnly } = request;
  const files = filesOnly ? await searcher.routeUsageFiles(scope, query, page) : undefined;
  const hits = filesOnly ? undefined : await searcher.routeUsages(scope, query, page, context);
  const result = files ?? hits;
  if (!result) return findMatchingLines(searcher, scope, request);
  const groups = (hits?.items ?? []).map(({ first, last, title, ...matches }) => ({
    ...readMatches(searcher, matches, context),
    usage: { first, last },
    route: title,
  }));
  const found = fromMatching(result, files ? countedFiles(files) : { kind: 'matches', groups });
  if (result.lacksHandler && page.offset === 0) found.remarks.push({ kind: 'no handler' });
  return { ...found, isRoute: true };
}

async function findUsages(searcher: Searcher, scope: Scope, request: SearchRequest): Promise<SearchResult> {
  const { query, page, context } = request;
  if (request.filesOnly) {
    const result = await searcher.usageFiles(scope, query, page);
    const files = result.items.map(({ file: { path }, count, certainty }) => ({ path, count, certainty }));
    return fromUsages(result, { kind: 'files', files }, page);
  }
  const result = await searcher.usages(scope, query, page, context);
  const groups = result.items.map(({ first, last, certainty, ...matches }) => ({
    ...readMatches(searcher, matches, context),
    usage: { first, last, certainty },
  }));
  return fromUsages(result, { kind: 'matches', groups }, page);
}

function fromUsages(result: UsagesPage<{ file: FileInfo }>, findings: Findings, { offset }: PageRequest): SearchResult {
  const found = fromMatching(result, findings);
  if (!result.resolution) return found;
  const { unsureLines, otherLines, namesakes, isPartial } = result.resolution;
  if (offset === 0 && namesakes.length > 1) found.remarks.push({ kind: 'namesakes', namesakes });
  // An agent that is not told that it has every use turns the page to make sure.
  const shown = findings.kind === 'matches' ? findings.groups.flatMap(({ matches }) => matches).length : 0;
  const isAll = !isPartial && !result.total?.isPartial && shown + otherLines === result.total?.lines;
  if (otherLines > 0)
    found.remarks.push({ kind: 'others left off', count: otherLines, hasEveryUse: isAll && shown > 0 });
  if (isPartial) found.remarks.push({ kind: 'not all resolved' });
  return { ...found, unsureLines };
}

function countedFiles({ items }: MatchPage<FileCount>): Findings {
  return { kind: 'files', files: items.map(({ file: { path }, count }) => ({ path, count })) };
}

function fromMatching(result: MatchPage<{ file: FileInfo }>, findings: Findings): SearchResult {
  const { items, hasMore, total, abandonedLines } = result;
  const remarks: Remark[] = abandonedLines > 0 ? [{ kind: 'lines abandoned', count: abandonedLines }] : [];
  return { findings, files: items.map(({ file }) => file), hasMore, total, remarks };
}

function readMatches(searcher: Searcher, { file, lines }: FileMatches, contextLines: number): MatchGroup {
  const { outline } = searcher.details(file);
  const isDocument = (file.traits & Trait.extracted) !== 0;
  const headerRows = isDocument ? lines.map(({ number }) => findHeaderRow(outline, number)) : [];
  const headers = new Map(
    [...new Set(headerRows)].map((row) => [row, row ? searcher.read(file, row, row)[0] : undefined]),
  );
  const matches = lines.map(({ number, text, focus, alone }, at): FoundLine => {
    // Context stops short of any other match, which would otherwise be shown as a line that does not match.
    const first = Math.max(alone.first, number - contextLines);
    const around = contextLines > 0 ? searcher.read(file, first, Math.min(alone.last, number + contextLines)) : [];
    const context = around.map((text, at) => ({ number: first + at, text })).filter((line) => line.number !== number);
    return { number, text, focus, trail: trailAround(outline, number), header: headers.get(headerRows[at]), context };
  });
  return { path: file.path, isDocument, matches };
}

/** The header row of the table that a line is in. */
function findHeaderRow(outline: readonly Section[], line: number): number | undefined {
  return outline.findLast((section) => section.kind === 'table' && section.line < line && line <= section.last)?.line;
}

/** Throws a regex that cannot be run as a refusal, and any other error as it is. */
export function refusePattern(error: unknown): never {
  if (!(error instanceof PatternError)) throw error;
  throw refuseUsage(error.syntax ? { kind: 'invalid regex', syntax: error.syntax } : { kind: 'regex too large' });
}
