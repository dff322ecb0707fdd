/** Reads an Excel workbook as a section for each visible sheet, with a line for each row. */

import type { DocumentText, Limits, ReadOptions } from '../extraction.ts';
import { openOfficeFile, type Part } from '../office/office-file.ts';
import { child, children, isTrue, prefixed } from '../office/xml.ts';
import { CELL_SEPARATOR, oneLine, TextBuilder } from '../text-builder.ts';
import { CellValues } from './cell-values.ts';
import { withFillMarks } from './filled-cells.ts';
import { type CellComment, readPeople } from './floating.ts';
import { joinChoices, type LineField, rowLine, TableLayout, withBlankValues, withLabelsAbove } from './row-layout.ts';
import { readSheet, type Sheet, type SheetRow } from './sheet.ts';
import { cellAddress } from './sheet-grid.ts';
import { findHeadings, findTables, type SheetTable } from './sheet-structure.ts';
import { TitleBlocks } from './title-block.ts';

/** The content decides the format, since workbooks are often saved under the other one's extension. */
export async function readExcelFile(bytes: Uint8Array, limits: Limits, options?: ReadOptions): Promise<DocumentText> {
  if (String.fromCharCode(bytes[0], bytes[1]) === 'PK') return readWorkbook(bytes, limits, options);
  const { openXls } = await import('./xls/open-xls.ts');
  return workbookText(openXls(bytes), limits, options);
}

export function readWorkbook(bytes: Uint8Array, limits: Limits, options?: ReadOptions): DocumentText {
  return workbookText(openOfficeFile(bytes, limits), limits, options);
}

function workbookText(workbook: Part, limits: Limits, options?: ReadOptions): DocumentText {
  const root = workbook.read('workbook');
  const values = new CellValues(workbook, isTrue(child(root, 'workbookPr')?.attributes.date1904));
  const people = readPeople(workbook);
  const titleBlocks = new TitleBlocks();
  const output = new TextBuilder(limits, options);
  for (const entry of children(child(root, 'sheets'), 'sheet')) {
    const { name, state = 'visible' } = entry.attributes;
    if (state !== 'visible') continue;
    const id = prefixed(entry, 'id');
    const part = workbook.linked(id, 'worksheet');
    if (part) writeSheet(output, name, readSheet(part, values, people), titleBlocks);
    else if (workbook.linked(id, 'chartsheet')) {
      output.heading(name);
      output.leaveOut('chart');
    }
  }
  return output.finish();
}

/** A comment does not quote a cell like this: it might be a secret, which masking would miss away from its label. */
const MAY_BE_SECRET = /[!-~！-～]{4}/;

/** Writes a sheet as a section: its rows, and between them what lies over the cells. */
function writeSheet(output: TextBuilder, name: string, sheet: Sheet, titleBlocks: TitleBlocks): void {
  const { rows, tables } = withFillMarks(sheet, findTables(sheet.rows, sheet.declaredTables));
  const tableOf = new Array<SheetTable | undefined>(rows.length);
  for (const table of tables) tableOf.fill(table, table.first, table.last + 1);
  const titleBlock = titleBlocks.removeRepeated(rows, tables);
  const headings = findHeadings(
    { ...sheet, rows },
    (index) => index < titleBlock.length || tableOf[index] !== undefined,
  );
  // A heading that only repeats the sheet's name would appear twice in the title of every hit.
  const [opening, ...others] = Array.from(headings, ([row, heading]) => ({ row, heading }));
  const compact = (text: string) => text.replace(/\s/g, '');
  if (
    opening &&
    compact(opening.heading.name) === compact(name) &&
    others.every(({ heading }) => heading.depth > opening.heading.depth)
  ) {
    headings.delete(opening.row);
  }

  output.heading(name);
  if (titleBlock.length > 0) output.leaveOut('title block');
  const isWhole = (table?: SheetTable) => table && (titleBlock[table.first] ?? rows[table.first]) === rows[table.first];
  const overlays = new OverlayWriter(output, sheet);
  let layout: TableLayout | undefined;
  let headerLine = 0;
  let above: SheetRow | undefined;
  for (const [index, original] of rows.entries()) {
    let row = titleBlock[index] ?? original;
    const table = row === original && isWhole(tableOf[index]) ? tableOf[index] : undefined;
    const heading = headings.get(row);
    overlays.writeAbove(row.number);
    if (table ? index === table.first : heading || row.gap > 0) overlays.writeComments();
    if (row.cells.length === 0) continue;

    if (table?.first === index) {
      layout = new TableLayout(rows.slice(index, table.header + 1), rows.slice(table.header + 1, table.last + 1));
    }
    if (!table) row = withLabelsAbove(row, above);
    const fields = table && layout ? layout.layOut(row) : withBlankValues(joinChoices(row.cells));
    if (heading)
      output.heading(rowLine(row.number, [{ ...fields[0], text: heading.name }]), heading.depth + 1, heading.name);
    else if (fields.length > 0) output.line(rowLine(row.number, fields));
    overlays.noteComments(row.number, fields);
    if (table?.header === index) headerLine = output.lineCount;
    if (table?.last === index) output.markTable(headerLine);
    above = row;
  }
  overlays.writeAbove(Number.POSITIVE_INFINITY);
  overlays.writeComments();
}

/** Writes the shapes and comments of a sheet as its rows go by. */
class OverlayWriter {
  #nextFloating = 0;
  #nextComment = 0;
  /** Comments are held until a table or a block of rows ends, since masking needs its lines to be adjacent. */
  readonly #waiting: string[] = [];

  constructor(
    private readonly output: TextBuilder,
    private readonly sheet: Sheet,
  ) {}

  writeAbove(row: number): void {
    for (const { floating } = this.sheet; floating[this.#nextFloating]?.row < row; this.#nextFloating++) {
      const item = floating[this.#nextFloating];
      if (item.kind === 'left-out') this.output.leaveOut(item.leftOut);
      else this.output.line(cellAddress(item.row, item.column) + CELL_SEPARATOR + item.text);
    }
    this.noteComments(row - 1, []);
  }

  /** Queues the comments up to and including `row`. `fields` are those of that row's line. */
  noteComments(row: number, fields: LineField[]): void {
    for (const { comments } = this.sheet; comments[this.#nextComment]?.row <= row; this.#nextComment++) {
      const comment = comments[this.#nextComment];
      if (!this.output.showsComments) this.output.leaveOut('comment');
      else if (oneLine(comment.text)) this.#waiting.push(commentLine(comment, fields));
    }
  }

  writeComments(): void {
    for (const line of this.#waiting.splice(0)) this.output.line(line);
  }
}

/** A row's line does not give each cell's address, so the comment names its cell by text, or else by position. */
function commentLine({ row, column, text }: CellComment, fields: LineField[]): string {
  const at = fields.findIndex((field) => field.column === column && field.text);
  const cell = fields[at]?.text;
  const subject = cell && (MAY_BE_SECRET.test(cell) || cell.length > 40 ? `the row's cell ${at + 1}` : cell);
  return `${cellAddress(row, column)}${CELL_SEPARATOR}Comment${subject ? ` on ${subject}` : ''}: ${text}`;
}
