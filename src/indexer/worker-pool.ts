/** The worker threads of a build, and how jobs are handed to them. */
import { on } from 'node:events';
import { availableParallelism, totalmem } from 'node:os';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { errorCode, Problem } from '../problem.ts';
import { flushFile } from '../store/paged-file.ts';
import type { ShardEntry } from '../store/shard-format.ts';
import type { ShardJob, ShardResult, VerifyJob, WorkerMessage } from './shard-worker.ts';

/** A worker holds one shard at a time, which with its garbage comes to a few hundred megabytes. */
const MEMORY_PER_WORKER = 1024 ** 3;

export const WORKER_COUNT = Math.max(1, Math.min(availableParallelism(), Math.floor(totalmem() / MEMORY_PER_WORKER)));

// Each thread compiles the same code anew, and in Node 20 that took a quarter of a build's CPU or more. These have it
// optimise later and inline less. Other versions of V8 have other flags.
const NODE_20_FLAGS =
  '--interrupt-budget=500000 --max-inlined-bytecode-size-cumulative=60 --no-turbo-inline-array-builtins';
if (process.versions.node.startsWith('20.')) setFlagsFromString(NODE_20_FLAGS);

/** A worker could not finish its shard. `code` is the system's, if it gave one. */
export class WorkerFailure extends Problem {
  constructor(
    cause: string,
    readonly code?: string,
  ) {
    super(`The build stopped, and the index is as it was: ${cause}`);
  }
}

const SHARDS_PER_VERIFY_JOB = 16;

/** Runs one series of jobs at a time, on every core. Even one job gets a worker, so that this thread can keep the lock alive. */
export class WorkerPool {
  /** Kept for later jobs, since a new one runs slowly at first. */
  private readonly workers: { worker: Worker; messages: AsyncIterator<unknown[]> }[] = [];

  private closing?: NodeJS.Timeout;

  /** With `lingerMs`, the workers outlast a build by that long, for a watcher's next one. */
  constructor(
    private readonly signal?: AbortSignal,
    private readonly lingerMs = 0,
  ) {}

  /** Starts workers until there are `count`, or one for each core. Called early, it lets them load during the walk. */
  start(count: number): void {
    clearTimeout(this.closing);
    while (this.workers.length < Math.min(count, WORKER_COUNT)) {
      const worker = new Worker(new URL('./shard-worker.js', import.meta.url));
      this.workers.push({ worker, messages: on(worker, 'message', { signal: this.signal }) });
    }
  }

  /** Resolves once the shards are on the disk. This thread waits for the disk, so that no worker has to. */
  async run(jobs: readonly ShardJob[], onFilesRead: (count: number) => void): Promise<Map<ShardJob, ShardResult>> {
    const results = new Map<ShardJob, ShardResult>();
    let flushed = Promise.resolve();
    await this.runJobs(jobs, onFilesRead, (job, result: ShardResult) => {
      results.set(job, result);
      const { shard } = result;
      // One at a time, which leaves Node's other file threads free for the lock.
      if (shard) flushed = flushed.then(() => flushFile(join(job.folder, shard.name)));
      // A failure is thrown below.
      flushed.catch(() => {});
    });
    await flushed;
    return results;
  }

  /** Reads the shards through, and says whether all are intact. */
  async verify(folder: string, shards: readonly ShardEntry[]): Promise<boolean> {
    const jobs: VerifyJob[] = [];
    for (let at = 0; at < shards.length; at += SHARDS_PER_VERIFY_JOB) {
      jobs.push({ kind: 'verify', folder, shards: shards.slice(at, at + SHARDS_PER_VERIFY_JOB) });
    }
    const results: boolean[] = [];
    await this.runJobs(jobs, undefined, (_, isIntact: boolean) => results.push(isIntact));
    return results.every(Boolean);
  }

  private async runJobs<Job, Result>(
    jobs: readonly Job[],
    onFilesRead: ((count: number) => void) | undefined,
    onResult: (job: Job, result: Result) => void,
  ): Promise<void> {
    this.start(jobs.length);
    const waiting = [...jobs];
    const runs = this.workers.map(async ({ worker, messages }) => {
      for (let job = waiting.shift(); job; job = waiting.shift()) {
        worker.postMessage(job);
        let result: Result | undefined;
        while (result === undefined) {
          const [message]: WorkerMessage<Result>[] = (await messages.next()).value;
          if (message.kind === 'failed') throw new WorkerFailure(message.cause, message.code);
          onFilesRead?.(message.filesRead);
          if (message.kind === 'done') result = message.result;
        }
        onResult(job, result);
      }
    });
    try {
      await Promise.all(runs);
    } catch (error) {
      if (errorCode(error) !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      throw new WorkerFailure('it ran out of memory. Exclude the largest files, or lower maxFileBytes.');
    }
  }

  /** For when a build has succeeded. After one that failed, jobs may still be running, so the pool is closed. */
  async release(): Promise<void> {
    if (this.lingerMs > 0) this.closing = setTimeout(() => this.close(), this.lingerMs);
    else await this.close();
  }

  async close(): Promise<void> {
    await Promise.all(this.workers.splice(0).map(({ worker }) => worker.terminate()));
  }
}
