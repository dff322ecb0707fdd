/** Makes a project's overview: what it is, what it is built with, its modules, and where to start reading. */

import { tally } from '../../collections.ts';
import { DependencyGraph } from '../../dependencies/dependency-graph.ts';
import { findFrameworks } from '../../dependencies/frameworks.ts';
import { tryParseJson } from '../../json.ts';
import { folderEntries, isPastTree, lookUp, pastTreesOf } from '../../search/paths.ts';
import type { Place, Searcher } from '../../search/searcher.ts';
import type { Tree } from '../../store/snapshot.ts';
import { Trait } from '../../text/file-traits.ts';
import { folderOf } from '../../text/paths.ts';
import type { Call } from '../index-access.ts';
import type { RelatedProjects } from '../reply/dependency-reply.ts';
import type { Remark } from '../reply/remark.ts';
import type { FolderSummary, ModuleSummary, Overview, Readable } from '../reply/reply.ts';
import { findLanguages, findModules } from './modules.ts';
import { summarize } from './summary.ts';

const README = /(^|\/)readme([._-]\w+)?(\.\w+)?$/i;
const MANIFEST =
  /^(package\.json|pyproject\.toml|setup\.py|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?|composer\.json|mix\.exs|pubspec\.yaml|Package\.swift|CMakeLists\.txt|Makefile|[^/]+\.(sln|gemspec|cabal))$/;
const ENTRY_POINT =
  /(^|\/)(index|main|__main__|__init__|app|server|cli|lib|manage|program|\w*application|openapi|swagger)\.\w+$/i;
/** The scripts at the top and the pipelines tell how it is built, generated and released. */
const AUTOMATION =
  /^([^/]+\.(sh|ps1|bat)|\.github\/workflows\/[^/]+|\.gitlab-ci\.yml|Jenkinsfile|(docker-)?compose\.ya?ml)$/;
const SECONDARY =
  Trait.test | Trait.example | Trait.vendored | Trait.generated | Trait.changelog | Trait.foreignEdition;
/** With more modules than this, a page has no room for what each says it is. */
const MOST_SUMMARIZED = 20;

export async function makeOverview(call: Call, place: Place): Promise<Readable> {
  const { searcher, states, pacer } = call;
  const { project } = place;
  const all = searcher.list(place);
  const own = all.filter(({ traits }) => !(traits & (Trait.test | Trait.example | Trait.vendored)));
  const main = all
    .map(({ relativePath: path, traits }) => ({ path, traits, depth: path.split('/').length }))
    .filter(({ traits, path }) => !(traits & SECONDARY) && !/(^|\/)(\.|licen[cs]e|copying)/i.test(path))
    .sort((a, b) => a.depth - b.depth);
  const docs = main.filter(({ traits }) => traits & Trait.docs).map(({ path }) => path);
  const readmes = docs.filter((path) => README.test(path)).sort((a, b) => a.length - b.length);
  const readmeIn = (folder: string): string | undefined => readmes.find((path) => folderOf(path) === folder);
  const code = main.filter(({ traits }) => !(traits & Trait.docs)).map(({ path }) => path);
  const entryPoints = [
    ...code.filter((path) => MANIFEST.test(path)).slice(0, 2),
    ...namedByPackage(searcher, project),
    ...code.filter((path) => ENTRY_POINT.test(path) || path.replace(/^.*\/|\.\w+$/g, '') === project.name),
  ];
  const readme = readmeIn('') ?? readmeIn('docs') ?? readmeIn('doc');
  const summaryIn = (folder: string, name: string, ownReadme = ''): string | undefined => {
    const manifests = code.filter(
      (path) => folderOf(path) === folder && MANIFEST.test(path.slice(path.lastIndexOf('/') + 1)),
    );
    const read = (path: string): string => readText(searcher, project, path);
    return summarize(name, read(ownReadme), manifests.map(read));
  };
  const graph = await DependencyGraph.open(searcher, pacer);
  const uses = graph.readUses(project);
  const sources = findModules(main.map(({ path }) => path));
  const modules = [...sources].map(
    ([folder, files]): ModuleSummary => ({
      path: `${folder}/`,
      fileCount: files.length,
      languages: findLanguages(files),
      frameworks: findFrameworks(uses.filter((use) => use.folder === folder)),
      summary:
        sources.size > MOST_SUMMARIZED ? undefined : summaryIn(folder, folder.replace(/.*\//, ''), readmeIn(folder)),
    }),
  );
  const [state] = await states.checkProjects([project]);
  const overview: Overview = {
    project,
    state,
    pastTrees: pastTreesOf(searcher, project),
    summary: summaryIn('', project.name, readme),
    languages: findLanguages(own.map(({ relativePath }) => relativePath)),
    frameworks: findFrameworks(uses),
    modules: modules.sort((a, b) => (a.path < b.path ? -1 : 1)),
    docs: [...(readme ? [{ path: readme }] : []), ...docsPlaces(docs).filter(({ path }) => path !== readme)],
    related: await findRelatedProjects(graph, project),
    entryPoints: [...new Set(entryPoints)],
    automation: project.files.filter((path) => AUTOMATION.test(path)).sort((a, b) => a.length - b.length),
    layout: summarizeLayout(project),
  };
  const remarks: Remark[] = pacer.timedOut ? [{ kind: 'manifests unread' }] : [];
  return { path: project.name, content: { kind: 'overview', overview }, remarks };
}

async function findRelatedProjects(graph: DependencyGraph, project: Tree): Promise<RelatedProjects> {
  const dependents = isPastTree(project) ? [] : await graph.findDependents(project);
  return {
    used: [...new Set(graph.findUsedProjects(project).map(({ provider }) => provider.project.name))],
    users: [...new Set(dependents.map(({ use }) => use.tree.name))],
  };
}

function readText(searcher: Searcher, project: Tree, path: string): string {
  const place = lookUp(project, path);
  return place?.kind === 'file' ? searcher.read(searcher.list(place)[0]).join('\n') : '';
}

function namedByPackage(searcher: Searcher, project: Tree): string[] {
  const { main, bin }: Record<string, unknown> = Object(tryParseJson(readText(searcher, project, 'package.json')));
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
