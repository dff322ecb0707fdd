/** Turns a cell's stored value into the text that Excel shows, using the workbook's shared strings and styles. */

import { parseDate } from 'numfmt';
import { CHECKED, joinParagraphs, joinRuns, scriptOf, type TextRun, UNCHECKED } from '../inline-text.ts';
import { type Fill, readTheme, sheetFill, type Theme } from '../office/fills.ts';
import type { Part } from '../office/office-file.ts';
import { inFont } from '../office/office-text.ts';
import { child, children, descendants, type Element, numberOf, switchedOn } from '../office/xml.ts';
import { builtInPattern, type ValueFormat, valueFormat } from './number-format.ts';

export interface CellValue {
  text: string;
  isNumber: boolean;
  /** Tells one emphasis (a fill, bold type) from another. Empty for a plain cell. */
  look: string;
}

interface Font extends Omit<TextRun, 'text'> {
  name?: string;
}

interface Style {
  format: ValueFormat;
  font: Font;
  look: string;
  fill?: Fill;
  /** The cell shows TRUE or FALSE as a check box. */
  isCheckBox?: boolean;
}

/** A run without a font of its own has the cell's. */
type RichText = string | { text: string; font?: Font }[];

const PLAIN: Style = { format: valueFormat('General', false), font: {}, look: '' };

/** Resolves cells against the workbook's shared strings and styles. */
export class CellValues {
  readonly #strings: RichText[] = [];
  readonly #styleOf: (cell: Element) => Style;
  readonly #date1904: boolean;

  constructor(workbook: Part, date1904: boolean) {
    this.#date1904 = date1904;
    this.#styleOf = styleReader(workbook.related('styles').at(0)?.read('styleSheet'), readTheme(workbook), date1904);
    const [strings] = workbook.related('sharedStrings');
    strings?.read('sst', { parent: 'sst', each: (item) => this.#strings.push(richText(item)) });
  }

  of(cell: Element): CellValue {
    const { format, font, look, isCheckBox } = this.#styleOf(cell);
    const content = this.#contentOf(cell);
    const runIn = (text: string, { name, struck, script } = font): TextRun => ({
      text: inFont(text, name),
      struck,
      script,
    });
    let text: string;
    if (isCheckBox && cell.attribute('t') === 'b') text = content === 'TRUE' ? CHECKED : UNCHECKED;
    else if (typeof content === 'object') text = format(joinRuns(content.map((run) => runIn(run.text, run.font))));
    else text = font.struck ? joinRuns([runIn(format(content))]) : inFont(format(content), font.name);
    return { text: joinParagraphs(text), isNumber: typeof content === 'number', look };
  }

  fillOf(cell: Element): Fill | undefined {
    return this.#styleOf(cell).fill;
  }

  #contentOf(cell: Element): RichText | number {
    const type = cell.attribute('t');
    if (type === 'inlineStr') return richText(child(cell, 'is'));
    const value = child(cell, 'v')?.text ?? '';
    if (type === 'str') return unescaped(value);
    if (value === '') {
      // A workbook that a program wrote has formulas that were never calculated.
      const formula = child(cell, 'f')?.text;
      return formula ? `=${formula}` : '';
    }
    if (type === 's') return this.#strings[numberOf(value)] ?? '';
    if (type === 'b') return value === '1' ? 'TRUE' : 'FALSE';
    if (type === 'd') return (this.#date1904 ? undefined : parseDate(value.replace('T', ' '))?.value) ?? value;
    return Number.isFinite(Number(value)) ? Number(value) : value;
  }
}

/** Furigana sits in `rPh` elements beside the runs, and so is passed over. */
function richText(item: Element | undefined): RichText {
  const text = unescaped(child(item, 't')?.text ?? '');
  const runs = children(item, 'r').map((run) => {
    const font = child(run, 'rPr');
    return { text: unescaped(child(run, 't')?.text ?? ''), font: font && fontOf(font) };
  });
  return runs.length === 0 ? text : [{ text }, ...runs];
}

function fontOf(font: Element | undefined): Font {
  return {
    name: (child(font, 'rFont') ?? child(font, 'name'))?.attributes.val,
    struck: switchedOn(child(font, 'strike')),
    script: scriptOf(child(font, 'vertAlign')?.attributes.val),
  };
}

/** Excel writes a character that XML cannot hold as `_x000D_`. */
export function unescaped(text: string): string {
  if (!text.includes('_x')) return text;
  return text.replace(/_x([0-9A-Fa-f]{4})_/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}

/** Looks up a cell's style. Each is worked out when a cell first has it, since a workbook may carry thousands unused. */
function styleReader(sheet: Element | undefined, theme: Theme, date1904: boolean): (cell: Element) => Style {
  const patterns = new Map(
    children(child(sheet, 'numFmts'), 'numFmt').map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]),
  );
  const formats = new Map<string, ValueFormat>();
  const fonts = children(child(sheet, 'fonts'), 'font');
  const fills = children(child(sheet, 'fills'), 'fill');
  const palette = child(sheet, 'colors', 'indexedColors');
  const colours = fills.map((fill) => sheetFill(fill, theme, palette));
  const read = (style: Element): Style => {
    const [numFmtId, fontId, fillId] = ['numFmtId', 'fontId', 'fillId'].map((name) => style.attribute(name) ?? '0');
    const format =
      formats.get(numFmtId) ?? valueFormat(patterns.get(numFmtId) ?? builtInPattern(Number(numFmtId)), date1904);
    formats.set(numFmtId, format);
    const font: Element | undefined = fonts[Number(fontId)];
    return {
      format,
      font: fontOf(font),
      look: (isColoured(fills[Number(fillId)]) ? fillId : '') + (switchedOn(child(font, 'b')) ? 'bold' : ''),
      fill: colours[Number(fillId)],
      // This extension points to a cell control, and the check box is the only one.
      isCheckBox: descendants(style, 'xfComplement').length > 0,
    };
  };
  const stated = children(child(sheet, 'cellXfs'), 'xf');
  const styles = new Array<Style | undefined>(stated.length);
  return (cell) => {
    const index = numberOf(cell.attribute('s') ?? '0');
    if (!stated[index]) return PLAIN;
    styles[index] ??= read(stated[index]);
    return styles[index];
  };
}

/** The last is the window's background. */
const WHITE_INDEXES = ['1', '9', '65'];

/** Whole sheets are often filled white to hide the grid, which emphasises nothing. */
function isColoured(fill: Element | undefined): boolean {
  const pattern = child(fill, 'patternFill');
  if (pattern?.attributes.patternType !== 'solid') return false;
  const { rgb, theme, tint, indexed } = child(pattern, 'fgColor')?.attributes ?? {};
  return !(
    rgb?.toUpperCase().endsWith('FFFFFF') ||
    (theme === '0' && !Number(tint)) ||
    WHITE_INDEXES.includes(indexed)
  );
}
