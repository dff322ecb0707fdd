/** Routes HTTP requests to `/mcp`, `/healthz` and the sign-in metadata, and lets only an admitted caller reach the index. */
import type { IncomingMessage, ServerResponse } from 'node:http';
import { localhostAllowedHostnames, validateHostHeader, validateOriginHeader } from '@modelcontextprotocol/server';
import { catchProblem } from '../../problem.ts';
import type { IndexAccess } from '../../tools/index-access.ts';
import { inUrl } from './address.ts';
import { type Callers, GrantedAccess } from './callers.ts';
import { Connections } from './connections.ts';
import { Exchange } from './exchange.ts';
import { HttpError, sendFailure, sendJson } from './http-error.ts';
import { OpenRequests } from './open-requests.ts';
import { Scheduler } from './scheduler.ts';

interface AdmissionRules {
  callers: Callers;
  /** Host names, beside those of loopback. */
  allowedHosts: readonly string[];
  allowedOrigins: readonly string[];
}

/** A request whose `Host` and `Origin` are allowed. Its caller is not known yet. */
export interface Incoming {
  path: string;
  request: IncomingMessage;
  response: ServerResponse;

  /**
   * Identifies the caller, receives the body, and runs `work` in their turn, with access to just the projects that they
   * may see. `work` writes the response. Throws an `HttpError`, such as 401, which the endpoint sends.
   */
  asCaller(work: (access: IndexAccess, body: Buffer) => Promise<void>): Promise<void>;
}

/** Answers paths other than the endpoint's own. False for a path that it does not have. */
type OtherRoutes = (incoming: Incoming) => Promise<boolean>;

export class Endpoint {
  readonly connections = new Connections();
  private readonly scheduler = new Scheduler();
  private readonly openRequests = new OpenRequests(this.connections, this.scheduler);
  private readonly exchange = new Exchange();

  constructor(
    private readonly access: IndexAccess,
    private readonly rules: AdmissionRules,
    private readonly otherRoutes?: OtherRoutes,
  ) {}

  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      const [path] = (request.url ?? '').split('?');
      if (path === '/healthz') return this.reportHealth(response);
      this.checkHostAndOrigin(request, path);
      const metadata = this.rules.callers.signIn?.metadataAt(path);
      if (metadata) return sendJson(response, 200, metadata);
      const asCaller: Incoming['asCaller'] = (work) => this.asCaller(request, response, work);
      if (path === '/mcp')
        return await asCaller((access, body) => this.exchange.answer(access, request, response, body));
      if (await this.otherRoutes?.({ path, request, response, asCaller })) return;
      throw new HttpError(404, 'Nothing is here. The endpoint is /mcp.');
    } catch (error) {
      sendFailure(response, error);
    }
  }

  private checkHostAndOrigin({ headers, socket }: IncomingMessage, path: string): void {
    const { allowedHosts, allowedOrigins } = this.rules;
    const loopback = localhostAllowedHostnames();
    // DNS rebinding needs a name, so the address that was dialled is as safe as loopback.
    if (!validateHostHeader(headers.host, [...loopback, ...allowedHosts, inUrl(socket.localAddress ?? '')]).ok) {
      throw new HttpError(403, "This Host is not allowed. List it under http.allowedHosts in the server's config.");
    }
    // The web page asks from wherever it was served.
    const own = path === '/mcp' ? [] : [new URL(`http://${headers.host}`).hostname];
    if (!validateOriginHeader(headers.origin, [...loopback, ...own, ...allowedOrigins]).ok) {
      throw new HttpError(403, "This Origin is not allowed. List it under http.allowedOrigins in the server's config.");
    }
  }

  private async asCaller(
    request: IncomingMessage,
    response: ServerResponse,
    work: Parameters<Incoming['asCaller']>[0],
  ): Promise<void> {
    const caller = await this.rules.callers.identify(request);
    await this.openRequests.take(caller.id, request, response, (body) =>
      work(new GrantedAccess(this.access, this.scheduler, caller), body),
    );
  }

  /** Anybody may ask, so it names no project. */
  private reportHealth(response: ServerResponse): void {
    const projects = catchProblem(
      () => this.access.index.reader.current()?.projects,
      () => undefined,
    );
    const builtAt = projects?.reduce((last, project) => Math.max(last, Date.parse(project.builtAt)), 0);
    const health = {
      indexLoaded: builtAt !== undefined,
      indexAgeSeconds: builtAt ? Math.max(0, Math.floor((Date.now() - builtAt) / 1000)) : undefined,
      issuerReachable: this.rules.callers.signIn?.issuer.isReachable,
    };
    sendJson(response, health.indexLoaded ? 200 : 503, health, { 'cache-control': 'no-store' });
  }
}
