/** Hands documents to the reader's worker, and enforces the limits on time and memory. */

import { Worker } from 'node:worker_threads';
import type { Job, Report } from './document-worker.ts';
import {
  CORRUPT,
  DEFAULT_LIMITS,
  type Extraction,
  type Limits,
  MEBIBYTE,
  type ReadOptions,
  tooCostly,
} from './extraction.ts';
import { oldFormatAdvice } from './formats.ts';

const MEMORY_CHECK_MILLISECONDS = 20;

/** Turns documents into text, one at a time, in a worker that is replaced when a file breaks or exhausts it. */
export class DocumentExtractor {
  readonly #limits: Limits;
  readonly #workerUrl: URL;
  #worker: Worker | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(limits: Partial<Limits> = {}, workerUrl = new URL('./document-worker.js', import.meta.url)) {
    this.#limits = { ...DEFAULT_LIMITS, ...limits };
    this.#workerUrl = workerUrl;
  }

  /** `path` only selects the format. Rejects if there is no reader to run, never because of the bytes. */
  extract(path: string, bytes: Uint8Array, options: ReadOptions = {}): Promise<Extraction> {
    const advice = oldFormatAdvice(path);
    if (advice) return Promise.resolve({ kind: 'unreadable', problem: 'old-format', advice });
    return this.#inTurn(async () => {
      let healthy = false;
      try {
        const extraction = await this.#run(path, bytes, options);
        healthy = extraction.kind === 'text' || !['corrupt', 'too-costly'].includes(extraction.problem);
        return extraction;
      } finally {
        if (!healthy) await this.#stop();
      }
    });
  }

  /** Finishes the documents already given, then ends the worker. */
  close(): Promise<void> {
    return this.#inTurn(() => this.#stop());
  }

  #inTurn<T>(task: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(task);
    this.#queue = result.catch(() => {});
    return result;
  }

  #start(): Worker {
    const worker = new Worker(this.#workerUrl, {
      resourceLimits: { maxOldGenerationSizeMb: this.#limits.memoryBytes / MEBIBYTE },
      stdout: true,
      stderr: true,
    });
    // Output is discarded. Streams that were read, or merely left open, would keep the process alive.
    worker.stdout.destroy();
    worker.stderr.destroy();
    // A library's leftover task may crash an idle worker. The next document then gets a new one.
    worker.on('error', () => {
      if (this.#worker === worker) this.#worker = undefined;
    });
    return worker;
  }

  async #stop(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.terminate();
  }

  #run(path: string, bytes: Uint8Array, options: ReadOptions): Promise<Extraction> {
    const limits = this.#limits;
    const tooSlow = tooCostly(`takes more than ${limits.milliseconds / 1000} s to read`);
    const tooLarge = tooCostly(`needs more than ${limits.memoryBytes / MEBIBYTE} MiB of memory to read`);
    this.#worker ??= this.#start();
    const worker = this.#worker;
    const copy = new Uint8Array(bytes);
    const ceiling = process.memoryUsage.rss() + limits.memoryBytes;
    worker.postMessage({ path, bytes: copy, limits, options } satisfies Job, [copy.buffer]);

    return new Promise((resolve, reject) => {
      let reading = false;
      const deadline = setTimeout(() => finish(tooSlow), limits.milliseconds);
      // resourceLimits bounds the heap but not buffers, where a PDF's streams unpack. Node 20 cannot report a busy
      // worker's buffers, so the growth of the whole process stands in for them.
      const memoryWatch = setInterval(() => {
        if (process.memoryUsage.rss() > ceiling) finish(tooLarge);
      }, MEMORY_CHECK_MILLISECONDS);

      function onMessage(report: Report) {
        if (report === 'reading') reading = true;
        else finish(report);
      }

      function onError(error: NodeJS.ErrnoException) {
        if (error.code === 'ERR_WORKER_OUT_OF_MEMORY') finish(tooLarge);
        else finish(reading ? CORRUPT : new Error(`Cannot start the document reader: ${error.message}`));
      }

      function finish(outcome: Extraction | Error) {
        clearTimeout(deadline);
        clearInterval(memoryWatch);
        worker.off('message', onMessage).off('error', onError).unref();
        if (outcome instanceof Error) reject(outcome);
        else resolve(outcome);
      }

      worker.on('message', onMessage).on('error', onError);
    });
  }
}
