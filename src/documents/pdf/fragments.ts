import { joinRuns, type Run, type Script } from '../runs.ts';

/** A piece of text as PDF.js reports it. */
export interface TextItem {
  str: string;
  dir: string;
  transform: number[];
  width: number;
  height: number;
}

/** Text on one baseline with no wide gap in it. `left` and `right` run along the text, `baseline` from line to line. */
export interface Fragment {
  text: string;
  left: number;
  right: number;
  baseline: number;
  size: number;
}

/** Scripts written without spaces between words, and their punctuation. */
export const UNSPACED = /[\p{sc=Han}\u3001-\u30ff\uff01-\uff9f]/u;

const KANA = /^[\u3041-\u30ff\s]+$/;
const LETTER_SPACED = new RegExp(`(?<!\\S)${UNSPACED.source}(?: ${UNSPACED.source}){2,}(?!\\S)`, 'gu');
// Many fonts give a kanji's glyph the code of the radical that looks the same, and punctuation has vertical forms.
const VARIANT_FORMS = /[\u2f00-\u2fd5\ufe10-\ufe19\ufe30-\ufe48]/g;

// In units of the font size.
const WORD_GAP = 0.15;
const UNSPACED_WORD_GAP = 0.45;
const COLUMN_GAP = 1.5;
const MAX_SCRIPT_SIZE = 0.85;
const MIN_RISE = 0.25;
const MIN_DROP = 0.12;

/** Joins a page's items, which come in the order that they were drawn, into fragments. */
export function fragmentsOf(items: TextItem[]): Fragment[] {
  const pieces: Fragment[] = [];
  let upright: Fragment | undefined;
  for (const item of items) {
    if (!item.str.trim()) continue;
    const piece = placed(item);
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
  const runs: Run[][] = [];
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
    runs[runs.length - 1].push({ text, script: text === piece.text ? scriptOf(piece, last) : undefined });
    last.right = Math.max(last.right, piece.right);
    if (piece.size > last.size) Object.assign(last, { size, baseline: piece.baseline });
  }
  for (const [index, fragment] of fragments.entries()) fragment.text = joinRuns(runs[index]);
  return fragments;
}

function scriptOf(piece: Fragment, line: Fragment): Script | undefined {
  if (piece.size > line.size * MAX_SCRIPT_SIZE || UNSPACED.test(piece.text)) return undefined;
  const rise = (line.baseline - piece.baseline) / line.size;
  return rise >= MIN_RISE ? '^' : rise <= -MIN_DROP ? '_' : undefined;
}

/** Measures an item in the direction of its own text, so that rotated and vertical writing need no rules of their own. */
function placed({ str, dir, transform: [a, b, c, d, x, y], width, height }: TextItem): Fragment {
  const vertical = dir === 'ttb';
  const angle = vertical ? Math.atan2(-d, -c) : Math.atan2(b, a);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const left = x * cos + y * sin;
  const text = str
    .trim()
    .replace(VARIANT_FORMS, (form) => form.normalize('NFKC'))
    .replace(LETTER_SPACED, (word) => word.replaceAll(' ', ''));
  const right = left + Math.abs(vertical ? height : width);
  return { text, left, right, baseline: x * sin - y * cos, size: Math.hypot(c, d) || 1 };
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
