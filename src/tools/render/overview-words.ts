/** Words a project's overview. Each part has its own room, so that a large project's takes no more than about 600 tokens. */

import { groupBy } from '../../collections.ts';
import { bytesOfLines, clipEnd } from '../../text/clip.ts';
import { counted } from '../../text/phrases.ts';
import { printableLine } from '../../text/printable.ts';
import type { FolderSummary, ModuleSummary, Overview, Stack } from '../reply/reply.ts';
import { relatedLines } from './dependency-words.ts';
import { leadingWithin } from './labels.ts';

/** In bytes. Modules say more than folders do, so where there are some, they take half of the other lists' room. */
const ROOM = {
  about: 300,
  docs: 290,
  entryPoints: 200,
  automation: 130,
  layout: 440,
  modules: 1000,
  moduleSummary: 90,
};
const FRAMEWORKS_SHOWN = { project: 6, module: 2 };

/** `facts` are the lines that the list of projects has about it too. */
export function overviewLines(overview: Overview, facts: readonly string[]): string[] {
  const { project, summary, docs, entryPoints, layout, modules } = overview;
  const aboutBytes = ROOM.about / (project.description ? 1.5 : 1);
  const part = (heading: string, entries: readonly string[], room: number): string[] => {
    const lines = entries.map((entry) => `${project.name}/${entry}`);
    const shown = leadingWithin(lines, modules.length > 2 ? room / 2 : room, '');
    return shown.length > 0 ? [heading, ...shown] : [];
  };
  const docsEntries = docs.map(({ path, count }) => (count ? `${path}  ${counted(count, 'document')}` : path));
  const stack = stackWords(overview, FRAMEWORKS_SHOWN.project);
  return [
    ...[project.description, summary].flatMap((words) =>
      words ? `About: ${clipEnd(printableLine(words), aboutBytes)}` : [],
    ),
    ...(stack ? [`Built with: ${stack}`] : []),
    ...facts,
    ...relatedLines(overview.related),
    ...(modules.length > 0 ? ['Modules:', ...moduleLines(project.name, modules)] : []),
    ...part('Docs:', docsEntries, ROOM.docs),
    ...part('Entry points:', entryPoints, ROOM.entryPoints),
    ...part('Scripts and CI:', overview.automation, ROOM.automation),
    ...part(`Layout (read ${project.name}/ for all of it):`, layout.map(layoutEntry), ROOM.layout),
  ];
}

function stackWords({ languages, frameworks }: Stack, most: number): string {
  const others = frameworks.filter((name) => !languages.includes(name));
  return [languages, others.slice(0, most)].flatMap((names) => names.join(', ') || []).join('; ');
}

/** As much about each as there is room for. Where there is none, their names under their folders. */
function moduleLines(project: string, modules: readonly ModuleSummary[]): string[] {
  const line = (module: ModuleSummary, summary = ''): string => {
    const stack = stackWords(module, FRAMEWORKS_SHOWN.module);
    return `${project}/${module.path}  ${[stack, summary].filter(Boolean).join('. ')}`;
  };
  // Words that several modules share are their project's slogan.
  const ownSummary = ({ summary = '' }: ModuleSummary): string =>
    modules.filter((other) => other.summary === summary).length === 1 ? summary : '';
  const described = modules.map((each) => line(each, clipEnd(printableLine(ownSummary(each)), ROOM.moduleSummary)));
  const fitting = [described, modules.map((each) => line(each))].find((lines) => bytesOfLines(lines) <= ROOM.modules);
  if (fitting) return fitting;

  const paths = modules.toSorted((a, b) => b.fileCount - a.fileCount).map(({ path }) => path);
  const shown = leadingWithin(paths, ROOM.modules * 0.8, '');
  const byParent = groupBy(shown.sort(), (path) => path.replace(/[^/]+\/$/, ''));
  const lines = [...byParent].map(
    ([parent, inside]) => `${project}/${parent}  ${inside.map((path) => path.slice(parent.length, -1)).join(', ')}`,
  );
  return shown.length < paths.length ? [...lines, `and ${paths.length - shown.length} smaller ones`] : lines;
}

function layoutEntry({ path, fileCount, isDirectOnly, extensions }: FolderSummary): string {
  const files = `${counted(fileCount, 'file')}${isDirectOnly ? ' directly' : ''}`;
  return `${path}  ${[files, ...extensions.slice(0, 2)].join(' ')}`;
}
