// Searches the text around each cue, and whole files of settings or of secrets, for words that may be secrets.
import { secretIn } from './candidates.ts';
import type { Cue, CueKind } from './cues.ts';
import { ownLines, paragraph } from './lines-below.ts';
import type { Range, Syntax } from './literals.ts';
import { isChosen, isRandom } from './randomness.ts';
import { matchAt, type Span, textBefore } from './span.ts';

/** How far after it on its line a cue reaches. */
const REACH = 240;
const HINTED_LINES = 6;
/** Printable ASCII, less quotes, angle brackets and what separates cells and arguments. */
const WORD_CHARACTER = String.raw`[!#-&(-+\--:=?-[\]-_a-{}~]`;
const START_OF_WORD = new RegExp(`(?<=(${WORD_CHARACTER}{0,100}))`, 'y');
const REST_OF_WORD = new RegExp(`${WORD_CHARACTER}*`, 'y');
const SHORTEST_WORD = 7;
/** Neighbours that nearly every secret has somewhere, and few ordinary words. */
const MAY_BE_SECRET =
  /[A-Za-z][!#-&(-+\--/:=?@_]?\d|\d[!#-&(-+\--/:=?@_]?[A-Za-z]|[a-z]![A-Za-z]|[a-z][A-Z]{2}|[A-Z][a-z]{1,2}[A-Z]|[b-df-hj-np-tv-xz]{5}/g;
/** The same for a generated value, which has letters of both cases or digits among its letters. */
const MAY_BE_GENERATED =
  /[A-Z\d](?:[a-z]{1,2}[A-Z]|[A-Z][a-z\d]|\d{0,3}(?<=[A-Za-z]\d{1,4})[A-Za-z!#@])|[a-z][A-Z]{2}/g;
const STRING_OR_COMMENT = /["'`#]|\/[/*]|^\s*\*/;

/** Finds the literals that look like secrets on the line of each cue, and on the lines below it. */
export function findNearbySecrets(text: string, cues: readonly Cue[], syntax: Syntax): Span[] {
  const spans: Span[] = [];
  // No text is searched twice for one kind of cue, which keeps the cost linear.
  const searched: Record<CueKind, number> = { password: 0, key: 0, hint: 0, pair: 0 };
  const search = ([from, to]: Range, cue: Cue) => {
    const start = Math.max(from, searched[cue.kind]);
    if (start >= to) return;
    searched[cue.kind] = to;
    const part = text.slice(start, to);
    if (syntax === 'code' && !STRING_OR_COMMENT.test(part)) return;
    for (const word of wordsIn(text, start, part, MAY_BE_SECRET)) {
      searched[cue.kind] = Math.max(to, word[1]);
      const range = secretIn(text, word, cue, syntax);
      if (range) spans.push({ start: range[0], end: range[1], rule: `${cue.kind}-nearby` });
    }
  };
  for (const cue of cues) {
    const after = text.slice(cue.end, cue.end + REACH);
    const length = after.indexOf('\n');
    const start = cue.kind === 'pair' ? cue.end : cue.start - textBefore(text, cue.start).length;
    const line: Range = [start, cue.end + (length < 0 ? after.length : length)];
    search(line, cue);
    if (cue.kind === 'pair' || length < 0 || searched[cue.kind] > line[1]) continue;
    for (const below of ownLines(text, line, cue, syntax)) search(below, cue);
    if (cue.kind === 'hint' || (cue.kind === 'key' && syntax === 'code')) continue;
    // A secret's word is still a hint on the next lines, which may be a table's rows or what a comment describes.
    const hint: Cue = { ...cue, kind: 'hint' };
    for (const near of [line, ...paragraph(text, line[1], syntax === 'code' ? 1 : HINTED_LINES)]) search(near, hint);
  }
  return spans;
}

/** A value follows another word on its line, or its name. */
const AT_VALUE = /(?<=[^\s"'#-][ \t"']{1,40}|[,;>])|^[\w.-]{1,80}[=:]/my;
const WHOLE_FILE: Cue = { start: -1, end: -1, kind: 'hint' };

/** Finds the generated values in a file of settings or commands, which is itself a hint whatever their names are. */
export function findGeneratedValues(text: string): Span[] {
  return wordsIn(text, 0, text, MAY_BE_GENERATED).flatMap((word) => {
    const range = matchAt(AT_VALUE, text, word[0]) && secretIn(text, word, WHOLE_FILE, 'settings');
    return range ? [{ start: range[0], end: range[1], rule: 'generated-value' }] : [];
  });
}

/** A word that is a whole line, or the last of its fields as in `.pgpass`. */
const LISTED_WORD = /(?<=^|\S:)[\w!#$%&*@?+-]{7,40}$/gm;

/** Finds the passwords that stand alone in a file whose name says that it holds some. */
export function findListedPasswords(text: string): Span[] {
  return Array.from(text.matchAll(LISTED_WORD))
    .filter(([word]) => isChosen(word) || isRandom(word))
    .map(({ index, 0: word }) => ({ start: index, end: index + word.length, rule: 'password-file' }));
}

/** The words that start in `part`, the text from `start` on, and in which `sign` matches. Each runs to its own end. */
function wordsIn(text: string, start: number, part: string, sign: RegExp): Range[] {
  const words: Range[] = [];
  for (sign.lastIndex = 0; sign.test(part); ) {
    const inside = start + sign.lastIndex - 1;
    const wordStart = inside - (matchAt(START_OF_WORD, text, inside)?.[1]?.length ?? 0);
    // An earlier search has read this word, and reading a long one to its end each time would not be linear.
    if (wordStart < start) {
      sign.lastIndex += matchAt(REST_OF_WORD, part, sign.lastIndex)?.[0].length ?? 0;
      continue;
    }
    const wordEnd = inside + (matchAt(REST_OF_WORD, text, inside)?.[0].length ?? 0);
    if (wordEnd - wordStart >= SHORTEST_WORD) words.push([wordStart, wordEnd]);
    sign.lastIndex = wordEnd - start;
  }
  return words;
}
