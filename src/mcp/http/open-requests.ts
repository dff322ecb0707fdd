/**
 * Takes each admitted request from its first byte to the last of its reply, and bounds the number and the size of
 * those that are open. Past a bound, the caller who holds the most loses one, so nobody can shut out the others.
 */
import type { IncomingMessage, ServerResponse } from 'node:http';
import { MAX_MESSAGE_BYTES } from '../../limits.ts';
import type { Connections } from './connections.ts';
import { Holdings } from './holdings.ts';
import { busy, HttpError } from './http-error.ts';
import type { Scheduler } from './scheduler.ts';

const MAX_OPEN = 512;
const MAX_OPEN_BYTES = 32 * MAX_MESSAGE_BYTES;
/** A client that takes no byte of its reply for this long is dropped. */
const STALL_MS = 30_000;

const oversize = (): HttpError => new HttpError(413, 'The body is over the limit of 1 MiB. Send a shorter one.');

/** Settles once the reply is made, without waiting for the client to read it. */
type Work = (body: Buffer) => Promise<void>;

interface OpenRequest {
  caller: string;
  request: IncomingMessage;
  stage: 'arriving' | 'waiting' | 'running' | 'replying';
  bytes: number;
  /** Its reason is what the client is told. */
  ended: AbortController;
}

export class OpenRequests {
  private readonly open = new Holdings<OpenRequest>();
  private openBytes = 0;

  constructor(
    private readonly connections: Connections,
    private readonly scheduler: Scheduler,
  ) {}

  /** Receives the body, and runs `work` on it in the caller's turn. Throws an `HttpError` past a bound. */
  async take(caller: string, request: IncomingMessage, response: ServerResponse, work: Work): Promise<void> {
    if (Number(request.headers['content-length']) > MAX_MESSAGE_BYTES) throw oversize();
    const open: OpenRequest = { caller, request, stage: 'arriving', bytes: 0, ended: new AbortController() };
    const { signal } = open.ended;
    const closed = new Promise<void>((resolve) => {
      const close = (): void => {
        if (!response.writableFinished) open.ended.abort(new HttpError(400, 'The request was cut short.'));
        resolve();
      };
      const letGo = this.connections.hold(request.socket, close);
      response.once('close', () => {
        close();
        letGo();
      });
    });
    this.open.add(caller, open);
    try {
      this.makeRoom();
      const body = await receiveBody(request, signal, (bytes) => this.count(open, bytes));
      open.stage = 'waiting';
      const answer = (): Promise<void> => {
        open.stage = 'running';
        response.setTimeout(STALL_MS);
        return Promise.race([work(body), closed]);
      };
      await this.scheduler.run(caller, answer, signal);
      open.stage = 'replying';
      await closed;
    } finally {
      this.release(open);
    }
  }

  private count(open: OpenRequest, bytes: number): void {
    open.bytes += bytes;
    this.openBytes += bytes;
    if (open.bytes > MAX_MESSAGE_BYTES) this.drop(open, oversize());
    else this.makeRoom();
  }

  /** Many people may share one token behind one proxy, so of a caller's requests, one that waits on its client goes first. */
  private makeRoom(): void {
    while (this.open.size > MAX_OPEN || this.openBytes > MAX_OPEN_BYTES) {
      const held = [...this.open.largest(this.open.size > MAX_OPEN ? undefined : totalBytes)];
      const stalled = held.find(({ stage }) => stage === 'arriving' || stage === 'replying');
      this.drop(stalled ?? held[held.length - 1], busy());
    }
  }

  private drop(open: OpenRequest, reason: HttpError): void {
    this.release(open);
    open.ended.abort(reason);
    if (open.stage === 'running' || open.stage === 'replying') open.request.socket.destroy();
  }

  private release(open: OpenRequest): void {
    if (this.open.delete(open.caller, open)) this.openBytes -= open.bytes;
  }
}

function totalBytes(requests: ReadonlySet<OpenRequest>): number {
  return [...requests].reduce((sum, { bytes }) => sum + bytes, 0);
}

function receiveBody(request: IncomingMessage, signal: AbortSignal, count: (bytes: number) => void): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const chunks: Buffer[] = [];
    const keep = (chunk: Buffer): void => {
      chunks.push(chunk);
      count(chunk.length);
    };
    signal.addEventListener('abort', () => {
      request.off('data', keep);
      chunks.length = 0;
      reject(signal.reason);
    });
    request.on('data', keep);
    request.on('end', () => resolve(Buffer.concat(chunks.splice(0))));
  });
}
