import type { SearchContext } from './context.ts';
import { parseQuery } from './query/parse.ts';
import { readPostings } from './retrieve/postings.ts';
import type { Scope } from './scope.ts';

export type Language = 'English' | 'Japanese';

/** Running text has hardly a passage without its language's commonest word. */
const MARKERS: [Language, word: string][] = [
  ['English', 'the'],
  ['Japanese', 'の'],
];
const LEAD = 3;

/** The language of nearly all the prose in scope. Undefined if it is mixed, or neither. */
export async function languageOf(context: SearchContext, scope: Scope): Promise<Language | undefined> {
  const counts: number[] = [];
  for (const [, word] of MARKERS) {
    counts.push(
      (await readPostings(context, scope, parseQuery(word, [], context.view.snapshot.tokenizer).terms)).postings.length,
    );
  }
  return MARKERS.find((_, at) => counts[at] > LEAD * counts[1 - at])?.[0];
}
