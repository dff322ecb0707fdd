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

/** Runs shard jobs on every core. Even a single job gets a worker, so that this thread can keep the lock alive. */
export class WorkerPool {
  /** Started when first needed, and kept for later jobs, since a new one runs slowly at first. */
  private readonly workers: { worker: Worker; messages: AsyncIterator<WorkerMessage[]> }[] = [];

  constructor(private readonly signal?: AbortSignal) {}

  async run(jobs: readonly ShardJob[], onFilesRead: (count: number) => void): Promise<Map<ShardJob, ShardResult>> {
    while (this.workers.length < Math.min(jobs.length, WORKER_COUNT)) {
      const worker = new Worker(new URL('./shard-worker.js', import.meta.url));
      this.workers.push({ worker, messages: on(worker, 'message', { signal: this.signal }) });
    }
    const results = new Map<ShardJob, ShardResult>();
    const waiting = [...jobs];
    const runs = this.workers.map(async ({ worker, messages }) => {
      for (let job = waiting.shift(); job; job = waiting.shift()) {
        worker.postMessage(job);
        while (!results.has(job)) {
          const [message]: WorkerMessage[] = (await messages.next()).value;
          if ('failure' in message) throw new WorkerFailure(message.failure, message.code);
          onFilesRead(message.filesRead);
          if (message.result) results.set(job, message.result);
        }
      }
    });
    try {
      await Promise.all(runs);
      return results;
    } catch (error) {
      if (errorCode(error) !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      throw new WorkerFailure('it ran out of memory. Exclude the largest files, or lower maxFileBytes.');
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.workers.map(({ worker }) => worker.terminate()));
  }
}
