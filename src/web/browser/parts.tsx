/** The small parts that many views use: icons, notes, paths, and what stands in for an answer that has not come. */
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Note, NoteLink } from '../views.ts';
import { type Address, hrefOf, placeScroll, visit } from './address.ts';
import { type Answer, isOwner } from './server.ts';
import { language, words } from './words.ts';

/** Strokes on a grid of 16. */
const ICONS = {
  search: 'M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0Zm-1.2 3.3L14 14',
  folder: 'M1.8 3.3h4.4l1.5 1.8h6.5v7.8H1.8Z',
  file: 'M3.3 1.8h6l3.4 3.4v9H3.3Zm5.7 0v3.7h3.7',
  sheet: 'M2 2.8h12v10.4H2Zm0 3.5h12M2 9.7h12M6.3 2.8v10.4',
  project: 'M3 12.5v-9A1.5 1.5 0 0 1 4.5 2H13v9H4.5a1.5 1.5 0 0 0 0 3H13v-3M6 5h4',
  chevron: 'm6 4 4 4-4 4',
  branch: 'M4.5 2v12m0-3.5c0-3 7-1 7-5m1.6-1.7a1.6 1.6 0 1 1-3.2 0 1.6 1.6 0 0 1 3.2 0Z',
  commit: 'M1 8h4.3m5.4 0H15m-4.3 0a2.7 2.7 0 1 1-5.4 0 2.7 2.7 0 0 1 5.4 0Z',
  external: 'M9.5 2.5h4v4m0-4-6 6M12 9.5v4H2.5V4h4',
  theme: 'M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0ZM8 2v12m0-9.5h4.5M8 7h5.8M8 9.5h5.7M8 12h4.2',
  close: 'm4 4 8 8m0-8-8 8',
  info: 'M14.2 8A6.2 6.2 0 1 1 1.8 8a6.2 6.2 0 0 1 12.4 0ZM8 7.5V11m0-6v.1',
  warning: 'M8 2 14.5 13.5h-13Zm0 4.5v3m0 2v.1',
};

export function Icon({ name }: { name: keyof typeof ICONS }): VNode {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

export const isWorkbook = (path: string): boolean => /\.xl[st][xm]?$/i.test(path);
/** Whether it names a file or folder of a commit's patch. */
export const isInPatch = (path: string): boolean => /^[^/]*@history\/\w+\/./.test(path);
export const baseName = (path: string): string => /([^/]*)\/?$/.exec(path)?.[1] ?? path;
export const projectOf = (path: string): string => path.split(/[/@]/)[0];

export function PathIcon({ path }: { path: string }): VNode {
  return <Icon name={path.endsWith('/') ? 'folder' : isWorkbook(path) ? 'sheet' : 'file'} />;
}

/** A path whose folders are dimmed. */
export function PathText({ path }: { path: string }): VNode {
  const at = path.lastIndexOf('/', path.length - 2) + 1;
  return (
    <span class="path">
      <span class="muted">{path.slice(0, at)}</span>
      {path.slice(at)}
    </span>
  );
}

export function PlaceLink({ path, line }: { path: string; line: number }): VNode {
  return (
    <a href={hrefOf({ path, lines: `${line}` })} title={path}>
      {baseName(path)}:{line}
    </a>
  );
}

export function Notes({
  notes,
  hrefOfQuery,
}: {
  notes: readonly Note[];
  hrefOfQuery?: (query: string) => string;
}): VNode {
  const href = (link: NoteLink): string =>
    'path' in link ? hrefOf(link) : (hrefOfQuery?.(link.query) ?? hrefOf({ ...visit.address, q: link.query }));
  return (
    <>
      {notes.map((note) => (
        <Notice key={note.en} tone={note.tone}>
          {note[language]}
          {note.links?.map((link) => (
            <a
              key={link.label}
              class="chip"
              href={href(link)}
              data-stay={hrefOfQuery && 'query' in link ? '' : undefined}
            >
              {link.label}
            </a>
          ))}
        </Notice>
      ))}
    </>
  );
}

export function Notice({ tone, children }: { tone: Note['tone']; children: ComponentChildren }): VNode {
  return (
    <div class={`note note-${tone}`} role={tone === 'error' ? 'alert' : 'status'}>
      <Icon name={tone === 'info' ? 'info' : tone === 'empty' ? 'search' : 'warning'} />
      <div>{children}</div>
    </div>
  );
}

/** Says that an answer is on its way, was refused, or cannot come. */
export function Waiting({ answer }: { answer: Omit<Answer<unknown>, 'value'> }): VNode | null {
  const { failure, isLoading, retry } = answer;
  if (failure?.notes) return <Notes notes={failure.notes} />;
  if (failure) {
    return (
      <Notice tone="error">
        <strong>{words.gone}</strong> {isOwner && words.goneBrowse}{' '}
        <button type="button" onClick={retry}>
          {words.retry}
        </button>
      </Notice>
    );
  }
  return isLoading ? (
    <div class="loading" role="status">
      {words.loading}
    </div>
  ) : null;
}

/** Names the browser's tab and, once the view is drawn, scrolls to where it belongs. */
export function useView(title: string, isDrawn: boolean): void {
  useLayoutEffect(() => {
    document.title = [title, 'project-index'].filter(Boolean).join(' · ');
    if (isDrawn) placeScroll();
  });
}

const nearnessListeners = new WeakMap<Element, (isNear: boolean) => void>();
const nearness = new IntersectionObserver(
  (entries) => {
    // Drawing anew would lose a selection that is being dragged across.
    const isSelecting = getSelection()?.type === 'Range';
    for (const { target, isIntersecting } of entries)
      if (isIntersecting || !isSelecting) nearnessListeners.get(target)?.(isIntersecting);
  },
  { rootMargin: '800px' },
);

/** Whether an element is in view or nearly so. Work that only the eye needs waits for that. */
export function useNearness<Kind extends Element>(): [ref: { current: Kind | null }, isNear: boolean] {
  const ref = useRef<Kind>(null);
  const [isNear, setNear] = useState(false);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    nearnessListeners.set(element, setNear);
    nearness.observe(element);
    return () => nearness.unobserve(element);
  }, []);
  return [ref, isNear];
}

/** An input method sends Enter to accept a word, and Escape to drop it. Safari ends the composition first, and sends 229. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** A form that the page handles itself, and that an input method's Enter does not send. */
export function Form({
  onSend,
  children,
  ...rest
}: {
  onSend(values: Record<string, string>): void;
  children: ComponentChildren;
  class?: string;
  role?: 'search';
}): VNode {
  return (
    <form
      {...rest}
      onKeyDown={(event) => event.key === 'Enter' && isComposing(event) && event.preventDefault()}
      onSubmit={(event) => {
        event.preventDefault();
        const values = [...new FormData(event.currentTarget, event.submitter)];
        onSend(Object.fromEntries(values.map(([name, value]) => [name, String(value)])));
      }}
    >
      {children}
    </form>
  );
}

/** A box that narrows a list to the entries with all of its words. */
export function useFilter(): [box: VNode, admits: (text: string) => boolean] {
  const [typed, setTyped] = useState('');
  const folded = (text: string): string => text.normalize('NFKC').toLowerCase();
  const wanted = folded(typed).split(/\s+/);
  const box = (
    <input
      type="search"
      aria-label={words.filter}
      placeholder={words.filter}
      onInput={(event) => setTyped(event.currentTarget.value)}
    />
  );
  return [box, (text) => typed === '' || wanted.every((word) => folded(text).includes(word))];
}

export function Table({ head, children }: { head: string[]; children: ComponentChildren }): VNode {
  return (
    <div class="card scrolls">
      <table class="table">
        <thead>
          <tr>
            {head.map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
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

export function Pager({ address, next }: { address: Address; next?: number }): VNode | null {
  const plain = address.view === 'history' ? address : { ...address, lines: undefined };
  return address.from || next ? (
    <nav class="pager">
      {address.from && (
        <a class="button" href={hrefOf({ ...plain, from: undefined })}>
          {words.firstPart}
        </a>
      )}
      {next && (
        <a class="button" href={hrefOf({ ...plain, from: `${next}` })} data-step>
          {words.nextPart}
        </a>
      )}
    </nav>
  ) : null;
}

/** Says how many entries a list leaves out, if any. */
export function AndMore({ count, class: style = 'muted' }: { count: number; class?: string }): VNode | null {
  return count > 0 ? <p class={style}>{words.andMore(count)}</p> : null;
}
