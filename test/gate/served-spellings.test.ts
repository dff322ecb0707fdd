import { deflateRawSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { Gate } from '../../src/gate/gate.ts';
import { noRules } from '../../src/store/rules.ts';
import { sandbox } from '../support/sandbox.ts';
import { importHistory } from '../versions/support.ts';

const MODEL =
  '<mxGraphModel><root><mxCell id="0"/><mxCell id="a" value="Shipping" vertex="1" parent="0"/></root></mxGraphModel>';

test('a search of changes finds the text that is served, however the file spells it', async () => {
  const files = {
    'go.json': '{\n  "rule": "a \\u0026\\u0026 b",\n  "tag": "\\u003cb\\u003e \\u0022kept\\u0022"\n}\n',
    'emoji.json': '{\n  "note": "shipped \\ud83d\\ude80"\n}\n',
    'label.svg': '<svg>\n<text>R&amp;D <tspan>budget</tspan></text>\n</svg>\n',
    'flow.xml': `<mxfile><diagram name="Flow">${deflateRawSync(encodeURIComponent(MODEL)).toString('base64')}</diagram></mxfile>\n`,
  };
  const box = importHistory(sandbox(), 'app', [
    { message: 'Start', files: { 'README.md': 'app\n' } },
    { message: 'Add files', files },
  ]);
  box.config({ app: { root: 'app', history: 'all' } }).build();
  const server = await box.connect();
  const search = (query, path) => server.search(query, { mode: 'exact', path });
  for (const [query, file] of [
    ['a && b', 'go.json'],
    ['<b> \\u0022kept', 'go.json'],
    ['shipped 🚀', 'emoji.json'],
    ['R&D budget', 'label.svg'],
    ['Shipping', 'flow.xml'],
  ]) {
    for (const path of ['app', 'app@changes']) expect.soft(await search(query, path), query).toContain(`/${file}:`);
  }
});

test("a commit's title is not cut within a character", async () => {
  const commit = { id: 'a', date: '2025-01-31', author: 'A', message: `${'a'.repeat(108)}🎉`, files: [['A', 'a.md']] };
  const { file } = await new Gate().pass({ kind: 'commit', commit }, noRules());
  expect(file.outline[0].name).toBe(`2025-01-31 ${'a'.repeat(108)}`);
});

test("a search of changes finds a picture's label that was edited on a line with no tag", async () => {
  const picture = (label) => ({ 'label.svg': `<svg>\n<text>\n${label}\n</text>\n</svg>\n` });
  const box = importHistory(sandbox(), 'app', [
    { message: 'Start', files: picture('Sales') },
    { message: 'Rename', files: picture('R&amp;D') },
  ]);
  const server = await box.build('app', '--history', 'all').connect();
  expect(await server.search('R&D', { mode: 'exact', path: 'app@changes' })).toMatch(/label\.svg:.*Rename\n\d: \+R&D/);
});
