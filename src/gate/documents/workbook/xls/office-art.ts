/** Reads OfficeArt, the drawing format of Office 97-2003, as [MS-ODRAW] defines it. */

import { type Box, boxAround } from '../../geometry.ts';

const [GROUP, SHAPE, GROUP_SPACE, IDENTITY] = [0xf003, 0xf004, 0xf009, 0xf00a];
const [CHILD_ANCHOR, SHEET_ANCHOR, OBJECT_FOLLOWS, CONNECTOR_RULE] = [0xf00f, 0xf010, 0xf011, 0xf012];
const PROPERTY_TABLES = [0xf00b, 0xf121, 0xf122];
const HEADER_BYTES = 8;
const IS_CONTAINER = 0xf;
const HAS_DATA = 0x8000;
const WORD_ART_TEXT = 0xc0;

export interface ArtShape {
  id: number;
  /** Its number among the preset shapes. */
  type: number;
  flags: number;
  properties: Map<number, number>;
  wordArt?: string;
  /** Its corners in a sheet: for each, a column, 1/1024ths of it, a row, and 1/256ths of that. */
  cells?: number[];
  /** Where it lies in the space of its group. */
  box?: Box;
  /** For a group, the coordinates that its members use. */
  space?: Box;
  members?: ArtShape[];
  /** The place in the drawing at which the sheet's own record of it follows. */
  objectOffset?: number;
}

export interface Art {
  shapes: ArtShape[];
  /** By a connector's id, the ids of the shapes at its ends, or 0 for a loose end. */
  connections: Map<number, [start: number, end: number]>;
}

interface ArtRecord {
  type: number;
  instance: number;
  isContainer: boolean;
  /** Of its content. */
  start: number;
  end: number;
}

export function readOfficeArt(drawing: Buffer): Art {
  const connections: Art['connections'] = new Map();
  const shapesIn = (from: number, to: number): ArtShape[] =>
    recordsIn(drawing, from, to).flatMap(({ type, isContainer, start, end }) => {
      if (type === SHAPE) return readShape(drawing, start, end);
      if (type === CONNECTOR_RULE) {
        const [first, last, connector] = [4, 8, 12].map((at) => drawing.readUInt32LE(start + at));
        connections.set(connector, [first, last]);
      }
      const shapes = isContainer ? shapesIn(start, end) : [];
      // A group's first shape stands for the group. The outermost group is the sheet, and has no place of its own.
      const [own] = shapes;
      return type === GROUP && (own?.cells || own?.box) ? { ...own, members: shapes.slice(1) } : shapes;
    });
  return { shapes: shapesIn(0, drawing.length), connections };
}

function recordsIn(drawing: Buffer, from: number, to: number): ArtRecord[] {
  const records: ArtRecord[] = [];
  for (let at = from; at + HEADER_BYTES <= to; ) {
    const [head, type, start] = [drawing.readUInt16LE(at), drawing.readUInt16LE(at + 2), at + HEADER_BYTES];
    at = Math.min(start + drawing.readUInt32LE(at + 4), to);
    records.push({ type, instance: head >> 4, isContainer: (head & 0xf) === IS_CONTAINER, start, end: at });
  }
  return records;
}

function readShape(drawing: Buffer, from: number, to: number): ArtShape {
  const shape: ArtShape = { id: 0, type: 0, flags: 0, properties: new Map() };
  for (const { type, instance, start, end } of recordsIn(drawing, from, to)) {
    const data = drawing.subarray(start, end);
    if (type === IDENTITY) [shape.type, shape.id, shape.flags] = [instance, data.readUInt32LE(0), data.readUInt32LE(4)];
    else if (type === GROUP_SPACE) shape.space = boxOf(data);
    else if (type === CHILD_ANCHOR) shape.box = boxOf(data);
    else if (type === SHEET_ANCHOR) shape.cells = Array.from({ length: 8 }, (_, at) => data.readUInt16LE(2 + 2 * at));
    else if (type === OBJECT_FOLLOWS) shape.objectOffset = end;
    else if (PROPERTY_TABLES.includes(type)) readProperties(shape, data, instance);
  }
  return shape;
}

function boxOf(data: Buffer): Box {
  const pointAt = (at: number) => ({ x: data.readInt32LE(at), y: data.readInt32LE(at + 4) });
  return boxAround(pointAt(0), pointAt(8));
}

/** Each property has six bytes. The value of a longer one is the length of its data, which follows the table. */
function readProperties(shape: ArtShape, data: Buffer, count: number): void {
  let extra = 6 * count;
  for (let at = 0; at < 6 * count; at += 6) {
    const [key, value] = [data.readUInt16LE(at), data.readInt32LE(at + 2)];
    const id = key & 0x3fff;
    // A set of switches may be in two tables, each with some of its bits.
    if (!(key & HAS_DATA)) shape.properties.set(id, (shape.properties.get(id) ?? 0) | value);
    else {
      if (id === WORD_ART_TEXT) shape.wordArt = data.toString('utf16le', extra, extra + value).split('\0')[0];
      extra += value;
    }
  }
}

/** The presets by the names of DrawingML. Each list counts on from its number. */
const PRESETS = new Map(
  Object.entries({
    1: `rect roundRect ellipse diamond triangle rtTriangle parallelogram trapezoid hexagon octagon plus star5 rightArrow
      rightArrow homePlate cube wedgeRoundRectCallout star16 arc line plaque can donut`,
    32: `straightConnector1 bentConnector2 bentConnector3 bentConnector4 bentConnector5 curvedConnector2
      curvedConnector3 curvedConnector4 curvedConnector5 callout1 callout2 callout3 accentCallout1 accentCallout2
      accentCallout3 borderCallout1 borderCallout2 borderCallout3 accentBorderCallout1 accentBorderCallout2
      accentBorderCallout3 ribbon ribbon2 chevron pentagon noSmoking star8 star16 star32 wedgeRectCallout
      wedgeRoundRectCallout wedgeEllipseCallout wave foldedCorner leftArrow downArrow upArrow leftRightArrow upDownArrow
      irregularSeal1 irregularSeal2 lightningBolt heart rect quadArrow leftArrowCallout rightArrowCallout upArrowCallout
      downArrowCallout leftRightArrowCallout upDownArrowCallout quadArrowCallout bevel leftBracket rightBracket leftBrace
      rightBrace leftUpArrow bentUpArrow bentArrow star24 stripedRightArrow notchedRightArrow blockArc smileyFace
      verticalScroll horizontalScroll circularArrow circularArrow uturnArrow curvedRightArrow curvedLeftArrow
      curvedUpArrow curvedDownArrow cloudCallout ellipseRibbon ellipseRibbon2`,
    109: `Process Decision InputOutput PredefinedProcess InternalStorage Document Multidocument Terminator Preparation
      ManualInput ManualOperation Connector PunchedCard PunchedTape SummingJunction Or Collate Sort Extract Merge
      OfflineStorage OnlineStorage MagneticTape MagneticDisk MagneticDrum Display Delay`.replace(/\w+/g, 'flowChart$&'),
    176: `flowChartAlternateProcess flowChartOffpageConnector callout1 accentCallout1 borderCallout1 accentBorderCallout1
      leftRightUpArrow sun moon bracketPair bracePair star4 doubleWave`,
    202: 'rect',
  }).flatMap(([first, names]) => names.split(/\s+/).map((name, at) => [Number(first) + at, name] as const)),
);

/** Empty for a shape that was drawn freehand. */
export function presetName({ type }: ArtShape): string {
  return PRESETS.get(type) ?? '';
}
