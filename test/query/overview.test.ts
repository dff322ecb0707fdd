import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

test('an overview says what a project is, where its docs and entry points are, and how it is laid out', async () => {
  const readme =
    '# Shop\n\n[![CI](x.svg)](y)\n\nThe **storefront** of the [company](https://example.com), with carts and refunds.\n';
  const files = {
    'p/README.md': readme,
    'p/package.json': '{ "bin": { "shop": "./bin/run.js" } }',
    'p/bin/run.js': '',
    'p/docs/a.md': '',
  };
  const overview = await (await sandbox(files).build('p').connect()).read('p');
  expect(overview).toContain('About: The storefront of the company, with carts and refunds.');
  expect(overview).toMatch(
    /Docs:\np\/README.md\np\/docs\/a.md\nEntry points:\np\/package.json\np\/bin\/run.js\nLayout.*\n(.*\n)*p\/docs\/ {2}1 file/,
  );
});

test('the overview of a large Japanese project takes at most 600 tokens', async () => {
  const paths = Array.from(
    { length: 900 },
    (_, at) => `請求基盤/業務領域${at % 60}/詳細設計${at % 7}/${at % 2 ? `仕様${at}.md` : `v${at}/main.go`}`,
  );
  const files = {
    ...Object.fromEntries(paths.map((path) => [path, 'x'])),
    '請求基盤/README.md': '鬱蒼たる帳票基盤です。'.repeat(200),
  };
  const box = sandbox(files).config({ 請求基盤: { root: '請求基盤', description: '請求と入金消込。'.repeat(50) } });
  expect(encode(await (await box.build().connect()).read('請求基盤')).length).toBeLessThanOrEqual(600);
});

test('a project is described by what it is, never by a pointer to something else', async () => {
  const files = {
    'notes/README.md':
      '# Mall 4.2\n\n**更新内容は[リリースノート](x)をご確認ください。**\n\n+ 保守は別のリポジトリで行います。\n',
    'notes/composer.json': '{\n  "name": "a/mall",\n  "description": "An open platform for shops."\n}\n',
    'contents/README.md':
      '# 受注システム開発ガイド\n\n## コンテンツ\n\n本ガイドには、設計書とソースコードの見本が入っています。\n',
    'intro/README.rst':
      'intro\n=====\n\nSee the wiki for details of each release.\n\nAbout\n-----\n\nIt sends the invoices.\n',
    'steps/README.md':
      '# steps\n\nRun this first:\n\n    make everything from scratch\n\n## Setup\n\nThe database must be running.\n',
  };
  const server = await sandbox(files).build('notes', 'contents', 'intro', 'steps').connect();
  const about = async (name) => /^About: (.*)/m.exec(await server.read(name))?.[1];
  expect(await about('notes')).toBe('Mall 4.2: An open platform for shops.');
  expect(await about('contents')).toBe('受注システム開発ガイド');
  expect(await about('intro')).toBe('It sends the invoices.');
  expect(await about('steps')).toBeUndefined();
});

test('an overview names the languages and frameworks, and has a line for each module', async () => {
  const many = Array.from({ length: 60 }, (_, at) => [
    [`big/packages/package-number-${at}/package.json`, '{}'],
    [`big/packages/package-number-${at}/index.ts`, 'x'],
  ]);
  const files = {
    'p/services/cart/go.mod': 'module cart\n\nrequire github.com/gin-gonic/gin v1.9.0\n',
    'p/services/cart/main.go': 'package main\n',
    'p/services/cart/store.go': 'package main\n',
    'p/services/cart/README.md': '# cart\n\nKeeps what a visitor has picked.\n',
    'p/services/web/package.json':
      '{ "dependencies": { "react": "18.2.0" }, "devDependencies": { "express": "4.0.0" } }',
    'p/services/web/app.tsx': 'x',
    'p/generate.sh': 'x',
    'p/.github/workflows/release.yml': 'x',
    'p/services/web/test/fixture/package.json': '{ "dependencies": { "vue": "3.0.0" } }',
    'p/services/web/test/fixture/a.js': 'x',
    ...Object.fromEntries(many.flat()),
  };
  const server = await sandbox(files).build('p', 'big').connect();
  const overview = await server.read('p');
  expect(overview).toContain('Built with: Go, TypeScript; Gin, React\n');
  expect(overview).toContain(
    'Modules:\np/services/cart/  Go; Gin. Keeps what a visitor has picked.\np/services/web/  TypeScript; React\nDocs:',
  );
  expect(overview).toContain('Scripts and CI:\np/generate.sh\np/.github/workflows/release.yml\n');
  const big = await server.read('big');
  expect(big).toMatch(/Modules:\nbig\/packages\/ {2}package-number-\d+, .*\nand \d+ smaller ones\n/);
  expect(encode(big).length).toBeLessThanOrEqual(600);
});
