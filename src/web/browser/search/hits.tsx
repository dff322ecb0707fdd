/** The hits of a search, in a card for each file. */
import { Fragment, type VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { runsOf } from '../../../collections.ts';
import type { Certainty, Hit, HitLine, SearchView } from '../../views.ts';
import { hrefOf, isWithin, linesText, spanHref } from '../address.ts';
import { useColours } from '../file/colours.ts';
import { Cell, HeaderRow, splitRow } from '../file/document.tsx';
import { Painted } from '../file/painted.tsx';
import { isInPatch, isWorkbook, PathIcon, PathText } from '../parts.tsx';
import { words } from '../words.ts';

const hrefOfLine = (path: string, { number }: HitLine): string => hrefOf({ path, lines: `${number}` });

function CertaintyHeading({ certainty, before }: { certainty?: Certainty; before?: Certainty }): VNode | null {
  return certainty && certainty !== 'sure' && certainty !== before ? <h2 class="divider">{words[certainty]}</h2> : null;
}

/** They are not drawn again while the next search is awaited. */
export function Hits({ hits }: { hits: readonly Hit[] }): VNode {
  return useMemo(() => <Cards hits={hits} />, [hits, words]);
}

function Cards({ hits }: { hits: readonly Hit[] }): VNode {
  const cards = runsOf(hits, ({ path, certainty }) => `${certainty} ${path}`);
  return (
    <>
      {cards.map((own, at) => (
        <Fragment key={`${at} ${own[0].path}`}>
          <CertaintyHeading certainty={own[0].certainty} before={cards[at - 1]?.[0].certainty} />
          <article class="card result">
            <a class="card-head" href={spanHref(own[0])} data-step>
              <PathIcon path={own[0].path} />
              <PathText path={own[0].path} />
            </a>
            {own.map((hit, at) => (
              <HitLines key={at} hit={hit} />
            ))}
          </article>
        </Fragment>
      ))}
    </>
  );
}

function HitLines({ hit }: { hit: Hit }): VNode {
  const { path, title, header, table, copies, isDefinition } = hit;
  const isInTable = ({ number }: HitLine): boolean => !table || isWithin(number, table);
  const isChange = isInPatch(path);
  const lines = isChange ? hit.lines : withoutIndentation(hit.lines);
  const colours = useColours(path, hit, () => lines.map(({ text }) => [text]));
  return (
    <section class="hit">
      {(title.text !== '' || isDefinition || lines.length === 0) && (
        <a class="trail" href={spanHref(hit)}>
          {isDefinition && <span class="badge badge-accent">{words.definition}</span>}
          <span>
            <Painted {...title} />
          </span>{' '}
          <span class="muted">{linesText(hit)}</span>
        </a>
      )}
      {!isChange && (header || isWorkbook(path))
        ? runsOf(hit.lines, isInTable).map((run) => (
            <Rows key={run[0].number} path={path} lines={run} header={isInTable(run[0]) ? header : undefined} />
          ))
        : lines.map((line, at) => {
            const sign = isChange && { '+': 'is-added', '-': 'is-removed' }[line.text[0]];
            const classes = [
              'line',
              sign,
              line.isContext && 'is-context',
              line.number > lines[at - 1]?.number + 1 && 'follows-gap',
            ];
            return (
              <a
                key={`${at} ${line.number}`}
                class={classes.filter(Boolean).join(' ')}
                href={hrefOfLine(path, line)}
                tabindex={-1}
                draggable={false}
              >
                <span class="number">{line.number}</span>
                <code>
                  <Painted text={line.text} colours={colours?.[at][0]} marks={line.marks} />
                </code>
              </a>
            );
          })}
      {copies && (
        <p class="copies">
          {words.alsoIn}:{' '}
          {copies.places.map((place) => (
            <a key={spanHref(place)} href={spanHref(place)}>
              {place.path}
            </a>
          ))}
          {copies.more > 0 && words.andMore(copies.more)}
        </p>
      )}
    </section>
  );
}

/** The rows of a document's table, under its header. */
function Rows({ path, header, lines }: Pick<Hit, 'path' | 'header' | 'lines'>): VNode {
  const hasAddresses = isWorkbook(path);
  const heads = header ? splitRow(header, hasAddresses).cells : [];
  const rows = lines.map((line) => ({ line, ...splitRow(line.text, hasAddresses) }));
  const width = Math.max(heads.length, ...rows.map(({ cells }) => cells.length));
  return (
    <div class="scrolls">
      <table class="cells">
        {header && <HeaderRow cells={heads} gutter="number" />}
        {rows.map(({ line, cells }, row) => (
          <tr key={row}>
            <td class="number">
              <a href={hrefOfLine(path, line)} tabindex={-1}>
                {line.number}
              </a>
            </td>
            {cells.map((cell, at) => (
              <td
                key={cell.start}
                colSpan={(!header || cells.length === 1) && at === cells.length - 1 ? width - at : undefined}
              >
                <Cell {...cell} marks={line.marks} />
              </td>
            ))}
            {header &&
              cells.length > 1 &&
              Array.from({ length: width - cells.length }, (_, at) => <td key={-1 - at} />)}
          </tr>
        ))}
      </table>
    </div>
  );
}

/** Takes off the indentation that all the lines share. */
function withoutIndentation(lines: readonly HitLine[]): HitLine[] {
  const depths = lines.map(({ text, marks }) => Math.min(text.search(/\S/), marks[0]?.[0] ?? text.length));
  const cut = Math.min(...depths.filter((depth) => depth >= 0));
  return lines.map((line) => ({
    ...line,
    text: line.text.slice(cut),
    marks: line.marks.map(([start, end]) => [start - cut, end - cut]),
  }));
}

export function FoundFiles({ files }: Pick<SearchView, 'files'>): VNode {
  return (
    <>
      {runsOf(files, ({ certainty }) => certainty).map((run) => (
        <Fragment key={run[0].path}>
          <CertaintyHeading certainty={run[0].certainty} />
          <div class="card list">
            {run.map(({ path, count }) => (
              <a key={path} href={hrefOf({ path })} data-step>
                <PathIcon path={path} />
                <PathText path={path} />
                {count !== undefined && <span class="aside">{words.lineCount(count)}</span>}
              </a>
            ))}
          </div>
        </Fragment>
      ))}
    </>
  );
}
