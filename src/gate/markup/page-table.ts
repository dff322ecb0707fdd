/** Writes an HTML table a row to a line, with each cell in its column's place. */
import { CELL_SEPARATOR } from '../documents/text-builder.ts';
import { type PageLine, type PageWriter, STRIKE } from './page-writer.ts';

/** A cell that goes on into the rows below. */
interface RowSpan extends Pick<PageLine, 'text' | 'pieces'> {
  lastRow: number;
}

const MAX_COLUMNS = 100;
/** A longer cell is not repeated on its further rows. */
const MAX_REPEATED_CHARS = 200;
const MAX_REPEATS = 200;

export class PageTable {
  /** Whether the open cell frames part of the page, and so has lines of its own. Old sites are laid out that way. */
  isFrame = false;
  #hasFrame = false;
  /** Whether the cell before was one. No border follows it. */
  #wasFrame = false;
  readonly #spans: (RowSpan | undefined)[] = [];
  #row = 0;
  #column = 0;
  /** How many lines were written before the row. */
  #rowStart: number;
  #isAllHeadings = true;
  #header?: PageLine;
  #hasRows = false;
  #cell?: { column: number; columns: number; rows: number; line?: PageLine; firstPiece: number };

  constructor(private readonly writer: PageWriter) {
    this.#rowStart = writer.lines.length;
  }

  get isInCell(): boolean {
    return this.#cell !== undefined && !this.isFrame;
  }

  makeFrame(): void {
    this.isFrame = this.#cell !== undefined;
    this.#hasFrame ||= this.isFrame;
  }

  openCell(isHeading: boolean, { colspan, rowspan }: Record<string, string>): void {
    this.closeCell();
    if (this.#column === 0) {
      this.writer.breakLine();
      this.#rowStart = this.writer.lines.length;
    }
    while (this.#takesSpan(this.#column)) this.#repeatSpan();
    const column = this.#column;
    if (column > 0) this.#advance();
    const line = this.#rowLine();
    const columns = Math.max(1, Math.min(Number.parseInt(colspan, 10) || 1, MAX_COLUMNS - column));
    this.#cell = { column, columns, rows: Number(rowspan) || 1, line, firstPiece: line?.pieces.length ?? 0 };
    this.#isAllHeadings &&= isHeading;
    this.#column = column + columns;
  }

  closeCell(): void {
    const cell = this.#cell;
    if (!cell) return;
    const line = this.#rowLine();
    if (this.isFrame) this.writer.breakLine();
    else this.writer.endCell(line);
    if (cell.rows > 1 && cell.column < MAX_COLUMNS && !this.isFrame) {
      const pieces = line && line === (cell.line ?? line) ? line.pieces.slice(cell.firstPiece) : [];
      const start = pieces[0]?.at ?? 0;
      const from = line?.text.endsWith(STRIKE, start) ? start - STRIKE.length : start;
      const text =
        line && pieces.length > 0 && line.text.length - from <= MAX_REPEATED_CHARS ? line.text.slice(from) : '';
      const lastRow = this.#row + Math.min(cell.rows, MAX_REPEATS) - 1;
      this.#spans[cell.column] = {
        text,
        pieces: (text ? pieces : []).map((piece) => ({ ...piece, at: piece.at - from })),
        lastRow,
      };
      for (let at = 1; at < cell.columns; at++) this.#spans[cell.column + at] = { text: '', pieces: [], lastRow };
    }
    for (let at = 1; at < cell.columns && this.writer.mayAdd(CELL_SEPARATOR.length); at++) this.#advance();
    this.#cell = undefined;
    this.#wasFrame = this.isFrame;
    this.isFrame = false;
  }

  closeRow(): void {
    this.closeCell();
    if (this.#column === 0) return;
    const line = this.#rowLine();
    if (line) while (this.#takesSpan(this.#column)) this.#repeatSpan();
    if (line && !this.#hasRows && this.#isAllHeadings) this.#header = line;
    this.#hasRows ||= line !== undefined;
    this.writer.breakLine();
    this.#row++;
    this.#column = 0;
    this.#isAllHeadings = true;
    this.#wasFrame = false;
  }

  close(): void {
    this.closeRow();
    const last = this.writer.lines.at(-1);
    if (this.#header && last !== this.#header && !this.#hasFrame) this.#header.tableEnd = last;
  }

  #rowLine(): PageLine | undefined {
    return this.writer.lines.length > this.#rowStart ? this.writer.lines.at(-1) : undefined;
  }

  #takesSpan(column: number): boolean {
    const span = this.#spans[column];
    return (
      span !== undefined && span.lastRow >= this.#row && this.writer.mayAdd(span.text.length + CELL_SEPARATOR.length)
    );
  }

  #advance(): void {
    if (!this.#wasFrame && !this.isFrame) this.writer.nextCell();
  }

  #repeatSpan(): void {
    const span = this.#spans[this.#column];
    if (this.#column++ > 0) this.#advance();
    if (span?.text) this.writer.repeat(span);
  }
}
