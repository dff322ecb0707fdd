/** Routes HTTP requests to `/mcp` and `/healthz`, and decides who may ask, and of which projects. */
import type { IncomingMessage, ServerResponse } from 'node:http';
import { localhostAllowedHostnames, validateHostHeader, validateOriginHeader } from '@modelcontextprotocol/server';
import { log } from '../../log.ts';
import { Problem } from '../../problem.ts';
import type { IndexAccess } from '../../tools/index-access.ts';
import { inUrl } from './address.ts';
import { Exchange, GrantedAccess } from './exchange.ts';
import { HttpError, sendJson } from './http-error.ts';
import { OpenRequests } from './open-requests.ts';
import { Scheduler } from './scheduler.ts';
import type { Grant, Tokens } from './tokens.ts';

/** A client that takes no byte of its reply for this long is dropped. The SDK pings a subscription more often. */
const STALL_MS = 30_000;

interface AdmissionRules {
  tokens: Tokens;
  /** Host names, beside those of loopback. */
  allowedHosts: readonly string[];
  allowedOrigins: readonly string[];
}

export class Endpoint {
  private readonly openRequests = new OpenRequests();
  private readonly scheduler = new Scheduler();
  /** One for each token. With no tokens, everybody shares the one under `undefined`. */
  private readonly exchanges = new Map<Grant | undefined, Exchange>();

  constructor(
    private readonly access: IndexAccess,
    private readonly rules: AdmissionRules,
  ) {
    const { grants } = rules.tokens;
    for (const grant of grants.length > 0 ? grants : [undefined]) {
      this.exchanges.set(grant, new Exchange(new GrantedAccess(access, this.scheduler, grant)));
    }
  }

  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      const [path] = (request.url ?? '').split('?');
      if (path === '/healthz') return this.reportHealth(response);
      const exchange = this.admit(request, path);
      const caller = `${request.socket.remoteAddress} ${this.rules.tokens.grantFor(request.headers.authorization)?.env}`;
      await this.openRequests.take(request, (body) =>
        this.scheduler.run(caller, async () => {
          if (request.socket.destroyed) return;
          response.setTimeout(STALL_MS);
          await untilClosed(request, exchange.answer(request, response, body));
        }),
      );
    } catch (error) {
      if (!(error instanceof HttpError)) log(error instanceof Error ? (error.stack ?? error.message) : String(error));
      const failure =
        error instanceof HttpError ? error : new HttpError(500, 'The server failed; its log has the cause.');
      if (response.headersSent) response.destroy();
      else failure.send(response);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.exchanges.values()].map((exchange) => exchange.close()));
  }

  private admit({ headers, method, socket }: IncomingMessage, path: string): Exchange {
    const { tokens, allowedHosts, allowedOrigins } = this.rules;
    const loopback = localhostAllowedHostnames();
    // DNS rebinding needs a name, so the address that was dialled is as safe as loopback.
    if (!validateHostHeader(headers.host, [...loopback, ...allowedHosts, inUrl(socket.localAddress ?? '')]).ok) {
      throw new HttpError(403, "This Host is not allowed. List it under http.allowedHosts in the server's config.");
    }
    if (!validateOriginHeader(headers.origin, [...loopback, ...allowedOrigins]).ok) {
      throw new HttpError(403, "This Origin is not allowed. List it under http.allowedOrigins in the server's config.");
    }
    if (path !== '/mcp') throw new HttpError(404, 'Nothing is here. The endpoint is /mcp.');
    const exchange = this.exchanges.get(tokens.grantFor(headers.authorization));
    if (!exchange) {
      const challenge = { 'www-authenticate': headers.authorization ? 'Bearer error="invalid_token"' : 'Bearer' };
      throw new HttpError(401, 'The token is missing or wrong. Send "Authorization: Bearer TOKEN".', challenge);
    }
    if (method !== 'POST') throw new HttpError(405, 'This server keeps no sessions. Use POST.', { allow: 'POST' });
    return exchange;
  }

  private reportHealth(response: ServerResponse): void {
    let indexLoaded = false;
    try {
      indexLoaded = this.access.index.projectNames() !== undefined;
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
    }
    sendJson(response, indexLoaded ? 200 : 503, { indexLoaded }, { 'cache-control': 'no-store' });
  }
}

/** Waits on the socket too, because Node does not tell a response that is queued behind another that the client has gone. */
function untilClosed({ socket }: IncomingMessage, work: Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    socket.once('close', resolve);
    work.then(resolve, reject).finally(() => socket.off('close', resolve));
  });
}
