import { codePoint } from 'dingbat-to-unicode';
import { CHECKED, UNCHECKED } from '../runs.ts';

const SYMBOL_FONT = /^(?:Symbol|Wingdings(?: [23])?|Webdings)$/i;
/** Office stores a symbol either as its byte, or as that byte added to this private-use code. */
const PRIVATE_USE = 0xf000;

/** Unicode has a rare character of its own for each of these glyphs. People search for the common one. */
const COMMON_FORMS = new Map(
  [
    [CHECKED, '🗹'],
    [UNCHECKED, '🞎🞏🞐❑❒'],
    ['☒', '🗷🗵⌧⮽'],
    ['✓', '🗸'],
    ['✗', '🗶🗴'],
    ['●', '⚫'],
    ['○', '⭘🔾'],
    ['←', '🡨🡸'],
    ['→', '🡪🡺'],
    ['↑', '🡩🡹'],
    ['↓', '🡫🡻'],
  ].flatMap(([common, rare]) => [...rare].map((character) => [character, common])),
);

/** What text looks like in a font, which differs from its characters only if the font is one of symbols. */
export function inFont(text: string, font: string | undefined): string {
  if (!font || !SYMBOL_FONT.test(font)) return text;
  return text.replace(/[!-\xff\uf020-\uf0ff]/g, (character) => {
    const symbol = codePoint(font, character.charCodeAt(0) % PRIVATE_USE)?.string ?? character;
    return COMMON_FORMS.get(symbol) ?? symbol;
  });
}
