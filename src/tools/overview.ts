/** Makes a project's overview: what it is, where to start reading, and how it is laid out. */
import { lookUp, pastTreesOf } from '../search/paths.ts';
import type { Place, Searcher } from '../search/searcher.ts';
import type { Tree } from '../store/snapshot.ts';
import { bytesOf } from '../text/clip.ts';
import { Trait } from '../text/file-traits.ts';
import { relatedProjects } from './dependency-hooks.ts';
import type { Call } from './index-access.ts';
import type { Remark } from './reply/remark.ts';
import type { FolderSummary, Overview, Readable } from './reply/reply.ts';

const README = /^(docs?\/)?readme([._-]\w+)?(\.\w+)?$/i;
const MANIFEST =
  /^(package\.json|pyproject\.toml|setup\.py|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?|composer\.json|mix\.exs|pubspec\.yaml|Package\.swift|CMakeLists\.txt|Makefile|[^/]+\.(sln|gemspec|cabal))$/;
const ENTRY_POINT =
  /(^|\/)(index|main|__main__|__init__|app|server|cli|lib|manage|program|\w*application|openapi|swagger)\.\w+$/i;
const SIDE_MATTER =
  Trait.test | Trait.example | Trait.vendored | Trait.generated | Trait.changelog | Trait.foreignEdition;

export async function makeOverview(call: Call, place: Place): Promise<Readable> {
  const { searcher, states } = call;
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
  const [readme] = readmes;
  const summary = readme
    ? firstParagraph(readText(searcher, project, readme))
    : readPackageJson(searcher, project).description;
  const [state] = await states.checkProjects([project]);
  const overview: Overview = {
    project,
    state,
    pastTrees: pastTreesOf(searcher, project),
    summary: typeof summary === 'string' ? summary : undefined,
    docs: [...(readme ? [{ path: readme }] : []), ...docsPlaces(docs).filter(({ path }) => path !== readme)],
    related: await relatedProjects(call, project),
    entryPoints: [...new Set(entryPoints)],
    layout: summarizeLayout(project),
  };
  const remarks: Remark[] = call.pacer.timedOut ? [{ kind: 'manifests unread' }] : [];
  return { path: project.name, content: { kind: 'overview', overview }, remarks };
}

/** A folder's own entries, each with the files that it stands for. A subfolder's path ends with `/`. */
export function folderEntries({ project, path, start, end }: Place): Map<string, string[]> {
  const prefixLength = path === '' ? 0 : path.length + 1;
  const entries = new Map<string, string[]>();
  for (const file of project.files.slice(start - project.firstFile, end - project.firstFile)) {
    const entry = file.slice(0, file.indexOf('/', prefixLength) + 1 || undefined);
    if (!entries.get(entry)?.push(file)) entries.set(entry, [file]);
  }
  return entries;
}

function readText(searcher: Searcher, project: Tree, path: string): string {
  const place = lookUp(project, path);
  return place?.kind === 'file' ? searcher.read(searcher.list(place)[0]).join('\n') : '';
}

/** A README's first paragraph of prose, past its headings, badges and logos. */
function firstParagraph(readme: string): string | undefined {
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

function readPackageJson(searcher: Searcher, project: Tree): Record<string, unknown> {
  try {
    return { ...JSON.parse(readText(searcher, project, 'package.json')) };
  } catch (error) {
    if (error instanceof SyntaxError) return {};
    throw error;
  }
}

function namedByPackage(searcher: Searcher, project: Tree): string[] {
  const { main, bin } = readPackageJson(searcher, project);
  return [main, ...(typeof bin === 'object' && bin ? Object.values(bin) : [bin])]
    .flatMap((path) => (typeof path === 'string' ? [path.replace(/^\.\//, '')] : []))
    .filter((path) => lookUp(project, path)?.kind === 'file');
}

/** The documents themselves if they are few, and otherwise the folders that have the most. */
function docsPlaces(docs: readonly string[]): Overview['docs'] {
  const folders = tally(docs.flatMap((path) => /^([^/]+\/){1,2}/.exec(path)?.[0] ?? []))
    .filter(([, count]) => count > 1)
    .map(([path, count]) => ({ path, count }));
  return docs.length > 8 && folders.length > 0 ? folders : docs.map((path) => ({ path }));
}

/** The largest folders. One that holds most of the project, unless it is tests or docs, is shown by what is in it. */
function summarizeLayout(project: Tree, folder = ''): FolderSummary[] {
  const place = lookUp(project, folder);
  const entries = place ? [...folderEntries(place)] : [];
  const folders = entries
    .filter(([entry]) => entry.endsWith('/'))
    .map(([path, files]) => summarizeFolder(path, files, false))
    .sort((a, b) => b.fileCount - a.fileCount);
  const loose = entries.filter(([entry]) => !entry.endsWith('/')).map(([entry]) => entry);
  const here = loose.length > 0 ? [summarizeFolder(folder && `${folder}/`, loose, true)] : [];
  const [largest, ...others] = folders;
  const isMost =
    largest &&
    largest.fileCount > Math.max(20, project.files.length * 0.6) &&
    !/(test|spec|doc)s?\/$/.test(largest.path);
  return [
    ...here,
    ...(isMost ? [...others.slice(0, 5), ...summarizeLayout(project, largest.path.slice(0, -1))] : folders),
  ];
}

function summarizeFolder(path: string, files: readonly string[], isDirectOnly: boolean): FolderSummary {
  const extensions = tally(files.flatMap((file) => /[^/](\.\w+)$/.exec(file)?.[1] ?? []));
  return { path, fileCount: files.length, isDirectOnly, extensions: extensions.map(([extension]) => extension) };
}

/** The distinct values, the commonest first. */
function tally(values: readonly string[]): [value: string, count: number][] {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a);
}
