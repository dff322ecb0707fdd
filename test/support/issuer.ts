/** A real OpenID provider on loopback. It registers any client that asks, and has one public PKCE client for the web page. */
import { createHash, generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { SignJWT } from 'jose';
import Provider from 'oidc-provider';

export const PAGE_CLIENT = 'project-index-page';
export const SCOPE = 'index';
/** The provider ignores the port of a native client's loopback address. */
const REDIRECT_URIS = ['http://127.0.0.1/', 'http://localhost/'];
const LOGIN_PAGE = '<!doctype html><form method="post"><input name="user"><button>Sign in</button></form>';

export function newKey() {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  return { privateKey, kid: randomUUID() };
}

/** `users` maps each name to its groups. A browser signs in by typing the name, and there is no password. */
export async function startIssuer(users = {}, { port = 0, redirectUris = REDIRECT_URIS } = {}) {
  let answer;
  const server = createServer((request, response) => {
    issuer.requests.push(request.url);
    if (issuer.intercept?.(request, response)) return;
    answer ??= handlerFor(url, issuer.keys, users, redirectUris);
    answer(request, response);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const issuer = {
    url,
    /** The path of each request so far. */
    requests: [],
    /** A function that may answer a request instead, and then returns true. */
    intercept: undefined,
    keys: [],

    /** Publishes these keys, and signs with the first. */
    useKeys(...keys) {
      issuer.keys = keys;
      answer = undefined;
    },

    /** A token that no flow would give: any claims, by any key. */
    sign(claims, { privateKey, kid } = issuer.keys[0]) {
      const exp = Math.floor(Date.now() / 1000) + 3600;
      return new SignJWT({ iss: url, exp, ...claims }).setProtectedHeader({ alg: 'RS256', kid }).sign(privateKey);
    },

    /** An access token from the authorization code flow, as the page gets one. */
    async tokenFor(user, resource) {
      const verifier = randomUUID() + randomUUID();
      const common = { client_id: PAGE_CLIENT, redirect_uri: redirectUris[0], resource };
      const query = new URLSearchParams({
        ...common,
        response_type: 'code',
        scope: SCOPE,
        code_challenge: createHash('sha256').update(verifier).digest('base64url'),
        code_challenge_method: 'S256',
      });
      const code = (await signInAt(`${url}/auth?${query}`, user)).searchParams.get('code');
      const body = new URLSearchParams({ ...common, grant_type: 'authorization_code', code, code_verifier: verifier });
      return (await (await fetch(`${url}/token`, { method: 'POST', body })).json()).access_token;
    },

    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
  issuer.useKeys(newKey());
  return issuer;
}

/** Does what a user's browser does with an authorization URL, and gives the URL that the issuer sends it back to. */
export async function signInAt(authorizationUrl, user) {
  const cookies = new Map();
  let url = new URL(authorizationUrl);
  for (const { origin } = url; url.origin === origin; ) {
    const form = url.pathname.startsWith('/interaction/') && { method: 'POST', body: new URLSearchParams({ user }) };
    const headers = { cookie: [...cookies.values()].join('; ') };
    const response = await fetch(url, { redirect: 'manual', headers, ...form });
    for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split('=')[0], cookie.split(';')[0]);
    const body = await response.text();
    if (!response.headers.has('location')) throw new Error(`${url} answers ${response.status}: ${body}`);
    url = new URL(response.headers.get('location'), url);
  }
  return url;
}

function handlerFor(url, keys, users, redirectUris) {
  const provider = new Provider(url, {
    jwks: { keys: keys.map(({ privateKey, kid }) => ({ ...privateKey.export({ format: 'jwk' }), kid })) },
    clients: [
      {
        client_id: PAGE_CLIENT,
        application_type: 'native',
        token_endpoint_auth_method: 'none',
        redirect_uris: redirectUris,
      },
    ],
    scopes: ['openid', 'offline_access', SCOPE],
    cookies: { keys: ['for tests only'] },
    ttl: { AccessToken: 3600, Grant: 3600, IdToken: 3600, Interaction: 3600, RefreshToken: 3600, Session: 3600 },
    clientBasedCORS: () => true,
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    extraTokenClaims: (_, { accountId }) => ({ groups: users[accountId] }),
    // The provider's own pages load a font from the internet.
    renderError: (context, error) => {
      context.body = error;
    },
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true },
      resourceIndicators: {
        enabled: true,
        useGrantedResource: () => true,
        getResourceServerInfo: (_, audience) => ({ scope: SCOPE, audience, accessTokenFormat: 'jwt' }),
      },
    },
  });
  const callback = provider.callback();
  return async (request, response) => {
    if (!request.url.startsWith('/interaction/')) return callback(request, response);
    if (request.method === 'GET') return response.setHeader('content-type', 'text/html').end(LOGIN_PAGE);
    const accountId = new URLSearchParams(await text(request)).get('user');
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId, clientId: params.client_id });
    grant.addOIDCScope(params.scope ?? '');
    for (const resource of [params.resource ?? []].flat()) grant.addResourceScope(resource, SCOPE);
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    await provider.interactionFinished(request, response, result);
  };
}
