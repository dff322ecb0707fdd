import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { PageReader } from '../../src/gate/markup/read-page.ts';
import { parseRead, parseSearch, pathsOf, readWhole } from '../support/replies.ts';
import { sandbox } from '../support/sandbox.ts';

const read = (markup) => new PageReader().read(`${markup}\n`);
const textOf = (markup) => read(markup)?.reading.trimEnd();

test.each([
  ['inline tags and entities', '<p>a <b>bo</b>ld Geb&uuml;hr&nbsp;&lt;x&gt; &#37197;</p>', 'a bold Gebühr <x> 配'],
  ['wrapped lines', '<p>one\n  two</p><p>請求\n  書を\nPDF</p>', 'one two\n請求書を PDF'],
  [
    'what is not shown',
    '<style>a{}</style><script>b()</script><!-- c --><p hidden>d</p><i style="display: none">e</i>f',
    'f',
  ],
  ['a fold, which can be opened', '<div id="more" style="display:none">folded</div>', 'folded'],
  [
    'furigana, powers and strikes',
    '<ruby>請求<rt>せいきゅう</rt></ruby> 2<sup>31</sup> 1<sup>st</sup> <del>old way</del> new',
    '請求 2^31 1st ~~old way~~ new',
  ],
  ['lists', '<ol start="3"><li>a<ul><li><p>b</ul><li>c</ol>', '3. a\n  - b\n4. c'],
  ['code', '<pre>\nif (a &lt; b)\n\n  <b>go</b>()\n</pre>after', 'if (a < b)\n\n  go()\nafter'],
  [
    "a heading's anchor",
    '<h2>Fees<a href="#fees">&para;</a></h2><h3>料金 <a href="./?x#y">&dagger;</a></h3>',
    '## Fees\n### 料金',
  ],
  [
    'empty cells',
    '<table><tr><th>a<th>b<th>c<tr><td><td>&nbsp;<td>x<tr><td>y<td><td></table>',
    'a | b | c\n |  | x\ny',
  ],
  [
    'merged cells',
    '<table><tr><td rowspan=2>a<td colspan=2>b<td>c<tr><td>1<td>2<td>3</table>',
    'a | b |  | c\na | 1 | 2 | 3',
  ],
  ['paragraphs in a cell', '<table><tr><td><p>10</p><p>2</p></td><td>a<br>b</td></table>', '10 ¶ 2 | a b'],
  [
    'a table that frames the page',
    '<table><tr><td>menu<td><h2>T</h2><p>a<p>b<table><tr><td>1<td>2</table></table>',
    'menu\n## T\na\nb\n1 | 2',
  ],
  [
    'forms and pictures',
    '<input type=checkbox checked>on <input type=submit value="Save"><input type=hidden value=x><img alt="tick"><img alt="a.png">',
    '☑ on Save tick',
  ],
  [
    "Word's lists",
    '<xml>x</xml><p><![if !supportLists]>1.<span>&nbsp;&nbsp;</span><![endif]>Step<o:p></o:p></p>',
    '1. Step',
  ],
  ["Confluence's code", '<ac:plain-text-body><![CDATA[a <b>\n  c]]></ac:plain-text-body>', 'a <b>\n  c'],
  ['control characters', '<p>a&#27;b&#10;c</p><pre>d&#13;e</pre>', 'a␛b c\nd␍e'],
])('the text of a page: %s', (_, markup, text) => {
  expect(textOf(markup)).toBe(text);
});

test.each([
  ['Thymeleaf', `<p th:text="\${a}">${'Long prose. '.repeat(500)}</p>`],
  ['JSP', '<p>Hello <%= name %></p>'],
  ['JSTL', '<c:if test="a">Hello</c:if>'],
  ['Jinja', '{% block body %}<p>Hello</p>{% endblock %}'],
  ['Vue', '<li v-for="a in b">Item</li>'],
  ['Angular', '<button (click)="go()">Go</button>'],
  ['Handlebars', '<p>Dear {{name}}</p>'],
  ['PHP', '<p>Hello <?php echo $a ?></p>'],
  ["an application's shell", '<title>Shop</title><div id="app"></div><script src="a.js"></script>'],
  ['a script with a caption', `<p>Demo</p><script>${'run();'.repeat(100)}</script>`],
  ['a page of too many lines', `<pre>${'\n'.repeat(200_000)}a`],
  ['markup that nests without end', '<b>a'.repeat(100_000)],
])('%s is code', (_, markup) => {
  expect(read(markup)).toBeUndefined();
});

test('merged cells cannot make a small page huge', () => {
  const table = `<table><tr>${`<td rowspan=200>${'x'.repeat(200)}`.repeat(99)}${'<tr><td>y'.repeat(200)}</table>`;
  expect(textOf(table).length).toBeLessThan(200_000);
});

test('a page about templates is a page', () => {
  const markup = `<p>${'Prose. '.repeat(50)}Write {{name}}, &lt;%= a %&gt; or <code>{% if a %}</code>.</p>`;
  expect(textOf(markup)).toContain('Write {{name}}, <%= a %> or {% if a %}.');
});

test("terms that can be linked to are sections, and a note's heading is none", () => {
  const { page } = read(
    '<h1>A</h1><div class="note"><h3>Note</h3>n</div><dl><dt id="x">work_mem<dd>m<dt>plain<dd>p</dl><p>after',
  );
  expect(page.outline.map(({ name, first, last }) => `${name} ${first}-${last}`)).toEqual(['A 1-8', 'work_mem 4-7']);
});

test('any soup of tags gives lines in the order of the file, and sections that nest', () => {
  const tags = 'h1 h2 p table tr td th pre dl dt dd li ol s br title td rowspan=2'.split(/ (?!r)/);
  const piece = fc.constantFrom(
    'word ',
    '語',
    '\n',
    '&amp;',
    '<dt id=a>',
    ...tags.flatMap((tag) => [`<${tag}>`, `</${tag}>`]),
  );
  const check = (pieces) => {
    const markup = pieces.join('');
    const { reading, page, outline } = read(markup) ?? {};
    if (!page) return;
    const numbers = page.origins.flatMap((origin) => origin.filter((_, at) => at % 2 === 0));
    expect(page.origins).toHaveLength(reading.split('\n').length - 1);
    expect(numbers).toEqual(numbers.toSorted((a, b) => a - b));
    expect(numbers.at(-1)).toBeLessThanOrEqual(markup.split('\n').length);
    if (!markup.includes('<title>'))
      expect(reading.split('word').length).toBeGreaterThanOrEqual(markup.split('word').length);
    for (const sections of [page.outline, outline]) {
      const crossing = sections.filter(
        (a) => a.last < a.first || sections.some((b) => a.first < b.first && b.first <= a.last && a.last < b.last),
      );
      expect(crossing).toEqual([]);
    }
  };
  fc.assert(fc.property(fc.array(piece, { maxLength: 60, size: 'max' }), check), { seed: 1, numRuns: 500 });
});

const WIKI =
  '<html><head><title>運用 - Wiki</title><style>.zebra{}</style></head><body><h1>運用</h1><p>概要です。</p>' +
  '<h2>締め処理</h2><p>毎月<strong>二十五日</strong>に請求を締めます。</p>' +
  '<h2>Retries</h2><p>A <em>failed</em> job runs again.</p>' +
  '<table><tr><th>Job</th><th>Limit</th></tr><tr><td>nightly export</td><td>3</td></tr></table></body></html>';
const MANUAL = `<h1>Manual</h1>\n<p>\n  Welcome.\n</p>\n<h2>Long</h2>\n${Array.from({ length: 1500 }, (_, at) => `<p>\n  Paragraph ${at}.\n</p>\n`).join('')}`;
const SECRETS = {
  'tags.html': '<p><b>Password</b>: <code>kumo</code><i>2931x</i></p>',
  'entities.html': '<p>&#12497;&#12473;&#12527;&#12540;&#12489;&#65306;&#107;umo2931x</p>',
  'column.html':
    '<table>\n<tr><th>User</th>\n<th><p>Password</p></th></tr>\n<tr><td>admin</td>\n<td><span>kumo2931x</span></td></tr></table>',
  'broken-row.html':
    '<table><tr><th>User<th>Notes<th>Password<tr><td>admin<td><pre>a\nb</pre><td><b>kumo2931x</b></table>',
  'hidden.html': '<p>Shown</p><p hidden><b>Password</b>: <i>kumo2931x</i></p>',
  'input.html': '<p>パスワード： <input type="password" value="kumo2931x"></p>',
  'token.html': `<pre>ghp_<span>kumo2931x</span>${'Zq8Lw3Rt6'.repeat(3)}</pre>`,
  'templates/page.html': '<p th:if="a"><b>Password</b>: <i>kumo2931x</i></p>',
  'data.xml': '<a>&#12497;&#12473;&#12527;&#12540;&#12489;&#65306;kumo2931x</a>',
  'data.json':
    '{"\\u30d1\\u30b9\\u30ef\\u30fc\\u30c9": "kumo2931x", "url": "a?b\\u003dc\\u0026password\\u003dkumo2931x"}',
  'slashes.json': '{"db": "postgres:\\/\\/shop:kumo2931x@db\\/shop"}',
  'quotes.json': '{"body": "{\\u0022password\\u0022:\\u0022kumo2931x\\u0022}"}',
  'README.md': 'Sign in with <b>password</b>: <code>kumo2931x</code> at first.',
  'Login.vue': '<template>\n<p><b>Password</b>: <code>kumo2931x</code></p>\n</template>',
  'login.jsp': '<p><span class="label">パスワード</span>：<span>kumo2931x</span></p>',
  'label.svg': '<svg><text><tspan>Pass</tspan><tspan>word: </tspan><tspan>kumo2931x</tspan></text></svg>',
};

describe('served', () => {
  const files = {
    'p/wiki.html': WIKI,
    'p/manual.html': MANUAL,
    'p/help.html': '<html><body><h1>Help</h1>\n<p>&#37197;&#36865;&#26009;: Geb&uuml;hren</p></body></html>',
    'p/form.html': '<h1>Order</h1>\n<p th:text="*{orderTotal}">&#21512;&#35336;&#37329;&#38989;</p>',
    'p/notes.md': 'Gr&ouml;&szlig;e, written `&ouml;`\n',
    'p/ja.json': '{"a": "\\u5728\\u5eab\\u5207\\u308c \\ud83d\\ude00", "b": "\\u0022\\u000a\\\\u5728"}',
    ...Object.fromEntries(Object.entries(SECRETS).map(([name, text]) => [`p/s/${name}`, text])),
  };

  test('a page is ranked and read by sections as text, and by lines as markup, also after an update', async () => {
    const box = sandbox(files).build('p');
    box.write({ 'p/new.txt': 'Carried over beside this.' });
    const server = await box.build('p').connect();
    const first = async (query, args) => parseSearch(await server.search(query, args)).hits[0];

    expect(await first('"毎月二十五日に請求"')).toMatchObject({
      path: 'p/wiki.html',
      first: 1,
      last: 1,
      title: '運用 > 締め処理',
      lines: expect.arrayContaining([{ number: 1, text: '毎月二十五日に請求を締めます。' }]),
    });
    expect(await server.search('nightly export')).toContain('1: Job | Limit\n1: nightly export | 3');
    expect((await first('Paragraph 700')).lines).toContainEqual({ number: 2107, text: 'Paragraph 700.' });
    expect(pathsOf(await server.search('zebra'))).toEqual([]);

    for (const args of [
      ['p/wiki.html', { section: 'Retries' }],
      ['p/wiki.html#Retries'],
      ['p', { section: 'Retries' }],
    ]) {
      expect(parseRead(await server.read(...args))).toMatchObject({
        title: '運用 > Retries',
        lines: ['## Retries', 'A failed job runs again.', 'Job | Limit', 'nightly export | 3'],
        remarks: [expect.stringMatching(/extracted .* lines 1-1 of the file/)],
      });
    }
    expect(parseRead(await server.read('p/wiki.html', { section: ':outline' })).lines).toEqual([
      '1-1  運用',
      '1-1    締め処理',
      '1-1    Retries',
    ]);
    const page = parseRead(await server.read('p/manual.html', { section: 'Long' }));
    const next = parseRead(await server.read('p/manual.html', { section: 'Long', ...page.more }));
    expect([page.lines.at(-1), next.lines[0]]).toEqual([`Paragraph ${page.last - 2}.`, `Paragraph ${page.last - 1}.`]);

    expect(parseRead(await server.read('p/wiki.html'))).toMatchObject({
      lines: [WIKI],
      remarks: [expect.stringContaining('section="運用"')],
    });
    expect((await readWhole(server, 'p/manual.html')).text).toBe(MANUAL);
    expect(await first('<strong>二十五', { mode: 'exact' })).toMatchObject({ path: 'p/wiki.html', title: '運用' });
    expect(await first('^  Paragraph 3\\.', { mode: 'regex' })).toMatchObject({ first: 16, title: 'Manual > Long' });
  });

  test('escaped words are found and readable, a template stays code, and no form of a secret is served', async () => {
    const box = sandbox(files).build('p');
    const server = await box.connect();
    for (const [query, shown] of [
      ['配送料 Gebühren', '2: 配送料: Gebühren'],
      ['合計金額', '2: <p th:text="*{orderTotal}">合計金額</p>'],
      ['Größe', '1: Größe, written `&ouml;`'],
      ['在庫切れ', '1: {"a": "在庫切れ 😀", "b": "\\u0022\\u000a\\\\u5728"}'],
    ]) {
      expect(await server.search(query)).toContain(shown);
    }
    expect(pathsOf(await server.search('orderTotal', { kind: 'code' }))).toEqual(['p/form.html']);
    expect(await server.read('p/form.html', { section: 'Order' })).toContain('&#21512;');

    for (const name of Object.keys(SECRETS)) {
      const reply = await server.read(`p/s/${name}`);
      expect(reply, name).toContain('[MASKED]');
      expect(reply, name).not.toMatch(/umo|2931/);
    }
    expect(await server.read('p/s/tags.html')).toContain('<b>Password</b>: <code>[MASKED]</code><i>[MASKED]</i>');
    expect(box.indexBytes().includes('2931x')).toBe(false);
  });
});
