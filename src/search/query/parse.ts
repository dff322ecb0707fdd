/** Parses a ranked query into weighted terms, quoted phrases, an intent and the projects that it names. */
import { foldWord } from '../../analysis/character-classes.ts';
import { type Tokenizer, TokenKind } from '../../analysis/tokenizer.ts';
import type { Tree } from '../../store/snapshot.ts';
import { TERM_WEIGHTS } from '../weights.ts';
import { weighJapanese } from './japanese-terms.ts';
import { spellingPattern } from './spelling-pattern.ts';
import { findSynonyms } from './synonyms.ts';
import type { Term } from './terms.ts';

export interface Query {
  /** In NFKC. */
  text: string;
  terms: Term[];
  /** Each finds a quoted phrase, in any spelling, in what `comparable` gives. */
  phrases: RegExp[];
  intent: Intent;
  isJapanese: boolean;
  /** The projects that it names. Empty if the scope has only one. */
  projects: Tree[];
}

const QUOTED = /"([^"]+)"|“([^”]+)”/g;
/** Keywords of this many words or more are taken for a list that has its own synonyms, and get no more. */
const LIST_WORDS = 6;
/** In `Server.run`, the query is after `run`. */
const OWNER_SYMBOL_WEIGHT = 0.3;
const CAPITALISED_SYMBOL_WEIGHT = 0.5;

/** The form in which quoted words and text are compared. Word processors curl quotes and lengthen dashes. */
export function comparable(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐-―−]/g, '-');
}

export function parseQuery(source: string, projects: readonly Tree[], tokenizer: Tokenizer): Query {
  const { text, count, keys, kinds, starts, ends } = tokenizer.scan(source.trim());
  const quotes = [...text.matchAll(QUOTED)].filter(([quote]) => quote.slice(1, -1).trim() !== '');
  const mentions = projects.length > 1 ? findMentions(text, projects) : [];
  const intent = classifyIntent(text);
  const byKey = new Map<number, Term>();
  for (let at = 0; at < count; at++) {
    const [kind, start, end] = [kinds[at], starts[at], ends[at]];
    const quote = quotes.find(({ index, 0: quote }) => index < start && end < index + quote.length)?.[0];
    // In the text, quoted katakana may be part of a longer word, and the kana among kanji may be left out.
    const mayBeOkurigana = /[ぁ-ん]/.test(text.slice(start, end)) && /\p{sc=Han}/u.test(quote ?? '');
    const required = quote !== undefined && kind !== TokenKind.katakanaWord && !mayBeOkurigana;
    const term = {
      ...describeToken(text, kind, start, end, intent, tokenizer),
      kind,
      start,
      end,
      required,
      namesProject: mentions.some((mention) => mention.start <= start && end <= mention.end),
      isSynonym: false,
    };
    term.keys = [...new Set([keys[at], ...term.keys])];
    // A project's name says where to look, and little about what to find there.
    if (term.namesProject) term.weight *= TERM_WEIGHTS.projectName;
    const known = byKey.get(keys[at]) ?? term;
    byKey.set(keys[at], { ...(term.weight > known.weight ? term : known), required: known.required || required });
  }
  const all = [...byKey.values()];
  const isJapanese = all.some(({ kind }) => kind >= TokenKind.kanji);
  // Stop words count in a query that has nothing else.
  const terms = all.some(({ weight }) => weight > 0)
    ? all.filter(({ weight, required }) => weight > 0 || required)
    : all.map((term) => ({ ...term, weight: 1 }));
  const isList = intent === 'keywords' && text.split(/\s+/).length >= LIST_WORDS;
  const synonyms = intent === 'name' || isList ? [] : findSynonyms(text, terms, isJapanese, tokenizer);
  return {
    text,
    terms: [...terms, ...synonyms],
    phrases: quotes.map(([quote]) => new RegExp(spellingPattern(comparable(quote.slice(1, -1)).trim()).source)),
    intent,
    isJapanese,
    projects: mentions.map(({ project }) => project),
  };
}

type Description = Pick<Term, 'keys' | 'text' | 'weight' | 'symbolWeight'>;

function describeToken(
  query: string,
  kind: number,
  start: number,
  end: number,
  intent: Intent,
  tokenizer: Tokenizer,
): Description {
  const text = query.slice(start, end);
  if (kind >= TokenKind.kanji)
    return { keys: [], text, weight: weighJapanese(query, kind, start, end), symbolWeight: 0 };
  const [before, after] = [query.slice(0, start), query.slice(end)];
  const isPart = /[^\W_]_*$/.test(before) || /^_*[^\W_]/.test(after);
  if (isPart) return { keys: [], text, weight: TERM_WEIGHTS.part, symbolWeight: 0 };

  const word = foldWord(text);
  const whole = { keys: [tokenizer.keyOfWord(text), tokenizer.keyOfStem(text)], text, weight: 1 };
  const isWrittenAsCode = /(\w(\.|::)|[`_])$/.test(before) || /^([(`_]|(\.|::)\w)/.test(after);
  if (kind === TokenKind.identifier || intent === 'name' || isWrittenAsCode) {
    return {
      ...whole,
      weight: TERM_WEIGHTS.name,
      symbolWeight: /^(\.|::|#|->)\w/.test(after) ? OWNER_SYMBOL_WEIGHT : 1,
    };
  }
  if (STOP_WORDS.has(word)) return { ...whole, weight: 0, symbolWeight: 0 };
  const symbolWeight = start > 0 && /^[A-Z][a-z]/.test(text) ? CAPITALISED_SYMBOL_WEIGHT : 0;
  return { ...whole, symbolWeight };
}

/** What a query is after, which decides whether docs or code come first. */
export type Intent = 'name' | 'question' | 'mechanism' | 'implementation' | 'keywords';

/** The first rule that fits a query gives its intent. */
const INTENT_RULES: [Intent, RegExp][] = [
  ['name', /^["`]?[\w$@-]+((\.|::|#|->)[\w$-]+)*[?!]?(\(\))?["`]?$/],
  // What the asker wants to do, even if that is to implement something. The I of "I/O" is no pronoun.
  ['question', /\bhow to\b|(^|\b(can|do|should) )(i|we)[ '’](?!find)|には|たい|方法|手順/i],
  [
    'implementation',
    /\b(implement(s|ed|ation)|internal(s|ly)|source code|(code|function|class) (that|which))\b|実装|ソースコード|(して|されて)いる(関数|クラス|処理|箇所|コード)/i,
  ],
  // What the program does, as in "Where is the tax rounded?". Docs or code may answer.
  ['mechanism', /^(where|how(?! (long|many|much|often)\b))\b.*\b(is|are|does)\b/i],
  [
    'question',
    /\?|^(how (do|can|long|many|much|often)|what|why|when|which|who|can|is|are|does|do|should)\b|(です|ます)か|とは|どう|なぜ|でき(ます|る)/i,
  ],
];

export function classifyIntent(query: string): Intent {
  return INTENT_RULES.find(([, pattern]) => pattern.test(query))?.[0] ?? 'keywords';
}

/** Where a query names a project. */
interface Mention {
  project: Tree;
  start: number;
  end: number;
}

/** Lets "Web Shop" name the project `web-shop`. It keeps the length, so offsets stay right. */
const foldName = (text: string): string => text.toLowerCase().replace(/[-_]/g, ' ');

/**
 * The first mention of each project. A name inside a longer word, or inside a longer project's name, does not count.
 */
function findMentions(query: string, projects: readonly Tree[]): Mention[] {
  const text = foldName(query);
  const splitsWord = (at: number): boolean => /\w\w/.test(query.charAt(at - 1) + query.charAt(at));
  const mentions = projects.flatMap((project) => {
    const name = foldName(project.name.normalize('NFKC'));
    for (let start = text.indexOf(name); start >= 0; start = text.indexOf(name, start + 1)) {
      const end = start + name.length;
      if (!splitsWord(start) && !splitsWord(end)) return [{ project, start, end }];
    }
    return [];
  });
  return mentions.filter(
    ({ start, end }) =>
      !mentions.some((other) => other.start <= start && end <= other.end && other.end - other.start > end - start),
  );
}

/** Words that carry a sentence rather than its subject. Code has few of them, so IDF would overrate them. */
export const STOP_WORDS = new Set(
  `a an the i me my mine we us our you your it its they them their he she this that these those there here
   am is are was were be been being do does did doing done have has had having can could may might must shall should
   will would s t m d ll ve re don doesn didn isn aren wasn won couldn shouldn cannot
   how what which who whom whose why where when whether of to in on at by for with from into onto as about
   and or but if so than then also just please`.split(/\s+/),
);
