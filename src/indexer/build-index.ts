/** Builds an index: takes the lock, reads every tree of a plan into shards, and publishes the manifest. */
import { IndexWriter, newManifest, writeProblem } from '../store/index-writer.ts';
import { isPastTree, type Manifest, type TreeRecord } from '../store/manifest.ts';
import { IndexDamage } from '../store/paged-file.ts';
import type { ShardEntry } from '../store/shard-format.ts';
import { AnalysedBlobs } from './analysed-blobs.ts';
import { type BuildPlan, PastTrees, type PlanOptions, planBuild } from './build-plan.ts';
import { describeFailure, encodingWarnings, outcomeOf, type TreeFailure, type TreeOutcome } from './outcomes.ts';
import { PreviousIndex } from './previous-index.ts';
import { describeRemovedTrees, requestedProjects } from './project-request.ts';
import type { TreePlan } from './tree-plan.ts';
import { WorkerFailure, WorkerPool } from './worker-pool.ts';
import { type WrittenTrees, writeTrees } from './write-trees.ts';

const LONG_WALK_MS = 150;

export interface BuildOptions extends Omit<PlanOptions, 'only'> {
  pool?: WorkerPool;
  onProgress?: (filesRead: number, filesToRead: number) => void;
  onWaitForLock?: () => void;
}

export interface BuildReport {
  manifest: Manifest;
  /** One for each tree, and then the settings for versions and history that could not be met. */
  outcomes: (TreeOutcome | TreeFailure)[];
  filesRead: number;
  /** A sentence for each tree and rule that the index has lost. */
  removals: string[];
  warnings: string[];
  /** A sentence for each outcome that is a fault. The index is published all the same. */
  failures: string[];
}

/**
 * `plan`, made with the same options, saves planning again. It is set aside if another build has published since, if
 * a shard proves damaged, or if a document is due for another try.
 */
export async function buildIndex(options: BuildOptions, plan?: BuildPlan): Promise<BuildReport> {
  const { location, wanted } = options;
  // Wrong usage, or a file that is not ours, is refused before anything is created.
  if (!plan) requestedProjects(wanted, new PreviousIndex(location, wanted).projects);
  const writer = new IndexWriter(location);
  try {
    await writer.lock(options.onWaitForLock, options.signal);
    const isUsable = plan?.previous.isPublished() && !plan.previous.hasCostlyRefusals(options.policy.retryBuiltBefore);
    return await buildAndPublish(options, writer, isUsable ? plan : undefined).catch(async (error) => {
      // A build that took over has removed shards from under this one, and that is the cause to name.
      await writer.confirmLock();
      // A shard is damaged, or a worker may have met damage in a trusted one. Its files are then read again.
      if (!(error instanceof IndexDamage || (options.trustShards && error instanceof WorkerFailure))) throw error;
      const previous = previousIndexFor(options);
      return buildAndPublish(options, writer, await planBuild({ ...options, trustShards: false }, previous));
    });
  } catch (error) {
    throw writeProblem(error, location) ?? error;
  } finally {
    await writer.release();
  }
}

function previousIndexFor({ location, wanted, policy }: BuildOptions): PreviousIndex {
  const previous = new PreviousIndex(location, wanted);
  previous.forgetCostlyRefusals(policy.retryBuiltBefore);
  return previous;
}

async function buildAndPublish(options: BuildOptions, writer: IndexWriter, plan?: BuildPlan): Promise<BuildReport> {
  const previous = plan?.previous ?? previousIndexFor(options);
  let published = previous.manifest;
  try {
    const { pool = new WorkerPool(options.signal) } = options;
    pool.start(1);
    const report = await Promise.resolve(plan ?? planAndVerify(options, previous, pool))
      .then((planned) => buildTrees(planned, options, pool))
      .catch(async (error) => {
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

/** The workers verify the old shards while this thread plans, and so the plan takes them on trust. */
async function planAndVerify(options: BuildOptions, previous: PreviousIndex, pool: WorkerPool): Promise<BuildPlan> {
  // A first walk that takes this long will give a second worker something to do, and it can load meanwhile.
  const secondWorker = previous.manifest ? undefined : setTimeout(() => pool.start(2), LONG_WALK_MS);
  const [isIntact, plan] = await Promise.all([
    options.trustShards || pool.verify(options.location.shards, previous.manifest?.shards ?? []),
    planBuild({ ...options, trustShards: true }, previous),
  ]).finally(() => clearTimeout(secondWorker));
  if (!isIntact) throw new IndexDamage('a shard fails its checksum');
  return plan;
}

/**
 * Trees are read in rounds: the projects, then one version of every project at a time, and last the histories. Each
 * round has shards of its own, and copies from the earlier ones the blobs that they share.
 */
async function buildTrees(plan: BuildPlan, options: BuildOptions, pool: WorkerPool): Promise<BuildReport> {
  const { location, wanted, policy, optionalRoots, onProgress } = options;
  const { previous, sizeLimit } = plan;
  const outcomes: TreeOutcome[] = [];
  const shards: ShardEntry[] = [];
  let filesRead = 0;
  const buildRound = async (trees: readonly TreePlan[]): Promise<WrittenTrees> => {
    const written = await writeTrees(trees, location.shards, pool, (read, toRead) =>
      onProgress?.(filesRead + read, filesRead + toRead),
    );
    filesRead += written.filesRead;
    shards.push(...written.shards);
    outcomes.push(...trees.map((tree, at) => outcomeOf(tree, written.records[at], optionalRoots)));
    return written;
  };
  const records = (): TreeRecord[] => outcomes.flatMap(({ kind, record }) => (kind === 'left out' ? [] : [record]));

  const written = await buildRound(plan.projects);
  policy.checkProjects(outcomes, previous.manifest !== undefined);
  const projects = records();

  const past = new PastTrees(plan, projects, policy);
  const blobs = new AnalysedBlobs(past.versions.flat(), previous);
  blobs.learn(plan.projects, written);
  for (let at = 0; past.versions.some((versions) => at < versions.length); at++) {
    const round = past.versions.flatMap((versions) => (at < versions.length ? [blobs.reuseIn(versions[at])] : []));
    for (const version of round) sizeLimit.add(version);
    blobs.learn(round, await buildRound(round));
  }
  const histories = await past.planHistories(records());
  for (const history of histories) sizeLimit.add(history);
  if (histories.length > 0) await buildRound(histories);

  const pastTrees = records().filter(isPastTree);
  const leftOut = outcomes.filter(({ kind }) => kind === 'left out');
  const settings = wanted.kind === 'config' ? wanted.config : wanted.replace ? undefined : previous.manifest;
  const maxReplyBytes = settings?.maxReplyBytes;
  const all = [...outcomes, ...past.failures];
  return {
    manifest: newManifest({ maxReplyBytes, projects, hiddenProjects: pastTrees, shards }, location.shards),
    outcomes: all,
    filesRead,
    removals: [...plan.removals, ...describeRemovedTrees(previous.pastTrees, pastTrees)],
    warnings: [
      ...plan.warnings,
      ...leftOut.map(({ record }) => `${record.name} is left out, since it has no file to index`),
      ...past.warnings,
      ...encodingWarnings(projects, written.withStrayBytes),
    ],
    failures: all.flatMap((outcome) => describeFailure(outcome) ?? []),
  };
}
