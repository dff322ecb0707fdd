/** What the server has to say beside an answer. To add a remark, add a variant here and its words in `render/remark-words.ts`. */
import { isHistory } from '../../search/paths.ts';
import type { Explanation, FileInfo, ListedRoute, Namesake, RankResult, Total, Uses } from '../../search/searcher.ts';
import type { Tree } from '../../store/snapshot.ts';
import { Trait } from '../../text/file-traits.ts';
import type { LeftOut } from '../../text/left-out.ts';
import type { LineRange } from '../../text/lines.ts';
import type { NestedSection } from '../../text/section.ts';
import type { SearchMode } from '../arguments.ts';
import type { ProjectState } from '../project-states.ts';
import type { Advice } from '../render/advice.ts';
import type { ChangeRemark } from './change-reply.ts';
import type { DependencyRemark } from './dependency-reply.ts';
import type { InstalledRemark } from './installed-reply.ts';

export type Remark =
  | SourceRemark
  | SearchRemark
  | ReadRemark
  | DependencyRemark
  | RouteRemark
  | InstalledRemark
  | BatchRemark
  | ChangeRemark
  | { kind: 'more'; position: Record<string, number | string | undefined> }
  | { kind: 'timed out' }
  | { kind: 'not all mounted'; filesLeft: number }
  | { kind: 'commits cut'; cause: 'limit' | 'time' | 'shallow' }
  | { kind: 'only stored versions' }
  | { kind: 'objects missing'; count: number }
  | { kind: 'extracted text' }
  | ({ kind: 'text of a page' } & LineRange)
  | { kind: 'markup of a page'; section: string }
  | ({ kind: 'glob fits projects'; isSearched?: boolean } & ProjectGlob);

/** How the sources of a reply stand to the index. */
export type SourceRemark =
  | { kind: 'stale'; cause: 'outdated'; projects: ProjectState[]; advice: Advice }
  | { kind: 'stale'; cause: 'updating' | 'failed' | 'unread by last build' | 'unreachable'; projects: ProjectState[] }
  | { kind: 'behind'; projects: Tree[] }
  | { kind: 'unchecked'; projects: ProjectState[] };

type SearchRemark =
  | { kind: 'total'; total: Total; namesEveryGroup: boolean }
  | { kind: 'copies'; copies: Copies }
  | { kind: 'score'; explanation: Explanation }
  | { kind: 'absent'; words: string[]; language?: string }
  | { kind: 'respelling'; respelling: NonNullable<RankResult<unknown>['respelling']> }
  | { kind: 'quotes relaxed' }
  | { kind: 'candidates capped' }
  | { kind: 'lines abandoned'; count: number }
  | { kind: 'unsure'; count: number; isOnPage: boolean }
  | { kind: 'others begin' }
  /** `hasEveryUse` says that nothing but the others follows this page. */
  | { kind: 'others left off'; count: number; hasEveryUse: boolean }
  | { kind: 'namesakes'; namesakes: Namesake[] }
  | { kind: 'not all resolved' }
  | { kind: 'query lost in pipe' }
  | { kind: 'unknown name in braces'; position: number }
  | { kind: 'idle exclusion'; matchesDeeper: boolean }
  | { kind: 'no match from offset'; offset: number }
  | { kind: 'nothing to search'; filters: string[] }
  | { kind: 'spelled otherwise' | 'also spelled'; spellings: string[] }
  | { kind: 'no match'; mode: SearchMode; filesSearched?: number; isQualifiedName: boolean; filters: string[] };

type ReadRemark =
  | { kind: 'empty' }
  | { kind: 'left out'; counts: Map<string, number> }
  | { kind: 'several endings' }
  | { kind: 'sections in range'; sections: NestedSection[] }
  | { kind: 'same-named sections'; sections: NestedSection[] }
  | ({ kind: 'uses' } & Uses)
  | { kind: 'several sections' }
  | { kind: 'also defined'; places: FileSpan[] }
  | { kind: 'outline incomplete' }
  | { kind: 'how to read a diff' | 'no changed file matches'; comparison: string }
  | { kind: 'not compared'; count: number }
  | { kind: 'line counts incomplete' }
  | { kind: 'same text' }
  | { kind: 'only cells moved' }
  | { kind: 'definitions not listed'; files: number }
  | { kind: 'history cut'; history: Tree; advice: Advice }
  | { kind: 'coarse diff' }
  | { kind: 'how to read a commit'; history: string }
  | { kind: 'no commits'; history: Tree };

export type RouteRemark =
  | { kind: 'routes of name'; routes: ListedRoute[] }
  | { kind: 'routes partly known'; count: number }
  | { kind: 'routes unresolved'; places: string[] }
  | { kind: 'operations without handler'; operations: string[] }
  | { kind: 'routes cut'; unread: string[] }
  | { kind: 'no handler' | 'no routes' | 'routes from specification' | 'routes timed out' };

type BatchRemark =
  | { kind: 'query'; query: string }
  | { kind: 'part failed'; name: PartName; message: string }
  | { kind: 'parts left'; count: number; cause: 'time' | 'size' };

/** The arguments that tell one part of a batch from the others. */
export interface PartName {
  path?: string;
  section?: string;
  query?: string;
}

export interface FileSpan extends LineRange {
  path: string;
}

/** For the call log: a file that is only named has no lines. */
export function withNoLines(path: string): FileSpan {
  return { path, first: 1, last: 0 };
}

/** The first few places that have the same text as a hit, and how many more do. */
export interface Copies {
  places: FileSpan[];
  more: number;
}

/** A glob that stands for file names, though it also fits the names of these projects. */
export interface ProjectGlob {
  glob: string;
  projects: string[];
}

/** For a reply that shows text of these files. A commit counts as extracted too, but is no document. */
export function extractedRemarks(files: readonly FileInfo[]): Remark[] {
  const hasDocument = files.some(({ traits, project }) => traits & Trait.extracted && !isHistory(project));
  return hasDocument ? [{ kind: 'extracted text' }] : [];
}

/** What a document has, and its text does not show. */
export function leftOutRemarks(leftOut: readonly LeftOut[]): Remark[] {
  const counts = new Map<string, number>();
  for (const { kind, count } of leftOut) counts.set(kind, (counts.get(kind) ?? 0) + count);
  return counts.size > 0 ? [{ kind: 'left out', counts }] : [];
}
