// Puts the paragraphs of a cell or a shape on one line without letting them run together.
import { namesSecret } from './header-tiers.ts';
import { oneLine } from './text-builder.ts';

/** Readers end a paragraph with a blank line. A single line break may only wrap a phrase. */
export const PARAGRAPH_BREAK = '\n\n';

const MARK = ' ¶ ';
const JAPANESE = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}]/u;

/** Joins lines with a space, or with `¶` where a space would make two of them read as one. */
export function joinParagraphs(text: string): string {
  if (!text.includes('\n')) return oneLine(text);
  let joined = '';
  let previous = '';
  let isNewParagraph = false;
  for (const line of text.split('\n').map(oneLine)) {
    if (line && previous) joined += needsMark(previous, line, isNewParagraph) ? MARK : ' ';
    joined += line;
    previous = line || previous;
    isNewParagraph = !line;
  }
  return joined;
}

function needsMark(before: string, after: string, isNewParagraph: boolean): boolean {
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
