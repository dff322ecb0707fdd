/** Joins the lines that wrapping broke, in running text and in the cells of a table. */

import { CELL_SEPARATOR } from '../text-builder.ts';
import { type Fragment, UNSPACED } from './fragments.ts';

const MAX_PARAGRAPH_LENGTH = 2000;
/** A line that takes less of its cell's width than this was ended by its author. */
const MIN_CELL_FILL = 0.7;
const INDENT_POINTS = 25;
// In units of the font size. Word sets Japanese text at up to twice its size.
const MAX_LINE_STEP = 2.2;
const MIN_COLUMN_WIDTH = 12;

const LIST_MARK = /^(?:[•◦▪●○■□◆◇※・①-⑳\uf000-\uf0ff]|[-–*] |\(?\d{1,2}[.)] |（\d{1,2}）)/;
const SENTENCE_END = /[。．.!?！？：:]$/;
const WORD = /[\p{sc=Latin}\d]+(?:-[\p{sc=Latin}\d]+)*/gu;
const WORD_END = new RegExp(`\\s|$|${UNSPACED.source}`, 'u');
// Typesetters leave a gap around a number or a Latin word in Japanese text, where the author typed no space.
const SET_APART = new RegExp(`(?<=${UNSPACED.source}) ?([!-{}~]+) ?(?=${UNSPACED.source})`, 'gu');
const HYPHEN = /[-\u2010\xad]$/;

/** The words and compounds of a document, which show whether a hyphen at the end of a line belongs to its word. */
export function collectVocabulary(pages: Fragment[][]): Set<string> {
  const vocabulary = new Set<string>();
  let startsMidWord = false;
  for (const { text } of pages.flat()) {
    const endsMidWord = HYPHEN.test(text);
    const words = (text.toLowerCase().match(WORD) ?? []).slice(startsMidWord ? 1 : 0, endsMidWord ? -1 : undefined);
    startsMidWord = endsMidWord;
    for (const word of words) {
      const parts = word.split('-');
      for (const [index, part] of parts.entries()) {
        vocabulary.add(part);
        if (index > 0) vocabulary.add(`${parts[index - 1]}-${part}`);
      }
    }
  }
  return vocabulary;
}

/** A page's lines: wrapped text is joined up again, and so are the cells of a table's row. */
export function joinWrappedLines(
  fragments: Fragment[],
  pageMargin: (fragment: Fragment) => number,
  vocabulary: Set<string>,
): string[] {
  const lines: string[] = [];
  let before: Fragment[] | undefined;
  const stacks = groupIntoStacks(fragments);
  for (const [index, stack] of stacks.entries()) {
    const followsCell = before !== undefined && isBeside(stack, before);
    const isCell = followsCell || (index + 1 < stacks.length && isBeside(stacks[index + 1], stack, true));
    const [first, ...rest] = unwrap(stack, isCell, pageMargin(stack[0]), vocabulary);
    const row = lines.at(-1) ?? '';
    if (followsCell && row.length + first.length < MAX_PARAGRAPH_LENGTH) {
      lines[lines.length - 1] = row + CELL_SEPARATOR + first;
    } else lines.push(first);
    for (const line of rest) lines.push(line);
    before = stack;
  }
  return lines.map((line) => line.replace(SET_APART, '$1'));
}

/** A cell's text on one line. A line break that was typed becomes a space. */
export function cellText(fragments: Fragment[], vocabulary: Set<string>): string {
  const lines = groupIntoStacks(fragments).flatMap((stack) => unwrap(stack, true, 0, vocabulary));
  return lines.map((line) => line.replace(SET_APART, '$1')).join(' ');
}

/** Groups fragments that follow one another down a column, in one size. */
function groupIntoStacks(fragments: Fragment[]): Fragment[][] {
  const stacks: Fragment[][] = [];
  for (const [index, fragment] of fragments.entries()) {
    const above = fragments[index - 1];
    const step = above ? (fragment.baseline - above.baseline) / above.size : 0;
    const under =
      step > 0.6 && step < MAX_LINE_STEP && fragment.left < above.right && fragment.right > above.left - above.size * 4;
    if (under && Math.abs(fragment.size / above.size - 1) < 0.15) stacks[stacks.length - 1].push(fragment);
    else stacks.push([fragment]);
  }
  return stacks;
}

/** Whether a stack starts to the right of where the one before ended, and level with some of it. */
function isBeside([first]: Fragment[], before: Fragment[], wholly = false): boolean {
  const last = before[before.length - 1];
  const level = first.baseline < last.baseline + first.size && first.baseline > before[0].baseline - first.size * 4;
  const isColumnOfPage = before.length > 12 && first.baseline < last.baseline - first.size * 12;
  return level && !isColumnOfPage && (wholly ? before : [last]).every(({ right }) => first.left >= right);
}

/** Tells how far the page's lines reach, of those that start about where a fragment does. */
export function pageMargins(fragments: Fragment[]): (fragment: Fragment) => number {
  const bandOf = ({ left }: Fragment) => Math.round(left / INDENT_POINTS);
  const rights = new Map<number, number>();
  for (const fragment of fragments) {
    rights.set(bandOf(fragment), Math.max(fragment.right, rights.get(bandOf(fragment)) ?? fragment.right));
  }
  return (fragment) => Math.max(...[-1, 0, 1].map((step) => rights.get(bandOf(fragment) + step) ?? fragment.right));
}

/** A line was wrapped if the start of the next would not have fitted on it. */
function unwrap(stack: Fragment[], isCell: boolean, pageMargin: number, vocabulary: Set<string>): string[] {
  const lines = [stack[0].text];
  for (let index = 1; index < stack.length; index++) {
    const [above, below] = [stack[index - 1], stack[index]];
    const text = lines[lines.length - 1];
    // The margin is judged nearby, and by the second longest line, since one address may overrun it.
    const rights = stack.slice(Math.max(0, index - 4), index + 4).map(({ right }) => right);
    const margin = rights.sort((a, b) => b - a)[rights.length > 3 ? 1 : 0];
    const maySplitWord = HYPHEN.test(above.text) || UNSPACED.test(above.text.slice(-1) + below.text[0]);
    // Code and lists also have a longest line, but they are ragged, and narrower than the page's running text.
    const isEven = rights.length > 3 && rights.filter((right) => right < margin - above.size * 4).length <= 1;
    const isRunningText =
      margin - above.left >= above.size * MIN_COLUMN_WIDTH &&
      (maySplitWord || isEven || margin - above.left > (pageMargin - above.left) * 0.8);
    const wraps =
      text.length < MAX_PARAGRAPH_LENGTH &&
      !LIST_MARK.test(below.text) &&
      (isCell || (isRunningText && !SENTENCE_END.test(above.text))) &&
      above.right + firstWordWidth(below) > Math.max(margin, above.left + (above.cellWidth ?? 0) * MIN_CELL_FILL);
    if (wraps) lines[lines.length - 1] = joined(text, below.text, vocabulary);
    else lines.push(below.text);
  }
  return lines;
}

/** The room that the start of a line would have needed on the line above, with some to spare for line-breaking rules. */
function firstWordWidth({ text, left, right, size }: Fragment): number {
  const length = text.search(WORD_END);
  return (length * (right - left)) / text.length + size * 2.5;
}

function joined(above: string, below: string, vocabulary: Set<string>): string {
  if (UNSPACED.test(above.slice(-1)) || UNSPACED.test(below[0])) return above + below;
  const head = HYPHEN.test(above) && above.slice(-40, -1).match(/[\p{sc=Latin}\d]+$/u)?.[0];
  if (!head) return `${above} ${below}`;
  const tail = below.match(/^[\p{sc=Latin}\d]*/u)?.[0] ?? '';
  const isKnown = (word: string) => vocabulary.has(word.toLowerCase());
  const areSyllables = /^\p{L}*\p{Ll} \p{Ll}+$/u.test(`${head} ${tail}`);
  const areWords = [head, tail].every((part) => part.length > 3 && isKnown(part));
  const isCompound = isKnown(`${head}-${tail}`) || (!isKnown(head + tail) && (areWords || !areSyllables));
  return `${above.slice(0, -1)}${isCompound ? '-' : ''}${below}`;
}
