/** Decodes character references, such as `&#37197;` and `&uuml;`, in markup that is no page. Lines stay in place. */
import { decodeHTMLStrict } from 'entities/decode';
import type { View } from '../secrets/rule-helpers.ts';
import { type Piece, tracedView } from './traced-text.ts';

const REFERENCE = /&#?\w{2,31};/g;
/** In Markdown's code, a reference is shown as it is written. */
const CODE_OR_REFERENCE = /^[ \t]*(```|~~~)[\s\S]*?(?:^[ \t]*\1|(?![\s\S]))|`[^`\n]+`|&#?\w{2,31};/gm;
const UNPRINTABLE = /[\p{C}\p{Zl}\p{Zp}]/u;

/** The text with the references that stand for words spelled out. Those that are syntax stay. Undefined if it has none. */
export function withWordsDecoded(text: string, isMarkdown: boolean): string | undefined {
  let hasLetter = false;
  const decoded = text.replace(isMarkdown ? CODE_OR_REFERENCE : REFERENCE, (reference) => {
    const character = reference.startsWith('&') ? decodeHTMLStrict(reference) : reference;
    if (character === reference || /[<>&"'\xa0]/.test(character) || UNPRINTABLE.test(character)) return reference;
    hasLetter ||= /\p{L}/u.test(character);
    return character;
  });
  return hasLetter ? decoded : undefined;
}

/** For masking, every reference is decoded. */
export function decodedViews(text: string): View[] {
  const pieces: Piece[] = [];
  let [done, shortened] = [0, 0];
  const copyUpTo = (end: number) => pieces.push({ at: done - shortened, length: end - done, start: done, end });
  const decoded = text.replace(REFERENCE, (reference, start: number) => {
    const character = decodeHTMLStrict(reference).replace('\xa0', ' ');
    if (character === reference) return reference;
    if (start > done) copyUpTo(start);
    done = start + reference.length;
    pieces.push({ at: start - shortened, length: character.length, start, end: done });
    shortened += reference.length - character.length;
    return character;
  });
  if (pieces.length === 0) return [];
  copyUpTo(text.length);
  return [tracedView(decoded, () => pieces)];
}
