import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { CELL_STYLES, docx, draw, grid, notes, pdf, pptx, shape, xlsx } from './build-files.ts';
import { checked, extractorWith } from './extracting.ts';

const extractor = extractorWith();

const thread = `<ThreadedComments>
  <threadedComment ref="B2" personId="1"><text>@Reviewer Two 確認して</text><mentions><mention startIndex="0" length="13"/></mentions></threadedComment>
  <threadedComment ref="B2" personId="2" parentId="a"><text>済み @Author One</text></threadedComment></ThreadedComments>`;
const WORKBOOK = xlsx({
  styles: CELL_STYLES,
  rows: `${grid('1#項目名,1#桁数', 'code,8', 'name,20')}<row hidden="1"/>${grid('', 'end')}`,
  people: '<person displayName="Author One"/>',
  linked: [
    notes(
      'Author One',
      ['B1', 'バイト数で書く'],
      ['A3', 'DB_PASSWORD=Xk9mQ2vLp7Zr'],
      ['B2', 'copy for Reviewer Two'],
      ['A4', 'hidden'],
    ),
    ['threadedComment', thread],
  ],
});

const run = (text, style = '') => `<w:r><w:rPr>${style}</w:rPr><w:t>${text}</w:t></w:r>`;
const reference = (id) => `<w:r><w:commentReference w:id="${id}"/></w:r>`;
const WORD = docx(`<w:p>${run('締日')}${reference(1)}<w:del>${reference(2)}</w:del></w:p><w:p>${run('25日')}</w:p>`, {
  comments: `<w:comment w:id="1" w:author="Author One"><w:p>${run('@Reviewer Two', '<w:rStyle w:val="Mention"/>')}${run(' 月末では？')}</w:p></w:comment>
    <w:comment w:id="2" w:author="Author One"><w:p>${run('deleted')}</w:p></w:comment>`,
});

const body = (text) => `<p188:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p188:txBody>`;
const SLIDES = pptx(shape('p', '税率'), {
  authors: '<p188:author name="Author One"/>',
  linked: [
    ['comments', '<p:cmLst><p:cm authorId="0"><p:text>古い</p:text></p:cm></p:cmLst>'],
    [
      'comments',
      `<p188:cmLst><p188:cm><p188:replyLst><p188:reply>${body('@Author One はい')}</p188:reply></p188:replyLst>${body('10%?')}</p188:cm></p188:cmLst>`,
    ],
  ],
});

const note = (rest) => `<</Subtype/Text/Rect[0 0 9 9]/T(Author One)${rest}>>`;
const PDF = pdf([draw('L', 50, 700, 'Fees'), note('/Contents(Ask @Author One)') + note('/Contents(hidden)/F 2')]);

test.each([
  [
    'a.xlsx',
    WORKBOOK,
    ['2: 1 comment', '3: 2 comment', '4: 1 comment'],
    [
      'B1 | Comment on 桁数: バイト数で書く',
      'B2 | Comment on 8: @… 確認して',
      'B2 | Comment on 8: 済み @…',
      "A3 | Comment on the row's cell 1: DB_PASSWORD=Xk9mQ2vLp7Zr",
    ],
  ],
  ['a.docm', WORD, ['1: 1 comment'], ['Comment on line 1: @… 月末では？']],
  ['a.ppsx', SLIDES, ['1: 3 comment'], ['古い', '10%?', '@… はい'].map((text) => `Comment on line 1: ${text}`)],
  ['a.pdf', PDF, ['1: 1 comment'], ['Comment on line 1: Ask @…']],
])('the comments of %s are counted, or on request shown without any name', async (name, file, counts, comments) => {
  const plain = checked(await extractor.extract(name, file));
  const asked = checked(await extractor.extract(name, file, { comments: true }));
  expect([plain.leftOut, asked.leftOut]).toEqual([counts, []]);
  expect(asked.lines.filter((line) => !plain.lines.includes(line))).toEqual(comments);
  expect(plain.lines.join()).not.toContain('Comment');
});

test('the setting serves them masked, and taking it back removes them, even while the root is away', () => {
  const box = sandbox({ 'p/a.xlsx': WORKBOOK, 'p/b.md': 'text' });
  const built = (comments) =>
    box
      .config({ p: { root: 'p', comments } })
      .build()
      .read('p/a.xlsx');
  expect(built(undefined).remarks).toContain('[Left out of these lines: 4 comments.]');
  expect(box.indexBytes().includes('バイト数')).toBe(false);

  expect(built(true).text).toMatch(/バイト数で書く.*DB_PASSWORD=\[MASKED\]/s);
  expect(box.manifest().projects[0].rules.comments).toBe(true);
  expect(built(false).text).not.toContain('バイト数');

  built(true);
  renameSync(box.path('p'), box.path('away'));
  box.config({ p: { root: 'p' } }).run('build');
  expect([box.served(), box.indexBytes().includes('バイト数')]).toEqual([['p/b.md'], false]);
});
