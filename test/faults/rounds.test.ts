import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually } from '../freshness/support.ts';
import { clonesIn, fakeHost, namesIn } from '../hosts/support.ts';
import { start } from '../support/processes.ts';
import { sandbox } from '../support/sandbox.ts';

test('build --every outlasts failures and a hung repository, writes only on a change, and stops on a signal', async () => {
  const box = sandbox({ 'seed/a.md': 'walrus\n', 'art/logo.bin': Buffer.alloc(64) })
    .commit('seed')
    .commit('art');
  const host = await fakeHost(box, 'gitlab', [{ path: 'a' }, { path: 'b' }, { path: 'art', folder: 'art' }]);
  const configure = (more) =>
    box.config(undefined, { hosts: [{ ...host.settings, ...more }], defaults: { history: 'all' } });
  configure();
  expect(box.run('build', '--every', '10')).toMatchObject({ status: 2, stderr: expect.stringContaining('--every') });
  host.intercept = (_, response) => response.writeHead(503).end();
  const builder = start(box, ['build', '--every', '1s']);
  const logs = async (pattern) => {
    builder.output.stderr = '';
    await eventually(() => builder.output.stderr).toMatch(pattern);
  };
  await logs(/answered 503.*round 1: failed, 1 error/s);
  host.intercept = () => false;
  await logs(/round \d+: 2 projects, read 5/);

  const written = statSync(box.path('index.json')).mtimeMs;
  host.requests.length = 0;
  await logs(/no change.*no change/s);
  expect(statSync(box.path('index.json')).mtimeMs).toBe(written);
  expect(host.requests.filter((url) => !/\/api\/|info\/refs/.test(url))).toEqual([]);

  box.write({ 'project-index.config.json': '{ "hosts": [' });
  await logs(/not valid JSON.*failed/s);
  expect(namesIn(box)).toEqual(['a', 'b']);

  const hung = new Set();
  host.intercept = ({ url }, response) =>
    url.includes('/b.git') && hung.add(response.on('close', () => hung.delete(response)));
  box.write({ 'seed/new.md': 'narwhal\n' }).commit('seed');
  configure();
  await logs(/b \(\S+\): its fetch is slow/);
  expect(box.served()).toEqual(['a/a.md', 'a/new.md', 'b/a.md']);

  configure({ exclude: ['a'] });
  await logs(/a: removed from the index.*round/s);
  expect([namesIn(box), clonesIn(box).length, hung.size]).toEqual([['b'], 2, 1]);

  builder.child.kill('SIGTERM');
  expect(await builder.exited).toEqual([0, null]);
  expect(builder.output.stderr).toMatch(/ stopped\n$/);
  await eventually(() => hung.size).toBe(0);
});
