/**
 * What the server sends to the page. Both sides compile this file, so it cannot import a type from
 * any file that needs Node's or a browser's.
 */
import type { Format } from '../text/file-types.ts';
import type { LineRange } from '../text/lines.ts';
import type { Section } from '../text/section.ts';

/** Each question is a POST of JSON to `api/NAME`. Those of `search` and `read` are the tools' arguments. */
export interface Answers {
  search: SearchView;
  read: ReadView;
  versions: VersionsView;
  graph: GraphView;
  served: ServedProject[];
  servedFiles: ServedFiles;
  log: LogView;
}

/** It stands in the HTML, which anyone may fetch, so it holds nothing of the index. */
export type PageSettings =
  { command: 'browse'; hasLog: boolean } | { command: 'serve'; signIn?: SignInSettings; issuerFailure?: string };

export interface SignInSettings {
  issuer: string;
  authorizationEndpoint: string;
  tokenEndpoint: string;
  clientId: string;
  resource: string;
  scopes: readonly string[];
}

/** A remark or a refusal, in both languages. */
export interface Note {
  tone: 'info' | 'warning' | 'empty' | 'error';
  en: string;
  ja: string;
  links?: NoteLink[];
}

/** It leads to a path, or to the same search with another query. */
export type NoteLink = { label: string; path: string; lines?: string } | { label: string; query: string };

/** The body of a response with status 422. */
export interface Refusal {
  notes: Note[];
}

export interface FileSpan extends LineRange {
  path: string;
}

export type Mark = [start: number, end: number];
export type Certainty = 'sure' | 'unsure' | 'other';

export interface SearchView {
  hits: Hit[];
  files: { path: string; count?: number; certainty?: Certainty }[];
  total?: { lines: number; files: number; isPartial: boolean; groups: { name: string; files: number }[] };
  /** If only one project was searched, its name. The total's groups are then its top folders, and `.`. */
  onlyProject?: string;
  /** The offset of the next page. */
  next?: number;
  notes: Note[];
}

export interface Hit extends FileSpan {
  /** The sections around it. A ranked hit may match only there. */
  title: { text: string; marks: Mark[] };
  lines: HitLine[];
  /** If the lines are rows of a document's table, its header row. */
  header?: string;
  /** Where some of the lines may be outside that table, the table's lines. */
  table?: LineRange;
  certainty?: Certainty;
  isDefinition?: boolean;
  copies?: { places: FileSpan[]; more: number };
}

export interface HitLine {
  number: number;
  text: string;
  marks: Mark[];
  isContext?: boolean;
}

export interface ReadView {
  path: string;
  /** The project that the path is in. */
  project?: ProjectAbilities;
  /** The project, version or package whose folders hold the path. */
  tree?: string;
  content: Content;
  /** The `start_line` of the next part, if the content is too long for one. */
  next?: number;
  notes: Note[];
}

export interface ProjectAbilities {
  name: string;
  hasHistory: boolean;
  /** Any commit can be read, with its patch. */
  hasWholePast: boolean;
  hasVersions: boolean;
  hasPackages: boolean;
}

export type Content =
  | FileContent
  | { kind: 'folder'; folders: { path: string; fileCount: number }[]; files: string[] }
  | { kind: 'paths'; paths: { path: string; lines?: string; detail?: string }[] }
  | { kind: 'projects'; projects: ProjectSummary[] }
  | OverviewContent
  | ComparisonContent
  | { kind: 'diff'; files: FileDiff[] }
  | { kind: 'commits'; commits: Commit[] }
  | { kind: 'patch'; id: string; message: readonly string[]; files: FileDiff[] }
  | { kind: 'line history'; file: string; entries: { commit?: Commit; hunks: Hunk[] }[] }
  | DependenciesContent
  | { kind: 'routes'; routes: Route[] }
  | { kind: 'text'; lines: string[] };

export interface FileContent {
  kind: 'file';
  format: Format;
  /** Its text was extracted, so its lines are not the file's own. */
  isDocument: boolean;
  /** The number of the first of `lines`, and how many the whole file has. */
  first: number;
  total: number;
  lines: string[];
  /** The lines that the call named. */
  asked?: LineRange;
  outline: OutlineEntry[];
  /** Each starts with its header row. */
  tables: LineRange[];
  host?: HostLink;
}

export interface OutlineEntry extends Section {
  /** 1 for a section that is inside no other. */
  depth: number;
}

export interface HostLink {
  url: string;
  /** What follows the URL to name some lines, with `FIRST` and `LAST` in their places. */
  lines: string;
}

export interface ProjectSummary {
  name: string;
  description?: string;
  fileCount: number;
  /** The branch, or the ref that is served. */
  ref?: string;
  commit?: string;
  indexedAt: string;
  state: 'current' | 'updating' | 'failed' | 'unreachable' | 'outdated';
  behind?: { commits: number; of: string };
  commitCount?: number;
}

export interface OverviewContent extends ProjectSummary {
  kind: 'overview';
  summary?: string;
  docs: string[];
  entryPoints: string[];
  modules: string[];
  /** Its languages and frameworks. */
  stack: string[];
  used: string[];
  users: string[];
}

export interface Commit {
  id: string;
  date: string;
  subject: string;
  author?: string;
  /** In a file's history, the path that the file had then. */
  file?: string;
}

export interface ComparisonContent {
  kind: 'comparison';
  /** As `plug@v1..v2`. With a file's path after it, it reads that file's diff. */
  comparison: string;
  total: number;
  changes: {
    path: string;
    change: 'added' | 'removed' | 'changed';
    added?: number;
    removed?: number;
    definitions: { before?: string; after?: string }[];
  }[];
  sides: { side: string; total: number; commits: Commit[] }[];
}

export interface FileDiff {
  /** Within the project. A path is absent on the side that lacks the file. */
  before?: string;
  after?: string;
  added: number;
  removed: number;
  hunks: Hunk[];
  /** Its later lines were too many to send. */
  isCut: boolean;
}

export interface Hunk {
  title: string;
  /** In a document's table, the header row, unless it is among the rows. */
  header?: string;
  rows: DiffRow[];
}

/** A side is absent where only the other has a line. */
export interface DiffRow {
  isChanged: boolean;
  before?: { number: number; text: string };
  after?: { number: number; text: string };
}

export interface Dependency {
  name: string;
  version: string;
  /** The version could not be worked out, and is as it is written. */
  isUnresolved: boolean;
  scope?: string;
  /** Where the version is stated. */
  stated: { path: string; line: number };
  /** The indexed projects that it is, each with the path that reads it at that version, if that is served. */
  providers: { project: string; path?: string }[];
}

export interface DependenciesContent {
  kind: 'dependencies';
  uses: (Dependency & { manifest: string })[];
  dependents: (Dependency & { project: string })[];
}

export interface Route {
  method: string;
  route: string;
  path: string;
  line: number;
  handler?: string;
  isTest?: boolean;
}

export interface VersionsView {
  /** Newest first. */
  versions: { name: string; kind: 'tag' | 'branch' | 'stored'; commit?: string }[];
  notes: Note[];
}

export interface GraphView {
  projects: string[];
  edges: Edge[];
  notes: Note[];
}

/** `from` depends on `to`, at these versions. */
export interface Edge {
  from: string;
  to: string;
  versions: string[];
}

export interface ServedProject extends ProjectSummary {
  root: string;
  /** Each setting in force, as the config spells it. */
  rules: [setting: string, value: string][];
  exposesPast: boolean;
  exposesPackages: boolean;
  predatesMasks: boolean;
  skippedCount: number;
  maskedCount: number;
}

/** A list may hold only the first of `count`. */
export interface Listed<Item> {
  count: number;
  items: Item[];
}

export interface ServedFiles {
  skipped: ({ reason: string; explanation: string } & Listed<{ path: string; detail?: string }>)[];
  masked: Listed<{ path: string; line: number; rule: string }>;
  pastTrees: { name: string; kind: 'version' | 'history'; fileCount: number; maskedCount: number }[];
  /** How the source differs from the index. Absent for a URL, which only a build fetches. */
  changes?: Record<'added' | 'changed' | 'removed', Listed<string>>;
  warnings: string[];
  buildCommand: string;
}

export interface LogView {
  /** Newest first. */
  calls: LoggedCall[];
  /** The `before` that gives the older calls. */
  next?: number;
}

export interface LoggedCall {
  time: string;
  caller?: string;
  subject?: string;
  tool: string;
  arguments?: Record<string, unknown>;
  served: FileSpan[];
  error?: string;
  /** Of a batch, the parts that got no answer. */
  failed?: { error: string }[];
}
