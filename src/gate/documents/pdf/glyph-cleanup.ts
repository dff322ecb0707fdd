/** Cleans up a page's glyphs: drops overprinted copies, and marks those whose character is unknown. */

import type { Glyph } from './page-drawing.ts';
import type { PdfFont } from './pdfjs.ts';

/** In units of the font size. */
const MAX_OFFSET = 0.3;
/** The glyphs that were kept are filed by squares of this many points. */
const SQUARE = 16;
/** Bounds the work on a page that piles up one character. */
const MAX_CANDIDATES = 50;

const squareOf = (points: number) => Math.floor(points / SQUARE);
const keyOf = (text: string, x: number, y: number) => ((text.charCodeAt(0) || 0) * 4096 + x) * 4096 + y;

/** Drops the copies of text that is drawn more than once in one place: to look bold, for a shadow, or for an outline. */
export function withoutOverprint(glyphs: Glyph[]): Glyph[] {
  const kept: Glyph[] = [];
  const filed = new Map<number, Glyph[]>();

  const originalsAt = (glyph: Glyph, left: number, baseline: number, reach: number) => {
    const found: Glyph[] = [];
    const squares = Math.min(reach, SQUARE);
    for (let x = squareOf(left - squares); x <= squareOf(left + squares); x++) {
      for (let y = squareOf(baseline - squares); y <= squareOf(baseline + squares); y++) {
        for (const other of filed.get(keyOf(glyph.text, x, y))?.slice(-MAX_CANDIDATES) ?? []) {
          const isNear = Math.abs(other.left - left) <= reach && Math.abs(other.baseline - baseline) <= reach;
          if (isNear && looksSame(glyph, other)) found.push(other);
        }
      }
    }
    return found;
  };

  // All of a run must repeat at one offset, since different texts that overlap may share a character by chance.
  const isCopy = (run: Glyph[]) => {
    const [first, ...rest] = run.filter(({ text }) => text.trim());
    if (!first) return false;
    return originalsAt(first, first.left, first.baseline, first.size * MAX_OFFSET).some((original) => {
      const [along, down] = [first.left - original.left, first.baseline - original.baseline];
      if (rest.length === 0) return overlaps(first, original, 0.7) || Math.abs(down) > first.size * 0.03;
      return rest.every((one) => originalsAt(one, one.left - along, one.baseline - down, one.size * 0.05).length > 0);
    });
  };

  for (const run of splitIntoRuns(glyphs)) {
    if (isCopy(run)) continue;
    for (const glyph of run) {
      const last = kept.at(-1);
      const isLevel = last?.order === glyph.order && looksSame(glyph, last);
      if (isLevel && overlaps(glyph, last, 0.3)) continue;
      kept.push(glyph);
      const key = keyOf(glyph.text, squareOf(glyph.left), squareOf(glyph.baseline));
      if (!filed.get(key)?.push(glyph)) filed.set(key, [glyph]);
    }
  }
  return kept;
}

function looksSame(one: Glyph, other: Glyph): boolean {
  const turn = Math.cos(one.angle - other.angle);
  return one.text === other.text && Math.abs(one.size / other.size - 1) < 0.1 && turn > 0.99;
}

/** Whether a glyph starts within `share` of its width from another. The second letter of `ll` is a whole width on. */
function overlaps(glyph: Glyph, other: Glyph, share: number): boolean {
  return Math.abs(glyph.left - other.left) <= (glyph.right - glyph.left || glyph.size * 0.1) * share;
}

/** Splits glyphs where an operation ends, or steps back. */
function splitIntoRuns(glyphs: Glyph[]): Glyph[][] {
  const runs: Glyph[][] = [];
  for (const [index, glyph] of glyphs.entries()) {
    const last = glyphs[index - 1];
    if (last?.order === glyph.order && glyph.left >= last.left - glyph.size * 0.1) runs[runs.length - 1].push(glyph);
    else runs.push([glyph]);
  }
  return runs;
}

export const UNKNOWN_CHARACTER = '\ufffd';

const CONTROL = /^(?!\s)\p{Cc}/u;
const COMMON = /^[ a-z\u3041-\u30ff\u4e00-\u9fff]/;

/**
 * Returns a function that marks the glyphs whose font does not say which character they are. PDF.js gives their codes,
 * which read as nonsense. Call it for each page of one document, since it learns about the fonts as it goes.
 */
export function unknownGlyphMarker(): (glyphs: DrawnCode[]) => void {
  const uses = new Map<PdfFont, { all: number; controls: number; common: number }>();
  const isUnknown = ({ font, code, text }: DrawnCode) => {
    const { all, controls, common } = uses.get(font) ?? { all: 0, controls: 0, common: 0 };
    const characters = font.toUnicode?._map;
    // Some programs do use Unicode for their codes. Their text has common characters, and no controls.
    if (font.composite && !characters) return controls > 0 || common < all * 0.1;
    if (CONTROL.test(text)) return true;
    // A simple font's codes are often ASCII, unless it numbers its glyphs from 1.
    return characters?.[code] === undefined && text.charCodeAt(0) === code && (font.composite || controls > all * 0.2);
  };
  return (glyphs) => {
    for (const { font, text } of glyphs) {
      const use = uses.get(font) ?? { all: 0, controls: 0, common: 0 };
      use.all++;
      if (CONTROL.test(text)) use.controls++;
      else if (COMMON.test(text)) use.common++;
      uses.set(font, use);
    }
    for (const glyph of glyphs) if (isUnknown(glyph)) glyph.text = UNKNOWN_CHARACTER;
  };
}

interface DrawnCode {
  font: PdfFont;
  code: number;
  text: string;
}
