/**
 * A file's lines, numbered and coloured. Only the blocks near the window have an element for each line. Any other is one
 * piece of plain text, which costs little and which the browser's own Find still sees.
 */
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { LineRange } from '../../../text/lines.ts';
import type { FileContent, OutlineEntry } from '../../views.ts';
import { type Address, go, hrefOf, isWithin, linesText, parseLines } from '../address.ts';
import { useNearness } from '../parts.tsx';
import { useColours } from './colours.ts';
import { Painted } from './painted.tsx';

const BLOCK_LINES = 50;

/** Selects a line; with Shift, all from the selected line to it. */
export function LineNumber({ line, address }: { line: number; address: Address }): VNode {
  const select = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const { first, last } = (event.shiftKey && parseLines(address.lines)) || { first: line, last: line };
    const lines = linesText(line < first ? { first: line, last } : { first, last: line });
    go({ ...address, sheet: undefined, lines }, { stays: true, replaces: true });
  };
  return (
    <a class="number" href={hrefOf({ ...address, sheet: undefined, lines: `${line}` })} onClick={select} tabindex={-1}>
      {line}
    </a>
  );
}

export function Code({ path, file, address }: { path: string; file: FileContent; address: Address }): VNode {
  const { lines, first, isDocument } = file;
  const colours = useColours(path, isDocument ? undefined : file, () => [lines])?.[0];
  const blocks = useMemo(
    () =>
      Array.from({ length: Math.ceil(lines.length / BLOCK_LINES) }, (_, at) =>
        lines.slice(at * BLOCK_LINES, (at + 1) * BLOCK_LINES),
      ),
    [lines],
  );
  const openName = ({ target }: MouseEvent): void => {
    if (!(target instanceof HTMLElement) || !target.matches('.name') || !getSelection()?.isCollapsed) return;
    go({ ...address, name: qualifiedName(target, file) }, { stays: true });
  };
  const shared = { address, selected: parseLines(address.lines), name: address.name?.split('.').at(-1) ?? '' };
  return (
    // biome-ignore lint/a11y: by keyboard, the outline and the search box lead to a name's uses
    <div class="code" onClick={openName} style={{ '--digits': `${first + lines.length}`.length }}>
      {blocks.map((block, at) => (
        <Block
          key={at}
          lines={block}
          first={first + at * BLOCK_LINES}
          colourOf={(line) => colours?.[line - first]}
          {...shared}
        />
      ))}
    </div>
  );
}

/** A name with its owner, where that is plain to see: at its definition, and after a type's name. */
function qualifiedName(element: HTMLElement, { outline, lines, first }: FileContent): string {
  const name = element.textContent ?? '';
  const line = Number(element.closest<HTMLElement>('.line')?.dataset.line);
  const defined = outline.find(
    (entry) => entry.line === line && entry.kind === 'symbol' && entry.name.split('.').at(-1) === name,
  );
  if (defined) return nameWithOwner(defined, outline);
  const owner = new RegExp(`(?<![\\w.])([A-Z]\\w*[a-z]\\w*)(?:\\.|::)${name}\\b`).exec(lines[line - first] ?? '')?.[1];
  return owner ? `${owner}.${name}` : name;
}

export function nameWithOwner({ name, depth, line }: OutlineEntry, outline: OutlineEntry[]): string {
  const owner = outline.findLast(
    (entry) => entry.depth === depth - 1 && entry.first <= line && line <= entry.last,
  )?.name;
  return owner && owner !== name && /^[A-Z]\w*$/.test(owner) && !name.includes('.') ? `${owner}.${name}` : name;
}

interface BlockProps {
  lines: string[];
  first: number;
  colourOf(line: number): string | undefined;
  address: Address;
  selected?: LineRange;
  name: string;
}

function Block({ lines, first, colourOf, address, selected, name }: BlockProps): VNode {
  const [ref, isNear] = useNearness<HTMLDivElement>();
  const last = first + lines.length - 1;
  const isDrawn =
    isNear ||
    first === 1 ||
    (selected && isWithin(selected.first, { first: first - BLOCK_LINES, last: last + BLOCK_LINES }));
  return (
    <div class="block" ref={ref} style={{ '--lines': lines.length }}>
      {isDrawn ? (
        lines.map((text, at) => (
          <div key={at} class={isWithin(first + at, selected) ? 'line is-selected' : 'line'} data-line={first + at}>
            <LineNumber line={first + at} address={address} />
            <code>
              <Painted text={text} colours={colourOf(first + at)} name={name} />
            </code>
          </div>
        ))
      ) : (
        <pre>{`${lines.join('\n')}\n`}</pre>
      )}
    </div>
  );
}
