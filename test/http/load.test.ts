import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { OwnTimePacer, Scheduler } from '../../src/mcp/http/scheduler.ts';
import { eventually, isWindows } from '../freshness/support.ts';
import { COSTLY_REGEXES, noise } from '../limits/hostile.ts';
import { sandbox } from '../support/sandbox.ts';
import {
  GENERATIONS,
  message,
  searchFor,
  send,
  startHttp,
  startSmallServer,
  textOf,
  times,
  unfinished,
} from './support.ts';

const ANSWER = 'app/a.md:1-1\n1: walrus';

test('a quick search is answered before any of sixteen slow ones that came first', async () => {
  const lines = Array.from({ length: 2000 }, () => `${noise(380)}!1\n`).join('');
  const { url } = await startHttp(sandbox({ 'app/a.md': 'walrus\n', 'app/big.txt': lines }).build('app'));
  // A first call waits for its code to load, and other calls' work then counts as its own time.
  for (const mode of ['ranked', 'regex']) await send(url, searchFor('walrus', {}, { mode }));
  const slow = Array.from({ length: 16 }, () => send(url, searchFor(COSTLY_REGEXES[1], {}, { mode: 'regex' })));
  await sleep(200);
  const first = await Promise.race([...slow, send(url, searchFor('walrus'))]);
  expect(textOf(first)).toBe(ANSWER);
  for (const reply of slow) reply.catch(() => {});
});

test('callers take turns, however many requests one of them has sent', async () => {
  const scheduler = new Scheduler();
  const started = [];
  await Promise.all([...'aaaabb'].map((caller) => scheduler.run(caller, async () => void started.push(caller))));
  expect(started.join('')).toBe('ababaa');
});

test("a search's time limit counts its own time, and not that of other calls", async () => {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const pacer = new OwnTimePacer(new Scheduler());
  now += 1500;
  setImmediate(() => {
    now += 10_000;
  });
  expect([await pacer.proceed(), await pacer.proceed(), pacer.timedOut]).toEqual([true, true, false]);
  now += 600;
  expect([await pacer.proceed(), pacer.timedOut]).toEqual([false, true]);
});

test.each([
  ['520 requests', 520, 8, {}],
  ['34 MiB of bodies', 34, 2, { body: ' '.repeat(2 ** 20) }],
])('%s that stall shut out nobody, even with the same address and token', async (_, count, excess, options) => {
  const { url, port, log } = await startSmallServer();
  const held = await times(count, () => unfinished(port, searchFor('walrus', options)));
  const refusals = () => held.map(({ reply }) => reply()).filter((reply) => /^HTTP\/1.1 503/.test(reply));
  await eventually(() => refusals().length).toBeGreaterThanOrEqual(excess);
  expect(refusals()[0]).toContain('retry-after: 1');
  expect(textOf(await send(url, searchFor('walrus')))).toBe(ANSWER);
  expect(refusals().length).toBeLessThanOrEqual(excess + 1);
  expect(log()).toMatch(/^Serving \S+\n$/);
});

test("a full server drops a request of the caller who has the most, and never another's", async () => {
  const box = sandbox({ 'app/a.md': 'walrus\n' });
  box.config({ app: { root: 'app' } }, { http: { tokens: [{ env: 'APP_TOKEN', projects: ['app'] }] } }).build();
  const tokens = { PROJECT_INDEX_TOKEN: 'greedy', APP_TOKEN: 'modest' };
  const { port } = await startHttp(box, ['--config', 'project-index.config.json'], tokens);
  const slow = await unfinished(port, searchFor('walrus', { token: 'modest' }));
  const held = await times(512, () => unfinished(port, searchFor('walrus', { token: 'greedy' })));
  await eventually(() => held.some(({ reply }) => reply().includes('503'))).toBe(true);
  slow.finish();
  await eventually(slow.reply).toContain('1: walrus');
});

test('calls that wait without end leave a place for another caller, and a call that is given up leaves the queue', async () => {
  const scheduler = new Scheduler();
  const stuck = vi.fn(() => new Promise(() => {}));
  for (let count = 0; count < 8; count++) void scheduler.run('a', stuck);
  const leaving = new AbortController();
  const ninth = scheduler.run('a', stuck, leaving.signal);
  await eventually(() => stuck.mock.calls.length).toBe(8);
  expect(await scheduler.run('b', async () => 'answered')).toBe('answered');
  leaving.abort(new Error('gone'));
  await expect(ninth).rejects.toThrow('gone');
  expect(stuck).toHaveBeenCalledTimes(8);
});

test('clients that leave before their reply give up their turns', async () => {
  const { url, port } = await startSmallServer();
  await times(64, async (at) => {
    const { socket, finish } = await unfinished(port, searchFor('walrus', { generation: GENERATIONS[at % 2] }));
    finish();
    socket.end();
  });
  expect(textOf(await send(url, searchFor('walrus')))).toBe(ANSWER);
});

test('a subscription ends at once, so it holds no place', async () => {
  const notifications = {
    toolsListChanged: true,
    resourcesListChanged: true,
    resourceSubscriptions: ['project-index:///app'],
  };
  const { body } = await send((await startSmallServer()).url, message('subscriptions/listen', { notifications }));
  expect(body).toMatch(/"notifications":{}[\s\S]*"resultType":"complete"/);
});

test.skipIf(isWindows)('SIGTERM lets calls in hand finish, and exits with 0', async () => {
  const { url, port, child, exited } = await startSmallServer();
  const calls = await times(20, (at) => unfinished(port, searchFor('walrus', { generation: GENERATIONS[at % 2] })));
  expect(textOf(await send(url, searchFor('walrus')))).toBe(ANSWER);

  child.kill('SIGTERM');
  await eventually(() => send(url).catch(({ code }) => code)).toBe('ECONNREFUSED');
  for (const { finish } of calls) finish();
  for (const { closed } of calls)
    expect(await closed).toMatch(/^HTTP\/1.1 200[\s\S]*Connection: close[\s\S]*1: walrus/);
  expect(await exited).toEqual([0, null]);
});
