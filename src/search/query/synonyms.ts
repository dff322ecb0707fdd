/** Adds terms from the thesaurus to a query, so that an answer in other words is still found. */
import { stem } from 'porter2';
import { foldWord } from '../../analysis/character-classes.ts';
import { type Tokenizer, TokenKind } from '../../analysis/tokenizer.ts';
import { TERM_WEIGHTS } from '../weights.ts';
import type { Term } from './terms.ts';
import { THESAURUS } from './thesaurus.ts';

/** Each synonym costs a read in every shard. */
const MOST_SYNONYMS = 32;
const KATAKANA = /[\p{sc=Katakana}ー]/u;

interface Entry {
  word: string;
  group: string[];
}

/** A word of the query that the thesaurus has. */
interface Use {
  start: number;
  end: number;
  weight: number;
  entries: Entry[];
}

const byPrefix = new Map<string, Entry[]>();
const isEnglish = (word: string): boolean => word.charCodeAt(0) < 0x80;

/**
 * The entries that begin with the same two characters, so that a query stems a few words of the thesaurus rather than
 * all.
 */
function entriesLike(text: string): Entry[] {
  if (byPrefix.size === 0) {
    for (const group of THESAURUS.split(/\n+/).map((line) => line.split(' '))) {
      for (const word of group) {
        if (!byPrefix.get(word.slice(0, 2))?.push({ word, group })) byPrefix.set(word.slice(0, 2), [{ word, group }]);
      }
    }
  }
  return byPrefix.get(text.slice(0, 2)) ?? [];
}

/** Terms that the answer may have in place of the query's. A Japanese word also brings its English, for the code. */
export function findSynonyms(query: string, terms: readonly Term[], isJapanese: boolean, tokenizer: Tokenizer): Term[] {
  const taken = new Set(terms.flatMap(({ keys }) => keys));
  const uses = [...englishUses(terms), ...(isJapanese ? japaneseUses(query) : [])].sort((a, b) => b.weight - a.weight);
  const synonyms: Term[] = [];
  for (const { start, end, weight, entries } of uses) {
    for (const text of entries.flatMap(({ group }) => group)) {
      const keys = isEnglish(text) ? [tokenizer.keyOfStem(text)] : isJapanese ? keysOfJapanese(text, tokenizer) : [];
      const isTranslated = isEnglish(text) !== isEnglish(entries[0].word);
      const term = {
        text,
        kind: TokenKind.word,
        start,
        end,
        symbolWeight: 0,
        required: false,
        namesProject: false,
        isSynonym: true,
      };
      for (const key of keys.filter((key) => !taken.has(key))) {
        taken.add(key);
        synonyms.push({
          ...term,
          keys: [key],
          weight: (weight * TERM_WEIGHTS[isTranslated ? 'otherLanguage' : 'synonym']) / keys.length,
        });
      }
    }
  }
  return synonyms.slice(0, MOST_SYNONYMS);
}

function englishUses(terms: readonly Term[]): Use[] {
  return terms
    .filter(({ kind, symbolWeight }) => kind === TokenKind.word && symbolWeight < 1)
    .map(({ text, start, end, weight }) => {
      const root = stem(foldWord(text));
      const entries = entriesLike(root).filter(({ word }) => word.startsWith(root.slice(0, -1)) && stem(word) === root);
      return { start, end, weight, entries };
    });
}

/** The longest word at each place. A katakana word must be the whole run: ログ is not in ログイン. */
function japaneseUses(query: string): Use[] {
  const uses: Use[] = [];
  for (let start = 0; start < query.length; start++) {
    const startsHere = ({ word }: Entry): boolean => {
      const bare = word.replace(/ー$/, '');
      if (isEnglish(word) || !query.startsWith(bare, start)) return false;
      const neighbours =
        query.charAt(start - 1) +
        query
          .slice(start + bare.length)
          .replace(/^ー/, '')
          .charAt(0);
      return !KATAKANA.test(word) || !KATAKANA.test(neighbours);
    };
    const found = entriesLike(query.slice(start, start + 2)).filter(startsHere);
    const length = Math.max(0, ...found.map(({ word }) => word.length));
    if (length === 0) continue;
    uses.push({ start, end: start + length, weight: 1, entries: found.filter(({ word }) => word.length === length) });
    start += length - 2;
  }
  return uses;
}

/** The keys to look a Japanese word up by: a katakana word's own, or else those of its pairs of characters. */
function keysOfJapanese(word: string, tokenizer: Tokenizer): number[] {
  const { keys, kinds, count } = tokenizer.scan(word);
  const ofKinds = (...wanted: number[]): number[] =>
    [...keys.subarray(0, count)].filter((_, at) => wanted.includes(kinds[at]));
  const whole = ofKinds(TokenKind.katakanaWord);
  return whole.length > 0 ? whole : ofKinds(TokenKind.kanjiPair, TokenKind.mixedPair, TokenKind.katakanaPair);
}
