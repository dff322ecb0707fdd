import type { Passage } from '../passage.ts';
import type { Query } from '../query/parse.ts';
import type { TermFinder, TermMatch } from '../query/term-finder.ts';

/** What re-ranking knows of a passage. */
export interface PassageMatches extends Passage {
  path: string;
  query: Query;
  finder: TermFinder;
  /** In `text`, which is in NFKC here. */
  matches: TermMatch[];
}
