/** `serve --http`: checks the address, the tokens and the sign-in, and serves an index with them. */
import { log } from '../log.ts';
import { isLoopback, parseAddress } from '../mcp/http/address.ts';
import { Callers } from '../mcp/http/callers.ts';
import { Endpoint } from '../mcp/http/endpoint.ts';
import { projectMatcher } from '../mcp/http/groups.ts';
import { listen } from '../mcp/http/listen.ts';
import { ShippedIndexReader } from '../mcp/http/shipped-index-reader.ts';
import { MAIN_TOKEN_VARIABLE, Tokens } from '../mcp/http/tokens.ts';
import { errorMessage, UsageProblem } from '../problem.ts';
import { IndexAccess } from '../tools/index-access.ts';
import { ServedIndex, WatchedIndex } from '../tools/served-index.ts';
import { QUESTIONS } from '../web/server/questions.ts';
import { WebPage } from '../web/server/web-page.ts';
import type { PageSettings } from '../web/views.ts';
import { type IndexOptions, readGivenConfig } from './options.ts';

/** Checks the settings, and gives the function that serves with them. */
export async function httpService(
  given: string,
  options: IndexOptions,
): Promise<(access: IndexAccess) => Promise<void>> {
  const address = parseAddress(given);
  const http = (await readGivenConfig(options))?.http;
  const { tokens: limited = [], allowedHosts = [], allowedOrigins = [], oauth } = http ?? {};
  const signIn = oauth && new (await import('../mcp/http/sign-in.ts')).SignIn(oauth);
  const callers = new Callers(new Tokens(limited, process.env), signIn);
  if (!callers.needToken && !isLoopback(address.host)) {
    throw new UsageProblem(
      `Other machines could reach ${address.host}, so it needs a token. Set ${MAIN_TOKEN_VARIABLE}, as from "openssl rand -hex 32", or http.oauth in the config.`,
    );
  }
  if (!callers.needToken && allowedHosts.length > 0) {
    log(
      `warning: neither a token nor http.oauth is set, so whoever reaches ${allowedHosts[0]} can read every project.`,
    );
  }
  const ownName = /^[\d.]+$|:/.test(address.host) ? [] : [address.host];
  const publicName = oauth ? [new URL(oauth.resource).hostname] : [];
  const rules = {
    callers,
    allowedHosts: [...ownName, ...publicName, ...allowedHosts],
    allowedOrigins: [...publicName, ...allowedOrigins],
  };
  const page = new WebPage(QUESTIONS, () => pageSettings(callers));
  return async (access) => {
    const isWatched = access.index instanceof WatchedIndex;
    const served = isWatched ? access : withoutRoots(access);
    if (!isWatched) warnOfGaps(served, callers.tokens, oauth?.groups);
    signIn?.issuer.follow();
    try {
      await listen(new Endpoint(served, rules, (incoming) => page.route(incoming)), address);
    } finally {
      signIn?.issuer.stop();
    }
  };
}

/** While the issuer is down the page still opens, for those who have a token. */
async function pageSettings({ signIn }: Callers): Promise<PageSettings> {
  try {
    return { command: 'serve', signIn: await signIn?.forBrowser() };
  } catch (error) {
    return { command: 'serve', issuerFailure: errorMessage(error) };
  }
}

/** This machine may not have the repositories at all, and its paths are no business of a caller's. */
function withoutRoots({ index, settings }: IndexAccess): IndexAccess {
  const reader = new ShippedIndexReader(index.reader.location);
  return new IndexAccess(new ServedIndex(reader), settings);
}

/** Warns of a missing index, and of a token or a group that is granted a project which the index lacks. */
function warnOfGaps(access: IndexAccess, { grants }: Tokens, groups: Record<string, string[]> = {}): void {
  try {
    if (!access.index.projectNames()) {
      log(`warning: there is no index at ${access.index.reader.location.manifest} yet. It is served once it is there.`);
      return;
    }
    const served = access.projectNames();
    for (const { env, projects: granted = [] } of grants) {
      const unknown = granted.filter((name) => !served.includes(name.normalize('NFC')));
      if (unknown.length > 0) log(`warning: ${env} is granted projects that are not served: ${unknown.join(', ')}`);
    }
    for (const [group, patterns] of Object.entries(groups)) {
      const unknown = patterns.filter((pattern) => !served.some(projectMatcher([pattern])));
      if (unknown.length > 0)
        log(`warning: the group ${group} is granted projects that are not served: ${unknown.join(', ')}`);
    }
  } catch (error) {
    log(`warning: ${errorMessage(error)}`);
  }
}
