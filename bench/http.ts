/**
 * Ranked searches a second over HTTP on loopback, beside the same over stdio. Each client asks again once answered.
 * Then what checking a signed-in user's token adds to a call.
 * Usage, on Linux: npx tsx bench/http.ts DIR (the questions are about Go's source), or DIR --tokens for that part alone
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { Agent, createServer, type IncomingMessage, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { scratchFolder } from './support/files.ts';
import { build, CLI, openServer, peakBytesOf } from './support/program.ts';
import { median, percentile } from './support/statistics.ts';

const CALLS = 1024;
const WARM_UP_CALLS = 256;
const TOKEN = 'benchmark';
const RESOURCE = 'https://index.example.com/mcp';
const MODERN = '2026-07-28';
const QUESTIONS = [
  'how does the garbage collector decide when to start',
  'ListenAndServe',
  'parse a URL query string',
  'tls handshake timeout',
  'goroutine stack growth',
  'NewReader',
  'json struct tags omitempty',
  'how are maps resized',
  'context cancellation propagation',
  'escape analysis',
  'sync.Mutex starvation mode',
  'read a zip archive',
  'ErrUnexpectedEOF',
  'time zone database lookup',
  'minimal version selection',
  'utf8 decode rune',
];

type Search = (query: string) => Promise<string>;

async function run(search: Search, clients: number, calls: number): Promise<number[]> {
  const times: number[] = [];
  let asked = 0;
  async function client(): Promise<void> {
    while (asked < calls) {
      const started = performance.now();
      const reply = await search(QUESTIONS[asked++ % QUESTIONS.length]);
      if (!/:\d+-\d+/.test(reply) || reply.includes('[incomplete:')) throw new Error(`A call failed: ${reply}`);
      times.push(performance.now() - started);
    }
  }
  await Promise.all(Array.from({ length: clients }, client));
  return times;
}

async function measure(label: string, search: Search, clientCounts: readonly number[]): Promise<void> {
  await run(search, 16, WARM_UP_CALLS);
  for (const clients of clientCounts) {
    const started = performance.now();
    const times = await run(search, clients, CALLS);
    const rate = (1000 * CALLS) / (performance.now() - started);
    const [p50, p99] = [0.5, 0.99].map((share) => percentile(times, share).toFixed(0));
    console.log(`${label}, ${clients} at once: ${rate.toFixed(0)} searches/s, p50 ${p50} ms, p99 ${p99} ms`);
  }
}

function overHttp(url: string, version: string, nextToken = () => TOKEN): Search {
  const agent = new Agent({ keepAlive: true });
  const envelope = {
    'io.modelcontextprotocol/protocolVersion': version,
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const headers = {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    'mcp-protocol-version': version,
    ...(version === MODERN && { 'mcp-method': 'tools/call', 'mcp-name': 'search_files' }),
  };
  return async (query) => {
    const params = { name: 'search_files', arguments: { query }, _meta: version === MODERN ? envelope : undefined };
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });
    const authorization = `Bearer ${nextToken()}`;
    const sent = request(url, { method: 'POST', agent, headers: { ...headers, authorization } }).end(body);
    const [response]: IncomingMessage[] = await once(sent, 'response');
    return text(response);
  };
}

async function serving(args: string[], work: (url: string, pid?: number) => Promise<void>): Promise<void> {
  const server = spawn(process.execPath, [CLI, 'serve', '--index', index, '--http', '0', ...args], {
    env: { ...process.env, PROJECT_INDEX_TOKEN: TOKEN },
  });
  try {
    await work(String(await once(server.stderr, 'data')).replace(/^Serving |\n$/g, ''), server.pid);
  } finally {
    server.kill();
  }
}

async function measureSearches(): Promise<void> {
  const stdio = await openServer(index);
  await measure('stdio', (query) => stdio.call('search_files', { query }), [1, 16]);
  await stdio.close();
  await serving([], async (url, pid) => {
    await measure(`HTTP ${MODERN}`, overHttp(url, MODERN), [1, 16, 256]);
    await measure('HTTP 2025-11-25', overHttp(url, '2025-11-25'), [16]);

    console.log(`HTTP server's peak memory: ${(peakBytesOf(pid) / 2 ** 20).toFixed(0)} MiB`);
  });
}

/** One server is asked with each sort of token in turn, for a word that it lacks, so that little else varies. */
async function measureTokens(): Promise<void> {
  const { publicKey, privateKey } = await generateKeyPair('RS256');
  const keys = [await exportJWK(publicKey)];
  const keyServer = createServer((_, response) => response.end(JSON.stringify({ issuer, jwks_uri: issuer, keys })));
  await once(keyServer.listen(0, '127.0.0.1').unref(), 'listening');
  const issuer = `http://127.0.0.1:${(keyServer.address() as AddressInfo).port}`;
  const config = join(scratch, 'team.json');
  writeFileSync(config, JSON.stringify({ http: { oauth: { issuer, resource: RESOURCE, groups: { staff: ['*'] } } } }));
  const sign = (_: unknown, user: number): Promise<string> =>
    new SignJWT({ iss: issuer, aud: RESOURCE, sub: `user-${user}`, groups: ['staff'] })
      .setProtectedHeader({ alg: 'RS256' })
      .setExpirationTime('1h')
      .sign(privateKey);
  const [reused, ...unused] = await Promise.all(Array.from({ length: 1 + WARM_UP_CALLS + CALLS }, sign));
  const sorts = {
    'a static token': () => TOKEN,
    'a JWT seen before': () => reused,
    'a new JWT': () => unused.pop() ?? '',
  };
  await serving(['--config', config], async (url) => {
    const rows = Object.entries(sorts).map(([label, next]) => ({
      label,
      search: overHttp(url, MODERN, next),
      times: [] as number[],
    }));
    for (let call = -WARM_UP_CALLS; call < CALLS; call++) {
      for (const { search, times } of rows) {
        const started = performance.now();
        const reply = await search('zqxjkvw');
        if (!reply.includes('"content"') || reply.includes('"isError":true'))
          throw new Error(`A call failed: ${reply}`);
        if (call >= 0) times.push(performance.now() - started);
      }
    }
    const medians = rows.map(({ times }) => median(times));
    for (const [at, { label }] of rows.entries()) {
      console.log(
        `With ${label}: p50 ${medians[at].toFixed(2)} ms, ${(medians[at] - medians[0]).toFixed(2)} ms more than the first`,
      );
    }
  });
}

const [root, part] = process.argv.slice(2);
if (!root) throw new Error('Usage: npx tsx bench/http.ts DIR [--tokens]');
const scratch = scratchFolder();
const index = join(scratch, 'index.json');
build(index, root);
if (part !== '--tokens') await measureSearches();
await measureTokens();
