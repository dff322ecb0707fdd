/** Adds terms from the thesaurus to a query, so that an answer in other words is still found. */

import { stem } from 'porter2';
import { foldWord } from '../../analysis/character-classes.ts';
import { type Tokenizer, TokenKind } from '../../analysis/tokenizer.ts';
import { groupBy } from '../../collections.ts';
import { TERM_WEIGHTS } from '../weights.ts';
import { EVERYDAY_JAPANESE } from './everyday-japanese.ts';
import type { Term } from './terms.ts';
import { THESAURUS } from './thesaurus.ts';

/** Each synonym costs a read in every shard. */
const MOST_SYNONYMS = 32;
const KATAKANA = /^[\p{sc=Katakana}ー]+$/u;
/** From the character before a short word on. The 出す of 提出する is no word, nor is the オンに of アドオンに. */
const INSIDE_WORD = /^(\p{sc=Han}{2}[うくぐすつぶむるしさ]|[\p{sc=Katakana}ー]{2})/u;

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

let byPrefix: Map<string, Entry[]> | undefined;
const isEnglish = (word: string): boolean => word.charCodeAt(0) < 0x80;
const prefixOf = (text: string): string => text.slice(0, isEnglish(text) ? 2 : 1);

/** The entries that begin alike, so that a query stems or folds a few words of the thesaurus rather than all. */
function entriesLike(text: string): Entry[] {
  byPrefix ??= groupBy(readEntries(), ({ word }) => prefixOf(word));
  return byPrefix.get(prefixOf(text)) ?? [];
}

function readEntries(): Entry[] {
  const groups = `${THESAURUS}\n${EVERYDAY_JAPANESE}`
    .trim()
    .split(/\n+/)
    .map((line) => line.split(' '));
  return groups.flatMap((group) => group.map((word) => ({ word, group })));
}

/** Terms that the answer may have in place of the query's. A Japanese word also brings its English, for the code. */
export function findSynonyms(query: string, terms: readonly Term[], isJapanese: boolean, tokenizer: Tokenizer): Term[] {
  const taken = new Set(terms.flatMap(({ keys }) => keys));
  const uses = [...englishUses(terms), ...(isJapanese ? japaneseUses(query, terms, tokenizer) : [])].sort(
    (a, b) => b.weight - a.weight,
  );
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
  if (!isJapanese) return synonyms.slice(0, MOST_SYNONYMS);
  // Each language has its own allowance, or the English for the first words would crowd out the rest.
  const inLanguage = (wanted: boolean): Term[] => synonyms.filter(({ text }) => isEnglish(text) === wanted);
  return [...inLanguage(true).slice(0, MOST_SYNONYMS), ...inLanguage(false).slice(0, MOST_SYNONYMS)];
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

/** A katakana word in any spelling, if it is whole: ログ is not in ログイン. Of other words, the longest at each place. */
function japaneseUses(query: string, terms: readonly Term[], tokenizer: Tokenizer): Use[] {
  const uses = terms
    .filter(({ kind }) => kind === TokenKind.katakanaWord)
    .map(({ text, keys, start, end }): Use => {
      const isSame = ({ word }: Entry): boolean =>
        KATAKANA.test(word) && keysOfJapanese(word, tokenizer)[0] === keys[0];
      return { start, end, weight: 1, entries: entriesLike(text).filter(isSame) };
    });
  for (let start = 0; start < query.length; start++) {
    const rest = query.slice(start);
    const found = isEnglish(rest) ? [] : entriesLike(rest).filter(({ word }) => !KATAKANA.test(word));
    const lengths = found.map(({ word }) => lengthAtStart(word, rest));
    const length = Math.max(0, ...lengths);
    const edge = start > 0 ? query.slice(start - 1, start + 2) : '';
    if (length === 0 || (length <= 3 && INSIDE_WORD.test(edge))) continue;
    uses.push({ start, end: start + length, weight: 1, entries: found.filter((_, at) => lengths[at] === length) });
    start += Math.max(0, length - 2);
  }
  return uses.sort((a, b) => a.start - b.start);
}

/** By a verb's last kana, what may stand in its place. One that ends in る may also just drop that. */
const CONJUGATIONS: Record<string, RegExp | undefined> = {
  う: /^[わいうえおっ]/,
  く: /^[かきくけこい]/,
  ぐ: /^[がぎぐげごい]/,
  す: /^[さしすせそ]/,
  つ: /^[たちつてとっ]/,
  ぶ: /^[ばびぶべぼん]/,
  む: /^[まみむめもん]/,
  る: /^[らりるれろったてなまよ]/,
};

/** How much of a text's start is this word in some form, or 0. */
function lengthAtStart(word: string, text: string): number {
  const root = word.slice(0, -1);
  const ending = /^[ぁ-ん]$/.test(root) ? undefined : CONJUGATIONS[word.slice(-1)];
  if (text.startsWith(word) || (text.startsWith(root) && ending?.test(text.slice(root.length)))) return word.length;
  // 申し込 for 申込.
  const compound = /^(\p{sc=Han})[いきしちみりえけせ](\p{sc=Han})/u.exec(text);
  return compound && compound[1] + compound[2] === word ? compound[0].length : 0;
}

/** The keys to look a Japanese word up by: a katakana word's own, or else those of its pairs of characters. */
function keysOfJapanese(word: string, tokenizer: Tokenizer): number[] {
  const { keys, kinds, count } = tokenizer.scan(word);
  const ofKinds = (...wanted: number[]): number[] =>
    [...keys.subarray(0, count)].filter((_, at) => wanted.includes(kinds[at]));
  const whole = ofKinds(TokenKind.katakanaWord);
  return whole.length > 0 ? whole : ofKinds(TokenKind.kanjiPair, TokenKind.mixedPair, TokenKind.katakanaPair);
}
