/** Arranges the cells of a row as the fields of a line, so that each value stays with its heading or label. */

import { namesSecret } from '../../secrets/secret-names.ts';
import { describeGroups } from '../office/office-tables.ts';
import { CELL_SEPARATOR } from '../text-builder.ts';
import { byColumn, copyCell, makeCell, type SheetCell, type SheetRow } from './sheet.ts';
import { cellAddress } from './sheet-grid.ts';
import { columnsOf } from './sheet-structure.ts';

const MAX_ROW_LABELS = 3;

/** One field of a line, between two separators. */
export interface LineField {
  column: number;
  text: string;
}

export function rowLine(number: number, fields: LineField[]): string {
  const start = cellAddress(number, fields[0].column);
  const range = fields.length === 1 ? start : `${start}:${cellAddress(number, fields[fields.length - 1].column)}`;
  return [range, ...fields.map(({ text }) => text)].join(CELL_SEPARATOR);
}

/** Gives the rows of a table the same fields, so that each value stands under its own heading. */
export class TableLayout {
  /** A heading stands over every column up to the next one, since a sheet of narrow columns may indent a value. */
  readonly #columns: number[];
  /** How many fields each heading takes: more than one if some row has several cells under it. */
  readonly #widths: number[];
  readonly #tiers: SheetRow[];

  constructor(tiers: SheetRow[], body: SheetRow[]) {
    this.#tiers = tiers;
    const columns = [...columnsOf(tiers)].sort((a, b) => a - b);
    // The labels of rows may stand to the left of the header, as in a cross table.
    const outside = body.flatMap(({ cells }) =>
      cells[0].column < columns[0] ? cells.map(({ column }) => column) : [],
    );
    const left = [...new Set(outside)].filter((column) => column < columns[0]).sort((a, b) => a - b);
    this.#columns = [...left.slice(0, MAX_ROW_LABELS), ...columns];
    this.#widths = this.#columns.map(() => 1);
    for (const { cells } of body) {
      const isAligned = cells.every(({ column }, at) => at >= this.#columns.length || column === this.#columns[at]);
      if (isAligned) continue;
      for (const [at, group] of this.#grouped(cells).entries())
        this.#widths[at] = Math.max(this.#widths[at], group.length);
    }
  }

  /** The fields of a row's line. An upper row of the header has none if the last header row already says it all. */
  layOut(row: SheetRow): LineField[] {
    if (this.#tiers.includes(row) && row !== this.#tiers.at(-1) && !namesSecret(row.cells)) return this.#groups(row);
    // The last tier names every column, also those whose heading is in a tier above.
    const cells = this.#tiers.length > 1 && row === this.#tiers.at(-1) ? this.#headings() : row.cells;
    const groups = this.#grouped(this.#tiers.includes(row) ? this.#spanningToEnd(cells) : cells);
    const fields: LineField[] = [];
    for (const [at, group] of groups.entries()) {
      const column = this.#columns[at];
      fields.push(...group);
      const width = at === groups.length - 1 ? 0 : this.#widths[at];
      for (let count = group.length; count < width; count++) fields.push({ column, text: '' });
    }
    fields[0] = { column: this.#columns[0], text: fields[0].text };
    return fields;
  }

  #groups({ cells }: SheetRow): LineField[] {
    const names = this.#headings().map(({ column, text }) => ({ start: column, text }));
    const spans = cells.flatMap(({ column, right = column, text, isRepeated }, at) => {
      // A heading that is not merged reaches as far as the next one.
      const end = right > column ? right + 1 : (cells[at + 1]?.column ?? Number.POSITIVE_INFINITY);
      const isInPlace = names.some((name) => name.start === column && name.text === text);
      return isRepeated || isInPlace ? [] : { start: column, end, text };
    });
    return describeGroups(spans, names).map(({ start, text }) => ({ column: start, text }));
  }

  /** A line does not end in empty fields, so a heading that spans the last columns is repeated over the last. */
  #spanningToEnd(cells: SheetCell[]): SheetCell[] {
    const last = cells[cells.length - 1];
    const column = this.#columns.findLast((each) => each <= (last.right ?? last.column)) ?? last.column;
    return column > last.column ? [...cells, copyCell(last, { column })] : cells;
  }

  /** A heading that says too little alone, such as `Min` under both `Width` and `Height`, takes the one above it too. */
  #headings(): SheetCell[] {
    const all = this.#tiers.flatMap(({ cells }, tier) => cells.filter(({ isRepeated }) => tier === 0 || !isRepeated));
    const lowest = this.#columns.flatMap((column) => all.findLast((cell) => cell.column === column) ?? []);
    const nameOf = (cell: SheetCell): string => {
      const tier = this.#tiers.findIndex(({ cells }) => cells.includes(cell));
      const above = this.#tiers[tier - 1]?.cells ?? [];
      const parent = above.findLast(({ column }) => column <= cell.column);
      if (!parent || parent.text === cell.text) return cell.text;
      const end = above.find(({ column }) => column > cell.column)?.column ?? Number.POSITIVE_INFINITY;
      const isOnlyChild = !lowest.some(
        (other) => other.column !== cell.column && other.column >= parent.column && other.column < end,
      );
      const isAmbiguous = lowest.some((other) => other.column !== cell.column && other.text === cell.text);
      return isOnlyChild || isAmbiguous || cell.isNumber ? `${nameOf(parent)} ${cell.text}` : cell.text;
    };
    return lowest.map((cell) => copyCell(cell, { text: nameOf(cell) }));
  }

  /** The cells under each heading, as far as the row has any. */
  #grouped(cells: SheetCell[]): SheetCell[][] {
    const groups: SheetCell[][] = [[]];
    for (const cell of cells) {
      while (this.#columns[groups.length] <= cell.column) groups.push([]);
      groups[groups.length - 1].push(cell);
    }
    return cells.some(({ isCheckBox }) => isCheckBox) ? groups.map(joinChoices) : groups;
  }
}

const ENDS_UNLABELLED = /[☐☑]$/;
/** Masking recognises a password only in a cell of its own, so a single Latin word is not joined to a check box. */
const SINGLE_WORD = /^[!-~]{4,}$/;
const OPENING = /^[(（]$/;
const CLOSING = /^[)）]$/;

/** Joins neighbouring check boxes, each with a label that is in a cell, or a remark that is in brackets after it. */
export function joinChoices(cells: SheetCell[]): SheetCell[] {
  if (!cells.some(({ isCheckBox }) => isCheckBox)) return cells;
  const joined: SheetCell[] = [];
  for (let at = 0; at < cells.length; at++) {
    const cell = cells[at];
    const last = joined.at(-1);
    const closing = OPENING.test(cell.text) ? cells.findIndex(({ text }, end) => end > at && CLOSING.test(text)) : -1;
    if (!last?.isCheckBox) joined.push(copyCell(cell));
    else if (cell.isCheckBox) Object.assign(last, { text: `${last.text} ${cell.text}`, right: cell.column });
    else if (closing > 0 && !cells.slice(at, closing).some(({ isCheckBox }) => isCheckBox)) {
      const remark = cells.slice(at + 1, closing).map(({ text }) => text);
      if (remark.length > 0) last.text += cell.text + remark.join(' ') + cells[closing].text;
      at = closing;
    } else if (
      ENDS_UNLABELLED.test(last.text) &&
      !SINGLE_WORD.test(cell.text) &&
      cell.column <= (last.right ?? last.column) + 1
    )
      last.text += cell.text;
    else joined.push(copyCell(cell));
  }
  return joined;
}

const isLabel = ({ look, text }: SheetCell) => look !== '' && /\p{L}/u.test(text);

/** In a form, a label whose value is blank must not seem to have the next label for its value. */
export function withBlankValues(cells: SheetCell[]): SheetCell[] {
  if (cells.every(isLabel) || !cells.some(isLabel)) return cells;
  return cells.flatMap((cell, at) => {
    const [next, column] = [cells[at + 1], (cell.right ?? Number.POSITIVE_INFINITY) + 1];
    const isBlank = next && isLabel(cell) && next.look === cell.look && next.column > column;
    return isBlank ? [cell, makeCell(column, '')] : cell;
  });
}

/** Check boxes that go on in the next row belong to the same labels, which forms seldom merge downwards. */
export function withLabelsAbove(row: SheetRow, above: SheetRow | undefined): SheetRow {
  if (!above || row.gap > 0 || row.cells.some(isLabel)) return row;
  if (!above.cells.some(({ isCheckBox }) => isCheckBox)) return row;
  const labels = above.cells.filter(isLabel);
  const continued = labels.filter((label, index) =>
    row.cells.some(
      ({ column, isCheckBox }) => isCheckBox && column > label.column && !(column >= labels[index + 1]?.column),
    ),
  );
  return { ...row, cells: [...continued, ...row.cells].sort(byColumn) };
}
