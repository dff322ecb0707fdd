/** The `status` command: what an index serves, what it skips and masks, and how far it is behind. */
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { PREDATES_MASKS, predatesMasks } from '../gate/analysis-revision.ts';
import { explainSkip } from '../gate/listing.ts';
import { planBuild } from '../indexer/build-plan.ts';
import { chooseRepositories, missingRefs } from '../indexer/found-repositories.ts';
import { previewBuild, type TreeChanges } from '../indexer/preview.ts';
import { log, report } from '../log.ts';
import { Problem } from '../problem.ts';
import { pastTreesOf, splitProjectPath, tidyPath, wholeProject } from '../search/paths.ts';
import type { Place, Searcher } from '../search/searcher.ts';
import type { IndexLocation } from '../store/location.ts';
import type { ProjectSpec } from '../store/rules.ts';
import type { PastTree, Tree } from '../store/snapshot.ts';
import { isGitUrl } from '../store/tree-facts.ts';
import { counted, someOf } from '../text/phrases.ts';
import { describeProject } from '../tools/render/content-lines.ts';
import { policyFor } from './build-policy.ts';
import { searchFolder } from './each.ts';
import { type EachFolder, readOrigin } from './index-origin.ts';
import { installedStatus, type PathStatus, packageStatus } from './installed-status.ts';
import { openIndex } from './open-index.ts';
import { indexFlags, type ReadOptions, readRequest, ruleWords } from './options.ts';
import { pastTreeSummary, projectHeading, rulesInForce, skippedByReason } from './project-summary.ts';
import { withDefaultIndex } from './setup/saved-index.ts';
import { ownCommand } from './shell.ts';
import { maskedIn, projectJson } from './status-json.ts';

/** These are expected in bulk. Any other reason is listed file by file. */
const BULK_REASONS = ['untracked', 'ignored', 'excluded', 'not included', 'binary'];
const BULK_SHOWN = 20;

export async function status(path: string | undefined, given: ReadOptions & { json?: boolean }): Promise<void> {
  const options = withDefaultIndex(given);
  const flags = indexFlags(options);
  const build = ownCommand(['build', ...flags]);
  const access = await openIndex(options);
  const { location } = access.index.reader;
  const indexJson = (): object => ({
    index: location.manifest,
    writtenAt: statSync(location.manifest).mtime.toISOString(),
  });
  if (given.json && path === undefined && access.index.projectNames()?.length === 0) {
    return reportJson({ ...indexJson(), projects: [], notBuilt: [], warnings: [] });
  }
  await access.withCall(undefined, async (call) => {
    const { searcher } = call;
    if (path !== undefined) {
      const { lines, data } = (await packageStatus(call, path)) ?? pathStatus(searcher, path, build);
      return given.json ? reportJson(data) : report(lines);
    }
    const only = options.project?.map((name) => name.normalize('NFC'));
    const wanted = await readRequest([], options);
    const request = { location, wanted, policy: policyFor(wanted), only };
    const plan = await planBuild(request);
    const { changes, warnings, failures } = await previewBuild(plan, request);
    const changesOf = (project: Tree): TreeChanges[] => changes.filter(({ name }) => name === project.name);
    for (const warning of [...warnings, ...failures]) log(`warning: ${warning}`);
    const unbuilt = changes.filter(
      ({ name, parent }) => parent === undefined && !searcher.projects.some((project) => project.name === name),
    );
    if (given.json) {
      return reportJson({
        ...indexJson(),
        projects: searcher.projects.map((project) => projectJson(searcher, project, changes)),
        notBuilt: unbuilt.map(({ name }) => name),
        warnings: [...warnings, ...failures],
      });
    }
    const packages = await Promise.all(searcher.projects.map((project) => installedStatus(call, project, flags)));
    report(
      searcher.projects.flatMap((project, at) => [
        ...projectStatus(searcher, project, build),
        ...packages[at],
        ...changesOf(project).flatMap((own) => freshness(project, own, build)),
        ...pastTreesOf(searcher, project).flatMap((tree) => pastTreeStatus(searcher, tree, flags)),
        ...changes.filter(({ parent }) => parent === project.name).flatMap((own) => pastTreeFreshness(own, build)),
      ]),
    );
    for (const { name } of unbuilt) report([`${name}  is in the config, and not built yet: run "${build}"`]);
    if (options.project) return;
    const added = await describeNewRepositories(
      location,
      plan.projects.map(({ record }) => record),
      options.config !== undefined,
    );
    if (added.length > 0) report(added);
  });
}

function reportJson(data: object): void {
  process.stdout.write(`${JSON.stringify(data)}\n`);
}

function projectStatus(searcher: Searcher, project: Tree, build: string): string[] {
  const skipped = [...skippedByReason(project)].flatMap(([reason, entries]) => {
    const shown = BULK_REASONS.includes(reason) ? entries.slice(0, BULK_SHOWN) : entries;
    return [
      `  skipped  ${entries.length} ${explainSkip({ reason })}`,
      ...shown.map(({ path, detail }) => `    ${project.name}/${path}${detail ? `  ${detail}` : ''}`),
      ...(shown.length < entries.length
        ? [`    and ${entries.length - shown.length} more, listed in the index file`]
        : []),
    ];
  });
  const masked = listMasked(searcher, wholeProject(project));
  return [
    ...projectHeading(project),
    `  indexed  ${describeProject(project, project.stale && 'stale')}`,
    ...masksWarning(project, build),
    ...skipped,
    `  masked   ${counted(masked.length, 'value')}`,
    ...masked.map((line) => `    ${line}`),
  ];
}

function masksWarning(project: Tree, build: string): string[] {
  return predatesMasks(project) ? [`  warning  ${PREDATES_MASKS}: run "${build}"`] : [];
}

function listMasked(searcher: Searcher, place: Place): string[] {
  return maskedIn(searcher, place).map(({ path, line, rule }) => `${path}:${line}  ${rule}`);
}

/** What a version shares with its project is not said again, so its masked values are only counted. */
function pastTreeStatus(searcher: Searcher, tree: PastTree, flags: string[]): string[] {
  const masked = listMasked(searcher, wholeProject(tree)).length;
  const where = `; "${ownCommand(['status', tree.name, ...flags])}" lists them`;
  return [...pastTreeSummary(tree), ...(masked > 0 ? [`    masked   ${counted(masked, 'value')}${where}`] : [])];
}

function pastTreeFreshness({ name, added, changed, removed }: TreeChanges, build: string): string[] {
  const counts = `${added.length} added, ${changed.length} changed, ${removed.length} removed`;
  return added.length + changed.length + removed.length > 0
    ? [`  out of date: ${name} (${counts}): run "${build}"`]
    : [];
}

function freshness({ root }: Tree, { added, changed, removed, stale }: TreeChanges, build: string): string[] {
  if (stale !== undefined) return [`  out of date, perhaps: ${stale}`];
  if (isGitUrl(root)) return [`  not compared with the remote: only "${build}" fetches`];
  const groups = Object.entries({ added, changed, removed }).filter(([, paths]) => paths.length > 0);
  if (groups.length === 0) return ['  up to date'];
  return [
    `  out of date: run "${build}"`,
    ...groups.map(([how, paths]) => `    ${paths.length} ${how}: ${someOf(paths, BULK_SHOWN)}`),
  ];
}

/** A person may also give a path from the current folder, which a client may not. */
function pathStatus(searcher: Searcher, given: string, build: string): PathStatus {
  const spellings = [given, resolve(given)];
  const place = searcher.locate(given) ?? searcher.locate(spellings[1]);
  if (place) {
    const { project, path, kind, start, end } = place;
    const what = kind === 'file' ? 'is served' : `is served, with ${counted(end - start, 'file')}`;
    const masked = listMasked(searcher, place).map((line) => `  masked   ${line}`);
    const lines = [
      `${project.name}/${path} ${what}`,
      `  rules    ${rulesInForce(project)}`,
      ...masksWarning(project, build),
      ...masked,
    ];
    return {
      lines,
      data: { path: `${project.name}/${path}`, served: true, files: end - start, masked: maskedIn(searcher, place) },
    };
  }
  const readings = spellings.flatMap((spelling) => splitProjectPath(searcher, tidyPath(spelling)));
  for (const [project, path] of readings) {
    const entry = project.skipped.find(
      (entry) => entry.path === path || (entry.path.endsWith('/') && `${path}/`.startsWith(entry.path)),
    );
    if (entry) return notServed(`${project.name}/${path}`, entry, explainSkip(entry));
  }
  if (readings.length === 0) {
    const names = searcher.projects.map(({ name }) => name);
    throw new Problem(`That path is in no project. Start it with one of: ${someOf(names, 8)}.`);
  }
  const [[project, path]] = readings;
  return notServed(`${project.name}/${path}`, { reason: 'not found' }, 'the last build found no such file');
}

function notServed(path: string, { reason, detail }: { reason: string; detail?: string }, words: string): PathStatus {
  return { lines: [`${path} is not served: ${words}`], data: { path, served: false, reason, detail } };
}

/**
 * Names the repositories that have been cloned since `--each` listed their folder. With a config of the user's own,
 * `build` takes no folders, so those that it was once given do not count.
 */
async function describeNewRepositories(
  location: IndexLocation,
  projects: readonly ProjectSpec[],
  hasConfig: boolean,
): Promise<string[]> {
  const folders = readOrigin(location).each.filter(({ setup }) => setup || !hasConfig);
  const seen = new Set(folders.flatMap((each) => each.seen));
  const found = folders.flatMap((each) =>
    searchFolder(each.folder).roots.flatMap((root) => (seen.has(root) ? [] : { root, under: each.folder, each })),
  );
  const lines: string[] = [];
  for (const { name, root } of chooseRepositories(found, projects).chosen) {
    const each = found.findLast((repository) => repository.root === root)?.each;
    if (!each || projects.some((project) => project.root === root)) continue;
    const advice = await howToAdd(`${name}=${root}`, root, each, location);
    lines.push(`${name}  ${root}`, `  not indexed, since it is new in ${each.folder}: ${advice}`);
  }
  return lines;
}

/** The command names this repository alone, since repeating `--each` would undo later changes to the others' rules. */
async function howToAdd(argument: string, root: string, each: EachFolder, location: IndexLocation): Promise<string> {
  const { setup, here, rules } = each;
  const versions = rules.versions || [];
  const missing = await missingRefs(root, rules.ref || undefined, versions);
  if (missing.ref) return `it has no ${missing.ref}`;
  const flags = ruleWords({ ...rules, versions: versions.filter((glob) => !missing.globs.includes(glob)) });
  return `${here ? `in ${here}, ` : ''}run "${ownCommand([...(setup ?? ['build', '--index', location.manifest]), argument, ...flags])}"`;
}
