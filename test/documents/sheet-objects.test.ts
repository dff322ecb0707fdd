import { describe, expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/gate/documents/extraction.ts';
import { readWorkbook } from '../../src/gate/documents/workbook/read-workbook.ts';
import { anchored, CELL_STYLES, connector, corners, graphic, grid, shape, vml, xlsx } from './build-files.ts';
import { checked } from './extracting.ts';

function read(parts) {
  const { lines, leftOut } = checked(readWorkbook(xlsx({ styles: CELL_STYLES, ...parts }), DEFAULT_LIMITS));
  return { lines: lines.slice(1), leftOut };
}

const ON = '<x:Checked>1</x:Checked>';

describe('check boxes', () => {
  test('in VML alone, with HTML in a label, a hidden box and a stacked copy', () => {
    const controls = vml(
      ['B2', 'Checkbox', '週次', ON],
      ['B2', 'Checkbox', '週次'],
      ['C2', 'Checkbox', 'R&amp;D<br>\n 月次'],
      ['D2', 'Checkbox', 'no', ON, 'visibility:hidden'],
      ['B4', 'Radio', '有', ON],
      ['C4', 'Checkbox', '対象外', '<x:Checked>2</x:Checked>'],
      ['B6', 'Drop', ''],
    );
    expect(read({ rows: grid('', '送信周期'), linked: [controls] })).toEqual({
      lines: ['A2:B2 | 送信周期 | ☑週次 ☐R&D 月次', 'B4 | ☑有 ☐対象外 (greyed)'],
      leftOut: ['3: 1 form control'],
    });
  });

  test('in the newer form alone, or in both', () => {
    const alternate = (content) =>
      `<mc:AlternateContent><mc:Choice>${content}</mc:Choice><mc:Fallback/></mc:AlternateContent>`;
    const control = `<control shapeId="1025" r:id="rId2"><controlPr><anchor>${corners('B2:C3', '')}</anchor></controlPr></control>`;
    const parts = {
      after: alternate(`<controls>${alternate(control)}</controls>`),
      drawing: alternate(anchored('B2:C3', shape('xdr', '出力', { id: 1025, attributes: 'hidden="1"' }))),
    };
    const state = ['ctrlProp', '<formControlPr objectType="CheckBox" checked="Checked"/>'];
    for (const linked of [[state], [state, vml(['B2', 'Checkbox', '出力', ON])]]) {
      expect(read({ ...parts, linked })).toEqual({ lines: ['B2 | ☑出力'], leftOut: [] });
    }
  });

  test('in a cell of their own', () => {
    const rows = '<row><c s="6" t="b"><v>1</v></c><c s="6" t="b"><v>0</v></c></row>';
    expect(read({ rows }).lines).toEqual(['A1:B1 | ☑ | ☐']);
  });

  test('in a form, they take their bracketed remarks, a label from a cell, and the labels of the row above', () => {
    const rows = grid('', '1#媒体,,,,,1#形式,,CSV', ',,（,FTP,）,,,（,）');
    const controls = vml(
      ['B2', 'Checkbox', '伝送'],
      ['G2', 'Checkbox', '', ON],
      ['B3', 'Checkbox', '他', ON],
      ['G3', 'Checkbox', '他'],
    );
    expect(read({ rows, linked: [controls] }).lines).toEqual([
      'A2:G2 | 媒体 | ☐伝送 | 形式 | ☑CSV',
      'A3:G3 | 媒体 | ☑他（FTP） | 形式 | ☐他',
    ]);
  });

  test('in a table, each stays under its heading, and none shows from a hidden row', () => {
    const rows = `${grid('1#権限,1#参照,1#更新', '一般')}<row hidden="1"/>`;
    const controls = vml(['B2', 'Checkbox', '', ON], ['C2', 'Checkbox', '']);
    const collapsed = vml(['B3', 'Checkbox', 'no']).map((part) =>
      part.replace(/1, 2, 1, 17, .*?</, '1, 2, 2, 0, 2, 0, 3, 0<'),
    );
    expect(read({ rows, linked: [controls, collapsed.map((part) => part.replace('s1025', 's2049'))] }).lines).toEqual([
      'A1:C1 | 権限 | 参照 | 更新',
      'A2:C2 | 一般 | ☑ | ☐',
    ]);
  });
});

describe('arrows', () => {
  const outlined = (type) => `<a:prstGeom prst="${type}"/><a:ln><a:solidFill/></a:ln>`;
  const box = (range, id, text, type = 'rect') => anchored(range, shape('xdr', text, { id, look: outlined(type) }));
  const label = (range, text) => anchored(range, shape('xdr', text, { id: 50 }));
  const line = (range, ...rest) => anchored(range, connector('xdr', ...rest));
  const steps = box('B2:D6', 2, '入力') + box('H2:J6', 3, '確認');
  const arrows = (drawing) =>
    read({ drawing })
      .lines.filter((text) => /[→↔—]/.test(text))
      .map((text) => text.split(' | ')[1]);

  test.each([
    [['tailEnd'], '入力 → 確認'],
    [['headEnd'], '確認 → 入力'],
    [['headEnd', 'tailEnd'], '入力 ↔ 確認'],
    [[], '入力 — 確認'],
  ])('with the heads %j: %s', (heads, text) => {
    expect(arrows(steps + line('D4:H4', 2, 3, { heads }))).toEqual([text]);
  });

  test.each([
    ['<a:prstDash val="sysDash"/>', '入力 → 確認 (dashed)'],
    ['<a:prstDash val="solid"/>', '入力 → 確認'],
  ])('with %s: %s', (dash, text) => {
    expect(arrows(steps + line('D4:H4', 2, 3).replace('<a:ln>', `<a:ln>${dash}`))).toEqual([text]);
  });

  test('a label is the text box beside the line, along its bends', () => {
    const under =
      '<a:xfrm rot="5400000"/><a:prstGeom prst="bentConnector3"><a:avLst><a:gd name="adj1" fmla="val 500000"/></a:avLst></a:prstGeom>';
    const drawing = steps + line('D4:H4', 2, 3) + line('C6:I7', 3, 2, { look: under });
    expect(
      read({ drawing: drawing + label('E3:G4', 'OK') + label('E11:G12', '戻る') + label('E20:G21', '凡例') }).lines,
    ).toEqual(['B2 | 入力', 'B2 | 入力 → 確認 [OK]', 'H2 | 確認', 'H2 | 確認 → 入力 [戻る]', 'E20 | 凡例']);
  });

  test('a text between two lines labels neither', () => {
    expect(arrows(steps + line('D3:H3', 2, 3) + line('D4:H4', 3, 2) + label('E3:G4', '?'))).toEqual([
      '入力 → 確認',
      '確認 → 入力',
    ]);
  });

  test('a shape without text goes by the text on it, its caption, the shape that it sits on, or its type', () => {
    const ends = [
      box('B10:D14', 4, '', 'flowChartDecision') + label('B11:D13', '有無'),
      box('F10:G12', 5, '', 'can') + label('E12:H13', '台帳'),
      box('H5:I6', 6, ''),
      box('M2:N3', 7, '', 'ellipse'),
    ];
    const lines = [4, 5, 6, 7].map((id) => line('P30:Q31', 2, id));
    expect(arrows(steps + ends.join('') + lines.join(''))).toEqual([
      '入力 → 有無',
      '入力 → 台帳',
      '入力 → 確認',
      '入力 → (ellipse at M2)',
    ]);
  });

  test('a step that lies on an arrow is named', () => {
    expect(arrows(steps + line('D4:H4', 2, 3) + box('E3:G5', 4, '審査'))).toEqual(['入力 → 確認 (through 審査)']);
  });

  test('one that is not attached at both ends is counted, not guessed', () => {
    const drawing =
      steps + line('D4:H4', 2) + line('D5:H5') + line('D5:H5', 2, 404) + box('E8:G9', 9, '', 'rightArrow');
    expect(read({ drawing })).toEqual({ lines: ['B2 | 入力', 'H2 | 確認'], leftOut: ['3: 4 loose arrow'] });
  });
});

test("a group's members have their own cells", () => {
  const at = (y) => `<a:xfrm><a:off x="0" y="${y}"/><a:ext cx="10" cy="10"/></a:xfrm>`;
  const space = '<xdr:grpSpPr><a:xfrm><a:chOff x="0" y="0"/><a:chExt cx="100" cy="100"/></a:xfrm></xdr:grpSpPr>';
  const members = shape('xdr', 'lower', { look: at(50) }) + shape('xdr', 'upper', { look: at(0) });
  expect(read({ drawing: anchored('B1:D11', `<xdr:grpSp>${space}${members}</xdr:grpSp>`) }).lines).toEqual([
    'B1 | upper',
    'B6 | lower',
  ]);
});

test('pictures, charts and embedded objects are counted at their rows', () => {
  const chart = `<xdr:graphicFrame>${graphic('<cx:chart/>')}</xdr:graphicFrame>`;
  const newChart = `<mc:AlternateContent><mc:Choice>${chart}</mc:Choice><mc:Fallback>${shape('xdr', 'not available')}</mc:Fallback></mc:AlternateContent>`;
  const parts = {
    rows: `${grid('a', 'b')}<row><c t="e" vm="1"><v>#VALUE!</v></c></row>`,
    drawing: anchored('B1:C2', '<xdr:pic/>') + anchored('B2:C3', newChart),
    after: '<oleObjects><oleObject shapeId="1025"/></oleObjects>',
    linked: [vml(['B5', 'Pict', ''])],
  };
  expect(read(parts)).toEqual({
    lines: ['A1 | a', 'A2 | b'],
    leftOut: ['2: 1 picture', '3: 1 chart', '3: 1 picture', '3: 1 embedded object'],
  });
});

test.each([
  ['borderCallout1', { adj3: 150_000, adj4: -350_000 }],
  ['borderCallout2', { adj5: 150_000, adj6: -350_000 }],
  ['wedgeRectCallout', { adj1: -400_000, adj2: 100_000 }],
])('a %s follows the row that it points at', (preset, adjustments) => {
  const guides = Object.entries(adjustments).map(([name, value]) => `<a:gd name="${name}" fmla="val ${value}"/>`);
  const look = `<a:prstGeom prst="${preset}"><a:avLst>${guides.join('')}</a:avLst></a:prstGeom>`;
  const drawing = anchored('E1:F2', shape('xdr', '未実装', { look }));
  expect(read({ rows: grid('登録', '検索', '削除'), drawing }).lines).toEqual([
    'A1 | 登録',
    'A2 | 検索',
    'A2 | Callout: 未実装',
    'A3 | 削除',
  ]);
});
