import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { eventually } from '../freshness/support.ts';
import {
  GENERATIONS,
  message,
  onTheWire,
  searchFor,
  send,
  startHttp,
  startSmallServer,
  textOf,
  times,
  unfinished,
} from '../http/support.ts';
import { sandbox } from '../support/sandbox.ts';

const ANSWER = 'app/a.md:1-1\n1: walrus';

test('256 scans at once are all answered in full', async () => {
  const filler = Array.from({ length: 40_000 }, (_, line) => `line ${line} of the filler\n`).join('');
  const { url } = await startHttp(sandbox({ 'app/big.txt': `${filler}1-2-3\n` }).build('app'));
  const replies = await times(256, (at) =>
    send(url, searchFor('\\d\\W\\d\\W\\d', { generation: GENERATIONS[at % 2] }, { mode: 'regex' })),
  );
  expect([...new Set(replies.map(textOf))]).toEqual(['app/big.txt:40001-40001\n40001: 1-2-3']);
});

test('a client that says nothing, or never ends its body, is dropped', async () => {
  const { port } = await startSmallServer();
  const silent = once(connect(port, '127.0.0.1').resume(), 'close');
  expect(await (await unfinished(port, searchFor('walrus'))).closed).toMatch(/^HTTP\/1.1 408/);
  await silent;
});

test('4,200 connections with no token shut out nobody, and end no request of a caller who has one', async () => {
  const box = sandbox({ 'app/a.md': 'walrus\n' }).build('app');
  const { url, port } = await startHttp(box, [], { PROJECT_INDEX_TOKEN: 'open-sesame' });
  const call = searchFor('walrus', { token: 'open-sesame' });
  const early = await unfinished(port, call);
  expect(textOf(await send(url, call))).toBe(ANSWER);
  let closed = 0;
  await times(4200, (at) => {
    const socket = connect(port, '127.0.0.1').on('error', () => {});
    onTestFinished(() => void socket.destroy());
    // One that has had its 401 may idle for longer than one that never speaks.
    if (at % 2 === 0) socket.write('GET /mcp HTTP/1.1\r\nhost: localhost\r\n\r\n');
    socket.resume().on('close', () => closed++);
    return once(socket, 'connect');
  });
  await eventually(() => closed).toBeGreaterThan(100);
  early.finish();
  expect(textOf(await send(url, call))).toBe(ANSWER);
  await eventually(early.reply).toContain('1: walrus');
});

test('a client that reads none of its replies holds up nobody', async () => {
  const box = sandbox({ 'app/a.md': 'walrus\n', 'app/big.txt': `${'filler '.repeat(20)}\n`.repeat(2000) });
  box.config({ app: { root: 'app' } }, { maxReplyBytes: 200_000 }).build();
  const { url, port, log } = await startHttp(box, ['--config', 'project-index.config.json', '--log', 'calls.jsonl']);
  const read = message('tools/call', { name: 'read_file', arguments: { path: 'app/big.txt:1-2000' } });
  const socket = connect(port, '127.0.0.1').pause();
  onTestFinished(() => void socket.destroy());
  socket.write(onTheWire(read).repeat(200));
  await eventually(() => readFileSync(box.path('calls.jsonl'), 'utf8').split('\n').length).toBeGreaterThan(100);
  expect(textOf(await send(url, searchFor('walrus')))).toBe(ANSWER);
  expect(log()).toMatch(/^Serving \S+\n$/);
});
