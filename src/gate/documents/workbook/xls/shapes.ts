/** Turns a sheet's OfficeArt shapes into a DrawingML drawing, and into its lists of controls and embedded objects. */

import { type Box, centreOf } from '../../geometry.ts';
import { EMU_PER_POINT } from '../../office/drawing.ts';
import type { Element } from '../../office/xml.ts';
import { anchoredBox, type Grid } from '../sheet-grid.ts';
import type { SheetObject, SheetObjects } from './objects.ts';
import { type Art, type ArtShape, presetName, readOfficeArt } from './office-art.ts';
import { element, type Link, linkTo } from './parts.ts';
import type { XlsStyles } from './styles.ts';

const PROPERTY = {
  rotation: 0x4,
  firstAdjustment: 0x147,
  fillType: 0x180,
  dashing: 0x1ce,
  startHead: 0x1d0,
  endHead: 0x1d1,
  lineSwitches: 0x1ff,
  shapeSwitches: 0x3bf,
};
const [IS_DELETED, FLIPS_ACROSS, FLIPS_DOWN, IS_CONNECTOR] = [0x8, 0x40, 0x80, 0x100];
const [HIDDEN_SWITCH, LINE_SWITCH] = [0x2, 0x8];
const PICTURE_FILLS = [2, 3];
const RISES = { superscript: 30_000, subscript: -25_000 };

export function drawnParts(
  objects: SheetObjects,
  styles: XlsStyles,
  grid: Grid,
): { links: Link[]; controls: Element; oleObjects: Element } {
  const art = readOfficeArt(objects.drawing);
  const [controls, oleObjects, drawing] = [element('controls'), element('oleObjects'), element('wsDr')];
  const links = [linkTo('drawing', drawing)];

  /** `box` is where the shape lies in the sheet, and `corners` are its cells unless it is in a group. */
  function convert(shape: ArtShape, box: Box, corners?: Element[]): Element | undefined {
    const object = objects.byOffset.get(shape.objectOffset ?? -1);
    const isHidden = shape.flags & IS_DELETED || switchOf(shape, PROPERTY.shapeSwitches, HIDDEN_SWITCH);
    if (isHidden || !(object || shape.members) || object?.kind === 'automatic') return undefined;
    if (!object || shape.members) {
      const members = (shape.members ?? []).map((member) => convert(member, boxInSheet(member, shape, box)));
      return element('grpSp', {}, [identity(shape), element('grpSpPr', {}, [transform(shape)]), ...members]);
    }
    // A shape shrinks to nothing with the rows or columns under it, and then shows no text.
    const isCollapsed = box.width * box.height === 0;
    const text = isCollapsed ? element('txBody') : textBody(object, shape, styles);
    const { kind, control, checked } = object;
    if (kind !== 'control' && kind !== 'activex' && kind !== 'ole') return drawnShape(shape, object, art, text);

    if (isCollapsed) return undefined;
    const id = String(shape.id);
    const anchor = element('anchor', {}, corners ?? fixedPlace(box));
    const [list, name] = kind === 'ole' ? [oleObjects, 'oleObject'] : [controls, 'control'];
    list.children.push(element(name, { shapeId: id, 'r:id': id }, [anchor]));
    if (control) links.push(linkTo('ctrlProp', element('formControlPr', { objectType: control, checked }), id));
    // As in `.xlsx`, a hidden shape has the control's label.
    return element('sp', {}, [identity(shape, { hidden: true }), text]);
  }

  for (const shape of art.shapes) {
    const corners = shape.cells && cornersOf(shape.cells, grid);
    const box = corners && anchoredBox(grid, element('anchor', {}, corners));
    if (box) drawing.children.push(element('twoCellAnchor', {}, [...corners, convert(shape, box, corners)]));
  }
  // An object that the drawing does not place can only be counted.
  const placed = new Set(art.shapes.flatMap(objectOffsets));
  for (const [offset, { kind }] of objects.byOffset) {
    if (placed.has(offset) || kind === 'automatic') continue;
    oleObjects.children.push(element('oleObject', { shapeId: `unplaced ${offset}` }));
  }
  return { links, controls, oleObjects };
}

function objectOffsets({ objectOffset, members = [] }: ArtShape): (number | undefined)[] {
  return [objectOffset, ...members.flatMap(objectOffsets)];
}

/** A switch is off only if its twin, 16 bits up, says that it is stated. Excel 97 writes no twins. */
function switchOf({ properties }: ArtShape, property: number, bit: number): boolean | undefined {
  const bits = properties.get(property) ?? 0;
  return bits & bit ? true : bits & (bit << 16) ? false : undefined;
}

function cornersOf(cells: number[], { rows, columns }: Grid): Element[] {
  const into = (axis: Grid['rows'], index: number, share: number) =>
    (axis.startOf(index + 2) - axis.startOf(index + 1)) * share * EMU_PER_POINT;
  return ['from', 'to'].map((name, at) => {
    const [col, across, row, down] = cells.slice(4 * at);
    const values = { col, colOff: into(columns, col, across / 1024), row, rowOff: into(rows, row, down / 256) };
    const fields = Object.entries(values).map(([field, value]) => element(field, {}, String(value)));
    return element(name, {}, fields);
  });
}

function fixedPlace({ x, y, width, height }: Box): Element[] {
  return [
    element('pos', { x: x * EMU_PER_POINT, y: y * EMU_PER_POINT }),
    element('ext', { cx: width * EMU_PER_POINT, cy: height * EMU_PER_POINT }),
  ];
}

function boxInSheet({ box }: ArtShape, { space }: ArtShape, group: Box): Box {
  if (!box || !space) return group;
  const [across, down] = [group.width / (space.width || 1), group.height / (space.height || 1)];
  const [x, y] = [group.x + (box.x - space.x) * across, group.y + (box.y - space.y) * down];
  return { x, y, width: box.width * across, height: box.height * down };
}

function identity({ id }: ArtShape, { hidden, ends }: { hidden?: boolean; ends?: Element } = {}): Element {
  return element('nvSpPr', {}, [element('cNvPr', { id, hidden }), ends]);
}

function transform({ flags, properties, box, space }: ArtShape): Element {
  const [flipH, flipV] = [(flags & FLIPS_ACROSS) !== 0, (flags & FLIPS_DOWN) !== 0];
  // OfficeArt turns a shape and then flips it, and DrawingML does the reverse.
  const degrees = ((properties.get(PROPERTY.rotation) ?? 0) / 0x10000) * (flipH === flipV ? 1 : -1);
  const place = (offset: string, extent: string, { x, y, width, height }: Box) => [
    element(offset, { x, y }),
    element(extent, { cx: width, cy: height }),
  ];
  const isOnSide = Math.abs(Math.round(degrees / 90)) % 2 === 1;
  return element('xfrm', { rot: degrees * 60_000, flipH, flipV }, [
    ...(box ? place('off', 'ext', isOnSide ? turned(box) : box) : []),
    ...(space ? place('chOff', 'chExt', space) : []),
  ]);
}

function turned(box: Box): Box {
  const { x, y } = centreOf(box);
  return { x: x - box.height / 2, y: y - box.width / 2, width: box.height, height: box.width };
}

function drawnShape(shape: ArtShape, { kind }: SheetObject, { connections }: Art, text: Element): Element {
  if (kind === 'chart') {
    const graphic = element('graphic', {}, [element('graphicData', {}, [element('chart')])]);
    return element('graphicFrame', {}, [identity(shape), transform(shape), graphic]);
  }
  const property = (id: number) => shape.properties.get(id) ?? 0;
  const head = (name: string, id: number) => element(name, { type: property(id) ? 'arrow' : 'none' });
  const line = element('ln', {}, [
    element(switchOf(shape, PROPERTY.lineSwitches, LINE_SWITCH) === false ? 'noFill' : 'solidFill'),
    element('prstDash', { val: property(PROPERTY.dashing) ? 'dash' : 'solid' }),
    head('headEnd', PROPERTY.startHead),
    head('tailEnd', PROPERTY.endHead),
  ]);
  const fill = PICTURE_FILLS.includes(property(PROPERTY.fillType)) && element('blipFill');
  const [start, end] = connections.get(shape.id) ?? [];
  const attached = (name: string, id?: number) => (id ? element(name, { id }) : undefined);
  const isConnector = shape.flags & IS_CONNECTOR || connections.has(shape.id);
  const ends = isConnector ? element('cNvCxnSpPr', {}, [attached('stCxn', start), attached('endCxn', end)]) : undefined;
  return element(kind === 'picture' ? 'pic' : 'sp', {}, [
    identity(shape, { ends }),
    element('spPr', {}, [transform(shape), geometry(shape), fill, line]),
    text,
  ]);
}

const SHAPE_UNITS = 21_600;
/** Where a callout points unless it is adjusted: one with a wedge, and those with a line of one to three segments. */
const USUAL_TIPS = [
  [1350, 25_920],
  [-8280, 24_300],
  [-10_080, 24_300],
  [23_400, 24_400],
];

/** The preset, with the handles that place a callout's tip or a connector's bends. */
function geometry(shape: ArtShape): Element | undefined {
  const prst = presetName(shape);
  if (!prst) return undefined;
  const segments = Number(/callout([123])$/i.exec(prst)?.[1] ?? 0);
  const isWedge = /^(?:wedge\w+|cloud)Callout$/.test(prst);
  const usual = isWedge || segments ? USUAL_TIPS[segments] : [];
  const [first, second, third] = [0, 1, 2].map(
    (at) => (shape.properties.get(PROPERTY.firstAdjustment + at) ?? usual[at] ?? SHAPE_UNITS / 2) / SHAPE_UNITS,
  );
  // OfficeArt gives a tip first, from the corner. DrawingML has a wedge's from the centre, and a line's last, as y and x.
  let shares: Record<number, number> = { 1: first, 2: second, 3: third };
  if (isWedge) shares = { 1: first - 0.5, 2: second - 0.5 };
  else if (segments) shares = { [2 * segments + 1]: second, [2 * segments + 2]: first };
  const guides = Object.entries(shares).map(([number, share]) =>
    element('gd', { name: `adj${number}`, fmla: `val ${share * 100_000}` }),
  );
  return element('prstGeom', { prst }, [element('avLst', {}, guides)]);
}

function textBody({ text }: SheetObject, { wordArt = '' }: ArtShape, styles: XlsStyles): Element {
  const paragraphs = [element('p')];
  for (const { text: stretch, font } of styles.stretches(text ?? { text: wordArt, runs: [] })) {
    const look = { strike: font?.isStruck ? 'sngStrike' : undefined, baseline: font?.script && RISES[font.script] };
    const style = element('rPr', look, [element('latin', { typeface: font?.name })]);
    for (const [index, line] of stretch.split('\n').entries()) {
      if (index > 0) paragraphs.push(element('p'));
      paragraphs[paragraphs.length - 1].children.push(element('r', {}, [style, element('t', {}, line)]));
    }
  }
  return element('txBody', {}, paragraphs);
}
