// Says which of the lines below a cue it still speaks for.

import { hasAny, indentOf } from './characters.ts';
import type { Cue } from './cues.ts';
import type { Range, Syntax } from './literals.ts';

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
  range: Range;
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
export function ownLines(text: string, [start, end]: Range, cue: Cue, syntax: Syntax): Range[] {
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
    const isNext = below.range[0] === end + 1;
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

function restOfStatement(text: string, end: number): Range[] {
  const found: Range[] = [];
  for (const line of linesAfter(text, end, MOST_LINES_TO_VALUE)) {
    found.push(line.range);
    if (!CONTINUED_LINE.test(line.text.slice(-2))) break;
  }
  return found;
}

/** The lines that are indented deeper than `depth`, or are YAML's list items at that depth. */
function block(text: string, end: number, depth: number): Range[] {
  const found: Range[] = [];
  for (const line of linesAfter(text, end, MOST_BLOCK_LINES)) {
    const indent = indentOf(line.text);
    if (indent > depth || (indent === depth && line.text.startsWith('- ', indent))) found.push(line.range);
    else if (indent >= 0) break;
  }
  return found;
}

/** The next paragraph, or the rest of this one, within `most` lines. */
export function paragraph(text: string, end: number, most = MOST_BLOCK_LINES): Range[] {
  const found: Range[] = [];
  let fillers = 0;
  for (const line of linesAfter(text, end, most)) {
    if (HEADING.test(line.text)) break;
    if (!FILLER.test(line.text)) found.push(line.range);
    else if (found.length > 0 || ++fillers > 4) break;
  }
  return found;
}
