import { dirname } from 'node:path';
import { type BuildOptions, type BuildReport, buildIndex } from '../indexer/build.ts';
import { previewBuild } from '../indexer/preview.ts';
import { NOT_LISTED } from '../indexer/survey.ts';
import { log, report } from '../log.ts';
import type { HiddenProjectRecord, ProjectRecord } from '../store/manifest.ts';
import { isGitUrl } from '../store/source-kind.ts';
import { counted, someOf } from '../tools/remarks.ts';
import { expandEach, warnOfRepositoriesIn } from './each.ts';
import { type IndexOptions, locationOf, type RuleOptions, wantedBy, withDefaultConfig } from './options.ts';
import { progressBar } from './progress.ts';
import { hiddenSummary, projectHeading, rulesInForce, skippedByReason } from './project-summary.ts';
import { CLI_PATH, commandLine } from './shell.ts';
import { clonesFolder, dataFolder } from './user-folders.ts';

export async function build(
  named: string[],
  given: IndexOptions & RuleOptions & { dryRun?: boolean; each?: string[] },
): Promise<void> {
  const { folders, found } = expandEach(named, given.each);
  const options = withDefaultConfig(given, folders);
  const request = { location: locationOf(options), wanted: await wantedBy(folders, options), optionalRoots: found };
  if (options.dryRun) return dryRun(request);
  await buildAndSummarise(request);
  // Setup has registered its own index, and the line below would replace that with a server that does not watch.
  if (dirname(dirname(request.location.manifest)) === dataFolder()) return;
  const server = ['node', CLI_PATH, 'serve', '--index', request.location.manifest];
  report([
    '',
    'To register it with Codex:',
    `  ${commandLine(['codex', 'mcp', 'add', 'project-index', '--', ...server])}`,
  ]);
}

/** Builds with a progress bar, prints the summary, and sets the exit status. */
export async function buildAndSummarise(request: BuildOptions): Promise<BuildReport> {
  const started = performance.now();
  const bar = progressBar();
  const onWaitForLock = (): void => log('Waiting for another build of this index to finish.');
  const clones = { folder: clonesFolder(), fetch: true, onFetch: (url: string) => log(`Fetching ${url}`) };
  const built = await buildIndex({ ...request, clones, onProgress: bar.update, onWaitForLock }).finally(bar.stop);
  const seconds = ((performance.now() - started) / 1000).toFixed(1);
  report([
    ...built.manifest.projects.flatMap((project) => summaryOf(project, built.manifest.hiddenProjects)),
    ...built.departures,
    `Wrote ${request.location.manifest} in ${seconds} s; read ${counted(built.filesRead, 'new or changed file')}.`,
  ]);
  for (const project of built.manifest.projects) warnOfRepositoriesIn(project, project.files);
  for (const warning of built.warnings) log(`warning: ${warning}`);
  for (const failure of built.failures) log(`error: ${failure}`);
  if (built.failures.length > 0) process.exitCode = 1;
  return built;
}

function summaryOf(project: ProjectRecord, hidden: readonly HiddenProjectRecord[]): string[] {
  const skipped = [...skippedByReason(project)].map(
    ([reason, entries]) =>
      `  skipped  ${entries.length} ${reason}: ${someOf(
        entries.map(({ path }) => path),
        3,
      )}`,
  );
  const stale = project.stale === undefined ? '' : ', stale';
  return [
    ...projectHeading(project),
    `  indexed  ${counted(project.files.length, 'file')}${stale}`,
    ...skipped,
    ...hidden.filter(({ parent }) => parent === project.name).flatMap(hiddenSummary),
  ];
}

async function dryRun(request: BuildOptions): Promise<void> {
  const clones = { folder: clonesFolder(), fetch: false };
  const { changes, surveys, departures, warnings, failures } = await previewBuild({ ...request, clones });
  const surveyOf = new Map(surveys.map((survey) => [survey.record.name, survey]));
  const lines = changes.flatMap(({ name, parent, kind, added, changed, removed }) => {
    const { record } = surveyOf.get(name) ?? {};
    // Of a version, only the files that the project itself lacks call for a second look.
    const own = new Set(surveyOf.get(parent ?? '')?.files.map(({ path }) => path));
    const listed = (sign: string, paths: string[]): string[] =>
      paths.filter((path) => kind !== 'history' && !own.has(path)).map((path) => `${sign} ${name}/${path}`);
    const what = kind === 'history' ? ' commits' : '';
    return [
      `${name}: ${added.length}${what} newly served, ${removed.length} no longer served, ${changed.length} changed`,
      ...(record ? [`  rules  ${rulesInForce(record)}`] : []),
      ...(record && isGitUrl(record.root)
        ? ['  A dry run makes no connection: this is as of the last fetch, if any.']
        : []),
      ...listed('+', added),
      ...listed('-', removed),
    ];
  });
  report([...lines, ...departures, 'Nothing was written.']);
  for (const { record, files } of surveys)
    warnOfRepositoriesIn(
      record,
      files.map(({ path }) => path),
    );
  for (const warning of warnings) log(`warning: ${warning}`);
  const unreadable = surveys.flatMap(({ record: { name, root, stale } }) =>
    stale === undefined || (isGitUrl(root) && stale === NOT_LISTED) ? [] : `${name}: ${stale}`,
  );
  for (const failure of [...unreadable, ...failures]) {
    log(`error: ${failure}`);
    process.exitCode = 1;
  }
}
