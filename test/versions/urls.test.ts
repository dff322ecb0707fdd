import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CLONE_NAME, clonePath, fetchClone } from '../../src/sources/git/clone.ts';
import { eventually, startServer } from '../freshness/support.ts';
import { clonesIn, listen } from '../hosts/support.ts';
import { serveGit } from '../support/git-http.ts';
import { runAsync } from '../support/processes.ts';
import { sandbox } from '../support/sandbox.ts';
import { importHistory, RELEASES } from './support.ts';

/** Git's own HTTP backend on loopback, over the sandbox. `mode` makes it `fail`, `hang` or ask for a `password`. */
async function gitServer(box) {
  const remote = { requests: 0, mode: 'answer' };
  const origin = await listen((request, response) => {
    remote.requests++;
    if (remote.mode === 'hang') return;
    if (remote.mode === 'fail') return response.writeHead(503).end();
    if (remote.mode === 'password' && request.headers.authorization !== `Basic ${btoa('aki:open')}`) {
      return response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="git"' }).end();
    }
    serveGit(box, request, response);
  });
  box.env.no_proxy = '127.0.0.1';
  return Object.assign(remote, { url: (name) => `${origin}/${name}` });
}

test('only a build contacts a URL, and a failed fetch keeps the last text', async () => {
  const box = importHistory(sandbox({ 'local/a.md': 'one\n' }), 'plug', RELEASES);
  const remote = await gitServer(box);
  const url = remote.url('plug/.git');
  expect((await runAsync(box, 'build', url, '--dry-run')).stdout).toContain('makes no connection');
  expect(await runAsync(box, 'serve', url)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('fetches no repository'),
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
  await expect(fetchClone(remote.url('empty.git'), box.path('clone'), { silenceMs: 500 })).rejects.toThrow(
    'gave no answer',
  );
  expect(existsSync(box.path('clone'))).toBe(false);
});

/** A remote and its clone. `fetch` runs in this process, with the sandbox's git settings. */
function cloned(box, folder = 'plug') {
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, box.env[name]);
  onTestFinished(() => vi.unstubAllEnvs());
  const url = pathToFileURL(box.path(folder)).href;
  const clone = clonePath(url, box.path('clones'));
  const refsOf = (path) => box.git('.', 'ls-remote', '--symref', path).match(/^.*\t(HEAD|refs\/(heads|tags)\/.*)$/gm);
  return {
    url,
    clone,
    /** Fetches, and expects a sound clone with the remote's refs and commits, and nothing beside it. */
    async fetch(times = 1) {
      await Promise.all(Array.from({ length: times }, () => fetchClone(url, clone)));
      expect(refsOf(clone)).toEqual(refsOf(url));
      expect(box.git('.', '-C', clone, 'rev-list', 'HEAD')).toBe(box.git(folder, 'rev-list', 'HEAD'));
      box.git('.', '-C', clone, 'fsck');
      expect(readdirSync(dirname(clone))).toEqual([basename(clone)]);
    },
    packs: () =>
      readdirSync(join(clone, 'objects/pack'))
        .filter((name) => name.endsWith('.pack'))
        .map((name) => join(clone, 'objects/pack', name)),
  };
}

test('whatever a kill or damage leaves of a clone, the next fetch mends it', async () => {
  const box = importHistory(sandbox(), 'plug', RELEASES);
  const { url, clone, fetch, packs } = cloned(box);
  await fetch();
  const inClone = (path, text = '') => box.write({ [join('clones', basename(clone), path)]: text });
  const mishaps = [
    () => inClone('refs/heads/main.lock'),
    () => ['HEAD', 'config', 'packed-refs', 'shallow'].map((name) => inClone(`${name}.lock`)),
    () => inClone('config', '[broken'),
    () => rmSync(join(clone, 'HEAD')),
    () => {
      const [pack] = packs();
      chmodSync(pack, 0o600);
      writeFileSync(pack, readFileSync(pack).fill(0, 600, 700));
    },
    // A first clone that was killed.
    () => {
      rmSync(clone, { recursive: true });
      box.write({ [`clones/${basename(clone)}-a1B2c3/HEAD`]: '' });
      expect(readdirSync(box.path('clones'))).toEqual([expect.stringMatching(CLONE_NAME)]);
    },
    // A clone that was made by `init` and `fetch`.
    () => {
      rmSync(clone, { recursive: true });
      box.git('.', 'init', '-q', '--bare', clone);
      box.git('.', '-C', clone, 'fetch', url, '+refs/*:refs/*');
    },
  ];
  for (const [at, mishap] of mishaps.entries()) {
    mishap();
    box.write({ 'plug/n.txt': `${at}\n` }).commit('plug');
    await fetch();
  }
});

test("a clone follows the remote's branches, tags and default branch, with no second download", async () => {
  const box = importHistory(sandbox(), 'plug', RELEASES);
  const { fetch, clone } = cloned(box);
  const git = (command) => box.git('plug', ...command.split(' '));
  // Builds of three indexes at once.
  await fetch(3);
  box.write({ [join('clones', basename(clone), 'tmp_mark')]: '' });
  for (const commands of [
    ['branch a', 'tag -d v1.0', 'tag -f v1.1 main'],
    ['branch -D a', 'branch a/b', 'checkout -q -b twin'],
    ['checkout -q release/1', 'branch -D main a/b', 'branch a'],
  ]) {
    commands.forEach(git);
    box.write({ 'plug/n.txt': commands.join() }).commit('plug');
    git('branch -f alike');
    await fetch(2);
  }
  expect(readdirSync(clone)).toContain('tmp_mark');
});

test('a shallow remote is followed as it grows and deepens, and so is one that changes its hash function', async () => {
  const box = importHistory(sandbox({ 'home/.gitconfig': '[init]\ndefaultObjectFormat = sha256\n' }), 'full', RELEASES);
  box.git('.', 'clone', '-q', '--depth=1', pathToFileURL(box.path('full')).href, 'plug');
  const { fetch } = cloned(box);
  await fetch();
  box.write({ 'plug/n.txt': 'more\n' }).commit('plug');
  await fetch();
  box.git('plug', 'fetch', '-q', '--unshallow');
  await fetch();
  for (const format of ['sha1', 'sha256']) {
    rmSync(box.path('plug/.git'), { recursive: true });
    box.git('plug', 'init', '-q', '-b', 'main', `--object-format=${format}`);
    box.commit('plug');
    await fetch();
  }
});

test('a SHA-256 remote has versions, comparisons and history', async () => {
  const box = sandbox();
  box.git('.', 'init', '-q', '-b', 'main', '--object-format=sha256', 'plug');
  importHistory(box, 'plug', RELEASES);
  box.build(pathToFileURL(box.path('plug')).href, '--versions', 'v*', '--history', '9');
  const id = box.git('plug', 'rev-parse', 'v1.1^').trim();
  const server = await box.connect();
  expect(id).toHaveLength(64);
  expect(await server.read('plug@v1.0..v1.1/lib/fee.ex')).toContain('-fee = 5.99\n+fee = 8.99');
  expect(await server.read('plug@v1.0..v1.1')).toContain('Raise the fee');
  expect(await server.read('plug/lib/fee.ex', { section: ':history' })).toContain(id.slice(0, 7));
  expect(await server.read(`plug@history/${id}`)).toContain('The carrier charges more');
});

test('settings chosen by the URL apply, and a slow check is no hang', async ({ skip }) => {
  const box = importHistory(sandbox(), 'plug', RELEASES);
  skip(process.platform === 'win32', 'the mocks are shell scripts');
  skip(Number(/ 2\.(\d+)/.exec(box.git('.', 'version'))?.[1]) < 36, 'git has hasconfig since 2.36');
  const { clone, packs } = cloned(box);
  const url = `git@work.invalid:${box.path('plug')}`;
  box.write({
    'home/.gitconfig': `[core]\nsshCommand = false\n[includeIf "hasconfig:remote.*.url:git@work.invalid:*/**"]\npath = work\n`,
    'home/work': `[ssh]\nvariant = simple\n[core]\nsshCommand = sh ${box.path('ssh')}\n`,
    ssh: 'eval "$2"\n',
    // Git runs its connectivity check, `rev-list`, through the `git` in this folder.
    'slow/git': `#!/bin/sh\ncase "$*" in *rev-list*) sleep 1.5; touch ${box.path('checked')};; esac\nPATH="${process.env.PATH}" exec git "$@"\n`,
  });
  chmodSync(box.path('slow/git'), 0o700);
  await fetchClone(url, clone);
  box.write({ 'plug/n.txt': 'more\n' }).commit('plug');
  vi.stubEnv('GIT_EXEC_PATH', box.path('slow'));
  await fetchClone(url, clone, { silenceMs: 600 });
  expect([packs().length, existsSync(box.path('checked'))]).toEqual([2, true]);
});
