import { symlinkSync } from 'node:fs';
import { win32 } from 'node:path';
import { expect, test } from 'vitest';
import { defaultName } from '../../src/config/user-input.ts';
import { pathInside } from '../../src/search/paths.ts';
import { parseRead, pathsOf } from '../support/replies.ts';
import { FIXTURES, sandbox } from '../support/sandbox.ts';

test('a path is accepted as people and agents write it', async () => {
  const box = sandbox({ 'p/docs/a.md': 'one\ntwo\nthree\n' }).build('p');
  const server = await box.connect();
  for (const path of [
    'p/docs/a.md',
    'p\\docs\\a.md',
    './p//docs/./a.md',
    'docs/a.md',
    ' `p/docs/a.md` ',
    box.path('p/docs/a.md'),
  ]) {
    expect(await server.read(path), path).toBe('p/docs/a.md:1-3 of 3\none\ntwo\nthree');
  }
  for (const path of ['p/docs/a.md:2-3', 'p/docs/a.md:2-3  A > title', 'p/docs/a.md:2-3 of 3', 'docs/a.md#L2-L3']) {
    expect(await server.read(path), path).toBe('p/docs/a.md:2-3 of 3\ntwo\nthree');
  }
});

test("a project's name wins over a folder of that name, which is tried next", () => {
  const box = sandbox({ 'p/a.md': 'outer', 'p/p/a.md': 'inner', 'p/p/b.md': 'only inner' }).build('p');
  expect(['p/a.md', 'p/p/a.md', 'p/b.md'].map((path) => box.read(path).text)).toEqual(['outer', 'inner', 'only inner']);
});

test('a name stored in NFD is whitelisted, asked for and printed in NFC', () => {
  const box = sandbox({ [`p/${'ガイド.md'.normalize('NFD')}`]: 'text', 'p/other.md': 'text' }).commit('p');
  box.build('p', '--include', 'ガイド.md');
  for (const form of ['NFC', 'NFD'])
    expect(box.read('p/ガイド.md'.normalize(form))).toMatchObject({ path: 'p/ガイド.md', text: 'text' });
});

test('a root may have glob characters in its name, or be a link', () => {
  const box = sandbox({ '案件 (旧) [v1]/docs/a.md': 'old', 'real/b.md': 'linked' });
  symlinkSync(box.path('real'), box.path('link'), 'junction');
  box.build('案件 (旧) [v1]', 'link');
  expect(box.search('old', '--path', '案件 (旧) [v1]/**/*.md').hits[0].path).toBe('案件 (旧) [v1]/docs/a.md');
  for (const folder of ['link', 'real']) expect(box.read(box.path(folder, 'b.md')).path).toBe('link/b.md');
});

test.each([
  ['c:\\src', 'C:\\src\\a.md', 'a.md'],
  ['c:\\src', 'c:/SRC/docs/A.md', 'docs/A.md'],
  ['C:\\', 'c:\\a.md', 'a.md'],
  ['C:\\src', '\\\\?\\C:\\src\\a.md', 'a.md'],
  ['\\\\nas\\share\\', '\\\\NAS\\share\\docs\\a.md', 'docs/a.md'],
  ['\\\\nas\\share\\', '\\\\?\\UNC\\nas\\share\\a.md', 'a.md'],
  ['\\\\nas\\share\\', '\\\\nas\\share2\\a.md', undefined],
  ['c:\\src', 'c:\\src-private\\a.md', undefined],
  ['c:\\src', 'd:\\src\\a.md', undefined],
  ['c:\\src', 'c:\\src\\..\\a.md', undefined],
  ['/src', '/SRC/a.md', undefined],
  ['/src', '/src-private/a.md', undefined],
  ['/', '/a.md', 'a.md'],
])('inside the root %s, %s is %s', (root, path, expected) => {
  expect(pathInside(win32.isAbsolute(root) && root[0] !== '/' ? win32.resolve(root) : root, path)).toBe(expected);
});

test('a share and a bracketed folder get usable default names', () => {
  expect(['\\\\nas\\share\\', 'c:\\[旧]請求'].map((root) => defaultName(root, win32.basename))).toEqual([
    'share',
    '(旧)請求',
  ]);
});

test('an index built on Windows takes Windows paths wherever it is served', () => {
  const box = sandbox({ 'p/docs/Guide.md': 'text' }).build('p');
  const manifest = box.manifest();
  Object.assign(manifest.projects[0], { root: 'c:\\src', realRoot: '\\\\nas\\share\\' });
  box.write({ 'index.json': JSON.stringify(manifest) });
  for (const path of ['C:\\src\\docs\\Guide.md', '\\\\nas\\share\\DOCS\\guide.md'])
    expect(box.read(path).path).toBe('p/docs/Guide.md');
});

test('any path that a reply prints works in both tools, and no root is ever printed', async () => {
  const odd = ['app/[id]/page.md', 'a b/c  d.md', '{x,y}.md', '仕様 (旧).md', 'v1.2/#1.md', "it's.md"];
  const box = sandbox(Object.fromEntries(odd.map((path) => [`案件 [v1]/${path}`, 'needle']))).build(
    '案件 [v1]',
    FIXTURES[1],
  );
  const server = await box.connect();
  const printed = new Set(['.', '案件 [v1]/', ...pathsOf(await server.search('needle'))]);
  for (const path of printed) {
    const reply = await server.read(path);
    expect(reply).not.toContain(box.dir);
    const { path: shown, lines } = parseRead(reply);
    expect(await server.read(reply.split('\n')[0]), path).toBe(reply);
    expect(pathsOf(await server.search('.', { path, mode: 'regex' })), path).not.toEqual([]);
    printed.add(shown);
    if (path === '.' || path.endsWith('/')) for (const line of lines) printed.add(line.replace(/ {2}\d+ files?.*/, ''));
  }
  expect([...printed]).toEqual(
    expect.arrayContaining([...odd.map((path) => `案件 [v1]/${path}`), 'shop', '案件 [v1]/app/[id]/']),
  );
});

test('a near miss gets suggestions, from the whitelist only', async () => {
  const box = sandbox({
    'p/docs/deployment.md': 'x',
    'p/docs/請求書の発行.md': 'x',
    'p/hr/deployments.md': 'x',
    'q/a.md': 'x',
  });
  const server = await box.build('p', 'q', '--exclude', 'hr').connect();
  for (const path of ['p/docs/deploymnet.md', 'deploymnet.md', 'p/doc/Deploy.txt', 'p/hr/deployments.md']) {
    expect(await server.refusal('read_file', { path }), path).toBe(
      '[No such path in the index. Did you mean: p/docs/deployment.md]',
    );
  }
  expect(await server.refusal('read_file', { path: 'p/請求書発行.md' })).toContain('p/docs/請求書の発行.md');
});

test('path narrows a search to a project, a folder, a file or a glob', async () => {
  const paths = ['p/a.md', 'p/docs/a.md', 'p/docs/b.txt', 'p/docs2/c.md', 'q/docs/d.md'];
  const server = await sandbox(Object.fromEntries(paths.map((path) => [path, `needle in ${path}`])))
    .build('p', 'q')
    .connect();
  const expected = {
    q: [4],
    'p/docs': [1, 2],
    'p\\docs\\': [1, 2],
    'p/a.md': [0],
    'a.md': [0, 1],
    '*.txt': [2],
    '*.{txt,yml}': [2],
    'p/*.md': [0],
    'p/**/*.md': [0, 1, 3],
    '*/docs': [1, 2, 4],
    '**/docs/[a-b].*': [1, 2],
  };
  for (const [path, places] of Object.entries(expected)) {
    expect(pathsOf(await server.search('needle', { path })).sort(), path).toEqual(places.map((at) => paths[at]));
  }
  expect(await server.refusal('search_files', { query: 'needle', path: 'docs/*.md' })).toContain('"*/"');
});
