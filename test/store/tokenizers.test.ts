import { createHash } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { KANJI_FORMS, OKURIGANA } from '../../src/analysis/kanji-tables.ts';
import { CURRENT_TOKENIZER, TOKENIZERS, Tokenizer } from '../../src/analysis/tokenizer.ts';
import { PreviousIndex } from '../../src/indexer/previous-index.ts';
import { IndexReader } from '../../src/store/index-reader.ts';
import { locateIndex } from '../../src/store/location.ts';
import { IndexAccess } from '../../src/tools/index-access.ts';
import { ServedIndex } from '../../src/tools/served-index.ts';
import { searchTool } from '../../src/tools/tools.ts';
import { sandbox } from '../support/sandbox.ts';
import { importHistory } from '../versions/support.ts';

const TEXT = `Reserved reservations, parseHTTP2Server(URLs) issue_invoice __init__ 0x1F café Ｆｕｌｌ ${'aB'.repeat(60)}
サーバーのポートをｲﾝﾎﾟｰﾄする。請求書𠮷野家 한국어 ภาษาไทย Привет`;

/** A released tokenizer's line never changes. Other terms need a new name in the registry, and a line of their own. */
const DIGESTS = { 'words-bigrams-1': '12320c9beb3e88ae', 'words-bigrams-2': '54f15bef8b300d76' };
/** Every kanji and katakana, and the rules for spellings. */
const SPELLINGS = `${KANJI_FORMS} ${OKURIGANA} ${String.fromCharCode(...Array.from({ length: 96 }, (_, at) => 0x30a0 + at))}
住　所 キー ヴァイオリン・ウィンドウ ダイヤ ソフトウェア 3ヶ月 一か所 人々 問い合わせ先 葛\u{E0100}飾 インタ\n フェイス`;

test.each([...TOKENIZERS])('%s gives the terms that its indexes hold', (name, tokenizer) => {
  const { keys, kinds, count } = tokenizer.scan(name === 'words-bigrams-1' ? TEXT : TEXT + SPELLINGS);
  const terms = [...keys.subarray(0, count), ...kinds.subarray(0, count), tokenizer.keyOfWord('Issue_Invoices')];
  expect(createHash('sha256').update(terms.join()).digest('hex').slice(0, 16)).toBe(DIGESTS[name]);
});

/** An index that names a tokenizer to which `zebra` is `refund`. */
function indexWithOtherTokenizer() {
  class Other extends Tokenizer {
    scan(source, initials) {
      return super.scan(source.replaceAll('zebra', 'refund'), initials);
    }
  }
  TOKENIZERS.set('other', new Other());
  onTestFinished(() => TOKENIZERS.delete('other'));
  const box = sandbox({ 'p/a.md': 'A refund takes five days.\n' }).build('p');
  expect(box.search('zebra').hits).toEqual([]);
  expect(box.manifest().tokenizer).toBe(CURRENT_TOKENIZER);
  box.write({ 'index.json': JSON.stringify({ ...box.manifest(), tokenizer: 'other' }) });
  return locateIndex(box.path('index.json'));
}

test('a query is tokenized as the index names', async () => {
  const reader = new IndexReader(indexWithOtherTokenizer());
  const { text } = await searchTool.run(new IndexAccess(new ServedIndex(reader)), { query: 'zebra' });
  reader.current().close();
  expect(text).toContain('p/a.md:1');
});

test("a build takes over none of another tokenizer's terms", () => {
  const previous = new PreviousIndex(indexWithOtherTokenizer(), { kind: 'folders', folders: [] });
  expect(previous.projects).toMatchObject([{ name: 'p', analysis: 0 }]);
});

test('a tree that is mounted beside an older index is searched with the tokenizer that built it', async () => {
  const box = importHistory(sandbox(), 'p', [{ files: { 'a.md': 'インタフェース\n' }, tag: 'v1' }]);
  box.build('p', '--history', 'all');
  box.write({ 'index.json': JSON.stringify({ ...box.manifest(), tokenizer: 'words-bigrams-1' }) });
  const server = await box.connect();
  expect(await server.search('"インターフェイス"', { path: 'p@v1' })).toBe('p@v1/a.md:1-1\n1: インタフェース');
  expect(await server.refusal('search_files', { query: 'インタフェース', path: '{p,p@v1}' })).toContain('build');
});
