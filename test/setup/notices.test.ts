import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { REPOSITORY } from '../support/sandbox.ts';

const read = (path) => readFileSync(join(REPOSITORY, path), 'utf8');
const notices = read('dist/THIRD-PARTY-LICENSES.txt').split(`\n${'='.repeat(80)}\n`);
const names = notices.map((notice) => notice.split(' ')[0]);

test('every notice has a version and the text of a licence', () => {
  // Code that shows no version of its own has that of the package that carries it.
  const isWhole = (notice) => /^\S+ (in \S+ )?\d+\.\d+\.\d+/.test(notice) && /warrant(y|ies)/i.test(notice);
  expect(notices.filter((notice) => !isWhole(notice))).toEqual([]);
});

test('the notices cover every library that the source imports', () => {
  const imported = fastGlob
    .sync('src/**/*.{ts,tsx}', { cwd: REPOSITORY })
    .flatMap((file) => [
      ...read(file).matchAll(/(?:^import (?!type )[^;]*?from |import\()'((?:@[\w-]+\/)?\w[\w.-]*)['/]/gm),
    ])
    .map(([, name]) => name);
  expect(imported).toContain('commander');
  expect(imported.filter((name) => !names.includes(name))).toEqual([]);
});

test('they cover code that a library has bundled into itself, and no text is kept for code that has gone', () => {
  expect(names).toEqual(expect.arrayContaining(['lodash.uniq', 'content-type', 'encoding_rs', 'pdfjs-dist']));
  const copied = fastGlob.sync('*.txt', { cwd: join(REPOSITORY, 'scripts/licenses') });
  expect(copied.filter((file) => !names.includes(file.slice(0, -4).replace('+', '/')))).toEqual([]);
});
