/** Writes styled text as plain text: marks what is struck, raised or lowered, and joins paragraphs on one line. */

import { namesSecret } from '../secrets/secret-names.ts';
import { oneLine } from './text-builder.ts';

export const CHECKED = '☑';
export const UNCHECKED = '☐';

/** Marks raised or lowered text. */
export type Script = '^' | '_';

/** A stretch of text in one style. */
export interface TextRun {
  text: string;
  struck?: boolean;
  script?: Script;
}

const TERM = /^(?:[-+−]?\d+(?:\.\d+)?|[\p{L}\p{N}]+|\([^()]*\))$/u;
/** Raised by custom, and clear without a mark: `®`, `※1`, `注2`, the end of `1st`. */
const PLAIN_WHEN_RAISED = /^[®™©°*＊※†‡注[]|^(?:st|nd|rd|th)$/;

/** Brackets an operand unless it is a single number or word. */
export function operand(text: string): string {
  return TERM.test(text) ? text : `(${text})`;
}

/** `^31`, `^(n+1)`. `next` is the text that follows, which must not read as part of it. */
function scripted(script: Script, text: string, next = ''): string {
  if (script === '^' && PLAIN_WHEN_RAISED.test(text)) return text;
  return script + (/^[A-Za-z\d]/.test(next) ? `(${text})` : operand(text));
}

/** The script of a `vertAlign` value. */
export function scriptOf(alignment: string | undefined): Script | undefined {
  if (alignment === 'superscript') return '^';
  return alignment === 'subscript' ? '_' : undefined;
}

/** Joins runs, with one pair of `~~` around each struck stretch of a line. */
export function joinRuns(runs: TextRun[]): string {
  let joined = '';
  let struck = '';
  const marked = () => struck.replace(/\S(?:.*\S)?/g, '~~$&~~');
  for (const run of runs.some(({ script }) => script) ? withScriptMarks(runs) : runs) {
    if (run.struck) struck += run.text;
    else if (run.text) {
      joined += (struck && marked()) + run.text;
      struck = '';
    }
  }
  return joined + marked();
}

function withScriptMarks(runs: TextRun[]): TextRun[] {
  const stretches: TextRun[] = [];
  for (const run of runs) {
    const last = stretches.at(-1);
    if (last && last.script === run.script && !last.struck === !run.struck) last.text += run.text;
    else if (run.text) stretches.push({ ...run });
  }
  return stretches.map((run, index) => {
    // With nothing before it, the text is only small print.
    if (!run.script || !/\S$/.test(stretches[index - 1]?.text ?? '')) return run;
    const { script, text } = run;
    const next = /\S$/.test(text) ? stretches[index + 1]?.text : '';
    return { ...run, text: text.replace(/\S(?:.*\S)?/, (core) => scripted(script, core, next)) };
  });
}

/** Readers end a paragraph with a blank line. A single line break may only wrap a phrase. */
export const PARAGRAPH_BREAK = '\n\n';

export const PARAGRAPH_MARK = ' ¶ ';
const JAPANESE = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}]/u;

/** Joins lines with a space, or with `¶` where a space would make two of them read as one. */
export function joinParagraphs(text: string): string {
  if (!text.includes('\n')) return oneLine(text);
  let joined = '';
  let previous = '';
  let isNewParagraph = false;
  for (const line of text.split('\n').map(oneLine)) {
    if (line && previous) joined += needsMark(previous, line, isNewParagraph) ? PARAGRAPH_MARK : ' ';
    joined += line;
    previous = line || previous;
    isNewParagraph = !line;
  }
  return joined;
}

export function needsMark(before: string, after: string, isNewParagraph: boolean): boolean {
  const [last, first] = [before[before.length - 1], after[0]];
  if (!isNewParagraph && !(/\d/.test(last) && /\d/.test(first))) return false;
  // A full stop is a break already, a label belongs with its value, and a remark with what it follows.
  if (/[。:：=]/.test(last) || /[(（※]/.test(first)) return false;
  // Authors also start a paragraph only to wrap a sentence.
  if (/^[A-Z].*[a-z,]$/.test(before) && /[a-z]/.test(first)) return false;
  // Between Japanese words a space is a clear break, unless the paragraphs have spaces of their own.
  if (JAPANESE.test(last) && JAPANESE.test(first) && !/\s/.test(before + after)) return false;
  // Masking looks for a secret right beside its name.
  return !namesSecret([{ text: before }, { text: after }]);
}
