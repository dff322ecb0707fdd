import type { Readable, Writable } from 'node:stream';
import {
  type JSONRPCMessage,
  ProtocolErrorCode,
  parseJSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/server';
import { MAX_MESSAGE_BYTES } from '../limits.ts';
import { isTooDeep, TOO_DEEP } from './json-depth.ts';
import { linesOf, OVERSIZE } from './lines.ts';

/** At this many unanswered requests or unread replies we stop reading, so a flood waits in the client's pipe. */
const MAX_PENDING = 32;
/** Answered only when the connection ends. */
const OPEN_ENDED = 'subscriptions/listen';

/**
 * Stands in for the SDK's stdio transport, which loses a message behind a BOM or before the end of input, is silent
 * about broken JSON, exits on an oversize line, and drops pending replies when stdin ends.
 */
export class StdioTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  onerror?: (error: Error) => void;
  /** Settles when the connection is over. */
  readonly closed: Promise<void>;
  private markClosed = (): void => {};
  private isClosed = false;
  /** A careless client may use one id twice. */
  private readonly pending: unknown[] = [];
  /** Messages that the client has not taken yet, whatever became of their requests. */
  private unwritten = 0;
  private wake = (): void => {};

  constructor(
    private readonly input: Readable = process.stdin,
    private readonly output: Writable = process.stdout,
  ) {
    this.closed = new Promise((resolve) => {
      this.markClosed = resolve;
    });
  }

  async start(): Promise<void> {
    // The client has gone.
    this.output.on('error', () => this.close());
    this.serve()
      .catch((error: Error) => this.isClosed || this.onerror?.(error))
      .finally(() => this.close());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    await this.write(message);
    if (!('method' in message)) this.settle(message.id);
  }

  async close(): Promise<void> {
    if (this.isClosed) return;
    this.isClosed = true;
    this.input.destroy();
    this.onclose?.();
    this.markClosed();
  }

  private async serve(): Promise<void> {
    for await (const line of linesOf(this.input, MAX_MESSAGE_BYTES)) {
      if (line === OVERSIZE) {
        await this.refuse(
          ProtocolErrorCode.InvalidRequest,
          'The message is over the limit of 1 MiB. Send a shorter one.',
        );
      } else if (line.trim() !== '') await this.receive(line);
      await this.untilPending(MAX_PENDING - 1);
    }
    await this.untilPending(0);
  }

  private async receive(line: string): Promise<void> {
    let json: { id?: unknown } | null;
    let message: JSONRPCMessage;
    try {
      json = JSON.parse(line);
    } catch {
      return this.refuse(ProtocolErrorCode.ParseError, 'Parse error: send one JSON-RPC message a line, as UTF-8 JSON.');
    }
    if (isTooDeep(json)) return this.refuse(ProtocolErrorCode.InvalidRequest, TOO_DEEP, json?.id);
    try {
      message = parseJSONRPCMessage(json);
    } catch {
      const advice =
        'Invalid request: send one object a line, with "jsonrpc": "2.0", an "id", a "method" and an object of "params".';
      return this.refuse(ProtocolErrorCode.InvalidRequest, advice, json?.id);
    }
    // We ask the client nothing, and the SDK would copy each stray response into the log.
    if (!('method' in message)) return;
    if ('id' in message && message.method !== OPEN_ENDED) this.pending.push(message.id);
    // A cancelled request gets no reply.
    if (!('id' in message) && message.method === 'notifications/cancelled') this.settle(message.params?.requestId);
    this.onmessage?.(message);
  }

  /** With no usable id it is left out, not null, as the 2026 schema requires. */
  private refuse(code: number, message: string, id?: unknown): Promise<void> {
    const hasId = typeof id === 'string' || typeof id === 'number';
    return this.write({ jsonrpc: '2.0', ...(hasId && { id }), error: { code, message } });
  }

  private write(message: JSONRPCMessage): Promise<void> {
    const line = `${JSON.stringify(message)}\n`;
    this.unwritten++;
    return new Promise((resolve) =>
      this.output.write(line, () => {
        this.unwritten--;
        this.wake();
        resolve();
      }),
    );
  }

  private settle(id: unknown): void {
    const at = this.pending.indexOf(id);
    if (at >= 0) this.pending.splice(at, 1);
    this.wake();
  }

  private async untilPending(most: number): Promise<void> {
    while (this.pending.length > most || this.unwritten > most) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
  }
}
