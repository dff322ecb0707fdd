import { deflateRawSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readSvg } from '../../src/gate/markup/read-svg.ts';
import { parseRead, pathsOf } from '../support/replies.ts';
import { sandbox } from '../support/sandbox.ts';

const node = (id, label) => `<g class="node"><title>${id}</title><text>${label}</text></g>`;
const edge = (title, head, label = '') =>
  `<g class="edge"><title>${title}</title><path d="M0,0C1,1 2,2 0,50"/><polygon points="${head}"/><text>${label}</text></g>`;

test.each([
  [
    'styles and paths',
    '<style>.a{fill:red}</style><path d="M0 0"/><text>Caf&#233; &amp;&nbsp;<tspan>b</tspan>ar</text>',
    'Café & bar',
  ],
  ['a label of two lines', '<text><tspan x="1" y="1">two</tspan><tspan x="1" y="9">lines</tspan></text>', 'two lines'],
  [
    'runs on a baseline',
    '<text x="0" y="1" textLength="20">log</text><text x="20" y="1" textLength="9">in</text><text x="34" y="1" textLength="9" text-decoration="line-through">old</text><text x="200" y="1">far</text>',
    'login ~~old~~ | far',
  ],
  [
    'HTML, with its fallback',
    '<switch><foreignObject><div>Go<br/>shopping</div></foreignObject><text>Go...</text></switch>',
    'Go shopping',
  ],
  [
    'what is hidden',
    '<g style="display:none"><text>a</text></g><text visibility="hidden">b</text><!-- c --><text>d</text>',
    'd',
  ],
  [
    "Graphviz's edges",
    node('a', 'Order') +
      node('b', 'Item') +
      edge('a:id&#45;&gt;b', '0,52 1,1', 'has') +
      edge('a&#45;&gt;b', '0,-2 1,1'),
    'Order\nItem\nOrder → Item [has]\nItem → Order',
  ],
  ['an icon', '<title>Home</title><desc>Created with Sketch.</desc><path d="M0 0"/>', 'Home'],
  ['a sprite', '<symbol id="icon-a"><path/></symbol><symbol id="icon-b"/>', 'icon-a icon-b'],
])('the labels of an SVG: %s', (_, inside, text) => {
  expect(readSvg(`<?xml version="1.0"?><svg>${inside}</svg>`).text).toBe(`${text}\n`);
});

test("a search of changes goes by a picture's labels, not by git's lines", async () => {
  const picture = (label) => `<svg>\n<path/>\n<path/>\n<text>Order</text>\n<text>${label}</text>\n</svg>\n`;
  const box = sandbox({ 'p/a.svg': picture('Draft') });
  box.commit('p');
  box.write({ 'p/a.svg': picture('Approved') });
  box.commit('p');
  const server = await box.build('p', '--history', 'all').connect();
  expect(await server.search('Approved', { mode: 'exact', path: 'p@changes' })).toContain('2: +Approved');
});

test('pictures are served as labels, and diagrams as diagrams under any name', async () => {
  const model =
    '<mxGraphModel><root><mxCell id="0"/><mxCell id="a" value="受付" vertex="1" parent="0"/><mxCell id="b" value="審査" vertex="1" parent="0"/><mxCell id="e" edge="1" source="a" target="b" parent="0"/></root></mxGraphModel>';
  const file = `<mxfile><diagram name="Flow">${deflateRawSync(encodeURIComponent(model)).toString('base64')}</diagram></mxfile>`;
  const carrying = (content) =>
    `<svg content="${content.replaceAll('<', '&lt;').replaceAll('"', '&quot;')}"><text>drawn label</text></svg>`;
  const box = sandbox({
    'p/class.svg': '<svg><style>.zebra{}</style><text>Invoice</text><text>password : String</text></svg>',
    'p/icon.svg': '<svg><path d="M12 2"/></svg>',
    'p/named.svg': '<svg><title>Invoice</title><path d="M12 2"/></svg>',
    'p/flow.svg': carrying(file),
    'p/damaged.svg': carrying(file.slice(0, 60)),
    'p/bare.drawio.svg': '<svg><text>drawn label</text></svg>',
    'p/flow.xml': `<?xml version="1.0" encoding="UTF-8"?>\n<!-- saved -->\n${file}`,
    'p/damaged.xml': file.slice(0, 60),
    'p/other.xml': `<doc>${model}</doc>`,
    'p/deep.svg': `<svg>${'<g>'.repeat(100_000)}<text>`,
    'p/text.svg': 'not a picture',
  }).build('p');
  const server = await box.connect();
  const read = async (name) => parseRead(await server.read(`p/${name}`));
  expect(await read('class.svg')).toMatchObject({
    lines: ['Invoice', 'password : String'],
    remarks: [expect.stringContaining('extracted'), expect.stringContaining('1 picture')],
  });
  expect((await read('icon.svg')).remarks.join()).toContain('1 picture');
  for (const name of ['flow.svg', 'flow.xml']) {
    expect((await read(name)).lines, name).toEqual(['Flow', '受付', '審査', '受付 → 審査']);
  }
  for (const name of ['damaged.svg', 'bare.drawio.svg']) expect((await read(name)).lines).toEqual(['drawn label']);
  expect((await read('other.xml')).lines).toEqual([`<doc>${model}</doc>`]);
  expect(pathsOf(await server.search('Invoice', { kind: 'docs' }))).toEqual(['p/class.svg']);
  expect(pathsOf(await server.search('zebra', { mode: 'exact' }))).toEqual([]);
  expect(box.skipped()).toEqual({ 'damaged.xml': 'corrupt', 'deep.svg': 'too-costly', 'text.svg': 'corrupt' });
});
