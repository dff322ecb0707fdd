/** `read_file`: tells from the path and the section what is to be read, and lists projects, folders and globs. */
import {
  folderEntries,
  isGlob,
  isHistory,
  isTop,
  pastTreesOf,
  splitInstalledPath,
  splitProjectPath,
  splitRange,
  tidyPath,
  wholeProject,
} from '../search/paths.ts';
import type { Place } from '../search/searcher.ts';
import type { ReadArguments } from './arguments.ts';
import { readCommitPatch, readHistory } from './change-replies.ts';
import { readLines, readOutline, readSectionAmong } from './file-reply.ts';
import type { Call } from './index-access.ts';
import { projectGlobRemarks, refuseMissingPath } from './not-found.ts';
import { compareVersions, listCommits } from './past-replies.ts';
import { refuse, refuseUsage } from './render/refusal-words.ts';
import type { ProjectFacts, Readable, ReadRange, ReadReply } from './reply/reply.ts';
import { ROUTES_SECTION, readRoutes } from './route-replies.ts';
import { fullPath } from './tree-paths.ts';

const HELP_PATH = ':help';
const OUTLINE_SECTION = ':outline';
const DEPENDENCIES_SECTION = ':dependencies';
const HISTORY_SECTION = ':history';
const SPECIAL_SECTIONS = [OUTLINE_SECTION, DEPENDENCIES_SECTION, HISTORY_SECTION, ROUTES_SECTION];
/** A pasted `path:41` means "about there". */
const LINES_AROUND = { before: 10, after: 30 };

export async function read(call: Call, args: ReadArguments): Promise<ReadReply> {
  const { searcher } = call;
  const { path, lines } = splitRange(tidyPath(args.path ?? ''));
  const section = args.section?.trim();
  const asListing = (readable: Readable, pasted: Place['lines']): ReadReply => {
    if (section !== undefined) throw refuseUsage({ kind: 'section without a file' });
    return { kind: 'read', ...readable, range: chooseRange(args, pasted) };
  };
  const asSection = (readable: Readable): ReadReply => ({
    kind: 'read',
    ...readable,
    range: chooseRange(args),
    section,
  });
  const name = section && !SPECIAL_SECTIONS.includes(section) ? section : undefined;
  const among = (shown: string, places: readonly Pick<Place, 'start' | 'end'>[], wanted: string): Promise<ReadReply> =>
    readSectionAmong(call, shown, idsIn(places), wanted, chooseRange(args));

  if (path === HELP_PATH) return asListing({ path, content: { kind: 'manual' } }, lines);
  if (isTop(path) && section === ROUTES_SECTION) return asSection(await readRoutes(call));
  if (isTop(path) && name) return among('.', searcher.projects.map(wholeProject), name);
  if (isTop(path))
    return asListing({ path: '.', content: { kind: 'projects', projects: await listProjects(call) } }, lines);
  const commit = section === undefined ? await readCommitPatch(call, path, lines) : undefined;
  if (commit) return asListing(commit, commit.ofLines ? undefined : lines);
  const located = searcher.locate(args.path ?? '');
  const installed = located ? undefined : splitInstalledPath(searcher, path.replace(/^\.\//, ''));
  if (installed) return asListing(await (await import('./installed-replies.ts')).listInstalled(call, installed), lines);
  const sides = located ? undefined : searcher.locateComparison(path);
  if (sides) return asListing(await compareVersions(call, sides, chooseRange(args, lines).start_line), lines);
  const endings = located ? [] : searcher.locateByEnd(args.path ?? '');
  const place = endings.length === 1 ? endings[0] : located;
  if (!place) {
    const list = endings.length > 0 ? listEndings(path, endings) : await listGlob(call, path);
    if (name)
      return among(
        list.path,
        list.content.paths.flatMap((each) => searcher.locate(each) ?? []),
        name,
      );
    if (section !== undefined) throw refuse({ kind: 'section of several files', paths: list.content.paths });
    if (call.pacer.timedOut) list.remarks.push({ kind: 'timed out' });
    // A range that came with a file's name is one of its lines, not of this list.
    return asListing(list, endings.length > 0 ? undefined : lines);
  }
  if (isHistory(place.project) && place.kind !== 'file') return asListing(await listCommits(call, place), place.lines);
  if (section === DEPENDENCIES_SECTION)
    return asSection(await (await import('./dependency-replies.ts')).listDependencies(call, place));
  if (section === HISTORY_SECTION) return asSection(await readHistory(call, place));
  if (section === ROUTES_SECTION) return asSection(await readRoutes(call, place));
  if (place.kind !== 'file' && name) return among(`${place.project.name}/${place.path}`, [place], name);
  if (place.kind === 'project') {
    const { makeOverview } = await import('./overview/overview.ts');
    return asListing(await makeOverview(call, place), place.lines);
  }
  if (place.kind === 'folder') return asListing(listFolder(place), place.lines);
  const [file] = searcher.list(place);
  if (section === OUTLINE_SECTION) return asSection(readOutline(searcher, file));
  return readLines(searcher, file, args.section, chooseRange(args, args.section ? undefined : place.lines));
}

function* idsIn(places: readonly Pick<Place, 'start' | 'end'>[]): Generator<number> {
  for (const { start, end } of places) for (let id = start; id < end; id++) yield id;
}

/** Arguments win over a range that was pasted with the path. */
function chooseRange({ start_line, end_line, start_column }: ReadArguments, pasted?: Place['lines']): ReadRange {
  if (!pasted) return { start_line, end_line, start_column };
  const first = Math.max(1, pasted.last === undefined ? pasted.first - LINES_AROUND.before : pasted.first);
  const last = pasted.last ?? pasted.first + LINES_AROUND.after;
  return {
    start_line: start_line ?? first,
    end_line: end_line ?? ((start_line ?? 0) > last ? undefined : last),
    start_column,
  };
}

export async function listProjects({ searcher, states }: Call): Promise<ProjectFacts[]> {
  const found = await states.checkProjects(searcher.projects);
  return searcher.projects.map((project, at) => ({
    project,
    state: found[at],
    pastTrees: pastTreesOf(searcher, project),
  }));
}

function listFolder(place: Place): Readable {
  const { name } = place.project;
  const entries = [...folderEntries(place)].map(([entry, files]) => ({
    path: `${name}/${entry}`,
    fileCount: files.length,
  }));
  const folders = entries.filter(({ path }) => path.endsWith('/'));
  const files = entries.map(({ path }) => path).filter((path) => !path.endsWith('/'));
  return {
    path: place.path === '' ? `${name}/` : `${name}/${place.path}/`,
    content: { kind: 'folder', folders, files },
  };
}

type PathList = Readable & Required<Pick<Readable, 'remarks'>> & { content: { kind: 'paths' } };

/** The several files whose paths end with `path`. */
function listEndings(path: string, endings: readonly Place[]): PathList {
  const paths = endings.map(fullPath);
  return { path, content: { kind: 'paths', paths }, remarks: [{ kind: 'several endings' }] };
}

async function listGlob(call: Call, path: string): Promise<PathList> {
  const { searcher } = call;
  const paths = isGlob(path) ? await searcher.glob(path) : [];
  if (paths.length === 0) throw await refuseMissingPath(call, path);
  // A reply never spells out a root, so an absolute glob is shown from its project's name on.
  const [project, inside] = (/^([a-z]:)?\//i.test(path) && splitProjectPath(searcher, path)[0]) || [];
  const shown = project ? `${project.name}/${inside}` : path;
  return { path: shown, content: { kind: 'paths', paths }, remarks: await projectGlobRemarks(searcher, path) };
}
