export interface Term {
  /** Any of them counts: a word may be indexed stemmed, or whole as an identifier. */
  keys: number[];
  text: string;
  kind: number;
  /** How much it counts, before its IDF is known. */
  weight: number;
  /** Where it is in the query. */
  start: number;
  end: number;
  /** How surely the query means it as the name of a symbol, from 0 to 1. */
  symbolWeight: number;
  /** It is part of a quoted phrase. */
  required: boolean;
  /** It is part of a project's name. */
  namesProject: boolean;
  /** The query does not have it: it stands in for the word from `start` to `end`. */
  isSynonym: boolean;
}

/** A term as it counts in docs, or in code. */
export interface WeightedTerm extends Term {
  /** Its share of the query, by its weight and its IDF among passages: 0 if none has it. Synonyms aside, they add up to 1. */
  share: number;
  /** The same by its IDF among files. */
  fileShare: number;
}
