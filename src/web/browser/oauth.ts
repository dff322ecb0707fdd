/** Signs in at the issuer as a public client, by the authorization code flow with PKCE. It is loaded only for that. */
import * as oauth from 'oauth4webapi';
import type { SignInSettings } from '../views.ts';

const PENDING_KEY = 'project-index.sign-in';

interface Pending {
  state: string;
  verifier: string;
  /** The view to return to. */
  search: string;
}

const redirectUri = (): string => location.origin + location.pathname;

export async function startSignIn({
  authorizationEndpoint,
  clientId,
  resource,
  scopes,
}: SignInSettings): Promise<void> {
  const pending: Pending = {
    state: oauth.generateRandomState(),
    verifier: oauth.generateRandomCodeVerifier(),
    search: location.search,
  };
  const parameters = {
    response_type: 'code',
    client_id: clientId,
    redirect_uri: redirectUri(),
    resource,
    scope: scopes.join(' '),
    state: pending.state,
    code_challenge: await oauth.calculatePKCECodeChallenge(pending.verifier),
    code_challenge_method: 'S256',
  };
  const url = new URL(authorizationEndpoint);
  for (const [name, value] of Object.entries(parameters)) if (value) url.searchParams.set(name, value);
  sessionStorage.setItem(PENDING_KEY, JSON.stringify(pending));
  location.assign(url);
}

/** Gives the access token for the code in the address, and puts the address of the earlier view back. */
export async function finishSignIn({ issuer, tokenEndpoint, clientId, resource }: SignInSettings): Promise<string> {
  const answer = new URL(location.href);
  const pending: Pending | null = JSON.parse(sessionStorage.getItem(PENDING_KEY) ?? 'null');
  sessionStorage.removeItem(PENDING_KEY);
  history.replaceState(null, '', redirectUri() + (pending?.search ?? ''));
  if (!pending) throw new Error('this tab did not start it');
  const server = { issuer, token_endpoint: tokenEndpoint };
  const client = { client_id: clientId };
  try {
    const code = oauth.validateAuthResponse(server, client, answer, pending.state);
    // The server takes plain HTTP only for an issuer on loopback.
    const options = {
      additionalParameters: { resource },
      [oauth.allowInsecureRequests]: tokenEndpoint.startsWith('http:'),
    };
    const response = await oauth.authorizationCodeGrantRequest(
      server,
      client,
      oauth.None(),
      code,
      redirectUri(),
      pending.verifier,
      options,
    );
    return (await oauth.processAuthorizationCodeResponse(server, client, response)).access_token;
  } catch (error) {
    const isIssuers = error instanceof oauth.AuthorizationResponseError || error instanceof oauth.ResponseBodyError;
    throw isIssuers ? new Error(error.error_description ?? error.error) : error;
  }
}
