import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, Problem } from '../problem.ts';
import { IndexWriter } from '../store/index-writer.ts';
import type { IndexLocation } from '../store/location.ts';
import type { Manifest, ProjectRecord } from '../store/manifest.ts';
import { FORMAT_NAME, FORMAT_VERSION } from '../store/manifest-signature.ts';
import type { ShardEntry, Stamp } from '../store/shard-format.ts';
import { PreviousIndex } from './previous-index.ts';
import { departures, overlapWarnings, type Wanted, wantedProjects } from './project-specs.ts';
import type { PlannedFile, ShardJob } from './shard-job.ts';
import { planShards } from './shard-plan.ts';
import { explainSkip, type Refusal } from './skip-reasons.ts';
import { type Survey, surveyProject } from './survey.ts';
import { byPath } from './walk.ts';
import { runShardJobs, WORKER_COUNT } from './worker-pool.ts';

export interface BuildOptions {
  location: IndexLocation;
  wanted: Wanted;
  /** Reuse shards without reading them through. For frequent rebuilds; a damaged shard then stays damaged. */
  trustShards?: boolean;
  onProgress?: (filesRead: number, filesToRead: number) => void;
  onWaitForLock?: () => void;
  signal?: AbortSignal;
}

export interface BuildReport {
  manifest: Manifest;
  filesRead: number;
  /** Projects and rules that the index had and no longer has. */
  departures: string[];
  warnings: string[];
  /** Projects that are stale or empty. The index is published all the same. */
  failures: string[];
}

const WRITE_FAILURES: Record<string, string> = {
  ENOSPC: 'the disk is full. Free some space',
  EDQUOT: 'your disk quota is used up. Free some space',
  EFBIG: 'a file grew past the size that is allowed there. Raise that limit',
  EROFS: 'that disk is read-only. Make it writable',
  EACCES: 'you may not write there. Change its permissions',
  EPERM: 'you may not write there, or another program holds the file. Change its permissions or close that program',
  ENOTDIR: 'a file stands where a folder is needed. Move it',
  EEXIST: 'a file stands where a folder is needed. Move it',
};

export async function buildIndex(options: BuildOptions): Promise<BuildReport> {
  const { location, wanted } = options;
  // Wrong usage, or a file that is not ours, is refused before anything is created.
  wantedProjects(wanted, new PreviousIndex(location, wanted).projects);
  const writer = new IndexWriter(location);
  try {
    await writer.lock(options.onWaitForLock, options.signal);
    const previous = new PreviousIndex(location, wanted);
    let published = previous.manifest;
    try {
      const report = await buildShards(options, previous);
      await writer.publish(report.manifest);
      published = report.manifest;
      return report;
    } finally {
      // With an unusable manifest still in place, nobody knows which shards it needs.
      if (published || !previous.isUnusable) await writer.sweep(published, previous.manifest);
    }
  } catch (error) {
    const advice = WRITE_FAILURES[errorCode(error) ?? ''];
    if (!advice) throw error;
    throw new Problem(
      `Cannot write the index ${location.manifest}: ${advice}, or choose another place with --index. The last index is intact.`,
    );
  } finally {
    await writer.release();
  }
}

export interface Plan {
  surveys: Survey[];
  departures: string[];
  warnings: string[];
}

/** All that a build does before it reads a file. It writes nothing. */
export async function planBuild(
  { location, wanted, trustShards, signal }: BuildOptions,
  previous: PreviousIndex,
): Promise<Plan> {
  const projects = wantedProjects(wanted, previous.projects);
  await previous.loadFiles(!trustShards, signal);
  const surveys: Survey[] = [];
  for (const project of projects) surveys.push(await surveyProject(project, previous, location, signal));
  const warnings = surveys.flatMap(({ record, warnings }) => warnings.map((warning) => `${record.name}: ${warning}`));
  return {
    surveys,
    departures: departures(previous.projects, projects),
    warnings: [...previous.warnings, ...overlapWarnings(projects), ...warnings],
  };
}

async function buildShards(options: BuildOptions, previous: PreviousIndex): Promise<BuildReport> {
  const { location, wanted, onProgress, signal } = options;
  const { surveys, departures, warnings } = await planBuild(options, previous);
  const files = surveys.flatMap((survey) => survey.files);
  const toRead = files.flatMap(({ source }) => ('slot' in source ? [] : [source]));
  await outwaitClockTick(toRead.map(({ stamp }) => stamp));

  const stretches = planShards(files, WORKER_COUNT).map(
    ({ kept, files }) => kept ?? { folder: location.shards, files },
  );
  let filesRead = 0;
  const jobs = stretches.filter((stretch) => 'folder' in stretch);
  const countRead = (count: number): void => {
    filesRead += count;
    onProgress?.(filesRead, toRead.length);
  };
  countRead(0);
  const results = await runShardJobs(jobs, countRead, signal);

  const refusals = new Map<PlannedFile, Refusal>();
  const garbled: string[] = [];
  for (const [job, result] of results) {
    for (const [place, refusal] of result.refused) refusals.set(job.files[place], refusal);
    for (const place of result.garbled) garbled.push(`${job.files[place].project}/${job.files[place].path}`);
  }
  if (garbled.length > 0) warnings.push(garbledWarning(garbled.sort()));
  const shardOf = (stretch: ShardEntry | ShardJob): ShardEntry | [] =>
    'folder' in stretch ? (results.get(stretch)?.shard ?? []) : stretch;
  const projects = surveys.map((survey) => recordOf(survey, refusals));
  const stillborn = projects.find((project, index) => project.files.length === 0 && !surveys[index].isKnown);
  if (stillborn) throw new Problem(emptyProject(stillborn));

  const maxReplyBytes =
    'config' in wanted ? wanted.config.maxReplyBytes : wanted.replace ? undefined : previous.manifest?.maxReplyBytes;
  return {
    manifest: {
      format: FORMAT_NAME,
      version: FORMAT_VERSION,
      maxReplyBytes,
      projects,
      shards: stretches.flatMap(shardOf),
    },
    filesRead,
    departures,
    warnings,
    failures: projects.flatMap(failureOf),
  };
}

const FINE_TICK_MS = 20;
/** FAT, and some shares, keep times in whole or even seconds. */
const COARSE_TICK_MS = 2000;

/**
 * An edit in the same tick of the file system's clock as the last one leaves the stamp as it was. Reading only after
 * that tick has passed means that we either see such an edit, or it gets a new stamp.
 */
async function outwaitClockTick(stamps: readonly Stamp[]): Promise<void> {
  const now = Date.now();
  const isCoarseAndRecent = ([, modified, changed]: Stamp): boolean =>
    modified % 1000 === 0 &&
    Math.abs(now - (changed % 1000 === 0 ? Math.max(modified, changed) : modified)) < COARSE_TICK_MS;
  if (stamps.length > 0) await sleep(stamps.some(isCoarseAndRecent) ? COARSE_TICK_MS : FINE_TICK_MS);
}

function recordOf({ record, files }: Survey, refusals: Map<PlannedFile, Refusal>): ProjectRecord {
  const { skipped, ...rest } = record;
  const refused = files.flatMap((file) => {
    const refusal = refusals.get(file);
    return refusal ? [{ path: file.path, ...refusal }] : [];
  });
  return {
    ...rest,
    files: files.filter((file) => !refusals.has(file)).map(({ path }) => path),
    skipped: [...skipped, ...refused].sort(byPath),
  };
}

function failureOf(project: ProjectRecord): string[] {
  const { name, root, stale, builtAt, files } = project;
  if (stale) return [`${name} (${root}): ${stale}\nIt keeps its text of ${builtAt}, marked stale.`];
  return files.length === 0 ? [emptyProject(project)] : [];
}

function emptyProject({ name, root, skipped, rules }: ProjectRecord): string {
  const causes = new Set(
    skipped.map(({ reason, detail }) => explainSkip({ reason, detail: reason === 'too large' ? undefined : detail })),
  );
  const include = rules.include.length > 0 ? ` (include: ${rules.include.join(', ')})` : '';
  return [
    `${name} (${root}): no file is left to index${include}.`,
    ...[...causes].slice(0, 8).map((cause) => `  ${cause}`),
  ].join('\n');
}

function garbledWarning(paths: readonly string[]): string {
  const more = paths.length > 3 ? ` and ${paths.length - 3} more` : '';
  return `some characters could not be decoded in ${paths.slice(0, 3).join(', ')}${more}: name the encoding in the config`;
}
