/** A build of one large flowchart in each format, beside that of one with a tenth of the shapes. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import type { Box } from '../../src/gate/documents/geometry.ts';
import { cpuOfBuild, removeIndex } from '../support/cpu.ts';

type Drawn = { id: number; box: Box } & (
  | { kind: 'step' | 'label'; text: string }
  | { kind: 'arrow'; from: number; to: number }
);

const PER_ROW = 40;
const EMU = 12_700;

/** Rows of steps, each with an arrow to the next. Every other one is an icon with a caption, and some arrows have labels. */
function flowchart(shapes: number): Drawn[] {
  const drawn: Drawn[] = [];
  for (let at = 0, count = 0; count < shapes; at++) {
    const [x, y, id] = [(at % PER_ROW) * 200, Math.floor(at / PER_ROW) * 120, 4 * at + 2];
    const isIcon = at % 2 === 1;
    const parts: Drawn[] = [
      { kind: 'step', id, text: isIcon ? '' : `Step ${at}`, box: { x, y, width: 100, height: 40 } },
    ];
    if (isIcon)
      parts.push({ kind: 'label', id: id + 1, text: `Service ${at}`, box: { x, y: y + 44, width: 100, height: 16 } });
    if (at % 4 === 0)
      parts.push({ kind: 'label', id: id + 2, text: `Case ${at}`, box: { x: x + 130, y, width: 40, height: 16 } });
    count += parts.length;
    if (x > 0)
      parts.push({
        kind: 'arrow',
        id: id + 3,
        from: id - 4,
        to: id,
        box: { x: x - 100, y: y + 20, width: 100, height: 0 },
      });
    drawn.push(...parts);
  }
  return drawn;
}

function drawio(drawn: readonly Drawn[]): string {
  const cells = drawn.map((each) => {
    if (each.kind === 'arrow')
      return `<mxCell id="${each.id}" parent="1" edge="1" source="${each.from}" target="${each.to}"/>`;
    const { x, y, width, height } = each.box;
    const geometry = `<mxGeometry x="${x}" y="${y}" width="${width}" height="${height}"/>`;
    const style = each.kind === 'label' ? 'text' : 'ellipse';
    return `<mxCell id="${each.id}" parent="1" vertex="1" style="${style}" value="${each.text}">${geometry}</mxCell>`;
  });
  return `<mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/>${cells.join('')}</root></mxGraphModel>`;
}

const extent = ({ width, height }: Box): string => `<ext cx="${width * EMU}" cy="${height * EMU}"/>`;

function drawingMl(each: Drawn): string {
  const place = `<xfrm><off x="${each.box.x * EMU}" y="${each.box.y * EMU}"/>${extent(each.box)}</xfrm>`;
  if (each.kind === 'arrow') {
    const ends = `<cNvCxnSpPr><stCxn id="${each.from}"/><endCxn id="${each.to}"/></cNvCxnSpPr>`;
    const line = '<prstGeom prst="straightConnector1"/><ln><tailEnd type="triangle"/></ln>';
    return `<cxnSp><nvCxnSpPr><cNvPr id="${each.id}"/>${ends}</nvCxnSpPr><spPr>${place}${line}</spPr></cxnSp>`;
  }
  const look = each.kind === 'step' ? '<prstGeom prst="ellipse"/><ln><solidFill/></ln>' : '';
  const body = `<txBody><p><r><t>${each.text}</t></r></p></txBody>`;
  return `<sp><nvSpPr><cNvPr id="${each.id}"/></nvSpPr><spPr>${place}${look}</spPr>${body}</sp>`;
}

/** Each part is linked from the one before it, by the type that also names it. */
function officeFile(...parts: [type: string, xml: string][]): Uint8Array {
  const entries = parts.flatMap(([type, xml], at) => [
    [`${type}.xml`, strToU8(xml)],
    [
      `_rels/${at > 0 ? `${parts[at - 1][0]}.xml` : ''}.rels`,
      strToU8(`<Relationships><Relationship Id="r" Type="a/${type}" Target="${type}.xml"/></Relationships>`),
    ],
  ]);
  return zipSync(Object.fromEntries(entries));
}

function xlsx(drawn: readonly Drawn[]): Uint8Array {
  const anchors = drawn.map((each) => {
    const corner = `<pos x="${each.box.x * EMU}" y="${each.box.y * EMU}"/>`;
    return `<absoluteAnchor>${corner}${extent(each.box)}${drawingMl(each)}</absoluteAnchor>`;
  });
  return officeFile(
    ['officeDocument', '<workbook><sheets><sheet name="Flow" r:id="r"/></sheets></workbook>'],
    ['worksheet', '<worksheet><sheetData/></worksheet>'],
    ['drawing', `<wsDr>${anchors.join('')}</wsDr>`],
  );
}

function pptx(drawn: readonly Drawn[]): Uint8Array {
  return officeFile(
    ['officeDocument', '<presentation><sldIdLst><sldId r:id="r"/></sldIdLst></presentation>'],
    ['slide', `<sld><cSld><spTree>${drawn.map(drawingMl).join('')}</spTree></cSld></sld>`],
  );
}

export function measureShapes(folder: string, shapes: number): void {
  for (const [extension, write] of Object.entries({ drawio, xlsx, pptx })) {
    const [small, large] = [shapes / 10, shapes].map((count) => {
      const root = join(folder, `${extension}-${count}`);
      mkdirSync(root, { recursive: true });
      writeFileSync(join(root, `flow.${extension}`), write(flowchart(count)));
      removeIndex(`${root}.json`);
      return cpuOfBuild(`${root}.json`, root);
    });
    console.log(
      `.${extension}: ${shapes / 10} shapes ${small.toFixed(1)} s, ${shapes} shapes ${large.toFixed(1)} s (${(large / small).toFixed(1)} times)`,
    );
  }
}
