/** The errors and other JSON responses that the HTTP layer sends without the SDK. */
import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { log } from '../../log.ts';
import { errorStack } from '../../problem.ts';

/** The code that the SDK gives its own HTTP refusals. */
const SERVER_ERROR = -32000;

/** A request that is turned away before it reaches the protocol. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers: OutgoingHttpHeaders = {},
    readonly code: number = SERVER_ERROR,
  ) {
    super(message);
  }

  /** The connection stays open, and Node drops the rest of the body. Closing it would reset a client that is still sending. */
  send(response: ServerResponse): void {
    sendJson(
      response,
      this.status,
      { jsonrpc: '2.0', error: { code: this.code, message: this.message } },
      this.headers,
    );
  }
}

export function busy(): HttpError {
  return new HttpError(503, 'The server is busy. Try again in a moment.', { 'retry-after': '1' });
}

/** Any other error than an `HttpError` may hold a path of this machine, and so is only logged. */
export function sendFailure(response: ServerResponse, error: unknown): void {
  if (!(error instanceof HttpError)) log(errorStack(error));
  const failure = error instanceof HttpError ? error : new HttpError(500, 'The server failed; its log has the cause.');
  if (response.headersSent) response.destroy();
  else failure.send(response);
}

export function sendJson(response: ServerResponse, status: number, json: object, headers?: OutgoingHttpHeaders): void {
  const body = JSON.stringify(json);
  response.writeHead(status, {
    ...headers,
    'content-type': 'application/json',
    'content-length': Buffer.byteLength(body),
  });
  response.end(body);
}
