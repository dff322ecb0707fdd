/** Answers one admitted HTTP request through the SDK, from the projects that the caller's token opens. */
import type { IncomingMessage, ServerResponse } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { log } from '../../log.ts';
import type { Pacer } from '../../pacer.ts';
import { clipEnd } from '../../text/clip.ts';
import { type CallRecord, IndexAccess } from '../../tools/index-access.ts';
import { isTooDeep, TOO_DEEP } from '../message-input.ts';
import { createServer } from '../server.ts';
import { HttpError } from './http-error.ts';
import { OwnTimePacer, type Scheduler } from './scheduler.ts';
import type { Grant } from './tokens.ts';

/** Only 2025-03-26 has batches. A batch takes one place in the scheduler, and its calls run side by side. */
const MAX_BATCH = 8;
const MAX_LISTENERS = 1024;
const LOG_LINE_BYTES = 300;

/** The SDK's handler for one caller. It keeps nothing from one request to the next. */
export class Exchange {
  private readonly handler;
  private readonly streamed;
  private readonly whole;

  constructor(access: IndexAccess) {
    const onerror = (error: Error): void => log(clipEnd(error.message.replaceAll('\n', ' '), LOG_LINE_BYTES));
    this.handler = createMcpHandler(() => createServer(access), { onerror, maxSubscriptions: MAX_LISTENERS });
    this.streamed = toNodeHandler(this.handler, { onerror });
    this.whole = toNodeHandler({ fetch: (...given) => this.handler.fetch(...given).then(inOnePiece) }, { onerror });
  }

  /** Settles when the reply is written, or, for a subscription, which has no end, when it is under way. */
  async answer(request: IncomingMessage, response: ServerResponse, body: Buffer): Promise<void> {
    const message = parse(body);
    if (isTooDeep(message)) throw new HttpError(400, TOO_DEEP, {}, ProtocolErrorCode.InvalidRequest);
    if (Array.isArray(message) && message.length > MAX_BATCH) {
      const advice = `A batch may hold ${MAX_BATCH} messages. Send them one by one.`;
      throw new HttpError(400, advice, {}, ProtocolErrorCode.InvalidRequest);
    }
    if ('method' in message && message.method === 'subscriptions/listen') {
      void this.streamed(request, response, message);
    } else await this.whole(request, response, message);
  }

  /** Ends the subscriptions. */
  close(): Promise<void> {
    return this.handler.close();
  }
}

function parse(body: Buffer): object {
  try {
    return Object(JSON.parse(new TextDecoder().decode(body)));
  } catch {
    throw new HttpError(
      400,
      'Parse error: send one JSON-RPC message, as UTF-8 JSON.',
      {},
      ProtocolErrorCode.ParseError,
    );
  }
}

/** A proxy can pass a call on to another replica only while it has seen no byte of the reply. */
async function inOnePiece(response: Response): Promise<Response> {
  if (!response.body) return response;
  const body = await response.arrayBuffer();
  const whole = new Response(body, response);
  whole.headers.set('content-length', String(body.byteLength));
  // The SDK asks for keep-alive, which a server that is shutting down cannot offer.
  whole.headers.delete('connection');
  return whole;
}

/** Access to the projects that one token opens. With no token, it is to all that are served. */
export class GrantedAccess extends IndexAccess {
  constructor(
    { index, settings }: IndexAccess,
    private readonly scheduler: Scheduler,
    private readonly grant?: Grant,
  ) {
    const served = settings.projects?.map((name) => name.normalize('NFC'));
    const granted = grant?.projects?.filter((name) => served?.includes(name.normalize('NFC')) ?? true);
    super(index, { ...settings, projects: granted ?? served });
  }

  override record(record: CallRecord): void {
    super.record({ caller: this.grant?.env, ...record });
  }

  protected override pacerFor(signal: AbortSignal | undefined): Pacer {
    return new OwnTimePacer(this.scheduler, signal);
  }
}
