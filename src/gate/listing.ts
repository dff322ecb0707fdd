/** What the gate says of a tree's names: the files that it admits, and why it skips each of the others. */
import type { SourceFile } from '../sources/source.ts';
import type { Skipped, TreeRecord } from '../store/manifest.ts';
import type { Stamp } from '../store/shard-format.ts';

/** What a source says of itself, for the manifest. */
type SourceFacts = Pick<
  TreeRecord,
  | 'realRoot'
  | 'admitted'
  | 'commit'
  | 'attributes'
  | 'gitSettings'
  | 'ref'
  | 'branch'
  | 'behind'
  | 'gitHost'
  | 'fetchedAt'
  | 'remoteRefs'
  | 'withheld'
  | 'stale'
>;

export interface Listing {
  /** Sorted by path. They have passed every rule that does not need their content. */
  files: SourceFile[];
  skipped: Skipped[];
  facts: SourceFacts;
  warnings: string[];
}

/** Why a file is not served, and the usual way to have it served. */
const SKIP_ADVICE = {
  untracked: 'git does not track it: "git add" it, or build with --untracked',
  ignored: 'build with --no-ignore',
  excluded: 'change the config, or build with --replace and without that --exclude',
  'not included': 'add a glob for it to include',
  'never indexed': 'version control data, node_modules, nested worktrees, indexes and lock files of Office never are',
  'sensitive name': 'list it under allow in the config',
  link: 'links are never followed: index its target as a project',
  submodule: 'a version holds only its commit id: index its repository as a project',
  'LFS pointer': 'git holds only a pointer to its content',
  'missing object': 'the repository lacks its content',
  'no longer tracked': 'what the ignore rules name, and git has stopped tracking, is in no version',
  moved: 'a file that was later given a private name is withheld under its former names too',
  'not checked out': 'it is outside the sparse checkout: widen that, or build with --ref',
  'not a regular file': 'only regular files are read',
  'bad name': 'rename it',
  'too large': 'raise maxFileBytes or maxDocumentBytes in the config',
  binary: 'if it is text, name its encoding in the config',
  encoding: 'it would be garbled: name its encoding in the config',
  unreadable: 'check that it exists and that you may read it, then build again',
  encrypted: '',
  corrupt: '',
  scanned: '',
  'old-format': '',
  'too-costly': '',
} as const;

export interface FileRefusal {
  reason: keyof typeof SKIP_ADVICE;
  detail?: string;
  /** Set if the file had to be read to be refused. It is not read again until its stamp changes. */
  stamp?: Stamp;
}

export const SAME_NAME: FileRefusal = {
  reason: 'bad name',
  detail: 'another file has the same name in another Unicode form',
};

export const NOT_UTF8_NAME: FileRefusal = { reason: 'bad name', detail: 'it is not UTF-8' };

/** By git's mode, which also tells of links, submodules and absent files. */
export function isRegularFile({ mode }: { mode: string }): boolean {
  return mode.startsWith('100');
}

export function explainSkip({ reason, detail }: { reason: string; detail?: string }): string {
  const advice = Object.entries(SKIP_ADVICE).find(([known]) => known === reason)?.[1];
  return `${reason}${detail ? `: ${detail}` : ''}${advice ? ` (${advice})` : ''}`;
}
