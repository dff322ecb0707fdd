import { once } from 'node:events';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { linesOf, OVERSIZE } from '../../src/mcp/lines.ts';
import { rawServer } from '../support/processes.ts';
import { sandbox } from '../support/sandbox.ts';
import { deepRequest, MEMORY_CAP, MIB, request } from './hostile.ts';

const built = () => sandbox({ 'p/a.md': 'A line of text.\n'.repeat(1000) }).build('p');
const read = (id) => request(id, 'read_file', { path: 'p/a.md' });
const cancel = (requestId) =>
  JSON.stringify({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId } });

async function expectAlive({ ask }) {
  expect((await ask(read(7))).result.content[0].text).toMatch(/^p\/a.md:1-/);
}

test('a message of 1 MiB is answered, and one byte more is refused', async () => {
  const server = rawServer(built(), [MEMORY_CAP]);
  expect(await server.ask(read(1).padEnd(MIB))).toHaveProperty('result');
  expect((await server.ask(read(2).padEnd(MIB + 1))).error.message).toContain('limit of 1 MiB');
  await expectAlive(server);
});

test('a line without end is refused at once, and is not kept', async () => {
  const server = rawServer(built(), [MEMORY_CAP]);
  const chunk = Buffer.alloc(2 * MIB, 'x');
  server.child.stdin.write(chunk);
  expect((await server.next()).error.code).toBe(-32600);
  for (let sent = 0; sent < 150; sent++) if (!server.child.stdin.write(chunk)) await once(server.child.stdin, 'drain');
  server.child.stdin.write('\n');
  await expectAlive(server);
});

test('deep JSON is refused under its id', async () => {
  const server = rawServer(built(), [MEMORY_CAP]);
  for (const depth of [100, 500_000]) {
    expect(await server.ask(deepRequest(depth, depth))).toMatchObject({
      id: depth,
      error: { message: expect.stringContaining('64 levels') },
    });
  }
  expect((await server.ask('['.repeat(MIB))).error.code).toBe(-32700);
  await expectAlive(server);
});

test('each request of a flood is answered once', async () => {
  const server = rawServer(built(), [MEMORY_CAP]);
  const count = 10_000;
  server.child.stdin.end(Array.from({ length: count }, (_, id) => read(id)).join('\n'));
  const answered = new Set();
  for (let left = count; left > 0; left--) {
    const { id, result } = await server.next();
    if (!result.isError) answered.add(id);
  }
  expect(answered.size).toBe(count);
  await expect(server.next()).rejects.toThrow('has gone');
});

const listen = (id) => JSON.stringify({ jsonrpc: '2.0', id, method: 'subscriptions/listen', params: {} });

test.each([
  ['calls', read],
  [
    'requests that it then cancels',
    (id) => `${JSON.stringify({ jsonrpc: '2.0', id, method: 'nothing' })}\n${cancel(id)}`,
  ],
  ['subscriptions', listen],
  ['broken lines', () => '{'.padEnd(100)],
])('a client that sends %s and stops reading is not read either', async (_, line) => {
  const server = rawServer(built(), [MEMORY_CAP]);
  const { stdin } = server.child;
  // The first reply shows that the server has started.
  stdin.write(`${read(0)}\n`);
  await once(server.child.stdout, 'readable');
  const batches = 200;
  let taken = 0;
  for (; taken < batches; taken++) {
    const batch = Array.from({ length: 500 }, (_, at) => `${line(taken * 500 + at + 1)}\n`).join('');
    const isTaken = new Promise((resolve) => stdin.write(batch, () => resolve(true)));
    if (!(await Promise.race([isTaken, sleep(1000)]))) break;
  }
  expect(taken).toBeLessThan(batches / 4);
  stdin.write(`${read('last')}\n`);
  while ((await server.next()).id !== 'last');
});

test('a server whose client has closed its end exits quietly', async () => {
  const { child, stderr } = rawServer(built());
  child.stdout.destroy();
  child.stdin.write(`${read(1)}\n`);
  expect(await once(child, 'exit')).toEqual([0, null]);
  expect(await stderr).toBe('');
});

test('lines are the same however the input is cut into chunks', async () => {
  const line = fc.string({ unit: fc.constantFrom('a', '請', '😀', '\r'), maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(fc.array(line), fc.integer({ min: 1, max: 20 }), async (lines, size) => {
      const bytes = Buffer.from(lines.map((text) => `${text}\n`).join(''));
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
        bytes.subarray(at * size, (at + 1) * size),
      );
      const found = [];
      for await (const text of linesOf(Readable.from(chunks), 12)) found.push(text);
      expect(found).toEqual(lines.map((text) => (Buffer.byteLength(text) > 12 ? OVERSIZE : text)));
    }),
    { seed: 1 },
  );
});

test('after any input the server still answers, has written only JSON-RPC, and ends with its input', () => {
  const box = built();
  const id = fc.oneof({ weight: 5, arbitrary: fc.nat(3) }, fc.jsonValue({ maxDepth: 1 }));
  const revision = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const argument = fc.constantFrom('query', 'path', 'mode', 'section', 'limit', 'offset', 'start_line', '__proto__');
  const params = fc.record(
    {
      name: fc.constantFrom('search_files', 'read_file', 'constructor'),
      arguments: fc.oneof(fc.dictionary(argument, fc.jsonValue({ maxDepth: 1 })), fc.jsonValue({ maxDepth: 2 })),
      requestId: id,
      _meta: fc.oneof(fc.constant(revision), fc.jsonValue({ maxDepth: 1 })),
    },
    { requiredKeys: [] },
  );
  const methods = [
    'initialize',
    'server/discover',
    'ping',
    'tools/list',
    'tools/call',
    'tools/call',
    'subscriptions/listen',
  ];
  const method = fc.constantFrom(...methods, 'notifications/cancelled', 'notifications/initialized', 'toString');
  const message = fc.oneof(
    {
      weight: 6,
      arbitrary: fc.record(
        { jsonrpc: fc.constant('2.0'), id, method, params },
        { requiredKeys: ['jsonrpc', 'method'] },
      ),
    },
    fc.record({ jsonrpc: fc.constant('2.0'), id, result: fc.object({ maxDepth: 1 }) }),
    fc.jsonValue(),
  );
  const line = fc.oneof(
    { weight: 8, arbitrary: message.map((json) => Buffer.from(JSON.stringify(json))) },
    fc.uint8Array(),
  );
  fc.assert(
    fc.property(fc.array(line, { minLength: 100, maxLength: 200 }), (lines) => {
      const input = Buffer.concat([...lines, Buffer.from(read('last'))].flatMap((bytes) => [bytes, Buffer.from('\n')]));
      const { status, stdout } = box.spawn(['serve'], { input, timeout: 60_000 });
      expect(status).toBe(0);
      const replies = stdout
        .trimEnd()
        .split('\n')
        .map((text) => JSON.parse(text));
      expect(replies.every(({ jsonrpc }) => jsonrpc === '2.0')).toBe(true);
      expect(replies.filter((reply) => reply.id === 'last')).toHaveLength(1);
      expect(stdout).not.toContain('failed unexpectedly');
    }),
    { seed: 1, numRuns: 20, endOnFailure: true },
  );
});
