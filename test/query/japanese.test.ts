import { expect, test } from 'vitest';
import { parseSearch, pathsOf } from '../support/replies.ts';
import { sandbox } from '../support/sandbox.ts';

const FILES = {
  'p/invoice.md': '請求書を発行する。\n',
  'p/half-width.md': 'ﾃﾞｰﾀﾍﾞｰｽに接続する。\n',
  'p/full-width.md': 'ＡＰＩを呼ぶ。\n',
  'p/server.md': 'サーバを再起動する。\n',
  'p/decomposed.md': 'ガイドラインに従う。\n'.normalize('NFD'),
  'p/columns.md':
    '開始日はｓｔａｒｔＤａｔｅ。\nＳＴＡＲＴ＿ＤＡＴＥ\nｓｔａｒｔＤａｔｅＴｉｍｅ\nＲＥ＿ＳＴＡＲＴ＿ＤＡＴＥ\n',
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
  const usages = await server.search('start_date', { mode: 'usages' });
  expect(usages.match(/^\d+(?=: )/gm)).toEqual(['1', '2']);
  expect(pathsOf(await server.search('Api', { mode: 'usages' }))).toEqual(['p/full-width.md']);
});

test('a question as people ask it finds its section first, though some words match nothing', async () => {
  const server = await sandbox().buildFixtures().connect();
  const { hits } = parseSearch(await server.search('ウォッチャーを停止するにはどうすればいいですか'));
  expect(hits[0]).toMatchObject({ path: 'billing/docs/operations.md', title: '運用手順 > ウォッチャーの停止' });
});

test('a query of only question marks names PowerShell as the cause', async () => {
  const server = await sandbox(FILES).build('p').connect();
  for (const mode of ['ranked', 'exact', 'regex']) {
    expect(await server.search('??? ??', { mode })).toMatch(/PowerShell 5\.1.*\$OutputEncoding/);
  }
});

test("a question in everyday words finds the rule that has a manual's, and only its subject is called absent", async () => {
  const server = await sandbox({
    'p/a.md': '社員証を更新したときは、総務に連絡する。\n',
    'p/b.md': '社員証を紛失したときは、総務に連絡する。\n',
    'p/c.md': '端末の貸与は、申請の翌日に行う。Vite 6 が入っている。\n',
    'p/d.md': '新人の教育は、先輩が教えて行う。\n',
  })
    .build('p')
    .connect();
  expect(pathsOf(await server.search('社員証をなくしてしまいました'))[0]).toBe('p/b.md');
  const borrowing = await server.search('パソコンを借りたいので教えてください');
  expect(pathsOf(borrowing)[0]).toBe('p/c.md');
  expect(borrowing).not.toContain('[absent');
  expect(await server.search('Vite6 端末')).not.toContain('[absent');
  expect(await server.search('Vite7 端末')).toContain('[absent: Vite7');
  expect(await server.search('駐車場は何台までありますか')).toContain('[absent: 駐車場]');
});
