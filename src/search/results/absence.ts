/**
 * Tells when a query's subject is in no file, so that weak hits are not taken for an answer, and suggests a spelling.
 */
import { foldWord } from '../../analysis/character-classes.ts';
import { TokenKind } from '../../analysis/tokenizer.ts';
import { namesIn } from '../../store/shard-format.ts';
import type { SearchContext } from '../context.ts';
import { writtenWords } from '../grep/spellings.ts';
import { respellings } from '../near-names.ts';
import { type Query, STOP_WORDS } from '../query/parse.ts';
import type { WeightedTerm } from '../query/terms.ts';
import type { Scope } from '../scope.ts';

interface Word {
  text: string;
  start: number;
  isAbsent: boolean;
}

/** Words that frame a request, and forms that no stemmer leads back to their verb. They are never its subject. */
const FILLERS = new Set(
  `explain describe tell show find list give look search help want need know understand wonder someone anyone something
   anything anywhere somewhere thing things way ways really actually exactly currently maybe not no any all some each
   get got gotten go goes went gone make made take took taken use used using work works happen happens mean means meant
   became began begun bought broke broken brought built came caught chose chosen drew drawn fell felt forgot forgotten found
   froze frozen gave given grew held hid hidden kept knew known left lost paid ran said saw seen sent shown sold spent
   stuck thought threw thrown told woke wrote written
   方法 場合 場所 箇所 部分 意味 理由 説明 必要 可能 出来 一体 具体的 簡単 実際 何故 何処 全部 自分 今回 仕方`.split(
    /\s+/,
  ),
);
const WORD =
  /(?<latin>[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}_][\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d_]+)|何\p{sc=Han}?|(?<kanji>\p{sc=Han}{2,})|[\p{sc=Katakana}ー]{3,}/gu;
const JAPANESE_SENTENCE = /[ぁ-ん]{3}/;
const VERB = /(?<!\p{sc=Han})\p{sc=Han}(?![のはをにがでと])(?=[ぁ-ん])/gu;
const QUOTED = /"[^"]+"|“[^”]+”|「[^」]+」|`[^`]+`/g;
/** From this many words on, a query is a list of guesses, of which several are bound to be absent. */
const LIST_WORDS = 7;

/**
 * The words to report as being in no file in scope. If most of the query's words are absent, that is all of those.
 * Otherwise it is only the ones that look like names.
 */
export async function absentSubjects(
  context: SearchContext,
  scope: Scope,
  { text }: Query,
  terms: readonly WeightedTerm[],
): Promise<string[]> {
  const missing = terms.filter(({ share, weight, isSynonym }) => share === 0 && weight > 0 && !isSynonym);
  if (missing.length === 0) return [];
  const projectNames = new Set(scope.projects.flatMap(({ name }) => name.split(/[-. ]/).map(foldWord)));
  const words = splitQuery(text, missing).filter((word) =>
    [STOP_WORDS, FILLERS, projectNames].every((ignored) => !ignored.has(foldWord(word.text))),
  );
  const absent = await inNoSpelling(
    context,
    scope,
    words.filter(({ isAbsent }) => isAbsent),
  );
  const quotes = [...text.matchAll(QUOTED)];
  const isName = ({ text: word, start }: Word): boolean => {
    if (quotes.some(({ index, 0: quote }) => index < start && start < index + quote.length)) return true;
    // The capital that opens a sentence does not make a name of a verb or an adverb.
    if (/^[A-Z][a-z]+$/.test(word)) return start > 0 || !/(ing|ed|ly)$/.test(word);
    return /[A-Z_]/.test(word) && (words.length < LIST_WORDS || start === words[0].start);
  };
  // A Japanese sentence is in the asker's words, so what the files say in other words is not lacking. Its verbs count as one word.
  const isSentence = JAPANESE_SENTENCE.test(text);
  const lacking = isSentence ? absent.filter((word) => !hasSynonym(word, terms)) : absent;
  const count = words.length + Number(isSentence && hasVerb(text, terms));
  const subjects = lacking.length > count / 2 ? absent : absent.filter(isName);
  return [...new Set(subjects.map((word) => word.text))];
}

/** The terms miss `Vite 6` for `Vite6`, and those of an index from an older tokenizer miss most other spellings. */
async function inNoSpelling(context: SearchContext, scope: Scope, words: Word[]): Promise<Word[]> {
  const spellingOf = ({ text }: Word): string => text.replace(/^([A-Za-z]+)(\d+)$/, '$1 $2');
  const doubtful = words.map(spellingOf).filter((spelling) => /[ \p{sc=Han}\p{sc=Katakana}]/u.test(spelling));
  const written = await writtenWords(context, scope, doubtful);
  return words.filter((word) => !written.has(spellingOf(word)));
}

function hasSynonym({ text, start }: Word, terms: readonly WeightedTerm[]): boolean {
  return terms.some(
    (term) =>
      term.isSynonym &&
      term.share > 0 &&
      term.start <= start &&
      start + text.length <= term.end &&
      /\W/.test(term.text),
  );
}

/** Whether the files have one of its words of one kanji and okurigana. */
function hasVerb(query: string, terms: readonly WeightedTerm[]): boolean {
  return [...query.matchAll(VERB)].some(([kanji]) => terms.some(({ text, share }) => text === kanji && share > 0));
}

function splitQuery(query: string, missing: readonly WeightedTerm[]): Word[] {
  const isMissing = (start: number, end: number): boolean =>
    missing.some((term) => term.start === start && term.end === end);
  return [...query.matchAll(WORD)].flatMap(({ 0: text, index: start, groups }): Word[] => {
    const end = start + text.length;
    // 何台 and 何番 ask for the answer.
    if (text.startsWith('何')) return [];
    if (groups?.latin) return [{ text, start, isAbsent: isMissing(start, end) }];
    if (groups?.kanji) return splitKanji(text, start, (at) => isMissing(start + at, start + at + 2));
    // A katakana word may stand inside a longer one, unless a pair of its letters is missing too.
    const lacksPair = missing.some(
      (term) => term.kind === TokenKind.katakanaPair && term.start >= start && term.end <= end,
    );
    return [{ text, start, isAbsent: lacksPair && isMissing(start, end) }];
  });
}

/** A run of kanji is often several words. A character is absent if no file has it beside either of its neighbours. */
function splitKanji(run: string, start: number, lacksPairAt: (at: number) => boolean): Word[] {
  const marks = Array.from({ length: run.length }, (_, at) =>
    (at === 0 || lacksPairAt(at - 1)) && (at === run.length - 1 || lacksPairAt(at)) ? '-' : '+',
  );
  return [...marks.join('').matchAll(/-{2,}|\++/g)].map(({ 0: stretch, index }) => ({
    text: run.slice(index, index + stretch.length),
    start: start + index,
    isAbsent: stretch.startsWith('-'),
  }));
}

/** Suggestions are optional, so looking for them stops after this long. */
const TIME_MS = 300;
const FEW_WORDS = 3;

export interface Respelling {
  word: string;
  names: string[];
}

/** Suggests names for the first name in the query that no file has. In a sentence, an unknown word is just a word. */
export async function respell(
  { view, pacer }: SearchContext,
  scope: Scope,
  query: Query,
  terms: readonly WeightedTerm[],
): Promise<Respelling | undefined> {
  const isShort = query.text.split(/\s+/).length <= FEW_WORDS && !query.isJapanese;
  const unknown = terms
    .filter(
      ({ share, kind, text, symbolWeight, weight, isSynonym }) =>
        share === 0 &&
        !isSynonym &&
        kind <= TokenKind.identifier &&
        /^\D.{3,79}$/.test(text) &&
        (symbolWeight === 1 || (isShort && weight === 1)),
    )
    .at(0)?.text;
  if (unknown === undefined) return undefined;
  // Two edits can touch only two thirds of a word, so a near name contains at least one third unchanged.
  const third = Math.ceil(unknown.length / 3);
  const pieces = new RegExp(
    [0, 1, 2]
      .map((at) => unknown.slice(at * third, (at + 1) * third))
      .filter(Boolean)
      .join('|'),
    'i',
  );
  const names = new Set<string>();
  const deadline = performance.now() + TIME_MS;
  for (const index of scope.shards) {
    if (performance.now() > deadline || (pacer.due && !(await pacer.proceed()))) break;
    const shard = view.snapshot.shard(index);
    const [details, offsets] = [shard.read('details'), shard.column('fileDetails')];
    for (let slot = 0; slot + 1 < offsets.length; slot++) {
      if (!scope.files[view.snapshot.shardStarts[index] + slot]) continue;
      for (const word of namesIn(details.subarray(offsets[slot], offsets[slot + 1])).match(/[\p{L}\p{N}_]+/gu) ?? []) {
        if (Math.abs(word.length - unknown.length) <= 4 && pieces.test(word)) names.add(word);
      }
    }
  }
  const near = await respellings(unknown, [...names], 3);
  return near.length > 0 ? { word: unknown, names: near } : undefined;
}
