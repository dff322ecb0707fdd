import type { Pacer } from '../pacer.ts';
import type { View } from '../search/view.ts';
import type { IndexedFile, Project } from '../store/snapshot.ts';

/** Compares the index with the roots on disk, which queries never look at themselves. */
export interface SourceChecker {
  /** Remarks for a reply that uses these files. */
  remarksOnFiles(files: readonly IndexedFile[]): Promise<string[]>;
  /** Remarks for a reply that found nothing in these projects. */
  remarksOnAbsence(projects: readonly Project[]): Promise<string[]>;
  /** A few words for each project whose checkout has moved on or cannot be reached. */
  statesOf(projects: readonly Project[]): Promise<Map<Project, string>>;
}

/** Keeps an index up to date while it is served. */
export interface IndexKeeper {
  /** The projects that a first build will bring. */
  readonly projectNames: readonly string[];
  /** Waits briefly for a build that is under way. Throws a `Problem` if there is still no index. */
  ready(): Promise<void>;
  /** Has a damaged index built again. */
  mend(): void;
}

/** All that one tool call runs against. */
export interface Call {
  view: View;
  maxReplyBytes: number;
  pacer: Pacer;
  checker?: SourceChecker;
}
