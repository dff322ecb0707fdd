/** The frame of the page, and which view an address names. */
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type Address, hrefOf, visit } from './address.ts';
import { LogPage } from './owner/log-page.tsx';
import { ServedPage } from './owner/served-page.tsx';
import { Icon } from './parts.tsx';
import { PathPage } from './path-page.tsx';
import { GraphPage } from './project/dependencies.tsx';
import { HomePage } from './project/projects.tsx';
import { SearchBox } from './search/search-box.tsx';
import { SearchPage } from './search/search-page.tsx';
import { hasLog, isOwner, session } from './server.ts';
import { SignInPage } from './sign-in.tsx';
import { switchLanguage, words } from './words.ts';

const THEME_KEY = 'project-index.theme';
const theme = document.documentElement.dataset;
theme.theme = localStorage.getItem(THEME_KEY) ?? 'system';

/** A choice that agrees with the system's is forgotten, so that the page follows the system again. */
function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  theme.theme = theme.theme === 'system' || theme.theme === system ? (system === 'dark' ? 'light' : 'dark') : 'system';
  localStorage.setItem(THEME_KEY, theme.theme);
}

export function App({ redraw }: { redraw(): void }): VNode {
  const { address } = visit;
  const [tree, setTree] = useState<string>();

  const sections: [view: string | undefined, label: string][] = [
    [undefined, words.projects],
    ['graph', words.dependencies],
  ];
  if (isOwner) sections.push(['served', words.served]);
  if (hasLog) sections.push(['log', words.log]);
  const isIn = (view?: string): boolean => !address.q && address.view === view && (view !== undefined || !address.path);
  return (
    <>
      <button type="button" class="skip" onClick={() => document.querySelector<HTMLElement>('main')?.focus()}>
        {words.skipToContent}
      </button>
      <header class="top">
        <a class="brand" href="./">
          <img src="assets/icon.svg" alt="" width="24" height="24" />
          <span>project-index</span>
        </a>
        {!session.lacks && <SearchBox address={address} tree={tree} />}
        <nav>
          {!session.lacks &&
            sections.map(([view, label]) => (
              <a key={label} href={hrefOf({ view })} aria-current={isIn(view) ? 'page' : undefined}>
                {label}
              </a>
            ))}
        </nav>
        <div class="switches">
          {!isOwner && session.token && !session.lacks && (
            <button type="button" class="plain" onClick={() => session.keep(null)}>
              {words.signOut}
            </button>
          )}
          <button
            type="button"
            class="plain"
            onClick={() => {
              switchLanguage();
              redraw();
            }}
          >
            {words.otherLanguage}
          </button>
          <button
            type="button"
            class="plain"
            onClick={switchTheme}
            aria-label={words.switchTheme}
            title={words.switchTheme}
          >
            <Icon name="theme" />
          </button>
        </div>
      </header>
      {session.lacks ? <SignInPage /> : viewOf(address, setTree)}
    </>
  );
}

function viewOf(address: Address, onTree: (tree?: string) => void): VNode {
  const { q, view, path } = address;
  if (q) return <SearchPage address={address} />;
  if (view === 'graph') return <GraphPage />;
  if (view === 'served' && isOwner) return <ServedPage name={path} />;
  if (view === 'log' && isOwner) return <LogPage from={address.from} />;
  return path ? <PathPage address={address} onTree={onTree} /> : <HomePage />;
}
