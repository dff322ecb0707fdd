import type { Pacer } from '../pacer.ts';
import type { FileDetails } from '../store/shard-format.ts';
import type { Project, Snapshot } from '../store/snapshot.ts';
import type { PageRequest, SearchContext } from './context.ts';
import { type FileInfo, FileReader } from './file-reader.ts';
import { type GrepResult, grep, type Pattern } from './grep/grep.ts';
import { nearPaths } from './near-names.ts';
import { findPlace, type Place } from './paths.ts';
import { type RankResult, rankedPage } from './ranked-page.ts';
import { type Filter, type Scope, scopeOf } from './scope.ts';
import { findSections, type SectionMatches } from './sections.ts';
import { View } from './view.ts';

export type { PageRequest } from './context.ts';
export type { FileInfo } from './file-reader.ts';
export type { MatchingLine } from './grep/grep.ts';
export { PatternError } from './grep/pattern-error.ts';
export type { Place } from './paths.ts';
export type { RankedPassage } from './ranked-page.ts';
export type { Scope } from './scope.ts';

/**
 * The engine's whole interface, over one snapshot and for one call. It returns plain data and words nothing. Projects
 * that the caller may not see are in no result, count or suggestion.
 */
export class Searcher {
  private readonly context: SearchContext;

  constructor(snapshot: Snapshot, pacer: Pacer, visibleProjects?: readonly string[]) {
    this.context = { view: new View(snapshot, visibleProjects), files: new FileReader(snapshot), pacer };
  }

  get projects(): readonly Project[] {
    return this.context.view.projects;
  }

  /** The file, folder or project that a client's path names. */
  locate(path: string): Place | undefined {
    return findPlace(this.context.view, path);
  }

  /** Served paths that resemble one that `locate` did not find. */
  nearPaths(path: string): Promise<string[]> {
    return nearPaths(this.context.view, path);
  }

  /** The files to search. Undefined if the filter's path matches none. */
  scope(filter: Filter = {}): Promise<Scope | undefined> {
    return scopeOf(this.context, filter);
  }

  rank(scope: Scope, query: string, page: PageRequest): Promise<RankResult> {
    return rankedPage(this.context, scope, query, page);
  }

  /** Throws a `PatternError` for a regex that cannot be run. */
  grep(scope: Scope, pattern: Pattern, page: PageRequest): Promise<GrepResult> {
    return grep(this.context, scope, pattern, page);
  }

  list({ start, end }: Pick<Place, 'start' | 'end'>): FileInfo[] {
    return Array.from({ length: end - start }, (_, at) => this.context.files.info(start + at));
  }

  /** A file's lines: all of them, or those from `first` to `last`, counted from 1. */
  read(file: FileInfo, first?: number, last?: number): string[] {
    return this.context.files.lines(file.id, first, last);
  }

  /** The sections of a file that go by this name, however it is written. */
  sections(file: FileInfo, name: string): Promise<SectionMatches> {
    return findSections(this.details(file).outline, name);
  }

  details(file: FileInfo): FileDetails {
    return this.context.files.details(file.id);
  }
}
