import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';
import { log } from '../log.ts';
import type { Library } from '../tools/library.ts';
import { createServer } from './server.ts';
import { StdioTransport } from './stdio-transport.ts';

/** Serves until the client has gone and every reply is written. */
export function serveOverStdio(library: Library): Promise<void> {
  // Compiling a parser for each of the SDK's schemas costs a short-lived server more than it saves.
  z.config({ jitless: true });
  const transport = new StdioTransport();
  serveStdio(() => createServer(library), { transport, onerror: (error) => log(error.message) });
  return transport.closed;
}
