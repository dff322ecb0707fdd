/** A search's results, with its filters and totals beside them. */
import type { VNode } from 'preact';
import { tally } from '../../../collections.ts';
import type { SearchView } from '../../views.ts';
import { type Address, go, hrefOf } from '../address.ts';
import { Form, Notes, projectOf, useView, Waiting } from '../parts.tsx';
import { useAnswer } from '../server.ts';
import { number, words } from '../words.ts';
import { FoundFiles, Hits } from './hits.tsx';
import { usePages } from './pages.tsx';
import { MODES } from './search-box.tsx';

const PAGE_SIZE = { ranked: 20, lines: 50 };
const CONTEXTS = ['', '2', '5', '10'];

export function SearchPage({ address }: { address: Address }): VNode {
  const { q: query = '', mode = 'ranked', path, exclude, kind, files } = address;
  const limit = files ? undefined : mode === 'ranked' ? PAGE_SIZE.ranked : PAGE_SIZE.lines;
  const context = files || mode === 'ranked' ? undefined : address.context;
  const answer = usePages({ query, mode, path, exclude, kind, context, limit, files_only: Boolean(files) }, address);
  const view = answer.value ?? (answer.isLoading ? answer.earlier : undefined);
  useView(query, !answer.isLoading);
  return (
    <div class="search-page">
      <main tabindex={-1} aria-busy={answer.isLoading}>
        <div class="bar">
          <nav class="segments" aria-label={words.mode}>
            {MODES.map((each) => (
              <a
                key={each}
                href={hrefOf({ ...address, mode: each === 'ranked' ? undefined : each })}
                aria-current={each === mode ? 'true' : undefined}
                title={words[`${each}Hint`]}
              >
                {words[each]}
              </a>
            ))}
          </nav>
          <h1 class="summary" aria-live="polite">
            {answer.value && summaryOf(answer.value, mode === 'ranked')}
          </h1>
        </div>
        <Waiting answer={answer} />
        {view && <Notes notes={view.notes} />}
        {view && <Hits hits={view.hits} />}
        {view && <FoundFiles files={view.files} />}
        {answer.more}
      </main>
      <aside>
        <Filters address={address} />
        {view && <Totals view={view} address={address} />}
      </aside>
    </div>
  );
}

export function summaryOf({ total, hits, files, next }: SearchView, isRanked = false): string {
  if (hits.length + files.length === 0) return '';
  if (total) {
    const counts = words.linesInFiles(words.lineCount(total.lines), words.fileCount(total.files));
    return total.isPartial ? words.atLeast(counts) : counts;
  }
  const count = files.length > 0 ? words.fileCount(files.length) : words.passageCount(hits.length);
  return next === undefined ? count : (isRanked ? words.best : words.atLeast)(count);
}

/** The tools take one path. Here it is parted into a project and the rest, each with a control of its own. */
function Filters({ address }: { address: Address }): VNode {
  const content = useAnswer('read', {}).value?.content;
  const { path = '', mode = 'ranked' } = address;
  const [tree, ...steps] = path.split('/');
  const names = content?.kind === 'projects' ? content.projects.map(({ name }) => name) : [];
  const isInProject = names.includes(projectOf(tree));
  const send = ({ project, inside, ...rest }: Record<string, string>): void => {
    // Alone, a glob with no `/` matches at any depth, and it should go on doing so in a project.
    const deep = /^[^/]*[*?][^/]*$/.test(inside) ? `**/${inside}` : inside;
    go({
      q: address.q,
      mode: address.mode,
      ...rest,
      path: project ? [project, deep].filter(Boolean).join('/') : inside,
    });
  };
  const sendAtOnce = (event: { currentTarget: { form: HTMLFormElement | null } }): void =>
    event.currentTarget.form?.requestSubmit();
  const choice = (label: string, name: string, chosen: string, options: [value: string, label: string][]): VNode => (
    <label>
      {label}
      <select name={name} value={chosen} onChange={sendAtOnce}>
        {options.map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
    </label>
  );
  const trees = [...new Set([...(isInProject ? [tree] : []), ...names])].sort();
  return (
    <details open={matchMedia('(min-width: 861px)').matches}>
      <summary>{words.filters}</summary>
      <Form class="fields" onSend={send}>
        {choice(words.project, 'project', isInProject ? tree : '', [
          ['', words.allProjects],
          ...trees.map((name): [string, string] => [name, name]),
        ])}
        <label>
          {words.path}
          <input
            name="inside"
            key={`${isInProject} ${path}`}
            defaultValue={isInProject ? steps.join('/') : path}
            placeholder={words.pathHint}
            autocomplete="off"
          />
        </label>
        <label>
          {words.exclude}
          <input name="exclude" key={address.exclude} defaultValue={address.exclude} autocomplete="off" />
        </label>
        {choice(words.kind, 'kind', address.kind ?? '', [
          ['', words.anyKind],
          ['docs', words.docs],
          ['code', words.code],
          ['source', words.source],
        ])}
        {mode !== 'ranked' &&
          choice(
            words.context,
            'context',
            address.context ?? '',
            CONTEXTS.map((lines) => [lines, lines || '0']),
          )}
        <label class="check">
          <input type="checkbox" name="files" value="1" checked={Boolean(address.files)} onChange={sendAtOnce} />
          {words.filesOnly}
        </label>
        <button type="submit">{words.apply}</button>
      </Form>
    </details>
  );
}

/** A ranked search has no total, so the files that it has shown are counted. */
function Totals({
  view: { total, hits, files, onlyProject },
  address,
}: {
  view: SearchView;
  address: Address;
}): VNode | null {
  const paths = [...new Set([...hits, ...files].map(({ path }) => path))];
  const shown = tally(paths.map((path) => path.split('/')[0]));
  const groups = total?.groups ?? shown.map(([name, files]) => ({ name, files }));
  if (groups.length === 0 || (!total && address.path?.includes('@'))) return null;
  const glob = /(?:^|\/\*\*\/)([^/]*[*?][^/]*)$/.exec(address.path ?? '')?.[1];
  const hrefOfGroup = (name: string): string | undefined => {
    // Such a link would narrow nothing, and might widen the search.
    if (name === '.' || (onlyProject && groups.length === 1)) return undefined;
    return hrefOf({ ...address, path: [onlyProject, name, glob && `**/${glob}`].filter(Boolean).join('/') });
  };
  return (
    <nav class="totals">
      <h2>{!total ? words.amongShown : onlyProject ? words.filesByFolder : words.filesByProject}</h2>
      {groups.map(({ name, files }) => (
        <a key={name} href={hrefOfGroup(name)} style={{ '--share': `${(100 * files) / groups[0].files}%` }}>
          <span>{name}</span> <span class="count">{number(files)}</span>
        </a>
      ))}
    </nav>
  );
}
