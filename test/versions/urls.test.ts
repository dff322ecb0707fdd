import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fetchClone } from '../../src/indexer/git/clone.ts';
import { eventually, startServer } from '../freshness/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { importHistory, RELEASES, runAsync } from './support.ts';

/** Git's own HTTP backend on loopback, over the sandbox. `mode` makes it `fail`, `hang` or ask for a `password`. */
async function gitServer(box) {
  const remote = { requests: 0, mode: 'answer' };
  const server = createServer(async (request, response) => {
    remote.requests++;
    if (remote.mode === 'hang') return;
    if (remote.mode === 'fail') return response.writeHead(503).end();
    if (remote.mode === 'password' && request.headers.authorization !== `Basic ${btoa('aki:open')}`) {
      return response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="git"' }).end();
    }
    const [PATH_INFO, QUERY_STRING = ''] = request.url.split('?');
    const cgi = {
      PATH_INFO,
      QUERY_STRING,
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
    };
    const backend = spawn('git', ['http-backend'], {
      env: { ...box.env, ...cgi, GIT_PROJECT_ROOT: box.dir, GIT_HTTP_EXPORT_ALL: '1' },
    });
    request.pipe(backend.stdin);
    const output = Buffer.concat(await backend.stdout.toArray());
    const end = output.indexOf('\r\n\r\n');
    const headers = Object.fromEntries(
      output
        .toString('latin1', 0, end)
        .split('\r\n')
        .map((line) => line.split(': ')),
    );
    response.writeHead(Number.parseInt(headers.Status ?? '200', 10), headers).end(output.subarray(end + 4));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  box.env.no_proxy = '127.0.0.1';
  return Object.assign(remote, { url: (name) => `http://127.0.0.1:${server.address().port}/${name}` });
}

const clonesIn = (box) =>
  existsSync(box.path('home'))
    ? readdirSync(box.path('home'), { recursive: true }).filter((path) => /[0-9a-f]{32}\.git$/.test(path))
    : [];

test('only a build contacts a URL, and a failed fetch keeps the last text', async () => {
  const box = importHistory(sandbox({ 'local/a.md': 'one\n' }), 'plug', RELEASES);
  const remote = await gitServer(box);
  const url = remote.url('plug/.git');
  expect((await runAsync(box, 'build', url, '--dry-run')).stdout).toContain('makes no connection');
  expect(await runAsync(box, 'serve', url)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no connection'),
  });
  expect(remote.requests).toBe(0);
  box.config({ plug: { root: url, versions: ['v*'], history: 9 }, local: { root: 'local' } });
  expect((await runAsync(box, 'build')).status).toBe(0);
  expect([clonesIn(box).length, readdirSync(box.path('index.shards')).join()]).toEqual([
    1,
    expect.not.stringMatching(/\.git(,|$)/),
  ]);

  const requests = remote.requests;
  box.write({ 'plug/README.md': '# Newer\n' }).commit('plug');
  const server = startServer(box, ['--watch', '--config', 'project-index.config.json']);
  box.write({ 'local/a.md': 'two\n' });
  await eventually(() => server.read('local/a.md')).toContain('two');
  expect(await server.read('')).toMatch(/^plug {2}3 files, at main, .*fetched \d{4}-.*\(just now\)$/m);
  expect(await server.read('plug@v1.0..v1.1')).toContain('Raise the fee');
  expect(await server.read('plug/README.md')).toMatch(/A fee applies\.$/);
  await server.stop();
  expect((await runAsync(box, 'status')).stdout).toContain('not compared with the remote');
  expect(remote.requests).toBe(requests);

  expect((await runAsync(box, 'build')).status).toBe(0);
  remote.mode = 'fail';
  expect(await runAsync(box, 'build')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/could not be fetched.*503.*marked stale/s),
  });
  expect([box.ok('clean'), clonesIn(box)]).toEqual([expect.stringContaining('1 clone'), []]);
  expect(box.read('plug/README.md')).toMatchObject({ text: '# Newer', remarks: [expect.stringContaining('stale')] });
  expect(box.read('plug@v1.0/lib/fee.ex').text).toBe('fee = 5.99');
});

test("off a terminal nothing asks for a password, and the user's credential helper is used", async () => {
  const box = importHistory(sandbox(), 'plug', RELEASES);
  const remote = Object.assign(await gitServer(box), { mode: 'password' });
  box.env.GIT_ASKPASS = box.path('no-such-prompt');
  const refused = await runAsync(box, 'build', remote.url('plug'));
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining('asks for credentials') });
  expect([refused.stderr.includes('no-such-prompt'), clonesIn(box), existsSync(box.path('index.json'))]).toEqual([
    false,
    [],
    false,
  ]);

  box.write({ 'home/.gitconfig': '[credential]\nhelper = "!f() { echo username=aki; echo password=open; }; f"\n' });
  const { status, stdout } = await runAsync(
    box,
    'setup',
    'cursor',
    remote.url('plug'),
    '--ref',
    'v1.0',
    '--versions',
    'v1.1',
  );
  expect([status, stdout]).toEqual([0, expect.stringMatching(/version {2}plug@v1\.1.*ok +plug {2}3 files, at v1\.0/s)]);
});

test('an empty remote says so, and one that hangs is given up', async () => {
  const box = sandbox();
  box.git('.', 'init', '-q', '--bare', 'empty.git');
  const remote = await gitServer(box);
  expect((await runAsync(box, 'build', remote.url('empty.git'))).stderr).toContain('the repository is empty');

  remote.mode = 'hang';
  vi.stubEnv('no_proxy', '127.0.0.1');
  onTestFinished(() => vi.unstubAllEnvs());
  await expect(fetchClone(remote.url('empty.git'), box.path('clone'), 500)).rejects.toThrow('gave no answer');
  expect(existsSync(box.path('clone'))).toBe(false);
});
