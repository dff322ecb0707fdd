import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, realpathSync, renameSync, rmSync, symlinkSync, truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Gate } from '../../src/gate/gate.ts';
import { noRules } from '../../src/store/rules.ts';
import { sandbox } from '../support/sandbox.ts';

const PRIVATE = 'quetzalcoatl';
const posixTest = test.skipIf(process.platform === 'win32');

posixTest('nothing outside a root, and no link, is served; each is refused like a missing file', async () => {
  const box = sandbox({
    'repo/a.md': 'public',
    'repo/.env': PRIVATE,
    'repo-private/plan.md': PRIVATE,
    'plan.md': PRIVATE,
  });
  symlinkSync('../plan.md', box.path('repo/link.md'));
  symlinkSync('../repo-private', box.path('repo/folder'));
  symlinkSync('.env', box.path('repo/settings.md'));
  const server = await box.build('repo').connect();
  expect(box.served()).toEqual(['repo/a.md']);
  expect(box.indexBytes().includes(PRIVATE)).toBe(false);

  const missing = await server.refusal('read_file', { path: 'repo/missing.md' });
  const outside = [
    '../plan.md',
    'repo/../plan.md',
    '..\\plan.md',
    box.path('plan.md'),
    box.path('repo-private/plan.md'),
  ];
  for (const path of [
    ...outside,
    'repo/link.md',
    'repo/folder/plan.md',
    'repo/settings.md',
    'repo/.env',
    'repo/plan.md\0',
  ]) {
    for (const [tool, args] of [
      ['read_file', { path }],
      ['search_files', { path, query: 'public' }],
    ]) {
      const refusal = await server.refusal(tool, args);
      expect(refusal.split('.')[0], path).toBe(missing.split('.')[0]);
      expect(refusal, path).not.toMatch(/plan|link|settings|env/);
    }
  }
});

posixTest('a file or a folder swapped for a link after the walk is not read', async () => {
  const box = sandbox({ 'repo/docs/a.md': 'public', 'repo/b.md': 'public', 'private/a.md': PRIVATE });
  const read = async (path) => {
    const address = { kind: 'disk', folder: realpathSync(box.path('repo')), path };
    const { file, refusal } = await new Gate().pass(
      { kind: 'file', file: { path, stamp: [6, 0, 0], address } },
      noRules(),
    );
    return refusal ?? file.text;
  };
  expect(await read('docs/a.md')).toBe('public\n');

  renameSync(box.path('repo/docs'), box.path('old'));
  symlinkSync('../private', box.path('repo/docs'));
  rmSync(box.path('repo/b.md'));
  expect(await read('b.md')).toEqual({ reason: 'unreadable', detail: 'ENOENT' });
  symlinkSync('../private/a.md', box.path('repo/b.md'));
  expect([await read('docs/a.md'), await read('b.md')]).toEqual([{ reason: 'link' }, { reason: 'link' }]);
});

test('files with sensitive names are in no reply and no shard, in any letter case', () => {
  const names = [
    '.env',
    '.env.local',
    'a/.ENV',
    'prod.env',
    'id_rsa',
    'b/ID_RSA',
    'tls.pem',
    'c/TLS.PEM',
    '.npmrc',
    '.NetRC',
    'x.tfstate',
    'x.tfstate.backup',
    '.ssh/config',
  ];
  const box = sandbox({
    ...Object.fromEntries(names.map((name) => [`p/${name}`, PRIVATE])),
    'p/.env.example': 'PORT=80',
    'p/env.md': 'x',
  });
  expect(box.commit('p').build('p').served()).toEqual(['p/.env.example', 'p/env.md']);
  expect(box.indexBytes().includes(PRIVATE)).toBe(false);
  expect(box.search(PRIVATE).hits).toEqual([]);
  expect(
    box
      .config({ p: { root: 'p', allow: ['tls.pem'] } })
      .build()
      .served(),
  ).toContain('p/tls.pem');
});

test('version control data, node_modules and indexes are never served', () => {
  const never = ['.hg/a', '.svn/a', 'web/node_modules/a/index.js', '~$spec.xlsx'];
  const box = sandbox({
    ...Object.fromEntries(never.map((path) => [`p/${path}`, 'x'])),
    'p/.editorconfig': 'x',
    'q/a.md': 'x',
  });
  box.build('q', '--index', 'p/other.json');
  for (const _ of [1, 2]) box.build('p', '--no-ignore', '--index', 'p/index.json');
  expect(box.manifest('p/index').projects[0].files).toEqual(['.editorconfig']);
  expect(readFileSync(box.path('p/index.shards/.gitignore'), 'utf8')).toBe('*\n');
});

posixTest('a huge file, a FIFO and an unreadable folder are listed, and the build goes on', () => {
  const box = sandbox({ 'p/a.md': 'text', 'p/huge.log': '', 'p/locked/b.md': 'text' });
  truncateSync(box.path('p/huge.log'), 600 * 1024 * 1024);
  execFileSync('mkfifo', [box.path('p/pipe')]);
  chmodSync(box.dir, 0o777);
  chmodSync(box.path('p/locked'), 0);
  // Root may read anything, so it builds as nobody.
  const { status, stdout, stderr } = box.spawn(['build', 'p'], process.getuid() === 0 ? box.asNobody() : {});
  chmodSync(box.path('p/locked'), 0o700);
  expect(status, stderr).toBe(0);
  expect(stdout).toContain('1 too large: huge.log');
  expect(box.skipped()).toEqual({ 'huge.log': 'too large', pipe: 'not a regular file', 'locked/': 'unreadable' });
  expect(box.served()).toEqual(['p/a.md']);
});

test('a file that vanishes between the walk and its reading is listed, and the build goes on', () => {
  // A worker may start before the walk ends, so the file is deleted as its job is handed over.
  const saboteur = `
    const { prototype } = require('node:worker_threads').Worker;
    const { postMessage } = prototype;
    prototype.postMessage = function (...args) {
      require('node:fs').rmSync('p/gone.md', { force: true });
      return postMessage.apply(this, args);
    };`;
  const box = sandbox({ 'p/a.md': 'text', 'p/gone.md': 'text', 'saboteur.cjs': saboteur });
  expect(box.spawn(['build', 'p'], { env: { ...box.env, NODE_OPTIONS: '--require ./saboteur.cjs' } }).status).toBe(0);
  expect([box.served(), box.skipped()]).toEqual([['p/a.md'], { 'gone.md': 'unreadable' }]);
});

posixTest('a file or folder that only the listing calls a link, as on OneDrive, is served', () => {
  const oneDrive = `
    const fs = require('node:fs');
    const { readdir } = fs;
    const asLink = ({ name }) => ({ name, isFile: () => false, isDirectory: () => false, isSymbolicLink: () => true });
    fs.readdir = (folder, options, done) => readdir(folder, options, (error, entries) => done(error, entries?.map(asLink)));`;
  const box = sandbox({ 'p/a.md': 'text', 'p/docs/b.md': 'text', 'onedrive.cjs': oneDrive });
  symlinkSync('a.md', box.path('p/link.md'));
  expect(box.spawn(['build', 'p'], { env: { ...box.env, NODE_OPTIONS: '--require ./onedrive.cjs' } }).status).toBe(0);
  expect([box.served(), box.skipped()]).toEqual([['p/a.md', 'p/docs/b.md'], { 'link.md': 'link' }]);
});
