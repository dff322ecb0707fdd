/** Turns a workbook's fonts, number formats, cell formats and colours into a style sheet. */

import type { Element } from '../../office/xml.ts';
import { element, escaped } from './parts.ts';
import { type BiffRecord, FieldReader, type FormattedText, RECORD } from './records.ts';

export interface Font {
  name: string;
  isBold: boolean;
  isStruck: boolean;
  script?: 'superscript' | 'subscript';
}

const SCRIPTS = [undefined, 'superscript', 'subscript'] as const;
const BOLD_WEIGHT = 700;
/** No font has this number. */
const SKIPPED_FONT = 4;
const FIRST_PALETTE_COLOUR = 8;
const JAPAN = 81;
const FILL_COLOUR_PROPERTY = 4;
const [RGB_COLOUR, THEME_COLOUR] = [2, 3];

export class XlsStyles {
  readonly #fonts: Font[] = [];
  readonly #formats = new Map<number, string>();
  readonly #cellFormats: Buffer[] = [];
  /** By cell format. Excel 2007 and later keep the true colour here, and the nearest of the palette in the format. */
  readonly #trueColours = new Map<number, Buffer>();
  #palette: string[] = [];
  #isJapanese = false;

  /** Takes any record of the globals, and keeps those that concern it. */
  add(record: BiffRecord): void {
    const { type, data } = record;
    if (type === RECORD.Font) {
      const font = {
        name: new FieldReader(record, 15).string(data[14]).text,
        isBold: data.readUInt16LE(6) >= BOLD_WEIGHT,
        isStruck: (data[2] & 8) !== 0,
        script: SCRIPTS[data[8]],
      };
      if (this.#fonts.length === SKIPPED_FONT) this.#fonts.push(this.#fonts[0]);
      this.#fonts.push(font);
    } else if (type === RECORD.Format)
      this.#formats.set(data.readUInt16LE(0), new FieldReader(record, 2).string().text);
    else if (type === RECORD.XF) this.#cellFormats.push(data);
    else if (type === RECORD.XFExt) this.#addExtension(data);
    else if (type === RECORD.Country) this.#isJapanese = data.readUInt16LE(2) === JAPAN;
    else if (type === RECORD.Palette) {
      this.#palette = Array.from({ length: data.readUInt16LE(0) }, (_, at) => rgbAt(data, 2 + 4 * at));
    }
  }

  /** Cuts text where its font changes. What comes before the first change has no font of its own. */
  stretches({ text, runs }: FormattedText): { text: string; font?: Font }[] {
    const stretches: { text: string; font?: Font }[] = [];
    let [from, font]: [number, Font?] = [0];
    for (const run of [...runs, { start: text.length, font: 0 }]) {
      if (run.start > from) stretches.push({ text: text.slice(from, run.start), font });
      [from, font] = [Math.max(from, run.start), this.#fonts[run.font]];
    }
    return stretches;
  }

  /** A shared string, a cell's own string or a note's text. */
  richText(name: string, string: FormattedText): Element {
    const plain = (text: string) => element('t', {}, escaped(text));
    if (string.runs.length === 0) return element(name, {}, [plain(string.text)]);
    const runs = this.stretches(string).map(({ text, font }) =>
      element('r', {}, [font && fontElement('rPr', font), plain(text)]),
    );
    return element(name, {}, runs);
  }

  /** Without the workbook's theme, a colour that refers to it gives way to the palette's. */
  styleSheet(hasTheme: boolean): Element {
    // Equal fills must have one number, by which the rows of a header are known to look alike.
    const fills = new Map<string, { id: number; fill: Element }>();
    const cellFormats = this.#cellFormats.map((data, index) => {
      const fill = this.#fillOf(data, index, hasTheme);
      const key = JSON.stringify(fill);
      if (!fills.has(key)) fills.set(key, { id: fills.size, fill });
      return element('xf', {
        fontId: data.readUInt16LE(0),
        numFmtId: data.readUInt16LE(2),
        fillId: fills.get(key)?.id,
      });
    });
    const formats = Array.from(this.#formats, ([numFmtId, code]) =>
      // Japanese Excel up to 2003 stores the yen sign as Shift_JIS does, as a backslash.
      element('numFmt', { numFmtId, formatCode: this.#isJapanese ? code.replaceAll('"\\"', '"¥"') : code }),
    );
    const fonts = this.#fonts.map((font) => fontElement('font', font));
    const fillList = Array.from(fills.values(), ({ fill }) => fill);
    return element('styleSheet', {}, [
      element('numFmts', {}, formats),
      element('fonts', {}, fonts),
      element('fills', {}, fillList),
      element('cellXfs', {}, cellFormats),
    ]);
  }

  #addExtension(data: Buffer): void {
    for (let left = data.readUInt16LE(18), at = 20; left > 0; left--, at += data.readUInt16LE(at + 2)) {
      if (data.readUInt16LE(at) === FILL_COLOUR_PROPERTY) {
        this.#trueColours.set(data.readUInt16LE(14), data.subarray(at + 4));
      }
    }
  }

  #fillOf(format: Buffer, index: number, hasTheme: boolean): Element {
    const pattern = format[17] >> 2;
    const fill = (patternType: string, colour?: Element) =>
      element('fill', {}, [element('patternFill', { patternType }, [colour])]);
    // Every pattern but the solid one is served alike, as hatched.
    if (pattern !== 1) return fill(pattern === 0 ? 'none' : 'lightGray');
    const exact = format[17] & 2 ? this.#trueColours.get(index) : undefined;
    const kind = exact?.readUInt16LE(0);
    if (exact && (kind === RGB_COLOUR || (kind === THEME_COLOUR && hasTheme))) {
      const colour = kind === RGB_COLOUR ? { rgb: rgbAt(exact, 4) } : { theme: exact.readUInt32LE(4) };
      return fill('solid', element('fgColor', { ...colour, tint: exact.readInt16LE(2) / 0x7fff }));
    }
    const indexed = format[18] & 0x7f;
    const rgb = this.#palette[indexed - FIRST_PALETTE_COLOUR];
    return fill('solid', element('fgColor', rgb ? { rgb } : { indexed }));
  }
}

function rgbAt(data: Buffer, offset: number): string {
  return data.toString('hex', offset, offset + 3);
}

function fontElement(name: string, { name: face, isBold, isStruck, script }: Font): Element {
  return element(name, {}, [
    element('name', { val: face }),
    isBold && element('b'),
    isStruck && element('strike'),
    script && element('vertAlign', { val: script }),
  ]);
}
