import { foldWord } from '../../analysis/characters.ts';
import { KeyTable } from '../../analysis/key-table.ts';
import { initialBit, Tokenizer } from '../../analysis/tokenizer.ts';
import type { WeighedTerm } from './term.ts';

/** One of the query's terms, where it stands in some text. */
export interface Sighting {
  term: number;
  /** In the text's NFKC form. */
  start: number;
  end: number;
}

const tokenizer = new Tokenizer();

/** Finds a query's terms in text, by the same tokenizer that indexed it. */
export class TermFinder {
  private readonly keys = new KeyTable();
  private readonly termOfKey: number[] = [];
  /** A stem keeps its word's first letter, so other words need no stemming. */
  private readonly initials: number;

  constructor(readonly terms: readonly WeighedTerm[]) {
    this.initials = terms.reduce((bits, { text }) => bits | initialBit(foldWord(text).charCodeAt(0)), 0);
    terms.forEach(({ keys }, term) => {
      for (const key of keys) this.termOfKey[this.keys.numberOf(key)] ??= term;
    });
  }

  find(source: string): { text: string; sightings: Sighting[] } {
    const { text, keys, starts, ends, count } = tokenizer.scan(source, this.initials);
    const sightings: Sighting[] = [];
    for (let at = 0; at < count; at++) {
      const number = this.keys.find(keys[at]);
      if (number >= 0) sightings.push({ term: this.termOfKey[number], start: starts[at], end: ends[at] });
    }
    return { text, sightings };
  }

  /** The share of the query that these make up. A word and its synonyms together may count for more than the word. */
  shareOf(sightings: readonly Sighting[]): number {
    let share = 0;
    for (const term of new Set(sightings.map((sighting) => sighting.term))) share += this.terms[term].share;
    return share;
  }

  /** The share of the query in the best window of `width` characters, and where that window starts. */
  densest(sightings: readonly Sighting[], width: number): { share: number; start: number } {
    const inWindow = new Int32Array(this.terms.length);
    const best = { share: 0, start: 0 };
    let share = 0;
    let from = 0;
    for (const { term, start } of sightings) {
      if (inWindow[term]++ === 0) share += this.terms[term].share;
      for (; sightings[from].start < start - width; from++) {
        if (--inWindow[sightings[from].term] === 0) share -= this.terms[sightings[from].term].share;
      }
      if (share > best.share + 1e-9) Object.assign(best, { share, start: sightings[from].start });
    }
    return best;
  }
}
