/** Lays a page's text out in lines: it collapses white space, and puts a table's row on one line. */
import { printableLine } from '../../text/printable.ts';
import { needsMark, PARAGRAPH_MARK } from '../documents/inline-text.ts';
import { CELL_SEPARATOR } from '../documents/text-builder.ts';
import type { Piece } from './traced-text.ts';

export interface PageLine {
  text: string;
  /** Their places count from the start of the line. */
  pieces: (Piece & { isRepeated?: boolean })[];
  /** Where its own first piece starts in the markup. */
  start?: number;
  /** How many of its characters are in links. */
  linked: number;
  /** A heading's level. The page's title has 0, and the terms of a definition list come after 6. */
  level?: number;
  /** For the last term of a list, the list's last line. */
  listEnd?: PageLine;
  /** For a table's header row, the table's last line. */
  tableEnd?: PageLine;
}

export interface Style {
  isPreformatted?: boolean;
  isLink?: boolean;
  isStruck?: boolean;
  isRaised?: boolean;
}

/** What stands between the text so far and the next. Of several, the greatest holds. */
const Gap = { none: 0, wrap: 1, space: 2, lineInCell: 3, paragraphInCell: 4, line: 5 } as const;

/** Words with single spaces between them, which are copied as they stand. */
const WORDS = /[^ \t-\r\xa0\xad\u200b\ufeff]+(?: [^ \t-\r\xa0\xad\u200b\ufeff]+)*/g;
const UNSEEN = /^[\xad\u200b\ufeff]*$/;
const UNSPACED_SCRIPT = /^[\u3000-\u30ff\u3400-\u9fff\uff01-\uff9f]{2}$/;
const EXPONENT = /^(?!(?:st|nd|rd|th)\b)[-+−\da-z]/i;
export const STRIKE = '~~';
const PARAGRAPH_END_CHARS = 80;

export const LAST_HEADING_LEVEL = 6;
/** A line takes about 500 bytes while its page is read. */
export const MAX_LINES = 200_000;

/** What a heading's line opens with. */
export function headingMark(level = 0): string {
  return level > 0 && level <= LAST_HEADING_LEVEL ? `${'#'.repeat(level)} ` : '';
}

export class PageWriter {
  readonly lines: PageLine[] = [];
  /** What the next line opens with, such as a list's bullet. */
  prefix = '';
  /** The level of the heading that the next line is. */
  level?: number;
  #line?: PageLine;
  #gap: number = Gap.none;
  #cellBorders = 0;
  #blankLines = 0;
  /** The end of the paragraph so far. Looking at the line instead would flatten its string for every word. */
  #tail = '';
  #style: Style = {};

  /** `room` is how many characters merged cells may add. A few bytes of markup can ask for thousands. */
  constructor(private room: number) {}

  /** Whether there is room for this many more characters that the markup does not have. */
  mayAdd(characters: number): boolean {
    this.room -= characters;
    return this.room >= 0;
  }

  /** The line that is being written, unless the next text starts another. */
  get line(): PageLine | undefined {
    return this.#gap === Gap.line ? undefined : this.#line;
  }

  /** Adds text that stands from `start` to `end` in the markup. */
  text(text: string, start: number, end: number, style: Style): void {
    const isCopy = text.length === end - start;
    const put = (part: string, at: number) =>
      isCopy
        ? this.#put(part, start + at, start + at + part.length, style)
        : this.#put(printableLine(part), start, end, style);
    if (style.isPreformatted) {
      let at = 0;
      for (const part of text.split('\n', MAX_LINES + 1)) {
        if (at > 0 && this.#gap === Gap.line && this.#style.isPreformatted) this.#blankLines++;
        if (at > 0) this.#gap = Gap.line;
        if (!UNSEEN.test(part)) put(part.replaceAll('\xa0', ' '), at);
        at += part.length + 1;
      }
      return;
    }
    let done = 0;
    WORDS.lastIndex = 0;
    for (let words = WORDS.exec(text); words; words = WORDS.exec(text)) {
      if (words.index > done) this.#whiteSpace(text.slice(done, words.index));
      done = WORDS.lastIndex;
      put(words[0], words.index);
    }
    if (done < text.length) this.#whiteSpace(text.slice(done));
  }

  /** Adds text again that an earlier line has at these pieces. */
  repeat({ text, pieces }: Pick<PageLine, 'text' | 'pieces'>): void {
    const line = this.#open(text, {});
    for (const piece of pieces) line.pieces.push({ ...piece, at: line.text.length + piece.at, isRepeated: true });
    line.text += text;
  }

  space(): void {
    this.#widen(Gap.space);
  }

  breakLine(): void {
    this.#gap = Gap.line;
    this.#cellBorders = 0;
    this.#blankLines = 0;
    this.#closeStrike();
    this.#style = {};
  }

  breakInCell(isParagraph: boolean): void {
    this.#widen(isParagraph ? Gap.paragraphInCell : Gap.lineInCell);
  }

  /** Ends a definition list that began after `firstLine` lines. */
  endTerms(level: number, firstLine: number): void {
    const last = this.lines.slice(firstLine).findLast((line) => line.level === level);
    if (last) last.listEnd ??= this.lines.at(-1);
  }

  /** Goes on in a new line, if the cell has more text. */
  wrapCell(): void {
    if (this.#cellBorders === 0) this.#gap = Gap.line;
  }

  /** Borders are written only before text, so a row loses the empty cells at its end. */
  nextCell(): void {
    this.#cellBorders++;
  }

  /** Marks where a cell's text ends. Whatever break its last paragraph asked for is void. */
  endCell(rowLine: PageLine | undefined): void {
    this.#closeStrike();
    if (rowLine) this.#gap = Gap.none;
  }

  #widen(gap: number): void {
    if (gap > this.#gap) this.#gap = gap;
  }

  #whiteSpace(blank: string): void {
    if (!UNSEEN.test(blank)) this.#widen(blank.includes('\n') ? Gap.wrap : Gap.space);
  }

  #put(text: string, start: number, end: number, style: Style): void {
    const line = this.#open(text, style, start);
    line.start ??= start;
    line.pieces.push({ at: line.text.length, length: text.length, start, end });
    line.text += text;
    if (style.isLink) line.linked += text.length;
    this.#tail = (this.#tail + text).slice(-PARAGRAPH_END_CHARS);
  }

  /** Writes all that must come before `next`, and gives the line for it. */
  #open(next: string, style: Style, start = 0): PageLine {
    let line = this.line;
    if (!line || !style.isStruck || this.#cellBorders > 0) this.#closeStrike();
    if (line) line.text += this.#separator(next);
    else {
      for (; this.#blankLines > 0; this.#blankLines--) {
        this.lines.push({ text: '', pieces: [{ at: 0, length: 0, start, end: start }], linked: 0 });
      }
      const text = (this.level ? headingMark(this.level) : this.prefix) + CELL_SEPARATOR.repeat(this.#cellBorders);
      line = { text, pieces: [], linked: 0, level: this.level };
      this.lines.push(line);
      [this.#line, this.prefix, this.level, this.#tail] = [line, '', undefined, ''];
    }
    if (style.isStruck && !this.#style.isStruck) line.text += STRIKE;
    // Unmarked, 2 to the 31st would read as 231.
    const isExponent = style.isRaised && !this.#style.isRaised && this.#gap === Gap.none && this.#tail !== '';
    if (isExponent && EXPONENT.test(next)) line.text += '^';
    this.#gap = Gap.none;
    this.#cellBorders = 0;
    this.#blankLines = 0;
    this.#style = style;
    return line;
  }

  #separator(next: string): string {
    const before = this.#tail;
    if (this.#cellBorders > 0 || this.#gap > Gap.space) this.#tail = '';
    if (this.#cellBorders > 0) return CELL_SEPARATOR.repeat(this.#cellBorders);
    if (this.#gap === Gap.none) return '';
    // As in CSS, a line end in the markup is no space within Japanese or Chinese.
    if (this.#gap === Gap.wrap) return UNSPACED_SCRIPT.test(before.slice(-1) + next[0]) ? '' : ' ';
    if (this.#gap === Gap.space || before === '') return ' ';
    return needsMark(before, next.slice(0, PARAGRAPH_END_CHARS), this.#gap === Gap.paragraphInCell)
      ? PARAGRAPH_MARK
      : ' ';
  }

  #closeStrike(): void {
    if (!this.#style.isStruck || !this.#line) return;
    this.#line.text += STRIKE;
    this.#style = { ...this.#style, isStruck: false };
  }
}
