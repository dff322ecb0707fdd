import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { KANJI_FORMS } from '../../src/analysis/kanji-tables.ts';
import { CURRENT_TOKENIZER, tokenizerNamed } from '../../src/analysis/tokenizer.ts';
import { spellingPattern } from '../../src/search/query/spelling-pattern.ts';
import { pathsOf } from '../support/replies.ts';
import { Sandbox } from '../support/sandbox.ts';

/** The spellings of one word on each line. */
const WORDS = [
  ['住所', '住　　所', '住 所'],
  ['電話番号', '電 話 番 号'],
  ['フリガナ', 'フ　リ　ガ　ナ', 'ﾌﾘｶﾞﾅ'],
  ['インターフェイス', 'インタフェース', 'インターフエース', 'ｲﾝﾀｰﾌｪｰｽ'],
  ['ミドルウェア', 'ミドルウエア', 'ミドル・ウェア'],
  ['バリデーション', 'ヴァリデーション', 'バリデイシヨン'],
  ['ウィンドウ', 'ウインドー'],
  ['ダイアログ', 'ダイヤログ', 'ダイアログ'.normalize('NFD')],
  ['デジタル', 'ディジタル'],
  ['プリンター', 'プリンタ'],
  ['アクセスキー', 'アクセス・キー', 'アクセス キー'],
  ['申込書', '申込み書', '申し込み書'],
  ['取扱', '取り扱い'],
  ['問い合わせ先', '問合せ先', '問合先'],
  ['六ヶ月', '六か月', '六カ月', '六箇月'],
  ['高島', '髙島', '高嶋', '⾼島'],
  ['渡辺', '渡邊', '渡邉', '渡辺\u{E0101}'],
  ['吉崎', '𠮷﨑'],
  ['葛飾', '葛\u{E0100}飾', '葛\uFE00飾'],
  ['國學', '国学'],
  ['9時〜17時', '9時～17時', '９時~１７時'],
  ['丁目3−4', '丁目3－4', '丁目3-4'],
  ['甲—乙', '甲―乙'],
];
const pathOf = (word, form) => `p/w${word}/f${form}.md`;
const FILLER = 'ここには何もありません。\n'.repeat(9);
const FILES = {
  ...Object.fromEntries(
    WORDS.flatMap((forms, word) => forms.map((text, form) => [pathOf(word, form), `${FILLER}（${text}）${form}\n`])),
  ),
  'p/other/parse.md': 'パースする。ディスクとキャッシュとエディター。設定し期限を決める。\n',
  'p/other/wrapped.rst': 'これは長い行で、アーキテ\nクチャの話と監\n査の話です。\n',
  'p/other/form.md': '# 帳票\n\n## 2. 凡　例\n\n印の意味。\n',
  'p/other/korean.md': '한 국\n',
};

const box = new Sandbox();
let server;
beforeAll(async () => {
  server = await box.write(FILES).build('p').connect();
});
afterAll(() => box.dispose());

test.each(WORDS.map((forms, word) => [forms[0], forms, word]))(
  '%s is found in every spelling',
  async (_, forms, word) => {
    const paths = forms.map((_, form) => pathOf(word, form));
    for (const query of forms) {
      expect(pathsOf(await server.search(query, { mode: 'usages' })).sort(), query).toEqual(paths);
      const quoted = await server.search(`"${query}"`);
      expect(pathsOf(quoted).sort(), query).toEqual(paths);
      expect(quoted).not.toContain('relaxed');
      for (const [form, text] of forms.entries()) {
        const reply = await server.search(query, { path: paths[form] });
        expect(reply, query).toContain(`10: （${text}）`);
        expect(reply, query).not.toContain('[absent');
      }
    }
  },
);

test('exact and regex stay exact, and name the spelling that the files have', async () => {
  for (const [word, [query, other]] of WORDS.entries()) {
    if (query.includes(other)) continue;
    for (const mode of ['exact', 'regex']) {
      const alone = await server.search(query, { mode, path: pathOf(word, 1) });
      expect(alone).toBe(`[No match. The files spell it "${other}": try that as the query.]`);
      const beside = await server.search(query, { mode, path: `p/w${word}/f{0,1}.md` });
      expect(pathsOf(beside)).toEqual([pathOf(word, 0)]);
      expect(beside).toContain(`[The files also spell it "${other}".`);
    }
  }
  expect(await server.search('^.(髙島|甲乙)）\\d+$', { mode: 'regex' })).toMatch(/also spell it "高島"/);
  expect(await server.search('國學|国学', { mode: 'regex' })).not.toContain('spell');
  expect(await server.search('プリンタ', { mode: 'exact' })).not.toContain('spell');
});

test('words that only look alike stay apart', async () => {
  for (const query of ['パス', 'デスク', 'データ', 'キー', '定期', '한국']) {
    expect(await server.search(query, { mode: 'usages', path: 'p/other' }), query).toMatch(/^\[No match\. Searched/);
  }
  expect(await server.search('定期', { path: 'p/other' })).toContain('[absent: 定期');
});

test('a word that a line break cuts is there', async () => {
  for (const query of ['アーキテクチャー', '監査']) {
    const reply = await server.search(query);
    expect(pathsOf(reply)[0]).toBe('p/other/wrapped.rst');
    expect(reply).not.toContain('[absent');
  }
});

test('every variant of a kanji gives the term of its usual form', () => {
  const keyOf = (kanji) => tokenizerNamed(CURRENT_TOKENIZER).scan(kanji).keys[0];
  const groups = KANJI_FORMS.split(/\s/).map((group) => new Set([...group].map(keyOf)));
  expect(groups.filter(({ size }) => size > 1)).toEqual([]);
  expect(new Set(groups.flatMap((keys) => [...keys])).size).toBe(groups.length);
});

test('the pattern of any text finds that text and its normal form', () => {
  const unit = fc.constantFrom(
    ...'申し込みわせ行なう々髙𠮷ヶか月ヴァテディイウェヤｶ・ 　-−〜a1([\\',
    'ﾊﾞｰ',
    '葛\u{E0100}',
  );
  fc.assert(
    fc.property(fc.string({ unit, minLength: 1 }), (text) => {
      expect(text).toMatch(new RegExp(spellingPattern(text).source));
      expect(text.normalize('NFKC')).toMatch(new RegExp(spellingPattern(text).source));
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a section is found in any spelling, in a file or a project', async () => {
  for (const path of ['p/other/form.md', 'p'])
    expect(await server.read(path, { section: '凡例' })).toContain('印の意味');
});
