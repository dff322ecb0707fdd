/** Answers one admitted HTTP request through the SDK, from the projects that its caller may see. */
import type { IncomingMessage, ServerResponse } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { log } from '../../log.ts';
import { clipEnd } from '../../text/clip.ts';
import { IndexAccess } from '../../tools/index-access.ts';
import { isTooDeep, TOO_DEEP } from '../message-input.ts';
import { createServer } from '../server.ts';
import { HttpError } from './http-error.ts';

/** Only 2025-03-26 has batches. A batch takes one place in the scheduler, and its calls run side by side. */
const MAX_BATCH = 8;
const LOG_LINE_BYTES = 300;

const onerror = (error: Error): void => log(clipEnd(error.message.replaceAll('\n', ' '), LOG_LINE_BYTES));

/** The SDK's handler. It keeps nothing from one request to the next. */
export class Exchange {
  private readonly handler = createMcpHandler(
    ({ authInfo }) => {
      const access = authInfo?.extra?.access;
      if (!(access instanceof IndexAccess)) throw new Error('A request reached the SDK without its caller.');
      return createServer(access);
    },
    { onerror },
  );

  /** Settles when the reply is made. Even a subscription's ends at once, since the server offers nothing to hear of. */
  async answer(access: IndexAccess, request: IncomingMessage, response: ServerResponse, body: Buffer): Promise<void> {
    if (request.method !== 'POST') {
      throw new HttpError(405, 'This server keeps no sessions. Use POST.', { allow: 'POST' });
    }
    const message = parse(body);
    if (isTooDeep(message)) throw new HttpError(400, TOO_DEEP, {}, ProtocolErrorCode.InvalidRequest);
    if (Array.isArray(message) && message.length > MAX_BATCH) {
      const advice = `A batch may hold ${MAX_BATCH} messages. Send them one by one.`;
      throw new HttpError(400, advice, {}, ProtocolErrorCode.InvalidRequest);
    }
    // The SDK hands this to its factory unread.
    const authInfo = { token: '', clientId: '', scopes: [], extra: { access } };
    await new Promise<void>((made, fail) => {
      const fetch: typeof this.handler.fetch = (given, options) =>
        this.handler
          .fetch(given, { ...options, authInfo })
          .then(inOnePiece)
          .finally(made);
      toNodeHandler({ fetch }, { onerror })(request, response, message).then(made, fail);
    });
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
