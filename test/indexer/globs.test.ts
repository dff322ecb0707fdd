import { expect, test } from 'vitest';
import { Glob } from '../../src/gate/globs.ts';
import { sandbox } from '../support/sandbox.ts';

const PATHS = [
  'a(公開).md',
  'a(社外秘).md',
  'a社外秘.md',
  'app/[...slug]/p.tsx',
  'app/[id]/p.tsx',
  'app/i/p.tsx',
  'app/s/p.tsx',
  'docs/[公開]手順.txt',
  'docs/公園.txt',
  'hr/b(社外秘).md',
  'src/c.ts',
  'v1/[id]/d.ts',
  'v1/i/d.ts',
  'v3/d.ts',
  '案件 (旧)/e.md',
  '案件 旧/e.md',
];

test.each([
  ['**/*(公開)*', ['a(公開).md']],
  ['案件 (旧)/*.md', ['案件 (旧)/e.md']],
  ['(hr|src)/**', ['hr/b(社外秘).md', 'src/c.ts']],
  ['(src|案件 (旧))/**', ['src/c.ts', '案件 (旧)/e.md']],
  ['src/*.@(md|ts)', ['src/c.ts']],
  ['**/*(公開|一般)*', ['a(公開).md', 'docs/[公開]手順.txt']],
  ['app/[id]/**', ['app/[id]/p.tsx']],
  ['app/[id]/*.md', []],
  ['app/[...slug]/*.tsx', ['app/[...slug]/p.tsx']],
  ['**/[公開]*', ['docs/[公開]手順.txt']],
  ['v[12]/**', ['v1/[id]/d.ts', 'v1/i/d.ts']],
  ['v[12]/[id]/*', ['v1/[id]/d.ts']],
])('the include %s', (source, covered) => {
  const glob = Glob.narrow(source, PATHS);
  expect(PATHS.filter((path) => glob.covers(path))).toEqual(covered);
});

test.each([
  ['*(社外秘).md', ['a(社外秘).md', 'a社外秘.md', 'hr/b(社外秘).md']],
  ['*(社外秘|機密).md', ['a社外秘.md']],
  ['案件 (旧)/*.md', ['案件 (旧)/e.md', '案件 旧/e.md']],
  ['(hr|src)/**', ['hr/b(社外秘).md', 'src/c.ts']],
  ['(hr|src)/*(社外秘).md', ['hr/b(社外秘).md']],
  ['app/[...slug]/*.tsx', ['app/[...slug]/p.tsx', 'app/s/p.tsx']],
  ['v[1-2]/[id]/*', ['v1/[id]/d.ts', 'v1/i/d.ts']],
])('the exclude %s', (source, covered) => {
  const glob = Glob.wide(source);
  expect(PATHS.filter((path) => glob.covers(path))).toEqual(covered);
});

test('a build reads parentheses and brackets in the way that serves less', () => {
  const box = sandbox(Object.fromEntries(PATHS.map((path) => [`p/${path}`, 'text'])));
  const include = ['**/*(公開)*', 'app/[id]/**', 'v[23]/**', 'hr', '案件 (旧)'];
  box.config({ p: { root: 'p', include, exclude: ['*(社外秘).md', '案件 (旧)/*.md'] } }).build();
  expect(box.served()).toEqual(['p/a(公開).md', 'p/app/[id]/p.tsx', 'p/v3/d.ts']);

  box.config({ p: { root: 'p', include: ['app/[id]/**', 'src'], exclude: ['p.tsx'] } });
  box.write({ 'p/app/i/q.tsx': 'text' }).build();
  expect(box.served()).toEqual(['p/src/c.ts']);
});
