/** The box at the top. It searches, or opens a place that an agent has cited. */
import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { type Address, go, linesText } from '../address.ts';
import { Form, Icon, projectOf } from '../parts.tsx';
import { ask } from '../server.ts';
import { words } from '../words.ts';

export const MODES = ['ranked', 'usages', 'exact', 'regex'] as const;

/** `path:7-10`, `path:7`, `path:7:3` or `path#L7-L10`, with whatever followed it in a reply. */
const CITATION = /^(.+?)(?:[:：]|#L)(\d+)(?:[-–~〜]L?(\d+)|:\d+)?(?: of \d+)?(?: {2}.*)?$/;
/** A file's path, perhaps with a section after it. */
const BARE_PATH = /^[^\s/][^*?]*[/\\][^*?]*\.\w{1,10}(#.+)?$/;

/** Undefined if the text names nothing that is served, as `localhost:8080` does not. */
async function findCited(typed: string, mode: string): Promise<Address | undefined> {
  const text = typed.trim().replace(/^["'`(（「]+|["'`)）」,.。]+$/g, '');
  const [, cited, first, last = first] = CITATION.exec(text) ?? [];
  const path = cited ?? (mode === 'ranked' && BARE_PATH.test(text) ? text : undefined);
  const view = path && (await ask('read', { path }).catch(() => undefined));
  if (!view || (view.content.kind === 'overview' && cited)) return undefined;
  const lines = cited
    ? { first: Number(first), last: Number(last) }
    : view.content.kind === 'file' && view.content.asked;
  return { path: view.path, lines: lines ? linesText(lines) : undefined };
}

/** `tree` is the project, version or package that is being read. */
export function SearchBox({ address, tree }: { address: Address; tree?: string }): VNode {
  const { q, path = '' } = address;
  const here = q ? path : path && (tree ?? projectOf(path));
  const [query, setQuery] = useState(q ?? '');
  const [mode, setMode] = useState(address.mode ?? 'ranked');
  const [isHere, setHere] = useState(false);
  useLayoutEffect(() => {
    if (!q) return;
    setQuery(q);
    setMode(address.mode ?? 'ranked');
  }, [q, address.mode]);
  useLayoutEffect(() => setHere(Boolean(q) || here.includes('@')), [q, here]);

  const send = async (): Promise<void> => {
    if (query.trim() === '') return;
    const search = {
      ...(q && address),
      q: query,
      mode: mode === 'ranked' ? undefined : mode,
      path: isHere ? here : undefined,
    };
    go((await findCited(query, mode)) ?? search);
  };
  return (
    <Form class="search-box" role="search" onSend={send}>
      {here && (
        <select
          class="scope"
          aria-label={words.scope}
          value={isHere ? here : ''}
          onChange={(event) => setHere(event.currentTarget.value !== '')}
        >
          <option value="">{words.allProjects}</option>
          <option value={here}>{here}</option>
        </select>
      )}
      <input
        id="query"
        type="search"
        value={query}
        onInput={(event) => setQuery(event.currentTarget.value)}
        aria-label={words.search}
        placeholder={words.searchHint}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        enterkeyhint="search"
      />
      <kbd>/</kbd>
      <select aria-label={words.mode} value={mode} onChange={(event) => setMode(event.currentTarget.value)}>
        {MODES.map((each) => (
          <option key={each} value={each}>
            {words[each]}
          </option>
        ))}
      </select>
      <button type="submit" class="plain" aria-label={words.search}>
        <Icon name="search" />
      </button>
    </Form>
  );
}
