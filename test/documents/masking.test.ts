import { afterAll, beforeAll, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.ts';
import { anchored, CELL_STYLES, connector, docx, grid, merges, notes, pptx, shape, vml, xlsx } from './build-files.ts';

// Not random enough to be masked for its looks alone: each case needs its label.
const SECRET = 'sakura99';
const sheet = (rows, rest = {}) => xlsx({ styles: CELL_STYLES, rows: grid(...rows), ...rest });
const titled = (...rows) => ['1#PJ名,販売,1#作成,2024/4/1', '1#システム,請求,1#版,1', ...rows, '', 'text'];
const lines = (...texts) => texts.join('</a:t></a:r></a:p><a:p><a:r><a:t>');
const cell = (text, properties = '') =>
  `<w:tc><w:tcPr>${properties}</w:tcPr><w:p><w:r><w:t>${text}</w:t></w:r></w:p></w:tc>`;
const arrow = (prefix, text) =>
  shape(prefix, text, { id: 4 }) + shape(prefix, 'API', { id: 5 }) + connector(prefix, 4, 5);

const FILES = {
  'under a heading of the upper tier.xlsx': sheet(
    ['1#No,1#接続先,,1#パスワード', ',1#ホスト,1#ユーザ', `1,db,app,${SECRET}`],
    { after: merges('A1:A2', 'B1:C1') },
  ),
  'under a heading of the lower tier.xlsx': sheet(
    ['1#No,1#開発,,1#本番', ',1#ユーザ,1#パスワード,1#ユーザ,1#パスワード', `1,a,${SECRET},b,${SECRET}`],
    { after: merges('A1:A2', 'B1:C1', 'D1:E1') },
  ),
  'under a heading that spans.xlsx': sheet(['1#ユーザ,1#パスワード', ',1#開発,1#本番', `app,${SECRET},${SECRET}`], {
    after: merges('A1:A2', 'B1:C1'),
  }),
  'in a callout.xlsx': sheet([], {
    drawing: anchored('B2:C3', shape('xdr', `password=${SECRET}`, { look: '<a:prstGeom prst="wedgeRectCallout"/>' })),
  }),
  'under a heading that spans.docx': docx(
    `<w:tbl>${[
      cell('ユーザ', '<w:vMerge w:val="restart"/>') + cell('パスワード', '<w:gridSpan w:val="2"/>'),
      cell('', '<w:vMerge/>') + cell('開発') + cell('本番'),
      cell('app') + cell(SECRET) + cell(SECRET),
    ]
      .map((row) => `<w:tr>${row}</w:tr>`)
      .join('')}</w:tbl>`,
  ),
  'in an indented row.xlsx': sheet(['1#ユーザ,,1#パスワード', 'root,,-', `,app,${SECRET}`]),
  'in a table with check boxes.xlsx': sheet(['1#ユーザ,1#有効,1#パスワード', `app,,${SECRET}`], {
    linked: [vml(['B2', 'Checkbox', ''])],
  }),
  'behind a check box.xlsx': sheet(['', `1#パスワード,,${SECRET}`], { linked: [vml(['B2', 'Checkbox', '有り'])] }),
  'under a check box.xlsx': sheet(['', `1#パスワード,${SECRET}`], { linked: [vml(['B2', 'Checkbox', ''])] }),
  'in brackets after a check box.xlsx': sheet(['', `1#パスワード,,（,${SECRET},）`], {
    linked: [vml(['B2', 'Checkbox', '有り'])],
  }),
  'in a title block, beside its label.xlsx': sheet(titled('1#パスワード,-'), {
    others: { T: grid(...titled(`1#パスワード,${SECRET}`)) },
  }),
  'in a title block, under its label.xlsx': sheet(titled('1#ユーザ,1#パスワード,1#DB', 'app,-,x'), {
    others: { T: grid(...titled('1#ユーザ,1#パスワード,1#DB', `app,${SECRET},x`)) },
  }),
  'in a cell with a comment.xlsx': sheet(['1#ユーザ,1#パスワード', `app,${SECRET}`], {
    linked: [notes('A', ['B1', SECRET], ['B2', '毎月変更'])],
  }),
  'in a heading.xlsx': sheet([`1.1. パスワード: ${SECRET}`, 'text']),
  'in an arrow.xlsx': sheet([], {
    drawing: anchored('B2:C3', `<xdr:grpSp>${arrow('xdr', `password=${SECRET}`)}</xdr:grpSp>`),
  }),
  'in an arrow.pptx': pptx(arrow('p', lines('パスワード：', SECRET))),
  'in a shape.drawio': `<mxGraphModel><root><mxCell id="0"/><mxCell parent="0" vertex="1" style="html=1" value="DB&lt;br&gt;password: ${SECRET}"/></root></mxGraphModel>`,
};

const box = new Sandbox();
let server;
beforeAll(async () => {
  box.write(Object.fromEntries(Object.entries(FILES).map(([name, file]) => [`p/${name}`, file])));
  server = await box
    .config({ p: { root: 'p', comments: true } })
    .build()
    .connect();
});
afterAll(() => box.dispose());

test.each(Object.keys(FILES))('a password is masked %s', async (name) => {
  const text = await server.read(`p/${name}`);
  expect(text).toContain('[MASKED]');
  expect(text).not.toContain(SECRET);
});
