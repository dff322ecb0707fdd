/** A server that a client reaches by URL: as the flags of `setup` give it, and as a client's settings hold it. */
import * as z from 'zod';
import { UsageProblem } from '../../problem.ts';
import { commandLine, flagWords } from '../shell.ts';
import { type Launch, wordsOf } from './launch.ts';

export interface Remote {
  url: string;
  /** The environment variable that holds a bearer token. */
  tokenEnv?: string;
  /** The OAuth client to sign in as, where the issuer does not let clients register themselves. */
  clientId?: string;
  /** Any others that the user has written into the entry. They may hold secrets, so they are never printed. */
  headers?: Record<string, string>;
}

export type Server = Launch | Remote;

export const isRemote = (server: Server): server is Remote => 'url' in server;

/** No message repeats what was given, since it may be a secret given by mistake. */
export function remoteOf({ url: given, tokenEnv, clientId }: Remote): Remote {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new UsageProblem("--url takes a shared server's address, such as https://index.example.com/mcp.");
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new UsageProblem('--url is written to a file, so it takes no user, password, ? or #. Use --token-env NAME.');
  }
  if (tokenEnv !== undefined && clientId !== undefined) {
    throw new UsageProblem('--token-env is for a token, and --client-id for signing in. Give one of them.');
  }
  if (tokenEnv !== undefined && !/^[A-Za-z_]\w*$/.test(tokenEnv)) {
    throw new UsageProblem('--token-env takes the name of an environment variable, and never the token itself.');
  }
  if (clientId !== undefined && !/^\w[\w.:/@-]*$/.test(clientId)) {
    throw new UsageProblem('--client-id takes the id that the issuer gave the client: letters, digits and . : / @ - _');
  }
  return { url: url.origin + (url.pathname.replace(/\/+$/, '') || '/mcp'), tokenEnv, clientId };
}

const text = z.string().nullish().catch(undefined);
const headerTable = z.record(z.string(), z.string()).nullish().catch(undefined);
/** Every client's spelling of the same few things. */
const remoteSchema = z.object({
  url: text,
  httpUrl: text,
  serverUrl: text,
  bearer_token_env_var: text,
  headers: headerTable,
  http_headers: headerTable,
  oauthClientId: text,
  oauth: z.object({ clientId: text, client_id: text }).nullish().catch(undefined),
});
const BEARER_VARIABLE = /^Bearer (?:\$\{(?:env:)?(\w+)\}|\{env:(\w+)\}|\$(\w+))$/;

/** The address in a server's entry in a client's settings. */
export function remoteIn(entry: unknown): Remote | undefined {
  const fields = remoteSchema.safeParse(entry).data;
  const url = fields?.httpUrl ?? fields?.serverUrl ?? fields?.url;
  if (!fields || !url) return undefined;
  const headers = Object.entries(fields.headers ?? fields.http_headers ?? {});
  const bearer = headers.find(([name, value]) => /^authorization$/i.test(name) && BEARER_VARIABLE.test(value));
  return {
    url,
    tokenEnv: fields.bearer_token_env_var ?? (bearer?.[1].replace(BEARER_VARIABLE, '$1$2$3') || undefined),
    clientId: fields.oauthClientId ?? fields.oauth?.clientId ?? fields.oauth?.client_id ?? undefined,
    headers: Object.fromEntries(headers.filter((header) => header !== bearer)),
  };
}

/** The flags that make `setup` register it. */
export function remoteWords({ url, tokenEnv, clientId }: Remote): string[] {
  return flagWords({ url: withoutSecrets(url), 'token-env': tokenEnv, 'client-id': clientId });
}

/** A server's command or its address, on one line. Two servers that read alike are the same. */
export function describeServer(server: Server): string {
  if (!isRemote(server)) return commandLine(wordsOf(server));
  const { url, tokenEnv, clientId } = server;
  const access = tokenEnv ? `, with the token in ${tokenEnv}` : clientId ? `, as the client ${clientId}` : '';
  return withoutSecrets(url) + access;
}

/** An address that was written by hand may hold a password or a key. */
const withoutSecrets = (url: string): string => url.replace(/(?<=\/\/)[^/]*(?=@)/, '…').replace(/(?<=[?#]).*/s, '…');
