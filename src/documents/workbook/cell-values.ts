import { parseDate } from 'numfmt';
import type { Part } from '../office/office-file.ts';
import { child, children, type Element, switchedOn } from '../office/xml.ts';
import { joinRuns, oneLine } from '../text-builder.ts';
import { builtInPattern, type ValueFormat, valueFormat } from './number-format.ts';

export interface CellValue {
  text: string;
  isNumber: boolean;
  /** Tells one emphasis (a fill, bold type) from another. Empty for a plain cell. */
  look: string;
}

interface Style {
  format: ValueFormat;
  struck: boolean;
  look: string;
}

/** A run without a font of its own leaves `struck` to the cell's style. */
type RichText = string | { text: string; struck: boolean | undefined }[];

const PLAIN: Style = { format: valueFormat('General', false), struck: false, look: '' };

/** Resolves cells against the workbook's shared strings and styles. */
export class CellValues {
  readonly #strings: RichText[] = [];
  readonly #styles: Style[];
  readonly #date1904: boolean;

  constructor(workbook: Part, date1904: boolean) {
    this.#date1904 = date1904;
    this.#styles = readStyles(workbook.related('styles').at(0)?.read('styleSheet'), date1904);
    const [strings] = workbook.related('sharedStrings');
    strings?.read('sst', { parent: 'sst', each: (item) => this.#strings.push(richText(item)) });
  }

  of(cell: Element): CellValue {
    const { format, struck, look } = this.#styles[Number(cell.attributes.s ?? 0)] ?? PLAIN;
    const content = this.#contentOf(cell);
    let text: string;
    if (typeof content === 'object') {
      text = format(joinRuns(content.map((run) => ({ text: run.text, struck: run.struck ?? struck }))));
    } else text = struck ? joinRuns([{ text: format(content), struck }]) : format(content);
    return { text: oneLine(text), isNumber: typeof content === 'number', look };
  }

  #contentOf(cell: Element): RichText | number {
    const type = cell.attributes.t;
    if (type === 'inlineStr') return richText(child(cell, 'is'));
    const value = child(cell, 'v')?.text ?? '';
    if (type === 'str') return unescaped(value);
    if (value === '') {
      // A workbook that a program wrote has formulas that were never calculated.
      const formula = child(cell, 'f')?.text;
      return formula ? `=${formula}` : '';
    }
    if (type === 's') return this.#strings[Number(value)] ?? '';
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
    return { text: unescaped(child(run, 't')?.text ?? ''), struck: font && !!switchedOn(child(font, 'strike')) };
  });
  return runs.length === 0 ? text : [{ text, struck: undefined }, ...runs];
}

/** Excel writes a character that XML cannot hold as `_x000D_`. */
function unescaped(text: string): string {
  return text.replace(/_x([0-9A-Fa-f]{4})_/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}

function readStyles(sheet: Element | undefined, date1904: boolean): Style[] {
  const patterns = new Map(
    children(child(sheet, 'numFmts'), 'numFmt').map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]),
  );
  const formats = new Map<string, ValueFormat>();
  const fonts = children(child(sheet, 'fonts'), 'font');
  const fills = children(child(sheet, 'fills'), 'fill');
  return children(child(sheet, 'cellXfs'), 'xf').map(({ attributes: { numFmtId = '0', fontId = 0, fillId = 0 } }) => {
    const format =
      formats.get(numFmtId) ?? valueFormat(patterns.get(numFmtId) ?? builtInPattern(Number(numFmtId)), date1904);
    formats.set(numFmtId, format);
    const font = fonts[Number(fontId)];
    const look = (isColoured(fills[Number(fillId)]) ? fillId : '') + (switchedOn(child(font, 'b')) ? 'bold' : '');
    return { format, struck: !!switchedOn(child(font, 'strike')), look };
  });
}

/** Whole sheets are often filled white to hide the grid, which emphasises nothing. */
function isColoured(fill: Element | undefined): boolean {
  const pattern = child(fill, 'patternFill');
  if (pattern?.attributes.patternType !== 'solid') return false;
  const { rgb, theme, tint, indexed } = child(pattern, 'fgColor')?.attributes ?? {};
  return !(rgb?.toUpperCase().endsWith('FFFFFF') || (theme === '0' && !Number(tint)) || indexed === '9');
}
