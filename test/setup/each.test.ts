import { renameSync, symlinkSync } from 'node:fs';
import { relative } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { advisedIn } from './home.ts';

/** A folder of two repositories, each with an untracked file, and of things that are no repository. */
function estate() {
  const box = sandbox({ 'src/api/docs/a.md': 'a', 'src/店 (旧)/b.md': 'b', 'src/notes/c.md': 'c', 'src/todo.md': 'd' });
  return box.commit('src/api').commit('src/店 (旧)').write({ 'src/api/dump.sql': 'x', 'src/店 (旧)/dump.sql': 'x' });
}

test('--each makes a project of each repository, and is expanded only once', () => {
  const box = estate();
  box.git('src', 'clone', '-q', '--bare', 'api', 'mirror.git');
  expect(box.run('build', '--each', 'src')).toMatchObject({ status: 0, stderr: '' });
  const served = ['api/docs/a.md', 'mirror/docs/a.md', '店 (旧)/b.md'];
  expect(box.served()).toEqual(served);
  expect(box.write({ 'src/later/e.md': 'e' }).commit('src/later').build().served()).toEqual(served);
  expect(box.build('--each', 'src').served()).toContain('later/e.md');
});

test('a repository that is also named keeps that name, and one with nothing to serve is left out', () => {
  const box = estate();
  expect(box.run('build', 'v2=src/api', '--each', 'src', '--include', 'docs/**')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('店 (旧) is left out'),
  });
  expect(box.manifest().projects.map(({ name }) => name)).toEqual(['v2']);
});

test('a ref or a version that only some repositories have is a warning, and one that none has is an error', () => {
  const box = estate();
  box.git('src/api', 'tag', 'v1');
  box.git('src', 'init', '-q', '--bare', 'new.git');
  for (const flag of ['--ref', '--versions']) {
    const outcome = box.run('build', '--each', 'src', flag, 'v9');
    expect(outcome).toMatchObject({ status: 1, stderr: expect.stringContaining('"v9"') });
  }
  expect(box.run('build', '--each', 'src', '--ref', 'v1').stderr).toContain('店 (旧) is left out, since it has no v1');
  expect(box.served()).toEqual(['api/docs/a.md']);

  const { stderr } = box.run('setup', 'zed', '--each', 'src', '--versions', 'v*');
  expect(stderr).toMatch(/new is left out.*店 \(旧\): versions "v\*" matches nothing/s);
  expect(box.ok('setup', 'zed')).toMatch(/version +api@v1.*all of that config \(api, 店 \(旧\)\)/s);
});

test.skipIf(process.platform === 'win32')('a link to a repository is not followed, and is named', () => {
  const box = estate().write({ 'hr/pay.md': 'x' }).commit('hr');
  symlinkSync('../hr', box.path('src/hr'));
  expect(box.run('build', '--each', 'src').stderr).toMatch(/follows no link.*: src.hr/);
  expect(box.served()).not.toContain('hr/pay.md');
});

test('--each with nothing to index, or with a config, is an error', () => {
  const box = estate().write({ 'a.json': '{}' });
  for (const [args, status, cause] of [
    [['missing'], 1, 'cannot list'],
    [['src/api'], 1, 'leave --each out'],
    [['src', '--include', '*.go'], 1, 'no file is left'],
    [['src', '--config', 'a.json'], 2, 'whole truth'],
  ]) {
    expect(box.run('build', '--each', ...args)).toMatchObject({ status, stderr: expect.stringContaining(cause) });
  }
});

test('a folder that holds repositories is one project, with a warning that names --each', () => {
  const box = estate();
  for (const args of [['src', '--dry-run'], ['.', '--dry-run'], ['src']]) {
    expect(box.run('build', ...args)).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/^warning: .* holds 2 checkouts .*--each \S+ instead/),
    });
  }
  expect(box.served()).toContain('src/api/dump.sql');
  expect(box.run('build', 'src/notes', 'src/api/docs', '--replace').stderr).toBe('');
});

/** Makes a repository of each folder, with a file to serve and one to exclude. */
function clone(box, ...folders) {
  for (const folder of folders) box.write({ [`${folder}/a.md`]: 'a', [`${folder}/hr/pay.md`]: 'b' }).commit(folder);
  return box;
}

const rootsOf = (box) =>
  Object.fromEntries(
    box.manifest().projects.map(({ name, root }) => [name, relative(box.dir, root).replaceAll('\\', '/')]),
  );

test('repositories are found down to four levels, outside other repositories, and get distinct names', () => {
  const found = {
    api: 'src/api',
    'team.api': 'src/team/api',
    'team.pay': 'src/team/pay',
    'c.pay': 'src/a/b/c/pay',
    web: 'src/team/web',
  };
  const box = clone(sandbox(), ...Object.values(found));
  clone(box, 'src/api/vendor/lib', 'src/a/b/c/d/deep', 'src/.cache/tool', 'src/node_modules/dep');
  box.git('src/api', 'worktree', 'add', '-q', '../a-fix');
  const { status, stderr } = box.run('build', '--each', 'src');
  expect([status, stderr]).toEqual([
    0,
    expect.stringMatching(/^\S*a-fix is left out, since .*api are worktrees[^\n]*\n$/),
  ]);
  expect(rootsOf(box)).toEqual(found);
  expect(box.ok('status')).not.toContain('not indexed');
});

test('a project keeps its name and its rules, and no second project gets round them', () => {
  const box = clone(sandbox(), 'src/team/pay', 'src/old/books');
  box.git('src/team/pay', 'worktree', 'add', '-q', '../fix');
  box.build('src/team/pay', 'src/team/fix', 'src/old', '--exclude', 'hr');
  clone(box, 'src/pay').build('--each', 'src', '--exclude', '*.sql');
  expect(rootsOf(box)).toEqual({ fix: 'src/team/fix', old: 'src/old', pay: 'src/team/pay', 'src.pay': 'src/pay' });
  expect(box.manifest().projects.map(({ rules }) => rules.exclude.join())).toEqual([
    'hr,*.sql',
    'hr',
    'hr,*.sql',
    '*.sql',
  ]);

  renameSync(box.path('src/team'), box.path('src/moved'));
  expect(box.run('build', '--each', 'src')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('moves the project'),
  });
});

test('a worktree whose main checkout is elsewhere is the project', () => {
  const box = clone(sandbox(), 'main');
  for (const name of ['one', 'two']) box.git('main', 'worktree', 'add', '-q', `../src/${name}`);
  expect(rootsOf(box.build('--each', 'src'))).toEqual({ one: 'src/one' });
});

test.each([[['build']], [['setup', 'zed', '--name', 'all']]])(
  'after %j, status names a later clone, with a command that gives it the same rules',
  (command) => {
    const box = clone(sandbox(), 'src/api');
    box.git('src/api', 'tag', 'v1');
    box.ok(...command, '--each', 'src', '--exclude', 'hr', '--versions', 'v*');
    const status = clone(box, 'src/team/api').ok('status');
    expect(status).toMatch(/^team\.api {2}.*\n {2}not indexed, since it is new in /m);
    box.ok(...advisedIn(status));
    expect(box.ok('status')).toMatch(/^team\.api .*\n.*exclude: hr\n +indexed +1 file.*\n(.*\n)* +up to date\n$/m);
    expect(box.ok('status')).not.toContain('not indexed');
  },
);
