import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readingOnly } from '../support/processes.ts';
import { REPOSITORY, sandbox } from '../support/sandbox.ts';
import { isWindows, startServer } from './support.ts';

const FILES = { 'app/a.md': '# Alpha\n\nwalrus one\n', 'app/docs/b.md': '# Beta\n\nwalrus two\n' };
const DATED = /app \(indexed \d{4}-\d\d-\d\d \d\d:\d\d UTC\)/;

const staleIn = (text) => text.split('\n').filter((line) => line.startsWith('[stale: '));
const indexed = (files = FILES) => sandbox(files).build('app');
const indexedRepository = () => sandbox(FILES).commit('app').build('app');

describe('a reply that uses a file', () => {
  test('says nothing while the disk agrees', async () => {
    const server = await indexedRepository().connect();
    for (const text of [await server.search('walrus'), await server.read('app/a.md'), await server.search('zebra')]) {
      expect(text).not.toContain('stale');
    }
    expect(await server.read()).toMatch(/commit \w{7}, indexed .* \(just now\)$/);
  });

  test('names an edited file and the command, until a build that needs no restart', async () => {
    const box = indexed();
    const server = await box.connect();
    box.write({ 'app/a.md': 'walrus edited\n' });
    const remark = `[stale: app/a.md has changed since indexing. To refresh: project-index build --index ${box.path('index.json')}]`;
    expect(staleIn(await server.search('walrus'))).toEqual([remark]);
    expect(staleIn(await server.search('walrus', { mode: 'exact' }))).toEqual([remark]);
    expect(staleIn(await server.read('app/a.md'))).toEqual([remark]);
    expect(box.read('app/a.md').remarks).toEqual([remark]);
    expect(staleIn(await server.read('app/docs/b.md'))).toEqual([]);
    box.ok('build', '--index', box.path('index.json'));
    expect(await server.read('app/a.md')).toBe('app/a.md:1-1 of 1\nwalrus edited');
  });

  test('sees an edit that keeps the size and the date', () => {
    const box = sandbox(FILES);
    utimesSync(box.path('app/a.md'), 1e9, 1e9);
    box.build('app').write({ 'app/a.md': FILES['app/a.md'].replace('one', 'six') });
    utimesSync(box.path('app/a.md'), 1e9, 1e9);
    expect(box.ok('read', 'app/a.md')).toContain('app/a.md has changed');
  });

  test('names a deleted file, and one whose folder was renamed', () => {
    const box = indexed();
    rmSync(box.path('app/a.md'));
    renameSync(box.path('app/docs'), box.path('app/manual'));
    expect(box.ok('search', 'walrus', '--mode', 'exact')).toContain(
      '[stale: app/a.md was deleted, app/docs/b.md was deleted since indexing.',
    );
  });

  test('finds names that the disk keeps in NFD, wholly or in part', () => {
    const paths = [`app/${'ガイド/ガイド.md'.normalize('NFD')}`, `app/データ/${'ガイド.md'.normalize('NFD')}`];
    const box = indexed(Object.fromEntries(paths.map((path) => [path, 'walrus\n'])));
    expect(box.ok('search', 'walrus') + box.ok('search', 'zebra')).not.toContain('stale');
    box.write({ [paths[1]]: 'walrus again\n' });
    expect(box.ok('search', 'walrus')).toContain('[stale: app/データ/ガイド.md has changed since');
  });

  test.skipIf(isWindows)('notices that a root which is a link now leads elsewhere', () => {
    const box = sandbox({ 'v1/a.md': 'one\n', 'v2/a.md': 'second\n' });
    symlinkSync('v1', box.path('app'));
    box.build('app');
    rmSync(box.path('app'));
    symlinkSync('v2', box.path('app'));
    expect(box.ok('read', 'app/a.md')).toContain('app/a.md has changed');
  });

  test('keeps the remark short however many files changed', () => {
    const files = (text) =>
      Object.fromEntries(Array.from({ length: 20 }, (_, at) => [`app/${'請求書'.repeat(at + 1)}.md`, text]));
    const box = indexed(files('walrus\n')).write(files('walrus!\n'));
    for (const args of [
      ['search', 'walrus', '--limit', '50'],
      ['read', `app/${'請求書'.repeat(20)}.md`],
    ]) {
      const [remark] = staleIn(box.ok(...args));
      expect(remark).toContain('project-index build');
      expect(Buffer.byteLength(remark)).toBeLessThanOrEqual(400);
    }
  });
});

describe('the command that refreshes', () => {
  test('is given from inside the root that holds the config', () => {
    const box = sandbox({ ...FILES, 'app/tools/c.json': '{"projects":{"app":{"root":".."}}}' });
    expect(box.run('read', '--config', box.path('app/tools/c.json')).stderr).not.toContain(box.path('app'));
    box.build('--config', 'app/tools/c.json').write({ 'app/a.md': 'new\n' });
    const text = box.ok('read', 'app/a.md', '--config', box.path('app/tools/c.json'));
    expect(text).toMatch(/To refresh, in the folder of app: project-index build --config tools[\\/]c.json\]/);
    expect(text).not.toContain(box.dir);
  });

  test('tells nothing of a project that holds the index and is out of sight', () => {
    const box = sandbox({ ...FILES, 'hidden/h.md': 'h\n' }).build('app', 'hidden', '--index', 'hidden/i.json');
    const text = box
      .write({ 'app/a.md': 'new\n' })
      .ok('read', 'app/a.md', '--index', 'hidden/i.json', '--project', 'app');
    expect(text).toContain('project-index build --index i.json');
    expect(text).not.toContain('hidden');
  });
});

describe('an empty result and the project list', () => {
  test.each([
    ['loose refs', () => {}],
    ['packed refs', (box) => box.git('app', 'pack-refs', '--all')],
  ])('say that the checkout has moved on, with %s', (_, pack) => {
    const box = indexedRepository();
    box.git('app', 'switch', '-q', '-c', 'feature');
    pack(box.write({ 'app/c.md': 'zebra\n' }).commit('app'));
    const state = `its checkout has moved on to ${box.git('app', 'rev-parse', 'HEAD').slice(0, 7)} (feature)`;
    expect(box.ok('read')).toContain(state);
    const [remark] = staleIn(box.ok('search', 'zebra'));
    expect(remark).toMatch(DATED);
    expect(remark).toContain(`${state}. To refresh: `);
  });

  test('follow a root that is a folder of a worktree', () => {
    const box = sandbox(FILES).commit('app');
    box.git('app', 'worktree', 'add', '-q', '--detach', '../tree');
    expect(box.build('tree/docs').ok('read')).toMatch(/\(just now\)\n$/);
    box.git('tree', 'commit', '-q', '--allow-empty', '-m', 'Next');
    expect(box.ok('read')).toMatch(/moved on to \w{7}\n/);
  });

  test('say that a file was edited with no commit', () => {
    const box = indexedRepository().write({ 'app/a.md': 'zebra\n' });
    expect(staleIn(box.ok('search', 'zebra'))[0]).toContain('files have changed on disk since');
  });

  test('count a new file in a repository from "git add" on, and do not name it', () => {
    const box = indexedRepository().write({ 'app/dump.sql': 'zebra\n' });
    expect(box.ok('search', 'zebra')).not.toContain('stale');
    box.git('app', 'add', 'dump.sql');
    expect(box.ok('search', 'zebra')).toMatch(/stale: .*files may have been added since/);
    expect(box.ok('search', 'zebra')).not.toContain('dump');
  });

  test('see a new file deep in a plain folder, but not an empty folder or the index', () => {
    const box = sandbox(FILES).build('app', '--index', 'app/out/index.json');
    mkdirSync(box.path('app/docs/new/deeper'), { recursive: true });
    const search = () => box.ok('search', 'zebra', '--index', 'app/out/index.json');
    expect(search()).not.toContain('stale');
    box.write({ 'app/docs/new/deeper/c.md': 'zebra\n' });
    expect(search()).toContain('files may have been added since');
  });

  test('admit that a large project was not compared file by file', () => {
    const box = indexed(Object.fromEntries(Array.from({ length: 1001 }, (_, at) => [`app/${at}.md`, 'walrus\n'])));
    expect(box.search('zebra').remarks.at(-1)).toMatch(/^\[Not checked for uncommitted edits: app \(indexed /);
  });
});

describe('a root that is out of reach', () => {
  test.each([
    ['is gone', () => {}],
    ['is an empty mount point', (box) => mkdirSync(box.path('app'))],
  ])('gives the answer and its date when it %s', async (_, leave) => {
    const box = indexed();
    const server = await box.connect();
    renameSync(box.path('app'), box.path('away'));
    leave(box);
    const found = await server.search('walrus');
    expect(found).toContain('walrus one');
    for (const text of [found, await server.search('zebra')]) {
      expect(staleIn(text)).toEqual([expect.stringMatching(/the source is unreachable for app \(indexed \d{4}-/)]);
    }
    expect(await server.read()).toContain('its source is unreachable');
  });

  // Opening a FIFO blocks an I/O thread just as a dead share does.
  test.skipIf(isWindows)('holds up neither other calls, other projects nor the exit when it hangs', async () => {
    const hung = ['a', 'b', 'c', 'd', 'e'].map((name) => `share/${name}`);
    const box = sandbox({ ...FILES, ...Object.fromEntries(hung.map((root) => [`${root}/x.md`, 'narwhal\n'])) });
    for (const root of hung) box.commit(root);
    box.build('app', ...hung);
    for (const root of hung) {
      rmSync(box.path(root, '.git/HEAD'));
      execFileSync('mkfifo', [box.path(root, '.git/HEAD')]);
    }
    const server = startServer(box, []);
    const lists = await Promise.all(Array.from({ length: 8 }, () => server.read('')));
    for (const list of lists) expect(list.match(/its source is unreachable/g)).toHaveLength(5);
    // Regex mode loads its code on first use, which takes an I/O thread.
    expect(await server.search('nar.hal', { mode: 'regex' })).toMatch(
      /narwhal[\s\S]*\[stale: the source is unreachable/,
    );
    box.write({ 'app/a.md': 'new\n' });
    expect(await server.read('app/a.md')).toContain('app/a.md has changed');
    await server.stop();
  });

  test("says nothing of a root that Node's permission model hides", async () => {
    const box = sandbox({ ...FILES, 'out/c.json': '{"projects":{"app":{"root":"../app"}}}' }).commit('app');
    box.build('--config', 'out/c.json');
    const node = readingOnly(`${REPOSITORY}*`, box.path('out', '*'));
    const server = startServer(box, ['--config', box.path('out/c.json')], { node });
    const texts = [await server.search('walrus'), await server.search('zebra'), await server.read('')];
    expect(texts[0]).toContain('walrus one');
    expect(texts[1]).toContain('No match');
    expect(texts.join()).not.toMatch(/stale|unreachable/);
    expect(await server.stop()).toEqual([0, null]);
  });
});
