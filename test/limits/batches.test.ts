import { expect, test } from 'vitest';
import { send, startHttp } from '../http/support.ts';
import { sandbox, toolCall } from '../support/sandbox.ts';

const built = () => sandbox({ 'app/a.md': 'walrus\n' }).build('app');
const search = (id) => JSON.parse(toolCall(id, 'search_files', { query: 'walrus' }));
const ping = (id) => ({ jsonrpc: '2.0', id, method: 'ping' });
const notice = (method, params) => ({ jsonrpc: '2.0', method: `notifications/${method}`, params });
const found = (id) => ({
  jsonrpc: '2.0',
  id,
  result: { content: [{ type: 'text', text: 'app/a.md:1-1\n1: walrus' }] },
});
const invalid = (words) => ({ jsonrpc: '2.0', error: { code: -32600, message: expect.stringContaining(words) } });

/** What a server writes for these lines, after a handshake for that revision. */
function repliesTo(protocolVersion, ...lines) {
  const params = { protocolVersion, capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const all = [{ jsonrpc: '2.0', id: 0, method: 'initialize', params }, ...lines];
  return built()
    .pipe(all.map((line) => JSON.stringify(line)).join('\n'))
    .filter(({ id }) => id !== 0);
}

test('under 2025-03-26 a batch gets one array, with a reply for each request that is not cancelled', () => {
  const replies = repliesTo(
    '2025-03-26',
    [notice('initialized')],
    [search(1), 'no message', search(2), notice('roots/list_changed')],
    [search(3), search(4), notice('cancelled', { requestId: 4 })],
    [],
    Array.from({ length: 33 }, (_, at) => ping(100 + at)),
    search(5),
  );
  const inOrder = (batch) => batch.toSorted((a, b) => (a.id ?? 0) - (b.id ?? 0));
  const expected = [
    [invalid('Invalid request'), found(1), found(2)],
    [found(3)],
    invalid('Invalid request'),
    invalid('may hold 32'),
    found(5),
  ];
  expect(replies).toHaveLength(expected.length);
  expect(replies.map((reply) => (Array.isArray(reply) ? inOrder(reply) : reply))).toEqual(
    expect.arrayContaining(expected),
  );
});

test('later revisions have no batches', () => {
  expect(repliesTo('2025-06-18', [search(1)], search(2))).toEqual([invalid('Invalid request'), found(2)]);
});

test('a batch is answered over HTTP, where a client of 2025-03-26 names no revision', async () => {
  const { url } = await startHttp(built());
  const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  const { body } = await send(url, { method: 'POST', headers, body: JSON.stringify([search(1), search(2)]) });
  const replies = [...body.matchAll(/^data: (.+)$/gm)].map(([, json]) => JSON.parse(json));
  expect(replies).toEqual(expect.arrayContaining([found(1), found(2)]));
});
