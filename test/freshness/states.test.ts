import { execFileSync } from 'node:child_process';
import { appendFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { eventually, FULL_DISK, isWindows, preload, startServer } from './support.ts';

const FILES = { 'app/a.md': 'walrus one\n', 'app/docs/b.md': 'walrus two\n', 'lib/l.md': 'walrus lib\n' };
const WATCH = ['--watch', '--index', 'index.json'];

async function watching(box, args = WATCH) {
  const server = startServer(box, args);
  await eventually(() => server.search('zebra')).toMatch(/^\[No match(?![\s\S]*stale)/);
  return server;
}

/** Every kind of reply that depends on the whole of `app`. */
const repliesOf = (server) =>
  Promise.all([
    server.search('walrus'),
    server.search('walrus', { mode: 'exact', path: 'app/docs' }),
    server.search('walrus', { mode: 'usages', files_only: true }),
    server.search('zebra'),
    server.search('walrus', { path: 'app/new' }),
    ...['', 'app', 'app/docs/', '*.md', 'app/new.md'].map(server.read),
  ]);

describe('every reply says that a project is behind', () => {
  test('without a watcher', async () => {
    const box = sandbox(FILES).build('app', 'lib').write({ 'app/new.md': 'walrus new\n' });
    const server = startServer(box, []);
    for (const reply of await repliesOf(server)) expect(reply).toMatch(/\n\[stale: app .*added since. To refresh: /);
    expect(await server.search('walrus', { path: 'lib' })).not.toContain('stale');
    expect(box.run('read', 'app/new.md').stderr).toMatch(/No such path.*\n\[stale: app /);
  });

  test('while updates fail, in resources too, and no longer once they work', async () => {
    const box = preload(sandbox(FILES).build('app', 'lib'), FULL_DISK);
    const [server, { client }] = await Promise.all([watching(box), box.connect(...WATCH)]);
    box.write({ full: '', 'app/new.md': 'walrus new\n' });
    await eventually(() => server.search('zebra')).toContain('has failed');
    const failed = /\n\[stale: the index may lack the latest changes to app. Updating the index has failed/;
    for (const reply of [...(await repliesOf(server)), await server.read('app/a.md')]) expect(reply).toMatch(failed);
    const resource = (path) => client.readResource({ uri: `project-index:///${path}` });
    await eventually(async () => (await resource('app/a.md')).contents[0].text).toMatch(failed);
    await expect(resource('app/new.md')).rejects.toThrow(failed);
    expect(server.log()).toContain('the disk is full');
    rmSync(box.path('full'));
    await eventually(() => server.read('app/new.md')).toMatch(/walrus new$/);
  });

  test('within the reply limit, and before [more: …]', async () => {
    const lines = Array.from({ length: 200 }, (_, at) => `walrus number ${at} of a long file\n`).join('');
    const box = sandbox({ 'app/a.md': lines }).config({ app: { root: 'app' } }, { maxReplyBytes: 1000 });
    const server = startServer(box.build().write({ 'app/a.md': 'new\n' }), []);
    for (const reply of [await server.read('app/a.md'), await server.search('walrus', { mode: 'exact', limit: 50 })]) {
      expect(reply).toMatch(/\n\[stale: app\/a.md has changed.*\n\[more: .*$/);
      expect(Buffer.byteLength(reply)).toBeLessThanOrEqual(1000);
    }
  });
});

test('a caller who may not see a project learns nothing of its state', async () => {
  const box = preload(sandbox(FILES).build('app', 'lib'), FULL_DISK);
  const [all, limited] = await Promise.all([watching(box), watching(box, [...WATCH, '--project', 'app'])]);
  const before = await repliesOf(limited);
  box.write({ full: '', 'lib/m.md': 'more\n' });
  await eventually(() => all.search('zebra')).toContain('changes to lib. Updating the index has failed');
  const withoutAge = (replies) => replies.join('\n').replace(/\(.*(ago|now)\)/g, '');
  expect(withoutAge(await repliesOf(limited))).toBe(withoutAge(before));
});

test('two files whose names differ only in their Unicode form are not stale after a build', () => {
  const twins = Object.fromEntries(['NFC', 'NFD'].map((form) => [`app/ガイド.md`.normalize(form), `walrus ${form}\n`]));
  const box = sandbox(twins).build('app');
  expect(box.ok('search', 'walrus') + box.ok('search', 'zebra')).not.toContain('stale');
  box.write(Object.fromEntries(Object.keys(twins).map((path) => [path, 'changed\n'])));
  expect(box.ok('search', 'walrus')).toContain('[stale: app/ガイド.md has changed');
});

test.skipIf(isWindows)('a root that is a link is followed to where it leads next', async () => {
  const box = sandbox({ 'v1/a.md': 'one\n', 'v2/a.md': 'second\n' });
  symlinkSync('v1', box.path('current'));
  const server = await watching(box, ['current']);
  symlinkSync('v2', box.path('next'));
  renameSync(box.path('next'), box.path('current'));
  expect(await server.read('current/a.md')).toMatch(/second$|\[stale: /);
  box.write({ 'v2/b.md': 'narwhal\n' });
  await eventually(() => server.search('narwhal')).toMatch(/^current\/b.md[^[]*$/);
});

test('a log that never rests is not indexed for each line, and is once it rests', async () => {
  const box = sandbox({ ...FILES, 'app/run.log': 'start\n' }).build('app');
  const server = await watching(box);
  const writer = setInterval(() => appendFileSync(box.path('app/run.log'), 'line\n'), 20);
  try {
    await eventually(async () => {
      const { builtAt } = box.manifest().projects[0];
      await sleep(1500);
      return box.manifest().projects[0].builtAt === builtAt;
    }).toBe(true);
    box.write({ 'app/a.md': 'narwhal\n' });
    await eventually(() => server.search('narwhal')).toMatch(/^app\/a.md[\s\S]*\[stale: /);
  } finally {
    clearInterval(writer);
  }
  appendFileSync(box.path('app/run.log'), 'beluga\n');
  await eventually(() => server.search('beluga')).toMatch(/^app\/run.log[^[]*$/);
});

describe.skipIf(isWindows)("one project holds up no other's updates", () => {
  const config = (rules) => ({ app: { root: 'app' }, lib: { root: 'lib', ...rules } });

  test('when its root hangs, and its new rules still apply', async () => {
    const box = sandbox({ ...FILES, 'lib/hr.md': 'salary\n' })
      .config(config())
      .build();
    // While `hang` exists, a call that touches lib does not return, as on a dead share.
    preload(
      box,
      `const hangs = (path) => String(path).startsWith(__dirname + '/lib') && exists(__dirname + '/hang');
      const exists = fs.existsSync;
      for (const name of ['stat', 'readdir']) {
        const real = fs.promises[name];
        fs.promises[name] = async (path, ...rest) => {
          while (hangs(path)) await new Promise((done) => setTimeout(done, 50));
          return real(path, ...rest);
        };
      }
      for (const [owner, name] of [[fs, 'readdirSync'], [fs, 'existsSync'], [fs.realpathSync, 'native']]) {
        const real = owner[name];
        owner[name] = (path, ...rest) => {
          while (hangs(path)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
          return real(path, ...rest);
        };
      }`,
    );
    const server = await watching(box, ['--watch', '--config', 'project-index.config.json']);
    box.write({ hang: '', 'app/c.md': 'narwhal\n' });
    await eventually(() => server.search('narwhal')).toMatch(/^app\/c.md[\s\S]*unreachable for lib \(/);
    expect(await server.search('narwhal', { path: 'app' })).not.toContain('stale');
    box.config(config({ exclude: ['hr.md'] }));
    await eventually(() => box.served()).not.toContain('lib/hr.md');
    rmSync(box.write({ 'lib/m.md': 'beluga\n' }).path('hang'));
    await eventually(() => server.search('beluga')).toMatch(/^lib\/m.md[^[]*$/);
    expect(server.log()).not.toContain('watcher ended');
  });

  test('when git hangs in it', async () => {
    const box = sandbox(FILES).commit('lib').config(config()).build();
    execFileSync('mkfifo', [box.path('pipe')]);
    box.git('lib', 'config', 'include.path', box.path('pipe'));
    const server = startServer(box, ['--watch', '--config', 'project-index.config.json']);
    box.write({ 'app/c.md': 'narwhal\n' });
    await eventually(() => server.search('narwhal')).toMatch(/^app\/c.md[\s\S]*latest changes to lib\./);
    // Lets the waiting git processes go.
    renameSync(box.path('pipe'), box.path('old-pipe'));
    execFileSync('sh', ['-c', ': 1<> old-pipe'], { cwd: box.dir });
    await eventually(() => server.search('narwhal')).not.toContain('stale');
  });
});
