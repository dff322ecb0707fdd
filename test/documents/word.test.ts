import { expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/gate/documents/extraction.ts';
import { readWord } from '../../src/gate/documents/word/read-word.ts';
import { attachments, docx, graphic } from './build-files.ts';
import { checked } from './extracting.ts';

const read = (body, parts) => checked(readWord(docx(body, parts), DEFAULT_LIMITS));
const set = (name, value) => `<w:${name} w:val="${value}"/>`;
const run = (text, properties = '') => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
const paragraph = (content, properties = '') => `<w:p><w:pPr>${properties}</w:pPr>${content}</w:p>`;
const text = (words, properties) => paragraph(run(words), properties);
const style = (id, name, content = '') => `<w:style w:styleId="${id}">${set('name', name)}${content}</w:style>`;
const cell = (words, properties = '') => `<w:tc><w:tcPr>${properties}</w:tcPr>${text(words)}</w:tc>`;
const table = (...rows) => `<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join('')}</w:tbl>`;
const level = (depth, format, pattern, rest = '', start = 1) =>
  `<w:lvl w:ilvl="${depth}">${set('start', start)}${set('numFmt', format)}${rest}${set('lvlText', pattern)}</w:lvl>`;
const item = ([list, depth]) => text('x', `<w:numPr>${set('ilvl', depth)}${set('numId', list)}</w:numPr>`);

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
  const numbering = `<w:abstractNum w:abstractNumId="0">
    ${level(0, 'decimalFullWidth', '%1．')}${level(1, 'decimalEnclosedCircle', '%2')}${level(2, 'bullet', 'o')}
    </w:abstractNum><w:num w:numId="1">${set('abstractNumId', 0)}</w:num><w:num w:numId="2">${set('abstractNumId', 0)}
    <w:lvlOverride w:ilvl="0">${set('startOverride', 1)}</w:lvlOverride></w:num>`;
  const { lines } = read(['10', '11', '11', '12', '10', '11', '20', '20', '00'].map(item).join(''), { numbering });
  expect(lines).toEqual(['１． x', '① x', '② x', '    - x', '２． x', '① x', '１． x', '２． x', 'x']);
});

test('a spanning cell keeps later cells in their columns, a deleted row goes, and a frame is no table', () => {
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

/** The numbers of items, each given as its list and depth, in lists of these definitions. */
function numbers(items, ...definitions) {
  const numbering = definitions.map(
    (content, at) =>
      `<w:abstractNum w:abstractNumId="${at}">${content}</w:abstractNum><w:num w:numId="${at + 1}">${set('abstractNumId', at)}</w:num>`,
  );
  return read(items.split(' ').map(item).join(''), { numbering: numbering.join('') })
    .lines.map((line) => line.slice(0, -2))
    .join(' ');
}

test('a level restarts only where lvlRestart says', () => {
  const levels =
    level(0, 'decimal', '%1章') +
    level(1, 'decimal', '%2条', set('lvlRestart', 0)) +
    level(2, 'decimal', '%3号', set('lvlRestart', 1));
  expect(numbers('10 11 12 11 12 10 11 12', levels)).toBe('1章 1条 1号 2条 2号 2章 3条 1号');
});

test('a list style is followed, and legal numbering uses digits', () => {
  const levels = level(0, 'upperRoman', '%1') + level(1, 'decimalZero', '%1.%2', '<w:isLgl/>');
  expect(numbers('10 20 11', set('numStyleLink', 'L'), set('styleLink', 'L') + levels)).toBe('I II 2.01');
});

test.each([
  ['japaneseCounting', 121, '百二十一'],
  ['japaneseLegal', 13, '壱拾参'],
  ['ideographDigital', 20, '二〇'],
  ['ideographTraditional', 2, '乙'],
  ['aiueo', 3, 'ｳ'],
  ['irohaFullWidth', 21, 'ナ'],
  ['lowerLetter', 28, 'bb'],
  ['upperRoman', 49, 'XLIX'],
  ['decimalEnclosedCircle', 21, '21'],
  ['cardinalText', 121, 'One hundred twenty-one'],
  ['ordinalText', 12, 'Twelfth'],
  ['ordinalText', 40, 'Fortieth'],
  ['hex', 26, '1A'],
  ['chicago', 6, '††'],
  ['chineseCountingThousand', 101, '一百零一'],
  ['chineseCounting', 12, '十二'],
  ['ideographZodiacTraditional', 11, '甲戌'],
  ['ganada', 3, '다'],
  ['russianUpper', 10, 'К'],
  ['hebrew1', 15, 'טו'],
])('%s shows %d as %s', (format, start, shown) => {
  expect(numbers('10', level(0, format, '%1', '', start))).toBe(shown);
});

test.each([
  ['001, 002, 003, ...', 1, 'REQ-001'],
  ['0001, 0002, 0003, ...', 12, 'REQ-0012'],
  ['00001, 00002, 00003, ...', 12345, 'REQ-12345'],
  ['α, β, γ, ...', 4, 'REQ-δ'],
  ['A, Ç, Ĝ, ...', 4, 'REQ-Ç'],
  ['I, II, III, ...', 4, 'REQ-IV'],
  ['?, ...', 4, 'REQ-4'],
])('the custom format %s shows %d as %s', (sample, start, shown) => {
  const format = `<mc:AlternateContent><mc:Choice Requires="w14"><w:numFmt w:val="custom" w:format="${sample}"/></mc:Choice>
    <mc:Fallback>${set('numFmt', 'decimal')}</mc:Fallback></mc:AlternateContent>`;
  const definition = `<w:lvl w:ilvl="0">${set('start', start)}${format}${set('lvlText', 'REQ-%1')}</w:lvl>`;
  expect(numbers('10', definition)).toBe(shown);
});

const fieldMark = (type) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
const code = (words, properties = '') => `<w:r><w:rPr>${properties}</w:rPr><w:instrText>${words}</w:instrText></w:r>`;
const fieldOf = (...content) => fieldMark('begin') + content.join('') + fieldMark('end');

test.each([
  [String.raw`EQ \* jc2 \* "Font:ＭＳ 明朝" \* hps10 \o\ad(\s\up 9(そうさい),相殺)`, '相殺'],
  [String.raw`EQ \* jc0 \o(\s\do 9(ruby);a\,b\(c\))`, 'a,b(c)'],
  [String.raw`eq \o(\s\up 6(株式),\s\do 2(会社))`, '株式会社'],
  [String.raw`eq \o\ac(○,印)`, '○(印)'],
  [String.raw`eq \o\ac(\s\do 2(○),12)`, '⑫'],
  [String.raw`eq \o\ac(□,レ)`, '☑'],
  [String.raw`EQ 1\f(1,2)`, '1 1/2'],
  [String.raw`EQ \F(a+b;\r(x))`, '(a+b)/(√x)'],
  [String.raw`EQ \r(3,x)+y\s\up4(2)+z\s\do4(i)`, 'x^(1/3)+y^2+z_i'],
  [String.raw`EQ \i\su(i=1,n,f(i))`, '∑_(i=1)^n f(i)'],
  [String.raw`EQ \b\bc\[(\a\al\co2(1,2,3,4))`, '[1, 2; 3, 4]'],
  [String.raw`EQ \b\lc\((\x\to(A))`, '(A'],
  [String.raw`SYMBOL 163 \f "Symbol" \s 10`, '≤'],
  [String.raw`SYMBOL 0xFE \f Wingdings`, '☑'],
  [String.raw`SYMBOL 0x8160 \j`, '～'],
  [String.raw`SYMBOL 9312 \u`, '①'],
  ['SYMBOL 128', '€'],
  ['MACROBUTTON NoMacro [氏名を 入力]', '[氏名を 入力]'],
  ['GOTOBUTTON top 先頭へ', '先頭へ'],
  ['XE "index entry"', ''],
])('the field %s shows %s, whether simple or split over runs', (written, shown) => {
  const pieces = written.match(/.{1,3}/g).map((piece) => code(piece));
  const forms = [
    fieldOf(...pieces),
    fieldOf(...pieces, fieldMark('separate')),
    `<w:fldSimple w:instr="${written.replaceAll('"', '&quot;')}"/>`,
  ];
  const body = forms.map((field) => paragraph(run('と') + field + run('する'))).join('');
  expect(read(body).lines).toEqual(forms.map(() => `と${shown}する`));
});

test('a field that is drawn from its code may be struck, hidden, nested or have a result', () => {
  const number = fieldOf(code('SEQ n'), fieldMark('separate'), code('3'));
  const fields = [
    fieldOf(code('EQ \\f(1,2)', '<w:strike/>')),
    fieldOf(code('MACROBUTTON M no', '<w:vanish/>')) + run('a'),
    fieldOf(code('EQ \\o\\ac(○,'), number, code(')')),
    fieldOf(code('IF 1 = 2 '), fieldOf(code('MACROBUTTON M no')), fieldMark('separate'), run('b')),
    fieldOf(code('SYMBOL 65'), fieldMark('separate'), run('A')),
  ];
  expect(read(fields.map((field) => paragraph(field)).join('')).lines).toEqual(['~~1/2~~', 'a', '③', 'b', 'A']);
});

test('a table in a cell follows its row, with a header of its own', () => {
  const inner = table(cell('Min') + cell('Max'), cell('5') + cell('10'), cell('2') + cell('50'));
  const { lines, outline } = read(
    table(
      cell('Item') + cell('Detail') + cell('Note'),
      `${cell('Seats')}<w:tc>${inner}<w:p/></w:tc>${cell('yearly')}`,
      cell('Disk') + cell('1 TB'),
    ),
  );
  expect(lines).toEqual([
    'Item | Detail | Note',
    'Seats | [table 1] | yearly',
    '  [table 1]:',
    '  Min | Max',
    '  5 | 10',
    '  2 | 50',
    'Disk | 1 TB',
  ]);
  expect(outline).toEqual(['table 1-7', 'table 4-6']);
});

test.each([
  [['10', '2'], '10 ¶ 2'],
  [['Admin', 'Read only'], 'Admin ¶ Read only'],
  [['山田 太郎', '佐藤 花子'], '山田 太郎 ¶ 佐藤 花子'],
  [['参照', '更新'], '参照 更新'],
  [['Limit:', '10', '(per day)'], 'Limit: 10 (per day)'],
  [['Sample', 'application'], 'Sample application'],
])('the paragraphs %j of a cell are %s', (paragraphs, shown) => {
  const content = paragraphs.map((words) => text(words)).join('');
  expect(read(table(`${cell('a')}<w:tc>${content}</w:tc>`)).lines).toEqual([`a | ${shown}`]);
});

test("a table in a cell never comes between a secret's name and its value", () => {
  const inner = `<w:tc>${table(cell('a') + cell('b'), cell('c') + cell('d'))}</w:tc>`;
  const { lines } = read(table(cell('Roles') + cell('Password'), inner + cell('x'), cell('none') + inner));
  expect(lines.slice(1)).toEqual(['[table 1] | x', 'none | a | b ¶ c | d', '  [table 1]:', '  a | b', '  c | d']);
});

test('list items in a cell stay apart', () => {
  const numbering = `<w:abstractNum w:abstractNumId="0">${level(0, 'bullet', '●')}</w:abstractNum>
    <w:num w:numId="1">${set('abstractNumId', 0)}</w:num>`;
  const body = table(`${cell('a')}<w:tc>${item('10')}${item('10')}</w:tc>`);
  expect(read(body, { numbering }).lines).toEqual(['a | - x ¶ - x']);
});

test('raised text and symbols', () => {
  const symbol = (font, code) => `<w:r><w:sym w:font="${font}" w:char="${code}"/></w:r>`;
  const content = [
    run('2') + run('31', set('vertAlign', 'superscript')),
    symbol('Symbol', 'F0A3') + symbol('Wingdings', 'F0FE') + symbol('Wingdings 2', '0052'),
    run('\uf0e0', '<w:rFonts w:ascii="Wingdings"/>') + run('m', '<w:rFonts w:ascii="Symbol"/>'),
  ];
  expect(read(content.map((runs) => paragraph(runs)).join('')).lines).toEqual(['2^31', '≤☑☑', '→μ']);
});

const m = (name, ...content) => `<m:${name}>${content.join('')}</m:${name}>`;
const term = (name, words) => m(name, m('r', m('t', words)));

test.each([
  ['14/365', m('f', term('num', 14), term('den', 365))],
  ['2 (a+b)/c', m('r', m('t', '2 ')) + m('f', term('num', 'a+b'), term('den', 'c'))],
  ['1 1/2', m('r', m('t', 1)) + m('f', term('num', 1), term('den', 2))],
  ['x_i^(n-1)', m('sSubSup', term('e', '𝑥'), term('sub', 'i'), term('sup', 'n-1'))],
  ['√(x+1)', m('rad', m('deg'), term('e', 'x+1'))],
  ['∑_(i=1)^n i', m('nary', m('naryPr', '<m:chr m:val="∑"/>'), term('sub', 'i=1'), term('sup', 'n'), term('e', 'i'))],
  ['log(n)', m('func', term('fName', 'log'), m('e', m('d', term('e', 'n'))))],
  ['a', `${m('r', m('t', 'a'))}<w:del>${m('r', m('t', 'no'))}</w:del>`],
])('the equation %s', (shown, content) => {
  expect(read(paragraph(m('oMath', content))).lines).toEqual([shown]);
});

test('check boxes, as content controls and as legacy fields, and a legacy drop-down', () => {
  const control = (state, content) =>
    `<w:sdt><w:sdtPr><w14:checkbox><w14:checked w14:val="${state}"/></w14:checkbox></w:sdtPr><w:sdtContent>${content}</w:sdtContent></w:sdt>`;
  const field = (data) =>
    `<w:r><w:fldChar w:fldCharType="begin"><w:ffData>${data}</w:ffData></w:fldChar></w:r><w:r><w:instrText>FORM</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>`;
  const body = [
    paragraph(control(1, run('☒')) + run('週次 ') + control(0, run('☐')) + run('月次')),
    paragraph(
      field(`<w:checkBox>${set('default', 0)}<w:checked/></w:checkBox>`) +
        run('有 ') +
        field(`<w:checkBox>${set('default', 0)}</w:checkBox>`),
    ),
    paragraph(field(`<w:ddList>${set('result', 1)}${set('listEntry', 'CSV')}${set('listEntry', 'XML')}</w:ddList>`)),
    table(cell('暗号化') + control(1, cell('■'))),
  ];
  expect(read(body.join('')).lines).toEqual(['☑週次 ☐月次', '☑有 ☐', 'XML', '暗号化 | ☑']);
});

test("a canvas gives its arrows, and what is not text is counted at its paragraph or its table's row", () => {
  const frame = (content) => `<w:r><w:drawing><wp:inline>${graphic(content)}</wp:inline></w:drawing></w:r>`;
  const box = (id, words) =>
    `<wps:wsp><wps:cNvPr id="${id}"/><wps:txbx><w:txbxContent>${text(words)}</w:txbxContent></wps:txbx></wps:wsp>`;
  const line = (start, end) =>
    `<wps:wsp><wps:cNvCnPr>${attachments(start, end)}</wps:cNvCnPr><wps:spPr><a:ln><a:tailEnd type="arrow"/></a:ln></wps:spPr></wps:wsp>`;
  const { lines, leftOut } = read(
    [
      paragraph(frame(`<wpc:wpc>${box(1, '入力')}${box(2, '確認')}${line(1, 2)}${line(2)}</wpc:wpc>`)),
      table(
        cell('a') + cell('b'),
        `${cell('c')}<w:tc>${paragraph(frame('<pic:pic/>') + frame('<c:chart/>'))}</w:tc>`,
        cell('d') + cell('e'),
      ),
      paragraph('<w:r><w:object><v:shape><v:imagedata/></v:shape><o:OLEObject/></w:object></w:r>'),
      '<w:altChunk r:id="rId9"/>',
    ].join(''),
  );
  expect(lines.slice(0, 3)).toEqual(['入力', '確認', '入力 → 確認']);
  expect(leftOut).toEqual(['3: 1 loose arrow', '5: 1 picture', '5: 1 chart', '6: 2 embedded object']);
});

test('the last tier of a header names every column', () => {
  const { lines, outline } = read(
    table(
      cell('対象', set('vMerge', 'restart')) + cell('操作', set('gridSpan', 2)) + cell('備考'),
      cell('', '<w:vMerge/>') + cell('C') + cell('R') + cell(''),
      cell('倉庫') + cell('-') + cell('○') + cell('なし'),
    ),
  );
  expect(lines).toEqual(['操作 > C, R', '対象 | C | R | 備考', '倉庫 | - | ○ | なし']);
  expect(outline).toEqual(['table 2-3']);
});

test('a heading over two cells takes two places, and rows of slightly other widths take none', () => {
  const wide = set('gridSpan', 2);
  const split = table(
    cell('箇所', wide) + cell('内容'),
    cell('3') + cell('2.1') + cell('追加'),
    cell('全体', wide) + cell('新規'),
  );
  expect(read(split).lines).toEqual(['箇所 |  | 内容', '3 | 2.1 | 追加', '全体 |  | 新規']);
  const ragged = table(cell('id', wide) + cell('name'), cell('1') + cell('a', wide));
  expect(read(ragged).lines[0]).toBe('id | name');
});

test("a canvas's text boxes are read from the top left, whatever order they were drawn in", () => {
  const box = (words, x, y) =>
    `<wps:wsp><wps:spPr><a:xfrm><a:off x="${x}" y="${y}"/><a:ext cx="9" cy="9"/></a:xfrm></wps:spPr><wps:txbx><w:txbxContent>${text(words)}</w:txbxContent></wps:txbx></wps:wsp>`;
  const canvas = `<wpc:wpc>${box('below', 0, 900000)}${box('right', 900000, 0)}${box('left', 0, 9000)}</wpc:wpc>`;
  const body = paragraph(`<w:r><w:drawing><wp:inline>${graphic(canvas)}</wp:inline></w:drawing></w:r>`);
  expect(read(body).lines).toEqual(['left', 'right', 'below']);
});

test('a bullet is indented by its level', () => {
  const numbering = `<w:abstractNum w:abstractNumId="0">${level(0, 'bullet', '●')}${level(1, 'bullet', '➢')}</w:abstractNum>
    <w:num w:numId="1">${set('abstractNumId', 0)}</w:num>`;
  expect(read(item([1, 0]) + item([1, 1]), { numbering }).lines).toEqual(['- x', '  - x']);
});

test('spaces that Word turned into an indent are put back before code, and not before prose', () => {
  const indented = (words, amount) => text(words, `<w:ind w:firstLineChars="${amount}" w:firstLine="717"/>`);
  const body = text('select') + indented('  col1,', 100) + indented('col2', 200) + indented('本文', 100);
  expect(read(body + indented('end', -100)).lines).toEqual(['select', '    col1,', '    col2', '本文', 'end']);
});
