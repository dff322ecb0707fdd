import { expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/documents/extraction.ts';
import { readWord } from '../../src/documents/word/read-word.ts';
import { docx } from './build-files.ts';
import { checked } from './extracting.ts';

const read = (body, parts) => checked(readWord(docx(body, parts), DEFAULT_LIMITS));
const set = (name, value) => `<w:${name} w:val="${value}"/>`;
const run = (text, properties = '') => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
const paragraph = (content, properties = '') => `<w:p><w:pPr>${properties}</w:pPr>${content}</w:p>`;
const text = (words, properties) => paragraph(run(words), properties);
const style = (id, name, content = '') => `<w:style w:styleId="${id}">${set('name', name)}${content}</w:style>`;

test('headings come from style names, inherited styles and outline levels; the table of contents is left out', () => {
  const styles = [
    style('1', '見出し 1'),
    style('2', 'heading 2'),
    style('a3', '節', set('basedOn', '2')),
    style('a4', 'TOC Heading', `${set('basedOn', '1')}<w:pPr>${set('outlineLvl', 9)}</w:pPr>`),
    style('11', 'toc 1'),
    style('loop', 'loop', set('basedOn', 'loop')),
  ].join('');
  const styled = Object.entries({ a4: '目次', a11: '請求 3', a1: '請求', a3: '発行', loop: '本文' });
  const body = styled.map(([id, words]) => text(words, set('pStyle', id.replace(/^a1/, '1')))).join('');
  const { lines, outline } = read(body + text('入金', set('outlineLvl', 0)), { styles });
  expect(lines).toEqual(['目次', '請求', '発行', '本文', '入金']);
  expect(outline).toEqual(['請求 2-4', '発行 3-4', '入金 5-5']);
});

test('text hidden by a style is left out, unless the run shows it again', () => {
  const styles = style('h', 'Hidden', '<w:rPr><w:vanish/></w:rPr>');
  const body =
    paragraph(run('a') + run('no', set('rStyle', 'h')) + run('b', '<w:dstrike/>')) +
    paragraph(run('no') + run('c', set('vanish', 0)), set('pStyle', 'h'));
  expect(read(body, { styles }).lines).toEqual(['a~~b~~', 'c']);
});

test('tracked changes read as accepted', () => {
  const changes = `<w:moveFrom>${run('no')}</w:moveFrom><w:del>${run('no')}</w:del><w:ins>${run('new')}</w:ins>`;
  expect(read(paragraph(`${changes}<w:moveTo>${run(' moved')}</w:moveTo>`)).lines).toEqual(['new moved']);
});

test('a field gives its result, not its code', () => {
  const mark = (type) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
  const field = (code, result) => mark('begin') + code + mark('separate') + run(result) + mark('end');
  const nested = field(`<w:r><w:instrText>IF</w:instrText></w:r>${field('', 'no')}`, '図');
  expect(read(paragraph(`${nested}<w:fldSimple w:instr="SEQ">${run('1')}</w:fldSimple>`)).lines).toEqual(['図1']);
});

test('a text box is read once, and a hidden one not at all', () => {
  const box = (words) => `<w:txbxContent>${text(words)}</w:txbxContent>`;
  const drawing = (words, hidden) => `<w:r><mc:AlternateContent>
    <mc:Choice><w:drawing><wp:anchor><wp:docPr hidden="${hidden}"/>${box(words)}</wp:anchor></w:drawing></mc:Choice>
    <mc:Fallback><w:pict>${box(words)}</w:pict></mc:Fallback></mc:AlternateContent></w:r>`;
  const legacy = `<w:r><w:pict><v:shape style="visibility:hidden">${box('no')}</v:shape></w:pict></w:r>`;
  expect(read(paragraph(drawing('box', 0) + drawing('no', 1) + legacy + run('text'))).lines).toEqual(['text', 'box']);
});

test('automatic numbers count, nest and restart', () => {
  const level = (depth, format, pattern) =>
    `<w:lvl w:ilvl="${depth}">${set('start', 1)}${set('numFmt', format)}${set('lvlText', pattern)}</w:lvl>`;
  const numbering = `<w:abstractNum w:abstractNumId="0">
    ${level(0, 'decimalFullWidth', '%1．')}${level(1, 'decimalEnclosedCircle', '%2')}${level(2, 'bullet', 'o')}
    </w:abstractNum><w:num w:numId="1">${set('abstractNumId', 0)}</w:num><w:num w:numId="2">${set('abstractNumId', 0)}
    <w:lvlOverride w:ilvl="0">${set('startOverride', 1)}</w:lvlOverride></w:num>`;
  const item = ([list, depth]) => text('x', `<w:numPr>${set('ilvl', depth)}${set('numId', list)}</w:numPr>`);
  const { lines } = read(['10', '11', '11', '12', '10', '11', '20', '20', '00'].map(item).join(''), { numbering });
  expect(lines).toEqual(['１． x', '① x', '② x', '- x', '２． x', '① x', '１． x', '２． x', 'x']);
});

test('a spanning cell keeps later cells in their columns, a deleted row goes, and a frame is no table', () => {
  const cell = (words, properties = '') => `<w:tc><w:tcPr>${properties}</w:tcPr>${text(words)}</w:tc>`;
  const table = (...rows) => `<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join('')}</w:tbl>`;
  const { lines, outline } = read(
    table(
      cell('a') + cell('b') + cell('c'),
      `<w:trPr><w:del/></w:trPr>${cell('no')}${cell('no')}`,
      `${cell('wide', set('gridSpan', 2))}<w:sdt><w:sdtContent>${cell('z')}</w:sdtContent></w:sdt>`,
    ) + table(cell('one'), cell('two')),
  );
  expect(lines).toEqual(['a | b | c', 'wide |  | z', 'one', 'two']);
  expect(outline).toEqual(['table 1-2']);
});
