/** The engine's whole interface. It returns plain data, and leaves all wording to the tools. */
import { CURRENT_TOKENIZER, tokenizerNamed } from '../analysis/tokenizer.ts';
import type { Pacer } from '../pacer.ts';
import type { FileDetails } from '../store/shard-format.ts';
import type { PastTree, Snapshot, Tree } from '../store/snapshot.ts';
import type { Lines } from '../text/lines.ts';
import { type FileInfo, FileReader, type PageRequest, type SearchContext, View } from './context.ts';
import { type FileCount, type FileMatches, grep, grepFiles, type MatchPage, type Pattern } from './grep/grep.ts';
import { otherSpellings } from './grep/spellings.ts';
import { filesWithWords } from './grep/word-files.ts';
import type { MarkedSyntax, Marker } from './marks.ts';
import { nearPaths } from './near-names.ts';
import { findEndings, findPlace, type Place } from './paths.ts';
import { type RankedPassage, type RankResult, rankFiles, rankPassages } from './results/ranked-page.ts';
import type { ListedRoute, RouteList } from './routes/handlers.ts';
import type { RouteHit, RoutePage } from './routes/route-usages.ts';
import {
  type Filter,
  findUnreadFiles,
  markFiles,
  projectsLike,
  resolveScope,
  type Scope,
  type UnreadFile,
} from './scope.ts';
import { type FoundSection, findSections, findSectionsIn, type SectionMatches } from './section-lookup.ts';
import { type Usage, type UsageFile, type UsagesPage, usageFiles, usages } from './usages/usages.ts';
import type { Uses } from './uses.ts';
import { type CommitLog, readCommitLog } from './versions/commits.ts';
import { type Comparison, compare, type FilePair } from './versions/compare.ts';
import type { LineDiff } from './versions/line-diff.ts';
import { type ComparisonPath, comparisonIn } from './versions/version-paths.ts';

export type { FileInfo, PageRequest } from './context.ts';
export type { FileCount, FileMatches, MatchingLine, MatchPage, Total } from './grep/grep.ts';
export { PatternError } from './grep/line-matcher.ts';
export type { Marker } from './marks.ts';
export type { Place } from './paths.ts';
export type { Explanation } from './rerank/rerank.ts';
export type { RankedPassage, RankResult } from './results/ranked-page.ts';
export type { ListedRoute } from './routes/handlers.ts';
export type { RouteTitle } from './routes/route-usages.ts';
export { KIND_TRAITS, type Scope, type UnreadFile } from './scope.ts';
export type { FoundSection } from './section-lookup.ts';
export type { Namesake } from './usages/name-search.ts';
export type { Certainty, Usage, UsagesPage } from './usages/usages.ts';
export type { Uses } from './uses.ts';
export type { CommitLog, CommitSummary } from './versions/commits.ts';
export type { FilePair } from './versions/compare.ts';
export type { Edits, LineDiff } from './versions/line-diff.ts';
export type { ComparisonPath } from './versions/version-paths.ts';

/** Serves one call from one snapshot. Projects that the caller may not see are in no result, count or suggestion. */
export class Searcher {
  private readonly context: SearchContext;

  constructor(snapshot: Snapshot, pacer: Pacer, visibleProjects?: readonly string[]) {
    this.context = { view: new View(snapshot, visibleProjects), files: new FileReader(snapshot), pacer };
  }

  get projects(): readonly Tree[] {
    return this.context.view.projects;
  }

  /** The projects' versions and histories. */
  get pastTrees(): readonly PastTree[] {
    return this.context.view.pastTrees;
  }

  /** The file, folder or project that a client's path names. */
  locate(path: string): Place | undefined {
    return findPlace(this.context.view, path);
  }

  /** The files whose paths end with these steps. */
  locateByEnd(path: string): Place[] {
    return findEndings(this.context.view, path);
  }

  /** The paths that a glob matches. */
  async glob(glob: string): Promise<string[]> {
    const files = (await markFiles(this.context, glob)) ?? [];
    return Array.from(files.keys())
      .filter((file) => files[file])
      .map((file) => this.context.view.snapshot.pathOf(file));
  }

  /** The projects whose names fit a glob that stands for file names. */
  projectsLike(glob: string): Promise<Tree[]> {
    return projectsLike(this.context, glob);
  }

  /** The files that a path names among those that were skipped for their format or size. */
  unreadFiles(path: string): Promise<UnreadFile[]> {
    return findUnreadFiles(this.context, path);
  }

  /** Served paths that resemble one that `locate` did not find. */
  nearPaths(path: string): Promise<string[]> {
    return nearPaths(this.context.view, path);
  }

  /** The files to search. Undefined if the filter's path matches none. */
  scope(filter: Filter = {}): Promise<Scope | undefined> {
    return resolveScope(this.context, filter);
  }

  rank(scope: Scope, query: string, page: PageRequest): Promise<RankResult<RankedPassage>> {
    return rankPassages(this.context, scope, query, page);
  }

  rankFiles(scope: Scope, query: string, page: PageRequest): Promise<RankResult<FileInfo>> {
    return rankFiles(this.context, scope, query, page);
  }

  /** Throws a `PatternError` for a regex that cannot be run, as `grepFiles` does. */
  grep(scope: Scope, pattern: Pattern, page: PageRequest): Promise<MatchPage<FileMatches>> {
    return grep(this.context, scope, pattern, page);
  }

  grepFiles(scope: Scope, pattern: Pattern, page: PageRequest): Promise<MatchPage<FileCount>> {
    return grepFiles(this.context, scope, pattern, page);
  }

  /** `padding` is how many lines will be shown on each side of a match. */
  usages(scope: Scope, name: string, page: PageRequest, padding = 0): Promise<UsagesPage<Usage>> {
    return usages(this.context, scope, name, page, padding);
  }

  usageFiles(scope: Scope, name: string, page: PageRequest): Promise<UsagesPage<UsageFile>> {
    return usageFiles(this.context, scope, name, page);
  }

  /** Undefined if the query is no route, as for `routeUsageFiles`. */
  async routeUsages(
    scope: Scope,
    query: string,
    page: PageRequest,
    padding: number,
  ): Promise<RoutePage<RouteHit> | undefined> {
    if (!query.includes('/')) return undefined;
    return (await import('./routes/route-usages.ts')).routeUsages(this.context, scope, query, page, padding);
  }

  async routeUsageFiles(scope: Scope, query: string, page: PageRequest): Promise<RoutePage<FileCount> | undefined> {
    if (!query.includes('/')) return undefined;
    return (await import('./routes/route-usages.ts')).routeUsageFiles(this.context, scope, query, page);
  }

  /** The routes of the handler, the client's method or the OpenAPI operation that has this name. */
  async routesNamed(scope: Scope, name: string): Promise<ListedRoute[]> {
    return (await import('./routes/route-hints.ts')).routesNamed(this.context, scope, name);
  }

  /** The endpoints of a project, a folder or a file, or else of every project. */
  async routes(place?: Place): Promise<RouteList> {
    return (await import('./routes/handlers.ts')).listRoutes(this.context, place);
  }

  /** How the files write what a pattern looks for, where it does not match them. */
  otherSpellings(scope: Scope, pattern: Pattern, hasHits: boolean): Promise<string[]> {
    return otherSpellings(this.context, scope, pattern, hasHits);
  }

  /** Finds where a query matches in a line that a search of it has given. */
  async marker(syntax: MarkedSyntax, query: string): Promise<Marker> {
    return (await import('./marks.ts')).markerFor(syntax, query, tokenizerNamed(CURRENT_TOKENIZER));
  }

  /** Which of these files, given by ascending ids, have one of the words. */
  filesWithWords(ids: readonly number[], words: readonly string[]): Promise<FileInfo[]> {
    return filesWithWords(this.context, ids, words);
  }

  list({ start, end }: Pick<Place, 'start' | 'end'>): FileInfo[] {
    return Array.from({ length: end - start }, (_, at) => this.context.files.info(start + at));
  }

  text(file: FileInfo): string {
    return this.context.files.bytes(file.id).toString();
  }

  /** A file's lines: all of them, or those from `first` to `last`, counted from 1. */
  read(file: FileInfo, first?: number, last?: number): string[] {
    return this.context.files.lines(file.id, first, last);
  }

  /** As `read`, of the text that ranking goes by. For an HTML page it has other lines than the file. */
  readRanked(file: FileInfo, first?: number, last?: number): string[] {
    return this.context.files.rankedLines(file.id, first, last);
  }

  /** A file's lines, which are read as they are asked for. */
  lines(file: FileInfo): Lines {
    return { length: this.context.files.lineCount(file.id), slice: (start, end) => this.read(file, start + 1, end) };
  }

  /** The sections of a file that go by this name, however it is written. */
  sections(file: FileInfo, name: string): Promise<SectionMatches> {
    return findSections(this.details(file), name);
  }

  /** The sections of this name in any of these files, given by their ids. */
  sectionsIn(ids: Iterable<number>, name: string): Promise<FoundSection[]> {
    return findSectionsIn(this.context, ids, name);
  }

  /** The constants and functions of its project that these lines of a file use. */
  async uses(file: FileInfo, first: number, last: number): Promise<Uses> {
    return (await import('./uses.ts')).findUses(this.context, file, { first, last });
  }

  /** The two versions that a path such as `plug@v1..v2/lib` names. */
  locateComparison(path: string): ComparisonPath | undefined {
    return comparisonIn(this.context.view, path);
  }

  compare(sides: ComparisonPath): Promise<Comparison | undefined> {
    return compare(this.context, sides);
  }

  /** The lines of each side that exists, and the edits between them. */
  async diff(pair: FilePair): Promise<LineDiff> {
    return (await import('./versions/file-diff.ts')).diffPair(this.context, pair);
  }

  /** The history of a project, or of the project that a version is of. */
  commitLog(project: Tree): Promise<CommitLog | undefined> {
    return readCommitLog(this.context, project);
  }

  details(file: FileInfo): FileDetails {
    return this.context.files.details(file.id);
  }
}
