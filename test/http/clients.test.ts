import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as OlderTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, test } from 'vitest';
import { eventually } from '../freshness/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { GENERATIONS, message, searchFor, send, ship, startHttp, textOf } from './support.ts';

const INFO = { name: 'test', version: '1' };

test.each([
  ['@modelcontextprotocol/sdk', () => new OlderClient(INFO), OlderTransport, '2025-11-25'],
  ['@modelcontextprotocol/client', () => new Client(INFO), StreamableHTTPClientTransport, '2025-11-25'],
  [
    '@modelcontextprotocol/client, negotiating',
    () => new Client(INFO, { versionNegotiation: { mode: 'auto' } }),
    StreamableHTTPClientTransport,
    '2026-07-28',
  ],
])('%s gets what stdio gives, with no session', async (_, newClient, Transport, version) => {
  const box = sandbox().buildFixtures();
  const [{ url }, stdio] = await Promise.all([
    startHttp(box, [], { PROJECT_INDEX_TOKEN: 'open-sesame' }),
    box.connect(),
  ]);
  const transport = new Transport(new URL(url), { requestInit: { headers: { authorization: 'Bearer open-sesame' } } });
  const client = newClient();
  await client.connect(transport);
  box.clients.push(client);

  expect([transport.protocolVersion, transport.sessionId]).toEqual([version, undefined]);
  expect(client.getInstructions()).toBe(stdio.client.getInstructions());
  expect((await client.listTools()).tools).toEqual((await stdio.client.listTools()).tools);
  const { content } = await client.callTool({ name: 'search_files', arguments: { query: '請求書の発行' } });
  expect(content[0].text).toBe(await stdio.search('請求書の発行'));
  const path = 'cart.py#total\nshop/README.md';
  const batch = await client.callTool({ name: 'read_file', arguments: { path } });
  expect(batch.content[0].text).toBe(await stdio.read(path));
  const { contents } = await client.readResource({ uri: 'project-index:///shop%2FREADME.md' });
  expect(contents[0].text).toBe(await stdio.read('shop/README.md'));
});

test('an index serves without its repositories, and never looks at them', async () => {
  const box = sandbox({ 'app/a.md': 'walrus\n', 'team.json': '{"http":{}}' }).commit('app').build('app');
  rmSync(box.path('app'), { recursive: true });
  const { url } = await startHttp(box, ['--config', 'team.json']);
  expect(textOf(await send(url, searchFor('walrus')))).toBe('app/a.md:1-1\n1: walrus');
  expect(textOf(await send(url, searchFor('zebra')))).not.toContain('stale');
  const list = textOf(await send(url, message('tools/call', { name: 'read_file', arguments: {} })));
  expect(list).toMatch(/app {2}1 file, on main, commit \w{7}, indexed \d{4}-\d\d-\d\d \d\d:\d\d UTC \([\w ]+\)$/);
  expect(box.run('build', '--config', 'team.json').stderr).toContain('Nothing to index');
});

test('/healthz needs no token, and says only whether an index is loaded, and its age', async () => {
  const box = sandbox({ 'app/a.md': 'walrus\n' });
  const { url } = await startHttp(box, [], { PROJECT_INDEX_TOKEN: 'open-sesame' });
  const health = () => send(url.replace('/mcp', '/healthz'), { headers: { host: 'balancer.example' } });
  expect(await health()).toMatchObject({ status: 503, body: '{"indexLoaded":false}' });
  expect(textOf(await send(url, searchFor('walrus', { token: 'open-sesame' })))).toBe(
    '[There is no index yet. Tell whoever runs this server.]',
  );
  box.build('app');
  expect(await health()).toMatchObject({ status: 200, body: expect.stringMatching(/^{"indexLoaded":true,/) });
  const anHourAgo = new Date(Date.now() - 3_600_000).toISOString();
  const manifest = readFileSync(box.path('index.json'), 'utf8');
  box.write({ 'index.json': manifest.replace(/"builtAt": "[^"]*"/, `"builtAt": "${anHourAgo}"`) });
  expect(JSON.parse((await health()).body)).toEqual({ indexLoaded: true, indexAgeSeconds: expect.closeTo(3600, -3) });
});

test('a new index that is copied in goes live with no failed call, even half way through a file', async () => {
  const box = sandbox({ 'app/a.md': 'walrus old\n' }).build('app', '--index', 'ci/index.json');
  cpSync(box.path('ci'), box.path('live'), { recursive: true });
  const { url } = await startHttp(box, ['--index', 'live/index.json']);
  const ask = async () => textOf(await send(url, searchFor('walrus')));
  expect(await ask()).toContain('walrus old');

  const shard = box.path('live/index.shards', box.manifest('live/index').shards[0].name);
  const bytes = readFileSync(shard);
  writeFileSync(shard, '');
  const duringShard = ask();
  await sleep(300);
  writeFileSync(shard, bytes);
  expect(await duringShard).toContain('walrus old');

  box.write({ 'app/a.md': 'walrus new\n' }).build('--index', 'ci/index.json');
  for (const start of ['', readFileSync(box.path('ci/index.json')).subarray(0, 200)]) {
    box.write({ 'live/index.json': start });
    expect(await ask()).toContain('walrus old');
  }
  rmSync(box.path('live/index.json'));
  expect(await ask()).toContain('walrus old');
  ship(box.path('ci'), box.path('live'));
  expect(await ask()).toContain('walrus new');
});

test.each(GENERATIONS)('with --watch it follows the disk, for %s', async (generation) => {
  const box = sandbox({ 'app/a.md': 'walrus\n' }).build('app');
  const { url } = await startHttp(box, ['--watch', '--index', 'index.json']);
  box.write({ 'app/b.md': 'narwhal\n' });
  await eventually(async () => textOf(await send(url, searchFor('narwhal', { generation })))).toMatch(/^app\/b.md/);
});
