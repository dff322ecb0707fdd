import { readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { refProblem, urlProblem } from '../../src/config/user-input.ts';
import { Sandbox, sandbox } from '../support/sandbox.ts';
import { importHistory, RELEASES } from './support.ts';

const box = new Sandbox();

beforeAll(() => {
  importHistory(box, 'plug', RELEASES).write({ 'plain/a.md': 'a' });
  box.git('plug', 'branch', 'history');
  box.git('plug', 'config', 'uploadpack.allowFilter', 'true');
  const url = pathToFileURL(box.path('plug')).href;
  box.git('.', 'clone', '-q', '--depth=2', url, 'shallow');
  box.git('.', 'clone', '-q', '--filter=blob:none', url, 'partial');
  box.git('.', 'init', '-q', '--bare', 'empty.git');
  box.git('.', 'clone', '-q', '--bare', 'plug', 'unborn.git');
  box.git('unborn.git', 'symbolic-ref', 'HEAD', 'refs/heads/trunk');
  box.build('plug', '--versions', 'v1.0').build('shallow', 'partial');
});
afterAll(() => box.dispose());

test.each([
  ['plug --ref v9', 1, /no branch, tag or commit "v9".*The newest are .*v1\.1/],
  ['plug --versions v9*', 1, /"v9\*" matches no tag or branch/],
  ['plug --ref=--output=x', 2, /looks like an option/],
  ['plug --history many', 2, /--history takes a number/],
  ['plug --versions history --history 5', 1, /plug@history.*clashes/],
  ['plug@v1.0=plain', 1, /plug@v1\.0.*clashes with that of a project/],
  ['plain --history 5', 1, /need a git repository/],
  ['shallow --ref v1.0', 1, /no branch, tag or commit.*shallow/],
  ['shallow --history 5', 1, /shallow clone lacks.*--unshallow.*--history 1/],
  ['partial --versions v1.0', 1, /partial clone lacks objects/],
  ['empty.git', 1, /the repository is empty/],
  ['unborn.git', 1, /HEAD is unborn.*--ref/],
  ['https://aki:hunter2@127.0.0.1/plug.git', 2, /^(?!.*hunter2).*password or a token/s],
])('build %s fails, and the index keeps what it had', (args, status, message) => {
  const before = readFileSync(box.path('index.json'), 'utf8');
  expect(box.run('build', ...args.split(' '))).toMatchObject({ status, stderr: expect.stringMatching(message) });
  expect(readFileSync(box.path('index.json'), 'utf8')).toBe(before);
});

test.each([
  ['https://aki:pw@host.invalid/a.git', 'password'],
  ['https://aki:p/w@host.invalid/a.git', 'password'],
  ['https://aki%3Apw@host.invalid/a.git', 'password'],
  ['https://ghp_abcdef@host.invalid/a.git', 'token'],
  ['https://0123456789abcdef0123@host.invalid/a.git', 'token'],
  ['https://host.invalid/a.git?private_token=x', 'token'],
  ['aki:pw@host.invalid:a.git', 'password'],
  ['ssh://-oProxyCommand=x/a', 'option'],
  ['-oProxyCommand=x@host.invalid:a', 'option'],
  ['--upload-pack=x://a', 'option'],
  ['ext::sh://a', 'is not one of'],
  ['ftp://host.invalid/a', 'is not one of'],
])('the URL %s is refused', (url, cause) => expect(urlProblem(url)).toContain(cause));

test('ordinary URLs and refs pass, and what git would read as something else does not', () => {
  const urls = [
    'https://org@host.invalid:8443/a/_git/b',
    'git@host.invalid:a/b.git',
    'ssh://git@[::1]:22/a',
    'file:///C:/a',
  ];
  expect(
    [...urls.map(urlProblem), ...['v1.*', 'release/2', 'HEAD~3', 'リリース'].map(refProblem)].filter(Boolean),
  ).toEqual([]);
  for (const ref of ['', '-n', 'a..b', 'HEAD:a', 'a b', 'main@{u}', 'a\nb']) expect(refProblem(ref), ref).toBeDefined();
});

test('a config is checked in the same way, and its URL is not repeated', () => {
  const project = { root: 'https://aki:hunter2@host.invalid/a.git', ref: '-x', versions: ['a..b'], history: -1 };
  const { status, stderr } = sandbox().config({ p: project }).run('build');
  expect([status, stderr.includes('hunter2')]).toEqual([1, false]);
  expect(stderr).toMatch(/p\.root: .*password.*p\.ref: .*option.*p\.versions\.0: .*p\.history: /s);
});

test('a tag or a ref that has gone leaves the index, and only an unreadable repository keeps its text', () => {
  const box = importHistory(sandbox(), 'p', RELEASES);
  box.build('p', '--ref', 'release/1', '--versions', 'v1.0', '--versions', 'v1.1', '--history', '9');
  const hidden = () => box.manifest().hiddenProjects.map(({ name, stale }) => (stale ? `${name} (stale)` : name));
  renameSync(box.path('p/.git'), box.path('away'));
  expect(box.run('build')).toMatchObject({ status: 1, stderr: expect.stringContaining('marked stale') });
  expect(hidden()).toEqual(['p@v1.0 (stale)', 'p@v1.1 (stale)', 'p@history (stale)']);
  renameSync(box.path('away'), box.path('p/.git'));

  box.git('p', 'tag', '-d', 'v1.0');
  expect(box.run('build')).toMatchObject({ status: 1, stderr: expect.stringContaining('matches no tag') });
  expect(hidden()).toEqual(['p@v1.1', 'p@history']);

  box.git('p', 'branch', '-m', 'release/1', 'kept');
  expect(box.run('build')).toMatchObject({ status: 1, stderr: expect.stringContaining('no branch, tag or commit') });
  expect([box.served(), hidden()]).toEqual([[], ['p@v1.1']]);
  for (const word of ['# Plug 1', 'Backport', 'walrus']) expect(box.indexBytes().includes(word), word).toBe(false);

  box.git('p', 'branch', '-m', 'kept', 'release/1');
  box.run('build');
  expect([box.read('p/README.md').text, hidden()]).toEqual(['# Plug 1', ['p@v1.1', 'p@history']]);
});

test('what a rewritten history has lost leaves the index', () => {
  const box = importHistory(sandbox(), 'p', RELEASES).build('p', '--versions', 'v1.0', '--history', '9');
  box.git('p', 'checkout', '-q', '--orphan', 'clean');
  box.commit('p').git('p', 'branch', '-M', 'main');
  box.git('p', 'tag', '-f', 'v1.0');
  box.build();
  for (const word of ['walrus', 'The carrier', '5.99']) expect(box.indexBytes().includes(word), word).toBe(false);
});

test.skipIf(process.platform === 'win32')(
  'a past folder may have a name too long for the disk, or be a link loop',
  () => {
    const long = `${'長'.repeat(90)}/a.md`;
    const box = importHistory(sandbox(), 'p', [
      { files: { [long]: 'long', 'loop/in/b.md': 'loop', 'c.md': 'c' }, tag: 'v1' },
      { files: { [long]: null, 'loop/in/b.md': null } },
    ]);
    symlinkSync('loop', box.path('p/loop'));
    box.build('p', '--history', '9', '--versions', 'v1');
    expect(box.manifest().hiddenProjects[0].files).toEqual(['c.md', 'loop/in/b.md', long]);
  },
);

test('a repository that lacks an object is a partial clone only if its config says so', () => {
  const box = sandbox({ 'p/a.md': 'a', 'p/b.md': 'b' }).commit('p');
  const id = box.git('p', 'rev-parse', 'HEAD:a.md').trim();
  rmSync(box.path('p/.git/objects', id.slice(0, 2), id.slice(2)), { force: true });
  expect(box.run('build', 'p', '--ref', 'main').stderr).toContain('git fsck');
  box.git('p', 'config', 'remote.up.promisor', 'yes');
  expect(box.run('build', 'p', '--ref', 'main').stderr).toContain('partial clone lacks objects');
});
