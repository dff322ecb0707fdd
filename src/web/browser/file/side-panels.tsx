/** What stands beside a file: its outline, or the definition and uses of a name in it. */
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { FileContent, Hit } from '../../views.ts';
import { type Address, hrefOf, linesText, parseLines } from '../address.ts';
import { AndMore, Icon, Notes, useFilter, Waiting } from '../parts.tsx';
import { Hits } from '../search/hits.tsx';
import { usePages } from '../search/pages.tsx';
import { summaryOf } from '../search/search-page.tsx';
import { words } from '../words.ts';
import { nameWithOwner } from './code.tsx';

const MOST_ENTRIES = 1000;
const LEAST_FILTERED = 12;

export function Outline({ file, address }: { file: FileContent; address: Address }): VNode | null {
  const [filterBox, admits] = useFilter();
  const { outline } = file;
  // A workbook's tabs already name its sheets.
  if (!outline.some(({ depth }) => depth > (file.format === 'excel' ? 1 : 0))) return null;
  const entries = outline.filter(({ name }) => admits(name));
  const line = parseLines(address.lines)?.first ?? 0;
  const current = outline.findLast(({ first, last }) => first <= line && line <= last);
  const hrefOfEntry = ({ line }: (typeof outline)[number]): string =>
    hrefOf({ ...address, sheet: undefined, heading: undefined, lines: linesText({ first: line, last: line }) });
  return (
    <details class="side outline" open={matchMedia('(min-width: 1101px)').matches} data-list>
      <summary>{words.outline}</summary>
      {outline.length >= LEAST_FILTERED && filterBox}
      <ul>
        {entries.slice(0, MOST_ENTRIES).map((entry) => (
          <li
            key={`${entry.line} ${entry.name}`}
            style={{ '--depth': entry.depth - 1 }}
            class={`is-${entry.kind}-entry`}
          >
            <a
              href={hrefOfEntry(entry)}
              title={entry.name}
              aria-current={entry === current ? 'true' : undefined}
              data-step
            >
              {entry.name}
            </a>
            {entry.kind !== 'heading' && (
              <a
                class="uses"
                href={hrefOf({
                  ...address,
                  name: entry.kind === 'symbol' ? nameWithOwner(entry, outline) : entry.name,
                })}
                aria-label={words.usesOf(entry.name)}
                title={words.usesOf(entry.name)}
                data-stay
              >
                <Icon name="search" />
              </a>
            )}
          </li>
        ))}
      </ul>
      <AndMore count={entries.length - MOST_ENTRIES} />
    </details>
  );
}

/** It looks in the file's own project and, if the name is not defined there, in all of them. */
export function NamePanel({ name, tree, address }: { name: string; tree: string; address: Address }): VNode {
  const [chosen, choose] = useState<'here' | 'all'>();
  const search = { query: name, mode: 'usages', limit: 30 };
  const here = usePages({ ...search, path: `${tree}/` });
  const isElsewhere = here.value && !here.value.hits.some(({ isDefinition }) => isDefinition);
  const all = usePages(chosen === 'all' || isElsewhere ? search : undefined);
  const isAll = chosen ? chosen === 'all' : all.value?.hits.some(({ isDefinition }) => isDefinition);
  const answer = isAll ? all : here;
  return (
    <aside class="side names" aria-label={words.usesOf(name)} data-list>
      <div class="bar">
        <h2 class="grows">
          <code>{name}</code>
        </h2>
        <a
          class="button plain"
          href={hrefOf({ ...address, name: undefined })}
          aria-label={words.close}
          data-stay
          data-closes
        >
          <Icon name="close" />
        </a>
      </div>
      <div class="bar">
        <div class="segments">
          <button type="button" aria-pressed={!isAll} onClick={() => choose('here')}>
            {tree}
          </button>
          <button type="button" aria-pressed={Boolean(isAll)} onClick={() => choose('all')}>
            {words.allProjects}
          </button>
        </div>
        <a href={hrefOf({ q: name, mode: 'usages', path: isAll ? undefined : tree })} title={words.openAsSearch}>
          {answer.value && summaryOf(answer.value)}
        </a>
      </div>
      <Waiting answer={answer} />
      {answer.value && (
        <Notes notes={answer.value.notes} hrefOfQuery={(query) => hrefOf({ ...address, name: query })} />
      )}
      {answer.value && <Hits hits={nearestFirst(answer.value.hits, address.path)} />}
      {answer.more}
    </aside>
  );
}

/** Of several definitions, the one that is meant is most often in the file itself, or close by. */
function nearestFirst(hits: readonly Hit[], path = ''): Hit[] {
  const steps = path.split('/');
  const nearness = (hit: Hit): number => [...hit.path.split('/'), ''].findIndex((step, at) => step !== steps[at]);
  const count = [...hits, undefined].findIndex((hit) => !hit?.isDefinition || hit.certainty !== hits[0].certainty);
  return [...hits.slice(0, count).sort((a, b) => nearness(b) - nearness(a)), ...hits.slice(count)];
}
