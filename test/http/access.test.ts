import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { GENERATIONS, message, searchFor, send, startHttp, textOf } from './support.ts';

const FILES = {
  'app/a.md': '# Walrus\n\nwalrus one\n',
  'payroll/salaries.ts': 'export function computeBonus() {} // walrus\n',
};
const TOKENS = { PROJECT_INDEX_TOKEN: 'token-for-all\n', APP_TOKEN: 'token-for-app' };
const HTTP = {
  tokens: [{ env: 'APP_TOKEN', projects: ['app'] }],
  allowedHosts: ['index.example.com'],
  allowedOrigins: ['tools.example.com'],
};
const CONFIG = ['--config', 'project-index.config.json'];

function team(http = HTTP) {
  return sandbox(FILES).config({ app: { root: 'app' }, payroll: { root: 'payroll', description: 'Pay' } }, { http });
}

test('it binds to loopback, where it needs no token', async () => {
  const { url, log } = await startHttp(team({ allowedHosts: HTTP.allowedHosts }).build(), CONFIG);
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  expect(log()).toContain('whoever reaches index.example.com can read every project');
  expect(textOf(await send(url, searchFor('walrus')))).toContain('payroll/salaries.ts');
});

test('each request that may not pass gets its status, and no token is logged', async () => {
  const box = team().build();
  const server = await startHttp(box, [...CONFIG, '--log', 'calls.jsonl'], TOKENS);
  const token = 'token-for-all';
  const cases = [
    [200, { token }],
    [200, { headers: { authorization: 'bearer token-for-app' } }],
    [200, { token, headers: { host: 'INDEX.example.com:443', origin: 'https://tools.example.com' } }],
    [401, {}],
    [401, { token: 'token-for-al' }],
    [401, { token: 'token-for-all2' }],
    [401, { headers: { authorization: 'token-for-all' } }],
    [403, { token, headers: { host: 'other.example.com' } }],
    [403, { token, headers: { origin: 'https://index.example.com' } }],
    [403, { token, headers: { origin: 'null' } }],
    [404, { token, path: '/other' }],
    [405, { token, method: 'GET', body: undefined }],
    [400, { token, body: '{"jsonrpc":' }],
    [400, { token, body: 'null' }],
    [400, { token, body: JSON.stringify(Array(9).fill({ jsonrpc: '2.0', id: 1, method: 'ping' })) }],
    [415, { token, headers: { 'content-type': 'text/plain' } }],
    [413, { token, body: ' '.repeat(2 ** 20 + 1), headers: { connection: 'keep-alive' } }],
    [413, { token, body: ' '.repeat(2 ** 21), headers: { connection: 'keep-alive', 'transfer-encoding': 'chunked' } }],
  ];
  for (const [status, options] of cases) {
    const reply = await send(server.url, searchFor('walrus', options));
    expect(reply.status, JSON.stringify(options).slice(0, 200)).toBe(status);
    if (status === 401) expect(reply.headers['www-authenticate']).toMatch(/^Bearer/);
  }
  const calls = readFileSync(box.path('calls.jsonl'), 'utf8');
  expect(calls.match(/"caller":"\w+"/g).slice(0, 2)).toEqual([
    '"caller":"PROJECT_INDEX_TOKEN"',
    '"caller":"APP_TOKEN"',
  ]);
  expect(server.log() + calls).not.toContain('token-for');
});

test('deep JSON is refused by name, and the next call is answered', async () => {
  const { url } = await startHttp(team().build());
  const params = `${'{"a":'.repeat(100_000)}1${'}'.repeat(100_000)}`;
  const body = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":${params}}`;
  const reply = await send(url, searchFor('walrus', { body }));
  expect(reply.status).toBe(400);
  expect(reply.body).toContain('64 levels');
  expect(textOf(await send(url, searchFor('walrus')))).toContain('app/a.md');
});

test.each(GENERATIONS)(
  'a limited token is answered as if the other projects were not there, for %s',
  async (generation) => {
    const box = team().build().build('app', '--index', 'alone.json');
    const [shared, alone] = await Promise.all([
      startHttp(box, CONFIG, TOKENS),
      startHttp(box, ['--index', 'alone.json']),
    ]);
    const search = (args) => ['tools/call', { name: 'search_files', arguments: args }];
    const read = (path) => ['tools/call', { name: 'read_file', arguments: { path } }];
    const template = { type: 'ref/resource', uri: 'project-index:///{path}' };
    const hello = { protocolVersion: generation, capabilities: {}, clientInfo: { name: 'test', version: '1' } };
    const requests = [
      generation === GENERATIONS[0] ? ['initialize', hello] : ['server/discover', {}],
      ...['walrus', 'computeBonus', 'computeBonsu', 'walrus computeBonus', 'payroll'].map((query) => search({ query })),
      search({ query: 'walrus', mode: 'exact' }),
      search({ query: '.', mode: 'regex', path: '*.ts' }),
      search({ query: 'walrus', path: 'payroll' }),
      ...['', 'payroll', 'payroll/salaries.ts', 'salaries', box.path('payroll/salaries.ts')].map(read),
      ['resources/list', {}],
      ['resources/read', { uri: 'project-index:///payroll' }],
      ...['', 'pay', 'salar'].map((value) => [
        'completion/complete',
        { ref: template, argument: { name: 'path', value } },
      ]),
    ];
    for (const [method, params] of requests) {
      const ask = async ({ url }) => {
        const { body } = await send(url, message(method, params, { generation, token: 'token-for-app' }));
        return body.replace(/indexed \d{4}[^)]*\)/, '');
      };
      expect(await ask(shared)).toBe(await ask(alone));
    }
    expect(textOf(await send(shared.url, searchFor('walrus', { generation, token: 'token-for-all' })))).toContain(
      'payroll/',
    );
  },
);

test('a token cannot reach past --project', async () => {
  const server = await startHttp(team().build(), [...CONFIG, '--project', 'payroll'], TOKENS);
  expect(textOf(await send(server.url, searchFor('walrus', { token: 'token-for-app' })))).toContain(
    'none of the projects',
  );
  expect(server.log()).toContain('APP_TOKEN is granted projects that are not served: app');
});

test.each([
  ['another address with no token', ['0.0.0.0:0'], {}, 2, 'needs a token. Set PROJECT_INDEX_TOKEN'],
  ['a URL for an address', ['http://localhost:80'], {}, 2, '--http takes PORT or HOST:PORT'],
  ['a port out of range', ['70000'], {}, 2, '--http takes PORT or HOST:PORT'],
  ['an empty token', ['0'], { PROJECT_INDEX_TOKEN: '' }, 1, 'PROJECT_INDEX_TOKEN is empty or not set'],
  ['a token that no header can hold', ['0'], { PROJECT_INDEX_TOKEN: '合言葉' }, 1, 'Use ASCII'],
  ['a variable that is not set', ['0', ...CONFIG], {}, 1, 'APP_TOKEN is empty or not set'],
  ['one token twice', ['0', ...CONFIG], { ...TOKENS, APP_TOKEN: 'token-for-all' }, 1, 'holds the same token as'],
])('it will not start with %s', (_, args, env, status, cause) => {
  const box = team();
  const result = box.runWith({ env }, 'serve', '--http', ...args);
  expect(result).toEqual({ status, stdout: '', stderr: expect.stringContaining(cause) });
  expect(result.stderr).not.toMatch(/token-for|合言葉/);
});

test('a port that is in use is named as the cause', async () => {
  const box = team().build();
  const { port } = await startHttp(box);
  expect(box.run('serve', '--http', String(port))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('in use'),
  });
});

test.each([
  [{ tokens: [{ env: 'token-for-app', projects: ['app'] }] }, 'must name an environment variable'],
  [{ tokens: [{ env: 'A', project: ['app'] }] }, 'no such setting. The settings here are env, projects'],
  [{ allowedHosts: ['https://index.example.com'] }, 'with no scheme, port or *'],
])('the setting %j is refused with its place', (http, cause) => {
  const { status, stderr } = team(http).run('build');
  expect([status, stderr]).toEqual([1, expect.stringMatching(/config\.json:\d+:\d+: http\./)]);
  expect(stderr).toContain(cause);
  expect(stderr).not.toContain('token-for');
});
