/** Serves MCP over stdin and stdout, with a transport of our own. */
import {
  type JSONRPCMessage,
  ProtocolErrorCode,
  parseJSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';
import { MAX_MESSAGE_BYTES } from '../limits.ts';
import { log } from '../log.ts';
import type { IndexAccess } from '../tools/index-access.ts';
import { isTooDeep, OVERSIZE, readMessageLines, TOO_DEEP } from './message-input.ts';
import { createServer } from './server.ts';

/** Serves until the client has gone and every reply is written. */
export function serveOverStdio(access: IndexAccess): Promise<void> {
  // Compiling a parser for each of the SDK's schemas costs a short-lived server more than it saves.
  z.config({ jitless: true });
  const transport = new StdioTransport();
  serveStdio(() => createServer(access), { transport, onerror: (error) => log(error.message) });
  return transport.closed;
}

/** At this many unanswered requests or unread replies we stop reading, so a flood waits in the client's pipe. */
const MAX_PENDING = 32;
/** Answered only when the connection ends. */
const OPEN_ENDED = 'subscriptions/listen';

/** The only revision of MCP with JSON-RPC batches. It requires a server to take them. */
const BATCH_REVISION = '2025-03-26';

interface PendingRequest {
  id: unknown;
  /** The replies so far to the batch that it came in. They are sent together. */
  batch?: JSONRPCMessage[];
}

/**
 * Stands in for the SDK's stdio transport, which loses a message behind a BOM or before the end of input, is silent
 * about broken JSON, exits on an oversize line, and drops pending replies when stdin ends.
 */
class StdioTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  onerror?: (error: Error) => void;
  /** Settles when the connection is over. */
  readonly closed: Promise<void>;
  private markClosed = (): void => {};
  private isClosed = false;
  /** A careless client may use one id twice. */
  private readonly pending: PendingRequest[] = [];
  private takesBatches = false;
  /** Messages that the client has not taken yet, whatever became of their requests. */
  private unwritten = 0;
  private wake = (): void => {};

  constructor() {
    this.closed = new Promise((resolve) => {
      this.markClosed = resolve;
    });
  }

  async start(): Promise<void> {
    // The client has gone.
    process.stdout.on('error', () => this.close());
    this.serve()
      .catch((error: Error) => this.isClosed || this.onerror?.(error))
      .finally(() => this.close());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const request = 'method' in message ? undefined : this.takePending(message.id);
    if (request?.batch) {
      request.batch.push(message);
      await this.sendIfComplete(request.batch);
    } else await this.write(message);
  }

  async close(): Promise<void> {
    if (this.isClosed) return;
    this.isClosed = true;
    process.stdin.destroy();
    this.onclose?.();
    this.markClosed();
  }

  private async serve(): Promise<void> {
    for await (const line of readMessageLines(process.stdin, MAX_MESSAGE_BYTES)) {
      if (line === OVERSIZE) await this.write(invalid('The message is over the limit of 1 MiB. Send a shorter one.'));
      else if (line.trim() !== '') await this.receiveLine(line);
      await this.untilPending(MAX_PENDING - 1);
    }
    await this.untilPending(0);
  }

  private async receiveLine(line: string): Promise<void> {
    let json: unknown;
    try {
      json = JSON.parse(line);
    } catch {
      const message = 'Parse error: send one JSON-RPC message a line, as UTF-8 JSON.';
      return this.write({ jsonrpc: '2.0', error: { code: ProtocolErrorCode.ParseError, message } });
    }
    if (this.takesBatches && Array.isArray(json) && json.length > 0) return this.receiveBatch(json);
    const refusal = this.receive(json);
    if (refusal) await this.write(refusal);
  }

  private async receiveBatch(members: unknown[]): Promise<void> {
    if (members.length > MAX_PENDING) {
      return this.write(invalid(`A batch may hold ${MAX_PENDING} messages. Send them one by one.`));
    }
    const batch: JSONRPCMessage[] = [];
    // Keeps the batch open until all its members are received.
    const placeholder = { id: Symbol(), batch };
    this.pending.push(placeholder);
    for (const member of members) {
      const refusal = this.receive(member, batch);
      if (refusal) batch.push(refusal);
    }
    this.takePending(placeholder.id);
    await this.sendIfComplete(batch);
  }

  /** Passes a message on to the server, or returns the error that refuses it. */
  private receive(json: unknown, batch?: JSONRPCMessage[]): JSONRPCMessage | undefined {
    if (isTooDeep(json)) return invalid(TOO_DEEP, Object(json).id);
    let message: JSONRPCMessage;
    try {
      message = parseJSONRPCMessage(json);
    } catch {
      const advice =
        'Invalid request: send one object a line, with "jsonrpc": "2.0", an "id", a "method" and an object of "params".';
      return invalid(advice, Object(json).id);
    }
    // We ask the client nothing, and the SDK would copy each stray response into the log.
    if (!('method' in message)) return undefined;
    if (message.method === 'initialize') this.takesBatches = message.params?.protocolVersion === BATCH_REVISION;
    if ('id' in message) {
      if (batch || message.method !== OPEN_ENDED) this.pending.push({ id: message.id, batch });
    } else if (message.method === 'notifications/cancelled') {
      // A cancelled request gets no reply, so the rest of its batch must not wait for one.
      const cancelled = this.takePending(message.params?.requestId);
      if (cancelled?.batch) void this.sendIfComplete(cancelled.batch);
    }
    this.onmessage?.(message);
    return undefined;
  }

  private async sendIfComplete(batch: JSONRPCMessage[]): Promise<void> {
    if (batch.length > 0 && !this.pending.some((request) => request.batch === batch)) await this.write(batch);
  }

  private write(message: JSONRPCMessage | JSONRPCMessage[]): Promise<void> {
    const line = `${JSON.stringify(message)}\n`;
    this.unwritten++;
    return new Promise((resolve) =>
      process.stdout.write(line, () => {
        this.unwritten--;
        this.wake();
        resolve();
      }),
    );
  }

  private takePending(id: unknown): PendingRequest | undefined {
    const at = this.pending.findIndex((request) => request.id === id);
    this.wake();
    return at < 0 ? undefined : this.pending.splice(at, 1)[0];
  }

  private async untilPending(most: number): Promise<void> {
    while (this.pending.length > most || this.unwritten > most) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
  }
}

/** With no usable id it is left out, not null, as the 2026 schema requires. */
function invalid(message: string, id?: unknown): JSONRPCMessage {
  const hasId = typeof id === 'string' || typeof id === 'number';
  return { jsonrpc: '2.0', ...(hasId && { id }), error: { code: ProtocolErrorCode.InvalidRequest, message } };
}
