import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

const FILES = {
  'a/docs/a.md': 'alpha',
  'a/hr/pay.md': 'salaries',
  'a/notes.md': 'notes',
  'b/b.md': 'beta',
  'other/a/c.md': 'gamma',
};

test('later builds keep the other projects and every exclusion', () => {
  const box = sandbox(FILES).build('a', '--exclude', 'hr/**').build('b');
  expect(box.ok('build', 'a')).toContain('exclude: hr/**');
  expect(box.served()).toEqual(['a/docs/a.md', 'a/notes.md', 'b/b.md']);
  expect(box.build('a', '--exclude', 'notes.md').served()).toEqual(['a/docs/a.md', 'b/b.md']);
});

test('a folder is known by its root, whatever name it was given', () => {
  const box = sandbox(FILES).build('api=a', '--exclude', 'hr').build('./a/');
  expect(box.served()).toEqual(['api/docs/a.md', 'api/notes.md']);
});

test('a second project over excluded files gets a warning', () => {
  const box = sandbox(FILES).build('a', '--exclude', 'hr');
  expect(box.run('build', 'again=a').stderr).toContain('again overlaps a, whose exclusions do not apply');
});

test('with no arguments, a build refreshes what the index records', () => {
  const box = sandbox(FILES).build('a', 'b', '--include', 'docs', '--include', 'b.md');
  box.write({ 'a/docs/new.md': 'new', 'a/new.md': 'new' });
  expect(box.build().served()).toEqual(['a/docs/a.md', 'a/docs/new.md', 'b/b.md']);
});

test('--replace and a config start from nothing, and say what left', () => {
  const box = sandbox(FILES).build('a', 'b', '--exclude', 'hr');
  expect(box.ok('build', 'a', '--replace')).toContain('a: exclude "hr" no longer applies\nb: removed from the index');
  expect(box.config({ b: { root: 'b' } }).ok('build')).toContain('a: removed from the index');
  expect(box.served()).toEqual(['b/b.md']);
});

test('a default name that another root has is an error', () => {
  const box = sandbox(FILES).build('a');
  expect(box.run('build', 'other/a')).toMatchObject({ status: 1, stderr: expect.stringContaining('NAME=DIR') });
  expect(box.build('別名=other/a').served()).toContain('別名/c.md');
});

test('a project whose root has gone keeps its text, marked stale, while the others are updated', () => {
  const box = sandbox(FILES).build('a', 'b').write({ 'b/b.md': 'changed' });
  renameSync(box.path('a'), box.path('away'));
  expect(box.run('build')).toMatchObject({ status: 1, stderr: expect.stringContaining('marked stale') });
  expect(box.read('a/notes.md')).toMatchObject({ text: 'notes', remarks: [expect.stringMatching(/^\[stale: /)] });
  expect(box.read('b/b.md')).toMatchObject({ text: 'changed', remarks: [] });

  expect(box.run('build', 'a', '--exclude', 'hr').status).toBe(1);
  expect(box.served()).not.toContain('a/hr/pay.md');
  renameSync(box.path('away'), box.path('a'));
  expect(box.build().read('a/notes.md').remarks).toEqual([]);
});

test('with nothing to build, the usage is wrong', () => {
  expect(sandbox().run('build')).toMatchObject({ status: 2, stderr: expect.stringContaining('Name a folder') });
});
