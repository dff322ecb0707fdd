/** Leaves out a title block, the rows of project, author and date, where a sheet repeats it from an earlier one. */

import { byColumn, copyCell, type SheetCell, type SheetRow } from './sheet.ts';
import type { SheetTable } from './sheet-structure.ts';

/** A title block ends by this row of its sheet. */
const LAST_ROW = 8;
const MIN_SHARED_CELLS = 3;
const MIN_SHARED_SHARE = 0.6;

/** Remembers the rows at the top of each sheet, to leave out those that a later sheet repeats. */
export class TitleBlocks {
  readonly #shown: SheetRow[][] = [];

  /**
   * What is left of each of the sheet's first rows: the cells that differ from an earlier sheet's, with their labels. A
   * row that must stay whole is returned as it is.
   */
  removeRepeated(rows: SheetRow[], tables: SheetTable[]): SheetRow[] {
    const top = topRows(rows, tables);
    for (const earlier of this.#shown) {
      const before = top.map((row) => counterpartOf(row, earlier));
      const shared = top.map(({ cells }, index) => cells.filter((cell) => isAmong(cell, before[index])));
      const block = top.slice(0, shared.findLastIndex((cells) => cells.length > 1) + 1);
      const count = (cells: SheetCell[]) => cells.filter(({ isRepeated }) => !isRepeated).length;
      const same = count(shared.slice(0, block.length).flat());
      if (same < MIN_SHARED_CELLS || same < count(block.flatMap(({ cells }) => cells)) * MIN_SHARED_SHARE) continue;
      const remainder = block.map((row, index) => ({ ...row, cells: differences(row.cells, before[index]) }));
      // Where a label may be above a changed value, the rows stay whole.
      const keep = (first: number, last: number) =>
        remainder.splice(first, last - first + 1, ...block.slice(first, last + 1));
      for (const { first, last } of tables.filter((table) => table.first < block.length)) {
        if (last >= block.length || remainder.slice(first, last + 1).some(({ cells }) => cells.length > 0))
          keep(first, last);
      }
      for (const [index, { cells, gap }] of [...remainder.entries()]) {
        if (index > 0 && gap === 0 && cells.length === 1 && !/[:：]./.test(cells[0].text)) keep(index - 1, index - 1);
      }
      return remainder.every((row, index) => row === block[index]) ? [] : remainder;
    }
    if (top.length > 0) this.#shown.push(top);
    return [];
  }
}

/** The earlier sheet's cells in the same row. A block may be stretched over other columns to fit its sheet. */
function counterpartOf({ number, cells }: SheetRow, earlier: SheetRow[]): SheetCell[] {
  const before = earlier.find((row) => row.number === number)?.cells ?? [];
  return before.length === cells.length
    ? before.map((cell, at) => copyCell(cell, { column: cells[at].column }))
    : before;
}

function isAmong(cell: SheetCell, cells: SheetCell[]): boolean {
  return cells.some(({ column, text }) => column === cell.column && text === cell.text);
}

/** The opening rows that a blank row or a table's header parts from the sheet's content. */
function topRows(rows: SheetRow[], tables: SheetTable[]): SheetRow[] {
  const end = rows.findIndex(
    (row, index) =>
      row.number > LAST_ROW + 1 ||
      (index > 0 && row.gap > 0 && rows[index - 1].cells.length > 1) ||
      tables.some(({ first, last }) => first === index && (rows[last].number > LAST_ROW || last === rows.length - 1)),
  );
  const next = rows[end];
  const isParted = next && (next.gap > 0 || tables.some(({ first }) => first === end));
  return isParted ? rows.slice(0, end) : [];
}

/** The cells that differ from the earlier sheet's. Each keeps the label to its left, which masking needs too. */
function differences(cells: SheetCell[], before: SheetCell[]): SheetCell[] {
  const emptied = before
    .filter(({ column, isRepeated }) => !isRepeated && !cells.some((cell) => cell.column === column))
    .map((cell) => copyCell(cell, { text: '(empty)' }));
  const all = [...cells, ...emptied].sort(byColumn);
  const kept = new Set<SheetCell>();
  for (const [index, cell] of all.entries()) {
    if (cell.isRepeated || isAmong(cell, before)) continue;
    const label = all.findLastIndex(({ look }, at) => at < index && look);
    for (const each of all.slice(cell.look ? index : Math.max(label < 0 ? index - 1 : label, 0), index + 1))
      kept.add(each);
  }
  return all.filter((cell) => kept.has(cell));
}
