/** The `browse` command: serves the web page for an index on loopback, and opens it. */
import { createServer } from 'node:http';
import open from 'open';
import { log, report } from '../log.ts';
import { bind } from '../mcp/http/listen.ts';
import { errorMessage, UsageProblem } from '../problem.ts';
import { BrowseEndpoint } from '../web/server/browse-endpoint.ts';
import { logView } from '../web/server/log-view.ts';
import { projectNamedIn, QUESTIONS, type Questions } from '../web/server/questions.ts';
import { WebPage } from '../web/server/web-page.ts';
import { openIndex } from './open-index.ts';
import type { IndexOptions, ReadOptions } from './options.ts';
import { servedFiles, servedProjects } from './served-report.ts';
import { withDefaultIndex } from './setup/saved-index.ts';

const HOST = '127.0.0.1';
/** The same port each time keeps bookmarks, and the browser's choice of language. */
const USUAL_PORT = 7341;

type BrowseOptions = ReadOptions & { port?: string; open: boolean; log?: string };

export async function browse({ port, open: opens, log: logFile, ...given }: BrowseOptions): Promise<void> {
  if (port !== undefined && !(/^\d+$/.test(port) && Number(port) <= 65535)) {
    throw new UsageProblem(`--port takes a number from 0 to 65535, not "${port}".`);
  }
  const options = withDefaultIndex(given);
  const access = await openIndex(options);
  // A missing index or log is told here, and not in a browser.
  await access.withCall(undefined, async () => {});
  if (logFile !== undefined) await logView(logFile, {});

  const page = new WebPage({ ...QUESTIONS, ...ownerQuestions(options, logFile) }, () => ({
    command: 'browse',
    hasLog: logFile !== undefined,
  }));
  const endpoint = new BrowseEndpoint(page, access);
  const server = createServer((request, response) => void endpoint.handle(request, response));
  server.on('connection', (socket) => endpoint.connections.add(socket));
  const listenOn = (number: number): Promise<number> => bind(server, { host: HOST, port: number });
  const bound = await (port === undefined ? listenOn(USUAL_PORT).catch(() => listenOn(0)) : listenOn(Number(port)));
  const origin = `http://${HOST}:${bound}`;
  report([origin + endpoint.secretPath]);
  log('Whoever has this address can read the index from this machine. Press Ctrl+C to stop.');
  if (!opens) return;
  await open(origin + endpoint.issueTicket()).catch((error: unknown) =>
    log(`warning: no browser could be started (${errorMessage(error)}). Open the address yourself.`),
  );
}

/** These name what is withheld, so no server for others answers them. */
function ownerQuestions(options: IndexOptions, logFile: string | undefined): Questions {
  const questions: Questions = {
    served: (access, _, signal) => access.withCall(signal, servedProjects),
    servedFiles: (access, given, signal) =>
      access.withCall(signal, async (call) => servedFiles(call, await projectNamedIn(call, given), options)),
  };
  if (logFile !== undefined)
    questions.log = (access, given) => logView(logFile, given, options.project && access.projectNames());
  return questions;
}
