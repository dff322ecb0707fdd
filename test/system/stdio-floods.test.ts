import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MEMORY_CAP, request } from '../limits/hostile.ts';
import { rawServer } from '../support/processes.ts';
import { sandbox } from '../support/sandbox.ts';

const built = () => sandbox({ 'p/a.md': 'A line of text.\n'.repeat(1000) }).build('p');
const read = (id) => request(id, 'read_file', { path: 'p/a.md' });
const cancel = (requestId) =>
  JSON.stringify({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId } });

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
