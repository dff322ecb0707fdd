/** Text that is made from markup, and knows where in the markup each piece of it came from. */
import { floorIndex } from '../../collections.ts';
import type { SecretSpan, TextView } from '../secrets/rule-helpers.ts';

export const ANY_REFERENCE = /&#?\w{2,31};/;
/** A tag that only styles or links the words within it. */
export const INLINE_TAG = /<\/?(?:a|b|code|em|font|i|kbd|mark|samp|small|span|strong|tt|u|wbr)(?:\s[^<>\n]*)?\/?>/i;

/** A stretch of the text and its source in the markup. Only if they are equally long do they match character by character. */
export interface Piece {
  /** Where it is in the text. */
  at: number;
  length: number;
  /** Where it is in the markup. */
  start: number;
  end: number;
}

/** `pieces` gives them in the order of the text. It is asked only if the text has a secret. */
export function tracedView(text: string, pieces: () => readonly Piece[]): TextView {
  return {
    text,
    toSource(spans) {
      const all = spans.length > 0 ? pieces() : [];
      const places = all.map(({ at }) => at);
      return spans.flatMap((span) => {
        const parts: SecretSpan[] = [];
        for (let index = floorIndex(places, span.start); places[index] < span.end; index++) {
          const { at, length, start, end } = all[index];
          const [from, to] = [Math.max(span.start - at, 0), Math.min(span.end - at, length)];
          const isCopy = end - start === length;
          if (from < to)
            parts.push(isCopy ? { ...span, start: start + from, end: start + to } : { ...span, start, end });
        }
        return parts;
      });
    },
  };
}

/** The text with each match of a global `pattern` rewritten. None if that changes nothing. */
export function rewrittenViews(text: string, pattern: RegExp, rewrite: (found: string) => string): TextView[] {
  const pieces: Piece[] = [];
  let [done, shortened] = [0, 0];
  const copyUpTo = (end: number) => pieces.push({ at: done - shortened, length: end - done, start: done, end });
  const rewritten = text.replace(pattern, (found, start: number) => {
    const replacement = rewrite(found);
    if (replacement === found) return found;
    if (start > done) copyUpTo(start);
    done = start + found.length;
    if (replacement) pieces.push({ at: start - shortened, length: replacement.length, start, end: done });
    shortened += found.length - replacement.length;
    return replacement;
  });
  if (done === 0) return [];
  copyUpTo(text.length);
  return [tracedView(rewritten, () => pieces)];
}
