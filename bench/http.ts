/**
 * Ranked searches a second over HTTP on loopback, beside the same over stdio. Each client asks again once answered.
 * Usage, on Linux: npx tsx bench/http.ts DIR (the questions are about Go's source)
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { Agent, type IncomingMessage, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { build, CLI, Server } from './support/program.ts';

const CALLS = 1024;
const WARM_UP_CALLS = 256;
const TOKEN = 'benchmark';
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
  return times.sort((a, b) => a - b);
}

async function measure(label: string, search: Search, clientCounts: readonly number[]): Promise<void> {
  await run(search, 16, WARM_UP_CALLS);
  for (const clients of clientCounts) {
    const started = performance.now();
    const times = await run(search, clients, CALLS);
    const rate = (1000 * CALLS) / (performance.now() - started);
    const [p50, p99] = [0.5, 0.99].map((share) => times[Math.floor(share * CALLS)].toFixed(0));
    console.log(`${label}, ${clients} at once: ${rate.toFixed(0)} searches/s, p50 ${p50} ms, p99 ${p99} ms`);
  }
}

function overHttp(url: string, version: string): Search {
  const agent = new Agent({ keepAlive: true });
  const envelope = {
    'io.modelcontextprotocol/protocolVersion': version,
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const headers = {
    authorization: `Bearer ${TOKEN}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    'mcp-protocol-version': version,
    ...(version === MODERN && { 'mcp-method': 'tools/call', 'mcp-name': 'search_files' }),
  };
  return async (query) => {
    const params = { name: 'search_files', arguments: { query }, _meta: version === MODERN ? envelope : undefined };
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });
    const sent = request(url, { method: 'POST', agent, headers }).end(body);
    const [response]: IncomingMessage[] = await once(sent, 'response');
    return text(response);
  };
}

const [root] = process.argv.slice(2);
if (!root) throw new Error('Usage: npx tsx bench/http.ts DIR');
const scratch = mkdtempSync(join(tmpdir(), 'http-'));
const index = join(scratch, 'index.json');
build(index, root);

const stdio = new Server('--index', index);
await stdio.open();
await measure('stdio', (query) => stdio.call('search_files', { query }), [1, 16]);
await stdio.close();

const server = spawn(process.execPath, [CLI, 'serve', '--index', index, '--http', '0'], {
  env: { ...process.env, PROJECT_INDEX_TOKEN: TOKEN },
});
try {
  const url = String(await once(server.stderr, 'data')).replace(/^Serving |\n$/g, '');
  await measure(`HTTP ${MODERN}`, overHttp(url, MODERN), [1, 16, 256]);
  await measure('HTTP 2025-11-25', overHttp(url, '2025-11-25'), [16]);
  const peak = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))?.[1]);
  console.log(`HTTP server's peak memory: ${(peak / 1024).toFixed(0)} MiB`);
} finally {
  server.kill();
  rmSync(scratch, { recursive: true, force: true });
}
