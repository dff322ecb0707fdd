import type { Section } from '../../text/section.ts';
import type { Query } from '../query/parse.ts';
import type { TermFinder, TermMatch } from '../query/term-finder.ts';

/** What re-ranking knows of a passage. */
export interface PassageMatches {
  /** In NFKC. */
  text: string;
  matches: TermMatch[];
  /** The sections whose names are in it. */
  named: Section[];
  /** Those that began above it and go on in it. */
  around: Section[];
  path: string;
  query: Query;
  finder: TermFinder;
}
