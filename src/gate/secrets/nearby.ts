/** Searches the lines around each cue, and whole files of settings or of secrets, for words that may be secrets. */

import { findSecretInWord } from './candidates.ts';
import type { Cue, CueKind } from './cues.ts';
import type { TextRange, ValueSyntax } from './literals.ts';
import { isChosen, isRandom } from './randomness.ts';
import { hasAny, indentOf, matchAt, type SecretSpan, textBefore } from './rule-helpers.ts';

/** How many characters after a cue are searched on its line. */
const REACH = 240;
const HINTED_LINES = 6;
/** Printable ASCII, less quotes, angle brackets and what separates cells and arguments. */
const WORD_CHARACTER = String.raw`[!#-&(-+\--:=?-[\]-_a-{}~]`;
const START_OF_WORD = new RegExp(`(?<=(${WORD_CHARACTER}{0,100}))`, 'y');
const REST_OF_WORD = new RegExp(`${WORD_CHARACTER}*`, 'y');
const SHORTEST_WORD = 7;
/** A quick filter: runs of characters that nearly every secret contains, and few ordinary words do. */
const MAY_BE_SECRET =
  /[A-Za-z][!#-&(-+\--/:=?@_]?\d|\d[!#-&(-+\--/:=?@_]?[A-Za-z]|[a-z]![A-Za-z]|[a-z][A-Z]{2}|[A-Z][a-z]{1,2}[A-Z]|[b-df-hj-np-tv-xz]{5}/g;
/** The same for a generated value, which has letters of both cases or digits among its letters. */
const MAY_BE_GENERATED =
  /[A-Z\d](?:[a-z]{1,2}[A-Z]|[A-Z][a-z\d]|\d{0,3}(?<=[A-Za-z]\d{1,4})[A-Za-z!#@])|[a-z][A-Z]{2}/g;
const STRING_OR_COMMENT = /["'`#]|\/[/*]|^\s*\*/;

const toSpan = ([start, end]: TextRange, rule: string): SecretSpan => ({ start, end, rule });

/** Finds the literals that look like secrets on the line of each cue, and on the lines below it. */
export function findNearbySecrets(text: string, cues: readonly Cue[], syntax: ValueSyntax): SecretSpan[] {
  const spans: SecretSpan[] = [];
  // No text is searched twice for one kind of cue, which keeps the cost linear.
  const searched: Record<CueKind, number> = { password: 0, key: 0, hint: 0, pair: 0 };
  const search = ([from, to]: TextRange, cue: Cue) => {
    const start = Math.max(from, searched[cue.kind]);
    if (start >= to) return;
    searched[cue.kind] = to;
    const part = text.slice(start, to);
    if (syntax === 'code' && !STRING_OR_COMMENT.test(part)) return;
    for (const word of wordsIn(text, start, part, MAY_BE_SECRET)) {
      const [, wordEnd] = word;
      searched[cue.kind] = Math.max(to, wordEnd);
      const range = findSecretInWord(text, word, cue, syntax);
      if (range) spans.push(toSpan(range, `${cue.kind}-nearby`));
    }
  };
  for (const cue of cues) {
    const after = text.slice(cue.end, cue.end + REACH);
    const length = after.indexOf('\n');
    const start = cue.kind === 'pair' ? cue.end : cue.start - textBefore(text, cue.start).length;
    const end = cue.end + (length < 0 ? after.length : length);
    const line: TextRange = [start, end];
    search(line, cue);
    if (cue.kind === 'pair' || length < 0 || searched[cue.kind] > end) continue;
    for (const below of findLinesBelow(text, line, cue, syntax)) search(below, cue);
    if (cue.kind === 'hint' || (cue.kind === 'key' && syntax === 'code')) continue;
    // A secret's word is still a hint on the next lines, which may be a table's rows or what a comment describes.
    const hint: Cue = { ...cue, kind: 'hint' };
    for (const near of [line, ...paragraph(text, end, syntax === 'code' ? 1 : HINTED_LINES)]) search(near, hint);
  }
  return spans;
}

/** A value follows another word on its line, or its name. */
const AT_VALUE = /(?<=[^\s"'#-][ \t"']{1,40}|[,;>])|^[\w.-]{1,80}[=:]/my;
const WHOLE_FILE: Cue = { start: -1, end: -1, kind: 'hint' };

/** Finds the generated values in a file of settings or commands, which is itself a hint whatever their names are. */
export function findGeneratedValues(text: string): SecretSpan[] {
  return wordsIn(text, 0, text, MAY_BE_GENERATED).flatMap((word) => {
    const [start] = word;
    const range = matchAt(AT_VALUE, text, start) && findSecretInWord(text, word, WHOLE_FILE, 'settings');
    return range ? [toSpan(range, 'generated-value')] : [];
  });
}

/** A word that is a whole line, or the last of its fields as in `.pgpass`. */
const LISTED_WORD = /(?<=^|\S:)[\w!#$%&*@?+-]{7,40}$/gm;

/** Finds the passwords that stand alone in a file whose name says that it holds some. */
export function findListedPasswords(text: string): SecretSpan[] {
  return Array.from(text.matchAll(LISTED_WORD))
    .filter(([word]) => isChosen(word) || isRandom(word))
    .map(({ index, 0: word }) => ({ start: index, end: index + word.length, rule: 'password-file' }));
}

/** The words that start in `part`, the text from `start` on, and in which `sign` matches. Each runs to its own end. */
function wordsIn(text: string, start: number, part: string, sign: RegExp): TextRange[] {
  const words: TextRange[] = [];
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

const MOST_BLOCK_LINES = 40;
/** How far a value may be below its name, past a type, a description or other arguments. */
const MOST_LINES_TO_VALUE = 6;
const LONGEST_LINE = 1000;

/** What follows a name that opens a block: `passwords:`, `"tokens": {`, `KEYS = [`, `<Passwords>`. */
const OPENS_BLOCK = /^["'\]]?(?: ?[:=]>?[^\n=:"']{0,40}?[{[(]|:(?: [|>]-?)?|>| ?[={])\s*$/;
const DECLARATION = /^\s*(?:func|def|class|type|if|case|public|private)\b[^=]*$|[Tt]est/;
/** What follows a name that is all that its line says: a heading, a caption or a prompt. */
const ENDS_CAPTION = /^[^!-~]{0,20}(?:\([^()]{0,30}\))?[\]"'*:： )=]{0,6}(?:<\/\w+>)*$/;
/** In code, a comment of a few words is the next line's caption. */
const SHORT_COMMENT = /^\s*(?:#|\/\/) ?.{0,40}$/;
const VALUE_KEY =
  /^(?:[^:=]{0,30}?|\s*<[^>]{0,60}?|\s*\w+:)(?:value|default|example|値)\w{0,8}["']? {0,20}[:=>：]|^\s*<(?:string|td|dd)\b/i;
/** The next entry of a list of names and values, or the end of this one. */
const NEXT_ENTRY = /^\W{0,40}(?:name|key)["']? {0,20}[:=>]|^\s*[}\]]|^\s*$/i;
/** One literal, with at most markup or a command such as `send` before it. */
const LONE_VALUE = /^[\s\u3000*>・-]{0,80}(?:\w+[ (](?=["']))?(?![\w.-]+[=:].)\S+\s*$/;
/** An empty line, a code fence or a heading's underline. */
const FILLER = /^\s*(?:$|```|~~~|[=-]{3})/;
const HEADING = /^\s*(?:[#■]|\[[^\]]*\]$)/;

interface Line {
  text: string;
  range: TextRange;
}

function* linesAfter(text: string, end: number, most: number): Generator<Line> {
  for (let count = 0, from = end + 1; count < most && from < text.length; count++) {
    const head = text.slice(from, from + LONGEST_LINE);
    const length = head.indexOf('\n');
    const line = length < 0 ? head : head.slice(0, length);
    // A private key has a rule of its own, and any other PEM block is public.
    if (line.includes('-----BEGIN')) return;
    yield { text: line, range: [from, from + line.length] };
    if (length < 0) return;
    from += length + 1;
  }
}

const ENDS_ENTRY_NAME = /^["'<,]|^$/;
const ENTRY_LABEL = /name|key|label|description|<t[hd]|<dt/i;

/**
 * The lines below a cue that belong to it: the rest of its statement, the block that it opens, the paragraph under a
 * caption, or the line with the value for its name.
 */
function findLinesBelow(text: string, [start, end]: TextRange, cue: Cue, syntax: ValueSyntax): TextRange[] {
  const line = text.slice(start, end);
  const rest = text.slice(cue.end, end);
  if (OPENS_BLOCK.test(rest) && !(syntax === 'code' && DECLARATION.test(line))) {
    const lines = block(text, end, indentOf(line));
    if (lines.length > 0) return lines;
  }
  if (goesOn(line)) return restOfStatement(text, end);
  if (cue.kind === 'hint') return [];
  if (syntax === 'code' && SHORT_COMMENT.test(line) && ENDS_CAPTION.test(rest)) return paragraph(text, end, 1);
  const isCaption = ENDS_CAPTION.test(rest) && (syntax !== 'code' || hasAny(rest, '"\''));
  if (isCaption && (syntax === 'prose' || HEADING.test(line))) return paragraph(text, end);
  const isEntry = ENDS_ENTRY_NAME.test(rest) && ENTRY_LABEL.test(line);
  if (!isCaption && !isEntry) return [];
  for (const below of linesAfter(text, end, isEntry ? MOST_LINES_TO_VALUE : 1)) {
    const [belowStart] = below.range;
    const isNext = belowStart === end + 1;
    if (VALUE_KEY.test(below.text) || (isCaption && isNext && LONE_VALUE.test(below.text))) return [below.range];
    if (NEXT_ENTRY.test(below.text)) break;
  }
  return [];
}

const LONE_ARGUMENT = /^\s*["'][^"']*["'],$/;

/** Whether a command goes on, or a call has arguments, on the next line. */
function goesOn(line: string): boolean {
  const last = line.at(-1);
  if (last === ',') return line.lastIndexOf('(') > line.lastIndexOf(')') || LONE_ARGUMENT.test(line);
  return last === '(' || last === '\\' || line.endsWith(' ^');
}

const CONTINUED_LINE = /(?:[^)],|[(\\^])$/;

function restOfStatement(text: string, end: number): TextRange[] {
  const found: TextRange[] = [];
  for (const line of linesAfter(text, end, MOST_LINES_TO_VALUE)) {
    found.push(line.range);
    if (!CONTINUED_LINE.test(line.text.slice(-2))) break;
  }
  return found;
}

/** The lines that are indented deeper than `depth`, or are YAML's list items at that depth. */
function block(text: string, end: number, depth: number): TextRange[] {
  const found: TextRange[] = [];
  for (const line of linesAfter(text, end, MOST_BLOCK_LINES)) {
    const indent = indentOf(line.text);
    if (indent > depth || (indent === depth && line.text.startsWith('- ', indent))) found.push(line.range);
    else if (indent >= 0) break;
  }
  return found;
}

/** The next paragraph, or the rest of this one, within `most` lines. */
function paragraph(text: string, end: number, most = MOST_BLOCK_LINES): TextRange[] {
  const found: TextRange[] = [];
  let fillers = 0;
  for (const line of linesAfter(text, end, most)) {
    if (HEADING.test(line.text)) break;
    if (!FILLER.test(line.text)) found.push(line.range);
    else if (found.length > 0 || ++fillers > 4) break;
  }
  return found;
}
