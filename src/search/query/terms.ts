/** A query's terms, and how to find them in text. */
import { foldWord } from '../../analysis/character-classes.ts';
import { KeyTable } from '../../analysis/number-collections.ts';
import { initialBit, type Tokenizer } from '../../analysis/tokenizer.ts';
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
  /**
   * Its share of the query, by its weight and its IDF among passages. It is 0 if no passage has the term. The shares of
   * the query's own terms add up to 1, and those of synonyms come on top.
   */
  share: number;
  /** The same by its IDF among files. */
  fileShare: number;
}

/** One of the query's terms, found in some text. */
export interface TermMatch {
  term: number;
  /** In the text's NFKC form. */
  start: number;
  end: number;
}

/** Finds a query's terms in text, by the same tokenizer that indexed it. */
export class TermFinder {
  private readonly keys = new KeyTable();
  private readonly termOfKey: number[] = [];
  /** The first letters of the terms, as bits. A stem keeps its word's first letter, so other words need no stemming. */
  private readonly initials: number;

  constructor(
    readonly terms: readonly WeightedTerm[],
    private readonly tokenizer: Tokenizer,
  ) {
    this.initials = terms.reduce((bits, { text }) => bits | initialBit(foldWord(text).charCodeAt(0)), 0);
    terms.forEach(({ keys }, term) => {
      for (const key of keys) this.termOfKey[this.keys.numberOf(key)] ??= term;
    });
  }

  find(source: string): { text: string; matches: TermMatch[] } {
    const { text, keys, starts, ends, count } = this.tokenizer.scan(source, this.initials);
    const matches: TermMatch[] = [];
    for (let at = 0; at < count; at++) {
      const number = this.keys.find(keys[at]);
      if (number >= 0) matches.push({ term: this.termOfKey[number], start: starts[at], end: ends[at] });
    }
    return { text, matches };
  }

  /** The share of the query that these make up. A word and its synonyms together may count for more than the word. */
  shareOf(matches: readonly TermMatch[]): number {
    let share = 0;
    for (const term of new Set(matches.map((match) => match.term))) share += this.terms[term].share;
    return share;
  }

  /** The share of the query in the best window of `width` characters, and where that window starts. */
  densest(matches: readonly TermMatch[], width: number): { share: number; start: number } {
    const inWindow = new Int32Array(this.terms.length);
    const best = { share: 0, start: 0 };
    let share = 0;
    let from = 0;
    for (const { term, start } of matches) {
      if (inWindow[term]++ === 0) share += this.terms[term].share;
      for (; matches[from].start < start - width; from++) {
        if (--inWindow[matches[from].term] === 0) share -= this.terms[matches[from].term].share;
      }
      if (share > best.share + 1e-9) Object.assign(best, { share, start: matches[from].start });
    }
    return best;
  }
}
