import { expect, test } from 'vitest';
import { ENCODINGS } from '../support/encodings.ts';
import { parseRead, parseSearch, pathsOf } from '../support/replies.ts';
import { sandbox } from '../support/sandbox.ts';

const TEXT = '# 請求\n\n請求書を画面に表示する。\nconst total = 1;\n';

test('every encoding is found, and read back intact with no BOM', async () => {
  const files = Object.entries(ENCODINGS).map(([name, encode]) => [`p/${name}.md`, encode(TEXT)]);
  const server = await sandbox(Object.fromEntries(files)).build('p').connect();
  expect(pathsOf(await server.search('請求書 表示', { limit: 50 })).sort()).toEqual(files.map(([path]) => path).sort());
  for (const [path] of files) expect(`${parseRead(await server.read(path)).lines.join('\n')}\n`, path).toBe(TEXT);
});

test("CP932's own characters, and its second bytes that look like a backslash, survive", () => {
  const box = sandbox({ 'p/a.txt': Buffer.from('90bf8b818f9120955c8ea6208740fbfc', 'hex') }).build('p');
  expect(box.read('p/a.txt').text).toBe('請求書 表示 ①髙');
  expect(box.search('髙').hits).toHaveLength(1);
});

test('line ends change neither hits nor line numbers', async () => {
  const lf = '# One\n\nfirst\n\n## Two\n\nthe needle\nlast';
  const variants = [
    lf,
    `${lf}\n`,
    lf.replaceAll('\n', '\r\n'),
    `${lf}\n`.replaceAll('\n', '\r\n'),
    lf.replaceAll('\n', '\r'),
  ];
  const server = await sandbox(Object.fromEntries(variants.map((text, at) => [`p/${at}.md`, text])))
    .build('p')
    .connect();
  for (const at of variants.keys()) {
    const path = `p/${at}.md`;
    expect(parseSearch(await server.search('needle', { path })).hits).toMatchObject([
      { first: 5, last: 8, title: 'One > Two' },
    ]);
    expect(await server.search('needle$', { path, mode: 'regex' })).toBe(`${path}:7-7\n7: the needle`);
    expect(await server.read(path)).toBe(`${path}:1-8 of 8\n${lf}`);
  }
});

test('the encoding setting cures what cannot be recognised', () => {
  const box = sandbox({
    'p/legacy/menu.txt': Buffer.from('caf\xe9 cr\xe8me\n', 'latin1'),
    'p/kana.csv': Buffer.from('c3deb0c0cddeb0bd', 'hex'),
    'p/bare.txt': Buffer.from('no BOM\n', 'utf16le'),
  });
  box.config({ p: { root: 'p' } }).build();
  expect(box.ok('status', 'p/bare.txt')).toMatch(/not served: binary.*encoding/);

  box
    .config({ p: { root: 'p', encoding: { legacy: 'windows-1252', '*.csv': 'shift_jis', 'bare.txt': 'utf-16le' } } })
    .build();
  expect(['legacy/menu.txt', 'kana.csv', 'bare.txt'].map((path) => box.read(path).text)).toEqual([
    'café crème',
    'ﾃﾞｰﾀﾍﾞｰｽ',
    'no BOM',
  ]);
  expect(box.search('cafe').hits).toHaveLength(1);
});

test('text that cannot be decoded gets a warning that names the setting', () => {
  const { stderr } = sandbox({ 'p/a.txt': Buffer.from('caf\xe9 \x93x\x94\n', 'latin1') }).run('build', 'p');
  expect(stderr).toMatch(/warning: .*p\/a\.txt.*encoding/);
});

test('bytes that would mislead the decoder are listed as binary', () => {
  const box = sandbox({
    'p/a.log': '\x1b[31m赤\x1b[0m\n',
    'p/b.dat': 'a\0b',
    'p/c.png': 'text',
    'p/ok.txt': 'text',
  }).build('p');
  expect(box.skipped()).toEqual({ 'a.log': 'binary', 'b.dat': 'binary', 'c.png': 'binary' });
});
