import { type Aside, oneLine, type Table } from '../text-builder.ts';

/** A cell of a Word or PowerPoint table, over the grid columns from `start` up to `end`. */
export interface GridCell {
  start: number;
  end: number;
  text: string;
  /** It continues a vertical merge, and repeats the text above it. */
  isRepeated: boolean;
}

export interface GridRow {
  cells: GridCell[];
  asides?: Aside[];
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
  const starts = [...new Set(tiers.map(({ start }) => start))];
  return {
    header,
    rows: rows.map(({ cells, asides }, index) => {
      if (cells.length <= 1) return { cells: cells.map(({ text }) => text), asides };
      const nameAbove = ({ start }: GridCell) => tiers.findLast((cell) => cell.start === start && hasText(cell))?.text;
      // A cell that spans several of the header's keeps their places, and so does a row that starts further in.
      const blanks = (from: number, to: number) => starts.filter((start) => start >= from && start < to).map(() => '');
      const texts = cells.flatMap((cell) => [
        (index === header && nameAbove(cell)) || cell.text,
        ...blanks(cell.start + 1, cell.end),
      ]);
      // A line does not end in empty places, so a heading that spans the last columns is repeated over the last.
      if (index >= first && index < header) texts[texts.length - 1] = cells[cells.length - 1].text;
      return { cells: [...blanks(0, cells[0].start), ...texts], asides };
    }),
  };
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
