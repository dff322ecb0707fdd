import type { Question } from '../query/parse.ts';
import type { Sighting, TermFinder } from '../query/term-finder.ts';
import type { PassageContent } from './passage-reader.ts';

/** What the second round knows of a passage. */
export interface Evidence extends PassageContent {
  path: string;
  question: Question;
  finder: TermFinder;
  /** In `text`, which is in NFKC here. */
  sightings: Sighting[];
}
