/** Joins glyphs into stretches of text on one line. */

import { joinRuns, type Script, type TextRun } from '../inline-text.ts';
import { UNKNOWN_CHARACTER } from './glyph-cleanup.ts';
import type { Glyph } from './page-drawing.ts';

/** Text on one baseline with no wide gap in it. `left` and `right` run along the text, `baseline` from line to line. */
export interface Fragment {
  text: string;
  left: number;
  right: number;
  baseline: number;
  size: number;
  /** The width of the ruled cell that it is in. */
  cellWidth?: number;
}

/** Glyphs in one font that follow one another closely. */
export type Piece = Fragment & Pick<Glyph, 'angle' | 'order'>;

/** Scripts written without spaces between words, and their punctuation. */
export const UNSPACED = /[\p{sc=Han}\u3001-\u30ff\uff01-\uff9f]/u;

const KANA = /^[\u3041-\u30ff\s]+$/;
const LETTER_SPACED = new RegExp(`(?<!\\S)${UNSPACED.source}(?: ${UNSPACED.source}){2,}(?!\\S)`, 'gu');
// Many fonts give a kanji's glyph the code of the radical that looks the same. Punctuation has vertical forms, and
// letters have ligatures and Arabic presentation forms.
const VARIANT_FORMS = /[\u00b5\u037e\u2126\u2f00-\u2fd5\ufb00-\ufdff\ufe10-\ufe19\ufe30-\ufe48\ufe70-\ufefc]/g;
const BLANK = /^(?:\s+|\p{Cf})$/u;
const COMBINING = /^\p{Mn}/u;
const UNKNOWN_STRETCH = new RegExp(`${UNKNOWN_CHARACTER}(?: ?${UNKNOWN_CHARACTER})+`, 'g');
const RIGHT_TO_LEFT =
  /[\u0590-\u06ff\ufb1d-\ufdff\ufe70-\ufefc](?:[^A-Za-z]*[\u0590-\u06ff\ufb1d-\ufdff\ufe70-\ufefc])?/g;
const NUMBER = /[\d\u0660-\u0669\u06f0-\u06f9]+(?:[.,:/][\d\u0660-\u0669\u06f0-\u06f9]+)*/g;

// In units of the font size.
const SPACE_GAP = 0.102;
const PIECE_GAP = 0.6;
const WORD_GAP = 0.15;
const UNSPACED_WORD_GAP = 0.45;
const COLUMN_GAP = 1.5;
const MAX_SCRIPT_SIZE = 0.85;
const MIN_RISE = 0.25;
const MIN_DROP = 0.12;

/** Joins glyphs, which come in the order that they were drawn. A space is judged by its width, since many are not drawn. */
export function joinGlyphs(glyphs: Glyph[]): Piece[] {
  const pieces: Piece[] = [];
  let last: Glyph | undefined;
  for (const [index, glyph] of glyphs.entries()) {
    const { text, left, right, baseline, size, angle, order } = glyph;
    if (BLANK.test(text)) continue;
    const piece = pieces[pieces.length - 1];
    if (last && right - last.right < size * SPACE_GAP && right > last.left && COMBINING.test(text)) {
      piece.text += text;
      continue;
    }
    const gap = last ? (left - last.right) / size : 0;
    const isAlike =
      last?.font === glyph.font && Math.abs(last.size - size) < 0.01 && Math.abs(last.angle - angle) < 0.01;
    if (last && isAlike && gap > -0.2 && gap <= PIECE_GAP && Math.abs(baseline - piece.baseline) <= size * MIN_RISE) {
      // Japanese text that is placed anew may be set a little apart, as it is around a word with furigana.
      const isSetApart =
        last === glyphs[index - 1] && last.order !== order && UNSPACED.test(last.text) && UNSPACED.test(text);
      piece.text += gap > (isSetApart ? UNSPACED_WORD_GAP : SPACE_GAP) ? ` ${text}` : text;
      piece.right = right;
    } else pieces.push({ text, left, right, baseline, size, angle, order });
    last = glyph;
  }
  for (const piece of pieces) piece.text = asTyped(piece.text);
  return pieces.filter(({ text }) => text);
}

function asTyped(drawn: string): string {
  const reversed = (text: string) => [...text].reverse().join('');
  return drawn
    .trim()
    .replace(RIGHT_TO_LEFT, (stretch) => reversed(stretch).replace(NUMBER, reversed))
    .replace(VARIANT_FORMS, (form) => form.normalize('NFKC'))
    .replace(LETTER_SPACED, (word) => word.replaceAll(' ', ''))
    .replace(UNKNOWN_STRETCH, UNKNOWN_CHARACTER);
}

/** Joins pieces, which come in the order that they were drawn, into fragments. */
export function joinPieces(drawn: Piece[]): Fragment[] {
  const pieces: Fragment[] = [];
  let upright: Fragment | undefined;
  for (const { text, left, right, baseline, size } of drawn) {
    const piece = { text, left, right, baseline, size };
    const last = pieces.at(-1);
    // Vertical text is often drawn a glyph at a time, in a horizontal font.
    if (last && upright && isStackedUnder(piece, upright)) {
      if (last === upright) pieces[pieces.length - 1] = turned(upright);
      const column = pieces[pieces.length - 1];
      column.text += piece.text;
      column.right = piece.baseline;
    } else pieces.push(piece);
    upright = piece;
  }

  const fragments: Fragment[] = [];
  const runs: TextRun[][] = [];
  for (const piece of withoutFurigana(pieces)) {
    const last = fragments.at(-1);
    const size = Math.max(piece.size, last?.size ?? 0);
    const gap = last ? (piece.left - last.right) / size : 0;
    if (!last || Math.abs(piece.baseline - last.baseline) > size * 0.6 || gap > COLUMN_GAP || gap < -1) {
      fragments.push(piece);
      runs.push([{ text: piece.text }]);
      continue;
    }
    const unspaced = UNSPACED.test(last.text.slice(-1)) && UNSPACED.test(piece.text[0]);
    const text = (gap > (unspaced ? UNSPACED_WORD_GAP : WORD_GAP) ? ' ' : '') + piece.text;
    last.text += text;
    runs[runs.length - 1].push({ text, script: text === piece.text ? scriptByPosition(piece, last) : undefined });
    last.right = Math.max(last.right, piece.right);
    if (piece.size > last.size) Object.assign(last, { size, baseline: piece.baseline });
  }
  for (const [index, fragment] of fragments.entries()) fragment.text = joinRuns(runs[index]);
  return fragments;
}

function scriptByPosition(piece: Fragment, line: Fragment): Script | undefined {
  if (piece.size > line.size * MAX_SCRIPT_SIZE || UNSPACED.test(piece.text)) return undefined;
  const rise = (line.baseline - piece.baseline) / line.size;
  return rise >= MIN_RISE ? '^' : rise <= -MIN_DROP ? '_' : undefined;
}

function isStackedUnder(glyph: Fragment, above: Fragment): boolean {
  if (glyph.text.length > 1 || above.text.length > 1 || !UNSPACED.test(glyph.text + above.text)) return false;
  const step = (glyph.baseline - above.baseline) / glyph.size;
  return Math.abs(glyph.left - above.left) < glyph.size * 0.2 && step > 0.8 && step < 1.15;
}

function turned({ text, left, baseline, size }: Fragment): Fragment {
  return { text, left: baseline - size, right: baseline, baseline: -left, size };
}

/** Furigana is kana of about half the size, right above the text that is drawn just before or after it. */
function withoutFurigana(pieces: Fragment[]): Fragment[] {
  const annotates = (ruby: Fragment, base: Fragment) => {
    const rise = (base.baseline - ruby.baseline) / base.size;
    const overlaps = ruby.left < base.right && ruby.right > base.left;
    return overlaps && ruby.size <= base.size * 0.62 && rise > 0.6 && rise < 1.4;
  };
  return pieces.filter(
    (piece, index) =>
      !KANA.test(piece.text) || !pieces.slice(Math.max(0, index - 8), index + 9).some((base) => annotates(piece, base)),
  );
}

export interface PageTable {
  /** The lines of each cell of each row. A merged cell may be in several places. */
  rows: Fragment[][][];
  /** Whether it has the columns of an earlier table, and does not repeat that one's header. */
  isContinued: boolean;
  /** When its first text was drawn, which places it in the running text. */
  order: number;
}
