import type { Place } from '../../search/paths.ts';
import type { Tree } from '../../store/snapshot.ts';
import { counted, shortDate } from '../../text/phrases.ts';
import { printableLine } from '../../text/printable.ts';
import type { Call } from '../index-access.ts';
import { stateWords } from '../stale-remarks.ts';
import { revisionOf, versionLines } from '../versions/facts.ts';
import type { Readable } from './page.ts';

const UNITS: [name: string, ms: number][] = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
];

function ageOf(iso: string, now = Date.now()): string {
  const age = now - Date.parse(iso);
  const unit = UNITS.find(([, ms]) => age >= ms);
  return unit ? `${counted(Math.floor(age / unit[1]), unit[0])} ago` : 'just now';
}

/** How large and how fresh a project is. `state` is what a look at its checkout found. */
export function factsOf(project: Tree, state: string | undefined): string {
  const { files, commit, builtAt, fetchedAt } = project;
  const language = project.japaneseDocs && 'docs in Japanese';
  const facts = [
    counted(files.length, 'file'),
    language,
    revisionOf(project),
    commit && `commit ${commit.slice(0, 7)}`,
  ];
  const time = fetchedAt ?? builtAt;
  const indexed = `${fetchedAt ? 'fetched' : 'indexed'} ${shortDate(time)} (${ageOf(time)})`;
  return [...facts, indexed, state].filter(Boolean).join(', ');
}

export async function projectList({ searcher, states }: Call): Promise<Readable> {
  const { projects } = searcher;
  const found = await states.ofProjects(projects);
  const lines = projects.flatMap((project, at) => {
    const about = project.description ? `${printableLine(project.description)}; ` : '';
    const versions = versionLines(searcher, project).map((line) => `  ${line}`);
    return [`${project.name}  ${about}${factsOf(project, stateWords(found[at]))}`, ...versions];
  });
  return { path: '.', title: 'projects', lines };
}

/** A folder's own entries, each with the files that it stands for. A subfolder's path ends with `/`. */
export function entriesOf({ project, path, start, end }: Place): Map<string, string[]> {
  const prefixLength = path === '' ? 0 : path.length + 1;
  const entries = new Map<string, string[]>();
  for (const file of project.files.slice(start - project.firstFile, end - project.firstFile)) {
    const entry = file.slice(0, file.indexOf('/', prefixLength) + 1 || undefined);
    if (!entries.get(entry)?.push(file)) entries.set(entry, [file]);
  }
  return entries;
}

export function folderListing(place: Place): Readable {
  const { name } = place.project;
  const entries = [...entriesOf(place)];
  const folders = entries.filter(([entry]) => entry.endsWith('/'));
  const files = entries.filter(([entry]) => !entry.endsWith('/'));
  return {
    path: place.path === '' ? `${name}/` : `${name}/${place.path}/`,
    lines: [
      ...folders.map(([folder, files]) => `${name}/${folder}  ${counted(files.length, 'file')}`),
      ...files.map(([file]) => `${name}/${file}`),
    ],
  };
}
