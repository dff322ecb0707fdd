import { readFileSync, renameSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { IndexWriter } from '../../src/store/index-writer.ts';
import { locateIndex } from '../../src/store/location.ts';
import { sandbox } from '../support/sandbox.ts';
import { becomes, eventually, preload, watching } from './support.ts';

const FILES = { 'app/a.md': 'walrus one\n', 'app/docs/b.md': 'walrus two\n' };

/** Appends every manifest that is published to the file `published`. */
const LOG_MANIFESTS = `const { rename } = fs;
  fs.rename = (from, to, done) => {
    if (to.endsWith('index.json')) fs.appendFileSync(__dirname + '/published', fs.readFileSync(from));
    rename(from, to, done);
  };`;

describe('serve --watch', () => {
  test('follows edits, additions, renames and deletions', async () => {
    const box = sandbox(FILES).build('app');
    const server = await watching(box);
    box.write({ 'app/a.md': 'narwhal\n' });
    expect(await server.read('app/a.md')).toMatch(/narwhal$|\[stale: .*ask again/);
    await eventually(() => server.read('app/a.md')).toBe('app/a.md:1-1 of 1\nnarwhal');
    box.write({ 'app/new/deep/c.md': 'three\n' });
    await becomes(box, ['app/a.md', 'app/docs/b.md', 'app/new/deep/c.md']);
    renameSync(box.path('app/new'), box.path('app/old'));
    rmSync(box.path('app/docs'), { recursive: true });
    await becomes(box, ['app/a.md', 'app/old/deep/c.md']);
    expect(await server.stop()).toEqual([0, null]);
    expect(server.log()).toBe('');
  });

  test('follows git add, commits and branch switches', async () => {
    const box = sandbox(FILES).commit('app').write({ 'app/notes/c.md': 'three\n' }).build('app');
    const server = await watching(box);
    box.git('app', 'switch', '-q', '-c', 'feature');
    box.git('app', 'add', 'notes');
    await becomes(box, ['app/a.md', 'app/docs/b.md', 'app/notes/c.md']);
    box.git('app', 'commit', '-q', '-m', 'Add notes');
    await eventually(() => box.manifest().projects[0].commit).toBe(box.git('app', 'rev-parse', 'HEAD').trim());
    box.git('app', 'switch', '-q', 'main');
    await becomes(box, ['app/a.md', 'app/docs/b.md']);
    await eventually(() => server.read('')).toMatch(/ago\)$|now\)$/);
  });

  test('follows the config and ignore files, and outlasts a broken config', async () => {
    const box = sandbox({ ...FILES, 'lib/l.md': 'lib\n' }).config({ app: { root: 'app' } });
    const server = await watching(box, ['--watch', '--config', 'project-index.config.json']);
    box.write({ 'project-index.config.json': '{ "projects": ' });
    await eventually(() => server.search('zebra')).toMatch(/\[stale: .*Updating the index has failed/);
    expect(await server.search('walrus')).toContain('walrus one');
    expect(server.log()).toContain('not valid JSON');
    box.config({ app: { root: 'app', exclude: ['docs', '.gitignore'] }, lib: { root: 'lib' } });
    await becomes(box, ['app/a.md', 'lib/l.md']);
    box.write({ 'app/z.md': 'z\n', 'app/.gitignore': 'a.md\n' });
    await becomes(box, ['app/z.md', 'lib/l.md']);
    box.write({ 'app/.gitignore': 'z.md\n' });
    await becomes(box, ['app/a.md', 'lib/l.md']);
  });

  test('never publishes a file that was excluded while its build waited for the lock', async () => {
    const box = preload(
      sandbox(FILES)
        .config({ app: { root: 'app' } })
        .build(),
      LOG_MANIFESTS,
    );
    const server = await watching(box, ['--watch', '--config', 'project-index.config.json']);
    const otherBuild = new IndexWriter(locateIndex(box.path('index.json')));
    await otherBuild.lock();
    box.write({ 'app/hr/salaries.md': 'private\n' });
    await eventually(() => server.search('zebra')).toContain('[stale');
    box.config({ app: { root: 'app', exclude: ['hr'] } }).write({ 'app/c.md': 'three\n' });
    await server.search('zebra');
    await otherBuild.release();
    await becomes(box, ['app/a.md', 'app/c.md', 'app/docs/b.md']);
    expect(readFileSync(box.path('published'), 'utf8')).not.toContain('salaries');
  });
});
