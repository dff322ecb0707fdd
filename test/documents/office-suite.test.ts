import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checked, extractorWith } from './extracting.ts';
import { dataPath, FIXTURE } from './libreoffice.ts';

const extractor = extractorWith();
const read = async (path) => checked(await extractor.extract(path, readFileSync(path)));

test('a workbook is its visible rows as they are shown, with a table under each header', async () => {
  const { lines, outline } = await read(dataPath('workbook.xlsx'));
  expect(lines).toEqual([
    '項目定義',
    'B2 | 請求項目の一覧',
    'B4:E4 | 区分 | 項目 | 値 | 備考',
    'B5:E5 | 日付 | 発行日 | 2024年4月25日 | 毎月 25日',
    'B6:D6 | 日付 | 改定日 | 令和5年10月1日',
    'B7:E7 | 金額 | 税率 | 10% | 標準',
    'B9:D9 | 金額 | 合計 | 13,200円',
    'B10:E10 | 送付 | ~~FAX番号~~ |  | ~~必須~~任意',
    'B11:D11 | 接続 | 宛先 | 経理部',
    'B12 | ※金額は税込み',
    '方眼紙',
    'B1:Z1 | 画面名 | 請求一覧 | 画面ID | SC-01',
    'B2:H2 | パスワード | example-only',
    'B4:R4 | 部品 | 種別 | 動作',
    'B5:R5 | 検索 | ボタン | 一覧を更新する',
    'B6:R6 | 件数 |  | 右に寄せる',
    'E8 | 承認後に 発行する',
  ]);
  expect(outline).toEqual(['項目定義 1-10', 'table 3-9', '方眼紙 11-17', 'table 14-16']);
});

test('a Word file has numbered headings that nest, and nothing hidden, deleted or in a comment', async () => {
  const { lines, outline } = await read(dataPath('word.docx'));
  expect(lines).toEqual([
    '第1章 請求',
    '請求書は毎月25日に発行する。~~郵送もする。~~',
    '1.1 入金',
    '入金の消込は自動で行う。[^1]',
    '[^1]: 手数料は差し引く。',
    '(1) 明細を取り込む',
    '(2) 名義を照合する',
    '状態の一覧',
    '区分 | 状態 | 説明',
    '未収 | 発行済み | 入金を 待つ',
    '未収 |  | 期限を過ぎた',
    '第2章 運用',
    '図を参照。',
    '枠の中の文',
  ]);
  expect(outline).toEqual(['第1章 請求 1-11', '1.1 入金 3-11', 'table 9-11', '第2章 運用 12-14']);
});

test('slides keep their numbers when a hidden one is left out', async () => {
  const { lines, outline } = await read(dataPath('slides.pptx'));
  expect(lines).toEqual([
    'Slide 1: 請求の流れ',
    '毎月25日に発行する',
    '~~FAXで送る~~',
    '締め',
    '発行',
    'Notes: 休日は前営業日にする',
    'Slide 3: 税率',
    '区分 | 品目 | 税率',
    '軽減 | 食品 | 8%',
    '軽減 | 新聞 | 8%',
  ]);
  expect(outline).toEqual(['Slide 1: 請求の流れ 1-6', 'Slide 3: 税率 7-10', 'table 8-10']);
});

test('a PDF gives back the paragraphs and rows of its source, without furigana', async () => {
  const { lines, outline } = await read(dataPath('pages.pdf'));
  const source = readFileSync(dataPath('pages.fodt'), 'utf8').replace('&#xAD;', '');
  expect(lines).toContain(source.match(/請求書は毎月[^<]+/)[0]);
  expect(lines).toContain(source.match(/Each payment[^<]+/)[0]);
  expect(lines).toContain('入金の消込は自動で行う。');
  expect(lines).toContain('BL-2001 | 入金額が請求残高を超えているため消込できません | 前受金にする');
  expect(outline).toEqual(['Page 1: 第1章 請求 1-6', 'Page 2: 第2章 Payments 7-10']);
});

test('the billing specification has its rules in tables', async () => {
  const { lines, outline } = await read(FIXTURE);
  expect(lines[4]).toContain('B6:C6 | 請求書の発行 | 請求書は毎月25日に発行する。');
  expect(outline.slice(0, 4)).toEqual(['概要 1-12', 'table 3-8', 'table 10-12', '画面一覧 13-20']);
});
