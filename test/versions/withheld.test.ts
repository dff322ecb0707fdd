/** Which paths the past withholds: files that are ignored today, and the former names of private files. */
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { ENCODINGS } from '../support/encodings.ts';
import { sandbox } from '../support/sandbox.ts';
import { allLines, importHistory } from './support.ts';

const recordOf = (box, name) =>
  [...box.manifest().projects, ...box.manifest().hiddenProjects].find((record) => record.name === name);
const text = (word) => Array.from({ length: 40 }, (_, at) => `${word} ${at} ${word}\n`).join('');

const IGNORED_LATER = [
  {
    tag: 'v1',
    files: { '.gitignore': '*.gen\n', 'app/a.md': 'a', 'app/dump.csv': 'rows', 'app/秘密/b.md': 'b', 'lib/l.md': 'l' },
  },
  { branch: 'old', from: 0, files: { 'app/old.md': 'old' } },
  {
    tag: 'v2',
    files: {
      '.gitignore': 'dump.csv\n',
      'app/.gitignore': Buffer.concat([ENCODINGS.CP932('# 社外秘の資料\n'), Buffer.from('秘密/\n')]),
      'app/dump.csv': null,
      'app/秘密/b.md': null,
      'app/new.gen': 'new',
    },
  },
];

test("the default branch's ignore rules count, whatever is checked out", () => {
  const box = importHistory(sandbox(), 'up', IGNORED_LATER);
  const checkouts = {
    old: ['checkout old'],
    detached: ['checkout --detach v1'],
    local: ['checkout old', 'remote remove origin'],
    unnamed: ['checkout old', 'remote remove origin', 'branch -m main 本流'],
    headless: ['checkout old', 'remote set-head origin -d', 'branch -D main'],
    behind: ['reset --hard v1'],
    ahead: ['checkout old', 'update-ref refs/remotes/origin/main v1'],
    sparse: ['sparse-checkout set lib'],
  };
  for (const [name, commands] of Object.entries(checkouts)) {
    box.git('.', 'clone', '-q', 'up', name);
    for (const command of commands) box.git(name, ...command.split(' '));
  }
  box.git('up', 'worktree', 'add', '-q', '../linked', 'old');
  box.git('.', 'clone', '-q', '--bare', 'linked', 'bare');
  const past = { versions: ['v*'], history: 9 };
  const whole = [...Object.keys(checkouts), 'linked', 'bare'];
  box.config({
    ...Object.fromEntries(whole.map((root) => [root, { root, ...past }])),
    inner: { root: 'old/app', ...past },
    pinned: { root: 'old', ref: 'v1' },
  });
  box.build();

  for (const name of whole) {
    expect(recordOf(box, `${name}@v1`).files, name).toEqual(['.gitignore', 'app/a.md', 'lib/l.md']);
    // The older branch ignores `*.gen`, but the default one has tracked this file since. In two of the
    // repositories, the older branch may itself be the default one.
    if (!['bare', 'unnamed'].includes(name)) expect(recordOf(box, `${name}@v2`).files, name).toContain('app/new.gen');
    expect(recordOf(box, `${name}@history`).log.paths.join(), name).not.toMatch(/dump|秘密/);
  }
  expect(recordOf(box, 'inner@v1').files).toEqual(['a.md']);
  expect(recordOf(box, 'pinned').files).toEqual(['.gitignore', 'app/a.md', 'lib/l.md']);

  // The older branch still tracks the files, so its working tree has them. They are not new there.
  expect(box.read('old@v1..').text).toMatch(/^1 added, 0 removed, 0 changed\nA app\/old\.md /);
  expect(box.run('read', 'old@v1../app/dump.csv').stderr).toContain('Neither version has that path');
  expect(box.read('sparse@v2..')).toMatchObject({
    text: '0 added, 0 removed, 0 changed',
    remarks: [expect.stringMatching(/2 files not compared.*sparse/)],
  });
  expect(box.run('read', 'sparse@v2../app/a.md').stderr).toContain('cannot be compared');
});

const MOVED = [
  {
    tag: 'v1',
    files: {
      ...Object.fromEntries(
        ['plain', 'edited', 'first', 'config', 'local', 'stub', 'copied', 'reused', 'public', 'deleted'].map((name) => [
          `${name}.md`,
          text(name),
        ]),
      ),
      'short.md': 'one\n',
      'empty.md': '',
    },
  },
  { branch: 'side', from: 0, files: { 'plain.md': `${text('plain')}side\n` }, tag: 'v1.1' },
  {
    files: {
      'first.md': null,
      'second.md': `${text('first')}more\n`,
      'hr/copy.md': text('copied'),
      'local.md': null,
      'mine.local': text('local'),
      'public.md': null,
      'docs/open.md': text('public'),
      'hr/public.md': text('public'),
    },
    tag: 'v2',
  },
  {
    files: {
      ...Object.fromEntries(
        ['plain', 'edited', 'second', 'config', 'reused', 'short', 'empty', 'deleted'].map((name) => [
          `${name}.md`,
          null,
        ]),
      ),
      'hr/1.md': text('plain'),
      'hr/2.md': `title\n${text('edited')}`,
      'hr/3.md': `${text('first')}more\nand more\n`,
      'hr/4.md': `${text('stub')}edit\n`,
      'hr/5.md': text('reused'),
      'hr/short.md': 'two\n',
      'hr/.keep': '',
      '.env': text('config'),
      'stub.md': 'It has moved.\n',
    },
  },
  { files: { 'copied.md': null, 'mine.local': null, '.gitignore': '*.local\n', 'reused.md': 'another\n' }, tag: 'v3' },
];
const NEVER_MOVED = ['deleted.md', 'empty.md', 'public.md'];

test('a file that was moved to a private name is withheld under its former names', async () => {
  const box = importHistory(sandbox(), 'p', MOVED);
  const url = pathToFileURL(box.path('p')).href;
  box.git('p', 'config', 'uploadpack.allowFilter', 'true');
  box.git('.', 'clone', '-q', '-b', 'side', url, 'side');
  box.git('.', 'clone', '-q', '--filter=blob:none', url, 'partial');
  box.git('.', 'clone', '-q', '--depth=1', url, 'shallow');
  box.git('shallow', 'fetch', '-q', '--depth=1', 'origin', 'tag', 'v1');
  const past = { exclude: ['hr'], versions: ['v*'], history: 9 };
  box.config({
    p: { root: 'p', ...past },
    side: { root: 'side', ...past },
    pinned: { root: 'p', exclude: ['hr'], ref: 'v1' },
    partial: { root: 'partial', exclude: ['hr'], history: 9 },
    shallow: { root: 'shallow', exclude: ['hr'], versions: ['v1'] },
  });
  const { hiddenProjects } = box.build().manifest();
  const server = await box.connect('--index', 'index.json');

  for (const name of ['p@v1', 'p@v1.1', 'side@v1', 'pinned'])
    expect(recordOf(box, name).files, name).toEqual(NEVER_MOVED);
  expect(recordOf(box, 'p@v2').files).toEqual(['deleted.md', 'docs/open.md', 'empty.md']);
  expect(recordOf(box, 'p@v3').files).toEqual(['.gitignore', 'docs/open.md', 'reused.md', 'stub.md']);
  // No commit that it has shows the move to `mine.local`, and that file is in none of them.
  expect(recordOf(box, 'shallow@v1').files).toEqual([...NEVER_MOVED, 'local.md'].sort());

  for (const name of ['p', 'partial']) {
    const commits = (await allLines(server, `${name}@history`)).map((line) => `${name}@history/${line.slice(0, 9)}`);
    const replies = (await Promise.all(commits.map((path) => server.read(path)))).join('\n');
    expect(replies, name).not.toMatch(/plain|edited|first|second|config|local|copied|short/);
    expect(replies.match(/. reused\.md/g), name).toEqual(['A reused.md']);
  }
  expect(
    (await allLines(server, 'p@v1..v3'))
      .slice(0, 6)
      .join('\n')
      .replace(/ +\+.*/g, ''),
  ).toBe('2 added, 3 removed, 0 changed\nA .gitignore\nD deleted.md\nA docs/open.md\nD empty.md\nD public.md');
  const moved = '(plain|edited|first|config|stub|copied|reused) 7';
  expect(await server.search(moved, { mode: 'regex', path: 'p@v*/**' })).toMatch(/^\[No match/);

  expect(box.build().manifest().hiddenProjects).toEqual(hiddenProjects);
  expect(recordOf(box, 'pinned').files).toEqual(NEVER_MOVED);
});

test('a move is followed although no ref has moved: when it is staged, or its new name becomes private', () => {
  const box = importHistory(sandbox(), 'p', [
    { files: { 'a.md': text('a'), 'b.md': text('b'), 'c.md': text('c'), 'd.md': text('d') }, tag: 'v1' },
    { files: { 'a.md': null, 'hr/a.md': text('a'), 'b.md': null, 'x/y/b.md': text('b') } },
    { files: { 'x/y/b.md': null } },
  ]);
  const filesAfter = (...args) => recordOf(box.build(...args), 'p@v1').files.join(' ');
  expect(filesAfter('p', '--versions', 'v1')).toBe('a.md b.md c.md d.md');
  expect(filesAfter('p', '--exclude', 'hr')).toBe('b.md c.md d.md');
  box.write({ 'p/x/y/.gitignore': '*\n' });
  expect(filesAfter()).toBe('c.md d.md');
  box.git('p', 'mv', 'c.md', 'hr/pay.md');
  expect(filesAfter()).toBe('d.md');
});

test('a file that a branch has moved out of an excluded folder is served there', () => {
  const box = importHistory(sandbox(), 'p', [
    { files: { 'drafts/a.md': text('a'), 'b.md': 'b' } },
    { branch: 'release', from: 0, files: { 'drafts/a.md': null, 'docs/a.md': text('a') } },
    { files: { 'b.md': 'later' } },
  ]);
  expect(box.build('p', '--ref', 'release', '--exclude', 'drafts').served()).toEqual(['p/b.md', 'p/docs/a.md']);
});

test('a partial clone that lacks a .gitignore withholds all that it might name', () => {
  const box = importHistory(sandbox(), 'up', IGNORED_LATER);
  box.git('up', 'config', 'uploadpack.allowFilter', 'true');
  box.git('.', 'clone', '-q', '--filter=blob:none', '-b', 'old', pathToFileURL(box.path('up')).href, 'p');
  expect(recordOf(box.build('p', '--versions', 'v1'), 'p@v1').files).toEqual(['.gitignore', 'app/a.md', 'lib/l.md']);
});

test('a blob is masked by the name that it has in each version', () => {
  const setting = 'password = tigerlily\n';
  const box = importHistory(sandbox(), 'p', [
    { files: { 'a.ini': setting }, tag: 'v1' },
    { files: { 'a.ini': null, 'a.py': setting }, tag: 'v2' },
  ]).build('p', '--versions', 'v*');
  expect(['p@v1/a.ini', 'p@v2/a.py'].map((path) => box.read(path).text)).toEqual([
    'password = [MASKED]',
    'password = tigerlily',
  ]);
});
