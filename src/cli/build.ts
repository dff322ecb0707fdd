import { type BuildOptions, type BuildReport, buildIndex } from '../indexer/build.ts';
import { previewBuild } from '../indexer/preview.ts';
import { log, report } from '../log.ts';
import type { ProjectRecord } from '../store/manifest.ts';
import { counted, someOf } from '../tools/remarks.ts';
import { type IndexOptions, locationOf, type RuleOptions, wantedBy, withDefaultConfig } from './options.ts';
import { progressBar } from './progress.ts';
import { projectHeading, rulesInForce, skippedByReason } from './project-summary.ts';
import { CLI_PATH, commandLine } from './shell.ts';

export async function build(
  folders: string[],
  given: IndexOptions & RuleOptions & { dryRun?: boolean },
): Promise<void> {
  const options = withDefaultConfig(given, folders);
  const request = { location: locationOf(options), wanted: await wantedBy(folders, options) };
  if (options.dryRun) return dryRun(request);
  await buildAndSummarise(request);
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
  const built = await buildIndex({ ...request, onProgress: bar.update, onWaitForLock }).finally(bar.stop);
  const seconds = ((performance.now() - started) / 1000).toFixed(1);
  report([
    ...built.manifest.projects.flatMap(summaryOf),
    ...built.departures,
    `Wrote ${request.location.manifest} in ${seconds} s; read ${counted(built.filesRead, 'new or changed file')}.`,
  ]);
  for (const warning of built.warnings) log(`warning: ${warning}`);
  for (const failure of built.failures) log(`error: ${failure}`);
  if (built.failures.length > 0) process.exitCode = 1;
  return built;
}

function summaryOf(project: ProjectRecord): string[] {
  const skipped = [...skippedByReason(project)].map(
    ([reason, entries]) =>
      `  skipped  ${entries.length} ${reason}: ${someOf(
        entries.map(({ path }) => path),
        3,
      )}`,
  );
  const stale = project.stale === undefined ? '' : ', stale';
  return [...projectHeading(project), `  indexed  ${counted(project.files.length, 'file')}${stale}`, ...skipped];
}

async function dryRun(request: BuildOptions): Promise<void> {
  const { changes, surveys, departures, warnings } = await previewBuild(request);
  const lines = changes.flatMap(({ name, added, changed, removed }) => [
    `${name}: ${added.length} newly served, ${removed.length} no longer served, ${changed.length} changed`,
    ...surveys.filter(({ record }) => record.name === name).map(({ record }) => `  rules  ${rulesInForce(record)}`),
    ...added.map((path) => `+ ${name}/${path}`),
    ...removed.map((path) => `- ${name}/${path}`),
  ]);
  report([...lines, ...departures, 'Nothing was written.']);
  for (const warning of warnings) log(`warning: ${warning}`);
  for (const { name, stale } of changes.filter(({ stale }) => stale !== undefined)) {
    log(`error: ${name}: ${stale}`);
    process.exitCode = 1;
  }
}
