/** Finds the glyphs whose font does not say which character they are. PDF.js gives their codes, which read as nonsense. */

/** The part of PDF.js's font data that is read here. */
export interface Font {
  vertical?: boolean;
  composite?: boolean;
  isType3Font?: boolean;
  fontMatrix?: number[];
  bbox?: number[];
  /** `_map` is missing where PDF.js takes each code for a character. */
  toUnicode?: { _map?: (string | number | undefined)[] };
}

export interface FontGlyph {
  unicode: string;
  originalCharCode: number;
  width: number;
  vmetric?: number[];
  isSpace: boolean;
}

export const UNKNOWN_CHARACTER = '\ufffd';

const CONTROL = /^(?!\s)\p{Cc}/u;
const COMMON = /^[ a-z\u3041-\u30ff\u4e00-\u9fff]/;

/** Gives a function for one document's pages, which replaces the text of such glyphs. It learns from each page. */
export function unknownGlyphMarker(): (glyphs: DrawnCode[]) => void {
  const uses = new Map<Font, { all: number; controls: number; common: number }>();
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
  font: Font;
  code: number;
  text: string;
}
