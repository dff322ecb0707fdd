/** A diff, side by side. In a workbook's, the rows are cells, and the cells that changed stand out. */
import { type ComponentChildren, Fragment, type VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { DiffRow, FileDiff, Hunk, Mark } from '../../views.ts';
import { useColours } from '../file/colours.ts';
import { Cell, splitRow } from '../file/document.tsx';
import { Painted } from '../file/painted.tsx';
import { Icon, isWorkbook, PathText, useNearness } from '../parts.tsx';
import { number, words } from '../words.ts';

const SIDES = ['before', 'after'] as const;
const BLOCK_ROWS = 100;
/** A mark on more of a line than this says nothing that the line's own colour does not. */
const MOST_MARKED = 0.7;

type Side = (typeof SIDES)[number];

export function Counts({ added, removed }: { added?: number; removed?: number }): VNode | null {
  return added === undefined || removed === undefined ? null : (
    <span class="counts">
      <ins>+{number(added)}</ins> <del>−{number(removed)}</del>
    </span>
  );
}

/** A card that can be folded. Its content is drawn only while it is open. */
export function Fold({
  head,
  startsOpen,
  children,
}: {
  head: ComponentChildren;
  startsOpen: boolean;
  children: ComponentChildren;
}): VNode {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <details class="card fold" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class="card-head" data-step>
        <Icon name="chevron" />
        {head}
      </summary>
      {isOpen && children}
    </details>
  );
}

/** `fileHref` leads to the file as the change left it, and `wholeHref` to this diff alone. */
export function DiffCard({
  diff,
  fileHref,
  wholeHref,
}: {
  diff: FileDiff;
  fileHref?: string;
  wholeHref?: string;
}): VNode {
  const { before, after } = diff;
  const head = (
    <>
      <span class="grows">
        {before && after && before !== after && <span class="muted">{before} → </span>}
        <PathText path={after ?? before ?? ''} />
      </span>
      {!(before && after) && (
        <span class={after ? 'badge badge-added' : 'badge badge-removed'}>{after ? words.added : words.removed}</span>
      )}
      <Counts {...diff} />
      {fileHref && <a href={fileHref}>{words.viewFile}</a>}
    </>
  );
  return (
    <Fold head={head} startsOpen>
      <DiffBody diff={diff} wholeHref={wholeHref} />
    </Fold>
  );
}

export function DiffBody({
  diff: { before, after, hunks, isCut },
  wholeHref,
}: {
  diff: FileDiff;
  wholeHref?: string;
}): VNode {
  const only = before && after ? undefined : after ? 'after' : 'before';
  return (
    <>
      {hunks.length === 0 && !isCut && <p class="blank">{words.noTextChange}</p>}
      <Hunks path={after ?? before ?? ''} hunks={hunks} only={only} />
      {isCut && (
        <p class="blank">
          {words.diffCut} {wholeHref && <a href={wholeHref}>{words.open}</a>}
        </p>
      )}
    </>
  );
}

export function Hunks({ path, hunks, only }: { path: string; hunks: Hunk[]; only?: Side }): VNode {
  return (
    <div class={only ? 'diff has-one-side' : 'diff'}>
      {hunks.map(({ title, rows }, at) => (
        <Fragment key={at}>
          {(title || at > 0) && <div class="hunk-head">{title || '⋯'}</div>}
          {Array.from({ length: Math.ceil(rows.length / BLOCK_ROWS) }, (_, block) => (
            <Rows key={block} path={path} all={rows} start={block * BLOCK_ROWS} sides={only ? [only] : SIDES} />
          ))}
        </Fragment>
      ))}
    </div>
  );
}

function Rows({
  path,
  all,
  start,
  sides,
}: {
  path: string;
  all: DiffRow[];
  start: number;
  sides: readonly Side[];
}): VNode {
  const [ref, isNear] = useNearness<HTMLDivElement>();
  const rows = all.slice(start, start + BLOCK_ROWS);
  const colours = useColours(path, isNear ? all : undefined, () =>
    sides.map((side) => rows.map((row) => row[side]?.text ?? '')),
  );
  const drawSide = (row: DiffRow, at: number, side: Side): VNode => {
    const [own, other] = side === 'before' ? [row.before, row.after] : [row.after, row.before];
    if (!own) return <div key={side} class="line is-absent" />;
    const against = row.isChanged ? other?.text : undefined;
    return (
      <div
        key={side}
        class={`line ${side} ${!row.isChanged ? 'is-same' : side === 'before' ? 'is-removed' : 'is-added'}`}
      >
        <span class="number">{own.number}</span>
        {isWorkbook(path) ? (
          <Cells text={own.text} against={against} />
        ) : (
          <code>
            <Painted
              text={own.text}
              colours={colours?.[sides.indexOf(side)][at]}
              marks={against === undefined ? [] : changedPart(own.text, against)}
            />
          </code>
        )}
      </div>
    );
  };
  return (
    <div class="block" ref={ref} style={{ '--lines': rows.length }}>
      {isNear ? rows.map((row, at) => sides.map((side) => drawSide(row, at, side))) : sides.map((side) => <pre key={side}>{rows.map((row) => `${row[side]?.text ?? ''}\n`).join('')}</pre>)}
    </div>
  );
}

function Cells({ text, against }: { text: string; against?: string }): VNode {
  const textsOf = (line: string): string[] =>
    splitRow(line, true).cells.map(({ start, end }) => line.slice(start, end));
  const { address, cells } = splitRow(text, true);
  const [own, others] = [textsOf(text), against === undefined ? undefined : textsOf(against)];
  const isChanged = (at: number): boolean =>
    others !== undefined && (others.length === own.length ? others[at] !== own[at] : !others.includes(own[at]));
  return (
    <span class="row-cells">
      <span class="address">{address?.split(':')[0]}</span>
      {cells.map((cell, at) => (
        <span key={cell.start} class={isChanged(at) ? 'cell is-changed' : 'cell'}>
          <Cell {...cell} />
        </span>
      ))}
    </span>
  );
}

/** What is left of a line between the start and the end that it shares with the other. */
function changedPart(text: string, other: string): Mark[] {
  const [own, theirs] = [[...text], [...other]];
  const most = Math.min(own.length, theirs.length);
  let [head, tail] = [0, 0];
  while (head < most && own[head] === theirs[head]) head++;
  while (head + tail < most && own[own.length - 1 - tail] === theirs[theirs.length - 1 - tail]) tail++;
  const offsetOf = (count: number): number => own.slice(0, count).join('').length;
  return own.length - head - tail > MOST_MARKED * text.trim().length
    ? []
    : [[offsetOf(head), offsetOf(own.length - tail)]];
}
