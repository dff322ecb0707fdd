/** Sources that change where no file of the project does: links, submodules, refs and remotes. */
import { renameSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readingOnly } from '../support/processes.ts';
import { REPOSITORY, sandbox } from '../support/sandbox.ts';
import { eventually, isWindows, preload, startServer, WATCH, watching } from './support.ts';

const remarksIn = (text, opening) => text.split('\n').filter((line) => line.startsWith(`[${opening}: `));

/** Files that are written in one tick of the clock have the same times. Here all do. */
const SAME_TIMES = `const { lstat, lstatSync } = fs;
  const frozen = (path, stats) => (stats && /[.]md$/.test(path) ? Object.assign(stats, { mtimeMs: 1, ctimeMs: 1 }) : stats);
  fs.lstatSync = (path, ...rest) => frozen(path, lstatSync(path, ...rest));
  fs.lstat = (path, ...rest) => lstat(path, ...rest.slice(0, -1), (error, stats) => rest.at(-1)(error, frozen(path, stats)));`;
const UNMARKED_NO_MATCH = /^\[No match(?![\s\S]*stale)/;

test.skipIf(isWindows)('a link in a root is followed to files of the same size and times', async () => {
  const box = preload(sandbox({ 'v1/app/a.md': 'old\n', 'v2/app/a.md': 'new\n' }), SAME_TIMES);
  symlinkSync('v1', box.path('current'));
  box.build('p=current/app').build('p=current/app', '--index', 'plain.json');
  box.write({ 'own/c.json': '{"projects":{"p":{"root":"../current/app"}}}' });
  const watchers = await Promise.all(
    [['p=current'], WATCH, ['--watch', '--config', 'own/c.json']].map((args) => watching(box, args)),
  );
  const plain = startServer(box, ['--index', 'plain.json']);
  expect(await plain.read('a.md')).toMatch(/\nold$/);

  symlinkSync('v2', box.path('next'));
  renameSync(box.path('next'), box.path('current'));
  for (const server of watchers) await eventually(() => server.read('a.md')).toMatch(/\nnew$/);
  for (const reply of [await plain.read('a.md'), await plain.search('old'), await plain.search('new')])
    expect(reply).toMatch(/\[stale: p .*its root leads to another folder/);
  box.build('--index', 'plain.json');
  expect(await plain.read('a.md')).toMatch(/\nnew$/);
});

test('a file that is added in a submodule is found, or said to be missing', async () => {
  const box = sandbox({ 'main/a.md': 'a\n', 'lib/l.md': 'l\n', 'inner/i.md': 'narwhal\n' });
  box.commit('inner').commit('lib').commit('main');
  box.git('lib', 'submodule', 'add', '-q', '../inner', 'in ner');
  box.commit('lib').git('main', 'worktree', 'add', '-q', '../app');
  box.build('app');
  const server = await watching(box);
  const plain = startServer(box, ['--index', 'plain.json']);
  const change = async (word, act) => {
    box.build('app', '--index', 'plain.json');
    expect(await plain.search(word)).toMatch(UNMARKED_NO_MATCH);
    act();
    expect(await plain.search(word)).toContain('[stale: app');
    // A call probes git's files first, so not even the first reply may be an unmarked "No match".
    expect(await server.search(word)).toMatch(/^app\/|\[stale: /);
    await eventually(() => server.search(word)).toMatch(/^app\/[^[]*$/);
  };
  const addIn = async (folder, word) => {
    box.write({ [`${folder}/${word}.md`]: `${word}\n` });
    await eventually(() => server.search(word)).toMatch(UNMARKED_NO_MATCH);
    await change(word, () => box.commit(folder));
  };
  box.git('app', 'submodule', 'add', '-q', box.path('lib'), 'lib');
  await eventually(() => server.read('app/lib/l.md')).toMatch(/\nl$/);
  await addIn('app/lib', 'walrus');
  await change('narwhal', () => box.git('app/lib', 'submodule', 'update', '-q', '--init'));
  await addIn('app/lib/in ner', 'beluga');
});

describe('a plain server', () => {
  test('says that a ref has moved, with no right to run git', async () => {
    const box = sandbox({ 'app/a.md': 'walrus\n' }).commit('app');
    for (const name of ['dev', 'release/1']) box.git('app', 'branch', name);
    box.git('app', 'tag', '-a', '-m', 'One', 'v1');
    box.git('.', 'clone', '-q', '--bare', 'app', 'bare.git');
    const commit = box.git('app', 'rev-parse', '--short', 'HEAD').trim();
    const projects = {
      app: { root: 'app', versions: ['release/*', 'v1'], history: 5 },
      dev: { root: 'app', ref: 'dev' },
      bare: { root: 'bare.git' },
      fixed: { root: 'app', ref: commit },
    };
    box.config(projects).build();
    const node = readingOnly(`${REPOSITORY}*`, box.path('*'));
    const server = startServer(box, [], { node });
    const repliesOn = (path) =>
      Promise.all([
        server.read(`${path}/a.md`),
        server.read(`${path}/new.md`),
        server.search('zebra', { path }),
        server.search('walrus', { path }),
      ]);
    const expectAll = async (path, words) => {
      for (const reply of await repliesOn(path))
        expect(remarksIn(reply, 'stale'), path).toEqual(words ? [expect.stringContaining(words)] : []);
    };
    const paths = ['dev', 'bare', 'fixed', 'app@release/1', 'app@v1'];
    for (const path of paths) await expectAll(path);

    box.git('app', 'commit', '-q', '--allow-empty', '-m', 'Next');
    for (const name of ['dev', 'release/1']) box.git('app', 'branch', '-f', name);
    box.git('app', 'push', '-q', '../bare.git', 'main');
    const expectMoved = async () => {
      await expectAll('dev', 'its ref dev has moved');
      await expectAll('bare', 'its ref HEAD has moved');
      await expectAll('app@release/1', 'its ref release/1 has moved');
      for (const path of ['fixed', 'app@v1']) await expectAll(path);
      expect(await server.read('app@history')).toContain('[stale: app@history');
      expect(await server.search('Next', { path: 'app@history' })).toContain('[stale: app@history');
      expect(box.ok('read', 'app/a.md', '--section', ':history')).toContain('[stale: app@history');
    };
    await expectMoved();
    for (const folder of ['app', 'bare.git']) box.git(folder, 'pack-refs', '--all');
    await expectMoved();
    box.git('app', 'tag', '-f', '-a', '-m', 'Again', 'v1');
    await expectAll('app@v1', 'its ref v1 may have moved');

    box.build();
    for (const path of paths) await expectAll(path);
    box.git('app', 'branch', '-D', 'dev');
    await expectAll('dev', 'its ref dev is gone');
  });

  test('says once that a checkout is behind its remote, within the reply limit', async () => {
    const box = sandbox({ 'origin/a.md': 'walrus of a long file\n'.repeat(200), 'origin/b.md': 'walrus\n' });
    box.commit('origin').git('.', 'clone', '-q', 'origin', 'old');
    for (const subject of ['Two', 'Three']) box.git('origin', 'commit', '-q', '--allow-empty', '-m', subject);
    box.git('old', 'fetch', '-q');
    box.git('.', 'clone', '-q', 'origin', 'level');
    box.config({ old: { root: 'old' }, level: { root: 'level' } }, { maxReplyBytes: 1000 }).build();
    const server = startServer(box, []);
    const repliesOn = (name) =>
      Promise.all([
        server.search('walrus', { path: name, mode: 'exact', limit: 50 }),
        server.search('zebra', { path: name }),
        ...['a.md', 'new.md', ''].map((path) => server.read(`${name}/${path}`)),
      ]);
    const replies = [...(await repliesOn('old')), await server.search('zebra')];
    for (const reply of replies) {
      expect(remarksIn(reply, 'behind')).toEqual(['[behind: old is 2 commits behind origin/main]']);
      expect(Buffer.byteLength(reply)).toBeLessThanOrEqual(1000);
    }
    expect(replies[0]).toMatch(/\[more: .*$/);
    expect((await repliesOn('level')).join() + (await server.search('zebra', { path: '{level}' }))).not.toContain(
      'behind',
    );
    for (const path of ['', 'old']) expect((await server.read(path)).match(/behind/g)).toHaveLength(1);
  });
});

test('a watcher keeps up with the files that it cannot read', async () => {
  const box = sandbox({ 'app/a.md': 'a\n' }).build('app');
  const server = await watching(box);
  box.write({ 'app/logo.png': '\0', 'app/blob.dat2': '\0\x01\0' });
  for (const path of ['app/logo.png', 'app/blob.dat2']) await eventually(() => server.read(path)).toContain('(binary)');
  box.write({ 'app/.gitignore': '.gitignore\n*.png\n' });
  await eventually(() => server.read('app/logo.png')).toMatch(/^\[No such path/);
});
