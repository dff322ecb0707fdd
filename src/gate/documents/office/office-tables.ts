/**
 * Lays out tables that have merged cells or a header of several rows (tiers), so that values stay under their headings.
 */

import { namesSecret } from '../../secrets/secret-names.ts';
import { type Aside, type NestedTable, oneLine, type Table } from '../text-builder.ts';
import { type Fill, FillMarks, findMeaningfulFills } from './fills.ts';

/** A cell of a Word or PowerPoint table, over the grid columns from `start` up to `end`. */
export interface GridCell {
  start: number;
  end: number;
  text: string;
  fill?: Fill;
  /** It continues a vertical merge, and repeats the text above it. */
  isRepeated: boolean;
}

export interface GridRow {
  cells: GridCell[];
  asides?: Aside[];
  nested?: NestedTable[];
  /** The author marked it as a header row. */
  isHeader?: boolean;
}

const hasText = ({ text }: GridCell) => oneLine(text) !== '';

/** Lays rows out so that each value stands under its own heading. */
export function layOutTable(rows: GridRow[]): Table {
  // Above the header there may be a title, in one cell as wide as the table.
  const first = rows.findIndex(({ cells }) => cells.length > 1 && cells.some(hasText));
  let header = first;
  while (header >= 0 && header + 2 < rows.length && subdivides(rows[header + 1], rows[header])) header++;
  const tiers = rows.slice(first, header + 1).flatMap(({ cells }) => cells);
  const nameAbove = ({ start }: GridCell) => tiers.findLast((cell) => cell.start === start && hasText(cell))?.text;
  const names = (rows[header]?.cells ?? []).map((cell) => ({ ...cell, text: nameAbove(cell) ?? cell.text }));
  const fields = first < 0 ? [] : findFieldStarts(tiers, rows.slice(header + 1));
  const marked = first < 0 ? rows : [...rows.slice(0, header + 1), ...markFilledCells(names, rows.slice(header + 1))];
  // Masking follows a password's column from line to line, so in such a table the nested ones are written last.
  const waits = rows.some(({ nested }) => nested?.length) && rows.some(({ cells }) => namesSecret(cells));
  const nestedAfter = (index: number) =>
    waits ? (index === rows.length - 1 ? rows.flatMap(({ nested = [] }) => nested) : []) : rows[index].nested;
  return {
    header,
    rows: marked.map(({ cells, asides }, index) => {
      const nested = nestedAfter(index);
      const isUpperTier = index >= first && index < header;
      if (isUpperTier && !namesSecret(cells)) {
        const own = cells.filter((cell) => hasText(cell) && !cell.isRepeated);
        return { cells: describeGroups(own, names).map(({ text }) => text), asides, nested };
      }
      if (cells.length <= 1) return { cells: cells.map(({ text }) => text), asides, nested };
      const texts = spreadOverFields(index === header ? names : cells, fields);
      // A line does not end in empty fields, so a heading that spans the last columns is repeated over the last.
      if (isUpperTier) texts[texts.length - 1] = cells[cells.length - 1].text;
      return { cells: texts, asides, nested };
    }),
  };
}

/** Puts a mark in each empty cell whose fill says something. */
function markFilledCells(names: GridCell[], body: GridRow[]): GridRow[] {
  if (!body.some(({ cells }) => cells.some(({ fill, text }) => fill && !text))) return body;
  const edges = body.flatMap(({ cells }) => cells.flatMap(({ start, fill }) => (fill ? start : [])));
  const columns = [...new Set([...names.map(({ start }) => start), ...edges])].sort((a, b) => a - b);
  const cellAt = (cells: GridCell[], column: number) => cells.find(({ start, end }) => start <= column && column < end);
  const fills = findMeaningfulFills(
    columns.map((column) => cellAt(names, column)?.text ?? ''),
    body.map(({ cells }) => columns.map((column) => cellAt(cells, column) ?? { text: '' })),
  );
  const marks = new FillMarks();
  return body.map((row, index) => ({
    ...row,
    cells: row.cells.flatMap((cell) => {
      const fill = fills[index][columns.indexOf(cell.start)];
      if (!fill) return cell;
      // A bar of merged cells has a mark under each of its headings.
      const starts = [cell.start, ...names.map(({ start }) => start).filter((at) => at > cell.start && at < cell.end)];
      return starts.map((start, at) => ({ ...cell, start, end: starts[at + 1] ?? cell.end, text: marks.of(fill) }));
    }),
  }));
}

/**
 * The grid column at which each field of a line starts: those of the header, and of any cell that splits a heading. Word
 * also adds grid columns where rows only differ in width, so a row counts if it has every edge that is known so far.
 */
function findFieldStarts(tiers: GridCell[], body: GridRow[]): number[] {
  let fields = [...new Set(tiers.map(({ start }) => start))];
  for (const { cells } of body) {
    if (cells.length <= fields.length) continue;
    const starts = cells.map(({ start }) => start);
    if (fields.every((field) => starts.includes(field))) fields = starts;
  }
  return fields;
}

/** A cell that spans several fields keeps them all, and so does a row that starts further in. */
function spreadOverFields(cells: GridCell[], fields: number[]): string[] {
  const blanks = (from: number, to: number) => fields.filter((start) => start >= from && start < to).map(() => '');
  return [...blanks(0, cells[0].start), ...cells.flatMap(({ start, end, text }) => [text, ...blanks(start + 1, end)])];
}

/** Whether `lower` is another tier of a header: it splits a cell of `upper`, and has nothing new under the others. */
function subdivides(lower: GridRow, upper: GridRow): boolean {
  const under = ({ start, end }: GridCell) => lower.cells.filter((cell) => cell.start >= start && cell.start < end);
  const whole = upper.cells.filter((cell) => under(cell).length <= 1);
  if (whole.length === upper.cells.length) return false;
  return (
    lower.isHeader || (whole.length > 0 && whole.flatMap(under).every((cell) => cell.isRepeated || !hasText(cell)))
  );
}

/** A heading over the columns from `start` up to `end`. */
interface HeaderSpan {
  start: number;
  end: number;
  text: string;
}

/**
 * What an upper tier of a header adds to the names of the columns: its groups, as `Access > Create … Delete`. A heading
 * that those names already carry is not said twice.
 */
export function describeGroups(tier: HeaderSpan[], names: Omit<HeaderSpan, 'end'>[]): HeaderSpan[] {
  return tier.flatMap((heading) => {
    const under = names.filter(({ start }) => start >= heading.start && start < heading.end).map(({ text }) => text);
    if (under.length === 0) return heading;
    if (under.every((name) => ` ${name} `.includes(` ${heading.text} `))) return [];
    const members = under.length > 2 ? `${under[0]} … ${under.at(-1)}` : under.join(', ');
    return { ...heading, text: `${heading.text} > ${members}` };
  });
}
