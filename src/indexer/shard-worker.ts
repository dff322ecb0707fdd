import { join } from 'node:path';
import { parentPort } from 'node:worker_threads';
import { errorCode, errorMessage } from '../problem.ts';
import { isIntact } from '../store/paged-file.ts';
import type { ShardEntry } from '../store/shard-format.ts';
import { runShardJob, type ShardJob, type ShardResult } from './shard-job.ts';

/** Its result is whether all the shards are intact. */
export interface VerifyJob {
  folder: string;
  shards: ShardEntry[];
}

export type WorkerMessage<Result> = { filesRead: number; result?: Result } | { failure: string; code?: string };

const REPORT_EVERY_MS = 100;

const post = (message: WorkerMessage<ShardResult | boolean>): void => parentPort?.postMessage(message);

parentPort?.on('message', async (job: ShardJob | VerifyJob) => {
  let filesRead = 0;
  let reportAt = performance.now() + REPORT_EVERY_MS;
  try {
    if ('shards' in job) {
      return post({ filesRead, result: job.shards.every((shard) => isIntact(join(job.folder, shard.name), shard)) });
    }
    const result = await runShardJob(job, () => {
      filesRead++;
      if (performance.now() < reportAt) return;
      post({ filesRead });
      filesRead = 0;
      reportAt = performance.now() + REPORT_EVERY_MS;
    });
    post({ filesRead, result });
  } catch (error) {
    post({ failure: errorMessage(error), code: errorCode(error) });
  }
});
