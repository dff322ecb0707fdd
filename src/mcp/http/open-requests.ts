/** Receives request bodies, and bounds the number and the total size of the requests that are open. */
import type { IncomingMessage } from 'node:http';
import { MAX_MESSAGE_BYTES } from '../../limits.ts';
import { HttpError } from './http-error.ts';

/** Requests that are being received, waiting or running, and the bytes of their bodies. */
const MAX_OPEN = 512;
const MAX_OPEN_BYTES = 32 * MAX_MESSAGE_BYTES;

const busy = (): HttpError => new HttpError(503, 'The server is busy. Try again in a moment.', { 'retry-after': '1' });
const oversize = (): HttpError => new HttpError(413, 'The body is over the limit of 1 MiB. Send a shorter one.');

export class OpenRequests {
  private open = 0;
  private openBytes = 0;

  /** Receives the body, and runs `work` on it. Throws an `HttpError` past a bound. */
  async take(request: IncomingMessage, work: (body: Buffer) => Promise<void>): Promise<void> {
    if (Number(request.headers['content-length']) > MAX_MESSAGE_BYTES) throw oversize();
    if (this.open >= MAX_OPEN) throw busy();
    let bytes = 0;
    this.open++;
    try {
      const body = await receiveBody(request, (more) => {
        bytes += more;
        this.openBytes += more;
        if (bytes > MAX_MESSAGE_BYTES) return oversize();
        return this.openBytes > MAX_OPEN_BYTES ? busy() : undefined;
      });
      await work(body);
    } finally {
      this.open--;
      this.openBytes -= bytes;
    }
  }
}

function receiveBody(request: IncomingMessage, count: (bytes: number) => HttpError | undefined): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    const keep = (chunk: Buffer): void => {
      chunks.push(chunk);
      const failure = count(chunk.length);
      if (!failure) return;
      request.off('data', keep);
      chunks.length = 0;
      reject(failure);
    };
    request.on('data', keep);
    request.on('end', () => resolve(Buffer.concat(chunks.splice(0))));
    request.on('error', () => reject(new HttpError(400, 'The body was cut short.')));
  });
}
