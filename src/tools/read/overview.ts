import { lookUp } from '../../search/paths.ts';
import type { Place, Searcher } from '../../search/searcher.ts';
import type { Tree } from '../../store/snapshot.ts';
import { bytesOf, clipEnd } from '../../text/clip.ts';
import { Trait } from '../../text/file-traits.ts';
import { counted } from '../../text/phrases.ts';
import { printableLine } from '../../text/printable.ts';
import type { Call } from '../index-access.ts';
import { stateWords } from '../stale-remarks.ts';
import { versionLines } from '../versions/facts.ts';
import { entriesOf, factsOf } from './listings.ts';
import type { Readable } from './page.ts';

/** Bytes for each part. Together they keep an overview within 600 tokens. */
const ROOM = { about: 300, docs: 290, entryPoints: 200, layout: 440 };

const README = /^(docs?\/)?readme([._-]\w+)?(\.\w+)?$/i;
const MANIFEST =
  /^(package\.json|pyproject\.toml|setup\.py|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?|composer\.json|mix\.exs|pubspec\.yaml|Package\.swift|CMakeLists\.txt|Makefile|[^/]+\.(sln|gemspec|cabal))$/;
const ENTRY_POINT =
  /(^|\/)(index|main|__main__|__init__|app|server|cli|lib|manage|program|\w*application|openapi|swagger)\.\w+$/i;
const SIDE_MATTER =
  Trait.test | Trait.example | Trait.vendored | Trait.generated | Trait.changelog | Trait.foreignEdition;

/** What a project is, where to start reading, and how it is laid out. */
export async function overviewOf({ searcher, states }: Call, place: Place): Promise<Readable> {
  const { project } = place;
  const main = searcher
    .list(place)
    .map(({ relativePath: path, traits }) => ({ path, traits, depth: path.split('/').length }))
    .filter(({ traits, path }) => !(traits & SIDE_MATTER) && !/(^|\/)(\.|licen[cs]e|copying)/i.test(path))
    .sort((a, b) => a.depth - b.depth);
  const docs = main.filter(({ traits }) => traits & Trait.docs).map(({ path }) => path);
  const readmes = docs.filter((path) => README.test(path)).sort((a, b) => a.length - b.length);
  const code = main.filter(({ traits }) => !(traits & Trait.docs)).map(({ path }) => path);
  const entryPoints = [
    ...code.filter((path) => MANIFEST.test(path)).slice(0, 2),
    ...namedByPackage(searcher, project),
    ...code.filter((path) => ENTRY_POINT.test(path) || path.replace(/^.*\/|\.\w+$/g, '') === project.name),
  ];
  const about = [
    project.description,
    readmes.length > 0 ? openingOf(textOf(searcher, project, readmes[0])) : packageOf(searcher, project).description,
  ];
  const named = (entries: string[]): string[] => [...new Set(entries)].map((entry) => `${project.name}/${entry}`);
  const lines = [
    ...about.flatMap((words) =>
      typeof words === 'string' && words !== ''
        ? [`About: ${clipEnd(printableLine(words), ROOM.about / (project.description ? 1.5 : 1))}`]
        : [],
    ),
    factsOf(project, stateWords((await states.ofProjects([project]))[0])),
    ...versionLines(searcher, project),
    ...part('Docs:', named([...readmes.slice(0, 1), ...docsPlaces(docs)]), ROOM.docs),
    ...part('Entry points:', named(entryPoints), ROOM.entryPoints),
    ...part(`Layout (read ${project.name}/ for all of it):`, named(layoutOf(project)), ROOM.layout),
  ];
  return { path: project.name, title: 'overview', lines };
}

function part(heading: string, lines: readonly string[], room: number): string[] {
  let left = room;
  const shown = lines.filter((line) => {
    left -= bytesOf(line);
    return left >= 0;
  });
  return shown.length > 0 ? [heading, ...shown] : [];
}

function textOf(searcher: Searcher, project: Tree, path: string): string {
  const place = lookUp(project, path);
  return place?.kind === 'file' ? searcher.read(searcher.list(place)[0]).join('\n') : '';
}

/** A README's first paragraph of prose, past its headings, badges and logos. */
function openingOf(readme: string): string | undefined {
  return readme
    .slice(0, 8000)
    .replace(
      /^---\n[\s\S]*?\n---\n|<!--[\s\S]*?-->|^```[\s\S]*?^```|^.*\n[=~*-]{3,}$|^([#=].*|\.\. .*| +:\w+:.*|\[[^\]]*\]: .*)$/gm,
      '',
    )
    .replace(/!\[[^\]]*\](\([^)]*\)|\[[^\]]*\])|<[^<>]*>/g, '')
    .replace(/\[([^[\]]*)\](\([^)]*\)|\[[^\]]*\])/g, '$1')
    .split(/\n\s*\n/)
    .map((paragraph) =>
      paragraph
        .replace(/[*`]|^\s*>/gm, '')
        .replace(/\s+/g, ' ')
        .trim(),
    )
    .find((paragraph) => bytesOf(paragraph) >= 30 && !/^[|-]| [|·•] /.test(paragraph));
}

function packageOf(searcher: Searcher, project: Tree): Record<string, unknown> {
  try {
    return { ...JSON.parse(textOf(searcher, project, 'package.json')) };
  } catch (error) {
    if (error instanceof SyntaxError) return {};
    throw error;
  }
}

function namedByPackage(searcher: Searcher, project: Tree): string[] {
  const { main, bin } = packageOf(searcher, project);
  return [main, ...(typeof bin === 'object' && bin ? Object.values(bin) : [bin])]
    .flatMap((path) => (typeof path === 'string' ? [path.replace(/^\.\//, '')] : []))
    .filter((path) => lookUp(project, path)?.kind === 'file');
}

/** The documents themselves if they are few, and otherwise the folders that have the most. */
function docsPlaces(docs: readonly string[]): string[] {
  if (docs.length <= 8) return [...docs];
  const folders = tally(docs.flatMap((path) => /^([^/]+\/){1,2}/.exec(path)?.[0] ?? []));
  const several = folders
    .filter(([, count]) => count > 1)
    .map(([folder, count]) => `${folder}  ${counted(count, 'document')}`);
  return several.length > 0 ? several : [...docs];
}

/** The largest folders. One that holds most of the project, unless it is tests or docs, is shown by what is in it. */
function layoutOf(project: Tree, folder = ''): string[] {
  const place = lookUp(project, folder);
  const entries = place ? [...entriesOf(place)] : [];
  const folders = entries.filter(([entry]) => entry.endsWith('/')).sort(([, a], [, b]) => b.length - a.length);
  const loose = entries.filter(([entry]) => !entry.endsWith('/')).map(([entry]) => entry);
  const describe = (path: string, files: string[], where = ''): string => {
    const extensions = tally(files.flatMap((file) => /[^/](\.\w+)$/.exec(file)?.[1] ?? [])).slice(0, 2);
    return `${path}  ${counted(files.length, 'file')}${where} ${extensions.map(([extension]) => extension).join(' ')}`.trimEnd();
  };
  const [largest, ...others] = folders.map(([path, files]) => describe(path, files));
  const here = loose.length > 0 ? [describe(folder && `${folder}/`, loose, ' directly')] : [];
  if (!largest) return here;
  const isMost =
    folders[0][1].length > Math.max(20, project.files.length * 0.6) && !/(test|spec|doc)s?\/$/.test(folders[0][0]);
  return [
    ...here,
    ...(isMost ? [...others.slice(0, 5), ...layoutOf(project, folders[0][0].slice(0, -1))] : [largest, ...others]),
  ];
}

/** The distinct values, the commonest first. */
function tally(values: readonly string[]): [string, number][] {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a);
}
