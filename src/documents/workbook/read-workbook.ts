import type { DocumentText, Limits } from '../extraction.ts';
import { openOfficeFile } from '../office/office-file.ts';
import { child, children, isTrue, prefixed } from '../office/xml.ts';
import { CELL_SEPARATOR, TextBuilder } from '../text-builder.ts';
import { cellAddress } from './address.ts';
import { CellValues } from './cell-values.ts';
import { findTables } from './find-tables.ts';
import { type Cell, type Row, readSheet, type Sheet } from './sheet.ts';

export function readWorkbook(bytes: Uint8Array, limits: Limits): DocumentText {
  const workbook = openOfficeFile(bytes, limits);
  const root = workbook.read('workbook');
  const values = new CellValues(workbook, isTrue(child(root, 'workbookPr')?.attributes.date1904));
  const output = new TextBuilder(limits);
  for (const entry of children(child(root, 'sheets'), 'sheet')) {
    const { name, state = 'visible' } = entry.attributes;
    const part = workbook.linked(prefixed(entry, 'id'), 'worksheet');
    if (!part || state !== 'visible') continue;
    output.heading(name);
    addSheet(output, readSheet(part, values));
  }
  return output.finish();
}

function addSheet(output: TextBuilder, { rows, shapes, declaredTables }: Sheet): void {
  let nextShape = 0;
  const addShapesAbove = (limit: number) => {
    for (; nextShape < shapes.length && shapes[nextShape].row < limit; nextShape++) {
      const { row, column, text } = shapes[nextShape];
      output.line(cellAddress(row, column) + CELL_SEPARATOR + text);
    }
  };
  let nextRow = 0;
  const addRowsThrough = (last: number, header: Cell[] = []) => {
    for (; nextRow <= last; nextRow++) {
      addShapesAbove(rows[nextRow].number);
      output.line(rowLine(rows[nextRow], header));
    }
  };
  for (const { header, last } of findTables(rows, declaredTables)) {
    addRowsThrough(header);
    const headerLine = output.lineCount;
    addRowsThrough(last, rows[header].cells);
    output.markTable(headerLine);
  }
  addRowsThrough(rows.length - 1);
  addShapesAbove(Number.POSITIVE_INFINITY);
}

/** A header cell stands over every column up to the next one, since on graph paper a value may be indented. */
function rowLine({ number, cells }: Row, header: Cell[]): string {
  const places: { column: number; text: string }[] = [];
  let next = 0;
  for (const cell of cells) {
    for (; next < header.length && header[next].column <= cell.column; next++) {
      const passedOver = next + 1 < header.length && header[next + 1].column <= cell.column;
      if (passedOver) places.push({ column: header[next].column, text: '' });
    }
    places.push(cell);
  }
  const start = cellAddress(number, places[0].column);
  const range = places.length === 1 ? start : `${start}:${cellAddress(number, places[places.length - 1].column)}`;
  return [range, ...places.map(({ text }) => text)].join(CELL_SEPARATOR);
}
