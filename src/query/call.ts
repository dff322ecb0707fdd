import type { Pacer } from '../pacer.ts';
import type { IndexedFile, Project } from '../store/snapshot.ts';
import type { View } from './view.ts';

/** Compares the index with the roots on disk, which queries never look at themselves. */
export interface SourceChecker {
  /** Remarks for a reply that uses these files. */
  remarksOnFiles(files: readonly IndexedFile[]): Promise<string[]>;
  /** A few words for each project whose checkout has moved on or cannot be reached. */
  statesOf(projects: readonly Project[]): Promise<Map<Project, string>>;
}

/** All that one tool call runs against. */
export interface Call {
  view: View;
  maxReplyBytes: number;
  pacer: Pacer;
  checker?: SourceChecker;
}
