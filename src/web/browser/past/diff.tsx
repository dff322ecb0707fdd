/** A diff, side by side. In a workbook's, the rows are cells, and the cells that changed stand out. */
import { type ComponentChildren, Fragment, type VNode } from 'preact';
import type { DiffRow, FileDiff, Hunk } from '../../views.ts';
import { useColours } from '../file/colours.ts';
import { Painted } from '../file/painted.tsx';
import { Fold, isWorkbook, PathText, useNearness } from '../parts.tsx';
import { number, words } from '../words.ts';
import { changedPart, classOf, SIDES, type Side, sidesOf } from './diff-rows.ts';
import { SheetRows } from './sheet-diff.tsx';

const BLOCK_ROWS = 100;

export function Counts({ added, removed }: { added?: number; removed?: number }): VNode | null {
  return added === undefined || removed === undefined ? null : (
    <span class="counts">
      <ins>+{number(added)}</ins> <del>−{number(removed)}</del>
    </span>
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
      {hunks.map((hunk, at) => (
        <Fragment key={at}>
          {(hunk.title || at > 0) && <div class="hunk-head">{hunk.title || '⋯'}</div>}
          {Array.from({ length: Math.ceil(hunk.rows.length / BLOCK_ROWS) }, (_, block) => (
            <Block key={block} path={path} hunk={hunk} start={block * BLOCK_ROWS} sides={only ? [only] : SIDES} />
          ))}
        </Fragment>
      ))}
    </div>
  );
}

/** Far from the window it is plain text, as a file's lines are. */
function Block({
  path,
  hunk,
  start,
  sides,
}: {
  path: string;
  hunk: Hunk;
  start: number;
  sides: readonly Side[];
}): VNode {
  const [ref, isNear] = useNearness<HTMLDivElement>();
  const rows = hunk.rows.slice(start, start + BLOCK_ROWS);
  const texts = sides.map((side) => rows.map((row) => row[side]?.text ?? ''));
  const colours = useColours(path, isNear ? hunk : undefined, () => texts);
  const drawLine = (row: DiffRow, at: number, side: Side): VNode => {
    const { own, against } = sidesOf(row, side);
    const marks = own && against !== undefined ? changedPart(own.text, against) : [];
    return (
      <div key={`${at} ${side}`} class={`line ${classOf(row, side)}`}>
        <span class="number">{own?.number}</span>
        <code>{own && <Painted text={own.text} colours={colours?.[sides.indexOf(side)][at]} marks={marks} />}</code>
      </div>
    );
  };
  const draw = (): ComponentChildren => {
    if (!isNear) return texts.map((lines, at) => <pre key={at}>{`${lines.join('\n')}\n`}</pre>);
    if (isWorkbook(path)) return <SheetRows rows={rows} header={hunk.header} sides={sides} />;
    return rows.flatMap((row, at) => sides.map((side) => drawLine(row, at, side)));
  };
  return (
    <div class="block" ref={ref} style={{ '--lines': rows.length }}>
      {draw()}
    </div>
  );
}
