import { secretIn } from './candidates.ts';
import type { Cue, CueKind } from './cues.ts';
import { linesBelow } from './lines-below.ts';
import type { Range, Syntax } from './literals.ts';
import { matchAt, type Span, textBefore } from './span.ts';

/** How far after it on its line a cue reaches. */
const REACH = 240;
/** Printable ASCII, less quotes, angle brackets and what separates cells and arguments. */
const WORD_CHARACTER = String.raw`[!#-&(-+\--:=?-[\]-_a-{}~]`;
const WORD = new RegExp(`${WORD_CHARACTER}{7,}`, 'g');
const REST_OF_WORD = new RegExp(`${WORD_CHARACTER}*`, 'y');
const INSIDE_WORD = new RegExp(`(?<=${WORD_CHARACTER})`, 'y');
/** A quick test that few ordinary words pass, and nearly every secret does. */
const MAY_BE_SECRET =
  /[A-Za-z][!-/:-@_]?\d|\d[!-/:-@_]?[A-Za-z]|[a-z][A-Z]{2}|[A-Z][a-z]{1,2}[A-Z]|[b-df-hj-np-tv-xz]{5}/;
const STRING_OR_COMMENT = /["'`#]|\/[/*]|^\s*\*/;

/** Finds the literals that look like secrets on the line of each cue, and on the lines that belong to it. */
export function findNearbySecrets(text: string, cues: readonly Cue[], syntax: Syntax): Span[] {
  const spans: Span[] = [];
  // No text is searched twice for one kind of cue, which keeps the cost linear.
  const searched: Record<CueKind | 'pair', number> = { password: 0, key: 0, login: 0, pair: 0 };
  for (const cue of cues) {
    const kind = cue.isPair ? 'pair' : cue.kind;
    const search = ([from, to]: Range) => {
      const start = Math.max(from, searched[kind]);
      if (start >= to) return;
      searched[kind] = to;
      for (const word of wordsIn(text, start, to, syntax)) {
        searched[kind] = Math.max(to, word[1]);
        const range = secretIn(text, word, cue, syntax);
        if (range) spans.push({ start: range[0], end: range[1], rule: `${cue.kind}-nearby` });
      }
    };
    const after = text.slice(cue.end, cue.end + REACH);
    const length = after.indexOf('\n');
    const start = cue.isPair ? cue.end : cue.start - textBefore(text, cue.start).length;
    const line: Range = [start, cue.end + (length < 0 ? after.length : length)];
    search(line);
    if (!cue.isPair && length >= 0 && searched[kind] <= line[1]) linesBelow(text, line, cue, syntax).forEach(search);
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
