import { secretIn } from './candidates.ts';
import type { Cue, CueKind } from './cues.ts';
import { ownLines, paragraph } from './lines-below.ts';
import type { Range, Syntax } from './literals.ts';
import { matchAt, type Span, textBefore } from './span.ts';

/** How far after it on its line a cue reaches. */
const REACH = 240;
const HINTED_LINES = 6;
/** Printable ASCII, less quotes, angle brackets and what separates cells and arguments. */
const WORD_CHARACTER = String.raw`[!#-&(-+\--:=?-[\]-_a-{}~]`;
const WORD = new RegExp(`${WORD_CHARACTER}{7,}`, 'g');
const REST_OF_WORD = new RegExp(`${WORD_CHARACTER}*`, 'y');
const INSIDE_WORD = new RegExp(`(?<=${WORD_CHARACTER})`, 'y');
/** A quick test that few ordinary words pass, and nearly every secret does. */
const MAY_BE_SECRET =
  /[A-Za-z][!-/:-@_]?\d|\d[!-/:-@_]?[A-Za-z]|[a-z][A-Z]{2}|[A-Z][a-z]{1,2}[A-Z]|[b-df-hj-np-tv-xz]{5}/;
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
    for (const word of wordsIn(text, start, to, syntax)) {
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

/** A word that follows another on its line, with small letters, capitals and more. */
const GENERATED_WORD = new RegExp(
  `(?<=[^\\s"'#-][ \\t"']{1,40}|[,;>])(?=${WORD_CHARACTER}{0,80}?(?:[A-Z\\d][a-z]{0,2}[A-Z]|[A-Za-z]\\d{1,4}[A-Za-z!#@]))${WORD_CHARACTER}{8,}|^[\\w.-]{1,80}[=:]${WORD_CHARACTER}{8,}`,
  'gm',
);

/** Finds the generated values in a file of settings or commands, which is itself a hint whatever their names are. */
export function findGeneratedValues(text: string): Span[] {
  const spans: Span[] = [];
  for (const { index, 0: word } of text.matchAll(GENERATED_WORD)) {
    if (!MAY_BE_SECRET.test(word)) continue;
    const range = secretIn(text, [index, index + word.length], { start: -1, end: -1, kind: 'hint' }, 'settings');
    if (range) spans.push({ start: range[0], end: range[1], rule: 'generated-value' });
  }
  return spans;
}

/** The words that start between `start` and `end` and may be secrets, each to its own end. */
function wordsIn(text: string, start: number, end: number, syntax: Syntax): Range[] {
  const part = text.slice(start, end);
  const words: Range[] = [];
  if (syntax === 'code' && !STRING_OR_COMMENT.test(part)) return words;
  for (let word = matchAt(WORD, part, 0); word; word = WORD.exec(part)) {
    if (!MAY_BE_SECRET.test(word[0]) || (word.index === 0 && matchAt(INSIDE_WORD, text, start))) continue;
    const wordEnd = start + WORD.lastIndex;
    const rest = wordEnd === end ? (matchAt(REST_OF_WORD, text, end)?.[0].length ?? 0) : 0;
    words.push([start + word.index, wordEnd + rest]);
  }
  return words;
}
