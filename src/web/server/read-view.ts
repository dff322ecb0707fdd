/**
 * Turns a read's typed reply into what the page shows. A reply holds whole trees, with their roots and the files that
 * they withhold, so each fact is picked by name and nothing is passed on whole.
 */
import { isHistory, pastTreesOf, projectBeforeAt, splitInstalledPath } from '../../search/paths.ts';
import type { Searcher } from '../../search/searcher.ts';
import type { Tree } from '../../store/snapshot.ts';
import { Trait } from '../../text/file-traits.ts';
import { fileTypeOf } from '../../text/file-types.ts';
import { namedSections } from '../../text/page.ts';
import { hasWholePast } from '../../tools/ask-past.ts';
import { wordContent } from '../../tools/render/content-lines.ts';
import { pinText } from '../../tools/render/dependency-words.ts';
import { installedLines } from '../../tools/render/installed-words.ts';
import type { DependencyList, LinkedUse } from '../../tools/reply/dependency-reply.ts';
import { leftOutRemarks } from '../../tools/reply/remark.ts';
import type { ProjectFacts, ReadContent, ReadReply } from '../../tools/reply/reply.ts';
import { projectOf } from '../../tools/tree-paths.ts';
import type { Commit, Content, Dependency, FileContent, ProjectAbilities, ProjectSummary, ReadView } from '../views.ts';
import { fileDiffs, hunkOfLines } from './diff-view.ts';
import { hostLink } from './host-link.ts';
import { remarkNotes } from './remark-notes.ts';

/** The most that one part holds. */
const PART = { entries: 2000, commits: 100, changes: 100, lines: 100_000, characters: 4_000_000 };
const LINES_PER_READ = 1000;

type Part = Pick<ReadView, 'content' | 'next'>;

export function readView(reply: ReadReply, searcher: Searcher): ReadView {
  const { path, content } = reply;
  const tree = searcher.locate(path)?.project;
  const project = tree ? projectOf(searcher, tree) : projectBeforeAt(searcher, path);
  const part = content.kind === 'file' ? filePart(reply, content, searcher, project) : listPart(reply, searcher);
  return {
    path,
    project: project && abilitiesOf(searcher, project),
    tree: tree && !isHistory(tree) ? tree.name : undefined,
    ...part,
    notes: remarkNotes([...(reply.remarks ?? []), ...leftOutRemarks(content.kind === 'file' ? content.leftOut : [])]),
  };
}

function abilitiesOf(searcher: Searcher, project: Tree): ProjectAbilities {
  const kinds = pastTreesOf(searcher, project).flatMap(({ kind, isMounted }) => (isMounted ? [] : kind));
  return {
    name: project.name,
    hasHistory: hasWholePast(project) || kinds.includes('history'),
    hasWholePast: hasWholePast(project),
    hasVersions: hasWholePast(project) || kinds.includes('version'),
    hasPackages: project.rules.installed ?? false,
  };
}

/** A file comes whole, whichever lines were asked for. Only one that is too long for a part starts at those. */
function filePart(
  { path, range }: ReadReply,
  { inFile }: ReadContent & { kind: 'file' },
  searcher: Searcher,
  project?: Tree,
): Part {
  const place = searcher.locate(path);
  const [file] = place ? searcher.list(place) : [];
  const all = searcher.lines(file);
  const readFrom = (start: number): string[] => {
    const lines: string[] = [];
    for (let size = 0; start + lines.length < all.length && lines.length < PART.lines && size < PART.characters; ) {
      const more = all.slice(start + lines.length, start + lines.length + LINES_PER_READ);
      lines.push(...more);
      size += more.reduce((sum, line) => sum + line.length, 0);
    }
    return lines;
  };
  const { first: askedFirst, last: askedLast = all.length } = inFile ?? {
    first: range.start_line,
    last: range.end_line,
  };
  const top = readFrom(0);
  const first = top.length < all.length && askedFirst ? Math.min(askedFirst, all.length) : 1;
  const lines = first === 1 ? top : readFrom(first - 1);
  if (isHistory(file.project)) return { content: { kind: 'patch', id: file.relativePath, message: top, files: [] } };
  const details = searcher.details(file);
  const content: FileContent = {
    kind: 'file',
    format: fileTypeOf(path, lines[0]).format,
    isDocument: (file.traits & Trait.extracted) !== 0,
    first,
    total: all.length,
    lines,
    asked: askedFirst ? { first: askedFirst, last: askedLast } : undefined,
    outline: namedSections(details).map(({ section, trail }) => ({ ...section, depth: trail.length })),
    tables: details.outline.filter(({ kind }) => kind === 'table').map(({ line, last }) => ({ first: line, last })),
    host:
      project && !splitInstalledPath(searcher, path)
        ? hostLink(project, file.project.commit, file.relativePath)
        : undefined,
  };
  return { content, next: first + lines.length <= all.length ? first + lines.length : undefined };
}

function listPart({ path, content, range }: ReadReply, searcher: Searcher): Part {
  const start = (range.start_line ?? 1) - 1;
  const paged = <Item>(all: readonly Item[], size: number, show: (items: Item[]) => Content): Part => ({
    content: show(all.slice(start, start + size)),
    next: start + size < all.length ? start + size + 1 : undefined,
  });
  switch (content.kind) {
    case 'folder':
      return paged([...content.folders, ...content.files], PART.entries, (entries) => ({
        kind: 'folder',
        folders: entries.filter((entry) => typeof entry !== 'string'),
        files: entries.filter((entry) => typeof entry === 'string'),
      }));
    case 'paths':
      return paged(content.paths, PART.entries, (paths) => ({ kind: 'paths', paths: paths.map((path) => ({ path })) }));
    case 'places':
      return paged(content.places, PART.entries, (places) => ({
        kind: 'paths',
        paths: places.map(({ path, first, last, trail }) => ({
          path,
          lines: `${first}-${last}`,
          detail: trail.at(-1),
        })),
      }));
    case 'installed':
      return paged(installedLines(content), PART.entries, (lines) => ({
        kind: 'paths',
        paths: lines.map((line) => line.split('  ')).map(([path, ...rest]) => ({ path, detail: rest.join(' ') })),
      }));
    case 'projects':
      return { content: { kind: 'projects', projects: content.projects.map(projectSummary) } };
    case 'overview': {
      const { summary, docs, entryPoints, related, modules, languages, frameworks } = content.overview;
      const facts = {
        summary,
        docs: docs.map(({ path }) => path),
        entryPoints,
        modules: modules.map(({ path }) => path),
        stack: [...languages, ...frameworks],
        used: related.used,
        users: related.users,
      };
      return { content: { kind: 'overview', ...projectSummary(content.overview), ...facts } };
    }
    case 'commits':
      return paged(content.commits, PART.commits, (commits) => ({ kind: 'commits', commits: commits.map(commitOf) }));
    case 'comparison': {
      const inside = searcher.locateComparison(path)?.inside;
      return paged(content.changes, PART.changes, (changes) => ({
        kind: 'comparison',
        comparison: inside ? path.slice(0, -inside.length - 1) : path,
        total: content.changes.length,
        changes: changes.map(({ path, before, after, lineCounts, definitions = [] }) => ({
          path,
          change: !before ? 'added' : !after ? 'removed' : 'changed',
          added: lineCounts?.added,
          removed: lineCounts?.removed,
          definitions: definitions.map(({ before, after }) => ({ before, after })),
        })),
        sides: content.commits.map(({ side, commits }) => ({
          side,
          total: commits.length,
          commits: commits.slice(0, PART.entries).map(commitOf),
        })),
      }));
    }
    case 'diff': {
      const { file, diff } = content;
      const files = fileDiffs([{ before: diff.before && file, after: diff.after && file, diff }]);
      return { content: { kind: 'diff', files } };
    }
    case 'patch': {
      const { message } = content;
      const files = fileDiffs(content.files);
      return {
        content:
          message.length > 0 ? { kind: 'patch', id: path.split('/')[1], message, files } : { kind: 'diff', files },
      };
    }
    case 'line history': {
      const { uncommitted, entries } = content.history;
      const all = [
        ...(uncommitted ? [{ hunks: [hunkOfLines(uncommitted)] }] : []),
        ...entries.map((entry) => ({ commit: commitOf(entry), hunks: entry.diffs.map(hunkOfLines) })),
      ];
      return paged(all, PART.commits, (entries) => ({ kind: 'line history', file: content.file, entries }));
    }
    case 'dependencies':
      return { content: dependenciesContent(content) };
    case 'routes':
      return paged(content.routes, PART.entries, (routes) => ({
        kind: 'routes',
        routes: routes.map(({ method, route, path, line, handler, isTest }) => ({
          method,
          route,
          path,
          line,
          handler,
          isTest,
        })),
      }));
    default: {
      const { lines } = wordContent(content);
      return paged(lines.slice(0, lines.length), PART.entries, (lines) => ({ kind: 'text', lines }));
    }
  }
}

export function projectSummary({ project, state, pastTrees }: ProjectFacts): ProjectSummary {
  const { name, description, files, ref, branch, commit, builtAt, fetchedAt, behind } = project;
  return {
    name,
    description,
    fileCount: files.length,
    ref: branch ?? ref,
    commit: commit?.slice(0, 7),
    indexedAt: fetchedAt ?? builtAt,
    state: state.state,
    behind,
    commitCount: pastTrees.find(({ kind }) => kind === 'history')?.files.length,
  };
}

/** A commit that was read from git for a file's history also has its author and that file's names. */
function commitOf(commit: Omit<Commit, 'file'> & { before?: string; after?: string }): Commit {
  const { id, date, subject, author, before, after } = commit;
  return { id, date, subject, author, file: after ?? before };
}

function dependenciesContent({ uses, dependents }: DependencyList): Content {
  const dependency = ({ name, pin, scope, stated }: LinkedUse['use'], links: LinkedUse[]): Dependency => ({
    name,
    version: pinText(pin),
    isUnresolved: pin.kind === 'unresolved',
    scope,
    stated: { path: stated.path, line: stated.line },
    providers: links.map(({ provider, path }) => ({ project: provider.project.name, path })),
  });
  return {
    kind: 'dependencies',
    uses: uses.map(({ use, links }) => ({ ...dependency(use, links), manifest: `${use.tree.name}/${use.manifest}` })),
    dependents: dependents.map((link) => ({ ...dependency(link.use, [link]), project: link.use.tree.name })),
  };
}
