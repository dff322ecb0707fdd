/** The tree of a project's files. A folder is asked for when it is opened. */
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { hrefOf } from '../address.ts';
import { baseName, Icon, PathIcon, Waiting } from '../parts.tsx';
import { useAnswer } from '../server.ts';
import { words } from '../words.ts';

const TYPING_MS = 150;
const MOST_FOUND = 200;

export function FileTree({ tree, current }: { tree: string; current: string }): VNode {
  const [typed, setTyped] = useState('');
  const [wanted, setWanted] = useState('');
  const [isShown, setShown] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setWanted(typed.trim()), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  useEffect(() => setShown(false), [current]);
  return (
    <nav class={isShown ? 'tree is-shown' : 'tree'} aria-label={words.files} data-list>
      <button type="button" class="tree-switch" aria-expanded={isShown} onClick={() => setShown(!isShown)}>
        <Icon name="folder" /> {words.files}
      </button>
      <input
        id="go-to-file"
        type="search"
        aria-label={words.goToFile}
        placeholder={words.goToFile}
        autocomplete="off"
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      {wanted ? (
        <Found tree={tree} wanted={wanted} current={current} />
      ) : (
        <Entries folder={`${tree}/`} current={current} depth={0} />
      )}
    </nav>
  );
}

/** The files whose paths have these words in this order, in either case. */
function Found({ tree, wanted, current }: { tree: string; wanted: string; current: string }): VNode {
  const glob = wanted
    .slice(0, 100)
    .replace(/[*?[\]{},]/g, '?')
    .replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`)
    .replace(/\s+/g, '**');
  const answer = useAnswer('read', { path: `${tree}/**${glob}**` });
  const content = (answer.isLoading ? answer.earlier : answer.value)?.content;
  if (answer.failure?.notes) return <p class="blank">{words.nothing}</p>;
  if (content?.kind !== 'paths') return <Waiting answer={answer} />;
  const isInName = (path: string): number => Number(baseName(path).toLowerCase().includes(wanted.toLowerCase()));
  const paths = content.paths
    .map(({ path }) => path)
    .sort((a, b) => isInName(b) - isInName(a) || baseName(a).length - baseName(b).length);
  return (
    <ul>
      {paths.slice(0, MOST_FOUND).map((path) => (
        <li key={path}>
          <a href={hrefOf({ path })} title={path} aria-current={path === current ? 'page' : undefined} data-step>
            <PathIcon path={path} />
            <span>
              {baseName(path)} <small class="muted">{path.slice(tree.length + 1, -baseName(path).length)}</small>
            </span>
          </a>
        </li>
      ))}
    </ul>
  );
}

function Entries({ folder, current, depth }: { folder: string; current: string; depth: number }): VNode {
  const answer = useAnswer('read', { path: folder });
  const content = answer.value?.content;
  if (content?.kind !== 'folder') return <Waiting answer={answer} />;
  const { folders, files } = content;
  const isAlone = folders.length === 1 && files.length === 0;
  return (
    <ul>
      {folders.map(({ path }) => (
        <Folder key={path} path={path} current={current} depth={depth} startsOpen={isAlone} />
      ))}
      {files.map((path) => (
        <File key={path} path={path} isCurrent={path === current} depth={depth} />
      ))}
      {answer.value?.next && (
        <li style={{ '--depth': depth }}>
          <a href={hrefOf({ path: folder, from: `${answer.value.next}` })} data-step>
            {words.more}
          </a>
        </li>
      )}
    </ul>
  );
}

function Folder({
  path,
  current,
  depth,
  startsOpen,
}: {
  path: string;
  current: string;
  depth: number;
  startsOpen: boolean;
}): VNode {
  const holdsCurrent = current.startsWith(path);
  const [isOpen, setOpen] = useState(holdsCurrent || startsOpen);
  useLayoutEffect(() => {
    if (holdsCurrent) setOpen(true);
  }, [holdsCurrent, current]);
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    if (key === 'ArrowRight' || key === 'ArrowLeft') setOpen(key === 'ArrowRight');
  };
  return (
    <li style={{ '--depth': depth }}>
      <button
        type="button"
        aria-expanded={isOpen}
        aria-current={path === current ? 'page' : undefined}
        onClick={() => setOpen(!isOpen)}
        onKeyDown={onKeyDown}
        data-step
      >
        <Icon name="chevron" />
        <Icon name="folder" />
        <span>{baseName(path)}</span>
      </button>
      {isOpen && <Entries folder={path} current={current} depth={depth + 1} />}
    </li>
  );
}

function File({ path, isCurrent, depth }: { path: string; isCurrent: boolean; depth: number }): VNode {
  const ref = useRef<HTMLAnchorElement>(null);
  useEffect(() => {
    // `scrollIntoView` would move the window too.
    const [link, tree] = [ref.current, ref.current?.closest('nav')];
    if (!isCurrent || !link || !tree) return;
    const offset = link.getBoundingClientRect().top - tree.getBoundingClientRect().top;
    if (offset < 0 || offset > tree.clientHeight - 2 * link.clientHeight)
      tree.scrollTop += offset - tree.clientHeight / 2;
  }, [isCurrent]);
  return (
    <li style={{ '--depth': depth }}>
      <a
        ref={ref}
        class="leaf"
        href={hrefOf({ path })}
        title={baseName(path)}
        aria-current={isCurrent ? 'page' : undefined}
        data-step
      >
        <PathIcon path={path} />
        <span>{baseName(path)}</span>
      </a>
    </li>
  );
}
