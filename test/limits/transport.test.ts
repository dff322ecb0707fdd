import { once } from 'node:events';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OVERSIZE, readMessageLines } from '../../src/mcp/message-input.ts';
import { rawServer } from '../support/processes.ts';
import { sandbox } from '../support/sandbox.ts';
import { deepRequest, MEMORY_CAP, MIB, request } from './hostile.ts';

const built = () => sandbox({ 'p/a.md': 'A line of text.\n'.repeat(1000) }).build('p');
const read = (id) => request(id, 'read_file', { path: 'p/a.md' });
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
      for await (const text of readMessageLines(Readable.from(chunks), 12)) found.push(text);
      expect(found).toEqual(lines.map((text) => (Buffer.byteLength(text) > 12 ? OVERSIZE : text)));
    }),
    { seed: 1 },
  );
});
