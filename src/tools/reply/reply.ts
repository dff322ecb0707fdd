/**
 * What the tools answer, as data. A reply holds no words of the server's and is not yet cut to any size: the renderer
 * does both. Long texts are `Lines`, of which only the page that is shown gets loaded.
 */
import type {
  Certainty,
  CommitSummary,
  Explanation,
  FilePair,
  LineDiff,
  ListedRoute,
  PageRequest,
  RouteTitle,
  Total,
} from '../../search/searcher.ts';
import type { PastTree, Tree } from '../../store/snapshot.ts';
import type { LeftOut } from '../../text/left-out.ts';
import type { LineRange, Lines } from '../../text/lines.ts';
import type { Page } from '../../text/page.ts';
import type { ReadArguments, SearchArguments } from '../arguments.ts';
import type { ProjectState } from '../project-states.ts';
import type { ChangeContent } from './change-reply.ts';
import type { DependencyList, RelatedProjects } from './dependency-reply.ts';
import type { InstalledList } from './installed-reply.ts';
import type { Copies, FileSpan, Remark } from './remark.ts';

export type Reply = SearchReply | ReadReply;

export interface SearchReply {
  kind: 'search';
  /** The call that continues this one repeats them. */
  args: SearchArguments;
  /** The last `spare` findings of a page are shown only if they are the last of all. */
  page: PageRequest & { spare?: number };
  findings: Findings;
  /** Whether the search found more than this page of findings. */
  hasMore: boolean;
  /** On the first page of a search that matches lines. */
  total?: Total;
  /** Whether the total is to name all its groups, and not only the largest. */
  namesEveryGroup?: boolean;
  /** The query's subjects that no file in scope has. */
  absent?: string[];
  /** For usages in code that was parsed: how many lines are not known to mean the name, or anything else. */
  unsureLines?: number;
  remarks: Remark[];
}

export type Findings =
  | { kind: 'passages'; passages: FoundPassage[] }
  | { kind: 'matches'; groups: MatchGroup[] }
  | { kind: 'files'; files: FoundFile[] };

export interface NumberedLine {
  number: number;
  text: string;
}

/** `focus` is the place in the line that must stay in view if the line is shortened. */
type FocusedLine = NumberedLine & { focus: number };

/** The names of the sections around some lines, outermost first. */
export type Trail = readonly string[];

export interface FoundPassage extends FileSpan {
  trail: Trail;
  /** The lines that answer, the best first. */
  lines: FocusedLine[];
  /** For the best hits, if they are short, every line. They are shown in place of `lines` if the reply has room. */
  whole?: NumberedLine[];
  /** For an HTML page. The numbers of the lines then count its text, and this gives those to show. */
  page?: Page;
  /** If those are rows of a table, its header row. */
  header?: NumberedLine;
  copies?: Copies;
  /** With `search --explain`. */
  explanation?: Explanation;
}

/** The matching lines of one file or, for usages, of one definition or section. */
export interface MatchGroup {
  path: string;
  isDocument: boolean;
  /** For usages, the lines of that definition or section. */
  usage?: LineRange & { certainty?: Certainty };
  /** For a route's handler or operation, which is titled with it. */
  route?: RouteTitle;
  matches: FoundLine[];
}

export interface FoundLine extends FocusedLine {
  trail: Trail;
  /** In a document's table, the text of the header row. */
  header?: string;
  context: NumberedLine[];
}

export interface FoundFile {
  path: string;
  /** Of matching lines. Absent when ranked. */
  count?: number;
  certainty?: Certainty;
}

/** Anything that is read by lines, with the lines that were asked for. */
export interface ReadReply extends Readable {
  kind: 'read';
  range: ReadRange;
  /** The `section` that the call for the next page must repeat. */
  section?: string;
}

export type ReadRange = Pick<ReadArguments, 'start_line' | 'end_line' | 'start_column'>;

export interface Readable {
  path: string;
  content: ReadContent;
  remarks?: Remark[];
  /** Added only if the reply limit cuts the text. */
  remarksIfCut?: Remark[];
  /** Added only if the text is whole, and shortened to the room that is left. */
  closingRemark?: Remark;
  /** The lines of a file that the content is about. The path of the call for the next page must repeat them. */
  ofLines?: LineRange;
}

export type ReadContent =
  /** With `inFile`, the lines are a section of an HTML page as text, which is made from those lines of the file. */
  | { kind: 'file'; lines: Lines; trail: Trail; leftOut: LeftOut[]; inFile?: LineRange }
  | { kind: 'outline'; entries: OutlineEntry[] }
  | { kind: 'folder'; folders: { path: string; fileCount: number }[]; files: string[] }
  | { kind: 'paths'; paths: string[] }
  | { kind: 'places'; places: (FileSpan & { trail: Trail })[] }
  | { kind: 'projects'; projects: ProjectFacts[] }
  | { kind: 'overview'; overview: Overview }
  | { kind: 'comparison'; changes: ChangedFile[]; commits: CommitsOnOneSide[] }
  | { kind: 'diff'; file: string; diff: LineDiff }
  | { kind: 'commits'; commits: readonly CommitSummary[] }
  | DependencyList
  | ChangeContent
  | { kind: 'routes'; routes: ListedRoute[] }
  | InstalledList
  | { kind: 'manual' };

export interface OutlineEntry extends LineRange {
  /** 1 for a section that is inside no other. */
  depth: number;
  /** Its name or, for a symbol, its signature. */
  label: string;
}

export interface ProjectFacts {
  project: Tree;
  state: ProjectState;
  pastTrees: readonly PastTree[];
}

/** Its paths are relative to the project, and each list has the most useful first. */
export interface Overview extends ProjectFacts, Stack {
  /** What its README or package says that it is. */
  summary?: string;
  /** Documents, and folders with the number of documents in them. */
  docs: { path: string; count?: number }[];
  related: RelatedProjects;
  modules: ModuleSummary[];
  entryPoints: string[];
  /** Scripts and pipelines. */
  automation: string[];
  layout: FolderSummary[];
}

/** What something is built with. */
export interface Stack {
  languages: string[];
  frameworks: string[];
}

/** A folder that is built by itself, such as a service or a package. */
export interface ModuleSummary extends Stack {
  path: string;
  /** Of source files. */
  fileCount: number;
  summary?: string;
}

export interface FolderSummary {
  path: string;
  fileCount: number;
  /** Whether only the files directly in it are counted. */
  isDirectOnly: boolean;
  /** The commonest first. */
  extensions: string[];
}

export interface ChangedFile extends FilePair {
  /** Counting lines means diffing the file, so only the files that the page can show have this. */
  lineCounts?: Pick<LineDiff, 'added' | 'removed' | 'isCoarse'>;
  definitions?: DefinitionChange[];
}

/** A definition's signature on each side that has it. */
export interface DefinitionChange {
  owners: Trail;
  before?: string;
  after?: string;
}

/** The commits of a history that are in one of two compared versions, and not in the other. */
export interface CommitsOnOneSide {
  history: string;
  side: string;
  commits: CommitSummary[];
  /** Whether there may be more, older than the history reaches. */
  mayHaveOlder: boolean;
}
