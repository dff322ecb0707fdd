import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { ENCODINGS } from '../support/encodings.ts';
import { sandbox, stateOf } from '../support/sandbox.ts';

test('only what git tracks is served, as it is on disk now', () => {
  const box = sandbox({
    'p/.gitignore': '*.gen\n',
    'p/a.md': 'old',
    'p/forced.gen': 'x',
    'p/other.gen': 'x',
    'lib/lib.md': 'x',
  });
  box.commit('p').commit('lib');
  box.git('p', 'add', '-f', 'forced.gen');
  box.git('p', 'submodule', 'add', '../lib', 'vendor/lib');
  box.git('p', 'worktree', 'add', '-q', 'trees/feature');
  box.write({ 'p/dump.sql': 'rows', 'p/a.md': 'new', 'p/vendor/lib/stray.md': 'x' });

  const tracked = ['p/.gitignore', 'p/.gitmodules', 'p/a.md', 'p/forced.gen', 'p/vendor/lib/lib.md'];
  expect(box.build('p').served()).toEqual(tracked);
  expect(box.read('p/a.md').text).toBe('new');
  expect(box.ok('status', 'p/dump.sql')).toMatch(/not served: untracked.*--untracked/);

  const unignored = [...tracked, 'p/dump.sql', 'p/vendor/lib/stray.md'].sort();
  expect(box.build('p', '--untracked').served()).toEqual(unignored);
  expect(box.build('p', '--no-ignore').served()).toEqual([...unignored, 'p/other.gen'].sort());
});

test('a root may be a worktree, or a folder inside a repository', () => {
  const box = sandbox({ 'p/docs/a.md': 'a', 'p/b.md': 'b' }).commit('p');
  box.git('p', 'worktree', 'add', '-q', '../tree');
  box.write({ 'tree/stray.md': 'x', 'p/docs/stray.md': 'x' }).build('tree', 'p/docs');
  expect(box.served()).toEqual(['docs/a.md', 'tree/b.md', 'tree/docs/a.md']);
  expect(box.manifest().projects[1].commit).toBe(box.git('p', 'rev-parse', 'HEAD').trim());
});

const posixTest = test.skipIf(process.platform === 'win32');

/** Every file and folder, with its size and time. */
test("no config, attribute, hook or variable makes git run a program or write, a submodule's included", () => {
  const box = sandbox({ 'p/a.md': 'a', 'p/.gitattributes': '* filter=f diff=d\n', 'lib/l.md': 'l' });
  box.commit('lib').commit('p').git('p', 'submodule', 'add', '../lib', 'lib');
  const program = `echo ran > "${box.path('p/ran').replaceAll('\\', '/')}"; false`;
  const keys = `core.fsmonitor core.pager pager.ls-files pager.config core.askPass core.alternateRefsCommand
    filter.f.clean filter.f.smudge filter.f.process diff.d.textconv diff.external`.split(/\s+/);
  for (const folder of ['p', 'p/lib']) for (const key of keys) box.git(folder, 'config', key, program);
  box.write({
    'p/a.md': 'edited',
    'home/.gitconfig': `[trace2]\neventTarget = ${box.path('p/trace').replaceAll('\\', '/')}\n`,
  });
  for (const name of ['GIT_TRACE', 'GIT_TRACE2', 'GIT_TRACE_SETUP']) box.env[name] = box.path('p/trace');
  Object.assign(box.env, { GIT_TEST_FSMONITOR: program, GIT_PAGER: program });

  const before = stateOf(box.path('p'));
  box.build('p').build('p', '--untracked').ok('status');
  expect(box.served()).toEqual(['p/.gitattributes', 'p/.gitmodules', 'p/a.md', 'p/lib/l.md']);
  expect(stateOf(box.path('p'))).toEqual(before);
});

test('a partial clone is indexed without fetching what it lacks', () => {
  const box = sandbox({ 'up/docs/a.md': 'a', 'up/other/b.md': 'b', 'lib/l.md': 'l' }).commit('lib').commit('up');
  box.git('up', 'submodule', 'add', '../lib', 'docs/lib');
  box.commit('up').git('up', 'config', 'uploadpack.allowFilter', 'true');
  box.git('.', 'clone', '--filter=blob:none', '--no-checkout', pathToFileURL(box.path('up')).href, 'p');
  box.git('p', 'sparse-checkout', 'set', '--no-cone', '/docs/');
  box.git('p', 'checkout', '-q');
  box.git('p', 'config', 'protocol.file.allow', 'always');
  box.git('p', 'config', 'remote.origin.uploadpack', `touch "${box.path('ran')}"; git-upload-pack`);

  const before = stateOf(box.path('p'));
  expect(box.run('build', 'p')).toMatchObject({
    status: 0,
    // Only some versions of git try to fetch the list of submodules.
    stderr: expect.stringMatching(/^$|submodules are left out/),
  });
  expect([box.served(), existsSync(box.path('ran'))]).toEqual([['p/docs/a.md'], false]);
  expect(stateOf(box.path('p'))).toEqual(before);
});

test("git's variables cannot hide the repository, or put another in its place", () => {
  const box = sandbox({ 'p/docs/a.md': 'a', 'q/dump.sql': 'x' })
    .commit('p')
    .commit('q')
    .write({ 'p/docs/dump.sql': 'rows' });
  Object.assign(box.env, { GIT_CEILING_DIRECTORIES: box.path('p'), GIT_INDEX_FILE: box.path('q/.git/index') });
  expect(box.build('p/docs').served()).toEqual(['docs/a.md']);
});

posixTest('an ignore file that never ends does not hold up the build', () => {
  const box = sandbox({ 'p/a.md': 'a' }).commit('p');
  execFileSync('mkfifo', [box.path('pipe')]);
  box.git('p', 'config', 'core.excludesFile', box.path('pipe'));
  expect(box.build('p', '--untracked').served()).toEqual(['p/a.md']);
});

test('the whitelist does not widen when git fails or the repository goes', () => {
  const box = sandbox({ 'p/a.md': 'a' }).commit('p').write({ 'p/dump.sql': 'rows' });
  const refusing = { env: { ...box.env, GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' } };
  expect(box.spawn(['build', 'p'], refusing)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/dubious ownership.*--untracked/s),
  });
  expect(box.runWith({ env: { PATH: box.path('nothing') } }, 'build', 'p').stderr).toMatch(
    /git is not on the PATH.*--untracked/s,
  );

  box.build('p');
  rmSync(box.path('p/.git'), { recursive: true });
  expect(box.run('build')).toMatchObject({ status: 1, stderr: expect.stringContaining('--untracked') });
  expect(box.served()).toEqual(['p/a.md']);
});

const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, '']));

test.each([
  [
    'a nested rule',
    { 'web/.gitignore': '.output\n', ...empty('web/.output/a', 'web/x/.output', '.output/b', 'web/c') },
  ],
  ['everything but src', { '.gitignore': '*\n!src/\n!src/**\n', ...empty('src/a', 'src/x/b', 'c', 'docs/d') }],
  ['a nested negation', { '.gitignore': 'gen/\n', 'a/.gitignore': '!gen/\n', ...empty('gen/a', 'a/gen/b', 'b/gen/c') }],
  [
    'anchors in an odd folder',
    {
      '[v1] (旧)/.gitignore': '/top\nx/y\n*.log \n',
      ...empty('[v1] (旧)/top', '[v1] (旧)/z/top', '[v1] (旧)/x/y', '[v1] (旧)/z/x/y', '[v1] (旧)/a.log'),
    },
  ],
  ['a BOM and CRLF', { '.gitignore': '\uFEFFa\r\n# b\r\n\\#c\r\n', ...empty('a', 'b', '#c') }],
  [
    'bytes that are not UTF-8, and a ? for each byte',
    {
      '.gitignore': bytes(ENCODINGS.CP932('# 社外秘の資料\n'), '秘密/\n??????.txt\n.gitignore\n'),
      '部署/.gitignore': bytes('# caf', [0xe9], '\r\n/給与*\r\n!給与規程\r\n'),
      ...empty('秘密/a', '公開/a', '名簿.txt', '表.txt', '部署/給与表', '部署/給与規程', '部署/x/給与表'),
    },
  ],
])('ignore rules agree with git, with or without a .git: %s', (_, files) => {
  const box = sandbox(Object.fromEntries(Object.entries(files).map(([path, text]) => [`p/${path}`, text])));
  const without = box.build('p').served();
  box.git('p', 'init', '-q');
  const listed = box.git('p', 'ls-files', '-z', '--others', '--exclude-standard').split('\0').slice(0, -1);
  expect(without).toEqual(listed.map((path) => `p/${path}`).sort());
  expect(box.build('p').served()).toEqual(without);
});

test("the repository's, the user's and the parent folders' ignore rules apply too", () => {
  const box = sandbox({
    'r/.gitignore': '/sub/a\n',
    'home/.config/git/ignore': 'c\n',
    ...empty('r/sub/a', 'r/sub/b', 'r/sub/c', 'r/sub/d'),
  });
  box.git('r', 'init', '-q');
  expect(box.write({ 'r/.git/info/exclude': 'b\n' }).build('r/sub').served()).toEqual(['sub/d']);
});

test("an ignore file holds in whatever encoding it was saved, and the user's and info/exclude with a stray byte", () => {
  const box = sandbox({ 'home/.config/git/ignore': bytes('#', [0xff], '\n私用\n'), ...empty('p/私用', 'p/除外') });
  const names = Object.keys(ENCODINGS);
  for (const name of names)
    box.write({
      [`p/${name}/.gitignore`]: ENCODINGS[name]('秘密/\r\n.*\r\n'),
      ...empty(`p/${name}/秘密/a`, `p/${name}/b`),
    });
  box.git('p', 'init', '-q');
  box.write({ 'p/.git/info/exclude': bytes(ENCODINGS.CP932('# 社外秘\n'), '除外\n') });
  expect(box.build('p').served()).toEqual(names.map((name) => `p/${name}/b`).sort());
});

test.each([
  ['XDG_CONFIG_HOME', 'settings', { 'settings/git/ignore': 'dump.sql\n' }],
  ['XDG_CONFIG_HOME', 'settings', { 'settings/git/config': '[core]\nexcludesFile = ~/mine\n' }],
  ['GIT_CONFIG_GLOBAL', 'settings', { settings: '[core]\nexcludesFile = ~/mine\n' }],
])('what an ignore file under %s kept back stays back in a build without that variable', (name, value, files) => {
  const box = sandbox({
    ...files,
    'home/mine': 'dump.sql\n',
    'home/.config/git/ignore': 'a\n',
    ...empty('p/a', 'p/dump.sql'),
  });
  expect(box.runWith({ env: { [name]: box.path(value) } }, 'build', 'p').status).toBe(0);
  expect([box.served(), box.build().served()]).toEqual([['p/a'], ['p/a']]);
});

test("core.excludesFile and core.ignoreCase are read as git reads them, a nested repository's too", () => {
  const box = sandbox({
    'r/rules/ignore': '*.SQL\n',
    'r/sub/nested/mine': 'b\n',
    ...empty('r/sub/dump.sql', 'r/sub/b', 'r/sub/nested/b'),
  });
  for (const folder of ['r', 'r/sub/nested']) box.git(folder, 'init', '-q');
  box.git('r', 'config', 'core.excludesFile', 'rules/ignore');
  box.git('r', 'config', 'core.ignoreCase', 'true');
  box.git('r/sub/nested', 'config', 'core.excludesFile', 'mine');
  expect(box.build('r/sub').served()).toEqual(['sub/b', 'sub/nested/mine']);
});

test('rules that leave no file are an error naming the rule and --no-ignore', () => {
  const { status, stderr } = sandbox({ 'p/.gitignore': '# packaging\n/*\n', 'p/a.c': 'a' }).run('build', 'p');
  expect(status).toBe(1);
  expect(stderr).toMatch(/no file is left.*"\/\*" at \.gitignore:2.*--no-ignore/s);
});
