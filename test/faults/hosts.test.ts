import { expect, test } from 'vitest';
import { eventually, startServer } from '../freshness/support.ts';
import { build, clonesIn, fakeHost, listen, namesIn, TOKEN, withSeedRepository } from '../hosts/support.ts';

test('a listing that fails removes nothing but what stricter rules exclude, and no request leaves the host', async () => {
  const box = withSeedRepository();
  const host = await fakeHost(
    box,
    'github',
    ['a', 'b', 'c', 'd'].map((path) => ({ path })),
  );
  const strays = [];
  const elsewhere = await listen((request, response) => response.end(String(strays.push(request.url))));
  const configure = (more, defaults) => box.config(undefined, { hosts: [{ ...host.settings, ...more }], defaults });
  configure();
  await build(box);

  const reset = String(Math.floor(Date.now() / 1000) + 900);
  for (const [status, headers, body, cause] of [
    [401, {}, `bad token ${TOKEN}`, 'the token in GIT_TOKEN'],
    [200, {}, '<html>', "not GitHub's list"],
    [403, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset }, '', 'rate limit is used up'],
    [302, { location: elsewhere }, '', 'redirects to a page on another host'],
    [200, { link: `<${elsewhere}/2>; rel="next"` }, '[]', 'next page is on another host'],
  ]) {
    host.requests.length = 0;
    host.intercept = ({ url }, response) => url.includes('page=2') && response.writeHead(status, headers).end(body);
    expect((await build(box, 1)).match(/error: .*/g)).toEqual([expect.stringContaining(cause)]);
    expect([box.served().length, host.requests.length]).toEqual([8, 2]);
  }
  configure({ owner: 'shpo', exclude: ['d'], tokenEnv: 'UNSET' }, { exclude: ['hr'] });
  expect(await build(box, 1)).toContain('UNSET, which tokenEnv names, is not set');
  expect([box.served(), clonesIn(box).length]).toEqual([['a/a.md', 'b/a.md', 'c/a.md'], 3]);
  expect(JSON.parse(box.ok('status', '--json')).projects[0]).toMatchObject({
    state: 'stale',
    rules: { exclude: ['hr'] },
  });

  // Each repository now fails in its own way, and the list is first refused for a second.
  configure();
  box.write({ 'home/.gitconfig': `[http "${host.url}"]\nfollowRedirects = true\n` });
  host.repositories[0].cloneUrl = `${elsewhere}/a.git`;
  host.requests.length = 0;
  host.intercept = ({ url, headers }, response) => {
    if (host.requests.length === 1) return response.writeHead(429, { 'retry-after': '1' }).end();
    if (url.includes('/b.git')) return response.writeHead(302, { location: elsewhere + url }).end();
    if (url.includes('/d.git'))
      return response.writeHead(500, { 'content-type': 'text/plain' }).end(`${TOKEN} ${headers.authorization}`);
  };
  const output = await build(box, 1);
  expect(output).toMatch(/a \(\S+\): its address is not on the host.*The host redirects.*\[token\] Basic \[token\]/s);
  expect(box.served()).toEqual(['a/a.md', 'b/a.md', 'c/a.md', 'c/hr/pay.md']);
  expect(strays).toEqual([]);
});

test('a repository that a deletion shifts to an earlier page stays', async () => {
  const box = withSeedRepository();
  const host = await fakeHost(
    box,
    'github',
    ['a', 'b', 'c', 'd'].map((path) => ({ path })),
  );
  box.config(undefined, { hosts: [{ ...host.settings, include: ['d'] }] });
  await build(box);
  host.intercept = ({ url }) => void (url.includes('page=2') && host.repositories.shift());
  await build(box);
  expect(namesIn(box)).toEqual(['d']);
});

test('a server contacts no host, and applies stricter rules; a build gives back what looser ones admit', async () => {
  const box = withSeedRepository();
  const host = await fakeHost(box, 'github', [{ path: 'a' }, { path: 'b' }]);
  const configure = (more, defaults) => box.config(undefined, { hosts: [{ ...host.settings, ...more }], defaults });
  configure();
  const server = startServer(box, ['--watch', '--config', 'project-index.config.json']);
  await eventually(server.log).toContain('A server contacts no git host');
  expect(host.requests).toEqual([]);
  await build(box);
  host.requests.length = 0;
  await eventually(() => server.search('salary')).toContain('b/hr/pay.md');
  configure({ exclude: ['b'] }, { exclude: ['hr'] });
  await eventually(() => box.served()).toEqual(['a/a.md']);
  configure({ exclude: ['b'] });
  await eventually(() => box.manifest().projects[0].rules.exclude).toEqual([]);
  await server.stop();
  expect(host.requests).toEqual([]);

  await build(box);
  expect([box.served(), clonesIn(box).length]).toEqual([['a/a.md', 'a/hr/pay.md'], 1]);
  expect(box.ok('clean')).toContain('1 clone');
  await build(box);
  expect(clonesIn(box)).toHaveLength(1);
});
