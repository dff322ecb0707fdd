import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { searchFor, send, startHttp, textOf } from '../http/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { eventually, FULL_DISK, isWindows, preload, startServer, WATCH, watching } from './support.ts';

const FILES = { 'app/a.md': 'walrus one\n', 'app/docs/b.md': 'walrus two\n', 'lib/l.md': 'walrus lib\n' };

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
  const http = { tokens: [{ env: 'APP_TOKEN', projects: ['app'] }] };
  const box = sandbox(FILES).config({ app: { root: 'app' }, lib: { root: 'lib' } }, { http });
  const args = ['--watch', '--config', 'project-index.config.json'];
  preload(box.build(), FULL_DISK);
  const [limited, { url }] = await Promise.all([
    watching(box, [...args, '--project', 'app']),
    startHttp(box, args, { PROJECT_INDEX_TOKEN: 'token-for-all', APP_TOKEN: 'token-for-app' }),
  ]);
  const overHttp = async (token) => textOf(await send(url, searchFor('walrus', { token })));
  const seen = async () =>
    [...(await repliesOf(limited)), await overHttp('token-for-app')].join('\n').replace(/\(.*(ago|now)\)/g, '');
  await eventually(seen).not.toContain('stale');
  const before = await seen();
  box.write({ full: '', 'lib/m.md': 'more\n' });
  await eventually(() => overHttp('token-for-all')).toContain('changes to lib. Updating the index has failed');
  expect(await seen()).toBe(before);
});

test('a project that is served at a ref is never compared with the working tree', async () => {
  const box = sandbox(FILES).commit('app').build('app', '--ref', 'main');
  box.git('app', 'switch', '-q', '-c', 'feature');
  box.write({ 'app/a.md': 'edited\n', 'app/c.md': 'new\n' }).commit('app');
  expect((await repliesOf(startServer(box, []))).join()).not.toContain('stale');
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
