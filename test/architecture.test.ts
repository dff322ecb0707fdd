import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { REPOSITORY } from './support/sandbox.ts';

const read = (path) => readFileSync(join(REPOSITORY, path), 'utf8');
const find = (...globs) => fastGlob.sync(globs, { cwd: REPOSITORY });

/** The table in the docs is the rule, so the two cannot drift apart. */
function allowedImports() {
  const rows = [...read('docs/architecture.md').matchAll(/^\| (`\w+\/`.*?)\|.*\|(.*)\|$/gm)];
  const namesIn = (cell) => [...cell.matchAll(/`(\w+)\/?`/g)].map(([, name]) => name);
  return new Map(
    rows.flatMap(([, folders, imports]) =>
      namesIn(folders).map((folder) => [folder, imports.includes('Anything') ? undefined : namesIn(imports)]),
    ),
  );
}

test('imports point one way', () => {
  const allowed = allowedImports();
  const folderOf = (path) => (path.split('/').length > 2 ? path.split('/')[1] : undefined);
  const wrong = find('src/*/**/*.ts').flatMap((file) => {
    const from = folderOf(file);
    expect([...allowed.keys()], file).toContain(from);
    const targets = [...read(file).matchAll(/(?:from |import\()'(\.[^']*)'/g)].map(([, target]) =>
      posix.join(posix.dirname(file), target),
    );
    const isAllowed = (to) =>
      [undefined, from, 'text', 'analysis'].includes(to) || (allowed.get(from)?.includes(to) ?? true);
    return targets.filter((target) => !isAllowed(folderOf(target))).map((target) => `${file} imports ${target}`);
  });
  expect(wrong).toEqual([]);
});

test('every link in the docs leads to a file, and to a heading in it', () => {
  const slugOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-');
  const broken = find('*.md', 'docs/*.md').flatMap((page) =>
    [
      ...read(page)
        .replace(/^```[\s\S]*?^```|`[^`\n]*`/gm, '')
        .matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]*))?\)/g),
    ].flatMap(([link, path, anchor]) => {
      const target = path === '' ? page : posix.join(posix.dirname(page), path);
      const headings = () => [...read(target).matchAll(/^#+ (.*)/gm)].map(([, heading]) => slugOf(heading));
      return existsSync(join(REPOSITORY, target)) && (!anchor || headings().includes(anchor))
        ? []
        : [`${page}: ${link}`];
    }),
  );
  expect(broken).toEqual([]);
});
