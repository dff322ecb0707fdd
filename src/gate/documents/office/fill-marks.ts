// Tells the empty cells of a table whose fill says something, as in a Gantt chart, from those that it only decorates.
import { namesSecret } from '../header-tiers.ts';
import { colourName, type Fill } from './colours.ts';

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
export function tellingFills(headings: string[], body: Slot[][]): (Fill | undefined)[][] {
  const onTimeline = headings.map(isTime);
  const stretches = body.map(stretchesOf);
  const keyOf = ({ fill, start, end }: Stretch) => `${fill} ${start} ${end}`;
  // A band is the background of a row's texts. It is a band too where it repeats in a row that has fewer.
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

  // Off a timeline, a colour that lies behind words is their background, also where it goes on past them.
  const behindWords = new Set(body.flatMap((row) => row.flatMap(({ text, fill }) => (text.length > 1 && fill) || [])));
  const candidates = body.map((row, index) => {
    const fills = new Array<Fill | undefined>(row.length).fill(undefined);
    const isLabelled = row.some(({ text }) => text);
    for (const stretch of stretches[index]) {
      const { fill, start, end } = stretch;
      if (bands.has(keyOf(stretch)) || end - start === row.length) continue;
      const isBare = row.slice(start, end).every(({ text }) => !text);
      for (let at = start; at < end; at++) {
        if (!row[at].text && (onTimeline[at] || (isLabelled && isBare && !behindWords.has(fill)))) fills[at] = fill;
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
