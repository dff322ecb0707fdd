/** A project as the user asks for it: its name, its root and its rules. */
export const FILES_MODES = ['tracked', 'unignored', 'all'] as const;
export type FilesMode = (typeof FILES_MODES)[number];

/** What the user set for a project. An absent setting takes its default. */
export interface Rules {
  files?: FilesMode;
  include: string[];
  exclude: string[];
  allow: string[];
  mask: string[];
  encoding?: string | Record<string, string>;
  maxFileBytes?: number;
  maxDocumentBytes?: number;
  /** Serve the comments in documents. */
  comments?: boolean;
  /** A branch, tag or commit that is served instead of the working tree. */
  ref?: string;
  /** Globs of the tags and branches that are served too. */
  versions?: string[];
  /** How many of the last commits' messages are served. With `all`, a server also reads any commit from git. */
  history?: number | 'all';
  /** A server also reads the installed source of the packages that its manifests name. */
  installed?: boolean;
}

/** The most commits whose messages are indexed. */
export const MAX_HISTORY = 100_000;

export function historyLimit({ history = 0 }: Rules): number {
  return history === 'all' ? MAX_HISTORY : history;
}

/** What a host says of a repository. */
export interface RepositoryFacts {
  /** It outlasts a rename. */
  id: number;
  /** Below the owner. */
  path: string;
  isFork: boolean;
  isArchived: boolean;
  isPrivate: boolean;
}

/** With the settings of the host that listed it. It is recorded, so that stricter rules apply without a new listing. */
export interface HostedRepository extends RepositoryFacts {
  url: string;
  owner: string;
  prefix?: string;
  /** The entry of `projects` that gives it settings. After a rename, that has its former name. */
  entry?: string;
}

export interface ProjectSpec {
  name: string;
  /** Absolute, as the user wrote it. */
  root: string;
  description?: string;
  rules: Rules;
  host?: HostedRepository;
  /** Where a config gives the root, as `file:line:column`. */
  origin?: string;
  /** Its `versions` are those of every project, so a glob that matches nothing here is no mistake. */
  hasDefaultVersions?: boolean;
}

export function noRules(): Rules {
  return { include: [], exclude: [], allow: [], mask: [] };
}
