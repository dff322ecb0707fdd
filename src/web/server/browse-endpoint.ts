/** Guards the page of `browse`: only a browser on this machine that has the printed secret is answered. */
import { randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Callers } from '../../mcp/http/callers.ts';
import { Connections } from '../../mcp/http/connections.ts';
import type { Incoming } from '../../mcp/http/endpoint.ts';
import { HttpError, sendFailure } from '../../mcp/http/http-error.ts';
import { OpenRequests } from '../../mcp/http/open-requests.ts';
import { Scheduler } from '../../mcp/http/scheduler.ts';
import { MAIN_TOKEN_VARIABLE, Tokens } from '../../mcp/http/tokens.ts';
import type { IndexAccess } from '../../tools/index-access.ts';
import type { WebPage } from './web-page.ts';

/** Any port, since a tunnel may change it. Any other name may have been rebound to this machine. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;

const newSecret = (): string => randomBytes(24).toString('base64url');

export class BrowseEndpoint {
  readonly connections = new Connections();
  private readonly secret = newSecret();
  private readonly callers = new Callers(new Tokens([], { [MAIN_TOKEN_VARIABLE]: this.secret }));
  private readonly openRequests = new OpenRequests(this.connections, new Scheduler());
  private ticketPath?: string;

  constructor(
    private readonly page: WebPage,
    private readonly access: IndexAccess,
  ) {}

  get secretPath(): string {
    return `/?secret=${this.secret}`;
  }

  /** A path that leads to the secret once. It is for a browser's command line, which other users of the machine can read. */
  issueTicket(): string {
    this.ticketPath = `/?ticket=${newSecret()}`;
    return this.ticketPath;
  }

  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      await this.route(request, response);
    } catch (error) {
      sendFailure(response, error);
    }
  }

  private async route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url = '', headers } = request;
    const { host = '', origin } = headers;
    if (!LOOPBACK_HOST.test(host))
      throw new HttpError(403, 'This Host is not allowed. Open the address that browse printed.');
    if (origin !== undefined && origin !== `http://${host}`) throw new HttpError(403, 'Only the page itself may ask.');
    if (url === this.ticketPath) {
      this.ticketPath = undefined;
      return void response.writeHead(303, { location: this.secretPath, 'cache-control': 'no-store' }).end();
    }
    const { callers, access } = this;
    const asCaller: Incoming['asCaller'] = async (work) => {
      const { id } = await callers.identify(request);
      await this.openRequests.take(id, request, response, (body) => work(access, body));
    };
    const isAnswered = await this.page.route({ path: url.split('?')[0], request, response, asCaller });
    if (!isAnswered) throw new HttpError(404, 'Nothing is here. The page is at /.');
  }
}
