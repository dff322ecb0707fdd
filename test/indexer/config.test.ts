import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ENCODINGS } from '../support/encodings.ts';
import { sandbox } from '../support/sandbox.ts';

const FILES = {
  'work/請求/docs/a.md': 'a',
  'work/請求/docs/old/b.md': 'b',
  'work/請求/src/c.ts': 'c',
  'work/請求/d.md': 'd',
};

test.each(Object.keys(ENCODINGS))('a config saved as %s, with Windows paths, works', (encoding) => {
  const project = {
    root: '..\\work\\請求\\',
    description: '請求書',
    include: ['docs', '.\\src\\*.ts'],
    exclude: ['docs\\old\\'],
  };
  const json = JSON.stringify({ projects: { 請求: project } }, null, 2).replaceAll('\n', '\r\n');
  const box = sandbox({ ...FILES, 'settings/c.json': ENCODINGS[encoding](json) }).build('--config', 'settings/c.json');
  expect(box.manifest('settings/index').projects[0].files).toEqual(['docs/a.md', 'src/c.ts']);
  expect(box.ok('read', '--config', 'settings/c.json')).toContain('請求  請求書; 2 files');
});

test('comments and trailing commas are allowed', () => {
  const config = '{\n  // ours\n  "projects": { "p": { "root": "work/請求/src", }, },\n}';
  expect(
    sandbox({ ...FILES, 'project-index.config.json': config })
      .build()
      .served(),
  ).toEqual(['p/c.ts']);
});

test.each([
  [
    'a misspelt key',
    '"p": { "root": "work", "exlude": ["x"] }',
    /c\.json:2:\d+: projects\.p\.exlude: no such setting.*exclude/,
  ],
  ['an unescaped backslash', '"p": { "root": "C:\\work" }', /c\.json:2:\d+: a lone backslash/],
  [
    'a backslash that happens to be an escape',
    '"p": { "root": "C:\\temp" }',
    /c\.json:2:\d+: projects\.p\.root: .*backslash twice/,
  ],
  ['a missing root', '"p": { "root": "nowhere" }', /c\.json:2:\d+: p \(.*nowhere\): the root does not exist/],
  ['no root', '"p": {}', /c\.json:2:\d+: projects\.p\.root: is missing/],
  ['one name twice', '"p": { "root": "work" }, "p": { "root": "work" }', /c\.json:2:\d+: "p" is given twice/],
  ['a full-width space', '"p":　{ "root": "work" }', /c\.json:2:\d+: not valid JSON.*U\+3000/],
  ['a name with a slash', '"a/b": { "root": "work" }', /c\.json:2:\d+: .*"a\/b" has one of/],
  [
    'a glob that leaves the root',
    '"p": { "root": "work", "include": ["../x"] }',
    /c\.json:2:\d+: .*leaves the project/,
  ],
  ['a negated glob', '"p": { "root": "work", "include": ["!hr"] }', /c\.json:2:\d+: .*is negated/],
  [
    'an unknown encoding',
    '"p": { "root": "work", "encoding": "klingon" }',
    /c\.json:2:\d+: projects\.p\.encoding: .*not an encoding name/,
  ],
  [
    'a broken mask',
    '"p": { "root": "work", "mask": ["("] }',
    /c\.json:2:\d+: projects\.p\.mask\.0: .*not a valid pattern/,
  ],
])('%s is an error that names the file, the place and the cause', (_, projects, message) => {
  const box = sandbox({ ...FILES, 'c.json': `{ "projects": {\n${projects}\n} }` });
  expect(box.run('build', '--config', 'c.json')).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  expect(existsSync(box.path('index.json'))).toBe(false);
});

test('a glob that matches nothing gets a warning', () => {
  const { status, stderr } = sandbox(FILES).run(
    'build',
    'p=work/請求',
    '--include',
    'docs',
    '--include',
    'scr/**',
    '--exclude',
    'hr/**',
  );
  expect([status, stderr]).toEqual([
    0,
    'warning: p: include "scr/**" matches nothing\nwarning: p: exclude "hr/**" matches nothing\n',
  ]);
});

test('an exclusion without a slash applies at any depth, and an inclusion only at the root', () => {
  const box = sandbox(FILES);
  expect(box.build('p=work/請求', '--exclude', '*.md').served()).toEqual(['p/src/c.ts']);
  expect(box.build('p=work/請求', '--replace', '--include', '*.md').served()).toEqual(['p/d.md']);
});

test('a folder whose name looks like a glob can be included and excluded', () => {
  const box = sandbox({ 'p/案件 (旧) [v1]/a.md': 'a', 'p/b.md': 'b' });
  expect(box.build('p', '--exclude', '案件 (旧) [v1]/**').served()).toEqual(['p/b.md']);
  expect(box.build('p', '--replace', '--include', '案件 (旧) [v1]').served()).toEqual(['p/案件 (旧) [v1]/a.md']);
});

test('flags cannot be added to a config', () => {
  const box = sandbox(FILES).config({ p: { root: 'work' } });
  expect(box.run('build', '--exclude', 'docs')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('whole truth'),
  });
});
