import { readdirSync, readFileSync, renameSync } from 'node:fs';
import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { ENCODINGS } from '../support/encodings.ts';
import { sandbox } from '../support/sandbox.ts';
import { allLines, importHistory } from './support.ts';

const PRIVATE = 'quetzalcoatl';
const SECRETS = ['Xk9mQ2vLp7Zr', 'Hs8wN3bTq5Ye', 'Vd4rJ7cMz2Ku', 'Pn6tG9xBw3La', 'PROJ-4711'];
const HIDDEN_FILES = ['hr/pay.md', '.env', 'keys/id_rsa', 'dump.sql', 'web/node_modules/a.js', 'lib/local/prod.yml'];
const every = (value) => Object.fromEntries(HIDDEN_FILES.map((path) => [path, value]));
const LFS = `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 9\n`;

const COMMITS = [
  {
    message: 'Start',
    tag: 'v1',
    files: {
      ...every(PRIVATE),
      'app.yml': `password: ${SECRETS[0]}\nport: 1\n`,
      'kept.sql': 'select 1;\n',
      'memo.txt': ENCODINGS.CP932(`パスワード：${SECRETS[3]}\n`),
      'huge.txt': `${PRIVATE}\n`.repeat(99),
      'link.md': { mode: '120000', data: '../outside.md' },
      'vendor/lib': { mode: '160000' },
      'model.txt': LFS,
    },
  },
  { message: `Pay ${PRIVATE} more`, files: { 'hr/pay.md': 'more', 'huge.txt': `${PRIVATE}\n`.repeat(98) } },
  { message: 'Side', branch: 'side', from: 1, files: { 'side.md': 'side\n' } },
  { message: `Only private: ${PRIVATE}`, branch: 'other', from: 1, files: { 'hr/pay.md': 'most' } },
  { message: 'Merge side', merge: 2, files: { 'side.md': 'side\n' } },
  { message: `Merge ${PRIVATE}`, merge: 3, files: { 'hr/pay.md': 'most' } },
  {
    message: [
      `Rotate password=${SECRETS[2]} for ${SECRETS[4]}`,
      `Ask ben.ito+db@corp.example about lodash@4.17.21 and postgres://app:${SECRETS[1]}!x@db.corp.example/app`,
      'Signed-off-by: Aki Sato <aki@corp.example>\nReviewed-by: root@localhost',
      `diff --git a/.env b/.env\n+${PRIVATE}`,
    ].join('\n\n'),
    tag: 'v2',
    files: { ...every(null), 'app.yml': `password: ${SECRETS[1]}\nport: 2\n` },
  },
  { message: 'Ignore', files: { '.gitignore': '*.sql\n', 'lib/.gitignore': 'local/\n', 'model.txt': null } },
];
const RULES = { exclude: ['hr'], mask: ['PROJ-\\d+'], maxFileBytes: 1000, versions: ['v*'], history: 100 };

const shardBytes = (box) =>
  Buffer.concat(readdirSync(box.path('index.shards')).map((name) => readFileSync(box.path('index.shards', name))));

test.each(['p', 'p.git'])('nothing private is in a version, comparison, commit or shard of %s', async (root) => {
  const box = importHistory(sandbox({ 'outside.md': PRIVATE }), 'p', COMMITS);
  box.git('.', 'clone', '-q', '--bare', 'p', 'p.git');
  for (const key of ['gpg.program', 'diff.external', 'core.fsmonitor']) box.git(root, 'config', key, 'touch ran;');
  box.git(root, 'config', 'log.showSignature', 'true');
  const stateOf = () =>
    fastGlob
      .sync('**', { cwd: box.path(root), dot: true, stats: true })
      .map(({ path, stats }) => [path, stats.mtimeMs])
      .sort();
  const before = stateOf();
  const summary = box.config({ p: { root, ...RULES } }).ok('build');
  expect(stateOf()).toEqual(before);
  expect(summary).toMatch(
    /p@v1 .*2 no longer tracked: dump\.sql.*1 LFS pointer: model\.txt.*1 submodule: vendor\/lib/s,
  );

  const server = await box.connect('--index', 'index.json');
  expect(await allLines(server, 'p@v1/**')).toEqual(['p@v1/app.yml', 'p@v1/kept.sql', 'p@v1/memo.txt']);
  const commits = await allLines(server, 'p@history');
  expect(commits.map((line) => line.split('  ')[2])).toEqual([
    'Ignore',
    'Rotate password=[MASKED] for [MASKED]',
    'Merge side',
    'Side',
    'Start',
  ]);
  const paths = ['p@v1', 'p@v1..v2', 'p@v1..', 'p@v1..v2/app.yml', 'p@..v1/app.yml', 'p@v1/memo.txt'];
  paths.push(...commits.map((line) => `p@history/${line.slice(0, 9)}`));
  const replies = (await Promise.all(paths.map((path) => server.read(path)))).join('\n');
  expect(replies).toContain(' password: [MASKED]\n-port: 1\n+port: 2');
  expect(replies).toContain('Ask [e-mail] about lodash@4.17.21');
  expect(replies).toContain('Signed-off-by: Aki Sato\n');
  const unserved = [...HIDDEN_FILES, 'huge.txt', 'link.md', 'model.txt', 'vendor/lib'];
  for (const word of [PRIVATE, ...SECRETS, ...unserved, '@corp.example', '@localhost']) {
    expect(replies, word).not.toContain(word);
    expect(shardBytes(box).includes(word), word).toBe(false);
  }
  for (const word of [PRIVATE, ...SECRETS.slice(0, 4)]) {
    for (const path of ['p@v1', 'p@history'])
      expect(await server.search(word, { path, mode: 'exact' })).toMatch(/^\[No /);
  }
  const missing = await server.refusal('read_file', { path: 'p@v1..v2/none.md' });
  for (const path of [...HIDDEN_FILES, 'link.md', 'vendor/lib'])
    expect(await server.refusal('read_file', { path: `p@v1..v2/${path}` })).toBe(missing);
});

test('nothing of the past is served unless it is asked for, and the flags take it back', () => {
  const box = importHistory(sandbox(), 'p', COMMITS).build('p', '--exclude', 'hr', '--exclude', 'huge.txt');
  const state = () => [box.manifest().hiddenProjects.map(({ name }) => name), shardBytes(box).includes('port: 1')];
  expect(state()).toEqual([[], false]);
  const preview = box.ok('build', '--ref', 'v2', '--versions', 'v1', '--history', '9', '--dry-run');
  expect(preview).toMatch(/- p\/\.gitignore\n.*p@history: 4 commits newly served.*p@v1: 3 newly served/s);
  expect(state()).toEqual([[], false]);

  box.build('--ref', 'v2', '--versions', 'v1', '--history', '9').build();
  expect([...state(), box.served().includes('p/.gitignore')]).toEqual([['p@v1', 'p@history'], true, false]);
  expect(box.ok('build', '--no-ref', '--no-versions', '--history', '0')).toContain('p@v1: removed from the index');
  expect([...state(), box.served().includes('p/.gitignore')]).toEqual([[], false, true]);
});

test('stricter rules reach versions and history although no ref has moved, and even without the repository', () => {
  const box = importHistory(sandbox(), 'p', COMMITS)
    .config({ p: { root: 'p', ...RULES } })
    .build();
  const has = (...words) => words.map((word) => shardBytes(box).includes(word));
  expect(has('select 1', 'kept.sql')).toEqual([true, true]);
  box.git('p', 'rm', '-q', 'kept.sql');
  box.build();
  expect(has('select 1', 'kept.sql', 'lodash')).toEqual([false, false, true]);

  renameSync(box.path('p'), box.path('away'));
  const mask = [...RULES.mask, 'lodash', 'port: 1'];
  expect(box.config({ p: { root: 'p', ...RULES, mask } }).run('build').status).toBe(1);
  expect(has('lodash', 'port: 1', 'Merge side', 'A memo.txt')).toEqual([false, false, true, true]);
  expect(box.read('p/memo.txt', '--section', ':history').text).toMatch(/Start$/);
  box.config({ p: { root: 'p', ...RULES, mask, exclude: ['hr', 'memo.txt'] } }).run('build');
  expect(has('パスワード', 'memo.txt')).toEqual([false, false]);
  expect(box.read('p@v1/app.yml').remarks.join()).toContain('stale');
});

test("a bare repository's own files are not served, as a root or inside one", () => {
  const box = importHistory(sandbox({ 'all/a.md': 'a' }), 'p', [{ files: { 'a.md': 'a' } }]);
  box.git('.', 'clone', '-q', '--bare', 'p', 'all/q.git');
  expect(box.build('all', 'all/q.git', 'p/.git').served()).toEqual(['all/a.md', 'p/a.md', 'q/a.md']);
});
