/** A worker thread of a build. It writes or verifies shards, one job at a time, as `worker-pool.ts` sends them. */
import { join } from 'node:path';
import { parentPort } from 'node:worker_threads';
import { errorCode, errorMessage } from '../problem.ts';
import { isIntact } from '../store/paged-file.ts';
import { Shard } from '../store/shard.ts';
import type { ShardEntry } from '../store/shard-format.ts';
import { writeShard } from '../store/shard-writer.ts';
import type { PlannedFile } from './planned-file.ts';
import { type JobFindings, makeShard } from './shard-job.ts';

export interface ShardJob {
  kind: 'write';
  folder: string;
  files: PlannedFile[];
}

export interface ShardResult extends JobFindings {
  /** Absent if every file was refused. */
  shard?: ShardEntry;
}

/** Its result is whether all the shards are intact. */
export interface VerifyJob {
  kind: 'verify';
  folder: string;
  shards: ShardEntry[];
}

/** `filesRead` counts from the last message. */
export type WorkerMessage<Result> =
  | { kind: 'progress'; filesRead: number }
  | { kind: 'done'; filesRead: number; result: Result }
  | { kind: 'failed'; cause: string; code?: string };

const REPORT_EVERY_MS = 100;

const post = (message: WorkerMessage<ShardResult | boolean>): void => parentPort?.postMessage(message);

parentPort?.on('message', async (job: ShardJob | VerifyJob) => {
  let filesRead = 0;
  let reportAt = performance.now() + REPORT_EVERY_MS;
  try {
    if (job.kind === 'verify') {
      const result = job.shards.every((shard) => isIntact(join(job.folder, shard.name), shard));
      return post({ kind: 'done', filesRead, result });
    }
    const openShard = (entry: ShardEntry): Shard => Shard.onDisk(job.folder, entry);
    const { content, ...findings } = await makeShard(job.files, openShard, () => {
      filesRead++;
      if (performance.now() < reportAt) return;
      post({ kind: 'progress', filesRead });
      filesRead = 0;
      reportAt = performance.now() + REPORT_EVERY_MS;
    });
    post({ kind: 'done', filesRead, result: { ...findings, shard: content && writeShard(job.folder, content) } });
  } catch (error) {
    post({ kind: 'failed', cause: errorMessage(error), code: errorCode(error) });
  }
});
