/** Makes the server an OAuth 2.1 resource server, as MCP specifies: says where to sign in, and checks access tokens. */
import { getOAuthProtectedResourceMetadataUrl } from '@modelcontextprotocol/server';
import { errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify } from 'jose';
import { LRUCache } from 'lru-cache';
import type { OAuthSettings } from '../../config/config-schema.ts';
import { log } from '../../log.ts';
import { grantedPatterns, projectMatcher } from './groups.ts';
import { busy, HttpError } from './http-error.ts';
import { Issuer } from './issuer.ts';

const METADATA_PATH = '/.well-known/oauth-protected-resource';
const CLOCK_SKEW_S = 30;
const MAX_REMEMBERED = 4096;
const MAX_REMEMBERED_CHARS = 8 * 2 ** 20;
/** Requests that wait for the issuer belong to no caller yet, so nothing else bounds them. */
const MAX_WAITING = 512;

export interface User {
  subject: string;
  sees(project: string): boolean;
}

interface CheckedToken {
  user: User;
  /** It holds until then, and while these are the issuer's keys. */
  expiresAt: number;
  keys?: JWTVerifyGetKey;
}

export class SignIn {
  readonly issuer: Issuer;
  private readonly metadataUrl: string;
  /** Checking a signature takes a turn of the event loop, which is long on a busy server. */
  private readonly checked = new LRUCache<string, CheckedToken>({
    max: MAX_REMEMBERED,
    maxSize: MAX_REMEMBERED_CHARS,
    sizeCalculation: (_, token) => token.length,
  });
  private waiting = 0;

  constructor(private readonly settings: OAuthSettings) {
    this.issuer = new Issuer(settings.issuer);
    this.metadataUrl = getOAuthProtectedResourceMetadataUrl(new URL(settings.resource));
  }

  /** The document of RFC 9728, if `path` is one of its places. It is served whether or not the issuer is up. */
  metadataAt(path: string): object | undefined {
    if (![METADATA_PATH, `${METADATA_PATH}/mcp`, new URL(this.metadataUrl).pathname].includes(path)) return undefined;
    const { resource, issuer, scopes } = this.settings;
    return {
      resource,
      authorization_servers: [issuer],
      scopes_supported: scopes.length > 0 ? scopes : undefined,
      bearer_methods_supported: ['header'],
      resource_name: 'project-index',
    };
  }

  /** The parameters of `WWW-Authenticate` that lead a client to the issuer. */
  get challenge(): string[] {
    const { scopes } = this.settings;
    return [`resource_metadata="${this.metadataUrl}"`, ...(scopes.length > 0 ? [`scope="${scopes.join(' ')}"`] : [])];
  }

  /**
   * All that the web page needs to sign in by PKCE. None of it is secret. Undefined without a `clientId`. Throws an
   * `HttpError` if the issuer's endpoints are not known.
   */
  async forBrowser() {
    const { issuer, clientId, resource, scopes } = this.settings;
    if (clientId === undefined) return undefined;
    if (!this.issuer.metadata) await this.askIssuer();
    const { authorization_endpoint: authorizationEndpoint, token_endpoint: tokenEndpoint } = this.issuer.metadata ?? {};
    if (!authorizationEndpoint || !tokenEndpoint) {
      throw new HttpError(502, "The issuer's metadata has no authorization_endpoint or no token_endpoint.");
    }
    return { issuer, authorizationEndpoint, tokenEndpoint, clientId, resource, scopes };
  }

  /** The token's user, or why it is refused. Throws an `HttpError` if the issuer is needed and cannot be reached. */
  async check(token: string): Promise<User | { refusal: string }> {
    const known = this.checked.get(token);
    if (known && known.keys === this.issuer.keys && Date.now() < known.expiresAt) return known.user;
    const { issuer, resource } = this.settings;
    let keys: JWTVerifyGetKey | undefined;
    const findKey: JWTVerifyGetKey = async (...given) => {
      for (let hasAsked = false; ; hasAsked = true) {
        keys = this.issuer.keys;
        try {
          if (keys) return await keys(...given);
        } catch (error) {
          if (hasAsked || !(error instanceof errors.JWKSNoMatchingKey)) throw error;
        }
        await this.askIssuer();
      }
    };
    let claims: JWTPayload;
    try {
      // A key set holds only public keys, so jose takes neither `none` nor a shared secret as the algorithm.
      ({ payload: claims } = await jwtVerify(token, findKey, {
        issuer,
        // Some clients send the URL in its normal form, and the issuer copies that into the token.
        audience: [resource, new URL(resource).href],
        requiredClaims: ['exp'],
        clockTolerance: CLOCK_SKEW_S,
      }));
    } catch (error) {
      if (error instanceof HttpError) throw error;
      return { refusal: this.explain(error) };
    }
    const { sub: subject, exp = 0, cnf } = claims;
    if (typeof subject !== 'string' || subject === '')
      return { refusal: 'The token has no sub claim to name its user' };
    if (cnf) return { refusal: 'The token is bound to a key (cnf), and this server takes only bearer tokens' };
    const patterns = grantedPatterns(this.settings, claims);
    if (patterns.length === 0) {
      log(
        `${JSON.stringify(subject)} sees nothing: no value of the claim "${this.settings.groupsClaim}" is in http.oauth.groups.`,
      );
    }
    const user = { subject, sees: projectMatcher(patterns) };
    this.checked.set(token, { user, keys, expiresAt: (exp + CLOCK_SKEW_S) * 1000 });
    return user;
  }

  /** It fails with 503, since a 401 would make the client throw away a token that may be good. */
  private async askIssuer(): Promise<void> {
    if (this.waiting >= MAX_WAITING) throw busy();
    this.waiting++;
    await this.issuer.refresh();
    this.waiting--;
    if (this.issuer.isReachable) return;
    const message = "The sign-in issuer cannot be reached. Try again later; the server's log has the cause.";
    throw new HttpError(503, message, { 'retry-after': '5' });
  }

  /** Nothing of the token is repeated. */
  private explain(error: unknown): string {
    if (error instanceof errors.JWTExpired) return 'The token has expired';
    if (error instanceof errors.JWTClaimValidationFailed) {
      if (error.claim === 'aud') return `The token is not for this server: its aud must hold ${this.settings.resource}`;
      if (error.claim === 'iss') return `The token's iss must be ${this.settings.issuer}`;
      return `The token's ${error.claim} claim is missing or does not hold now`;
    }
    if (error instanceof errors.JWSInvalid || error instanceof errors.JWTInvalid) {
      return "The token is neither one of this server's nor a signed JWT";
    }
    return "The token's signature is not by one of the issuer's keys";
  }
}
