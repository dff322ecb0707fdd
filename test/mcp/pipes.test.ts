import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox, toolCall } from '../support/sandbox.ts';

const SEARCH = toolCall(1, 'search_files', { query: '督促' });
const LIST = JSON.stringify({ jsonrpc: '2.0', id: 'list', method: 'tools/list' });
const textOf = (reply) => reply.result.content[0].text;

test.each([
  ['as it is', `${SEARCH}\n`],
  ['with no last newline', SEARCH],
  ['behind a BOM', `\uFEFF${SEARCH}`],
  ['behind a BOM and before CRLF', `\uFEFF${SEARCH}\r\n\r\n`],
])('a lone call is answered %s', (_, input) => {
  const replies = sandbox().buildFixtures().pipe(input);
  expect(replies.map(textOf)).toEqual([expect.stringMatching(/^billing\/docs\/payments.md:12-15/)]);
});

test.each(['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'])('revision %s is spoken', (protocolVersion) => {
  const params = { protocolVersion, capabilities: {}, clientInfo: { name: 'test', version: '1' } };
  const lines = [
    JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'initialize', params }),
    JSON.stringify({ jsonrpc: '2.0', method: 'notifications/initialized' }),
    SEARCH,
  ];
  const [opened, found] = sandbox().buildFixtures().pipe(lines.join('\n'));
  expect(opened.result.protocolVersion).toBe(protocolVersion);
  expect(textOf(found)).toContain('督促メール');
});

const protocolError = (code, words, id) => ({
  jsonrpc: '2.0',
  ...(id && { id }),
  error: { code, message: expect.stringContaining(words) },
});
const toolError = (words) => ({
  jsonrpc: '2.0',
  id: 7,
  result: { isError: true, content: [{ type: 'text', text: expect.stringContaining(words) }] },
});

test.each([
  ['broken JSON', '{"jsonrpc":"2.0","id":7,', protocolError(-32700, 'Parse error')],
  ['JSON that is no request', '{"id":7}', protocolError(-32600, 'Invalid request', 7)],
  ['an unknown method', '{"jsonrpc":"2.0","id":7,"method":"nothing"}', protocolError(-32601, 'not found', 7)],
  ['an unknown tool', toolCall(7, 'write_file', {}), protocolError(-32602, 'write_file', 7)],
  ['an oversize line', toolCall(7, 'search_files', { query: 'x'.repeat(3_000_000) }), protocolError(-32600, '1 MiB')],
  ['a missing query', toolCall(7, 'search_files', {}), toolError('query is required')],
  ['no arguments at all', toolCall(7, 'search_files', undefined), toolError('query is required')],
  ['a long query', toolCall(7, 'search_files', { query: 'あ'.repeat(1001) }), toolError('1,000 characters')],
  ['a misspelt argument', toolCall(7, 'read_file', { file: 'a' }), toolError('no argument "file"; use path')],
  [
    'a negative offset',
    toolCall(7, 'search_files', { query: 'a', offset: -1 }),
    toolError('offset must be a whole number'),
  ],
])('%s gets an error, and the next line is served', (_, line, expected) => {
  const replies = sandbox().buildFixtures().pipe(`${line}\n${SEARCH}\n`);
  expect(replies.filter(({ id }) => id !== 1)).toEqual([expected]);
  expect(textOf(replies.find(({ id }) => id === 1))).toContain('督促メール');
});

test('arguments are taken as models send them', () => {
  const call = toolCall(1, 'search_files', { query: '請求書', path: '', kind: null, limit: '2' });
  const [reply] = sandbox().buildFixtures().pipe(call);
  expect(textOf(reply)).toMatch(/\[more: offset=2\]$/);
});

test('with no index the server starts, says how to build one, and serves it once it is there', async () => {
  const box = sandbox();
  const server = await box.connect();
  expect((await server.client.listTools()).tools).toHaveLength(2);
  expect(await server.refusal('search_files', { query: 'a' })).toContain('project-index build');
  expect(await server.refusal('read_file', {})).toContain('project-index build');
  box.buildFixtures();
  expect(await server.search('督促')).toContain('督促メール');
});

test('the tool list needs no shard', () => {
  const box = sandbox().buildFixtures();
  rmSync(box.path('index.shards'), { recursive: true });
  expect(box.pipe(LIST)[0].result.tools).toHaveLength(2);
});

test('a large index is served with a cleared environment from an unrelated folder, with only JSON-RPC on stdout', () => {
  const files = Array.from({ length: 300 }, (_, at) => [
    `big/part${at % 50}/file${at}.txt`,
    `word${at} filler`.padEnd(999).concat('\n').repeat(50),
  ]);
  const box = sandbox({ ...Object.fromEntries(files), 'elsewhere/project-index.config.json': 'not for serve' }).build(
    'big',
  );
  expect(box.manifest().shards.length).toBeGreaterThan(1);
  const input = `${LIST}\n${toolCall(1, 'search_files', { query: 'word299', limit: 1 })}`;
  const { status, stdout } = box.spawn(['serve', '--index', box.path('index.json')], {
    input,
    env: {},
    cwd: box.path('elsewhere'),
  });
  const replies = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect([status, ...replies.map(({ jsonrpc, id }) => [jsonrpc, id])]).toEqual([0, ['2.0', 'list'], ['2.0', 1]]);
  expect(textOf(replies[1])).toMatch(/^big\/part49\/file299.txt:/);
});
