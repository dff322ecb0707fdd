import { IndexWriter, newManifest } from '../store/index-writer.ts';
import type { Manifest } from '../store/manifest.ts';
import { IndexDamage } from '../store/paged-file.ts';
import { emptyProjectProblem, encodingWarnings, failureOf, writeProblem } from './build-messages.ts';
import { fitOptionalProjects } from './found-repositories.ts';
import { PreviousIndex } from './previous-index.ts';
import {
  departures,
  hiddenDepartures,
  overlapWarnings,
  type ProjectRequest,
  requestedProjects,
} from './project-request.ts';
import { SizeLimit } from './shard-plan.ts';
import { type SurveyOptions, surveyProject, type TreePlan } from './tree-plan.ts';
import { writeHiddenProjects } from './versions/hidden-projects.ts';
import { WorkerFailure, WorkerPool } from './worker-pool.ts';
import { type Written, writeShards } from './write-shards.ts';

export interface BuildOptions extends SurveyOptions {
  wanted: ProjectRequest;
  /** Reuse shards without reading them through. For frequent rebuilds; a damaged shard then stays damaged until it is rewritten. */
  trustShards?: boolean;
  /** Roots that the user did not name one by one. A new project of one is left out if it has no file to serve. */
  optionalRoots?: readonly string[];
  pool?: WorkerPool;
  onProgress?: (filesRead: number, filesToRead: number) => void;
  onWaitForLock?: () => void;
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

export async function buildIndex(options: BuildOptions): Promise<BuildReport> {
  const { location, wanted } = options;
  // Wrong usage, or a file that is not ours, is refused before anything is created.
  requestedProjects(wanted, new PreviousIndex(location, wanted).projects);
  const writer = new IndexWriter(location);
  try {
    await writer.lock(options.onWaitForLock, options.signal);
    return await buildAndPublish(options, writer).catch(async (error) => {
      // A build that took over has removed shards from under this one, and that is the cause to name.
      await writer.confirmLock();
      // A shard is damaged, or a worker may have met damage in a trusted one. Its files are then read again.
      if (!(error instanceof IndexDamage || (options.trustShards && error instanceof WorkerFailure))) throw error;
      return buildAndPublish(options, writer, true);
    });
  } catch (error) {
    throw writeProblem(error, location) ?? error;
  } finally {
    await writer.release();
  }
}

async function buildAndPublish(options: BuildOptions, writer: IndexWriter, verifyFirst = false): Promise<BuildReport> {
  const previous = new PreviousIndex(options.location, options.wanted);
  let published = previous.manifest;
  try {
    const { pool = new WorkerPool(options.signal) } = options;
    const report = await buildShards(options, previous, pool, verifyFirst).catch(async (error) => {
      await pool.close();
      throw error;
    });
    await pool.release();
    await writer.publish(report.manifest);
    published = report.manifest;
    return report;
  } finally {
    // With an unusable manifest still in place, nobody knows which shards it needs.
    if (published || !previous.isUnusable) await writer.sweep(published, previous.manifest);
  }
}

export interface Plan {
  surveys: TreePlan[];
  sizeLimit: SizeLimit;
  departures: string[];
  warnings: string[];
}

/** All that a build does before it reads a file. It writes nothing. With `only`, no other project is looked at. */
export async function planBuild(
  options: BuildOptions,
  previous: PreviousIndex,
  only?: readonly string[],
): Promise<Plan> {
  const { wanted, trustShards, signal, optionalRoots = [] } = options;
  const isChosen = ({ name }: { name: string }): boolean => only?.includes(name) ?? true;
  const chosen = requestedProjects(wanted, previous.projects).filter(isChosen);
  const { projects, warnings: unfit } = await fitOptionalProjects(chosen, optionalRoots, previous);
  await previous.loadFiles(!trustShards, signal);
  const surveys: TreePlan[] = [];
  const sizeLimit = new SizeLimit();
  for (const project of projects) {
    const survey = await surveyProject(project, previous, options);
    sizeLimit.add(survey);
    surveys.push(survey);
  }
  const warnings = surveys.flatMap(({ record, warnings }) => warnings.map((warning) => `${record.name}: ${warning}`));
  return {
    surveys,
    sizeLimit,
    departures: departures(previous.projects.filter(isChosen), projects),
    warnings: [...previous.warnings, ...unfit, ...overlapWarnings(projects), ...warnings],
  };
}

async function buildShards(
  options: BuildOptions,
  previous: PreviousIndex,
  pool: WorkerPool,
  verifyFirst: boolean,
): Promise<BuildReport> {
  const { location, wanted, unattended, onProgress } = options;
  // A retry can take minutes, so a watcher makes one only in its first build of the day.
  previous.forgetCostlyRefusals(unattended ? new Date().toISOString().slice(0, 10) : undefined);
  pool.start(1);
  // The workers verify the old shards during the walk, which meanwhile takes them on trust.
  const [isIntact, { surveys, sizeLimit, departures, warnings }] = await Promise.all([
    options.trustShards || verifyFirst || pool.verify(location.shards, previous.manifest?.shards ?? []),
    planBuild({ ...options, trustShards: !verifyFirst }, previous),
  ]);
  if (!isIntact) throw new IndexDamage('a shard fails its checksum');
  let filesRead = 0;
  const write = async (some: readonly TreePlan[]): Promise<Written> => {
    const written = await writeShards(some, location.shards, pool, (read, toRead) =>
      onProgress?.(filesRead + read, filesRead + toRead),
    );
    filesRead += written.filesRead;
    return written;
  };
  const { projects: all, shards, withStrayBytes } = await write(surveys);
  const newAndEmpty = all.filter((project, index) => project.files.length === 0 && !surveys[index].isKnown);
  const leftOut = newAndEmpty.filter(({ root }) => options.optionalRoots?.includes(root));
  const isAllEmpty = newAndEmpty.length === all.length && !(unattended && previous.manifest);
  const mistake = isAllEmpty ? all[0] : newAndEmpty.find((project) => !unattended && !leftOut.includes(project));
  if (mistake) throw emptyProjectProblem(mistake);
  const isKept = (_: unknown, index: number): boolean => !leftOut.includes(all[index]);
  const projects = all.filter(isKept);
  warnings.push(...leftOut.map(({ name }) => `${name} is left out, since it has no file to index`));
  const writeHidden = (some: readonly TreePlan[]): Promise<Written> => {
    for (const survey of some) sizeLimit.add(survey);
    return write(some);
  };
  const hidden = await writeHiddenProjects(
    surveys.filter(isKept),
    { projects, shards },
    previous,
    writeHidden,
    unattended,
  );

  const maxReplyBytes =
    'config' in wanted ? wanted.config.maxReplyBytes : wanted.replace ? undefined : previous.manifest?.maxReplyBytes;
  return {
    manifest: newManifest(
      { maxReplyBytes, projects, hiddenProjects: hidden.projects, shards: [...shards, ...hidden.shards] },
      location.shards,
    ),
    filesRead,
    departures: [...departures, ...hiddenDepartures(previous.hiddenProjects, hidden.projects)],
    warnings: [...warnings, ...hidden.warnings, ...encodingWarnings(projects, withStrayBytes)],
    failures: [...projects.flatMap(failureOf), ...hidden.failures],
  };
}
