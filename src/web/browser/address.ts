/** The address of each view, moving between views, and where the window is scrolled to afterwards. */

import type { LineRange } from '../../text/lines.ts';
import type { FileSpan } from '../views.ts';

const PARTS = [
  'q',
  'mode',
  'path',
  'lines',
  'view',
  'sheet',
  'heading',
  'name',
  'kind',
  'exclude',
  'context',
  'files',
  'from',
] as const;

/** With `q` it is a search, which `path` narrows. All of it is in the query string, so a proxy may move the page. */
export type Address = { [Part in (typeof PARTS)[number]]?: string };

interface Visit {
  address: Address;
  /** Where the window belongs once the view is drawn: where it was left, at the selected lines, or where it is. */
  scroll: number | 'selection' | 'stay';
  /** Back and Forward show what was shown before, with no new question. */
  isReturn: boolean;
}

export let visit = visitHere(false);
let redraw = (): void => {};

function visitHere(isReturn: boolean): Visit {
  const given = new URLSearchParams(location.search);
  const address: Address = Object.fromEntries(
    PARTS.flatMap((part) => (given.get(part) ? [[part, given.get(part)]] : [])),
  );
  return { address, scroll: history.state?.scroll ?? 'selection', isReturn };
}

export function hrefOf(address: Address): string {
  const readable = (value: string): string => encodeURIComponent(value).replace(/%(2F|3A|40)/g, decodeURIComponent);
  const pairs = PARTS.flatMap((part) => (address[part] ? `${part}=${readable(address[part])}` : []));
  return pairs.length > 0 ? `?${pairs.join('&')}` : './';
}

export function go(to: Address | string, { stays = false, replaces = false } = {}): void {
  const url = new URL(typeof to === 'string' ? to : hrefOf(to), location.href);
  rememberScroll();
  history[replaces || url.href === location.href ? 'replaceState' : 'pushState'](null, '', url);
  visit = { ...visitHere(false), scroll: stays ? 'stay' : 'selection' };
  redraw();
}

function rememberScroll(): void {
  if (visit.scroll === 'stay') history.replaceState({ scroll: scrollY }, '');
}

/** A view calls it once it is drawn. It acts once for each visit. */
export function placeScroll(): void {
  const { scroll } = visit;
  if (scroll === 'stay' || document.querySelector('main[aria-busy="true"]')) return;
  visit.scroll = 'stay';
  const selected = document.querySelector('main .is-selected');
  // A sheet scrolls within its own pane, so this is needed even where the window's place is known.
  selected?.scrollIntoView({ block: 'start', inline: 'nearest' });
  if (scroll !== 'selection') scrollTo(0, scroll);
  else if (!selected || selected.closest('.sheet')) scrollTo(0, 0);
}

/** Every link of the page is a real one, so it can be copied or opened in a new tab. A plain click is taken over. */
export function followAddresses(onChange: () => void): void {
  redraw = onChange;
  visit = visitHere(false);
  history.scrollRestoration = 'manual';
  let resting: number | undefined;
  addEventListener('scroll', () => {
    clearTimeout(resting);
    resting = setTimeout(rememberScroll, 200);
  });
  addEventListener('popstate', () => {
    visit = visitHere(true);
    redraw();
  });
  document.addEventListener('click', (event) => {
    const link = event.target instanceof Element ? event.target.closest('a') : null;
    const href = link?.getAttribute('href') ?? '';
    const isPlain = !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
    if (!isPlain || !/^(\?|\.\/$)/.test(href)) return;
    event.preventDefault();
    go(href, { stays: link?.hasAttribute('data-stay') });
  });
}

export function parseLines(lines = ''): LineRange | undefined {
  const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(lines) ?? [];
  return first === undefined ? undefined : { first: Math.min(+first, +last), last: Math.max(+first, +last) };
}

export function linesText({ first, last }: LineRange): string {
  return first === last ? `${first}` : `${first}-${last}`;
}

export function isWithin(line: number, range?: LineRange): boolean {
  return range !== undefined && range.first <= line && line <= range.last;
}

export function spanHref({ path, ...range }: FileSpan): string {
  return hrefOf({ path, lines: range.last < range.first ? undefined : linesText(range) });
}
