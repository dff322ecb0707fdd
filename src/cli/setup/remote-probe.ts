/** Asks questions of a server by its URL. It contacts that address alone: it follows no redirect, and signs in nowhere. */

import { tryParseJson, valueAt } from '../../json.ts';
import { errorCode, errorMessage, Problem } from '../../problem.ts';
import { clipEnd } from '../../text/clip.ts';
import { Probe, resultOf } from './probe.ts';

const REPLY_TIME_MS = 15_000;
const MAX_REPLY_BYTES = 8 << 20;

interface HttpReply {
  status: number;
  headers: Headers;
  body: string;
}

/** A reply to an MCP request with a status other than 200. */
export class HttpRefusal extends Problem {
  constructor(readonly reply: HttpReply) {
    const cause = valueAt(tryParseJson(reply.body), 'error', 'message');
    super(`It answered with status ${reply.status}${typeof cause === 'string' ? `: ${clipEnd(cause, 200)}` : '.'}`);
  }
}

export class Unreachable extends Problem {}

export class RemoteProbe extends Probe {
  constructor(
    private readonly url: string,
    private readonly headers: Record<string, string>,
  ) {
    super();
  }

  /** `/healthz` lies beside the endpoint, also under a proxy's prefix. It gets no token. */
  async health(): Promise<{ status: number; indexLoaded: unknown }> {
    const { status, body } = await exchange(new URL('healthz', this.url), {});
    return { status, indexLoaded: valueAt(tryParseJson(body), 'indexLoaded') };
  }

  /** The server keeps no sessions, so it has nothing to be told. */
  protected notify(): void {}

  protected async request(method: string, params: object): Promise<unknown> {
    const reply = await exchange(new URL(this.url), {
      method: 'POST',
      headers: { ...this.headers, 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
    });
    if (reply.status !== 200) throw new HttpRefusal(reply);
    const events = reply.body.match(/(?<=^data:).*/gm) ?? [];
    const message = [reply.body, ...events].map(tryParseJson).find((each) => valueAt(each, 'id') === 1);
    if (!message) throw new Problem('What answers there is not an MCP server.');
    return resultOf(method, message);
  }
}

async function exchange(url: URL, request: RequestInit): Promise<HttpReply> {
  const signal = AbortSignal.timeout(REPLY_TIME_MS);
  try {
    const { status, headers, body } = await fetch(url, { ...request, redirect: 'manual', signal });
    const pieces: Uint8Array[] = [];
    let bytes = 0;
    for await (const piece of body ?? []) {
      bytes += piece.length;
      if (bytes > MAX_REPLY_BYTES) break;
      pieces.push(piece);
    }
    return { status, headers, body: Buffer.concat(pieces).toString() };
  } catch (error) {
    // Only the cause is told, since fetch's own message may quote a header.
    const cause = error instanceof Error && error.cause ? (errorCode(error.cause) ?? errorMessage(error.cause)) : '';
    const why = signal.aborted
      ? `no answer in ${REPLY_TIME_MS / 1000} s`
      : cause || 'its address or a header is invalid';
    throw new Unreachable(`${url.host} cannot be reached (${why}).`);
  }
}
