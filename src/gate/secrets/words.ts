// Splits names into their words, so that a rule can be a list of words and hold for a name in any style.

const WORD = /[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+|[A-Z]/g;

/** `DB_PASSWORD`, `dbPassword2` and `db-password` all give `db` and `password`. */
export function wordsOf(name: string): string[] {
  return (name.match(WORD) ?? []).map((word) => word.toLowerCase());
}

/** The words of a list that blanks and line breaks separate. */
export function wordSet(list: string): ReadonlySet<string> {
  return new Set(list.replaceAll('\n', ' ').split(' ').filter(Boolean));
}

export const hasWord = (name: string, words: ReadonlySet<string>) => wordsOf(name).some((word) => words.has(word));
export const endsWithWord = (name: string, words: ReadonlySet<string>) => words.has(wordsOf(name).at(-1) ?? '');
