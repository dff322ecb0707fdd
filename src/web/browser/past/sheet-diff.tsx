/** A hunk of a workbook's diff, as two tables that scroll together. Each row is one line high, so the two stay level. */
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { DiffRow } from '../../views.ts';
import { Cell, HeaderRow, splitRow } from '../file/document.tsx';
import { changedPart, classOf, type Side, sidesOf } from './diff-rows.ts';

export function SheetRows({
  rows,
  header,
  sides,
}: {
  rows: DiffRow[];
  header?: string;
  sides: readonly Side[];
}): VNode {
  const ref = useRef<HTMLDivElement>(null);
  const scrollBoth = (left: number): void => {
    for (const pane of ref.current?.children ?? []) pane.scrollLeft = left;
  };
  useLayoutEffect(() => {
    // In a wide sheet, the one cell that changed may be far to the right.
    const changed = ref.current?.querySelector<HTMLElement>('.is-changed');
    const width = changed?.closest('.scrolls')?.clientWidth ?? 0;
    if (changed) scrollBoth(changed.offsetLeft + Math.min(changed.offsetWidth, width / 2) - width);
  }, []);
  const follow = ({ currentTarget }: { currentTarget: HTMLElement }): void => {
    // The narrower table stops sooner, and must not pull the other back.
    if (currentTarget.matches(':hover, :focus')) scrollBoth(currentTarget.scrollLeft);
  };
  const heads = header ? splitRow(header, true).cells : [];
  const width = Math.max(
    heads.length,
    ...rows.flatMap((row) => sides.map((side) => splitRow(row[side]?.text ?? '', true).cells.length)),
  );
  return (
    <div class="sheet-diff" ref={ref}>
      {sides.map((side) => (
        <div key={side} class="scrolls" onScroll={follow}>
          <table class="cells">
            {header && <HeaderRow cells={heads} gutter="gutter" />}
            {rows.map((row, at) => (
              <Row key={at} row={row} side={side} width={width} />
            ))}
          </table>
        </div>
      ))}
    </div>
  );
}

function Row({ row, side, width }: { row: DiffRow; side: Side; width: number }): VNode {
  const { own, against } = sidesOf(row, side);
  const textsOf = (line: string): string[] =>
    splitRow(line, true).cells.map(({ start, end }) => line.slice(start, end));
  const { address, cells } = splitRow(own?.text ?? '', true);
  const [texts, others] = [textsOf(own?.text ?? ''), textsOf(against ?? '')];
  const drawCell = (at: number): VNode => {
    const [cell, text = '', other = ''] = [cells[at], texts[at], others[at]];
    const isChanged = own && against !== undefined && text !== other;
    const marks = isChanged && cell ? changedPart(text, other, cell.start) : [];
    return (
      <td
        key={at}
        class={isChanged ? 'is-changed' : undefined}
        colSpan={cells.length === 1 ? width : undefined}
        title={text}
      >
        {cell && <Cell {...cell} marks={marks} />}
      </td>
    );
  };
  return (
    <tr class={classOf(row, side)}>
      <td class="gutter">
        <span class="number">{own?.number}</span>
        <span class="address">{address?.split(':')[0]}</span>
      </td>
      {Array.from({ length: cells.length === 1 ? 1 : width }, (_, at) => drawCell(at))}
    </tr>
  );
}
