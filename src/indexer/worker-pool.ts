import { on } from 'node:events';
import { availableParallelism, totalmem } from 'node:os';
import { Worker } from 'node:worker_threads';
import { errorCode, Problem } from '../problem.ts';
import type { ShardJob, ShardResult } from './shard-job.ts';
import type { WorkerMessage } from './shard-worker.ts';

/** A worker holds one shard at a time, which with its garbage comes to a few hundred megabytes. */
const MEMORY_PER_WORKER = 1024 ** 3;

export const WORKER_COUNT = Math.max(1, Math.min(availableParallelism(), Math.floor(totalmem() / MEMORY_PER_WORKER)));

/** A worker could not finish its shard. `code` is the system's, if it gave one. */
export class WorkerFailure extends Problem {
  constructor(
    cause: string,
    readonly code?: string,
  ) {
    super(`The build stopped, and the index is as it was: ${cause}`);
  }
}

/** Runs the jobs on every core. Even a single job gets a worker, so that this thread can keep the lock alive. */
export async function runShardJobs(
  jobs: readonly ShardJob[],
  onFilesRead: (count: number) => void,
  signal?: AbortSignal,
): Promise<Map<ShardJob, ShardResult>> {
  const results = new Map<ShardJob, ShardResult>();
  const waiting = [...jobs];
  const workers = jobs.slice(0, WORKER_COUNT).map(() => new Worker(new URL('./shard-worker.js', import.meta.url)));

  async function keepBusy(worker: Worker): Promise<void> {
    const messages: AsyncIterator<WorkerMessage[]> = on(worker, 'message', { signal });
    for (let job = waiting.shift(); job; job = waiting.shift()) {
      worker.postMessage(job);
      while (!results.has(job)) {
        const [message]: WorkerMessage[] = (await messages.next()).value;
        if ('failure' in message) throw new WorkerFailure(message.failure, message.code);
        onFilesRead(message.filesRead);
        if (message.result) results.set(job, message.result);
      }
    }
  }

  try {
    await Promise.all(workers.map(keepBusy));
    return results;
  } catch (error) {
    if (errorCode(error) !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    throw new WorkerFailure('it ran out of memory. Exclude the largest files, or lower maxFileBytes.');
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}
