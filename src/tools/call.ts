import type { Pacer } from '../pacer.ts';
import type { FileInfo, Searcher } from '../search/searcher.ts';
import type { Project } from '../store/snapshot.ts';

/** Compares the index with the roots on disk, which queries never look at themselves. */
export interface SourceChecker {
  /** Remarks for a reply that uses these files. */
  remarksOnFiles(files: readonly FileInfo[]): Promise<string[]>;
  /** Remarks for a reply that found nothing in these projects. */
  remarksOnAbsence(projects: readonly Project[]): Promise<string[]>;
  /** A few words for each project whose checkout has moved on or cannot be reached. */
  statesOf(projects: readonly Project[]): Promise<Map<Project, string>>;
}

/** All that one tool call runs against. */
export interface Call {
  searcher: Searcher;
  maxReplyBytes: number;
  pacer: Pacer;
  checker?: SourceChecker;
}
