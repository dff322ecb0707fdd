/** Whatever a path names, inside its project's frame: the path's steps, the project's tabs and the tree of files. */
import { Fragment, type VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { ProjectAbilities, ReadView } from '../views.ts';
import { type Address, hrefOf } from './address.ts';
import { FileTree } from './file/file-tree.tsx';
import { FileView, formOf } from './file/file-view.tsx';
import { baseName, Icon, isInPatch, Notes, Pager, useView, Waiting } from './parts.tsx';
import { Commits, Comparison, LineHistory, Patch } from './past/commits.tsx';
import { DiffCard } from './past/diff.tsx';
import { Versions } from './past/versions.tsx';
import { Dependencies } from './project/dependencies.tsx';
import { Folder, Overview, Paths, ProjectCards } from './project/projects.tsx';
import { Routes } from './project/routes.tsx';
import { isOwner, useAnswer } from './server.ts';
import { words } from './words.ts';

const SECTIONS = ['history', 'routes', 'dependencies'];

/** The arguments of `read_file` for an address. A file is read whole, so selecting other lines asks nothing. */
function argumentsOf({ path = '', view = '', lines, from }: Address): object {
  const isOfLines = lines && (view === 'history' || isInPatch(path));
  return {
    path: isOfLines ? `${path}:${lines}` : path,
    section: SECTIONS.includes(view) ? `:${view}` : undefined,
    start_line: from,
  };
}

/** `onTree` is told which tree is being read, since only the server knows where a version's name ends. */
export function PathPage({ address: wanted, onTree }: { address: Address; onTree(tree?: string): void }): VNode {
  const answer = useAnswer('read', argumentsOf(wanted));
  // The last view stays until the next has come, so that the page does not flash.
  const last = useRef<{ view: ReadView; address: Address } | undefined>(undefined);
  // The path may be any that the tool takes: only the end of one, or one with its lines.
  const { lines = /:(\d+(-\d+)?)$/.exec(wanted.path ?? '')?.[1] } = wanted;
  if (answer.value) last.current = { view: answer.value, address: { ...wanted, path: answer.value.path, lines } };
  const { view, address = wanted } = last.current ?? {};
  const content = view?.content;
  useEffect(() => {
    onTree(view?.tree);
    return () => onTree(undefined);
  }, [view?.tree]);
  const isMarkdown = answer.value && content?.kind === 'file' && formOf(content, address).form === 'markdown';
  useView(baseName(wanted.path ?? ''), !answer.isLoading && !isMarkdown);
  if (!view || !content || answer.failure) {
    return (
      <main class="page" tabindex={-1}>
        {answer.failure && <h1 class="steps">{wanted.path}</h1>}
        <Waiting answer={answer} />
      </main>
    );
  }
  const tab = tabOf(view, address);
  const tree = tab === 'files' && content.kind !== 'overview' ? view.tree : undefined;
  return (
    <>
      {view.project && <ProjectTabs project={view.project} tree={view.tree} current={tab} />}
      <div class={tree ? 'with-tree' : undefined}>
        {tree && <FileTree key={tree} tree={tree} current={view.path} />}
        <main
          class={tree || tab === 'commits' || tab === 'versions' ? 'page is-wide' : 'page'}
          tabindex={-1}
          aria-busy={answer.isLoading}
        >
          <Waiting answer={answer} />
          {view.tree && view.path !== view.tree && <Steps view={view} />}
          {content.kind !== 'patch' && <Notes notes={view.notes} />}
          <Fragment key={view.path}>{bodyOf(view, address)}</Fragment>
          <Pager address={address} next={view.next} />
        </main>
      </div>
    </>
  );
}

function bodyOf(view: ReadView, address: Address): VNode {
  const { content, path, project } = view;
  if (address.view === 'versions' && project) return <Versions project={project.name} />;
  switch (content.kind) {
    case 'file':
      return <FileView view={view} file={content} address={address} />;
    case 'folder':
      return <Folder view={view} />;
    case 'paths':
      return <Paths paths={content.paths} lines={address.lines} />;
    case 'projects':
      return <ProjectCards projects={content.projects} />;
    case 'overview':
      return <Overview overview={content} />;
    case 'commits':
      return <Commits view={view} {...content} />;
    case 'patch':
      return <Patch view={view} {...content} />;
    case 'line history':
      return <LineHistory view={view} lines={address.lines} {...content} />;
    case 'comparison':
      return <Comparison view={view} {...content} />;
    case 'diff':
      return (
        <>
          <h1 class="steps">{path}</h1>
          {content.files.map((diff) => (
            <DiffCard key={diff.after ?? diff.before} diff={diff} />
          ))}
        </>
      );
    case 'dependencies':
      return <Dependencies project={project?.name ?? path} {...content} />;
    case 'routes':
      return <Routes routes={content.routes} />;
    case 'text':
      return <pre class="card message">{content.lines.join('\n')}</pre>;
  }
}

type Tab = 'files' | 'commits' | 'versions' | 'routes' | 'dependencies' | 'packages' | 'served';

function tabOf({ content: { kind }, path }: ReadView, { view }: Address): Tab {
  if (view === 'versions' || kind === 'comparison' || kind === 'diff') return 'versions';
  if (kind === 'patch' || kind === 'line history' || /^[^/]*@history\b/.test(path)) return 'commits';
  if (kind === 'commits' || kind === 'routes' || kind === 'dependencies') return kind;
  return path.endsWith('@deps') ? 'packages' : 'files';
}

function ProjectTabs({
  project,
  tree = project.name,
  current,
}: {
  project: ProjectAbilities;
  tree?: string;
  current: Tab;
}): VNode {
  const { name } = project;
  const tabs: [Tab, Address | false][] = [
    ['files', { path: tree }],
    ['commits', project.hasHistory && (tree === name ? { path: `${name}@history` } : { path: tree, view: 'history' })],
    ['versions', project.hasVersions && { path: name, view: 'versions' }],
    ['routes', { path: tree, view: 'routes' }],
    ['dependencies', { path: tree, view: 'dependencies' }],
    ['packages', project.hasPackages && { path: `${name}@deps` }],
    ['served', isOwner && { path: name, view: 'served' }],
  ];
  return (
    <nav class="tabs" aria-label={name}>
      <a class="project-name" href={hrefOf({ path: name })}>
        <Icon name="project" /> {name}
      </a>
      {tree !== name && <span class="badge badge-accent">{tree.slice(name.length)}</span>}
      {tabs.map(
        ([tab, to]) =>
          to && (
            <a key={tab} href={hrefOf(to)} aria-current={tab === current ? 'page' : undefined}>
              {words[tab]}
            </a>
          ),
      )}
    </nav>
  );
}

function Steps({ view: { path, tree = '', content, project } }: { view: ReadView }): VNode {
  const steps = [tree, ...path.slice(tree.length).split('/').filter(Boolean)];
  const isHere = content.kind === 'file' || content.kind === 'folder';
  return (
    <div class="bar">
      <h1 class="steps grows">
        {steps.map((step, at) => {
          const isLast = at === steps.length - 1;
          const href = hrefOf({ path: isLast ? path : `${steps.slice(0, at + 1).join('/')}/` });
          return [
            at > 0 && (
              <span key="/" class="muted">
                /
              </span>
            ),
            isLast && isHere ? (
              <strong key={href}>{step}</strong>
            ) : (
              <a key={href} href={href}>
                {step}
              </a>
            ),
          ];
        })}
      </h1>
      {content.kind === 'folder' && project?.hasHistory && (
        <a class="button" href={hrefOf({ path, view: 'history' })}>
          {words.history}
        </a>
      )}
    </div>
  );
}
