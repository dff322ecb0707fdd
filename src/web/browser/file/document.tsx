/** A document's extracted text, laid out again: a workbook's sheets and any document's tables as tables. */
import type { ComponentChild, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { runsOf } from '../../../collections.ts';
import type { LineRange } from '../../../text/lines.ts';
import type { FileContent, Mark } from '../../views.ts';
import { type Address, hrefOf, isWithin, parseLines } from '../address.ts';
import { useNearness } from '../parts.tsx';
import { words } from '../words.ts';
import { LineNumber } from './code.tsx';
import { withMarks } from './painted.tsx';

const SEPARATOR = ' | ';
const ADDRESS = /^[A-Z]{1,3}\d+(:[A-Z]{1,3}\d+)?$/;
/** Struck-through text, the mark between paragraphs, and a cell's fill. */
const NOTATION = /~~(.+?)~~| ¶ |^■([a-z]+)\d*$/g;
/** A longer table is parted, so that the browser lays out only what is near the window. */
const BLOCK_ROWS = 200;

/** The part of a line from `start` to `end`. */
interface CellText {
  line: string;
  start: number;
  end: number;
}

export function splitRow(line: string, hasAddresses: boolean): { address?: string; cells: CellText[] } {
  let start = 0;
  const cells = line.split(SEPARATOR).map(({ length }) => {
    start += length + SEPARATOR.length;
    return { line, start: start - length - SEPARATOR.length, end: start - SEPARATOR.length };
  });
  const address = line.slice(0, cells[0].end);
  return hasAddresses && cells.length > 1 && ADDRESS.test(address) ? { address, cells: cells.slice(1) } : { cells };
}

export function Cell({ line, start, end, marks = [] }: CellText & { marks?: readonly Mark[] }): VNode {
  const pieces: ComponentChild[] = [];
  let at = start;
  for (const { 0: whole, 1: struck, 2: fill, index } of line.slice(start, end).matchAll(NOTATION)) {
    pieces.push(withMarks(line, at, start + index, marks));
    at = start + index + whole.length;
    if (struck) pieces.push(<del>{withMarks(line, start + index + 2, at - 2, marks)}</del>);
    else
      pieces.push(
        fill ? <span class="fill" style={{ backgroundColor: fill }} title={whole} /> : <span class="paragraph-end" />,
      );
  }
  return <span class="cell-text">{[...pieces, withMarks(line, at, end, marks)]}</span>;
}

/** `gutter` is the class of the empty cell above the lines' numbers. */
export function HeaderRow({ cells, gutter }: { cells: CellText[]; gutter: string }): VNode {
  return (
    <tr>
      <td class={gutter} />
      {cells.map((cell) => (
        <th key={cell.start}>
          <Cell {...cell} />
        </th>
      ))}
    </tr>
  );
}

interface Row extends ReturnType<typeof splitRow> {
  number: number;
  /** Rows with the same one are laid out together. */
  group: string;
  depth?: number;
  isHeader: boolean;
  /** In a table, its header row, which each part of a long one repeats. */
  headerLine?: number;
}

function readRows({ lines, first, outline, tables, format }: FileContent, range: LineRange): Row[] {
  const depths = new Map(outline.map(({ line, depth }) => [line, depth]));
  const tableOf = new Map<number, number>();
  for (const table of tables) for (let line = table.first; line <= table.last; line++) tableOf.set(line, table.first);
  const start = Math.max(range.first, first);
  return lines.slice(start - first, range.last - first + 1).map((line, at) => {
    const number = start + at;
    const row = splitRow(line, format === 'excel');
    const table = tableOf.get(number);
    const group = table ? `table ${table}` : row.cells.length > 1 ? `rows of ${row.cells.length}` : 'text';
    const block = Math.floor((number - (table ?? start)) / BLOCK_ROWS);
    return {
      ...row,
      number,
      group: `${group} ${block}`,
      depth: depths.get(number),
      isHeader: table === number,
      headerLine: table,
    };
  });
}

export function Document({ file, address }: { file: FileContent; address: Address }): VNode {
  const selected = parseLines(address.lines);
  const sheets = file.format === 'excel' ? file.outline.filter(({ depth }) => depth === 1) : [];
  // A range may run from one sheet into the next.
  const cited = sheets.filter(({ first, last }) => selected && first <= selected.last && selected.first <= last);
  const named = sheets.find(({ name }) => name === address.sheet) ?? sheets.find(({ last }) => last >= file.first);
  const shown = cited.length > 0 ? cited : named ? [named] : [];
  const [first, last] = shown.length > 0 ? [shown[0].first, shown[shown.length - 1].last] : [1, file.total];
  const blocks = useMemo(() => {
    const rows = readRows(file, { first, last });
    const headers = new Map(rows.filter(({ isHeader }) => isHeader).map((row) => [row.number, row]));
    return runsOf(rows, ({ group }) => group).map((own) => ({
      rows: own,
      header: own[0].isHeader ? undefined : headers.get(own[0].headerLine ?? 0),
    }));
  }, [file, first, last]);
  return (
    <>
      {sheets.length > 0 && (
        <nav class="sheets" aria-label={words.sheets}>
          {sheets.map((sheet) => (
            <a
              key={sheet.first}
              href={hrefOf({ path: address.path, sheet: sheet.name })}
              aria-current={shown.includes(sheet) ? 'true' : undefined}
            >
              {sheet.name}
            </a>
          ))}
        </nav>
      )}
      <div key={first} class={sheets.length > 0 ? 'document sheet' : 'document'}>
        {blocks.map(({ rows, header }) => (
          <Block
            key={rows[0].number}
            rows={rows}
            header={header}
            address={address}
            isAtTop={rows[0].number - first < BLOCK_ROWS}
          />
        ))}
      </div>
    </>
  );
}

function Block({
  rows,
  header,
  address,
  isAtTop,
}: {
  rows: Row[];
  header?: Row;
  address: Address;
  isAtTop: boolean;
}): VNode {
  const [ref, isNear] = useNearness<HTMLDivElement>();
  const selected = parseLines(address.lines);
  const width = Math.max(header?.cells.length ?? 0, ...rows.map(({ cells }) => cells.length));
  const isText = rows[0].group.startsWith('text');
  const isCited = selected && Math.abs(selected.first - rows[0].number) < 2 * BLOCK_ROWS;
  const drawRow = ({ number, address: place, cells, depth, isHeader }: Row): VNode => {
    const Field = isHeader ? 'th' : 'td';
    return (
      <tr key={number} class={isWithin(number, selected) ? 'is-selected' : undefined}>
        <td class="gutter">
          <LineNumber line={number} address={address} />
          {place && (
            <span class="address" title={place}>
              {place.split(':')[0]}
            </span>
          )}
        </td>
        {Array.from({ length: cells.length === 1 ? 1 : width }, (_, at) => (
          <Field
            key={at}
            colSpan={cells.length === 1 && width > 1 ? width : undefined}
            class={depth && isText ? `heading depth-${Math.min(depth, 3)}` : undefined}
          >
            {cells[at] && <Cell {...cells[at]} />}
          </Field>
        ))}
      </tr>
    );
  };
  return (
    <div class="scrolls" ref={ref}>
      {isAtTop || isNear || isCited ? (
        <table class={isText ? 'cells is-text' : 'cells'}>{[...(header ? [header] : []), ...rows].map(drawRow)}</table>
      ) : (
        <pre>{rows.map(({ cells }) => cells[0].line).join('\n')}</pre>
      )}
    </div>
  );
}
