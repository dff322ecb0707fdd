import { parentPort } from 'node:worker_threads';
import { errorCode, errorMessage } from '../problem.ts';
import { runShardJob, type ShardJob, type ShardResult } from './shard-job.ts';

export type WorkerMessage = { filesRead: number; result?: ShardResult } | { failure: string; code?: string };

const REPORT_EVERY_MS = 100;

const post = (message: WorkerMessage): void => parentPort?.postMessage(message);

parentPort?.on('message', async (job: ShardJob) => {
  let filesRead = 0;
  let reportAt = performance.now() + REPORT_EVERY_MS;
  try {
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
