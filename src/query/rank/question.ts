import { stem } from 'porter2';
import { foldWord } from '../../text/characters.ts';
import { keyOfFolded } from '../../text/term-key.ts';
import { Tokenizer, TokenKind } from '../../text/tokenizer.ts';
import { EVERYDAY_WORDS, FUNCTION_WORDS } from './common-words.ts';
import { TERM_WEIGHTS } from './weights.ts';

export interface Term {
  /** Any of them counts: a word may stand stemmed, or whole as an identifier. */
  keys: number[];
  text: string;
  kind: number;
  /** How much it counts, before its rarity is known. */
  weight: number;
  /** Where it first stands in the query. */
  start: number;
  end: number;
  /** How surely the query means it as the name of a symbol, from 0 to 1. */
  nameness: number;
  /** It is part of a quoted phrase. */
  required: boolean;
}

/** A lone name, a question in words, or anything else. */
export type Intent = 'name' | 'question' | 'keywords';

export interface Question {
  text: string;
  terms: Term[];
  /** Quoted, in the form of `comparable`. */
  phrases: string[];
  intent: Intent;
  isJapanese: boolean;
}

const tokenizer = new Tokenizer();
const QUOTED = /"([^"]+)"|“([^”]+)”/g;
const LONE_NAME = /^["`]?[\w$@-]+((\.|::|#|->)[\w$-]+)*[?!]?(\(\))?["`]?$/;
const ASKING =
  /\?|^(how|what|why|where|when|which|who|can|is|are|does|do|should|i|my)\b|(ですか|ますか|には|たい|方法|とは|どう|なぜ)/i;

/** Text as quoted words are compared with it. */
export function comparable(text: string): string {
  return text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');
}

export function analyse(query: string): Question {
  const { text, count, keys, kinds, starts, ends } = tokenizer.scan(query.trim());
  const quotes = [...text.matchAll(QUOTED)].filter(([quote]) => quote.slice(1, -1).trim() !== '');
  const intent = LONE_NAME.test(text) ? 'name' : ASKING.test(text) ? 'question' : 'keywords';
  const terms = new Map<number, Term>();
  for (let at = 0; at < count; at++) {
    const [kind, start, end] = [kinds[at], starts[at], ends[at]];
    const required =
      kind !== TokenKind.katakanaWord &&
      quotes.some(({ index, 0: quote }) => index < start && end < index + quote.length);
    const term = { ...describe(text, kind, start, end, intent), kind, start, end, required };
    term.keys = [...new Set([keys[at], ...term.keys])];
    const known = terms.get(keys[at]);
    if (!known) terms.set(keys[at], term);
    else Object.assign(known, term.weight > known.weight ? term : {}, { required: known.required || required });
  }
  const all = [...terms.values()];
  const weighty = all.filter(({ weight, required }) => weight > 0 || required);
  return {
    text,
    // A query of nothing but small words means them.
    terms: weighty.some(({ weight }) => weight > 0) ? weighty : all.map((term) => ({ ...term, weight: 1 })),
    phrases: quotes.map(([quote]) => comparable(quote.slice(1, -1)).trim()),
    intent,
    isJapanese: all.some(({ kind }) => kind >= TokenKind.kanji),
  };
}

const KIND_WEIGHTS: Record<number, keyof typeof TERM_WEIGHTS> = {
  [TokenKind.kanji]: 'kanji',
  [TokenKind.kanjiPair]: 'kanjiPair',
  [TokenKind.katakanaPair]: 'katakanaPair',
  [TokenKind.hiraganaPair]: 'hiraganaPair',
  [TokenKind.mixedPair]: 'mixedPair',
  [TokenKind.katakanaWord]: 'katakanaWord',
};

function describe(
  query: string,
  kind: number,
  start: number,
  end: number,
  intent: Intent,
): Pick<Term, 'keys' | 'text' | 'weight' | 'nameness'> {
  const text = query.slice(start, end);
  if (kind === TokenKind.kana) return { keys: [], text, weight: 0, nameness: 0 };
  if (kind in KIND_WEIGHTS) return { keys: [], text, weight: TERM_WEIGHTS[KIND_WEIGHTS[kind]], nameness: 0 };
  const word = foldWord(text);
  const keys = [keyOfFolded(word), keyOfFolded(stem(word))];
  if (kind === TokenKind.identifier) return { keys, text, weight: TERM_WEIGHTS.identifier, nameness: 1 };
  const [before, after] = [query.slice(0, start), query.slice(end)];
  if (/[^\W_]_*$/.test(before) || /^_*[^\W_]/.test(after))
    return { keys: [], text, weight: TERM_WEIGHTS.part, nameness: 0 };
  const isWrittenAsCode = /(\w(\.|::)|[`_])$/.test(before) || /^([(`_]|(\.|::)\w)/.test(after);
  if (intent === 'name' || isWrittenAsCode)
    return { keys, text, weight: 1, nameness: /^(\.|::|#|->)\w/.test(after) ? 0.3 : 1 };
  if (FUNCTION_WORDS.has(word)) return { keys, text, weight: 0, nameness: 0 };
  const isCapitalised = start > 0 && /^[A-Z][a-z]/.test(text);
  return {
    keys,
    text,
    weight: EVERYDAY_WORDS.has(word) ? TERM_WEIGHTS.everyday : 1,
    nameness: isCapitalised ? 0.5 : 0,
  };
}
