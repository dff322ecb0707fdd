/** The `build` command, and the build and summary that `setup` shares with it. */

import { SingleBar } from 'cli-progress';
import { type BuildReport, buildIndex } from '../indexer/build-index.ts';
import { NOT_LISTED, planBuild } from '../indexer/build-plan.ts';
import { chooseRepositories, type FoundRepository } from '../indexer/found-repositories.ts';
import { previewBuild } from '../indexer/preview.ts';
import { log, report } from '../log.ts';
import { UsageProblem } from '../problem.ts';
import type { ProjectSpec } from '../store/rules.ts';
import { isGitUrl } from '../store/tree-facts.ts';
import { counted } from '../text/phrases.ts';
import { policyFor } from './build-policy.ts';
import { findRepositories, warnOfRepositoriesIn } from './each.ts';
import { recordOrigin } from './index-origin.ts';
import {
  clonesFolder,
  type IndexOptions,
  isKeptBySetup,
  locationOf,
  type RuleOptions,
  readRequest,
  withDefaultConfig,
} from './options.ts';
import { builtProjectSummary, exposure, rulesInForce } from './project-summary.ts';
import { type BuildRequest, buildWhileCurrent } from './run-build.ts';
import { CLI_PATH, commandLine } from './shell.ts';

export type BuildFlags = IndexOptions & RuleOptions & { dryRun?: boolean; each?: string[]; every?: string };

export async function build(folders: string[], given: BuildFlags): Promise<void> {
  const found = findRepositories(given.each);
  const options = withDefaultConfig(given, folders.length + found.length > 0);
  const location = locationOf(options);
  const optionalRoots = found.map(({ root }) => root);
  const request = async (): Promise<BuildRequest> => {
    return { location, wanted: await readRequest(folders, options, found), optionalRoots };
  };
  const noteOrigin = (): Promise<void> =>
    recordOrigin(location, { found, options, afresh: options.replace && options.config === undefined });
  if (options.every !== undefined) {
    if (options.dryRun) throw new UsageProblem('--every keeps building, so --dry-run cannot go with it.');
    const job = { location, config: options.config, request, afterFirstBuild: noteOrigin };
    return (await import('./build-every.ts')).buildEvery(options.every, job);
  }
  if (options.dryRun) return dryRun(await request(), found);
  let built: BuildReport | undefined;
  while (!built) built = await buildAndSummarize(await request(), found);
  await noteOrigin();
  // Setup has registered its own index, and the line below would replace that with a server that does not watch.
  if (isKeptBySetup(location.manifest)) return;
  const server = ['node', CLI_PATH, 'serve', '--index', location.manifest];
  report([
    '',
    'To register it with Codex:',
    `  ${commandLine(['codex', 'mcp', 'add', 'project-index', '--', ...server])}`,
  ]);
}

/**
 * Builds, prints the summary, and sets the exit status. Undefined if the config has changed meanwhile, and the caller
 * must read it again and build anew.
 */
export async function buildAndSummarize(
  request: BuildRequest,
  found: readonly FoundRepository[],
): Promise<BuildReport | undefined> {
  const started = performance.now();
  // It goes to stderr, and is drawn only if that is a terminal.
  const bar = new SingleBar({
    format: 'indexing [{bar}] {value}/{total} files',
    clearOnComplete: true,
    barsize: 30,
    linewrap: true,
  });
  let isStarted = false;
  const onProgress = (done: number, total: number): void => {
    if (isStarted) bar.update(done);
    else if (total > 0) bar.start(total, done);
    isStarted = total > 0;
  };
  const built = await buildWhileCurrent(request, async (options, hosts) => {
    const { warnings, failures, ...rest } = await buildIndex({ ...options, onProgress });
    return {
      ...rest,
      hosts: hosts?.summaries ?? [],
      warnings: [...(hosts?.warnings ?? []), ...warnings],
      failures: [...(hosts?.failures ?? []), ...failures],
    };
  }).finally(() => bar.stop());
  if (!built) {
    log('The config has changed meanwhile, so the build starts again.');
    return undefined;
  }
  const seconds = ((performance.now() - started) / 1000).toFixed(1);
  report([
    ...built.manifest.projects.flatMap((project) => builtProjectSummary(project, built.manifest.hiddenProjects)),
    ...built.hosts,
    ...built.removals,
    `Wrote ${request.location.manifest} in ${seconds} s; read ${counted(built.filesRead, 'new or changed file')}.`,
  ]);
  logLeftOut(found, built.manifest.projects);
  for (const project of built.manifest.projects) warnOfRepositoriesIn(project, project.files);
  if (request.wanted.kind === 'folders' && built.manifest.projects.some(({ host }) => host)) {
    log("warning: the hosts' projects were not fetched. That takes their config: give it with --config");
  }
  for (const warning of built.warnings) log(`warning: ${warning}`);
  for (const failure of built.failures) log(`error: ${failure}`);
  if (built.failures.length > 0) process.exitCode = 1;
  return built;
}

function logLeftOut(found: readonly FoundRepository[], projects: readonly ProjectSpec[]): void {
  for (const { root, reason } of chooseRepositories(found, projects).leftOut) {
    log(`${root} is left out, since ${reason}. To index it too, name it as a folder.`);
  }
}

async function dryRun(request: BuildRequest, found: readonly FoundRepository[]): Promise<void> {
  const clones = { folder: clonesFolder(), fetch: false };
  const hosts = request.wanted.kind === 'config' ? request.wanted.config.hosts : undefined;
  const options = { ...request, clones, policy: policyFor(request.wanted) };
  const plan = await planBuild(options);
  const { changes, warnings, failures } = await previewBuild(plan, options);
  const projects = new Map(plan.projects.map((project) => [project.record.name, project]));
  const lines = changes.flatMap(({ name, parent, kind, added, changed, removed }) => {
    const { record } = projects.get(name) ?? {};
    // Of a version, only the files that the project itself lacks call for a second look.
    const own = new Set(projects.get(parent ?? '')?.files.map(({ path }) => path));
    const listed = (sign: string, paths: string[]): string[] =>
      paths.filter((path) => kind !== 'history' && !own.has(path)).map((path) => `${sign} ${name}/${path}`);
    const what = kind === 'history' ? ' commits' : '';
    return [
      `${name}: ${added.length}${what} newly served, ${removed.length} no longer served, ${changed.length} changed`,
      ...(record ? [`  rules  ${rulesInForce(record)}`, ...exposure(record)] : []),
      ...(record && isGitUrl(record.root) && !record.host
        ? ['  A dry run makes no connection: this is as of the last fetch, if any.']
        : []),
      ...listed('+', added),
      ...listed('-', removed),
    ];
  });
  const unlisted = (hosts ?? []).map(
    ({ url, owner }) =>
      `${url}/${owner} was not listed. A dry run makes no connection: its repositories are as of the last build, if any.`,
  );
  report([...lines, ...plan.removals, ...unlisted, 'Nothing was written.']);
  const records = plan.projects.map(({ record }) => record);
  logLeftOut(found, records);
  for (const { record, files } of plan.projects)
    warnOfRepositoriesIn(
      record,
      files.map(({ path }) => path),
    );
  for (const warning of warnings) log(`warning: ${warning}`);
  const unreadable = plan.projects.flatMap(({ record: { name, root, stale } }) =>
    stale === undefined || (isGitUrl(root) && stale === NOT_LISTED) ? [] : `${name}: ${stale}`,
  );
  for (const failure of [...unreadable, ...failures]) {
    log(`error: ${failure}`);
    process.exitCode = 1;
  }
}
