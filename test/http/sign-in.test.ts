import { readFileSync } from 'node:fs';
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from '@modelcontextprotocol/client';
import { SignJWT, UnsecuredJWT } from 'jose';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { configSchema } from '../../src/config/config-schema.ts';
import { grantedPatterns, projectMatcher } from '../../src/mcp/http/groups.ts';
import { SignIn } from '../../src/mcp/http/sign-in.ts';
import { eventually } from '../freshness/support.ts';
import { newKey, PAGE_CLIENT, SCOPE, signInAt, startIssuer } from '../support/issuer.ts';
import { freePort } from '../support/processes.ts';
import { sandbox } from '../support/sandbox.ts';
import { GENERATIONS, message, searchFor, send, startHttp, textOf } from './support.ts';

const FILES = {
  'shop/a.md': '# Walrus\n\nwalrus one\n',
  'shop.api/b.md': 'walrus two\n',
  'payroll/salaries.ts': 'export function computeBonus() {} // walrus\n',
};
const RESOURCE = 'https://index.example.com/mcp';
const GROUPS = { 'shop-team': ['shop*'], hr: ['payroll'] };
const CONFIG = ['--config', 'project-index.config.json'];
const [FIRST_KEY, OTHER_KEY] = [newKey(), newKey()];

let issuer;
beforeAll(async () => {
  issuer = await startIssuer({ alice: ['shop-team', 'all-staff'], bob: ['all-staff'] });
});
beforeEach(() => {
  issuer.useKeys(FIRST_KEY);
  issuer.intercept = undefined;
  issuer.requests.length = 0;
});
afterAll(() => issuer.stop());

const settings = (more) => ({ issuer: issuer.url, resource: RESOURCE, groups: GROUPS, scopes: [SCOPE], ...more });
const asAlice = (claims, key) => issuer.sign({ sub: 'alice', aud: RESOURCE, groups: ['shop-team'], ...claims }, key);
const projectsIn = (text) => [...new Set(text.match(/^[\w.]+(?=\/)/gm))].sort();
const goDown = () => {
  issuer.intercept = (request) => request.destroy();
};

function team(oauth) {
  const projects = { shop: { root: 'shop' }, 'shop.api': { root: 'shop.api' }, payroll: { root: 'payroll' } };
  return sandbox(FILES).config(projects, { http: { oauth: settings(oauth) } });
}

/** The server's own part, in this process, so that its clock can be moved. */
function signInHere(more) {
  const logged = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  vi.useFakeTimers({ toFake: ['Date', 'performance', 'setInterval', 'clearInterval'], now: Date.now() });
  const signIn = new SignIn(configSchema.parse({ http: { oauth: settings(more) } }).http.oauth);
  signIn.issuer.follow();
  onTestFinished(() => {
    signIn.issuer.stop();
    vi.useRealTimers();
    logged.mockRestore();
  });
  const check = async (token) => signIn.check(await token).catch(({ status }) => status);
  const pass = async (seconds) => {
    vi.advanceTimersByTime(seconds * 1000);
    if (seconds >= 300) await signIn.issuer.refresh();
  };
  return { signIn, check, pass, log: () => logged.mock.calls.join('') };
}

test('the official client finds the issuer, registers, signs in and searches, and the log names the user', async () => {
  const port = await freePort();
  const url = new URL(`http://127.0.0.1:${port}/mcp`);
  const box = team({ resource: url.href }).build();
  const server = await startHttp(box, [...CONFIG, '--log', 'calls.jsonl', '--http', String(port)]);
  const kept = {};
  const keep = (name) => (value) => void Object.assign(kept, { [name]: value });
  const authProvider = {
    redirectUrl: 'http://127.0.0.1:9/callback',
    clientMetadata: { redirect_uris: ['http://127.0.0.1:9/callback'], token_endpoint_auth_method: 'none' },
    clientInformation: () => kept.client,
    saveClientInformation: keep('client'),
    tokens: () => kept.tokens,
    saveTokens: keep('tokens'),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: keep('verifier'),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: keep('discovery'),
    redirectToAuthorization: keep('authorizationUrl'),
  };
  const first = new StreamableHTTPClientTransport(url, { authProvider });
  await expect(new Client({ name: 'test', version: '1' }).connect(first)).rejects.toThrow(UnauthorizedError);
  await first.finishAuth((await signInAt(kept.authorizationUrl, 'alice')).searchParams);

  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(url, { authProvider }));
  onTestFinished(() => client.close());
  const { content } = await client.callTool({ name: 'search_files', arguments: { query: 'walrus' } });
  expect(projectsIn(content[0].text)).toEqual(['shop', 'shop.api']);
  const calls = readFileSync(box.path('calls.jsonl'), 'utf8');
  expect(JSON.parse(calls)).toMatchObject({ subject: 'alice', tool: 'search_files' });
  expect(calls + server.log()).not.toContain(kept.tokens.access_token.split('.')[2]);
});

test('only a token that the issuer signed for this server passes, beside the static ones', async () => {
  const { url, log } = await startHttp(team({ groups: { ...GROUPS, ops: ['shp*'] } }).build(), CONFIG, {
    PROJECT_INDEX_TOKEN: 'open-sesame',
  });
  const ask = async (token, options) => send(url, searchFor('walrus', { token: await token, ...options }));
  const place = 'resource_metadata="https://index.example.com/.well-known/oauth-protected-resource/mcp", scope="index"';
  expect(await ask()).toMatchObject({ status: 401, headers: { 'www-authenticate': `Bearer ${place}` } });
  for (const path of ['', '/mcp']) {
    const { body } = await send(new URL(`/.well-known/oauth-protected-resource${path}`, url).href);
    expect(JSON.parse(body)).toMatchObject({ resource: RESOURCE, authorization_servers: [issuer.url] });
  }

  const now = Math.floor(Date.now() / 1000);
  const claims = { iss: issuer.url, sub: 'alice', aud: RESOURCE, groups: ['hr'], exp: now + 600 };
  const [head, , signature] = (await asAlice()).split('.');
  const refused = [
    [asAlice({ exp: now - 60 }), 'has expired'],
    [asAlice({ exp: undefined }), 'exp claim'],
    [asAlice({ nbf: now + 600 }), 'nbf claim'],
    [asAlice({ aud: PAGE_CLIENT }), `aud must hold ${RESOURCE}`],
    [asAlice({ aud: undefined }), 'aud must hold'],
    [asAlice({ iss: `${issuer.url}/` }), `iss must be ${issuer.url}`],
    [asAlice({ sub: undefined }), 'no sub claim'],
    [asAlice({ cnf: { jkt: 'thumbprint' } }), 'only bearer tokens'],
    [asAlice({}, { ...OTHER_KEY, kid: FIRST_KEY.kid }), 'signature'],
    [`${head}.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.${signature}`, 'signature'],
    [new UnsecuredJWT(claims).encode(), 'signature'],
    [new SignJWT(claims).setProtectedHeader({ alg: 'HS256' }).sign(new Uint8Array(32)), 'signature'],
    ['open-sesam', 'nor a signed JWT'],
  ];
  for (const [token, cause] of refused) {
    expect(await ask(token), cause).toMatchObject({
      status: 401,
      body: expect.stringContaining(cause),
      headers: { 'www-authenticate': `Bearer error="invalid_token", ${place}` },
    });
  }
  expect((await ask(undefined, { path: `/mcp?access_token=${await asAlice()}` })).status).toBe(401);

  const sees = async (...given) => projectsIn(textOf(await ask(...given)));
  const headers = { host: 'index.example.com', origin: 'https://index.example.com' };
  expect(await sees(asAlice({ aud: ['other', RESOURCE] }), { headers })).toEqual(['shop', 'shop.api']);
  expect(await sees(asAlice({ groups: 'hr' }))).toEqual(['payroll']);
  expect(await sees('open-sesame')).toEqual(['payroll', 'shop', 'shop.api']);
  expect(issuer.requests).toEqual(['/.well-known/oauth-authorization-server', '/jwks']);
  expect(log()).toContain('the group ops is granted projects that are not served: shp*');
});

test('what a user may not see has no effect on any reply, and a new project is seen with no restart', async () => {
  const box = team().build().build('shop', 'shop.api', '--index', 'alone.json');
  const [shared, alone] = await Promise.all([
    startHttp(box, CONFIG),
    startHttp(box, [...CONFIG, '--index', 'alone.json']),
  ]);
  const [alice, bob] = [await issuer.tokenFor('alice', RESOURCE), await issuer.tokenFor('bob', RESOURCE)];
  const hello = { protocolVersion: GENERATIONS[0], capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const template = { type: 'ref/resource', uri: 'project-index:///{path}' };
  const requests = [
    ['initialize', hello, GENERATIONS[0]],
    ['server/discover', {}],
    ['tools/list', {}],
    ['resources/list', {}],
    ['resources/read', { uri: 'project-index:///payroll' }],
    ['completion/complete', { ref: template, argument: { name: 'path', value: '' } }],
    ...['walrus', 'computeBonsu'].map((query) => ['tools/call', { name: 'search_files', arguments: { query } }]),
    ...['', 'payroll', 'salaries'].map((path) => ['tools/call', { name: 'read_file', arguments: { path } }]),
  ];
  for (const [method, params, generation] of requests) {
    const ask = async ({ url }, token) => {
      const { status, body } = await send(url, message(method, params, { generation, token }));
      return `${status} ${body.replace(/indexed \d{4}[^)]*\)/g, '')}`;
    };
    for (const token of [alice, bob]) expect(await ask(shared, token)).toBe(await ask(alone, token));
    // A shared cache must not give one user's list to another.
    expect(await ask(shared, alice)).not.toMatch(/^40[13]|"cacheScope":"public"/);
    expect(await ask(shared, bob)).not.toMatch(/shop|walrus/);
  }
  const search = async (token) => textOf(await send(shared.url, searchFor('walrus', { token })));
  expect(await search(bob)).toContain('none of their groups may see a project');
  expect(shared.log()).toContain('"bob" sees nothing: no value of the claim "groups"');

  box.write({ 'shop.web/c.md': 'walrus three\n' }).build('shop.web');
  expect(projectsIn(await search(alice))).toContain('shop.web');
});

test('with the issuer down from the start, only a static token passes, until the issuer is back', async () => {
  goDown();
  const { url, log } = await startHttp(team().build(), CONFIG, { PROJECT_INDEX_TOKEN: 'open-sesame' });
  const ask = (token) => send(url, searchFor('walrus', { token }));
  const health = async () => JSON.parse((await send(url.replace('/mcp', '/healthz'))).body);
  const token = await asAlice();
  expect(await ask(token)).toMatchObject({ status: 503, body: expect.stringContaining('issuer cannot be reached') });
  expect([(await ask()).status, (await ask('open-sesame')).status]).toEqual([401, 200]);
  expect(await health()).toMatchObject({ indexLoaded: true, issuerReachable: false });
  await eventually(log).toMatch(/http\.oauth\.issuer cannot be fetched: .* Nobody can sign in/);

  issuer.intercept = undefined;
  expect(projectsIn(textOf(await ask(token)))).toEqual(['shop', 'shop.api']);
  expect(await health()).toMatchObject({ issuerReachable: true });
});

test('a new key is fetched once, and a withdrawn one ends the tokens that it signed', async () => {
  const { check, pass } = signInHere();
  const old = await asAlice();
  expect(await check(old)).toMatchObject({ subject: 'alice' });
  issuer.useKeys(OTHER_KEY, FIRST_KEY);
  await pass(10);
  const tokens = await Promise.all(Array.from({ length: 20 }, (_, at) => asAlice({ sub: `user ${at}` })));
  for (const user of await Promise.all([...tokens, old].map(check))) expect(user).toHaveProperty('subject');
  expect(issuer.requests.filter((path) => path === '/jwks')).toHaveLength(2);

  issuer.useKeys(OTHER_KEY);
  await pass(300);
  await pass(10);
  expect(await check(old)).toEqual({ refusal: expect.stringContaining('signature') });
});

test('a known key outlasts an outage, but a token that was accepted still expires', async () => {
  const { check, pass, log } = signInHere();
  const token = await asAlice();
  expect(await check(token)).toMatchObject({ subject: 'alice' });
  goDown();
  await pass(4000);
  expect(await check(token)).toEqual({ refusal: 'The token has expired' });
  expect(await check(asAlice())).toMatchObject({ subject: 'alice' });
  await pass(10);
  expect(await check(asAlice({}, OTHER_KEY))).toBe(503);
  expect(log().match(/keys that are known stay in use/g)).toHaveLength(1);
});

test.each([
  ['another spelling of the issuer', ({ url }) => ({ issuer: `${url}/` }), 'spells the issuer'],
  ['keys without TLS', () => ({ jwks_uri: 'ftp://127.0.0.1/jwks' }), 'jwks_uri: must be an https URL'],
  ['keys behind a redirect', ({ url }) => ({ jwks_uri: `${url}/moved` }), '/moved answers 302'],
])('metadata with %s lets nobody in, and the log says why', async (_, change, cause) => {
  issuer.intercept = ({ url }, response) => {
    if (url === '/moved') return response.writeHead(302, { location: '/jwks' }).end();
    const metadata = { issuer: issuer.url, jwks_uri: `${issuer.url}/jwks`, ...change(issuer) };
    return url !== '/jwks' && response.end(JSON.stringify(metadata));
  };
  const { check, log } = signInHere();
  await expect(check(asAlice())).resolves.toBe(503);
  expect(log()).toContain(cause);
  expect(issuer.requests).not.toContain('/jwks');
});

test('an issuer with a path is found by OpenID discovery, and a page gets its endpoints', async () => {
  const realm = `${issuer.url}/realms/staff`;
  const [authorizationEndpoint, tokenEndpoint] = [`${realm}/auth`, `${realm}/token`];
  const endpoints = { authorization_endpoint: authorizationEndpoint, token_endpoint: tokenEndpoint };
  issuer.intercept = ({ url }, response) =>
    url === '/realms/staff/.well-known/openid-configuration' &&
    response.end(JSON.stringify({ issuer: realm, jwks_uri: `${issuer.url}/jwks`, ...endpoints }));
  const { signIn, check } = signInHere({ issuer: realm, clientId: PAGE_CLIENT });
  expect(await signIn.forBrowser()).toMatchObject({ authorizationEndpoint, tokenEndpoint, clientId: PAGE_CLIENT });
  expect(await check(asAlice({ iss: realm }))).toMatchObject({ subject: 'alice' });
});

test.each([
  ['groups', {}, ['wiki']],
  ['groups', { groups: ['constructor', 'Shop', 7, null, ['shop']] }, ['wiki']],
  ['groups', { groups: ['shop', '経理グループ'.normalize('NFD')] }, ['wiki', 'shop.api', '請求 (旧)']],
  ['realm_access.roles', { realm_access: { roles: ['shop'] } }, ['wiki', 'shop.api']],
  ['realm_access.roles', { realm_access: null, groups: ['shop'] }, ['wiki']],
  ['https://example.com/groups', { 'https://example.com/groups': 'shop' }, ['wiki', 'shop.api']],
])('the claim %s of %j opens %j', (groupsClaim, claims, expected) => {
  const groups = { '*': ['wiki'], shop: ['shop.*'], 経理グループ: ['請求 (旧)'] };
  const sees = projectMatcher(grantedPatterns({ groups, groupsClaim }, claims));
  expect(['wiki', 'wiki2', 'shop.api', 'shopping', 'my-shop.api', '請求 (旧)'].filter(sees)).toEqual(expected);
});

test('a wrong setting is named, and the server does not start', () => {
  const box = sandbox();
  for (const [oauth, cause] of [
    [{ issuer: 'http://login.example.com' }, 'http.oauth.issuer: the URL must start with https://'],
    [{ issuer: 'https://me:hunter2@login.example.com' }, 'http.oauth.issuer: the URL has a user name or a password'],
    [{ resource: 'index.example.com/mcp' }, 'http.oauth.resource: the URL is not a whole one'],
    [{ groups: undefined }, 'http.oauth.groups: is missing'],
    [{ groups: { staff: ['!payroll'] } }, 'http.oauth.groups.staff.0: "!payroll" is negated'],
    [{ groupClaim: 'roles' }, 'no such setting. The settings here are issuer, resource, groups, groupsClaim'],
  ]) {
    box.write({ 'team.json': JSON.stringify({ http: { oauth: settings(oauth) } }) });
    const { status, stderr } = box.run('serve', '--config', 'team.json', '--http', '0');
    expect([status, stderr]).toEqual([1, expect.stringContaining(cause)]);
    expect(stderr).not.toContain('hunter2');
  }
});
