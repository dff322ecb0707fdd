/** Runs the HTTP server: binds the port, and shuts down without losing a call. */
import { once } from 'node:events';
import { createServer, type Server, type ServerResponse } from 'node:http';
import { log } from '../../log.ts';
import { errorCode, Problem } from '../../problem.ts';
import { inUrl, type ListenAddress } from './address.ts';
import { MAX_CONNECTIONS } from './connections.ts';
import type { Endpoint } from './endpoint.ts';

/** For the headers and the body of a request together. */
const RECEIVE_MS = 10_000;
/** Longer than a proxy keeps an idle connection, so that we never close one just as the proxy sends on it. */
const IDLE_MS = 65_000;
const DRAIN_MS = 25_000;

const LISTEN_FAILURES: Record<string, string> = {
  EADDRINUSE: 'that port is in use. Stop what is using it, or choose another',
  EACCES: 'you may not use that port. Choose one above 1023',
  EADDRNOTAVAIL: 'this machine has no such address. Use one of its own, or 0.0.0.0 for all of them',
};

/** Serves until SIGTERM or SIGINT, and then until the calls in hand are answered. A second signal ends it at once. */
export async function listen(endpoint: Endpoint, address: ListenAddress): Promise<void> {
  const inHand = new Map<ServerResponse, Promise<void>>();
  const timing = { requestTimeout: RECEIVE_MS, headersTimeout: RECEIVE_MS, connectionsCheckingInterval: 1000 };
  const server: Server = createServer({ ...timing, keepAliveTimeout: IDLE_MS }, (request, response) => {
    if (!server.listening) response.shouldKeepAlive = false;
    inHand.set(
      response,
      endpoint.handle(request, response).finally(() => inHand.delete(response)),
    );
  });
  server.on('connection', (socket) => endpoint.connections.add(socket));
  const signalled = nextSignal();
  log(`Serving http://${inUrl(address.host)}:${await bind(server, address)}/mcp`);
  server.on('error', (error) => log(error.message));

  await signalled;
  const closed = once(server.close(), 'close');
  const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  for (const response of inHand.keys()) response.shouldKeepAlive = false;
  while (inHand.size > 0) await Promise.all(inHand.values());
  // Each connection that is still open has had its reply, or has sent no request.
  const lastBytes = setTimeout(() => server.closeAllConnections(), 1000);
  await closed;
  clearTimeout(deadline);
  clearTimeout(lastBytes);
}

export async function bind(server: Server, { host, port }: ListenAddress): Promise<number> {
  try {
    await once(server.listen({ host, port, backlog: MAX_CONNECTIONS }), 'listening');
  } catch (error) {
    const code = errorCode(error) ?? '';
    throw new Problem(
      `Cannot listen on ${inUrl(host)}:${port}: ${LISTEN_FAILURES[code] ?? `${code}. Check the address`}.`,
    );
  }
  const bound = server.address();
  return typeof bound === 'object' && bound ? bound.port : port;
}

function nextSignal(): Promise<void> {
  return new Promise((resolve) => {
    const heard = (): void => {
      process.off('SIGTERM', heard).off('SIGINT', heard);
      resolve();
    };
    process.on('SIGTERM', heard).on('SIGINT', heard);
  });
}
