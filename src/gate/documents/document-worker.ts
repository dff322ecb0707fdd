/** Runs the document readers in a worker thread, where a file that exhausts time or memory can be stopped. */

import { parentPort } from 'node:worker_threads';
import { CORRUPT, type Extraction, type Limits, type ReadOptions, Unreadable } from './extraction.ts';
import { loadReader } from './formats.ts';

export interface Job {
  path: string;
  bytes: Uint8Array;
  limits: Limits;
  options: ReadOptions;
}

/** `reading` says that the reader has loaded: a crash before it is the installation's fault, after it the file's. */
export type Report = 'reading' | Extraction;

const report = (message: Report) => parentPort?.postMessage(message);

parentPort?.on('message', async ({ path, bytes, limits, options }: Job) => {
  const read = await loadReader(path);
  report('reading');
  try {
    report(await read(bytes, limits, options));
  } catch (error) {
    // A library's message may quote the document, so it is not passed on.
    report(error instanceof Unreadable ? error.reason : CORRUPT);
  }
});
