import type { PassageContent } from './passage-reader.ts';
import type { Question } from './question.ts';
import type { Sighting, TermFinder } from './term-finder.ts';

/** What the second round knows of a passage. */
export interface Evidence extends PassageContent {
  path: string;
  question: Question;
  finder: TermFinder;
  /** In `text`, which is in NFKC here. */
  sightings: Sighting[];
}
