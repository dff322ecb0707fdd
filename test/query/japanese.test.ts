import { expect, test } from 'vitest';
import { parseSearch, pathsOf } from '../support/replies.ts';
import { FIXTURES, sandbox } from '../support/sandbox.ts';

const FILES = {
  'p/invoice.md': '請求書を発行する。\n',
  'p/half-width.md': 'ﾃﾞｰﾀﾍﾞｰｽに接続する。\n',
  'p/full-width.md': 'ＡＰＩを呼ぶ。\n',
  'p/server.md': 'サーバを再起動する。\n',
  'p/decomposed.md': 'ガイドラインに従う。\n'.normalize('NFD'),
  'p/rare.md': '𠮷野家で会う。\n',
};

test('words are found inside sentences, in any width and spelling', async () => {
  const server = await sandbox(FILES).build('p').connect();
  const expected = {
    請求: 'invoice',
    発行: 'invoice',
    書: 'invoice',
    '請求書　発行': 'invoice',
    データベース: 'half-width',
    api: 'full-width',
    サーバー: 'server',
    ｻｰﾊﾞｰ: 'server',
    ガイドライン: 'decomposed',
    𠮷野: 'rare',
  };
  for (const [query, name] of Object.entries(expected))
    expect(pathsOf(await server.search(query))[0], query).toBe(`p/${name}.md`);
});

test('a question as people ask it finds its section first, though some words match nothing', async () => {
  const server = await sandbox()
    .build(...FIXTURES)
    .connect();
  const { hits } = parseSearch(await server.search('ウォッチャーを停止するにはどうすればいいですか'));
  expect(hits[0]).toMatchObject({ path: 'billing/docs/operations.md', title: '運用手順 > ウォッチャーの停止' });
});

test('a query of only question marks names PowerShell as the cause', async () => {
  const server = await sandbox(FILES).build('p').connect();
  for (const mode of ['ranked', 'exact', 'regex']) {
    expect(await server.search('??? ??', { mode })).toMatch(/PowerShell 5\.1.*\$OutputEncoding/);
  }
});
