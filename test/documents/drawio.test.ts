import { deflateRawSync, deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { checked, extractorWith } from './extracting.ts';

const extractor = extractorWith({ unpackedBytes: 2 ** 20 });
const extract = (name, content) => extractor.extract(name, Buffer.from(content));

const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
const vertex = (id, value, { style = '', parent = 1, y = 0, rest = '' } = {}) =>
  `<mxCell id="${id}" value="${escaped(value)}" style="${style}" vertex="1" parent="${parent}" ${rest}><mxGeometry y="${y}" width="80" height="30" as="geometry"/></mxCell>`;
const edge = (id, ends, style = '', value = '') =>
  `<mxCell id="${id}" value="${value}" style="${style}" edge="1" parent="1" ${ends}/>`;
const model = (...cells) =>
  `<mxGraphModel><root><mxCell id="0"/><mxCell id="1" value="Layer" parent="0"/>${cells.join('')}</root></mxGraphModel>`;
const compressed = (xml) => deflateRawSync(encodeURIComponent(xml)).toString('base64');
const file = (...pages) =>
  `<mxfile>${pages.map(([name, content]) => `<diagram name="${name}">${content}</diagram>`).join('')}</mxfile>`;

/** Checksums are not read, and are left as zeros. */
function png(...chunks) {
  const chunk = ([type, data]) => {
    const length = Buffer.alloc(4);
    length.writeUInt32BE(data.length);
    return [length, Buffer.from(type), data, Buffer.alloc(4)];
  };
  const all = [['IHDR', Buffer.alloc(13)], ...chunks, ['IEND', Buffer.alloc(0)]];
  return Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), ...all.flatMap(chunk)]);
}

const FLOW = model(vertex('b', '確認', { y: 100 }), vertex('a', '入力'), edge('e', 'source="a" target="b"', '', 'OK'));
const FILE = file(['画面遷移', FLOW], ['圧縮', compressed(FLOW)]);
const PNG = png(['tEXt', Buffer.from(`mxfile\0${encodeURIComponent(FILE)}`)]);
const SVG = `<?xml version="1.0"?><!DOCTYPE svg><svg content="${escaped(FILE)}"><g>入力<br></g></svg>`;

test.each([
  ['a.drawio', `\ufeff${FILE}`],
  ['a.drawio.svg', SVG],
  ['A.DRAWIO.PNG', PNG],
  ['a.dio.png', png(['zTXt', Buffer.concat([Buffer.from('mxGraphModel\0\0'), deflateSync(encodeURIComponent(FILE))])])],
])('%s has a section for each page, compressed or not', async (name, content) => {
  const page = ['入力', '確認', '入力 → 確認 [OK]'];
  expect(checked(await extract(name, content))).toEqual({
    lines: ['画面遷移', ...page, '圧縮', ...page],
    outline: ['画面遷移 1-4', '圧縮 5-8'],
    leftOut: [],
  });
});

test('HTML labels, containers, placeholders and hidden layers', async () => {
  const { lines, leftOut } = checked(
    await extract(
      'a.drawio',
      model(
        vertex('v', 'VPC'),
        vertex('a', '<b>2<sup>31</sup></b><br>R&amp;D&nbsp;<s>old</s>', { style: 'html=1', parent: 'v' }),
        vertex('l', 'List<T>', { y: 100 }),
        `<object id="o" label="%name% API" name="Billing" placeholders="1">${vertex('', '', { y: 200 }).replace('id="" value=""', '')}</object>`,
        vertex('i', '', { style: 'shape=image;image=data:image/png,AAAA', y: 300 }),
        '<mxCell id="2" parent="0" visible="0"/>',
        vertex('h', 'no', { parent: 2 }),
        edge('e', 'source="l" target="o"', 'startArrow=block;endArrow=none'),
        vertex('t', 'uses', { parent: 'e' }),
        edge('f', 'source="l" target="h"'),
      ),
    ),
  );
  expect(lines).toEqual([
    'Page 1',
    'VPC',
    '  2^31 R&D ~~old~~',
    'List<T>',
    'Billing API',
    'Billing API → List<T> [uses]',
  ]);
  expect(leftOut).toEqual(['5: 1 picture', '6: 1 loose arrow']);
});

test.each([
  ['<span style="text-decoration: line-through;">old API</span>', '~~old API~~'],
  ['<div style="TEXT-DECORATION-LINE:underline line-through">a <b>b</b></div>c', '~~a b~~ c'],
  ['<font style="text-decoration:line-through"><font style="text-decoration:none">a</font>b</font>c', '~~ab~~c'],
  ['<s>a<s>b</s>c</s><s style="text-decoration: none">d</s>', '~~abc~~d'],
  ['<u style="text-decoration:line-through;text-decoration-line:underline" title="a>b">c</u>', 'c'],
  ['a<span style="display: none">no<br><b>no</b></span><i hidden>no</i><i style="opacity:0">no</i>b', 'ab'],
  ['<span style="visibility:hidden">no<b style="visibility:visible">a</b></span>', 'a'],
  ['a<span style="font-size: 0px">no</span><span style="color: rgba(0, 0, 0, 0)">no</span>', 'a'],
  ['<span style="color: rgb(0, 0, 0); opacity: 0.5; background-color: transparent">a</span>', 'a'],
  ['Order<div>Service</div><div>API</div>', 'Order Service API'],
  ['<ul><li>max 10<li>2 retries</ul>', 'max 10 ¶ 2 retries'],
])('the label %s is %s, on a shape and on an arrow', async (html, shown) => {
  const cells = [
    vertex('a', html, { style: 'html=1' }),
    vertex('b', 'B', { y: 100 }),
    edge('e', 'source="a" target="b"', 'html=1', escaped(html)),
  ];
  const { lines } = checked(await extract('a.drawio', model(...cells)));
  expect(lines.slice(1)).toEqual([shown, 'B', `${shown} → B [${shown}]`]);
});

test("a style strikes a label through or hides it, and an HTML table's rows are lines", async () => {
  const rows = '<table>\n<tr>\n<td><p>5</p><p>6</p></td>\n\n<td>10</td></tr><tr><td>2<td>50</table>';
  const cells = [
    vertex('a', 'old', { style: 'fontStyle=9' }),
    vertex('h', 'no', { style: 'textOpacity=0' }),
    vertex('b', rows.replaceAll('\n', '&#10;'), { style: 'html=1', y: 100 }),
    edge('e', 'source="a" target="b"', 'fontStyle=8', 'calls'),
  ];
  expect(checked(await extract('a.drawio', model(...cells))).lines.slice(1)).toEqual([
    '~~old~~',
    '5 ¶ 6 | 10',
    '2 | 50',
    '~~old~~ → 5 ¶ 6 | 10 ¶ 2 | 50 [~~calls~~]',
  ]);
});

test("an entity's rows are lines, and a relation names its rows and cardinality", async () => {
  const entity = (name, y, ...cells) =>
    vertex(name, name, { style: 'shape=table;childLayout=tableLayout', y }) +
    vertex(`${name}1`, '', { style: 'shape=tableRow', parent: name }) +
    cells.map((text) => vertex(name + text, text, { parent: `${name}1` })).join('');
  const relation = edge('e', 'source="users1" target="orders1"', 'startArrow=ERmandOne;endArrow=ERzeroToMany');
  const { lines } = checked(
    await extract('a.drawio', model(entity('users', 0, 'PK', 'id'), entity('orders', 99, 'FK', 'user_id'), relation)),
  );
  expect(lines.slice(1)).toEqual([
    'users',
    '  PK | id',
    'orders',
    '  FK | user_id',
    'users > PK | id — orders > FK | user_id [1 to 0..*]',
  ]);
});

const large = compressed(model(vertex('a', 'x'.repeat(600_000))));

test.each([
  ['a cut file', 'a.drawio', FILE.slice(0, 200), 'corrupt'],
  ['a cut page', 'a.drawio', file(['p', compressed(FLOW).slice(0, 60)]), 'corrupt'],
  ['a cut picture', 'a.drawio.png', PNG.subarray(0, 30), 'corrupt'],
  ['other XML', 'a.drawio', '<html/>', 'corrupt'],
  ['a plain PNG', 'a.drawio.png', png(), 'scanned'],
  ['a plain SVG', 'a.drawio.svg', '<svg/>', 'scanned'],
  ['pages that together unpack past the limit', 'a.drawio', file(['1', large], ['2', large]), 'too-costly'],
])('%s is refused', async (_, name, content, problem) => {
  expect(await extract(name, content)).toMatchObject({ problem });
});

test('a new, empty diagram has no text', async () => {
  expect(await extract('a.drawio.svg', '')).toMatchObject({ text: '' });
});

test('a build serves all three forms, and no other picture', () => {
  const box = sandbox({ 'p/a.drawio': FILE, 'p/b.drawio.svg': SVG, 'p/c.drawio.png': PNG, 'p/d.png': PNG }).build('p');
  expect(box.skipped()).toEqual({ 'd.png': 'binary' });
  expect(box.read('p/c.drawio.png', '--section', '圧縮').text).toBe('圧縮\n入力\n確認\n入力 → 確認 [OK]');
});

test('shapes with no text are told apart, and a bar on a lifeline goes by its name', async () => {
  const cells = [
    vertex('a', '', { style: 'rhombus' }),
    vertex('b', '', { style: 'rhombus', y: 100 }),
    vertex('l', ':Form', { style: 'shape=umlLifeline', y: 200 }),
    vertex('bar', '', { parent: 'l' }),
    edge('e', 'source="a" target="b"'),
    edge('f', 'source="b" target="bar"'),
  ];
  expect(checked(await extract('a.drawio', model(...cells))).lines.slice(2)).toEqual([
    '(rhombus #1) → (rhombus #2)',
    '(rhombus #2) → :Form',
  ]);
});

test("an arrow's labels are in the order of its ends", async () => {
  const label = (text, along) => vertex(text, text, { parent: 'e' }).replace('y="0"', `x="${along}" relative="1"`);
  const ends = [vertex('a', 'Order'), vertex('b', 'Item', { y: 100 })];
  const arrow = async (style) => {
    const cells = [...ends, edge('e', 'source="a" target="b"', style), label('many', 1), label('one', -1)];
    return checked(await extract('a.drawio', model(...cells))).lines.at(-1);
  };
  expect(await arrow('')).toBe('Order → Item [one, many]');
  expect(await arrow('startArrow=open;endArrow=none')).toBe('Item → Order [many, one]');
});

test.each([
  ['dashed=1', 'Order → Item (dashed)'],
  ['dashed=0;endArrow=block;endFill=1', 'Order → Item'],
  ['dashed=1;endArrow=block;endFill=0', 'Order → Item (dashed, hollow triangle)'],
  ['endArrow=diamondThin;endFill=0', 'Order — Item (hollow diamond at the second)'],
  ['startArrow=open;endArrow=diamondThin', 'Item → Order (filled diamond at the first)'],
])('a line with %s is %s', async (style, text) => {
  const cells = [vertex('a', 'Order'), vertex('b', 'Item', { y: 100 }), edge('e', 'source="a" target="b"', style)];
  expect(checked(await extract('a.drawio', model(...cells))).lines.at(-1)).toBe(text);
});

test("a sequence diagram's messages go from the top down, whenever they were drawn", async () => {
  const bend = '><mxGeometry><Array as="points"><mxPoint y="200"/></Array></mxGeometry></mxCell>';
  const cells = [
    vertex('a', 'Shop', { style: 'shape=umlLifeline' }),
    vertex('b', 'Bank', { style: 'shape=umlLifeline' }),
    vertex('bar', '', { parent: 'b', y: 100 }),
    vertex('inner', '', { parent: 'bar', y: 10 }),
    edge('4', 'source="a" target="b"', '', 'capture').replace('/>', bend),
    edge('3', 'source="bar" target="a"', 'exitY=1', 'approved'),
    edge('2', 'source="bar" target="inner"', '', 'check'),
    edge('1', 'source="a" target="bar"', 'entryY=0', 'authorise'),
  ];
  expect(checked(await extract('a.drawio', model(...cells))).lines.slice(3)).toEqual([
    'Shop → Bank [authorise]',
    'Bank → Bank [check]',
    'Bank → Shop [approved]',
    'Shop → Bank [capture]',
  ]);
});

test('shapes with the same text are told apart, unless only one of them has an arrow', async () => {
  const shapes = ['OK?', 'OK?', 'End', 'End'].map((text, at) => vertex(`v${at}`, text, { y: at * 100 }));
  const ends = ['source="v0" target="v1"', 'source="v1" target="v2"', 'source="v3"'];
  const { lines } = checked(
    await extract('a.drawio', model(...shapes, ...ends.map((each, at) => edge(`e${at}`, each)))),
  );
  expect(lines.slice(5)).toEqual(['OK? #1 → OK? #2', 'OK? #2 → End']);
});

test('a link has no direction', async () => {
  const link = edge('e', 'source="a" target="b"', 'shape=link;html=1');
  const { lines } = checked(await extract('a.drawio', model(vertex('a', 'PLC'), vertex('b', 'Hub'), link)));
  expect(lines.at(-1)).toBe('PLC — Hub');
});

test("a table's row does not end in empty cells", async () => {
  const cells = ['Plan', '', 'May', '', ''].map((text, at) => vertex(`c${at}`, text, { parent: 'r' }));
  const row = vertex('r', '', { style: 'shape=tableRow' });
  expect(checked(await extract('a.drawio', model(row, ...cells))).lines).toEqual(['Page 1', 'Plan |  | May']);
});

test('an SVG that is cut short within its diagram is damaged, not a mere picture', async () => {
  expect(await extract('a.drawio.svg', SVG.slice(0, 200))).toMatchObject({ problem: 'corrupt' });
});
