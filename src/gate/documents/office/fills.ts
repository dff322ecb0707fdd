/** Reads the colours that fill cells in Office files, and marks those that carry meaning, as in a Gantt chart. */

import { namesSecret } from '../../secrets/secret-names.ts';
import type { Part } from './office-file.ts';
import { child, type Element, prefixed } from './xml.ts';

/** Six hexadecimal digits in upper case, or `HATCHED`. A white fill counts as none. */
export type Fill = string;

const HATCHED = 'hatched';
/** In the order of a workbook's theme numbers, with the colours of Office's own theme for a file that has none. */
const THEME = Object.entries({
  lt1: 'FFFFFF',
  dk1: '000000',
  lt2: 'E7E6E6',
  dk2: '44546A',
  accent1: '4472C4',
  accent2: 'ED7D31',
  accent3: 'A5A5A5',
  accent4: 'FFC000',
  accent5: '5B9BD5',
  accent6: '70AD47',
  hlink: '0563C1',
  folHlink: '954F72',
});
/** Excel's numbered colours from 8 on. Numbers 0 to 7 repeat the first eight. */
const PALETTE = `000000 FFFFFF FF0000 00FF00 0000FF FFFF00 FF00FF 00FFFF 800000 008000 000080 808000 800080 008080
  C0C0C0 808080 9999FF 993366 FFFFCC CCFFFF 660066 FF8080 0066CC CCCCFF 000080 FF00FF FFFF00 00FFFF
  800080 800000 008080 0000FF 00CCFF CCFFFF CCFFCC FFFF99 99CCFF FF99CC CC99FF FFCC99 3366FF 33CCCC
  99CC00 FFCC00 FF9900 FF6600 666699 969696 003366 339966 003300 333300 993300 993366 333399 333333`.split(/\s+/);
/** Each name with the hue, in degrees, at which it ends. */
const HUES = Object.entries({ red: 15, orange: 42, yellow: 70, green: 165, blue: 255, purple: 300, pink: 345 });

/** A theme's colours by name. */
export type Theme = Map<string, string>;

export function readTheme(owner: Part | undefined): Theme {
  const scheme = child(owner?.related('theme').at(0)?.read('theme'), 'themeElements', 'clrScheme');
  return new Map(THEME.map(([name, usual]) => [name, statedColour(child(scheme, name)?.children[0]) ?? usual]));
}

function statedColour(colour: Element | undefined): string | undefined {
  return colour?.name === 'srgbClr' ? colour.attributes.val : colour?.attributes.lastClr;
}

function channelsOf(colour: string): number[] {
  return [0, 2, 4].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
}

/** `tint` runs from -1, which is black, to 1, which is white. */
function fillOf(colour: string | undefined, tint = 0): Fill | undefined {
  if (!colour || !/^(?:[\da-f]{2}){3,4}$/i.test(colour)) return undefined;
  const amount = Math.min(Math.abs(tint) || 0, 1);
  const channels = channelsOf(colour.slice(-6)).map((value) => value + ((tint > 0 ? 255 : 0) - value) * amount);
  const fill = Buffer.from(channels.map(Math.round)).toString('hex').toUpperCase();
  return fill === 'FFFFFF' ? undefined : fill;
}

/** A `fill` of a workbook's styles. `palette` is the workbook's own list of numbered colours, if it has one. */
export function sheetFill(fill: Element, theme: Theme, palette: Element | undefined): Fill | undefined {
  const read = (colour: Element | undefined) => {
    const { rgb, theme: place, indexed, tint } = colour?.attributes ?? {};
    const index = Number(indexed);
    const numbered = palette?.children[index]?.attributes.rgb ?? PALETTE[index < 8 ? index : index - 8];
    return fillOf(rgb ?? theme.get(THEME[Number(place)]?.[0]) ?? numbered, Number(tint));
  };
  const pattern = child(fill, 'patternFill');
  const type = pattern?.attributes.patternType ?? 'none';
  if (type !== 'none') return type === 'solid' ? read(child(pattern, 'fgColor')) : HATCHED;
  return child(fill, 'gradientFill')
    ?.children.map((stop) => read(child(stop, 'color')))
    .find(Boolean);
}

/** Word's `shd`, which has a theme's colour spelt out too. A pattern such as `pct25` lays a colour over the fill. */
export function wordFill(shading: Element | undefined): Fill | undefined {
  const pattern = prefixed(shading, 'val') ?? 'clear';
  if (pattern === 'nil') return undefined;
  const fill = fillOf(prefixed(shading, 'fill'));
  if (pattern === 'clear') return fill;
  const percent = pattern === 'solid' ? 100 : Number(pattern.replace('pct', ''));
  if (!percent) return HATCHED;
  const colour = (prefixed(shading, 'color') ?? 'auto').replace('auto', '000000');
  return (percent < 100 && fill) || fillOf(colour, 1 - percent / 100);
}

/** The fill among the properties of a DrawingML table's cell. */
export function drawingFill(properties: Element | undefined, theme: Theme): Fill | undefined {
  if (child(properties, 'pattFill')) return HATCHED;
  const stops = child(properties, 'gradFill', 'gsLst')?.children ?? [child(properties, 'solidFill')];
  const fills = stops.map((stop) => {
    const colour = stop?.children[0];
    const share = (name: string, usual: number) => {
      const value = child(colour, name)?.attributes.val;
      return value ? Number.parseFloat(value) / (value.endsWith('%') ? 100 : 100_000) : usual;
    };
    if (!colour || share('alpha', 1) === 0) return undefined;
    const name = colour.attributes.val?.replace(/^bg/, 'lt').replace(/^tx/, 'dk');
    return fillOf(statedColour(colour) ?? theme.get(name), share('lumOff', 0) || share('lumMod', 1) - 1);
  });
  return fills.find(Boolean);
}

/** The everyday name of a fill's colour. */
function colourName(fill: Fill): string {
  if (fill === HATCHED) return fill;
  const [red, green, blue] = channelsOf(fill);
  const brightest = Math.max(red, green, blue);
  if (brightest - Math.min(red, green, blue) < 12) return brightest < 48 ? 'black' : 'grey';
  const hue = ((Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI + 360) % 360;
  return HUES.find(([, end]) => hue < end)?.[0] ?? 'red';
}

/** What a row has under one heading. */
export interface Slot {
  text: string;
  fill?: Fill;
}

/** Neighbouring slots of one fill, from `start` up to `end`. */
interface Stretch {
  fill: Fill;
  start: number;
  end: number;
}

const TIME =
  /^(?:(?:[QWHR第]|FY|week|day|sprint|令和)? ?\d[\d/.:~〜 年月日週時期目QW-]*(?:\(.\))?|[月火水木金土日]曜?日?|[上中下][旬期]|[MTWFS]|(?:\d+[ -])?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember|(?:s|nes|rs|ur)?day)?[\d ,.'-]*)$/i;

/** Whether a heading is a point on a timeline, such as `4月`, `W12`, `Mon` or a bare number. */
export function isTime(heading: string): boolean {
  return TIME.test(heading.normalize('NFKC'));
}

/** Gives each fill its mark, such as `■blue`. Another shade of the same name is `■blue2`. */
export class FillMarks {
  readonly #marks = new Map<Fill, string>();
  readonly #shades = new Map<string, number>();

  has(fill: Fill): boolean {
    return this.#marks.has(fill);
  }

  of(fill: Fill): string {
    let mark = this.#marks.get(fill);
    if (!mark) {
      const name = colourName(fill);
      const shade = (this.#shades.get(name) ?? 0) + 1;
      mark = `■${name}${shade > 1 ? shade : ''}`;
      this.#shades.set(name, shade);
      this.#marks.set(fill, mark);
    }
    return mark;
  }
}

/** For each slot of a table's body, its fill if that deserves a mark. Every row has a slot for each heading. */
export function findMeaningfulFills(headings: string[], body: Slot[][]): (Fill | undefined)[][] {
  const onTimeline = headings.map(isTime);
  // Outside a timeline, a colour that is used behind words is decoration, even in an empty cell.
  const behindWords = new Set<Fill | undefined>();
  for (const row of body) for (const { text, fill } of row) if (text.length > 1) behindWords.add(fill);
  const mayTell = ({ text, fill }: Slot, at: number) => fill && !text && (onTimeline[at] || !behindWords.has(fill));
  if (!body.some((row) => row.some(mayTell))) return body.map(() => []);

  const stretches = body.map(stretchesOf);
  const bands = findBands(body, stretches, onTimeline);
  const candidates = body.map((row, index) => {
    const fills = new Array<Fill | undefined>(row.length).fill(undefined);
    const isLabelled = row.some(({ text }) => text);
    for (const stretch of stretches[index]) {
      const { fill, start, end } = stretch;
      if (bands.has(keyOf(stretch)) || end - start === row.length) continue;
      const isBare = row.slice(start, end).every(({ text }) => !text);
      for (let at = start; at < end; at++) {
        if (mayTell(row[at], at) && (onTimeline[at] || (isLabelled && isBare))) fills[at] = fill;
      }
    }
    // A mark between a password's label and its value would hide the value from masking.
    return fills.some(Boolean) && namesSecret(row) ? [] : fills;
  });

  // A colour that only fills whole columns, as for weekends or for fields to fill in, says nothing about a row.
  const rows = body.filter((row) => row.some(({ text, fill }) => text || fill));
  const backgrounds = onTimeline.map((time, at) =>
    time && rows.length < 3 ? undefined : backgroundOf(rows.map((row) => row[at].fill)),
  );
  const telling = new Set(candidates.flatMap((fills) => fills.filter((fill, at) => fill !== backgrounds[at])));
  return candidates.map((fills) => fills.map((fill) => (telling.has(fill) ? fill : undefined)));
}

const keyOf = ({ fill, start, end }: Stretch) => `${fill} ${start} ${end}`;

/** A band is a fill that is only the background of a row's texts. The same fill and extent is a band in any other row too. */
function findBands(body: Slot[][], stretches: Stretch[][], onTimeline: boolean[]): Set<string> {
  const bands = new Set<string>();
  for (const [index, row] of body.entries()) {
    const label = row.findIndex(({ text }) => text);
    for (const stretch of stretches[index]) {
      const { start, end } = stretch;
      const texts = row.slice(start, end).filter(({ text }, at) => text && !onTimeline[start + at]).length;
      const isBar = onTimeline[end - 1] && end < row.length;
      if (!isBar && (texts > 1 || (start <= label && label < end))) bands.add(keyOf(stretch));
    }
  }
  return bands;
}

/** The fill of most of a column in which every cell has one, since bars and bands may cross it. */
function backgroundOf(column: (Fill | undefined)[]): Fill | undefined {
  if (!column.every(Boolean)) return undefined;
  const middle = column.toSorted()[column.length >> 1];
  return column.filter((fill) => fill === middle).length * 2 > column.length ? middle : undefined;
}

function stretchesOf(row: Slot[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const [at, { fill }] of row.entries()) {
    const last = stretches.at(-1);
    if (last && last.end === at && last.fill === fill) last.end++;
    else if (fill) stretches.push({ fill, start: at, end: at + 1 });
  }
  return stretches;
}
