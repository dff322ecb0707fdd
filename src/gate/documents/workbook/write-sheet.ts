import { CELL_SEPARATOR, oneLine, type TextBuilder } from '../text-builder.ts';
import { cellAddress } from './address.ts';
import type { CellComment } from './comments.ts';
import { withFillMarks } from './filled-cells.ts';
import { findTables, type Table } from './find-tables.ts';
import { findHeadings } from './headings.ts';
import { joinChoices, type Place, rowLine, TableLayout, withBlankValues, withLabelsAbove } from './row-layout.ts';
import type { Row, Sheet } from './sheet.ts';
import type { TitleBlocks } from './title-block.ts';

/** Text like this might be a secret. Away from its label, masking would not know it. */
const MAY_BE_SECRET = /[!-~！-～]{4}/;

/** Writes a sheet as a section: its rows, and between them what lies over the cells. */
export function writeSheet(output: TextBuilder, name: string, sheet: Sheet, titleBlocks: TitleBlocks): void {
  const { rows, tables } = withFillMarks(sheet, findTables(sheet.rows, sheet.declaredTables));
  const tableOf = new Array<Table | undefined>(rows.length);
  for (const table of tables) tableOf.fill(table, table.first, table.last + 1);
  const titleBlock = titleBlocks.remainderOf(rows, tables);
  const headings = findHeadings(
    { ...sheet, rows },
    (index) => index < titleBlock.length || tableOf[index] !== undefined,
  );
  // A heading that only repeats the sheet's name would appear twice in the title of every hit.
  const [opening, ...others] = headings;
  const compact = (text: string) => text.replace(/\s/g, '');
  if (
    opening &&
    compact(opening[1].name) === compact(name) &&
    others.every(([, { depth }]) => depth > opening[1].depth)
  ) {
    headings.delete(opening[0]);
  }

  output.heading(name);
  if (titleBlock.length > 0) output.leaveOut('title block');
  const isWhole = (table?: Table) => table && (titleBlock[table.first] ?? rows[table.first]) === rows[table.first];
  const extras = new Extras(output, sheet);
  let layout: TableLayout | undefined;
  let headerLine = 0;
  let above: Row | undefined;
  for (const [index, original] of rows.entries()) {
    let row = titleBlock[index] ?? original;
    const table = row === original && isWhole(tableOf[index]) ? tableOf[index] : undefined;
    const heading = headings.get(row);
    extras.writeAbove(row.number);
    if (table ? index === table.first : heading || row.gap > 0) extras.writeComments();
    if (row.cells.length === 0) continue;

    if (table?.first === index) {
      layout = new TableLayout(rows.slice(index, table.header + 1), rows.slice(table.header + 1, table.last + 1));
    }
    if (!table) row = withLabelsAbove(row, above);
    const places = table && layout ? layout.placesOf(row) : withBlankValues(joinChoices(row.cells));
    if (heading)
      output.heading(rowLine(row.number, [{ ...places[0], text: heading.name }]), heading.depth + 1, heading.name);
    else if (places.length > 0) output.line(rowLine(row.number, places));
    extras.noteComments(row.number, places);
    if (table?.header === index) headerLine = output.lineCount;
    if (table?.last === index) output.markTable(headerLine);
    above = row;
  }
  extras.writeAbove(Number.POSITIVE_INFINITY);
  extras.writeComments();
}

/** Writes the shapes and comments of a sheet as its rows go by. */
class Extras {
  #nextFloating = 0;
  #nextComment = 0;
  /** They wait for the end of a table or a block of rows, whose lines masking reads together. */
  readonly #waiting: string[] = [];

  constructor(
    private readonly output: TextBuilder,
    private readonly sheet: Sheet,
  ) {}

  writeAbove(row: number): void {
    for (const { floating } = this.sheet; floating[this.#nextFloating]?.row < row; this.#nextFloating++) {
      const item = floating[this.#nextFloating];
      if ('leftOut' in item) this.output.leaveOut(item.leftOut);
      else this.output.line(cellAddress(item.row, item.column) + CELL_SEPARATOR + item.text);
    }
    this.noteComments(row - 1, []);
  }

  /** Takes the comments as far as a row, given with its places. */
  noteComments(row: number, places: Place[]): void {
    for (const { comments } = this.sheet; comments[this.#nextComment]?.row <= row; this.#nextComment++) {
      const comment = comments[this.#nextComment];
      if (!this.output.showsComments) this.output.leaveOut('comment');
      else if (oneLine(comment.text)) this.#waiting.push(commentLine(comment, places));
    }
  }

  writeComments(): void {
    for (const line of this.#waiting.splice(0)) this.output.line(line);
  }
}

/** A row's line does not give each cell's address, so the comment names its cell by text, or else by place. */
function commentLine({ row, column, text }: CellComment, places: Place[]): string {
  const at = places.findIndex((place) => place.column === column && place.text);
  const cell = places[at]?.text;
  const subject = cell && (MAY_BE_SECRET.test(cell) || cell.length > 40 ? `the row's cell ${at + 1}` : cell);
  return `${cellAddress(row, column)}${CELL_SEPARATOR}Comment${subject ? ` on ${subject}` : ''}: ${text}`;
}
