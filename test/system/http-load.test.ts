import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { GENERATIONS, searchFor, send, startHttp, textOf, unfinished } from '../http/support.ts';
import { sandbox } from '../support/sandbox.ts';

const _ANSWER = 'app/a.md:1-1\n1: walrus';
const small = () => startHttp(sandbox({ 'app/a.md': 'walrus\n' }).build('app'));
const times = (count, each) => Promise.all(Array.from({ length: count }, (_, at) => each(at)));

test('256 scans at once are all answered in full', async () => {
  const filler = Array.from({ length: 40_000 }, (_, line) => `line ${line} of the filler\n`).join('');
  const { url } = await startHttp(sandbox({ 'app/big.txt': `${filler}1-2-3\n` }).build('app'));
  const replies = await times(256, (at) =>
    send(url, searchFor('\\d\\W\\d\\W\\d', { generation: GENERATIONS[at % 2] }, { mode: 'regex' })),
  );
  expect([...new Set(replies.map(textOf))]).toEqual(['app/big.txt:40001-40001\n40001: 1-2-3']);
});

test('a client that says nothing, or never ends its body, is dropped', async () => {
  const { port } = await small();
  const silent = once(connect(port, '127.0.0.1').resume(), 'close');
  expect(await (await unfinished(port, searchFor('walrus'))).closed).toMatch(/^HTTP\/1.1 408/);
  await silent;
});
