import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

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

test("a repository's own config cannot run a program", () => {
  const box = sandbox({ 'p/a.md': 'a' }).commit('p');
  box.git('p', 'config', 'core.fsmonitor', 'echo ran > ran.md; false');
  expect(box.build('p').build('p', '--no-ignore').served()).toEqual(['p/a.md']);
});

test('the whitelist does not widen when git fails or the repository goes', () => {
  const box = sandbox({ 'p/a.md': 'a' }).commit('p').write({ 'p/dump.sql': 'rows' });
  const refusing = { env: { ...box.env, GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' } };
  expect(box.spawn(['build', 'p'], refusing)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/dubious ownership.*--untracked/s),
  });
  expect(box.spawn(['build', 'p'], { env: { ...box.env, PATH: box.path('nothing') } }).stderr).toMatch(
    /git is not on the PATH.*--untracked/s,
  );

  box.build('p');
  rmSync(box.path('p/.git'), { recursive: true });
  expect(box.run('build')).toMatchObject({ status: 1, stderr: expect.stringContaining('--untracked') });
  expect(box.served()).toEqual(['p/a.md']);
});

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

test('rules that leave no file are an error naming the rule and --no-ignore', () => {
  const { status, stderr } = sandbox({ 'p/.gitignore': '# packaging\n/*\n', 'p/a.c': 'a' }).run('build', 'p');
  expect(status).toBe(1);
  expect(stderr).toMatch(/no file is left.*"\/\*" at \.gitignore:2.*--no-ignore/s);
});
